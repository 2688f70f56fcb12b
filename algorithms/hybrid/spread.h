/* Where keys crowd into few bins, these steps spread their positions out. Each follows a count. */
#pragma once

#include "algorithms/hybrid/positions.h"

DEVICE sort_key distance_between(sort_key a, sort_key b)
{
    return a < b ? b - a : a - b;
}

/* A distance's *scale* is about its logarithm: the leading bits of a float. It never falls as the distance rises, and
 * is 0 only for 0. */
enum { OCTAVE = 1 << 19 };

DEVICE uint32_t scale_of(sort_key distance)
{
    return float_bits((float)distance) >> 4;
}

/* Estimates from a few rows what the crowded bins hold. The first of those keys to reach a bin becomes its *centre*.
 * The tally gets the crowding of the keys that differ from their centre, the part of that which lies within
 * `tight_scale` of it, and the range of their scales. Holds barriers. */
DEVICE void probe_bins(leaf_memory *memory, const bin_items *items, const block_rows *rows, uint32_t fullest,
                       uint32_t tight_scale)
{
    FOR_LEAF_ROWS (i, rows)
        if (i % PROBE_STEP == 0 && !(atomic_or(bin_at(memory, items->positions[i]), HAS_CENTRE) & HAS_CENTRE))
            memory->centres[bin_number(items->positions[i])] = items->keys[i];
    sync_block();
    uint32_t mixed = 0, tight = 0, farthest = 0, nearest = UINT32_MAX;
    FOR_LEAF_ROWS (i, rows) {
        if (i % PROBE_STEP)
            continue;
        const uint32_t number = bin_number(items->positions[i]), count = count_in(memory->bins[number]);
        const uint32_t scale = scale_of(distance_between(items->keys[i], memory->centres[number]));
        if (count > fullest && scale) {
            mixed += count + LISTING_COST;
            tight += scale < tight_scale ? count + LISTING_COST : 0;
            farthest = GREATER(farthest, scale);
            nearest = LESSER(nearest, scale);
        }
    }
    mixed = warp_sum(mixed), tight = warp_sum(tight), farthest = warp_max(farthest), nearest = warp_max(~nearest);
    if (lane_index() == 0 && mixed) {
        atomic_add(&memory->tally.mixed, mixed * PROBE_STEP);
        atomic_add(&memory->tally.tight, tight * PROBE_STEP);
        atomic_max(&memory->tally.farthest, farthest);
        atomic_max(&memory->tally.not_nearest, nearest);
    }
    sync_block();
}

/* The positions are shared out among the keys, so that each bin gets as many new bins as its count comes to. */
typedef struct {
    uint32_t per_key, of_slot_0;
} position_shares;

DEVICE position_shares shares_of(staged_span span)
{
    const uint32_t per_key = ((uint32_t)BINS << BIN_FRACTION) / GREATER(span.end - span.first, 1);
    const position_shares shares = {per_key, 0 - span.first * per_key};
    return shares;
}

/* `within` is a fraction of 32 bits. */
DEVICE uint32_t position_in_share(uint32_t bin, uint32_t within, position_shares shares)
{
    return shares.of_slot_0 + slot_in(bin) * shares.per_key + multiply_high(within, count_in(bin) * shares.per_key);
}

DEVICE uint32_t within_bin(uint32_t position)
{
    return position << (32 - BIN_FRACTION);
}

/* For keys that are denser in places. */
DEVICE void equalize(leaf_memory *memory, bin_items *items, const block_rows *rows, position_shares shares)
{
    FOR_LEAF_ROWS (i, rows)
        items->positions[i] =
            position_in_share(*bin_at(memory, items->positions[i]), within_bin(items->positions[i]), shares);
}

/* For clusters that are far tighter than their bins. It equalizes too, but a key's place in a crowded bin is the mean
 * of what it was and of its scale, to either side of the centre. That reaches into clusters within clusters, and parts
 * the centre's copies from their neighbours. Follows a probe that has found keys that differ. */
DEVICE void zoom(leaf_memory *memory, bin_items *items, const block_rows *rows, uint32_t fullest,
                 position_shares shares)
{
    enum { QUARTER = 1 << 30 };
    const uint32_t high = memory->tally.farthest + OCTAVE, nearest = ~memory->tally.not_nearest;
    const uint32_t low = nearest - (high - nearest) / 8, stretch = (QUARTER - 1) / (high - low);
    FOR_LEAF_ROWS (i, rows) {
        const uint32_t number = bin_number(items->positions[i]), bin = memory->bins[number];
        const sort_key key = items->keys[i], centre = memory->centres[number];
        const uint32_t scale = scale_of(distance_between(key, centre)), within = within_bin(items->positions[i]);
        const uint32_t away = scale ? LESSER(GREATER(scale, nearest), high) - low : 0;
        const uint32_t zoomed = within / 2 + QUARTER + away * (key < centre ? 0 - stretch : stretch);
        items->positions[i] =
            position_in_share(bin, bin & HAS_CENTRE && count_in(bin) > fullest ? zoomed : within, shares);
    }
}
