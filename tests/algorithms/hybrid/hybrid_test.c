/* Forces each of hybrid's paths, and reads its progress afterwards to see that the path was taken. */
#define SMALL_TILES
#define SHAPED_SORT hybrid
#define KEY_BITS 32
#define VALUE_BITS 0
#define NEEDS_STABLE 0
#define VARIANT_SUFFIX 32_keys
#include "algorithms/hybrid/progress.h"
#include "algorithms/hybrid/sample.h"

#include "prng/taus.h"
#include "tests/oracle.h"
#include <criterion/criterion.h>

enum { ONE_LEVEL = 3000, TWO_LEVELS = 20000, LARGEST = 60000 };

static uint64_t keys[LARGEST];

static void fill_uniform(size_t count, unsigned bits)
{
    for (size_t i = 0; i < count; i++)
        keys[i] = mix_64(i + 1) >> (64 - bits);
}

static const sort_progress *sort_keys(gpusort_job job)
{
    job.algorithm = gpusort_find("hybrid");
    expect_sorts(job, keys);
    return (const sort_progress *)last_scratch;
}

/* Sorts keys alone and pairs, each into another buffer, and expects the same path of both. */
static void expect_path(gpusort_type type, size_t count, const char *path)
{
    for (unsigned value_bytes = 0; value_bytes <= 4; value_bytes += 4) {
        const gpusort_buffer result = (value_bytes > 0) == (type == GPUSORT_U32) ? GPUSORT_FIRST : GPUSORT_SECOND;
        sort_keys((gpusort_job){.type = type, .count = count, .value_bytes = value_bytes, .result = result});
        cr_assert_str_eq(last_path, path, "%zu keys with %u-byte values: %s", count, value_bytes, last_path);
    }
}

static void expect_path_at_both_widths(size_t count, const char *path)
{
    expect_path(GPUSORT_U32, count, path);
    expect_path(GPUSORT_U64, count, path);
}

/* Shows even keys to the sample of a stretch, whatever the rest are. */
static void mislead_sample(uint32_t count, uint32_t samples)
{
    for (uint32_t i = 0; i < samples; i++)
        keys[sample_position(i, samples, count, 0)] = (uint32_t)mix_64(samples + i);
}

Test(hybrid, uniform_keys_and_pairs_get_linear_buckets_whatever_the_seed)
{
    fill_uniform(TWO_LEVELS, 32);
    expect_path_at_both_widths(LEAF_KEYS, "local sort");
    expect_path_at_both_widths(TWO_LEVELS, "two linear levels");
    for (uint32_t seed = 0; seed < 24; seed++) {
        sort_keys((gpusort_job){.count = ONE_LEVEL + seed % 2, .value_bytes = seed / 2 % 2 * 4, .seed = seed});
        cr_assert_str_eq(last_path, seed % 2 ? "two linear levels" : "one linear level", "seed %u", seed);
    }
}

Test(hybrid, clusters_at_many_scales_get_splitters_and_do_not_overflow)
{
    for (size_t i = 0; i < TWO_LEVELS; i++)
        keys[i] = (uint32_t)mix_64(i % 7 + 1) ^ mix_64(i + 9) >> (36 + mix_64(i) % 28);
    expect_path_at_both_widths(ONE_LEVEL, "one splitter level");
    expect_path_at_both_widths(TWO_LEVELS, "two splitter levels");
}

Test(hybrid, heavy_values_get_buckets_of_their_own_at_either_end_and_between)
{
    static const uint64_t heavy[] = {0, 0x12345678, UINT32_MAX};
    for (size_t i = 0; i < TWO_LEVELS; i++)
        keys[i] = i % 8 < 6 ? heavy[i % 8 / 2] : (uint32_t)mix_64(i);
    expect_path_at_both_widths(TWO_LEVELS, "two splitter levels");
    for (size_t i = 0; i < ONE_LEVEL; i++)
        keys[i] = i % 16 ? UINT64_MAX : mix_64(i);
    expect_path(GPUSORT_U64, ONE_LEVEL, "one splitter level");
}

Test(hybrid, sorted_and_reversed_keys_lie_in_a_few_long_runs)
{
    for (int reversed = 0; reversed < 2; reversed++) {
        for (size_t i = 0; i < TWO_LEVELS; i++)
            keys[i] = 1000 * (reversed ? TWO_LEVELS - i : i);
        expect_path(GPUSORT_U32, TWO_LEVELS, "two linear levels");
    }
}

Test(hybrid, keys_that_the_sample_missed_join_the_outermost_buckets)
{
    fill_uniform(TWO_LEVELS, 22);
    for (size_t i = 0; i < TWO_LEVELS; i++)
        keys[i] += 1U << 31;
    keys[sample_position(7, LEAF_KEYS, TWO_LEVELS, 0) + 1] = 0;
    keys[sample_position(99, LEAF_KEYS, TWO_LEVELS, 0) + 1] = UINT32_MAX;
    expect_path_at_both_widths(TWO_LEVELS, "two linear levels");
}

/* Puts `size` keys in the first bucket of a linear level whose sample sees none of them. */
static const sort_progress *sort_with_first_bucket_of(uint32_t size, unsigned value_bytes)
{
    const uint32_t samples = plan_sample(ONE_LEVEL, ONE_LEVEL, LEAST_ONE_LEVEL_BUCKETS).samples;
    for (size_t i = 0; i < ONE_LEVEL; i++)
        keys[i] = 0;
    mislead_sample(ONE_LEVEL, samples);
    for (size_t i = 0; i < ONE_LEVEL; i++)
        keys[i] = keys[i] ? keys[i] / 2 + (1U << 30) : size ? size-- : 1U << 31;
    return sort_keys((gpusort_job){.count = ONE_LEVEL, .value_bytes = value_bytes});
}

/* The search ends on the two sides of the limit, and each of its steps is verified. */
Test(hybrid, a_bucket_overflows_from_one_key_more_than_a_leaf)
{
    for (unsigned value_bytes = 0; value_bytes <= 4; value_bytes += 4) {
        uint32_t fits = LEAF_KEYS - 32, overflows = LEAF_KEYS + 1;
        const uint32_t usual = sort_with_first_bucket_of(fits, value_bytes)->levels[0].parents;
        cr_assert_eq(sort_with_first_bucket_of(overflows, value_bytes)->levels[0].parents, usual + 1);
        cr_assert_str_eq(last_path, "one linear level and overflow");
        while (overflows - fits > 1) {
            const uint32_t middle = (fits + overflows) / 2;
            *(sort_with_first_bucket_of(middle, value_bytes)->levels[0].parents > usual ? &overflows : &fits) = middle;
        }
    }
}

Test(hybrid, keys_built_against_the_seed_still_end_after_levels_without_a_sample)
{
    static const uint64_t one_segment[] = {0, ONE_LEVEL};
    for (size_t i = 0; i < ONE_LEVEL; i++)
        keys[i] = 0x55555500 + (i % 2 ? i % 5 : 0);
    mislead_sample(ONE_LEVEL, plan_sample(ONE_LEVEL, ONE_LEVEL, LEAST_BUCKETS).samples);
    for (unsigned value_bytes = 0; value_bytes <= 4; value_bytes += 4) {
        const gpusort_job job = {.count = ONE_LEVEL, .value_bytes = value_bytes, .offsets = one_segment, .segments = 1};
        const sort_progress *progress = sort_keys(job);
        cr_assert(progress->levels[SAMPLED_LEVELS + 3].parents > 0 && progress->levels[MOST_LEVELS].parents == 0);
    }
}

Test(hybrid, a_parent_may_have_as_many_buckets_as_the_tables_hold)
{
    enum { COUNT = MOST_BUCKETS * LEAF_KEYS / MOST_BUCKETS_PER_LEAF + 500 };
    static const uint64_t one_segment[] = {0, COUNT};
    cr_assert_eq(1U << plan_sample(COUNT, COUNT, LEAST_BUCKETS).tree_depth, MOST_BUCKETS);
    expect_sorts_generated((gpusort_job){.count = COUNT, .value_bytes = 4, .offsets = one_segment, .segments = 1},
                           (distribution){DIST_ENTROPY, 3}, 1);
}

Test(hybrid, counts_past_its_limit_go_to_onesweep)
{
    for (size_t count = LARGEST; count <= LARGEST + 1; count++) {
        expect_sorts_generated((gpusort_job){.algorithm = gpusort_find("hybrid"), .count = count},
                               (distribution){DIST_UNIFORM, 0}, 1);
        cr_assert_str_eq(last_path, count > LARGEST ? "onesweep" : "two linear levels");
    }
}

Test(hybrid, ranking_by_counting_keeps_ties_in_order_at_both_ends_of_the_range)
{
    for (size_t count = 2; count <= RANKED_UP_TO; count += 37) {
        for (size_t i = 0; i < count; i++)
            keys[i] = mix_64(i + count) % 4 - 2;
        expect_path(GPUSORT_U64, count, "rank by counting");
        for (size_t i = 0; i < count; i++)
            keys[i] &= UINT32_MAX;
        expect_path(GPUSORT_U32, count, "rank by counting");
    }
}

/* The tests from here on sort one leaf. */

/* A bin of each size, in falling order, lies at each place across the middle of the run that two warps share. */
Test(local_sort, full_bins_are_sorted_wherever_they_lie)
{
    enum { MIDDLE = 2 * WARP_STRIDE + RUN_SPLIT, KEYS = MIDDLE + 40 };
    for (size_t size = FULLEST_BIN; size <= 2 * RUN_KEYS + 1; size++)
        for (size_t first = MIDDLE - size; first <= MIDDLE; first++) {
            for (size_t i = 0; i < KEYS; i++)
                keys[i] = i >= first && i < first + size ? (first << 20) + (1 << 19) + 99 - (i - first) : i << 20;
            expect_path(GPUSORT_U32, KEYS, "local sort");
        }
}

Test(local_sort, fields_with_gaps_between_them_are_sorted_also_where_one_borrows)
{
    for (uint64_t seed = 1; seed <= 40; seed++) {
        uint64_t state = seed;
        const uint64_t base = seed % 2 ? mix_64(seed) : 0;
        for (size_t i = 0; i < LEAF_KEYS; i++)
            keys[i] = base;
        for (uint64_t shift = random_below(&state, 8); shift < 64; shift += 8 + random_below(&state, 24)) {
            const uint64_t values = 2 << random_below(&state, 7), least = seed % 3 ? 0 : 0 - values / 2;
            for (size_t i = 0; i < LEAF_KEYS; i++)
                keys[i] += (least + random_below(&state, values)) << shift;
        }
        expect_path(GPUSORT_U64, LEAF_KEYS - seed, "local sort");
    }
}

Test(local_sort, keys_that_huddle_far_from_outliers_are_sorted)
{
    for (unsigned bits = 2; bits < 30; bits += 3) {
        fill_uniform(LEAF_KEYS, bits);
        for (size_t i = 0; i < LEAF_KEYS; i++)
            keys[i] = i % 97 == 1 ? 0 - (i % 2) : keys[i] + 0x1234567887654321;
        expect_path(GPUSORT_U64, LEAF_KEYS, "local sort");
        for (size_t i = 0; i < LEAF_KEYS; i++)
            keys[i] &= UINT32_MAX;
        expect_path(GPUSORT_U32, LEAF_KEYS, "local sort");
    }
}

Test(local_sort, tight_clusters_are_sorted_at_every_length)
{
    for (size_t count = RANKED_UP_TO + 1; count <= LEAF_KEYS; count += 1 + count / 6) {
        for (size_t clusters = 5; clusters <= 125; clusters *= 25) {
            for (size_t i = 0; i < count; i++)
                keys[i] = mix_64(mix_64(i) % clusters + 1) + (mix_64(i + count) >> (24 + mix_64(i + 7) % 40));
            expect_path(GPUSORT_U64, count, "local sort");
        }
    }
}
