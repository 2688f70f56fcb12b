/* Counts every digit position of the keys in one read, with no bank conflicts.
 *
 * A digit's 32 counters lie in the 32 banks. With four positions, column c counts position c mod 4, and each group of
 * four lanes turns through its own four columns: lane 5 counts in columns 5, 4, 7 and 6, for positions 1, 0, 3 and 2.
 * So the lanes are always in different banks. Any other number of positions is rounded up to a power of two, and the
 * counts of the added ones are ignored. */
#pragma once

#include "algorithms/primitives/digit.h"
#include "algorithms/primitives/own_digits.h"
#include "algorithms/primitives/task.h"
#include "algorithms/primitives/tile.h"

enum { DIGIT_POSITIONS = (KEY_BITS + DIGIT_BITS - 1) / DIGIT_BITS };

static_assert(DIGIT_POSITIONS <= WARP_LANES / 2, "a digit needs at least 4 bits");

typedef struct {
    alignas(16) uint32_t counters[DIGITS][WARP_LANES];
} histogram_memory;

DEVICE uint32_t group_lanes(uint32_t positions)
{
    return 1U << bit_length(positions - 1);
}

/* Each of `bits` has the lowest position in its lowest bits. The tile's padding is 0, and is taken off again. */
DEVICE void count_positions(histogram_memory *memory, const sort_key *bits, uint32_t positions, uint32_t size)
{
    const int rows = rows_for(size);
    const uint32_t padding = (uint32_t)rows * BLOCK_THREADS - size;
    const uint32_t lanes = group_lanes(positions);
    /* An address is then one multiply-add. From a constant the compiler makes a shift and an addition. */
    const uint32_t row_bytes = sizeof memory->counters[0] + opaque_zero();
    NO_UNROLL
    for (uint32_t step = 0; step < lanes; step++) {
        const uint32_t column = lane_index() ^ step, position = column & (lanes - 1);
        char *counters = (char *)&memory->counters[0][column];
        FOR_ROWS (i, rows) {
            const uint32_t digit = KEY_BITS == 32 && DIGIT_BITS == 8
                                       ? byte_of((uint32_t)bits[i], position)
                                       : (bits[i] >> position * DIGIT_BITS % KEY_BITS) % DIGITS;
            atomic_add((uint32_t *)(counters + digit * row_bytes), 1);
        }
    }
    if (padding && thread_index() < lanes)
        atomic_add(&memory->counters[0][thread_index()], 0 - padding);
}

/* Counts a loaded tile of `size` input keys, which it spoils. The radix key of its padding is 0. */
DEVICE void count_tile_positions(histogram_memory *memory, sort_key *keys, uint32_t size, const sort_task *task)
{
    to_radix_keys(keys, TILE_ITEMS, true, task->order);
    tie_nans(keys, TILE_ITEMS, task->order);
    if (task->order.mask != KEY_MAX || (NEEDS_STABLE && task->order.minus_zero != task->order.plus_zero)) {
        UNROLL
        for (int i = 0; i < TILE_ITEMS; i++)
            keys[i] = compared_key(keys[i], task->order) >> task->begin_bit;
    }
    count_positions(memory, keys, digit_positions(task->begin_bit, task->end_bit), size);
}

/* Adds the block's counts of one digit to `totals[position][digit]`. The sums first gather in the columns of this
 * lane's group, so that a warp adds to neighbouring totals. */
DEVICE void add_to_totals(uint64_t *totals, histogram_memory *memory, uint32_t digit, uint32_t positions)
{
    const uint32_t lane = lane_index(), lanes = group_lanes(positions);
    uint32_t *counters = memory->counters[digit];
    uint32_t sums[WARP_LANES];
    UNROLL
    for (uint32_t step = 0; step < WARP_LANES; step++)
        sums[step] = counters[lane ^ step];
    UNROLL
    for (uint32_t half = WARP_LANES / 2; half > 0; half /= 2) {
        UNROLL
        for (uint32_t step = 0; step < WARP_LANES / 2; step++)
            if (step < half && half >= lanes)
                sums[step] += sums[step + half];
    }
    UNROLL
    for (uint32_t step = 0; step < WARP_LANES / 2; step++)
        if (step < lanes)
            counters[lane ^ step] = sums[step];
    UNROLL
    for (uint32_t position = 0; position < DIGIT_POSITIONS; position++) {
        const uint32_t sum = position < positions ? counters[(lane & (0 - lanes)) + position] : 0;
        if (sum)
            atomic_add_64(&totals[position * DIGITS + digit], sum);
    }
}
