/* NaNs first or last, on every route that has its own way to keep them in input order. */
#include "tests/oracle.h"

#include <criterion/criterion.h>
#include <string.h>

typedef enum { NO_NANS, ONE_PATTERN, TWO_NANS, SOME_NANS, ONLY_NANS, NAN_MIXES } nan_mix;

/* Uniform keys, with NaNs whose payloads include the least and the greatest. */
static uint64_t *keys_with_nans(const gpusort_job *job, nan_mix mix)
{
    const uint64_t infinity = infinity_of(job->type), sign = sign_of(job->type);
    const uint64_t greatest = sign - 1 - infinity;
    uint64_t *keys = keys_of((input_recipe){{DIST_UNIFORM, 0}, job->type, mix, job->count}), random = job->count;
    for (size_t i = 0; mix != NO_NANS && i < job->count; i++) {
        const uint64_t payloads[] = {1, greatest, greatest / 2 + 1, 1 + random_below(&random, greatest)};
        const uint64_t nan = random_below(&random, 2) * sign | infinity | payloads[random_below(&random, 4)];
        if (mix == TWO_NANS ? i == 1 || i + 1 == job->count : mix == ONLY_NANS || random_below(&random, 9) == 0)
            keys[i] = mix == ONE_PATTERN ? sign | infinity | payloads[2] : nan;
    }
    return keys;
}

/* Each mix, alone and with values, while the type, direction and end take turns. */
static void expect_nans_in_order(gpusort_job job)
{
    static const gpusort_type types[] = {GPUSORT_F32, GPUSORT_F64, GPUSORT_F16, GPUSORT_BF16};
    static unsigned turn;
    for (nan_mix mix = NO_NANS; mix < NAN_MIXES; mix++, turn++) {
        job.type = types[turn % 4];
        job.nans = turn / 4 % 2 ? GPUSORT_NANS_FIRST : GPUSORT_NANS_LAST;
        job.descending = (int)(turn / 8 % 2);
        uint64_t *keys = keys_with_nans(&job, mix);
        for (job.value_bytes = 0; job.value_bytes <= 4; job.value_bytes += 4)
            expect_sorts(job, keys);
        free(keys);
    }
}

Test(nan_order, whole_arrays_keep_their_nans_in_input_order)
{
    static const size_t counts[] = {5, 450, 1500, 3100};
    FOR_EACH_ALGORITHM (algorithm)
        for (size_t i = 0; i < LENGTH_OF(counts); i++)
            expect_nans_in_order((gpusort_job){.algorithm = algorithm, .count = counts[i]});
}

Test(nan_order, segments_of_every_length_keep_their_nans_in_input_order)
{
    static const size_t lengths[] = {3, 8, 1300, 64, 65, 512, 513, 0, 1, 2, 7, 16, 17, 30, 33, 5, 9, 12, 20, 31};
    uint64_t offsets[LENGTH_OF(lengths) + 1] = {0};
    for (size_t i = 0; i < LENGTH_OF(lengths); i++)
        offsets[i + 1] = offsets[i] + lengths[i];
    for (int round = 0; round < 8; round++) {
        const size_t segments = round < 4 ? 7 : LENGTH_OF(lengths);
        expect_nans_in_order((gpusort_job){.count = offsets[segments], .offsets = offsets, .segments = segments});
    }
}

Test(nan_order, hybrid_keeps_its_path_whatever_the_nans)
{
    for (nan_mix mix = NO_NANS; mix <= TWO_NANS; mix++)
        for (unsigned value_bytes = 0; value_bytes <= 4; value_bytes += 4) {
            const gpusort_job job = {
                .count = 9000, .type = GPUSORT_F64, .value_bytes = value_bytes, .nans = GPUSORT_NANS_LAST};
            uint64_t *keys = keys_with_nans(&job, mix);
            if (mix == TWO_NANS)
                keys[1] = keys[job.count - 1] ^ 1ULL << 63;
            expect_sorts(job, keys);
            cr_assert(strncmp(last_path, "two ", 4) == 0 && !strstr(last_path, "overflow"), "%s", last_path);
            free(keys);
        }
}
