/* Counts every digit place of the keys in one read, with no bank conflicts.
 *
 * A digit's 32 counters lie in the 32 banks, and column c counts place c mod PLACES. Groups of PLACES lanes turn
 * through their own columns, so the lanes are always in different banks, and each has seen every place after PLACES
 * steps. Where PLACES does not divide 32, the last few lanes share the first group's columns. */
#pragma once

#include "algorithms/block/digit.h"
#include "algorithms/block/own_digits.h"

enum { PLACES = (KEY_BITS + DIGIT_BITS - 1) / DIGIT_BITS, COLUMN_GROUPS = WARP_LANES / PLACES };

typedef struct {
    alignas(16) uint32_t counters[DIGITS][WARP_LANES];
} histogram_memory;

DEVICE uint32_t place_in_step(uint32_t lane, uint32_t step)
{
    return (lane + step) % PLACES;
}

DEVICE uint32_t column_for(uint32_t lane, uint32_t group, uint32_t step)
{
    return (lane / PLACES + group) % COLUMN_GROUPS * PLACES + place_in_step(lane, step);
}

/* Each of `bits` has the lowest place in its lowest bits. */
DEVICE void count_places(histogram_memory *memory, const sort_key *bits, int items)
{
    const uint32_t lane = lane_index();
    UNROLL
    for (int i = 0; i < items; i++) {
        UNROLL
        for (uint32_t step = 0; step < PLACES; step++) {
            const uint32_t place = place_in_step(lane, step);
            const uint32_t digit = KEY_BITS == 32 && DIGIT_BITS == 8 ? byte_of((uint32_t)bits[i], place)
                                                                     : (bits[i] >> place * DIGIT_BITS) % DIGITS;
            atomic_add(&memory->counters[digit][column_for(lane, 0, step)], 1);
        }
    }
}

/* Adds the block's counts of one digit to `totals[place][digit]`. */
DEVICE void add_to_totals(uint64_t *totals, const histogram_memory *memory, uint32_t digit)
{
    const uint32_t lane = lane_index();
    uint32_t sums[PLACES] = {0};
    UNROLL
    for (uint32_t column = 0; column < COLUMN_GROUPS * PLACES; column++)
        sums[column % PLACES] += memory->counters[digit][column_for(lane, column / PLACES, column % PLACES)];
    UNROLL
    for (uint32_t place = 0; place < PLACES; place++) {
        uint32_t sum = 0;
        UNROLL
        for (uint32_t step = 0; step < PLACES; step++)
            sum = place_in_step(lane, step) == place ? sums[step] : sum;
        if (sum)
            atomic_add_64(&totals[place * DIGITS + digit], sum);
    }
}
