/* The library's contract. */
#include "tests/oracle.h"

#include <criterion/criterion.h>
#include <string.h>

enum { COUNT = 3000 };

static struct {
    uint32_t keys[2][COUNT], values[2][COUNT];
    char scratch[1 << 20];
} memory, before;

static gpusort_job good_job(void)
{
    for (uint32_t i = 0; i < COUNT; i++)
        memory.keys[0][i] = COUNT - i;
    gpusort_job job = {.keys = {memory.keys[0], memory.keys[1]},
                       .values = {memory.values[0], memory.values[1]},
                       .count = COUNT,
                       .value_bytes = 4,
                       .algorithm = gpusort_find("onesweep"),
                       .scratch = memory.scratch};
    cr_assert_eq(gpusort_scratch_bytes(&job, &job.scratch_bytes), GPUSORT_OK);
    return job;
}

static void expect_refused(const gpusort_job *job, gpusort_status status)
{
    int result;
    before = memory;
    cr_assert_eq(gpusort_sort(job, &result), status, "expected: %s", gpusort_status_text(status));
    cr_assert_eq(memcmp(&before, &memory, sizeof memory), 0);
}

#define EXPECT_REFUSED(change, status) \
    do {                               \
        gpusort_job job = good_job();  \
        change;                        \
        expect_refused(&job, status);  \
    } while (0)

Test(gpusort, each_bad_job_gets_its_own_status_and_touches_nothing)
{
    expect_refused(NULL, GPUSORT_BAD_ARGUMENT);
    EXPECT_REFUSED(job.type = (gpusort_type)12, GPUSORT_BAD_ARGUMENT);
    EXPECT_REFUSED(job.nans = (gpusort_nans)3, GPUSORT_BAD_ARGUMENT);
    EXPECT_REFUSED((job.type = GPUSORT_F32, job.nans = GPUSORT_NANS_LAST, job.skip_low_bits = 1), GPUSORT_UNSUPPORTED);
    EXPECT_REFUSED(job.index_bytes = 2, GPUSORT_BAD_ARGUMENT);
    EXPECT_REFUSED(job.count = SIZE_MAX, GPUSORT_BAD_ARGUMENT);
    EXPECT_REFUSED(job.scratch = NULL, GPUSORT_NO_SCRATCH);
    EXPECT_REFUSED(job.scratch_bytes--, GPUSORT_SHORT_SCRATCH);
    EXPECT_REFUSED(job.values[1] = NULL, GPUSORT_BAD_BUFFER);
    EXPECT_REFUSED(job.keys[0] = (char *)job.keys[0] + 2, GPUSORT_BAD_BUFFER);
    EXPECT_REFUSED(job.keys[1] = job.keys[0], GPUSORT_OVERLAP);
    EXPECT_REFUSED(job.values[0] = &memory.keys[1][COUNT - 1], GPUSORT_OVERLAP);
    EXPECT_REFUSED(job.scratch = memory.scratch - 1, GPUSORT_OVERLAP);
    EXPECT_REFUSED((job.skip_low_bits = 20, job.skip_high_bits = 13), GPUSORT_BAD_BITS);
    EXPECT_REFUSED((job.skip_low_bits = 1, job.skip_high_bits = UINT32_MAX), GPUSORT_BAD_BITS);
    EXPECT_REFUSED((job.algorithm = gpusort_find("block"), job.count = 1ULL << 32), GPUSORT_UNSUPPORTED);
}

Test(gpusort, the_caller_must_either_name_the_result_or_receive_it)
{
    gpusort_job job = good_job();
    cr_assert_eq(gpusort_sort(&job, NULL), GPUSORT_BAD_ARGUMENT);
    job.result = GPUSORT_FIRST;
    cr_assert_eq(gpusort_sort(&job, NULL), GPUSORT_OK);
    cr_assert_eq(memory.keys[0][0], 1);
}

Test(gpusort, scratch_left_by_another_input_does_no_harm)
{
    FOR_EACH_ALGORITHM (algorithm)
        for (uint32_t round = 0; round < 4; round++) {
            gpusort_job job = good_job();
            job.algorithm = algorithm;
            job.scratch_bytes = sizeof memory.scratch;
            job.descending = (int)round % 2;
            int result;
            cr_assert_eq(gpusort_sort(&job, &result), GPUSORT_OK);
            uint32_t right = 0;
            for (uint32_t i = 0; i < COUNT; i++)
                right += memory.keys[result][i] == (job.descending ? COUNT - i : i + 1);
            cr_assert_eq(right, COUNT, "%s", algorithm->name);
        }
}

Test(gpusort, unknown_names_find_nothing)
{
    cr_assert_null(gpusort_find("quick"));
    cr_assert_null(gpusort_find(NULL));
}

Test(gpusort, a_longer_job_is_served_unless_it_sets_an_unknown_field)
{
    struct {
        gpusort_job known;
        uint64_t unknown;
    } job = {good_job(), 1ULL << 63};
    int result;
    cr_assert_eq(gpusort_sort_sized(&job.known, sizeof job, &result), GPUSORT_BAD_LAYOUT);
    cr_assert_eq(gpusort_sort_sized(&job.known, sizeof(void *), &result), GPUSORT_BAD_LAYOUT);
    job.unknown = 0;
    cr_assert_eq(gpusort_sort_sized(&job.known, sizeof job, &result), GPUSORT_OK);
    cr_assert_eq(memory.keys[result][0], 1);
}

static size_t no_scratch(const gpusort_job *job)
{
    (void)job;
    return 0;
}

static int fail_with_719(const gpusort_job *job, int *result)
{
    (void)job;
    *result = 0;
    return 719;
}

static const gpusort_algorithm failing = {.name = "failing", .scratch_bytes = no_scratch, .sort = fail_with_719};

Test(gpusort, a_device_error_comes_back_with_its_cause)
{
    int result, cause = 0;
    gpusort_job job = good_job();
    job.algorithm = &failing;
    cr_assert_eq(gpusort_sort(&job, &result), GPUSORT_DEVICE_ERROR);
    job.device_error = &cause;
    cr_assert_eq(gpusort_sort(&job, &result), GPUSORT_DEVICE_ERROR);
    cr_assert_eq(cause, 719);
}

Test(gpusort, a_sort_without_the_flag_is_offered_no_floats_with_nans_first_or_last)
{
    gpusort_job job = {.algorithm = &failing, .count = COUNT, .nans = GPUSORT_NANS_FIRST};
    cr_assert_null(gpusort_refusal(&job));
    job.type = GPUSORT_F64;
    cr_assert_not_null(strstr(gpusort_refusal(&job), "NaN"));
}

Test(gpusort, only_its_own_sorts_have_a_path)
{
    const char *path;
    gpusort_job job = good_job();
    cr_assert_eq(gpusort_path(&job, &path), GPUSORT_OK);
    cr_assert_str_eq(path, "onesweep");
    job.algorithm = &failing;
    cr_assert_eq(gpusort_path(&job, &path), GPUSORT_OK);
    cr_assert_str_empty(path);
}
