/* Gives each key of a leaf a position that never falls as the key rises. At first that is linear in the key. Where keys
 * crowd, three steps spread them out, each for a shape that real keys have. */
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

    uint32_t room = LESSER(count_ones((uint32_t)bits) + count_ones((uint32_t)((uint64_t)bits >> 32)), 32U),
             greatest = 0;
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

/* The keys of a bin, as a share of all positions. */
typedef struct {
    uint32_t start, count;
} bin_share;

/* `within` is a fraction of 32 bits. */
DEVICE uint32_t position_in_share(bin_share share, uint32_t within, uint32_t size)
{
    const uint32_t per_key = ((uint32_t)BINS << BIN_FRACTION) / GREATER(size, 1);
    return share.start * per_key + multiply_high(within, share.count * per_key);
}

/* For keys that are denser in places: each bin gets as many new bins as its count comes to. Follows a count. */
DEVICE void equalize(leaf_memory *memory, bin_items *items, const block_rows *rows, uint32_t first)
{
    FOR_LEAF_ROWS (i, rows) {
        const uint32_t bin = *bin_at(memory, items->positions[i]);
        const bin_share share = {half_of_word(bin, false) - first, half_of_word(bin, true)};
        items->positions[i] = position_in_share(share, items->positions[i] << (32 - BIN_FRACTION), rows->size);
    }
}

/* Once the keys are staged, a bin holds its count above its end. */
DEVICE bin_share staged_bin(const leaf_memory *memory, const bin_items *items, const block_rows *rows, int i)
{
    const uint32_t bin = slot_of(rows, i) < rows->size ? memory->bins[half_of_word(items->positions[i], true)] : 0;
    const bin_share staged = {half_of_word(bin, false) - half_of_word(bin, true), half_of_word(bin, true)};
    return staged;
}

DEVICE sort_key distance_between(sort_key a, sort_key b)
{
    return a < b ? b - a : a - b;
}

/* Whether many keys lie in large bins and within `width` of the first that is staged there, without being its copies.
 * It goes by a few rows, and holds a barrier. */
DEVICE bool has_tight_clusters(leaf_memory *memory, const bin_items *items, const block_rows *rows, sort_key width)
{
    enum { ROW_STEP = TUNED(6, 1) };
    uint32_t differing = 0;
    FOR_LEAF_ROWS (i, rows) {
        if (i % ROW_STEP)
            continue;
        const bin_share bin = staged_bin(memory, items, rows, i);
        differing += bin.count > 2 * RUN_KEYS &&
                     (sort_key)(distance_between(items->keys[i], memory->keys[bin.start]) - 1) < width;
    }
    block_exclusive_scan(&memory->gather.scan, differing);
    return scan_total(&memory->gather.scan) * ROW_STEP > rows->size - rows->size / UNCLUSTERED_SHARE;
}

/* For clusters that are far tighter than their bins, or far from an outlier: each crowded bin is spread over its own
 * range, which reaches equally far on both sides of its first key. Follows the staging, and holds barriers. */
DEVICE void zoom(leaf_memory *memory, bin_items *items, const block_rows *rows, uint32_t first)
{
    clear_shared(memory->reaches, sizeof memory->reaches);
    sync_block();
    FOR_LEAF_ROWS (i, rows) {
        const bin_share bin = staged_bin(memory, items, rows, i);
        items->positions[i] = join_halves(bin.start, bin.count);
        const sort_key key = items->keys[i], centre = memory->keys[bin.start];
        if (bin.count > FULLEST_BIN && key != centre)
            atomic_max(&memory->reaches[bin.start / FULLEST_BIN], key_bit_length(distance_between(key, centre)));
    }
    sync_block();
    FOR_LEAF_ROWS (i, rows) {
        const uint32_t start = half_of_word(items->positions[i], false),
                       count = half_of_word(items->positions[i], true);
        uint32_t within = 1U << 31;
        if (count > FULLEST_BIN) {
            const sort_key key = items->keys[i], centre = memory->keys[start];
            const uint32_t shift = KEY_BITS - GREATER(memory->reaches[start / FULLEST_BIN], 1);
            const uint32_t distance = top_word(distance_between(key, centre), shift) / 2;
            within += key < centre ? 0 - distance : distance;
        }
        const bin_share share = {start - first, count};
        items->positions[i] = position_in_share(share, within, rows->size);
    }
}
