/* Every algorithm that the program can run: the library's, then the baselines. */
#pragma once

#include "algorithms/gpusort.h"

/* NULL past the last. */
const gpusort_algorithm *catalog_at(size_t index);
