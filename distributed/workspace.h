/* Where a rank's items lie between the phases, and the jobs that libgpusort gets for them. */
#pragma once

#include "distributed/group.h"

typedef struct {
    gpusort_job local;      /* the first sort, whose widths the items keep until the merge */
    run_arrays here, spare; /* once that is done: the items, and as much room again */
    void *scratch;          /* for the later phases, beside any spare arrays that the job lacks */
    size_t scratch_bytes;
} workspace;

/* Cuts the job's scratch, which may be NULL, and returns how much it needs. `here` has the first buffers. */
size_t lay_out_workspace(workspace *space, const gpusort_mpi_group *group, const gpusort_job *job, verdict *outcome);

/* Until the merge, indices count within their rank, so 4 bytes may hold them where the job's have 8. */
bool can_shorten_indices(const gpusort_mpi_group *group, const gpusort_job *job);
/* Does so if every rank can. */
void shorten_indices(workspace *space, const gpusort_mpi_group *group);

/* Sorts the items that are `here` afresh, into either pair of arrays. */
gpusort_job second_sort(const gpusort_job *job, const workspace *space);

/* Returns the index of the buffers that get the output. */
int run_local_sort(const gpusort_job *job, device_queue *queue, verdict *outcome);
/* Records the status that libgpusort gave for the job, if it is a failure. */
void fail_with_status(verdict *outcome, gpusort_status status, const gpusort_job *job);

static inline void swap_arrays(workspace *space)
{
    const run_arrays held = space->here;
    space->here = space->spare;
    space->spare = held;
}
