/* The third step of the local sort, for a few bins that are still out of order: an enumeration sort. Each of their keys
 * gets a thread, which counts the keys of its bin that go before it. */
#pragma once

#include "algorithms/hybrid/thread_runs.h"

/* Lists the bins of over `fullest` keys, and lays those keys end to end. If descents are `marked`, it lists only bins
 * that hold one. The tally counts bins above keys, and an entry has its bin above the keys before it: after bins of 20
 * and 15 keys the tally is 2 << 16 | 35, and bin 900 gets the entry 900 << 16 | 35. Ends in a barrier. */
DEVICE void list_crowded_bins(leaf_memory *memory, uint32_t fullest, bool marked)
{
    uint32_t crowded = 0;
    UNROLL
    for (uint32_t i = 0; i < BINS / BLOCK_THREADS; i++)
        crowded |= count_in(memory->bins[i * BLOCK_THREADS + thread_index()]) > fullest ? 1U << i : 0;
    NO_UNROLL
    for (; crowded; crowded ^= 1U << (bit_length(crowded) - 1)) {
        const uint32_t index = (bit_length(crowded) - 1) * BLOCK_THREADS + thread_index();
        const uint32_t count = count_in(memory->bins[index]), end = slot_in(memory->bins[index]);
        if (marked && descents_before(memory, end - count) == descents_before(memory, end))
            continue;
        const uint32_t before = atomic_add(&memory->tally.listed, join_halves(count, 1));
        atomic_add(&memory->tally.listed_crowding, crowding_of(count));
        if (half_of_word(before, true) < LENGTH_OF(memory->listed_bins))
            memory->listed_bins[half_of_word(before, true)] = join_halves(before, index);
    }
    sync_block();
}

/* Ties that carry no origin go by their slot. */
DEVICE bool goes_before(network_element a, uint32_t slot_a, network_element b, uint32_t slot_b, bool stable)
{
    return stable ? precedes(a, b) : a.radix_key < b.radix_key || (a.radix_key == b.radix_key && slot_a < slot_b);
}

/* The entry that holds the listed key of this number. */
DEVICE uint32_t find_entry(const leaf_memory *memory, uint32_t number, uint32_t bins)
{
    uint32_t entry = 0;
    NO_UNROLL
    for (uint32_t step = 1U << bit_length(bins - 1) >> 1; step > 0; step /= 2)
        entry += entry + step < bins && half_of_word(memory->listed_bins[entry + step], false) <= number ? step : 0;
    return memory->listed_bins[entry];
}

/* Loads the listed key of this number, and returns its slot in the sorted bin. */
DEVICE uint32_t enumerate_key(const leaf_memory *memory, uint32_t number, uint32_t bins, network_element *own,
                              bool stable)
{
    const uint32_t listed = find_entry(memory, number, bins), bin = memory->bins[half_of_word(listed, true)];
    const uint32_t end = slot_in(bin), start = end - count_in(bin);
    const uint32_t own_slot = start + number - half_of_word(listed, false);
    *own = staged_element(memory, own_slot, stable);

    /* A batch may reach beyond the bin, where no key goes before. */
    enum { BATCH = TUNED(8, 2) };
    uint32_t sorted_slot = start;
    NO_UNROLL
    for (uint32_t first = start; first < end; first += BATCH) {
        network_element others[BATCH];
        UNROLL
        for (uint32_t i = 0; i < BATCH; i++)
            others[i] = staged_element(memory, first + i, stable);
        UNROLL
        for (uint32_t i = 0; i < BATCH; i++)
            sorted_slot += goes_before(others[i], first + i, *own, own_slot, stable);
    }
    return sorted_slot;
}

/* Returns false, and moves nothing, if the bins are too many or too full. Whatever it moves, a barrier follows. */
DEVICE bool sort_by_enumeration(leaf_memory *memory, bool stable)
{
    const uint32_t keys = half_of_word(memory->tally.listed, false), bins = half_of_word(memory->tally.listed, true);
    if (bins > LENGTH_OF(memory->listed_bins) || memory->tally.listed_crowding > MOST_ENUMERATED_CROWDING)
        return false;

    /* A turn takes whole bins, since it writes where it has read. */
    enum { EACH = TUNED(2, 1), TURN_KEYS = TUNED(EACH * BLOCK_THREADS, 64) };
    static_assert(MOST_ENUMERATED_CROWDING <= TURN_KEYS * TURN_KEYS, "a bin must fit a turn");
    NO_UNROLL
    for (uint32_t first = 0, end; first < keys; first = end) {
        end = first + TURN_KEYS < keys ? half_of_word(find_entry(memory, first + TURN_KEYS, bins), false) : keys;
        network_element elements[EACH] = {{0, 0}};
        uint32_t slots[EACH] = {0};
        UNROLL
        for (uint32_t i = 0, number = first + thread_index(); i < EACH; i++, number += BLOCK_THREADS)
            if (number < end)
                slots[i] = enumerate_key(memory, number, bins, &elements[i], stable);
        sync_block();
        UNROLL
        for (uint32_t i = 0, number = first + thread_index(); i < EACH; i++, number += BLOCK_THREADS)
            if (number < end)
                stage_element(memory, slots[i], elements[i], stable);
        sync_block();
    }
    return true;
}
