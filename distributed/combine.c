/* Merges the received runs in one or two passes, or among many ranks sorts them afresh. They lie in the order of their
 * ranks, so either is stable. */
#include "distributed/combine.h"

#include <string.h>

/* The first pass of a merge turns a rank's indices into the whole input's, and widens them, at no cost. */
void prepare_indices(const gpusort_mpi_group *group, device_queue *queue, const gpusort_job *job, workspace *space)
{
    if (job->index_bytes && !always_merges(group))
        kernels_for(job)->add_to_indices(queue, job, space->here.values, group->input_starts[group->rank]);
}

typedef struct {
    uint64_t starts[MOST_MERGED_RANKS + 1], addends[MOST_MERGED_RANKS];
    int count;
    unsigned value_bytes;
} run_list;

/* Leaves out the empty ones. Returns false if there are too many to merge. */
static bool list_runs(run_list *runs, const gpusort_mpi_group *group, const gpusort_job *job)
{
    for (int r = 0; r < group->ranks; r++) {
        if (group->receive_starts[r] == group->receive_starts[r + 1])
            continue;
        if (runs->count == group->most_merged_ranks)
            return false;
        runs->addends[runs->count] = job->index_bytes && always_merges(group) ? group->input_starts[r] : 0;
        runs->starts[++runs->count] = group->receive_starts[r + 1];
    }
    return true;
}

static void merge_pass(run_list *runs, device_queue *queue, const gpusort_job *job, workspace *space)
{
    run_list merged = {.value_bytes = carried_bytes(job)};
    for (int first = 0; first < runs->count; first += MERGE_WAYS) {
        run_group some = {.count = LESSER(runs->count - first, MERGE_WAYS), .value_bytes = runs->value_bytes};
        memcpy(some.starts, runs->starts + first, (some.count + 1) * sizeof *some.starts);
        memcpy(some.addends, runs->addends + first, some.count * sizeof *some.addends);
        kernels_for(job)->merge(queue, job, space->spare, space->here, &some, space->scratch);
        merged.starts[++merged.count] = some.starts[some.count];
    }
    *runs = merged;
    swap_arrays(space);
}

void combine_runs(const gpusort_mpi_group *group, device_queue *queue, const gpusort_job *job, workspace *space,
                  verdict *outcome)
{
    run_list runs = {.value_bytes = carried_bytes(&space->local)};
    if (list_runs(&runs, group, job)) {
        while (runs.count > 1 || runs.addends[0] || runs.value_bytes != carried_bytes(job))
            merge_pass(&runs, queue, job, space);
        return;
    }
    const gpusort_job again = second_sort(job, space);
    if (run_local_sort(&again, queue, outcome))
        swap_arrays(space);
}
