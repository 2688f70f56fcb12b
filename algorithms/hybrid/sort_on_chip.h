/* Sorts the keys that a block holds in registers: a leaf's, or a sample's. */
#pragma once

#include "algorithms/hybrid/bins.h"
#include "algorithms/hybrid/enumerate.h"
#include "algorithms/hybrid/merge.h"

/* Turns radix keys into what they are compared by. Returns whether this thread's have lost any bits. */
DEVICE bool keep_compared_bits(sort_key *keys, const block_rows *rows, key_order order)
{
    sort_key lost = 0;
    if (order.ties_nans) {
        FOR_LEAF_ROWS (i, rows) {
            lost |= is_nan(keys[i], order);
            keys[i] = tie_nan(keys[i], order);
        }
    }
    if (NEEDS_STABLE && loses_bits(order)) {
        FOR_LEAF_ROWS (i, rows) {
            const sort_key compared = compared_key(keys[i], order);
            lost |= compared ^ keys[i];
            keys[i] = compared;
        }
    }
    return lost != 0;
}

/* Sorts the bins of over `fullest` keys; if descents are `marked`, only those that hold one. Ends in a barrier. */
DEVICE void sort_crowded_bins(leaf_memory *memory, staged_span span, uint32_t fullest, bool marked, bool stable)
{
    list_crowded_bins(memory, fullest, marked);
    if (!sort_by_enumeration(memory, stable))
        merge_sort(memory, span, stable);
}

/* Leaves the keys staged in order from slot `first` on, and ends in a barrier. */
DEVICE void sort_on_chip(leaf_memory *memory, bin_items *items, const block_rows *rows, key_range range,
                         uint32_t lowest_bit, uint32_t first)
{
    const staged_span span = {first, first + rows->size};
    const bin_outcome outcome = choose_bins(memory, items, rows, range, lowest_bit, span, FULLEST_BIN);
    const bool has_copies = outcome != BINS_SMALL;
    stage_by_bin(memory, items, rows, span, NEEDS_STABLE && has_copies, NEEDS_STABLE);
    if ((NEEDS_STABLE || outcome != BINS_EXACT) && sort_small_bins(memory, span.end, has_copies))
        sort_crowded_bins(memory, span, FULLEST_BIN, has_copies, NEEDS_STABLE);
}

/* The same, except that keys which lie under `slack` slots apart may stay out of order. That spares the transposition,
 * which takes as long for a few keys as for a leaf. */
DEVICE void sort_roughly(leaf_memory *memory, bin_items *items, const block_rows *rows, uint32_t lowest_bit,
                         uint32_t slack)
{
    const staged_span span = {0, rows->size};
    const uint32_t fullest = LESSER(GREATER(slack, 1), (uint32_t)FULLEST_BIN);
    const bin_outcome outcome = choose_bins(memory, items, rows, empty_range(), lowest_bit, span, fullest);
    stage_by_bin(memory, items, rows, span, false, false);
    if (outcome == BINS_OF_COPIES) {
        network_element run[RUN_KEYS];
        load_thread_run(run, memory, thread_run_start(), false);
        mark_descents(memory, find_descents(run, span.end, false));
    }
    if (outcome != BINS_EXACT && memory->tally.crowding)
        sort_crowded_bins(memory, span, fullest, outcome == BINS_OF_COPIES, false);
}
