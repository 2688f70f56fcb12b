/* Chooses a parent's buckets from a sample of its keys. If the sample is even, they are equal parts of its range.
 * Otherwise splitters give each the same share of the sample, as in sample sort. A sample only steers: one that is
 * unlike the keys costs time, not the answer. */
#pragma once

#include "algorithms/hybrid/sort_on_chip.h"
#include <math.h>

/* How many keys to sample, and how many buckets to make in either way. */
typedef struct {
    uint32_t samples, linear_buckets, tree_depth;
} sample_plan;

/* Whole rows of the block, and no more than it can sort. */
HOST_DEVICE uint32_t sample_size(uint32_t wanted)
{
    return LESSER((uint32_t)round_up(wanted, BLOCK_THREADS), (uint32_t)LEAF_KEYS);
}

/* For a parent of `size` keys, in a sort of `count`. Of buckets that get k samples each and are meant to fill 1/r of a
 * leaf, under exp(-k (r - 1 - ln r)) overflow it. */
HOST_DEVICE sample_plan plan_sample(uint32_t size, uint32_t count, uint32_t least_buckets)
{
    const float leaves = (float)size / (float)LEAF_KEYS;
    const float filled = leaves / LINEAR_FILL, affordable = floorf((float)CHEAP_BUCKETS / filled);
    const float linear = filled * fmaxf(LEAST_BUCKETS_PER_LEAF, fminf(SAFE_BUCKETS_PER_LEAF, affordable));
    sample_plan plan = {0, LESSER(GREATER((uint32_t)linear + 1, least_buckets), (uint32_t)MOST_BUCKETS), 1};
    const uint32_t tree_buckets = GREATER((uint32_t)(leaves * TREE_BUCKETS_PER_LEAF), least_buckets);
    while (1U << plan.tree_depth < LESSER(tree_buckets, (uint32_t)MOST_BUCKETS))
        plan.tree_depth++;
    const float buckets = (float)(1U << plan.tree_depth), r = fmaxf(buckets / leaves, 1.5F);
    const float safety = size < count ? SHARED_SAMPLE_SAFETY : SAMPLE_SAFETY;
    const float each = (logf(r * (float)count / (float)LEAF_KEYS) + safety) / (r - 1 - logf(r));
    plan.samples = sample_size((uint32_t)(fmaxf(each, 3) * buckets));
    return plan;
}

/* One key from each of as many equal stretches, at a scattered place so that periodic input does not alias. */
DEVICE uint32_t sample_position(uint32_t stretch, uint32_t samples, uint32_t size, uint32_t seed)
{
    const uint32_t step = UINT32_MAX / GREATER(samples, 1), once = (stretch + 1) * 0x9E3779B1U + seed * 0xC2B2AE35U;
    return multiply_high(stretch * step + multiply_high((once ^ once >> 15) * 0x85EBCA6BU, step), size);
}

/* Even keys reach about one gap between samples beyond the sample, and seldom eight. */
DEVICE key_range with_margins(key_range range, uint32_t samples, key_range bounds)
{
    const sort_key margin = (range.high - range.low) >> (bit_length(samples) - 4);
    const key_range wider = {range.low - LESSER(margin, range.low - bounds.low),
                             range.high + LESSER(margin, bounds.high - range.high)};
    return wider;
}

/* Whether any `window` neighbouring samples lie closer than they would by chance, if the keys were up to `density`
 * times as dense there as on average. The bound is Wilson and Hilferty's for a sum of exponential gaps. */
DEVICE bool has_cluster(const sort_key *sorted, uint32_t samples, uint32_t window, float density)
{
    enum { WINDOWS_EACH = 4 };
    const float root = 1 - fast_divide(EVEN_SIGMAS / 3, sqrtf((float)window));
    const float share = fast_divide(root * root * root * (float)window, density * (float)samples);
    const sort_key closest = (sort_key)(share * (float)(sorted[samples - 1] - sorted[0]));
    bool found = false;
    UNROLL
    for (uint32_t i = 0; i < WINDOWS_EACH; i++) {
        const uint32_t first =
            (i * BLOCK_THREADS + thread_index()) * (samples - window) / (WINDOWS_EACH * BLOCK_THREADS);
        found |= sorted[first + window] - sorted[first] <= closest;
    }
    return found;
}

/* A splitter is the least key of its bucket. If two would be the same, the second is raised by 1, which gives that key
 * a bucket of its own. One is also raised if that leaves most copies of its key where their samples lie. */
DEVICE void write_splitters(sort_key *splitters, const sort_key *sorted, uint32_t samples, uint32_t depth)
{
    for (uint32_t i = thread_index() + 1; i < 1U << depth; i += BLOCK_THREADS) {
        const sort_key own = sorted[i * samples >> depth];
        const bool repeats = i > 1 && own == sorted[(i - 1) * samples >> depth];
        const bool lies_before =
            own == sorted[(2 * i - 1) * samples >> (depth + 1)] && own != sorted[(2 * i + 1) * samples >> (depth + 1)];
        splitters[i] = own + (own != KEY_MAX && (repeats || lies_before));
    }
}

/* Fills in how `made` is partitioned, from the radix keys of its sample. */
DEVICE void choose_buckets(parent *made, leaf_memory *memory, bin_items *items, const block_rows *rows,
                           sample_plan plan, key_order order, sort_key *splitters)
{
    keep_compared_bits(items->keys, rows, order);
    /* Splitters must not fall, so samples that lie as far apart as they do must be in order. */
    sort_roughly(memory, items, rows, order.lowest_bit, plan.samples >> plan.tree_depth);
    const sort_key *sorted = memory->keys;
    const key_range range = {sorted[0], sorted[plan.samples - 1]};
    if (sync_block_any(
            has_cluster(sorted, plan.samples, SHORT_WINDOW, 1) ||
            has_cluster(sorted, plan.samples, GREATER(plan.samples / 8, (uint32_t)SHORT_WINDOW), EVEN_DENSITY))) {
        made->tree_depth = plan.tree_depth;
        made->buckets = 1U << plan.tree_depth;
        write_splitters(splitters, sorted, plan.samples, plan.tree_depth);
    } else {
        const key_range wider = with_margins(range, plan.samples, made->keys.bounds);
        made->buckets = plan.linear_buckets;
        made->map = map_over(wider.low, wider.high, made->buckets, 0);
    }
}
