/* Checks a rank's job, and that the ranks' jobs belong together. libgpusort checks whatever it can. */
#include "distributed/checks.h"

#include <inttypes.h>
#include <string.h>

bool read_rank_job(gpusort_job *job, const void *given, size_t given_bytes, verdict *outcome)
{
    *job = (gpusort_job){0};
    size_t bytes;
    gpusort_status status = gpusort_scratch_bytes_sized(given, given_bytes, &bytes);
    if (status == GPUSORT_OK || status == GPUSORT_UNSUPPORTED) {
        memcpy(job, given, LESSER(given_bytes, sizeof *job));
        for (size_t i = sizeof *job; i < given_bytes; i++) /* a newer libgpusort may know these */
            status = ((const char *)given)[i] ? GPUSORT_BAD_LAYOUT : status;
    }
    if (job_has_segments(job) || job->device_count)
        fail(outcome, GPUSORT_UNSUPPORTED, "ranks sort one whole array, with no segments, rows or device count");
    if (job->value_bytes && job->index_bytes)
        fail(outcome, GPUSORT_UNSUPPORTED, "ranks sort values or indices, not both; put each index in its value");
    fail_with_status(outcome, status, job);
    return outcome->status == GPUSORT_OK;
}

/* libgpusort sees only the part of the scratch that the local sort uses. */
static bool overlaps_scratch(const gpusort_job *job, size_t scratch_bytes)
{
    const size_t key_bytes = gpusort_key_bytes(job->type);
    const struct {
        const void *start;
        size_t item_bytes;
    } arrays[] = {{job->keys[0], key_bytes},          {job->keys[1], key_bytes},
                  {job->input_keys, key_bytes},       {job->values[0], job->value_bytes},
                  {job->values[1], job->value_bytes}, {job->input_values, job->value_bytes},
                  {job->indices, job->index_bytes}};
    const uintptr_t scratch = (uintptr_t)job->scratch;
    for (size_t i = 0; i < LENGTH_OF(arrays); i++) {
        const uintptr_t start = (uintptr_t)arrays[i].start, end = start + job->count * arrays[i].item_bytes;
        if (start && GREATER(start, scratch) < LESSER(end, scratch + scratch_bytes))
            return true;
    }
    return false;
}

void check_rank_memory(const gpusort_job *job, const workspace *space, size_t scratch_bytes, verdict *outcome)
{
    if (scratch_bytes && !job->scratch)
        fail(outcome, GPUSORT_NO_SCRATCH, "the scratch is null, and the job needs %zu bytes", scratch_bytes);
    if (job->scratch_bytes < scratch_bytes)
        fail(outcome, GPUSORT_SHORT_SCRATCH,
             "the scratch has %zu bytes, and the job needs %zu; gpusort_mpi_scratch_bytes gives the size",
             job->scratch_bytes, scratch_bytes);
    if (overlaps_scratch(job, scratch_bytes))
        fail_with_status(outcome, GPUSORT_OVERLAP, job);
    fail_with_status(outcome, gpusort_check(&space->local), job);
}

bool compare_jobs(gpusort_mpi_group *group, const gpusort_job *job, verdict *outcome)
{
    const job_outline own = {job->count,
                             can_shorten_indices(group, job),
                             job->type,
                             job->descending != 0,
                             job_ties_nans(job) ? job->nans : GPUSORT_NANS_SIGN,
                             job->skip_low_bits,
                             job->skip_high_bits,
                             job->value_bytes,
                             job->index_bytes};
    MPI_Allgather(&own, sizeof own, MPI_BYTE, group->outlines, sizeof own, MPI_BYTE, counted(group));
    group->input_starts[0] = 0;
    for (int r = 0; r < group->ranks; r++) {
        job_outline other = group->outlines[r];
        group->input_starts[r + 1] = group->input_starts[r] + other.count;
        other.count = group->outlines[0].count;
        other.can_shorten = group->outlines[0].can_shorten;
        if (memcmp(&other, &group->outlines[0], sizeof other) != 0)
            fail(outcome, GPUSORT_BAD_ARGUMENT,
                 "rank %d: the type, order, bit range or width of values or indices is not that of rank 0", r);
    }
    const uint64_t total = group->input_starts[group->ranks];
    if (job->index_bytes == 4 && total > (uint64_t)UINT32_MAX + 1)
        fail(outcome, GPUSORT_BAD_ARGUMENT, "4-byte indices cannot number %" PRIu64 " keys; set index_bytes to 8",
             total);
    return outcome->status == GPUSORT_OK;
}
