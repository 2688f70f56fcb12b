/* Stable ranking of a tile by warp multisplit: count each warp's digits, scan, then hand out ranks row by row. */
#pragma once

#include "algorithms/primitives/digit.h"
#include "algorithms/primitives/own_digits.h"
#include "algorithms/primitives/tile.h"

typedef struct {
    alignas(16) uint32_t counters[BLOCK_WARPS][DIGITS];
    scan_memory scan;
} rank_memory;

/* The keys of one digit within the sorted tile. */
typedef struct {
    uint32_t start, count;
} digit_run;

DEVICE uint32_t *cleared_warp_counters(rank_memory *memory)
{
    uint32_t *counters = memory->counters[warp_index()];
    const vec4 zero = {{0, 0, 0, 0}};
    sync_warp();
    UNROLL
    for (uint32_t first = 0; first < DIGITS / 4; first += WARP_LANES)
        ((vec4 *)counters)[first + lane_index() % (DIGITS / 4)] = zero;
    sync_warp();
    return counters;
}

/* Follows each warp's count of its keys. Finds the runs of this thread's digits, and leaves in each counter the rank
 * of that warp's first such key. */
DEVICE void scan_warp_counters(digit_run runs[OWN_DIGITS], rank_memory *memory)
{
    sync_block();

    /* Two to a register: with 7 keys before warp 2 and 12 before warp 3, the second word is 0x000C0007. */
    uint32_t before_warp[OWN_DIGITS][BLOCK_WARPS / 2] = {{0}};
    uint32_t own = 0;
    FOR_OWN_DIGITS (i) {
        runs[i].count = 0;
        UNROLL
        for (int warp = 0; warp < BLOCK_WARPS; warp++) {
            before_warp[i][warp / 2] += runs[i].count << warp % 2 * 16;
            runs[i].count += memory->counters[warp][own_digit(i)];
        }
        own += runs[i].count;
    }
    uint32_t start = block_exclusive_scan(&memory->scan, own);
    FOR_OWN_DIGITS (i) {
        runs[i].start = start;
        UNROLL
        for (int warp = 0; warp < BLOCK_WARPS; warp++)
            memory->counters[warp][own_digit(i)] = start + half_of_word(before_warp[i][warp / 2], warp % 2);
        start += runs[i].count;
    }
    sync_block();
}

DEVICE void count_items(uint32_t *counters, const sort_key *radix_keys, int rows, digit_rule rule)
{
    FOR_ROWS (i, rows)
        atomic_add(&counters[digit_of(radix_keys[i], &rule)], 1);
}

DEVICE void count_tile(digit_run runs[OWN_DIGITS], rank_memory *memory, const sort_key *radix_keys, int rows,
                       const digit_rule *rule)
{
    uint32_t *counters = cleared_warp_counters(memory);
    if (rule->ties_nans)
        count_items(counters, radix_keys, rows, rule_tying_nans(rule, true));
    else
        count_items(counters, radix_keys, rows, rule_tying_nans(rule, false));
    scan_warp_counters(runs, memory);
}

enum { FIRST_LOT_BITS = 6 };

/* warp_match for a loop that also needs a predicate of its own. Seven bits at once would take all that a warp has. */
DEVICE uint32_t match_in_two_lots(uint32_t value, int bits)
{
    const uint32_t peers = warp_match(value, LESSER(bits, (int)FIRST_LOT_BITS));
    if (bits <= FIRST_LOT_BITS)
        return peers;
    return peers & warp_match(multiply_high(value, 1U << (32 - FIRST_LOT_BITS)), bits - FIRST_LOT_BITS);
}

/* The rank of this lane's key in the warp's next row. The last lane of each digit takes ranks for all of them. If
 * lanes 1, 4 and 6 have a digit whose counter is 20, their `peers` are 0b1010010, lane 6 adds 3 to the counter, and
 * they get 20, 21 and 22. */
DEVICE uint32_t rank_among_peers(uint32_t *counter, uint32_t peers)
{
    const uint32_t earlier = count_ones(peers & lanes_before());
    const uint32_t leader = bit_length(peers) - 1;
    uint32_t start = earlier + 1;
    if (lane_index() == leader)
        start = atomic_add(counter, start);
    return shuffle(start, leader) + earlier;
}

DEVICE uint32_t rank_stable(uint32_t *warp_counters, uint32_t digit)
{
    return rank_among_peers(&warp_counters[digit], warp_match(digit, DIGIT_BITS));
}

/* Needs no ballots, but orders a row's equal digits in any way. */
DEVICE uint32_t rank_unstable(uint32_t *warp_counters, uint32_t digit)
{
    return atomic_add(&warp_counters[digit], 1);
}

/* Lanes that share a digit take turns in rank_unstable, so it pays only when this says no. */
DEVICE bool row_repeats_digits(uint32_t digit)
{
    return warp_ballot(count_ones(warp_match(digit, DIGIT_BITS)) > MOST_PEERS) != 0;
}
