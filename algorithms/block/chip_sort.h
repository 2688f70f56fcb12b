/* A stable LSD radix sort of one tile that never leaves the SM. */
#pragma once

#include "algorithms/block/rank.h"
#include "algorithms/block/tile.h"

/* Sorts the codes, which tile.h has loaded and padded, by bits `begin_bit` to `end_bit`, and leaves them in the same
 * layout. `values` may be NULL. The staging arrays hold a whole tile each. */
DEVICE void sort_on_chip(sort_key *codes, sort_value *values, int items, rank_memory *rank, sort_key *staged_codes,
                         sort_value *staged_values, key_order order, uint32_t begin_bit, uint32_t end_bit)
{
    const uint32_t tile_keys = (uint32_t)items * BLOCK_THREADS;
    NO_UNROLL
    for (uint32_t place = 0; place < digit_places(begin_bit, end_bit); place++) {
        const digit_rule counted_by = rule_for_place(order, begin_bit, end_bit, place);
        count_tile(rank, codes, items, &counted_by);
        const digit_rule rule = fresh_rule(&counted_by);
        UNROLL
        for (int i = 0; i < items; i++) {
            const uint32_t at = rank_stable(rank, digit_of(codes[i], &rule));
            staged_codes[at] = codes[i];
            if (values)
                staged_values[at] = values[i];
        }
        sync_block();
        load_keys(codes, items, staged_codes, tile_keys, 0);
        if (values)
            load_values(values, items, staged_values, tile_keys, 0);
    }
}
