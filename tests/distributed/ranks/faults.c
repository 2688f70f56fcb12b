/* What goes wrong on one rank must come back as the same error on all. */
#include "tests/distributed/ranks/trial.h"

#include "prng/taus.h"
#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { RANK_KEYS = 9000, FAULTY = 1 };

static trial plain_pairs(int ranks)
{
    static uint64_t keys[MOST_RANKS * RANK_KEYS];
    trial made = {.kind = {.count = (size_t)ranks * RANK_KEYS, .value_bytes = 4}, .keys = keys};
    for (size_t i = 0; i < made.kind.count; i++)
        keys[i] = (uint32_t)mix_64(i);
    for (int r = 0; r <= ranks; r++)
        made.starts[r] = (size_t)r * RANK_KEYS;
    return made;
}

static void expect_error(gpusort_status found, gpusort_status wanted, const char *words)
{
    char start[16];
    snprintf(start, sizeof start, "rank %d: ", FAULTY);
    const char *text = gpusort_mpi_error();
    expect(found == wanted && strncmp(text, start, strlen(start)) == 0 && strstr(text, words), words, text, (int)found);
}

void refuse_bad_jobs(gpusort_mpi_group *group)
{
    const trial input = plain_pairs(group->ranks);
    const gpusort_job good = upload_slice(&input, group);
    int result;
#define EXPECT_REFUSAL(change, status, words)                                \
    do {                                                                     \
        gpusort_job job = good;                                              \
        if (group->rank == FAULTY)                                           \
            (change);                                                        \
        expect_error(gpusort_mpi_sort(group, &job, &result), status, words); \
    } while (0)
    EXPECT_REFUSAL(job.type = (gpusort_type)99, GPUSORT_BAD_ARGUMENT, "out of range");
    EXPECT_REFUSAL(job.type = GPUSORT_F32, GPUSORT_BAD_ARGUMENT, "not that of rank 0");
    EXPECT_REFUSAL(job.descending = 1, GPUSORT_BAD_ARGUMENT, "not that of rank 0");
    EXPECT_REFUSAL(job.skip_low_bits = 33, GPUSORT_BAD_BITS, "more bits");
    EXPECT_REFUSAL(job.values[0] = NULL, GPUSORT_BAD_BUFFER, "null");
    EXPECT_REFUSAL(job.keys[1] = job.keys[0], GPUSORT_OVERLAP, "overlap");
    EXPECT_REFUSAL(job.keys[1] = (char *)job.scratch + (job.scratch_bytes - 4) / 4 * 4 - 1, GPUSORT_OVERLAP, "overlap");
    EXPECT_REFUSAL(job.scratch = NULL, GPUSORT_NO_SCRATCH, "the job needs");
    EXPECT_REFUSAL(job.scratch_bytes--, GPUSORT_SHORT_SCRATCH, "gpusort_mpi_scratch_bytes");
    EXPECT_REFUSAL(job.row_length = 10, GPUSORT_UNSUPPORTED, "one whole array");
    EXPECT_REFUSAL((job.indices = job.values[1], job.index_bytes = 4), GPUSORT_UNSUPPORTED, "not both");
    const bool is_faulty = group->rank == FAULTY;
    expect_error(gpusort_mpi_sort(group, is_faulty ? NULL : &good, &result), GPUSORT_BAD_ARGUMENT, "null");
    expect_error(gpusort_mpi_sort(group, &good, is_faulty ? NULL : &result), GPUSORT_BAD_ARGUMENT, "result buffer");
    expect_error(gpusort_mpi_sort_sized(group, &good, is_faulty ? 8 : sizeof good, &result), GPUSORT_BAD_LAYOUT,
                 "size");
    expect_input_kept(&input, group, &good);
    release_job(&good);

    gpusort_mpi_group *other = group;
    expect_error(gpusort_mpi_open(group->comm, is_faulty ? GPUSORT_MPI_PINNED : GPUSORT_MPI_AUTO, &other),
                 GPUSORT_BAD_ARGUMENT, "engine");
    EXPECT(other == NULL);
}

static size_t no_scratch(const gpusort_job *job)
{
    (void)job;
    return 0;
}

static int sort_nothing(const gpusort_job *job, int *result)
{
    *result = 0;
    return (int)job->seed;
}

void survive_bad_local_sorts(gpusort_mpi_group *group)
{
    static const gpusort_algorithm idle = {.name = "idle", .scratch_bytes = no_scratch, .sort = sort_nothing};
    trial input = plain_pairs(group->ranks);
    input.kind.algorithm = &idle;
    gpusort_job job = upload_slice(&input, group);
    int result, cause = 0;
    EXPECT(gpusort_mpi_sort(group, &job, &result) == GPUSORT_OK); /* with junk, but within the guards */

    job.device_error = &cause;
    job.seed = group->rank == FAULTY ? ENOENT : 0;
    expect_error(gpusort_mpi_sort(group, &job, &result), GPUSORT_DEVICE_ERROR, device_error_text(ENOENT));
    EXPECT(cause == ENOENT);
    release_job(&job);

    input.kind.algorithm = NULL;
    expect_sorted_across(&input, group);
}

/* These jobs are only sized or refused, so their arrays need not exist. */
void budget_memory_and_indices(gpusort_mpi_group *group)
{
    for (size_t count = 1 << 24; count <= (size_t)1 << 33; count *= 8)
        for (unsigned kind = 0; kind < 6; kind++) {
            gpusort_job job = {
                .count = count, .type = kind % 2 ? GPUSORT_F64 : GPUSORT_U32, .value_bytes = kind / 2 * 4};
            size_t scratch;
            EXPECT(gpusort_mpi_scratch_bytes(group, &job, &scratch) == GPUSORT_OK);
            EXPECT((double)scratch <= 0.3 * (double)count * (gpusort_key_bytes(job.type) + job.value_bytes));
        }
    const uintptr_t apart = (uintptr_t)1 << 40;
    const gpusort_job job = {.keys = {(void *)apart},
                             .indices = (void *)(2 * apart),
                             .scratch = (void *)(3 * apart),
                             .scratch_bytes = apart,
                             .count = 3U << 30,
                             .index_bytes = 4};
    EXPECT(gpusort_mpi_sort(group, &job, NULL) == GPUSORT_BAD_ARGUMENT && strstr(gpusort_mpi_error(), "index_bytes"));
}
