/* Takes the totals of a fixture's input and output, and brings them to the host. `doing` is as for gpu_wait. */
#pragma once

#include "harness/measure/fixture.h"

/* Of the input of `job`, which is the fixture's own, or another on the same keys. */
array_totals input_totals(fixture *self, const gpusort_job *job, const char *doing);
array_totals output_totals(fixture *self, const gpusort_job *job, int buffer, expected_order expected,
                           const char *doing);

/* Of chunks that follow each other. */
nan_chunk join_nan_chunks(const nan_chunk *chunks, size_t count);

/* Of any array of device memory. */
uint64_t digest_of_array(fixture *self, void *array, size_t bytes, const char *doing);
/* Of every byte of an input that is only to be read. 0 for any other. */
uint64_t digest_of_kept_input(fixture *self, const char *doing);
