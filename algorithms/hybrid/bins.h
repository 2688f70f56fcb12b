/* The finish's counting sort, which leaves every key within a few places of home. */
#pragma once

#include "algorithms/hybrid/leaf.h"
#include "algorithms/hybrid/staged_leaf.h"

DEVICE void bin_code(finish_memory *memory, const sort_key *codes, int i, const linear_map *map, key_order order,
                     bool stages)
{
    /* A bin first counts keys, which the hardware does at once for lanes that share it, and then hands out bytes. */
    uint32_t *bin = &memory->bins[position_of(ranked_code(codes[i], order), map) >> BIN_FRACTION];
    const uint32_t offset = atomic_add(bin, stages ? (uint32_t)sizeof(sort_key) : 1);
    if (!stages)
        return;
    const network_element element = element_of(codes[i], (uint32_t)i * BLOCK_THREADS + thread_index(), order);
    *(sort_key *)((char *)memory->codes + offset) = element.code;
    if (SHOWS_TIES)
        memory->origins[offset / sizeof(sort_key)] = (uint16_t)element.position;
}

/* Rows that every busy lane of the warp holds go several at once, with no test between their atomics. */
DEVICE void bin_codes(finish_memory *memory, const leaf_items *items, key_order order, bool stages)
{
    enum { ROWS_AT_ONCE = TUNED(6, 2) };
    static_assert(LEAF_ITEMS % ROWS_AT_ONCE == 0, "the rows must come out even");
    const linear_map map = memory->map;
    if (SHOWS_TIES)
        order.minus_zero ^= opaque_zero();
    UNROLL
    for (int first = 0; first < LEAF_ITEMS; first += ROWS_AT_ONCE) {
        if (first >= items->held)
            return;
        if (first + ROWS_AT_ONCE <= items->held_by_all) {
            UNROLL
            for (int i = first; i < first + ROWS_AT_ONCE; i++)
                bin_code(memory, items->codes, i, &map, order, stages);
        } else {
            UNROLL
            for (int i = first; i < first + ROWS_AT_ONCE; i++)
                if (i < items->held)
                    bin_code(memory, items->codes, i, &map, order, stages);
        }
    }
}

/* Turns counts into offsets, from `first` keys on, and returns the greatest. Holds barriers. */
DEVICE uint32_t scan_bins(finish_memory *memory, uint32_t first)
{
    quad *own = (quad *)memory->bins + thread_index() * BIN_QUADS; /* an odd stride, so no bank conflicts */
    quad counts[BIN_QUADS];
    uint32_t sum = 0, most = 0;
    UNROLL
    for (int i = 0; i < BIN_QUADS; i++) {
        counts[i] = own[i];
        UNROLL
        for (int word = 0; word < 4; word++) {
            sum += counts[i].word[word];
            most = GREATER(most, counts[i].word[word]);
        }
    }
    const uint32_t before = first + block_sum_before(&memory->scan, sum);
    const uint32_t from = shuffle(before, 0), to = shuffle(before + sum, WARP_LANES - 1);
    most = warp_max(most);
    if (lane_index() < BLOCK_WARPS && to > lane_index() * WARP_STRIDE &&
        from < lane_index() * WARP_STRIDE + WARP_LANES * WINDOW_KEYS)
        atomic_max(&memory->rounds[lane_index()], most);

    uint32_t next = before * (uint32_t)sizeof(sort_key);
    UNROLL
    for (int i = 0; i < BIN_QUADS; i++) {
        quad starts;
        UNROLL
        for (int word = 0; word < 4; word++) {
            starts.word[word] = next;
            next += counts[i].word[word] * (uint32_t)sizeof(sort_key);
        }
        own[i] = starts;
    }
    sync_block();
    return warp_max(memory->rounds[lane_index() % BLOCK_WARPS]);
}

/* Whether windows can sort bins this full, and faster than an LSD sort would. */
DEVICE bool suits_windows(const finish_memory *memory, uint32_t fullest)
{
    return fullest <= FULLEST_BIN || (fullest <= FULLEST_SEAM_BIN &&
                                      fullest <= ROUNDS_PER_PASS * digit_places(0, key_bit_length(memory->map.span)));
}

/* Keeps the windows from drawing in what lies before and behind the leaf, which comes a place closer in each round. */
DEVICE void fence_leaf(finish_memory *memory, uint32_t first, uint32_t size, uint32_t fullest)
{
    const network_element least = {0, 0};
    if (thread_index() < first)
        stage_element(memory, thread_index(), least);
    if (thread_index() <= fullest && first + size + thread_index() < STAGED_KEYS)
        stage_element(memory, first + size + thread_index(), padding_element());
}

/* Counts the leaf into bins, and stages it by bin unless that cannot help. Returns the most keys in a bin. */
DEVICE uint32_t stage_by_bins(finish_memory *memory, const hybrid_args *args, const bucket *leaf)
{
    const key_order order = args->task.order;
    leaf_items items;
    load_leaf(&items, args, leaf);
    clear_quads(memory->bins, sizeof memory->bins);
    code_range range = leaf->range;
    if (range.low > range.high)
        range = tile_extremes(&memory->extremes, items.codes, LEAF_ITEMS, items.held, order);
    if (thread_index() < BLOCK_WARPS)
        memory->rounds[thread_index()] = 0;
    if (thread_index() == 0)
        memory->map = map_over(range.low, range.high, BINS, BIN_FRACTION);
    sync_block();

    bin_codes(memory, &items, order, false);
    await_sent_quads();
    sync_block();
    const uint32_t fullest = scan_bins(memory, first_place(args, leaf));
    if (!SHOWS_TIES || suits_windows(memory, fullest)) {
        bin_codes(memory, &items, order, true);
        fence_leaf(memory, first_place(args, leaf), leaf->size, fullest);
        sync_block();
    }
    return fullest;
}
