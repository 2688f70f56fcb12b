/* The scratch holds, in turn, what the local sort needs and what the later phases do:
 *
 *     | keys, if they are not wanted | the local sort's scratch                                       |
 *                                    | spare arrays that the job lacks | for the merge or second sort | */
#include "distributed/workspace.h"

void fail_with_status(verdict *outcome, gpusort_status status, const gpusort_job *job)
{
    if (status == GPUSORT_UNSUPPORTED)
        fail(outcome, status, "%s cannot do this job: %s", gpusort_name(job->algorithm), gpusort_refusal(job));
    else if (status != GPUSORT_OK)
        fail(outcome, status, "%s", gpusort_status_text(status));
}

int run_local_sort(const gpusort_job *job, device_queue *queue, verdict *outcome)
{
    gpusort_job watched = *job;
    watched.device_error = &queue->error;
    int result = 0;
    const gpusort_status status = gpusort_sort(&watched, &result);
    fail_if_queue_did(outcome, queue);
    fail_with_status(outcome, status, job);
    return result;
}

gpusort_job second_sort(const gpusort_job *job, const workspace *space)
{
    gpusort_job again = *job;
    again.keys[0] = space->here.keys, again.keys[1] = space->spare.keys;
    again.values[0] = space->here.values, again.values[1] = space->spare.values;
    again.value_bytes = carried_bytes(job);
    again.input_keys = again.input_values = again.indices = NULL;
    again.index_bytes = 0;
    again.result = GPUSORT_ANY;
    again.scratch = space->scratch;
    again.scratch_bytes = space->scratch_bytes;
    return again;
}

static size_t scratch_of(const gpusort_job *job, verdict *outcome)
{
    size_t bytes = 0;
    fail_with_status(outcome, gpusort_scratch_bytes(job, &bytes), job);
    return bytes;
}

static gpusort_job with_short_indices(gpusort_job job)
{
    job.index_bytes = sizeof(uint32_t);
    return job;
}

bool can_shorten_indices(const gpusort_mpi_group *group, const gpusort_job *job)
{
    const gpusort_job shortened = with_short_indices(*job);
    size_t bytes;
    return job->index_bytes == sizeof(uint64_t) && always_merges(group) &&
           gpusort_scratch_bytes(&shortened, &bytes) == GPUSORT_OK;
}

void shorten_indices(workspace *space, const gpusort_mpi_group *group)
{
    for (int r = 0; r < group->ranks; r++)
        if (!group->outlines[r].can_shorten)
            return;
    space->local = with_short_indices(space->local);
}

size_t lay_out_workspace(workspace *space, const gpusort_mpi_group *group, const gpusort_job *job, verdict *outcome)
{
    *space = (workspace){.local = *job};
    if (group->ranks == 1 || job->count == 0)
        return scratch_of(job, outcome);

    /* Which pointers are null decides what a job needs, so without scratch the arrays get an address all the same. */
    scratch_arena arena = {round_up(GREATER((uintptr_t)job->scratch, 1), SCRATCH_ALIGNMENT), 0};
    const size_t key_bytes = job->count * gpusort_key_bytes(job->type), value_bytes = job->count * carried_bytes(job);
    const bool has_second = job->keys[1] || (!job->keys[0] && !job->input_keys);
    gpusort_job *local = &space->local;
    if (!job->keys[0] && job->input_keys && value_bytes)
        local->keys[0] = arena_take(&arena, key_bytes);
    local->scratch = arena_take(&arena, 0);
    local->scratch_bytes = scratch_of(local, outcome);
    if (can_shorten_indices(group, job)) {
        const gpusort_job shortened = with_short_indices(*local);
        const size_t bytes = scratch_of(&shortened, outcome);
        local->scratch_bytes = GREATER(local->scratch_bytes, bytes);
    }
    const size_t local_end = arena.used + local->scratch_bytes;

    space->here = (run_arrays){local->keys[0], job->index_bytes ? job->indices : job->values[0]};
    space->spare.keys = has_second ? job->keys[1] : arena_take(&arena, key_bytes);
    space->spare.values = has_second && !job->index_bytes ? job->values[1] : arena_take(&arena, value_bytes);
    space->scratch_bytes = kernels_for(job)->merge_scratch_bytes(job->count);
    if (!always_merges(group)) {
        const gpusort_job again = second_sort(job, space);
        const size_t for_sort = scratch_of(&again, outcome);
        space->scratch_bytes = GREATER(space->scratch_bytes, for_sort);
    }
    space->scratch = arena_take(&arena, space->scratch_bytes);
    return GREATER(local_end, arena.used) + SCRATCH_ALIGNMENT - 1;
}
