/* Gives each key of a leaf a position that never falls as the key rises: linear in the key, or in what is left of it
 * without the gaps between its fields. */
#pragma once

#include "algorithms/hybrid/leaf_memory.h"

/* A key's position is the number of its bin, above a fraction that says how far through the bin it lies. */
enum { BIN_FRACTION = 18 };

typedef struct {
    sort_key keys[RUN_KEYS]; /* as compared */
    uint32_t positions[RUN_KEYS];
} bin_items;

/* A shift, but on the multiplier, which is otherwise idle. */
DEVICE uint32_t bin_number(uint32_t position)
{
    return multiply_high(position, 1U << (32 - BIN_FRACTION));
}

DEVICE uint32_t *bin_at(leaf_memory *memory, uint32_t position)
{
    return &memory->bins[bin_number(position)];
}

DEVICE key_range leaf_extremes(leaf_memory *memory, const bin_items *items, const block_rows *rows)
{
    key_range own = empty_range();
    FOR_LEAF_ROWS (i, rows)
        own = widened(own, items->keys[i], items->keys[i]);
    return block_extremes(&memory->extremes, own);
}

DEVICE void position_linearly(bin_items *items, const block_rows *rows, key_range range)
{
    const linear_map map = map_over(range.low, range.high, BINS, BIN_FRACTION);
    FOR_LEAF_ROWS (i, rows)
        items->positions[i] = map_key(items->keys[i], &map);
}

/* The bits of the keys' offsets from `low` that differ from the bit below them in some key. Any other bit only repeats
 * its neighbour, as those between two fields of a key do: all 0, or all 1 where the lower field has borrowed. */
DEVICE sort_key telling_bits(leaf_memory *memory, const bin_items *items, const block_rows *rows, sort_key low)
{
    sort_key own = 0;
    FOR_LEAF_ROWS (i, rows) {
        const sort_key offset = items->keys[i] - low;
        own |= offset ^ offset << 1;
    }
    const sort_key bits = block_or(memory->telling, own);
    return bits | (bits << 1 & bits >> 1);
}

/* For keys of several fields: closes the gaps between those. Returns false if there are none to close. */
DEVICE bool close_gaps(leaf_memory *memory, bin_items *items, const block_rows *rows, key_range range)
{
    const sort_key span = range.high - range.low;
    sort_key bits = telling_bits(memory, items, rows, range.low + opaque_zero());
    bits |= (sort_key)1 << (key_bit_length(span) - 1);
    bits &= KEY_MAX >> (KEY_BITS - key_bit_length(span));
    const uint32_t leading = (uint32_t)((uint64_t)bits << (64 - key_bit_length(span)) >> (64 - GAP_SEARCH_BITS));
    if (count_ones(leading) >= LESSER(key_bit_length(span), (uint32_t)GAP_SEARCH_BITS))
        return false;

    uint32_t room = LESSER(count_ones_64(bits), 32U), greatest = 0;
    FOR_LEAF_ROWS (i, rows)
        items->positions[i] = 0;
    NO_UNROLL
    while (room > 0) {
        const uint32_t end = key_bit_length(bits), begin = key_bit_length(~bits & KEY_MAX >> (KEY_BITS - end));
        const uint32_t shift = end - room, width = LESSER(end - begin, room);
        room -= width;
        const uint32_t field = UINT32_MAX >> (32 - width) << room;
        const sort_key low = range.low + opaque_zero(); /* or the offsets would be kept, in as many registers again */
        FOR_LEAF_ROWS (i, rows)
            items->positions[i] |= (uint32_t)((items->keys[i] - low) >> shift) & field;
        greatest |= (uint32_t)(span >> shift) & field;
        bits &= ~(KEY_MAX << begin);
    }
    const linear_map map = map_over(0, greatest, BINS, BIN_FRACTION);
    FOR_LEAF_ROWS (i, rows)
        items->positions[i] = map_key(items->positions[i], &map);
    return true;
}
