/* Scratch that is sized for a job serves every smaller one. */
#include "tests/oracle.h"

#include "device/base.h"
#include <criterion/criterion.h>

static void expect_no_less(gpusort_job job, size_t count, size_t *before)
{
    size_t bytes;
    job.count = count;
    if (gpusort_scratch_bytes(&job, &bytes) != GPUSORT_OK)
        return;
    cr_assert_geq(
        bytes, *before,
        "%s shrinks at %zu: type %d, %u-byte values, %u-byte indices, skips %u, result %d, %zu segments, rows of %zu, "
        "kept %d, keys %d and %d, device count %d",
        job.algorithm->name, count, job.type, job.value_bytes, job.index_bytes, job.skip_high_bits, job.result,
        job.segments, job.row_length, !!job.input_keys, !!job.keys[0], !!job.keys[1], !!job.device_count);
    *before = bytes;
}

/* Every small count, then `steps` for each factor of e up to 2^34, and each side of every threshold. */
static void expect_scratch_grows(gpusort_job job, size_t steps)
{
    size_t before = 0, threshold;
    for (size_t count = 0; count < (size_t)1 << 34; count += 1 + count / steps)
        expect_no_less(job, count, &before);
    for (unsigned i = 0; (threshold = job.algorithm->threshold(&job, i)); i++) {
        before = 0;
        for (size_t count = threshold - 1; count <= threshold + 1; count++)
            expect_no_less(job, count, &before);
    }
}

Test(scratch, never_shrinks_as_the_count_grows)
{
    static const uint64_t offsets[1];
    static const gpusort_job kinds[] = {{.result = GPUSORT_ANY},
                                        {.result = GPUSORT_FIRST},
                                        {.result = GPUSORT_SECOND},
                                        {.skip_high_bits = 3},
                                        {.skip_high_bits = 12},
                                        {.skip_high_bits = 20},
                                        {.offsets = offsets, .segments = 3},
                                        {.offsets = offsets, .segments = 100000}};
    FOR_EACH_ALGORITHM (algorithm)
        for (size_t i = 0; i < LENGTH_OF(kinds) * 6; i++) {
            gpusort_job job = kinds[i / 6];
            job.algorithm = algorithm;
            job.type = i % 2 ? GPUSORT_U64 : GPUSORT_U32;
            job.value_bytes = i % 3 * 4;
            job.skip_high_bits += i % 2 && job.skip_high_bits ? 32 : 0;
            expect_scratch_grows(job, 1000);
        }
}

Test(scratch, never_shrinks_whatever_arrays_the_job_has)
{
    static const uint32_t word;
    static const gpusort_job kinds[] = {{.count = 0},
                                        {.device_count = &word, .count_bytes = 4},
                                        {.row_length = 40},
                                        {.row_length = 2000},
                                        {.row_length = 1 << 24},
                                        {.offsets32 = &word, .segment_ends = &word, .segments = 50}};
    static const gpusort_type types[] = {GPUSORT_U8, GPUSORT_F16, GPUSORT_U32, GPUSORT_U64};
    static const unsigned riders[][2] = {{0, 0}, {8, 0}, {0, 8}, {3, 0}};
    FOR_EACH_ALGORITHM (algorithm)
        for (size_t i = 0; i < LENGTH_OF(kinds) * 64; i++) {
            gpusort_job job = kinds[i / 64];
            job.algorithm = algorithm;
            job.type = types[i % 4];
            job.nans = GPUSORT_NANS_LAST;
            job.value_bytes = riders[i / 4 % 4][0];
            job.index_bytes = riders[i / 4 % 4][1];
            const size_t arrays = i / 16 % 4;
            const buffer_plan plan = {.one_buffer = arrays > 0, .keeps_input = arrays > 1, .drops_keys = arrays > 2};
            expect_scratch_grows(job_with_plan(job, plan), 30);
        }
}

Test(scratch, holds_no_copy_of_keys_that_are_only_counted)
{
    size_t bytes;
    const gpusort_job job = job_with_plan((gpusort_job){.count = 1 << 24, .type = GPUSORT_U8},
                                          (buffer_plan){.keeps_input = true, .one_buffer = true});
    cr_assert_eq(gpusort_scratch_bytes(&job, &bytes), GPUSORT_OK);
    cr_assert_lt(bytes, job.count / 16);
}
