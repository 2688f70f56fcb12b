/* The counting sort, which auto takes for narrow keys alone, unless they are few. */
#include "tests/oracle.h"

#include "device/base.h"
#include "device/cpu/emulator.h"
#include <criterion/criterion.h>

enum { COUNT = 5001 };

static void expect_counts(gpusort_job job, buffer_plan plan, const uint64_t *keys)
{
    expect_sorts_in(job, plan, keys);
    cr_assert_str_eq(last_path, "counting sort");
}

/* Few SMs make few groups, and chunks of other sizes. */
Test(counting, takes_every_type_in_any_arrays_at_any_alignment)
{
    static const distribution_kind kinds[] = {DIST_UNIFORM, DIST_SPECIAL, DIST_EQUAL, DIST_SORTED, DIST_ZIPF};
    for (uint32_t seed = 0; seed < 60; seed++) {
        uint64_t random = seed;
        emulator_set_schedule((emulator_schedule){.seed = seed, .multiprocessors = 1U << random_below(&random, 9)});
        gpusort_job job = {.type = (gpusort_type)(GPUSORT_U8 + seed % 6), .count = COUNT + random_below(&random, 3000)};
        job.descending = (int)random_below(&random, 2);
        job.nans = (gpusort_nans)random_below(&random, 3);
        const uint64_t arrays = random_below(&random, 5);
        job.result = arrays == 4 ? GPUSORT_SECOND : GPUSORT_ANY;
        const buffer_plan plan = {.keeps_input = arrays & 1, .one_buffer = arrays & 2, .skew = seed % 17};
        uint64_t *keys = keys_of((input_recipe){{kinds[seed % 5], 0}, job.type, seed, job.count});
        expect_counts(job, plan, keys);
        free(keys);
    }
}

Test(counting, every_16_bit_key_has_a_counter_of_its_own)
{
    static uint64_t keys[(1 << 16) + 999];
    for (size_t i = 0; i < LENGTH_OF(keys); i++)
        keys[i] = i * 40503 % (1 << 16);
    expect_counts((gpusort_job){.type = GPUSORT_I16, .count = LENGTH_OF(keys)}, (buffer_plan){0}, keys);
}

/* The first and last bins are long, and those between them grow by one key each. */
Test(counting, bins_may_start_anywhere_in_a_vector)
{
    static uint64_t keys[COUNT];
    for (gpusort_type type = GPUSORT_U8; type <= GPUSORT_U16; type += GPUSORT_U16 - GPUSORT_U8) {
        size_t i = 0;
        for (uint64_t key = 1; key <= 70; key++)
            for (uint64_t copy = 0; copy < key; copy++)
                keys[i++] = key;
        for (; i < COUNT; i++)
            keys[i] = i % 2 ? 0 : 2 * sign_of(type) - 1;
        expect_counts((gpusort_job){.type = type, .count = COUNT}, (buffer_plan){.one_buffer = true}, keys);
    }
}

Test(counting, takes_its_count_from_the_device)
{
    static const uint64_t counts[] = {0, 1, 7, 17, 3001, COUNT, COUNT + 1, 1ULL << 32};
    for (size_t i = 0; i < 2 * LENGTH_OF(counts); i++) {
        const gpusort_job job = {.type = i % 2 ? GPUSORT_F16 : GPUSORT_I8,
                                 .nans = GPUSORT_NANS_FIRST,
                                 .count = COUNT,
                                 .device_count = &counts[i / 2],
                                 .count_bytes = i % 3 ? 8 : 4};
        uint64_t *keys = keys_of((input_recipe){{DIST_SPECIAL, 0}, job.type, 1, job.count});
        expect_counts(job, (buffer_plan){.keeps_input = i % 3 == 1, .one_buffer = true, .skew = 3}, keys);
        free(keys);
    }
}
