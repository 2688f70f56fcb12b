/* The first step of the local sort: a counting sort into bins, which leaves most keys within a few slots of home. */
#pragma once

#include "algorithms/hybrid/spread.h"

/* Gives each bin its start, and makes the tally. Holds barriers. */
DEVICE void scan_bins(leaf_memory *memory, uint32_t first, uint32_t fullest)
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
    uint32_t uncrowded = most = warp_max(most);
    if (most > fullest) {
        uint32_t crowding = uncrowded = 0;
        UNROLL
        for (int i = 0; i < 4 * BIN_VECTORS; i++) {
            const uint32_t count = counts[i / 4].word[i % 4];
            if (count > fullest)
                crowding += crowding_of(count);
            else
                uncrowded = GREATER(uncrowded, count);
        }
        crowding = warp_sum(crowding), uncrowded = warp_max(uncrowded);
        if (lane_index() == 0)
            atomic_add(&memory->tally.crowding, crowding);
    }
    if (lane_index() < BLOCK_WARPS && to > lane_index() * WARP_STRIDE &&
        from < lane_index() * WARP_STRIDE + WARP_LANES * RUN_KEYS)
        atomic_max(&memory->tally.fullest[lane_index()], most);
    if (lane_index() == 0)
        atomic_max(&memory->tally.fullest_uncrowded, uncrowded);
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

/* Returns the crowding. Begins with a barrier. */
DEVICE uint32_t count_bins(leaf_memory *memory, bin_items *items, const block_rows *rows, uint32_t first,
                           uint32_t fullest)
{
    sync_block();
    clear_shared(memory->bins, sizeof memory->bins);
    clear_shared(&memory->tally, sizeof memory->tally);
    if (rows->padded) {
        FOR_LEAF_ROWS (i, rows)
            if (is_padding(rows, i))
                items->positions[i] = (BINS + lane_index()) << BIN_FRACTION;
    }
    sync_block();
    FOR_LEAF_ROWS (i, rows)
        atomic_add(bin_at(memory, items->positions[i]), 1);
    sync_block();
    scan_bins(memory, first, fullest);
    return memory->tally.crowding;
}

/* If the warps take turns, copies of a key tend to stay in order, and need no sorting. Ends in a barrier. */
DEVICE void stage_by_bin(leaf_memory *memory, bin_items *items, const block_rows *rows, staged_span span,
                         bool takes_turns, bool stable)
{
    NO_UNROLL
    for (uint32_t turn = 0; turn < (takes_turns ? (uint32_t)BLOCK_WARPS : 1); turn++) {
        if (turn > 0)
            sync_block();
        if (!takes_turns || turn == warp_index()) {
            FOR_LEAF_ROWS (i, rows)
                items->positions[i] = atomic_add(bin_at(memory, items->positions[i]), 1);
        }
    }
    if (rows->padded) {
        FOR_LEAF_ROWS (i, rows)
            if (is_padding(rows, i))
                items->positions[i] = STAGED_KEYS - 1 - lane_index();
    }
    FOR_LEAF_ROWS (i, rows) {
        const network_element element = {items->keys[i], slot_of(rows, i)};
        stage_element(memory, slot_in(items->positions[i]), element, stable);
    }

    /* The later steps look a little beyond both ends. */
    const network_element least = {0, 0};
    if (thread_index() < span.first)
        stage_element(memory, thread_index(), least, stable);
    if (thread_index() < 2 * RUN_KEYS)
        stage_element(memory, span.end + thread_index(), padding_element(), stable);
    sync_block();
}

typedef enum {
    BINS_SMALL,     /* there is little crowding */
    BINS_OF_COPIES, /* what there is may be copies of keys, which need no sorting if they are staged in order */
    BINS_EXACT,     /* no bin can hold keys that differ */
} bin_outcome;

/* Counts the keys, and while many that differ lie in bins of over `fullest`, spreads them out and counts again.
 * `range` is empty unless they are expected to spread evenly over it. No keys differ below `lowest_bit`. */
DEVICE bin_outcome choose_bins(leaf_memory *memory, bin_items *items, const block_rows *rows, key_range range,
                               uint32_t lowest_bit, staged_span span, uint32_t fullest)
{
    const bool measured = range.low > range.high;
    if (measured)
        range = leaf_extremes(memory, items, rows);
    position_linearly(items, rows, range);
    const bool is_exact = (range.high - range.low) >> lowest_bit < BINS - 1; /* with a bin to spare for rounding */
    const uint32_t tight_scale = scale_of((range.high - range.low) >> TIGHT_BITS);
    bool closed_gaps = false;
    NO_UNROLL
    for (int spreads = 0;; spreads++) {
        const uint32_t crowding = count_bins(memory, items, rows, span.first, fullest);
        if (is_exact)
            return BINS_EXACT;
        if (crowding <= TOLERATED_CROWDING)
            return BINS_SMALL;
        if (!closed_gaps) {
            probe_bins(memory, items, rows, fullest, tight_scale);
            if (memory->tally.mixed <= TOLERATED_CROWDING / 2 || spreads >= MOST_SPREADS)
                return BINS_OF_COPIES;
        }
        const bool is_tight = memory->tally.tight > memory->tally.mixed / 2,
                   zooms = !closed_gaps && (spreads > 0 || is_tight);

        /* If one bin has most keys, the only gap is to an outlier, which a zoom leaves behind in fewer steps. */
        closed_gaps = KEY_BITS == 64 && spreads == 0 && is_tight && crowding < rows->size * rows->size / 2 &&
                      close_gaps(memory, items, rows,
                                 measured ? last_extremes(&memory->extremes) : leaf_extremes(memory, items, rows));
        if (closed_gaps)
            continue;
        const position_shares shares = shares_of(span);
        if (zooms)
            zoom(memory, items, rows, fullest, shares);
        else
            equalize(memory, items, rows, shares);
    }
}
