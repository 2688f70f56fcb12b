/* Counts every digit place of the keys in one read, with no bank conflicts.
 *
 * A digit's 32 counters lie in the 32 banks, and column c counts place c mod PLACES. In step s lane l works on column
 * l xor s, so the lanes are always in different banks, and each has seen every place after PLACES steps. */
#pragma once

#include "algorithms/block/digit.h"

enum { PLACES = KEY_BITS / DIGIT_BITS };

typedef struct {
    alignas(16) uint32_t counters[DIGITS][WARP_LANES];
} histogram_memory;

/* `bits` has the lowest place in its lowest bits. */
DEVICE void count_places(histogram_memory *memory, sort_key bits)
{
    UNROLL
    for (uint32_t step = 0; step < PLACES; step++) {
        const uint32_t column = lane_index() ^ step;
        const uint32_t place = column % PLACES;
        const uint32_t digit = KEY_BITS == 32 ? byte_of((uint32_t)bits, place) : (bits >> place * DIGIT_BITS) % DIGITS;
        atomic_add(&memory->counters[digit][column], 1);
    }
}

/* Adds the block's counts to `totals[place][digit]`. */
DEVICE void add_to_totals(uint64_t *totals, const histogram_memory *memory)
{
    uint32_t sums[PLACES] = {0};
    UNROLL
    for (uint32_t step = 0; step < WARP_LANES; step++)
        sums[step % PLACES] += memory->counters[thread_index()][lane_index() ^ step];
    UNROLL
    for (uint32_t place = 0; place < PLACES; place++) {
        uint32_t sum = 0;
        UNROLL
        for (uint32_t step = 0; step < PLACES; step++)
            sum = (lane_index() ^ step) % PLACES == place ? sums[step] : sum;
        if (sum)
            atomic_add_64(&totals[place * DIGITS + thread_index()], sum);
    }
}
