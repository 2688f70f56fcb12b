/* The calls into CUB and Thrust, and the parts from which they are made. */
#pragma once

#include "algorithms/baselines/plain_job.h"
#include "algorithms/job.h"
#include "device/queue.h"

BEGIN_C

/* Like a plain_call, for any job that its descriptor accepts. */
typedef int cub_call(const gpusort_job *job, size_t *scratch_bytes, int *result);
cub_call cub_default, cub_segmented_radix, cub_per_segment, cub_full_sort, cub_merge, thrust_call;

/* cub_full_sort needs this to be at most 32. */
unsigned full_sort_tag_bits(const gpusort_job *job);

/* DeviceRadixSort on the whole array, and on each segment. */
plain_call plain_radix, plain_per_segment;

/* The job's own buffers and count, with no regard to kept input, indices or a device count. */
plain_job plain_job_of(const gpusort_job *job);
/* Does any job through a call that takes plain ones. Its indices are sorted as values of `index_bytes`. */
int call_as_plain(plain_call *call, unsigned index_bytes, const gpusort_job *job, size_t *scratch_bytes, int *result);

static inline bool is_in_place(const gpusort_job *job)
{
    return !job->input_keys && job->keys[0] && !job->keys[1];
}

/* The job's count, or its device count if that is less. CUB takes a count only from the host, so this waits. */
size_t read_count(device_queue *queue, const gpusort_job *job);

/* Sets to[i] to i's position in its row, plus `row_step` for each row before it. */
void number_items(device_queue *queue, void *to, unsigned item_bytes, size_t count, size_t row_length, size_t row_step);
/* Sets to[i] to from[i] & mask. */
void store_indices(device_queue *queue, void *to, unsigned index_bytes, const uint32_t *from, size_t count,
                   uint32_t mask);

END_C
