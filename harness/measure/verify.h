/* Checks that an output is sorted, stable and made of the input's items, and that a kept input is as it was. */
#pragma once

#include "harness/measure/fixture.h"

/* Says on stderr what is wrong, if anything. `buffer` may be SORT_FAILED. */
bool verify_output(fixture *self, const gpusort_algorithm *algorithm, int buffer);
