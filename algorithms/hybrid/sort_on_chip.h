/* Sorts the keys that a block holds in registers: a leaf's, or a sample's. */
#pragma once

#include "algorithms/hybrid/bins.h"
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

/* Leaves the keys staged in order, and ends in a barrier. `stable` is a constant where it is used. */
DEVICE void sort_on_chip(leaf_memory *memory, bin_items *items, const block_rows *rows, key_range range,
                         uint32_t lowest_bit, uint32_t first, bool stable)
{
    const staged_span span = {first, first + rows->size};
    if (!sort_into_bins(memory, items, rows, range, lowest_bit, span, stable) && sort_small_bins(memory, span, stable))
        merge_sort(memory, span, stable);
}
