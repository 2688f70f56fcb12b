/* Tells which buffers a sort needs besides its input, so that one which works in place is not charged for the rest. */
#pragma once

#include "harness/measure/fixture.h"

typedef struct {
    uint64_t digests[MOST_JOB_ARRAYS]; /* in the order of arrays_of; 0 for the input */
} second_buffers;

second_buffers digest_second_buffers(fixture *self);
/* The size of those that differ from their poison, given their digests after the sort. It overwrites them. */
size_t second_buffer_bytes(fixture *self, const gpusort_algorithm *algorithm, second_buffers after_sort);
