/* Sorts a few thousand keys by counting, for each, the keys that go before it. That is quadratic, but it spreads
 * over the whole GPU and takes the same short time on any input, where one block takes long over a crowded leaf.
 *
 * Every block holds all the keys, and ranks a stretch of them. */
#pragma once

#include "algorithms/item_count.h"
#include "algorithms/primitives/compare.h"
#include "algorithms/primitives/nan_order.h"
#include "algorithms/primitives/shape.h"

enum { RANKED_ROWS = RANKED_UP_TO / BLOCK_THREADS, RANKED_EACH = 40 };

typedef struct {
    job_arrays from, to; /* which must not overlap */
    item_count count;
    key_order order;
} few_keys_args;

typedef struct {
    sort_key radix_keys[RANKED_EACH];
    uint32_t before[RANKED_EACH][BLOCK_WARPS + 1];
} few_keys_memory;

/* Loads bounds such that a key goes before a radix key of the stretch just if its bound is less, ties within the
 * stretch aside. Returns how many of this thread's keys go before every radix key, and have no such bound. */
DEVICE uint32_t load_bounds(sort_key *bounds, const few_keys_args *args, uint32_t count, uint32_t stretch_start)
{
    WITH_KEY_BYTES (bytes, args->from) {
        UNROLL
        for (uint32_t i = 0; i < RANKED_ROWS; i++)
            bounds[i] = load_key(args->from.keys, bytes, LESSER(i * BLOCK_THREADS + thread_index(), count - 1));
    }
    UNROLL
    for (uint32_t i = 0; i < RANKED_ROWS; i++)
        bounds[i] = compared_key(to_radix_key(bounds[i], args->order), args->order);
    tie_nans(bounds, RANKED_ROWS, args->order);
    uint32_t before_all = 0;
    UNROLL
    for (uint32_t i = 0; i < RANKED_ROWS; i++) {
        const uint32_t at = i * BLOCK_THREADS + thread_index();
        const sort_key radix_key = bounds[i];
        before_all += at < stretch_start && radix_key == 0;
        bounds[i] = at < count ? radix_key - (at < stretch_start) : KEY_MAX;
    }
    return before_all;
}

DEVICE void rank_few_keys(few_keys_memory *memory, const few_keys_args *args)
{
    const uint32_t count = (uint32_t)load_count(args->count), start = block_index() * RANKED_EACH;
    if (start >= count)
        return;
    const uint32_t size = LESSER(count - start, (uint32_t)RANKED_EACH), own = LESSER(thread_index(), size - 1);
    const job_arrays from = args->from, to = args->to;
    const sort_key key = load_key(from.keys, from.key_bytes, start + own);
    const sort_value value =
        HAS_VALUES && from.value_bytes ? load_value(from.values, from.value_bytes, start + own) : start + own;
    sort_key bounds[RANKED_ROWS] = {0};
    const uint32_t before_all = load_bounds(bounds, args, count, start);
    sort_key compared = compared_key(to_radix_key(key, args->order), args->order);
    tie_nans(&compared, 1, args->order);
    if (thread_index() < RANKED_EACH)
        memory->radix_keys[thread_index()] = compared;
    sync_block();

    uint32_t index = 0;
    UNROLL
    for (uint32_t i = 0; i < RANKED_EACH; i++) {
        const sort_key radix_key = memory->radix_keys[i];
        uint32_t before[2] = {before_all, 0}; /* two chains of additions overlap */
        UNROLL
        for (int row = 0; row < RANKED_ROWS; row++)
            before[row % 2] = add_if_before(before[row % 2], 1, bounds[row], radix_key);
        memory->before[i][warp_index()] = warp_sum(before[0] + before[1]);
        index += i < own && radix_key == compared;
    }
    sync_block();
    if (thread_index() >= size)
        return;
    UNROLL
    for (int warp = 0; warp < BLOCK_WARPS; warp++)
        index += memory->before[own][warp];
    if (to.key_bytes)
        store_key(to.keys, to.key_bytes, index, key);
    if (HAS_VALUES)
        store_value(to.values, to.value_bytes, index, value);
}
