/* The first step of the local sort: a counting sort into bins, which leaves most keys within a few slots of home. */
#pragma once

#include "algorithms/hybrid/spread.h"

/* Leaves in each bin its count above its start: a bin of 3 keys from slot 70 on holds 3 << 16 | 70. Holds barriers. */
DEVICE void scan_bins(leaf_memory *memory, uint32_t first)
{
    vec4 *own = (vec4 *)memory->bins + thread_index() * BIN_VECTORS;
    vec4 counts[BIN_VECTORS];
    uint32_t sum = 0, most = 0;
    UNROLL
    for (int i = 0; i < BIN_VECTORS; i++) {
        counts[i] = own[i];
        UNROLL
        for (int word = 0; word < 4; word++) {
            sum += counts[i].word[word];
            most = GREATER(most, counts[i].word[word]);
        }
    }
    uint32_t next = first + block_exclusive_scan(&memory->gather.scan, sum);
    const uint32_t from = shuffle(next, 0), to = shuffle(next + sum, WARP_LANES - 1);
    most = warp_max(most);
    if (lane_index() < BLOCK_WARPS && to > lane_index() * WARP_STRIDE &&
        from < lane_index() * WARP_STRIDE + WARP_LANES * RUN_KEYS)
        atomic_max(&memory->fullest[lane_index()], most);
    if (most > FULLEST_BIN) {
        uint32_t crowded = 0;
        UNROLL
        for (int i = 0; i < 4 * BIN_VECTORS; i++)
            crowded += counts[i / 4].word[i % 4] > FULLEST_BIN ? counts[i / 4].word[i % 4] : 0;
        crowded = warp_sum(crowded);
        if (lane_index() == 0)
            atomic_add(&memory->crowded_keys, crowded);
    }
    UNROLL
    for (int i = 0; i < BIN_VECTORS; i++) {
        vec4 bins;
        UNROLL
        for (int word = 0; word < 4; word++) {
            bins.word[word] = next + (counts[i].word[word] << 16);
            next += counts[i].word[word];
        }
        own[i] = bins;
    }
    sync_block();
}

/* Returns how many keys lie in crowded bins. Begins with a barrier. */
DEVICE uint32_t count_bins(leaf_memory *memory, bin_items *items, const block_rows *rows, uint32_t first)
{
    sync_block();
    clear_shared(memory->bins, sizeof memory->bins);
    if (thread_index() < BLOCK_WARPS)
        memory->fullest[thread_index()] = 0;
    if (thread_index() == 0)
        memory->crowded_keys = 0;
    if (rows->padded) {
        FOR_LEAF_ROWS (i, rows)
            if (slot_of(rows, i) >= rows->size)
                items->positions[i] = (BINS + lane_index()) << BIN_FRACTION;
    }
    sync_block();
    FOR_LEAF_ROWS (i, rows)
        atomic_add(bin_at(memory, items->positions[i]), 1);
    sync_block();
    scan_bins(memory, first);
    return memory->crowded_keys;
}

/* Leaves in each position the number of its bin, above where the key is staged. In a crowded leaf the warps take turns,
 * so that copies of a key tend to stay in order and need no sorting. */
DEVICE void stage_by_bin(leaf_memory *memory, bin_items *items, const block_rows *rows, staged_span span,
                         bool takes_turns, bool stable)
{
    NO_UNROLL
    for (uint32_t turn = 0; turn < (takes_turns ? (uint32_t)BLOCK_WARPS : 1); turn++) {
        if (turn > 0)
            sync_block();
        if (!takes_turns || turn == warp_index()) {
            FOR_LEAF_ROWS (i, rows) {
                const uint32_t bin = bin_number(items->positions[i]);
                items->positions[i] = join_halves(atomic_add(&memory->bins[bin], 1), bin);
            }
        }
    }
    if (rows->padded) {
        FOR_LEAF_ROWS (i, rows)
            if (slot_of(rows, i) >= rows->size)
                items->positions[i] = STAGED_KEYS - 1 - lane_index();
    }
    FOR_LEAF_ROWS (i, rows) {
        const network_element element = {items->keys[i], slot_of(rows, i)};
        stage_element(memory, half_of_word(items->positions[i], 0), element, stable);
    }

    /* The later steps look a little beyond both ends. */
    const network_element least = {0, 0};
    if (thread_index() < span.first)
        stage_element(memory, thread_index(), least, stable);
    if (thread_index() < 2 * RUN_KEYS)
        stage_element(memory, span.end + thread_index(), padding_element(), stable);
    sync_block();
}

/* `range` is empty unless the keys are expected to spread evenly over it. No keys differ below `lowest_bit`.
 * Returns whether the bins have sorted them. Ends in a barrier. */
DEVICE bool sort_into_bins(leaf_memory *memory, bin_items *items, const block_rows *rows, key_range range,
                           uint32_t lowest_bit, staged_span span, bool stable)
{
    const bool measured = range.low > range.high;
    if (measured)
        range = leaf_extremes(memory, items, rows);
    position_linearly(items, rows, range);
    uint32_t crowded = count_bins(memory, items, rows, span.first);

    const bool one_value_each = (range.high - range.low) >> lowest_bit < BINS;
    const uint32_t tolerated = one_value_each ? rows->size : rows->size / CROWDED_SHARE;
    if (KEY_BITS == 64 && crowded > tolerated &&
        close_gaps(memory, items, rows, measured ? range : leaf_extremes(memory, items, rows)))
        crowded = count_bins(memory, items, rows, span.first);
    if (crowded > tolerated)
        equalize(memory, items, rows, span.first);
    NO_UNROLL
    for (int rounds_left = MOST_SPREADS;; rounds_left--) {
        const uint32_t before = crowded;
        if (crowded > tolerated)
            crowded = count_bins(memory, items, rows, span.first);
        const bool goes_on = crowded > tolerated && rounds_left > 0;
        if (goes_on && crowded < before - before / HELPFUL_SHARE) {
            equalize(memory, items, rows, span.first);
            continue;
        }
        stage_by_bin(memory, items, rows, span, stable && crowded, stable);
        if (!goes_on || !has_tight_clusters(memory, items, rows, (range.high - range.low) >> TIGHT_BITS))
            return one_value_each && !stable;
        zoom(memory, items, rows, span.first);
        rounds_left = LESSER(rounds_left, 1);
    }
}
