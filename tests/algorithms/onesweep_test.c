/* What only onesweep has: look-back, its fallback, portions and skipped digits. */
#include "tests/oracle.h"

#include "algorithms/variants.h"
#include "device/cpu/emulator.h"
#include <criterion/criterion.h>

/* Small tiles hold 512 keys, and a portion 5 tiles. */
enum { SEVERAL_PORTIONS = 12 * 512 + 7 };

Test(onesweep, finishes_when_the_first_tile_never_posts)
{
    for (uint32_t seed = 0; seed < 12; seed++) {
        emulator_set_schedule((emulator_schedule){.seed = seed, .starve_first_block = true});
        const gpusort_job job = {.algorithm = gpusort_find("onesweep"),
                                 .count = SEVERAL_PORTIONS,
                                 .type = seed < 6 ? GPUSORT_F32 : GPUSORT_F16,
                                 .value_bytes = seed % 3 == 1 ? 4 : 0,
                                 .index_bytes = seed % 3 == 2 ? 8 : 0};
        expect_sorts_generated(job, (distribution){DIST_SPECIAL, 0}, seed);
    }
}

/* Where the passes start depends on how many there are, and a kept input or indices need at least one. */
static void expect_any_arrays(gpusort_job job, const uint64_t *keys)
{
    static const buffer_plan plans[] = {
        {.one_buffer = false}, {.one_buffer = true}, {.keeps_input = true, .one_buffer = true}};
    for (unsigned kind = 0; kind < 12; kind++) {
        job.value_bytes = kind % 3 == 1 ? 4 : 0;
        job.index_bytes = kind % 3 == 2 ? 4 : 0;
        job.result = kind < 9 ? GPUSORT_FIRST : GPUSORT_SECOND;
        expect_sorts_in(job, plans[kind / 3 % 3], keys);
    }
}

Test(onesweep, any_set_of_constant_digits_ends_in_the_buffer_asked_for)
{
    static const gpusort_job by_digits[] = {
        {.type = GPUSORT_I8}, {.type = GPUSORT_I16}, {.type = GPUSORT_I32, .skip_high_bits = 8}, {.type = GPUSORT_I32}};
    for (unsigned digits = 1; digits <= LENGTH_OF(by_digits); digits++)
        for (unsigned varying = 0; varying < 1U << digits; varying++) {
            gpusort_job job = by_digits[digits - 1];
            job.algorithm = gpusort_find("onesweep");
            job.count = 1100;
            uint64_t *keys = keys_of((input_recipe){{DIST_UNIFORM, 0}, job.type, varying, job.count});
            for (size_t i = 0; i < job.count * digits; i++)
                keys[i / digits] |= varying >> i % digits & 1 ? 0 : 0xFFU << i % digits * 8;
            expect_any_arrays(job, keys);
            free(keys);
        }
}

extern const sort_variant onesweep_32_v64, onesweep_64_v64;
DEFINE_METHODS(wide, job_key_bits(job) == 64 ? &onesweep_64_v64 : &onesweep_32_v64)

/* The registry picks these variants for indices only from 2^32 keys on. */
Test(onesweep, numbers_keys_in_64_bits)
{
    const gpusort_algorithm wide = {"wide", "", gpusort_find("onesweep")->flags, 0, NULL, METHODS(wide)};
    for (gpusort_type type = 0; type < (gpusort_type)KEY_TYPES; type++) {
        const gpusort_job job = {.algorithm = &wide, .count = 4200, .type = type, .index_bytes = 8};
        uint64_t *keys = keys_of((input_recipe){{DIST_SPECIAL, 0}, type, 1, job.count});
        expect_sorts_in(job, (buffer_plan){.keeps_input = type % 3 > 0, .drops_keys = type % 3 > 1, .one_buffer = true},
                        keys);
        free(keys);
    }
}

Test(onesweep, counts_carry_from_portion_to_portion)
{
    for (size_t count = 5 * 512 - 1; count < SEVERAL_PORTIONS; count += 1281)
        expect_sorts_generated((gpusort_job){.algorithm = gpusort_find("onesweep"), .count = count},
                               (distribution){DIST_UNIFORM, 0}, 1);
}
