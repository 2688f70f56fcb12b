/* The second step of the local sort. Each thread takes a run of the staged keys into registers, where k rounds of
 * odd-even transposition sort all bins of up to k keys. */
#pragma once

#include "algorithms/hybrid/leaf_memory.h"

DEVICE bool precedes(network_element a, network_element b)
{
    return element_precedes(a, b, KEY_MAX);
}

DEVICE void order_elements(network_element *low, network_element *high)
{
    order_pair(low, high, KEY_MAX);
}

typedef struct {
    alignas(16) sort_key of[VECTOR_KEYS];
} key_vector;

typedef struct {
    alignas(VECTOR_KEYS * 2) uint32_t of[VECTOR_KEYS / 2]; /* two to a word */
} origin_vector;

DEVICE void load_thread_run(network_element *run, const leaf_memory *memory, uint32_t start, bool stable)
{
    UNROLL
    for (uint32_t first = 0; first < RUN_KEYS; first += VECTOR_KEYS) {
        const key_vector keys = *(const key_vector *)&memory->keys[start + first];
        const origin_vector none = {{0}}, origins = NEEDS_STABLE && stable
                                                        ? *(const origin_vector *)&memory->origins[start + first]
                                                        : none;
        UNROLL
        for (uint32_t i = 0; i < VECTOR_KEYS; i++) {
            run[first + i].radix_key = keys.of[i];
            run[first + i].origin = stable ? half_of_word(origins.of[i / 2], i % 2) : 0;
        }
    }
}

/* Stores the vectors that lie wholly from `begin` to before `end`, and single keys at the two ends. */
DEVICE void store_thread_run(leaf_memory *memory, const network_element *run, uint32_t start, uint32_t begin,
                             uint32_t end, bool stable)
{
    UNROLL
    for (uint32_t first = 0; first < RUN_KEYS; first += VECTOR_KEYS) {
        const bool whole = begin <= first && first + VECTOR_KEYS <= end;
        key_vector keys;
        origin_vector origins;
        UNROLL
        for (uint32_t i = first; i < first + VECTOR_KEYS; i++) {
            keys.of[i - first] = run[i].radix_key;
            origins.of[(i - first) / 2] = join_halves(run[i / 2 * 2].origin, run[i / 2 * 2 + 1].origin);
            if (!whole && begin <= i && i < end)
                stage_element(memory, start + i, run[i], stable);
        }
        if (whole)
            *(key_vector *)&memory->keys[start + first] = keys;
        if (whole && NEEDS_STABLE && stable)
            *(origin_vector *)&memory->origins[start + first] = origins;
    }
}

/* A bit for each key of the run that goes before the one in the slot before it. */
DEVICE uint64_t descents_within(const network_element *run)
{
    uint64_t descents = 0;
    UNROLL
    for (int i = 1; i < RUN_KEYS; i++)
        if (precedes(run[i], run[i - 1]))
            descents |= (uint64_t)1 << i;
    return descents;
}

DEVICE void transpose_within(network_element *run, bool odd)
{
    UNROLL
    for (int i = odd; i + 1 < RUN_KEYS; i += 2)
        order_elements(&run[i], &run[i + 1]);
}

DEVICE uint32_t neighbour_word(uint32_t word, bool before)
{
    return before ? shuffle_up(word, 1) : shuffle_down(word, 1);
}

/* From the lane before or behind. The outermost lane gets its own. */
DEVICE network_element neighbour_element(network_element own, bool before, bool stable)
{
    const uint64_t high = KEY_BITS == 64 ? neighbour_word((uint32_t)((uint64_t)own.radix_key >> 32), before) : 0;
    const network_element other = {(sort_key)(high << 32 | neighbour_word((uint32_t)own.radix_key, before)),
                                   stable ? neighbour_word(own.origin, before) : 0};
    return other;
}

DEVICE void transpose_across_lanes(network_element *run)
{
    network_element *head = &run[0], *tail = &run[RUN_KEYS - 1];
    const network_element before = neighbour_element(*tail, true, NEEDS_STABLE),
                          behind = neighbour_element(*head, false, NEEDS_STABLE);
    if (lane_index() > 0)
        *head = pick_element(*head, before, true, KEY_MAX);
    if (lane_index() < WARP_LANES - 1)
        *tail = pick_element(*tail, behind, false, KEY_MAX);
}

DEVICE uint32_t thread_run_start(void)
{
    return warp_index() * WARP_STRIDE + lane_index() * RUN_KEYS;
}

/* Of this thread's run, its first key included. A run from `end` on has none. */
DEVICE uint64_t find_descents(const network_element *run, uint32_t end, bool stable)
{
    const network_element before = neighbour_element(run[RUN_KEYS - 1], true, stable);
    const uint64_t descents = descents_within(run) | (lane_index() > 0 && precedes(run[0], before));
    return thread_run_start() < end ? descents : 0;
}

/* Notes each run's descents, below how many the runs before it have. Holds barriers. */
DEVICE void mark_descents(leaf_memory *memory, uint64_t descents)
{
    const bool owns_run = lane_index() > 0 || warp_index() == 0;
    const uint64_t before = block_exclusive_scan(&memory->gather.scan, owns_run ? count_ones_64(descents) : 0);
    if (owns_run)
        memory->descents[thread_run_start() / RUN_KEYS] = before << RUN_KEYS | descents;
    sync_block();
}

DEVICE uint32_t descents_before(const leaf_memory *memory, uint32_t slot)
{
    const uint64_t marked = memory->descents[slot / RUN_KEYS];
    return (uint32_t)(marked >> RUN_KEYS) + count_ones_64(marked & (((uint64_t)1 << slot % RUN_KEYS) - 1));
}

/* A key moves one slot in a round, so within FULLEST_BIN rounds two warps agree on what crosses the middle of their
 * shared run, if both sort that bin or take equally many rounds. */
DEVICE void transpose_thread_runs(leaf_memory *memory, network_element *run, uint32_t rounds)
{
    NO_UNROLL
    for (uint32_t round = 1; round < rounds; round += 2) {
        transpose_within(run, false);
        transpose_within(run, true);
        transpose_across_lanes(run);
    }
    if (rounds % 2)
        transpose_within(run, false);
    if (lane_index() > 0 || warp_index() == 0)
        store_thread_run(memory, run, thread_run_start(), 0, RUN_SPLIT, NEEDS_STABLE);
    if (lane_index() < WARP_LANES - 1 || warp_index() == BLOCK_WARPS - 1)
        store_thread_run(memory, run, thread_run_start(), RUN_SPLIT, RUN_KEYS, NEEDS_STABLE);
}

/* Sorts the bins that are not crowded, and returns whether any others may be out of order. If it `checks`, it looks for
 * descents before and afterwards, and marks those that are left. Ends in a barrier. */
DEVICE bool sort_small_bins(leaf_memory *memory, uint32_t end, bool checks)
{
    const uint32_t fullest = memory->tally.fullest[warp_index()];
    NO_UNROLL
    for (bool transposed = false;; transposed = true) {
        const bool loads = fullest > (transposed ? FULLEST_BIN : 1);
        network_element run[RUN_KEYS] = {{0, 0}};
        if (loads)
            load_thread_run(run, memory, thread_run_start(), NEEDS_STABLE);
        const uint64_t descents = loads && checks ? find_descents(run, end, NEEDS_STABLE) : 0;
        const bool transposes = checks ? warp_ballot(descents != 0) != 0 : loads;
        if (!sync_block_any(transposes))
            return false;
        if (transposed) {
            mark_descents(memory, descents);
            return true;
        }
        if (transposes)
            transpose_thread_runs(memory, run, LESSER(fullest, memory->tally.fullest_uncrowded));
        const bool crowded = sync_block_any(fullest > FULLEST_BIN);
        if (!crowded || !checks)
            return crowded;
    }
}
