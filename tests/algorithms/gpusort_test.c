/* The library's contract. */
#include "tests/oracle.h"

#include <criterion/criterion.h>
#include <string.h>

enum { COUNT = 3000 };

static struct {
    alignas(8) uint32_t indices[2 * COUNT], bounds[4];
    uint32_t input[2][COUNT], keys[2][COUNT], values[2][COUNT];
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
    cr_assert_eq(gpusort_check(job), status, "expected: %s", gpusort_status_text(status));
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
    EXPECT_REFUSED((job.values[1] = NULL, job.scratch_bytes = sizeof memory.scratch), GPUSORT_BAD_BUFFER);
    EXPECT_REFUSED(job.keys[0] = (char *)job.keys[0] + 2, GPUSORT_BAD_BUFFER);
    EXPECT_REFUSED(job.keys[1] = job.keys[0], GPUSORT_OVERLAP);
    EXPECT_REFUSED(job.values[0] = &memory.keys[1][COUNT - 1], GPUSORT_OVERLAP);
    EXPECT_REFUSED(job.scratch = memory.scratch - 1, GPUSORT_OVERLAP);
    EXPECT_REFUSED((job.skip_low_bits = 20, job.skip_high_bits = 13), GPUSORT_BAD_BITS);
    EXPECT_REFUSED((job.skip_low_bits = 1, job.skip_high_bits = UINT32_MAX), GPUSORT_BAD_BITS);
    EXPECT_REFUSED((job.algorithm = gpusort_find("block"), job.count = 1ULL << 32), GPUSORT_UNSUPPORTED);
}

/* It has an array of every kind, and one segment. */
static gpusort_job full_job(void)
{
    gpusort_job job = good_job();
    memory.bounds[1] = memory.bounds[2] = COUNT;
    job.algorithm = NULL;
    job.input_keys = memory.input[0];
    job.input_values = memory.input[1];
    job.indices = memory.indices;
    job.index_bytes = job.count_bytes = 4;
    job.offsets32 = &memory.bounds[0];
    job.segment_ends = &memory.bounds[1];
    job.device_count = &memory.bounds[2];
    job.segments = 1;
    job.scratch_bytes = sizeof memory.scratch;
    cr_assert_eq(gpusort_check(&job), GPUSORT_OK);
    return job;
}

#define EXPECT_FULL_REFUSED(change, status) EXPECT_REFUSED((job = full_job(), change), status)

Test(gpusort, fields_that_contradict_each_other_are_refused)
{
    EXPECT_FULL_REFUSED(job.index_bytes = 0, GPUSORT_BAD_ARGUMENT);
    EXPECT_FULL_REFUSED(job.count_bytes = 0, GPUSORT_BAD_ARGUMENT);
    EXPECT_FULL_REFUSED(job.count_bytes = 2, GPUSORT_BAD_ARGUMENT);
    EXPECT_FULL_REFUSED(job.input_keys = NULL, GPUSORT_BAD_ARGUMENT);
    EXPECT_FULL_REFUSED(job.row_length = 10, GPUSORT_BAD_ARGUMENT);
    EXPECT_FULL_REFUSED(job.offsets = (uint64_t *)memory.bounds, GPUSORT_BAD_ARGUMENT);
    EXPECT_FULL_REFUSED((job.offsets32 = NULL, job.segments = 0), GPUSORT_BAD_ARGUMENT);
    EXPECT_FULL_REFUSED(job.result = GPUSORT_SECOND, GPUSORT_BAD_ARGUMENT);
    EXPECT_REFUSED((job.keys[1] = job.values[1] = NULL, job.result = GPUSORT_SECOND), GPUSORT_BAD_ARGUMENT);
    EXPECT_REFUSED((job.index_bytes = 4, job.count = (1ULL << 32) + 1), GPUSORT_BAD_ARGUMENT);
    EXPECT_REFUSED((job.value_bytes = UINT32_MAX, job.count = 1ULL << 40), GPUSORT_BAD_ARGUMENT);
    EXPECT_REFUSED((job.type = GPUSORT_I8, job.skip_low_bits = 4, job.skip_high_bits = 5), GPUSORT_BAD_BITS);
}

Test(gpusort, every_kind_of_array_is_checked)
{
    EXPECT_FULL_REFUSED(job.indices = NULL, GPUSORT_BAD_BUFFER);
    EXPECT_FULL_REFUSED(job.input_values = NULL, GPUSORT_BAD_BUFFER);
    EXPECT_FULL_REFUSED(job.values[0] = NULL, GPUSORT_BAD_BUFFER);
    EXPECT_FULL_REFUSED(job.keys[1] = NULL, GPUSORT_BAD_BUFFER);
    EXPECT_FULL_REFUSED(job.offsets32 = NULL, GPUSORT_BAD_BUFFER);
    EXPECT_FULL_REFUSED((job.keys[0] = job.indices = NULL, job.value_bytes = job.index_bytes = 0), GPUSORT_BAD_BUFFER);
    EXPECT_FULL_REFUSED((job.index_bytes = 8, job.indices = &memory.indices[1], job.count--), GPUSORT_BAD_BUFFER);
    EXPECT_FULL_REFUSED((job.type = GPUSORT_F16, job.input_keys = (char *)memory.input + 1), GPUSORT_BAD_BUFFER);
    EXPECT_FULL_REFUSED((job.count_bytes = 8, job.device_count = &memory.bounds[1]), GPUSORT_BAD_BUFFER);
    EXPECT_FULL_REFUSED(job.segment_ends = (char *)memory.bounds + 2, GPUSORT_BAD_BUFFER);
    EXPECT_FULL_REFUSED(job.input_keys = job.keys[0], GPUSORT_OVERLAP);
    EXPECT_FULL_REFUSED(job.input_values = job.values[1], GPUSORT_OVERLAP);
    EXPECT_FULL_REFUSED(job.indices = &memory.input[1][COUNT - 1], GPUSORT_OVERLAP);
    EXPECT_FULL_REFUSED(job.segment_ends = &memory.indices[COUNT - 1], GPUSORT_OVERLAP);
    EXPECT_FULL_REFUSED(job.device_count = memory.scratch, GPUSORT_OVERLAP);
}

Test(gpusort, arrays_that_are_only_read_may_overlap)
{
    gpusort_job job = full_job();
    job.input_values = job.input_keys;
    job.device_count = job.segment_ends;
    memory.input[0][0] = 7;
    cr_assert_eq(gpusort_sort(&job, NULL), GPUSORT_OK);
    cr_assert(memory.keys[0][COUNT - 1] == 7 && memory.values[0][COUNT - 1] == 7 && memory.indices[COUNT - 1] == 0);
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

Test(gpusort, a_sort_is_offered_each_new_kind_of_job_only_with_its_flag)
{
    const void *given = memory.bounds;
    const struct {
        gpusort_job job;
        unsigned flag;
    } kinds[] = {{{.type = GPUSORT_BF16}, GPUSORT_NARROW_KEYS},
                 {{.input_keys = given}, GPUSORT_KEEPS_INPUT},
                 {{.index_bytes = 8}, GPUSORT_INDICES},
                 {{.value_bytes = 3}, GPUSORT_INDICES},
                 {{.row_length = 5}, GPUSORT_ROWS},
                 {{.offsets32 = given, .segments = 1}, GPUSORT_ROWS},
                 {{.offsets = given, .segment_ends = given, .segments = 1}, GPUSORT_SEGMENT_ENDS},
                 {{.device_count = given, .count_bytes = 4}, GPUSORT_DEVICE_COUNT}};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        gpusort_algorithm algorithm = failing;
        gpusort_job job = kinds[i].job;
        job.algorithm = &algorithm;
        job.count = COUNT;
        algorithm.flags = gpusort_find("auto")->flags & ~kinds[i].flag;
        cr_assert_not_null(gpusort_refusal(&job), "kind %zu", i);
        algorithm.flags = GPUSORT_SEGMENTS | kinds[i].flag;
        cr_assert_null(gpusort_refusal(&job), "kind %zu", i);
    }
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
