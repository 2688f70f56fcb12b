/* A stable LSD radix sort of one tile that never leaves the SM. Values stay where they are: each radix key carries its
 * origin instead, by which its value is fetched at the end. */
#pragma once

#include "algorithms/primitives/extremes.h"
#include "algorithms/primitives/range.h"
#include "algorithms/primitives/rank.h"
#include "algorithms/primitives/tile.h"

typedef struct {
    rank_memory rank;
    sort_key varying[BLOCK_WARPS];
} block_sort_memory;

/* Sorts `size` keys, and leaves their radix keys in `in_shared`. With values, `origins` gets twice the slot that each
 * came from. Each pass starts at the lowest bit left in which the radix keys differ. Ends in a barrier. NaNs that tie
 * need restore_nans afterwards. */
DEVICE void block_radix_sort(block_sort_memory *memory, sort_key *in_shared, uint16_t *origins, job_arrays from,
                             uint32_t size, key_order order)
{
    const int rows = rows_for(size);
    const uint32_t slot = first_slot(rows);
    sort_key radix_keys[TILE_ITEMS] = {0}, varying = 0;
    uint32_t came_from[TILE_ITEMS] = {0};
    sort_key any = to_radix_key(load_key(from.keys, from.key_bytes, 0), order);
    WITH_KEY_BYTES (bytes, from) {
        FOR_ROWS (i, rows)
            radix_keys[i] = load_key(from.keys, bytes, LESSER(slot + (uint32_t)i * WARP_LANES, size - 1));
    }
    FOR_ROWS (i, rows)
        radix_keys[i] = to_radix_key(radix_keys[i], order);
    if (NEEDS_STABLE) {
        tie_nans(&any, 1, order);
        tie_nans(radix_keys, TILE_ITEMS, order);
    }
    FOR_ROWS (i, rows) {
        varying |= compared_key(radix_keys[i], order) ^ compared_key(any, order);
        radix_keys[i] = slot + (uint32_t)i * WARP_LANES < size ? radix_keys[i] : KEY_MAX;
        came_from[i] = 2 * (slot + (uint32_t)i * WARP_LANES);
    }
    varying = block_or(memory->varying, varying);

    NO_UNROLL
    for (;;) {
        const uint32_t shift = key_bit_length((varying & (0 - varying)) >> 1);
        const digit_rule counted_by = {order, shift, (uint32_t)(varying >> shift) % DIGITS, false};
        uint32_t *counters = cleared_warp_counters(&memory->rank);
        FOR_ROWS (i, rows)
            atomic_add(&counters[digit_of(radix_keys[i], &counted_by)], 1);
        digit_run runs[OWN_DIGITS];
        scan_warp_counters(runs, &memory->rank);
        const digit_rule rule = fresh_rule(&counted_by);
        FOR_ROWS (i, rows) {
            const uint32_t at = rank_stable(counters, digit_of(radix_keys[i], &rule));
            in_shared[at] = radix_keys[i];
            if (HAS_VALUES)
                origins[at] = (uint16_t)came_from[i];
        }
        sync_block();
        varying ^= (sort_key)counted_by.mask << shift;
        if (!varying)
            return;
        FOR_ROWS (i, rows) {
            radix_keys[i] = (in_shared + first_slot(rows))[i * WARP_LANES];
            if (HAS_VALUES)
                came_from[i] = (origins + first_slot(rows))[i * WARP_LANES];
        }
    }
}

/* Writes the values of a sorted tile. They pass through `in_shared`, which may be what held the radix keys until now.
 * `to` may be `from`. */
DEVICE void write_values_by_origin(job_arrays to, job_arrays from, uint32_t size, sort_value *in_shared,
                                   const uint16_t *origins)
{
    if (from.value_bytes) {
        sort_value values[TILE_ITEMS];
        load_values(values, from, size);
        sync_block();
        store_values(in_shared, values, size);
        sync_block();
    }
    void *values = opaque_pointer(to.values);
    WITH_VALUE_BYTES (bytes, to) {
        /* Rows start on a cache line of the output. */
        const uint32_t skew = (uint32_t)((uintptr_t)values / bytes % WARP_LANES);
        for (uint32_t index = (thread_index() - skew) % BLOCK_THREADS; index < size; index += BLOCK_THREADS)
            store_value(values, bytes, index, from.value_bytes ? in_shared[origins[index] / 2] : origins[index] / 2);
    }
}
