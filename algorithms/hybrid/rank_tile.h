/* Ranks a classified tile by bucket, in one of two ways. Each counts, scans, and then hands out ranks.
 *
 * Stable ranking is warp multisplit, with counters for each warp. Unstable ranking needs no ballots: each lane has
 * counters in a bank of its own, so its atomics never conflict, whatever the buckets. */
#pragma once

#include "algorithms/hybrid/classify.h"
#include "algorithms/primitives/rank.h"

typedef struct {
    alignas(16) uint32_t counters[BLOCK_WARPS][MOST_BUCKETS];
    alignas(4) uint16_t run_starts[MOST_BUCKETS];
    scan_memory scan;
} tile_rank_memory;

/* Both scans work on two buckets in a word, the even one in the low half: counts of 5 and 9 are 9 << 16 | 5, and from
 * rank 100 on their runs start at 105 << 16 | 100. Holds a barrier. */
DEVICE uint32_t scan_bucket_pairs(tile_rank_memory *memory, uint32_t counts, bool counted_before)
{
    const uint32_t sum = half_of_word(counts, false) + half_of_word(counts, true);
    const uint32_t start = block_exclusive_scan(&memory->scan, counted_before ? 0 : sum) - (counted_before ? sum : 0);
    return start * 0x10001 + (counts << 16);
}

DEVICE uint32_t *warp_counter(tile_rank_memory *memory, const partition_items *items, int i)
{
    return &memory->counters[warp_index()][bucket_of(items, i)];
}

typedef struct {
    alignas(8) uint32_t of[2];
} counter_pair;

/* Leaves in each counter the rank of that warp's first such key. Thread t scans buckets 2t and 2t + 1. A barrier must
 * follow. */
DEVICE void count_by_warp(tile_rank_memory *memory, const partition_items *items, const block_rows *rows,
                          uint32_t buckets)
{
    const vec4 zero = {{0, 0, 0, 0}};
    for (uint32_t i = lane_index(); 4 * i < buckets; i += WARP_LANES)
        ((vec4 *)memory->counters[warp_index()])[i] = zero;
    sync_warp();
    FOR_TILE_ROWS (i, rows)
        atomic_add(warp_counter(memory, items, i), 1);
    sync_block();

    const bool scans = 2 * thread_index() < buckets;
    uint32_t before_warp[BLOCK_WARPS] = {0}, counts = 0;
    if (scans) {
        UNROLL
        for (int warp = 0; warp < BLOCK_WARPS; warp++) {
            const counter_pair own = ((counter_pair *)memory->counters[warp])[thread_index()];
            before_warp[warp] = counts;
            counts += own.of[0] + (own.of[1] << 16);
        }
    }
    const uint32_t starts = scan_bucket_pairs(memory, counts, false);
    if (scans) {
        ((uint32_t *)memory->run_starts)[thread_index()] = starts;
        UNROLL
        for (int warp = 0; warp < BLOCK_WARPS; warp++) {
            const uint32_t both = starts + before_warp[warp];
            const counter_pair ranks = {{half_of_word(both, false), half_of_word(both, true)}};
            ((counter_pair *)memory->counters[warp])[thread_index()] = ranks;
        }
    }
}

DEVICE uint32_t rank_by_warp(tile_rank_memory *memory, const partition_items *items, int i, int bits)
{
    return rank_among_peers(warp_counter(memory, items, i), match_in_two_lots(bucket_of(items, i), bits));
}

/* The same memory as a row for each pair of buckets. A row has a word for each lane, which that lane of every warp
 * uses. If the buckets are too many for that, two lanes share a word. */
typedef struct {
    char *column;
    uint32_t half_row_bytes;
    bool full_rows;
} lane_counters;

enum { SCANNED_VECTORS = 4 }; /* by each thread: half a full row, or a short one */

DEVICE lane_counters lane_counters_for(tile_rank_memory *memory, uint32_t buckets)
{
    const bool full_rows = buckets <= MOST_BUCKETS / 2;
    const uint32_t columns = full_rows ? WARP_LANES : WARP_LANES / 2;
    const lane_counters made = {(char *)memory->counters + (lane_index() & (columns - 1)) * sizeof(uint32_t),
                                columns * (uint32_t)sizeof(uint32_t) / 2, full_rows};
    return made;
}

/* Returns what the counter held. */
DEVICE uint32_t add_to_lane_counter(lane_counters counters, uint32_t index)
{
    const uint32_t odd = index % 2;
    const uint32_t both =
        atomic_add((uint32_t *)(counters.column + (index - odd) * counters.half_row_bytes), 1 + odd * 0xFFFF);
    return half_of_word(both, odd);
}

/* Neighbouring threads start at different vectors, to be in different banks. The order within a bucket is free. */
DEVICE vec4 *scanned_vector(tile_rank_memory *memory, uint32_t i)
{
    return (vec4 *)memory->counters + thread_index() * SCANNED_VECTORS + (i + thread_index() / 2) % SCANNED_VECTORS;
}

DEVICE bool scans_lane_counters(lane_counters counters, uint32_t buckets)
{
    return (counters.full_rows ? thread_index() / 2 : thread_index()) * 2 < buckets;
}

/* In a sorted tile every lane has equally many keys in a bucket, so that a row's ranks may all lie in one bank. This
 * looks whether, in all warps but one, the first few rows go to the same buckets in every lane. Holds a barrier. */
DEVICE bool is_presorted(const partition_items *items)
{
    const uint32_t first = shuffle(items->buckets[0], 0);
    const bool is_mixed = warp_ballot(items->buckets[0] != first || items->buckets[(TILE_GROUP - 1) / 2] != first);
    return sync_block_count(is_mixed) <= WARP_LANES;
}

/* A barrier must follow. */
DEVICE void clear_lane_counters(tile_rank_memory *memory, uint32_t buckets)
{
    const vec4 zero = {{0, 0, 0, 0}};
    if (scans_lane_counters(lane_counters_for(memory, buckets), buckets)) {
        UNROLL
        for (uint32_t i = 0; i < SCANNED_VECTORS; i++)
            *scanned_vector(memory, i) = zero;
    }
}

/* Leaves in each counter the rank of its first key. A barrier must follow. */
DEVICE void count_by_lane(tile_rank_memory *memory, const partition_items *items, const block_rows *rows,
                          uint32_t buckets)
{
    const lane_counters counters = lane_counters_for(memory, buckets);
    FOR_TILE_ROWS (i, rows)
        add_to_lane_counter(counters, bucket_of(items, i));
    sync_block();

    const bool scans = scans_lane_counters(counters, buckets), second = counters.full_rows && thread_index() % 2;
    uint32_t own = 0;
    if (scans) {
        UNROLL
        for (uint32_t i = 0; i < SCANNED_VECTORS; i++) {
            const vec4 counts = *scanned_vector(memory, i);
            own += counts.word[0] + counts.word[1] + counts.word[2] + counts.word[3];
        }
    }
    const uint32_t neighbour = shuffle_xor(own, 1), other = counters.full_rows ? neighbour : 0;
    const uint32_t starts = scan_bucket_pairs(memory, own + other, second);
    if (scans) {
        if (!second)
            ((uint32_t *)memory->run_starts)[thread_index() >> counters.full_rows] = starts;
        uint32_t next = starts + (second ? other : 0);
        UNROLL
        for (uint32_t i = 0; i < SCANNED_VECTORS; i++) {
            const vec4 counts = *scanned_vector(memory, i);
            vec4 ranks;
            UNROLL
            for (int word = 0; word < 4; word++) {
                ranks.word[word] = next;
                next += counts.word[word];
            }
            *scanned_vector(memory, i) = ranks;
        }
    }
}
