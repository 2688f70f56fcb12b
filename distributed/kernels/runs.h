/* The GPU's work on sorted runs: searching one, and merging several. It needs no MPI. */
#pragma once

#include "algorithms/job.h"
#include "device/queue.h"

BEGIN_C

enum { WINDOW_DIGITS = 256, MERGE_WAYS = 8 };

/* Here "values" are whatever moves with the keys: a job's values or its indices. */
typedef struct {
    void *keys, *values;
} run_arrays;

static inline unsigned carried_bytes(const gpusort_job *job)
{
    return job->value_bytes + job->index_bytes;
}

/* The keys of a sorted array that begin with the same bytes, as they are compared. */
typedef struct {
    uint64_t prefix; /* those bytes at the top, and zeros */
    uint64_t begin, end;
} key_window;

/* The keys of such a window take no more room than the positions of its digits. */
HOST_DEVICE bool is_small_window(key_window window)
{
    return window.end - window.begin <= WINDOW_DIGITS;
}

/* Sorted runs that lie side by side. */
typedef struct {
    uint64_t starts[MERGE_WAYS + 1];
    uint64_t addends[MERGE_WAYS]; /* for the indices of each */
    unsigned count;
    unsigned value_bytes; /* the job's, or 4 for indices that the merge widens to its 8 */
} run_group;

/* Each reads only the order and the widths from its job. */
typedef struct {
    /* For each window, and each value of the byte at `shift` in its prefix: how many of its keys have a lower one.
     * A small window gets its keys instead, in the form of a prefix, so that the host can go on alone. */
    void (*find_digits)(device_queue *queue, const gpusort_job *job, const void *keys, const key_window *windows,
                        size_t window_count, unsigned shift, uint64_t *positions);
    size_t (*merge_scratch_bytes)(size_t count);
    /* A stable merge, into the same place of other arrays. Unsorted runs give junk, but no access out of bounds. */
    void (*merge)(device_queue *queue, const gpusort_job *job, run_arrays to, run_arrays from, const run_group *runs,
                  void *scratch);
    void (*add_to_indices)(device_queue *queue, const gpusort_job *job, void *indices, uint64_t addend);
} run_kernels;

extern const run_kernels run_kernels_32, run_kernels_64;

static inline const run_kernels *kernels_for(const gpusort_job *job)
{
    return job_key_bits(job) == 64 ? &run_kernels_64 : &run_kernels_32;
}

END_C
