/* Every choice of a job's arrays, on every route through the sorts that take it. The key types take turns. */
#include "tests/oracle.h"

#include "algorithms/variants.h"
#include <criterion/criterion.h>

static void expect_every_choice_of_arrays(gpusort_job job)
{
    static const unsigned value_widths[] = {0, 4, 8, 3};
    static const buffer_plan plans[] = {{.one_buffer = false},
                                        {.one_buffer = true},
                                        {.keeps_input = true},
                                        {.keeps_input = true, .one_buffer = true},
                                        {.keeps_input = true, .drops_keys = true},
                                        {.keeps_input = true, .drops_keys = true, .one_buffer = true}};
    uint64_t random = job.count;
    for (uint32_t choice = 0; choice < 3 * LENGTH_OF(value_widths) * LENGTH_OF(plans); choice++) {
        buffer_plan plan = plans[choice / 3 / LENGTH_OF(value_widths)];
        job.index_bytes = choice % 3 * 4;
        job.value_bytes = value_widths[choice / 3 % LENGTH_OF(value_widths)];
        if (plan.drops_keys && !job.index_bytes && !job.value_bytes)
            continue;
        job.type = (gpusort_type)random_below(&random, KEY_TYPES);
        job.descending = (int)random_below(&random, 2);
        job.nans = (gpusort_nans)random_below(&random, 3);
        job.result = (gpusort_buffer)random_below(&random, plan.keeps_input || plan.one_buffer ? 2 : 3);
        plan.skew = (unsigned)random_below(&random, 4);
        uint64_t *keys = keys_of((input_recipe){{DIST_SPECIAL, 0}, job.type, choice, job.count});
        expect_sorts_in(job, plan, keys);
        free(keys);
    }
}

static void expect_whole_arrays(const char *name, const size_t *counts)
{
    for (; *counts != SIZE_MAX; counts++)
        expect_every_choice_of_arrays((gpusort_job){.algorithm = gpusort_find(name), .count = *counts});
}

Test(job_arrays, auto_takes_every_choice)
{
    expect_whole_arrays("auto", (size_t[]){0, 1, 2, 300, 2100, SIZE_MAX});
}

/* With small tiles: ranking by counting, one leaf, one level and two. */
Test(job_arrays, hybrid_takes_every_choice)
{
    expect_whole_arrays("hybrid", (size_t[]){77, 500, 1500, 3100, SIZE_MAX});
}

/* With small tiles, a tile has 512 keys, and 4096 stand for 2^32. */
Test(job_arrays, the_lsd_sorts_take_every_choice)
{
    expect_whole_arrays("onesweep", (size_t[]){1100, 4200, SIZE_MAX});
    expect_whole_arrays("prefix", (size_t[]){1030, SIZE_MAX});
    expect_whole_arrays("block", (size_t[]){400, 1030, SIZE_MAX});
}

/* With small tiles no such row stays on chip. */
Test(job_arrays, auto_gives_rows_of_few_bits_a_block_each)
{
    static const uint32_t cut = 2300;
    for (unsigned kind = 0; kind < 36; kind++) {
        const gpusort_job job = {.type = kind % 4 ? (gpusort_type)(GPUSORT_U8 + kind % 6) : GPUSORT_I64,
                                 .skip_low_bits = kind % 4 ? 0 : 50,
                                 .nans = kind % 4 ? GPUSORT_NANS_LAST : GPUSORT_NANS_SIGN,
                                 .row_length = 1025 + kind,
                                 .count = 3500,
                                 .device_count = kind % 5 ? NULL : &cut,
                                 .count_bytes = 4,
                                 .index_bytes = kind / 12 * 4,
                                 .value_bytes = kind / 6 ? 0 : 8};
        uint64_t *keys = keys_of((input_recipe){{DIST_SPECIAL, 0}, job.type, kind, job.count});
        expect_sorts_in(job, (buffer_plan){.keeps_input = kind % 7 < 3, .one_buffer = kind % 7 % 2}, keys);
        cr_assert_str_eq(last_path, "block by tiles");
        free(keys);
    }
}

extern const sort_variant block_32_v32;
DEFINE_METHODS(rows, &block_32_v32)

/* With four passes, one leaves 32-bit indices where other rows' 64-bit ones will lie. */
Test(job_arrays, block_takes_rows_of_any_length_and_any_bits)
{
    const gpusort_algorithm rows = {"block", "", gpusort_find("auto")->flags, 0, NULL, METHODS(rows)};
    for (size_t length = 1; length < 2100; length += 1 + length) {
        const gpusort_job job = {.algorithm = &rows,
                                 .type = length % 3 ? GPUSORT_F16 : GPUSORT_F32,
                                 .nans = GPUSORT_NANS_FIRST,
                                 .row_length = length,
                                 .count = 5 * length + 1,
                                 .index_bytes = 8};
        expect_sorts_generated(job, (distribution){DIST_SPECIAL, 0}, 1);
    }
}

Test(job_arrays, rows_may_end_in_a_short_one)
{
    static const size_t shapes[][2] = {{1, 9}, {5, 603}, {50, 1001}, {300, 901}, {1500, 4100}, {900, 40}};
    for (size_t i = 0; i < LENGTH_OF(shapes); i++)
        expect_every_choice_of_arrays((gpusort_job){.row_length = shapes[i][0], .count = shapes[i][1]});
}

/* With small tiles, up to 12 segments take a single launch. */
Test(job_arrays, segments_may_have_gaps_any_order_and_one_key_or_none)
{
    static const uint32_t starts[] = {900, 7, 3, 20, 100, 9, 2000, 2001, 2010, 2020, 2030, 2100, 2101, 2150};
    static const uint32_t ends[] = {1950, 7, 4, 80, 500, 12, 2001, 2009, 2010, 2029, 2095, 2101, 2103, 2151};
    for (size_t segments = 6; segments <= LENGTH_OF(starts); segments += 8)
        expect_every_choice_of_arrays(
            (gpusort_job){.count = 2160, .offsets32 = starts, .segment_ends = ends, .segments = segments});
}

Test(job_arrays, a_device_count_may_be_0_or_1_or_on_either_side_of_the_capacity)
{
    static const uint64_t counts[] = {0, 1, 700, 1ULL << 32};
    for (size_t i = 0; i < LENGTH_OF(counts); i++)
        expect_every_choice_of_arrays((gpusort_job){.count = 1200 + i,
                                                    .device_count = &counts[i],
                                                    .count_bytes = i % 2 ? 8 : 4,
                                                    .row_length = i == 2 ? 99 : 0});
}
