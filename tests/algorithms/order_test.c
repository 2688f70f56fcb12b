/* Small inputs on which other GPU sorts have failed, with their answers written out. */
#include "tests/oracle.h"

#include <criterion/criterion.h>

enum { ONE = 0x3F800000, TWO = 0x40000000, INF = 0x7F800000, QUIET_NAN = 0x7FC00000 };
#define NEGATIVE(bits) (0x80000000U | (bits))

/* Runs the input as it is, and repeated until it spans several tiles. */
static void expect_everywhere(gpusort_job job, const uint64_t *keys, const uint64_t *order, size_t count)
{
    enum { REPEATED = 3001 };
    uint64_t repeated[REPEATED];
    for (size_t i = 0; i < REPEATED; i++)
        repeated[i] = keys[i % count];
    job.count = count;
    uint64_t *oracle = stable_order(&job, keys);
    cr_assert_arr_eq(oracle, order, count * sizeof *order);
    free(oracle);
    FOR_EACH_ALGORITHM (algorithm) {
        job.algorithm = algorithm;
        for (job.value_bytes = 0; job.value_bytes <= 8; job.value_bytes += 4) {
            job.count = count;
            expect_order(job, (buffer_plan){0}, keys, order);
            job.count = REPEATED;
            expect_sorts(job, repeated);
        }
    }
}

Test(order, a_bit_range_applies_after_the_sign_transform)
{
    expect_everywhere((gpusort_job){.type = GPUSORT_I32, .skip_high_bits = 1},
                      (uint64_t[]){UINT32_MAX, 5, 0x80000000, 0x80000003}, (uint64_t[]){2, 3, 1, 0}, 4);
}

Test(order, the_two_zeros_tie_and_keep_their_bits)
{
    const uint64_t keys[] = {0, NEGATIVE(0), NEGATIVE(ONE), 0, NEGATIVE(0)};
    expect_everywhere((gpusort_job){.type = GPUSORT_F32}, keys, (uint64_t[]){2, 0, 1, 3, 4}, 5);
    expect_everywhere((gpusort_job){.type = GPUSORT_F32, .descending = 1}, keys, (uint64_t[]){0, 1, 3, 4, 2}, 5);
}

Test(order, nans_go_to_the_end_that_their_sign_names)
{
    expect_everywhere((gpusort_job){.type = GPUSORT_F32},
                      (uint64_t[]){ONE, NEGATIVE(QUIET_NAN), INF, QUIET_NAN, NEGATIVE(INF)},
                      (uint64_t[]){1, 4, 0, 2, 3}, 5);
    expect_everywhere((gpusort_job){.type = GPUSORT_F32}, (uint64_t[]){TWO, QUIET_NAN, ONE, 0},
                      (uint64_t[]){3, 2, 0, 1}, 4);
}

Test(order, nans_of_both_signs_tie_at_the_end_that_the_job_names)
{
    const uint64_t keys[] = {ONE, QUIET_NAN + 1, NEGATIVE(QUIET_NAN), NEGATIVE(INF), QUIET_NAN, INF};
    gpusort_job job = {.type = GPUSORT_F32, .nans = GPUSORT_NANS_LAST};
    expect_everywhere(job, keys, (uint64_t[]){3, 0, 5, 1, 2, 4}, 6);
    job.descending = 1;
    expect_everywhere(job, keys, (uint64_t[]){5, 0, 3, 1, 2, 4}, 6);
    job.nans = GPUSORT_NANS_FIRST;
    expect_everywhere(job, keys, (uint64_t[]){1, 2, 4, 5, 0, 3}, 6);
    job.descending = 0;
    expect_everywhere(job, keys, (uint64_t[]){1, 2, 4, 3, 0, 5}, 6);
}

Test(order, narrow_integers_have_their_sign_in_their_own_top_bit)
{
    const uint64_t keys[] = {0x7F, 0x80, 0xFF, 0, 0x80};
    expect_everywhere((gpusort_job){.type = GPUSORT_U8}, keys, (uint64_t[]){3, 0, 1, 4, 2}, 5);
    expect_everywhere((gpusort_job){.type = GPUSORT_I8}, keys, (uint64_t[]){1, 4, 2, 3, 0}, 5);
    expect_everywhere((gpusort_job){.type = GPUSORT_I16, .descending = 1}, (uint64_t[]){0x80, 0xFFFF, 0x8000, 0x7FFF},
                      (uint64_t[]){3, 0, 1, 2}, 4);
}

/* 0x7C01 is a NaN as an f16, and a number as a bf16. */
Test(order, the_two_half_floats_differ_in_where_their_nans_begin)
{
    const uint64_t keys[] = {0x7C01, 0xFC01, 0x7C00, 0xFF81, 0x8000, 0, 0x7F80};
    gpusort_job job = {.type = GPUSORT_F16, .nans = GPUSORT_NANS_LAST};
    expect_everywhere(job, keys, (uint64_t[]){4, 5, 2, 0, 1, 3, 6}, 7);
    job.type = GPUSORT_BF16;
    expect_everywhere(job, keys, (uint64_t[]){1, 4, 5, 2, 0, 6, 3}, 7);
}

Test(order, integers_ignore_the_nan_order)
{
    expect_everywhere((gpusort_job){.type = GPUSORT_I32, .nans = GPUSORT_NANS_FIRST}, (uint64_t[]){QUIET_NAN, 1},
                      (uint64_t[]){1, 0}, 2);
}

Test(order, descending_keeps_ties_in_input_order)
{
    expect_everywhere((gpusort_job){.descending = 1}, (uint64_t[]){4, 9, 4, 9}, (uint64_t[]){1, 3, 0, 2}, 4);
}

Test(order, padding_never_replaces_the_greatest_key)
{
    expect_everywhere((gpusort_job){0}, (uint64_t[]){UINT32_MAX, 0, UINT32_MAX}, (uint64_t[]){1, 0, 2}, 3);
    expect_everywhere((gpusort_job){.type = GPUSORT_U64}, (uint64_t[]){UINT64_MAX, 0}, (uint64_t[]){1, 0}, 2);
}

Test(order, ties_lose_no_value)
{
    expect_everywhere((gpusort_job){0}, (uint64_t[]){0, 1, 2, 0, 1, 2}, (uint64_t[]){0, 3, 1, 4, 2, 5}, 6);
}

Test(order, an_empty_bit_range_changes_nothing)
{
    expect_everywhere((gpusort_job){.skip_high_bits = 32}, (uint64_t[]){3, 2, 1}, (uint64_t[]){0, 1, 2}, 3);
}
