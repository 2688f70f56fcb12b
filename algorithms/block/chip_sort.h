/* A stable LSD radix sort of one tile that never leaves the SM. Values stay where they are: each code carries its
 * origin instead, by which its value is fetched at the end. */
#pragma once

#include "algorithms/block/rank.h"
#include "algorithms/block/tile.h"

enum { MOST_ITEMS = GREATER((int)TILE_ITEMS, (int)LEAF_ITEMS) };

/* Sorts `items` codes per thread, as tile.h loads and pads them, by at least one bit. Leaves them in `staged`. If it
 * `tracks`, `origins` gets twice the slot that each came from, as network.h keeps positions. Ends in a barrier. */
DEVICE void sort_on_chip(sort_key *codes, int items, rank_memory *rank, sort_key *staged, uint16_t *origins,
                         bool tracks, key_order order, uint32_t begin_bit, uint32_t end_bit)
{
    uint32_t from[MOST_ITEMS];
    UNROLL
    for (int i = 0; i < items; i++)
        from[i] = 2 * (first_slot(items) + (uint32_t)i * WARP_LANES);
    NO_UNROLL
    for (;; begin_bit += DIGIT_BITS) {
        const digit_rule counted_by = rule_for_place(order, begin_bit, end_bit, 0);
        digit_run runs[OWN_DIGITS];
        count_tile(runs, rank, codes, items, &counted_by);
        const digit_rule rule = fresh_rule(&counted_by);
        UNROLL
        for (int i = 0; i < items; i++) {
            const uint32_t at = rank_stable(rank, digit_of(codes[i], &rule));
            staged[at] = codes[i];
            if (tracks)
                origins[at] = (uint16_t)from[i];
        }
        sync_block();
        if (begin_bit + DIGIT_BITS >= end_bit)
            return;
        UNROLL
        for (int i = 0; i < items; i++) {
            codes[i] = (staged + first_slot(items))[i * WARP_LANES];
            if (tracks)
                from[i] = (origins + first_slot(items))[i * WARP_LANES];
        }
    }
}

/* Writes the values of a sorted tile. They pass through `staged`, which may be what held the codes until now. `to` may
 * be `from`. */
DEVICE void write_values_by_origin(sort_value *to, const sort_value *from, uint32_t size, int items, sort_value *staged,
                                   const uint16_t *origins)
{
    sort_value values[MOST_ITEMS];
    load_values(values, items, from, size, 0);
    sync_block();
    store_values(staged, values, items, (uint32_t)items * BLOCK_THREADS);
    sync_block();
    /* Rows start on a cache line of the output. */
    const uint32_t skew = (uint32_t)((uintptr_t)to / sizeof *to % WARP_LANES);
    to = (sort_value *)anchored(to);
    for (uint32_t place = (thread_index() - skew) % BLOCK_THREADS; place < size; place += BLOCK_THREADS)
        to[place] = staged[origins[place] / 2];
}
