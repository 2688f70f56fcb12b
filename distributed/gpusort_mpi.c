/* The sort across ranks: each sorts its own items, all find exact splitters, the runs between those are exchanged, and
 * each rank merges what it gets. docs/distributed.md gives the reasons. */
#include "device/host.h"
#include "distributed/checks.h"
#include "distributed/combine.h"
#include "distributed/exchange.h"
#include "distributed/plan.h"

static void begin_phase(const gpusort_mpi_group *group, const char *phase)
{
    if (group->observer)
        group->observer(group->observer_context, phase);
}

static bool all_are_well(gpusort_mpi_group *group, const device_queue *queue, verdict *outcome)
{
    fail_if_queue_did(outcome, queue);
    return agree(counted(group), outcome);
}

/* Whether the caller learns from `*result` alone where the output is. */
static bool leaves_result_open(const gpusort_job *job)
{
    return job->result == GPUSORT_ANY && job->keys[1] && !job->input_keys;
}

/* Copies whatever the phases have not left where the job wants it, and returns that buffer's index. */
static int deliver(device_queue *queue, const gpusort_job *job, run_arrays sorted)
{
    const int result = leaves_result_open(job) ? sorted.keys == job->keys[1] : job->result == GPUSORT_SECOND;
    void *values = job->index_bytes ? job->indices : job->values[result];
    if (job->keys[result] && job->keys[result] != sorted.keys)
        device_copy(queue, job->keys[result], sorted.keys, job->count * gpusort_key_bytes(job->type));
    if (values != sorted.values)
        device_copy(queue, values, sorted.values, job->count * carried_bytes(job));
    return result;
}

static void sort_own_items(const gpusort_mpi_group *group, device_queue *queue, workspace *space, verdict *outcome)
{
    shorten_indices(space, group);
    const gpusort_job *job = &space->local;
    if (run_local_sort(job, queue, outcome)) {
        swap_arrays(space);
        if (job->index_bytes) { /* they have one buffer, wherever the keys end */
            space->spare.values = space->here.values;
            space->here.values = job->indices;
        }
    }
    prepare_indices(group, queue, job, space);
}

static int sort_across_ranks(gpusort_mpi_group *group, const gpusort_job *job, workspace *space, verdict *outcome)
{
    device_queue queue = {job->stream, 0};
    begin_phase(group, "local sort");
    if (group->ranks == 1)
        return run_local_sort(job, &queue, outcome);
    sort_own_items(group, &queue, space, outcome);

    begin_phase(group, "plan");
    plan_exchange(group, &queue, job, space->here.keys);
    if (!all_are_well(group, &queue, outcome))
        return 0;

    begin_phase(group, "exchange");
    exchange_runs(group, &queue, &space->local, space->spare, space->here);
    swap_arrays(space);

    begin_phase(group, "merge");
    combine_runs(group, &queue, job, space, outcome);
    const int result = deliver(&queue, job, space->here);
    device_wait(&queue);
    all_are_well(group, &queue, outcome);
    return result;
}

static gpusort_status refuse_null(void)
{
    verdict outcome = {0};
    fail(&outcome, GPUSORT_BAD_ARGUMENT, "the group, or the pointer for the size, is null");
    return announce(&outcome);
}

gpusort_status gpusort_mpi_scratch_bytes_sized(const gpusort_mpi_group *group, const gpusort_job *given,
                                               size_t job_bytes, size_t *bytes)
{
    if (!group || !bytes)
        return refuse_null();
    verdict outcome = {0};
    gpusort_job job;
    workspace space;
    if (read_rank_job(&job, given, job_bytes, &outcome))
        *bytes = lay_out_workspace(&space, group, &job, &outcome);
    return announce(&outcome);
}

gpusort_status gpusort_mpi_sort_sized(gpusort_mpi_group *group, const gpusort_job *given, size_t job_bytes, int *result)
{
    if (!group)
        return refuse_null();
    group->report = (gpusort_mpi_report){.engine = group->report.engine};
    verdict outcome = {0};
    gpusort_job job;
    workspace space = {0};
    if (read_rank_job(&job, given, job_bytes, &outcome))
        check_rank_memory(&job, &space, lay_out_workspace(&space, group, &job, &outcome), &outcome);
    if (!result && leaves_result_open(&job))
        fail(&outcome, GPUSORT_BAD_ARGUMENT, "the job names no result buffer, so the pointer for it cannot be null");

    if (agree(counted(group), &outcome) && compare_jobs(group, &job, &outcome)) {
        const int holder = sort_across_ranks(group, &job, &space, &outcome);
        if (result)
            *result = holder;
    }
    if (outcome.device_error && job.device_error)
        *job.device_error = outcome.device_error;
    return announce(&outcome);
}
