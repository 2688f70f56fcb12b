/* Sorting networks on plain words, where a compare-exchange is a minimum and a maximum.
 *
 * A subgroup is 2^lane_bits adjacent lanes with 2^register_bits words each. Word i of its lane l has index
 * l * 2^register_bits + i, so only the longest distances cross lanes. */
#pragma once

#include "device/kernel.h"

/* Batcher's odd-even merge sort, which takes any length up to 64. Calls order(&items[a], &items[b]) on each pair. */
#define SORT_BY_PAIRS(items, length, order)                                \
    UNROLL                                                                 \
    for (int stage_ = 0; stage_ < 6; stage_++)                             \
        UNROLL                                                             \
    for (int step_ = stage_; step_ >= 0; step_--)                          \
        UNROLL                                                             \
    for (int i_ = 0; i_ < (length); i_++)                                  \
        if (is_sorting_pair(i_, i_ + (1 << step_), step_, stage_, length)) \
    order(&(items)[i_], &(items)[i_ + (1 << step_)])

/* A bitonic merge, likewise. If the length is no power of two, the items must first fall and then rise. */
#define MERGE_BY_PAIRS(items, length, order)                  \
    UNROLL                                                    \
    for (int bit_ = 5; bit_ >= 0; bit_--)                     \
        UNROLL                                                \
    for (int i_ = 0; i_ < (length); i_++)                     \
        if (!(i_ >> bit_ & 1) && i_ + (1 << bit_) < (length)) \
    order(&(items)[i_], &(items)[i_ + (1 << bit_)])

DEVICE bool is_sorting_pair(int low, int high, int step, int stage, int length)
{
    return high < length && (low >> step & 1) == (step < stage) && low >> (stage + 1) == high >> (stage + 1);
}

DEVICE uint32_t pick_word(uint32_t own, uint32_t other, bool greater)
{
    return greater ? GREATER(own, other) : LESSER(own, other);
}

DEVICE void order_words(uint32_t *low, uint32_t *high)
{
    const uint32_t a = *low, b = *high;
    *low = LESSER(a, b);
    *high = GREATER(a, b);
}

/* Each lane sorts its own words. Then bitonic merges, as in network.h, join the runs of 2, 4, ... lanes. */
DEVICE void sort_words(uint32_t *words, int register_bits, int lane_bits)
{
    const int length = 1 << register_bits;
    SORT_BY_PAIRS(words, length, order_words);
    NO_UNROLL
    for (int top = 0; top < lane_bits; top++) {
        UNROLL
        for (int i = 0; i < length / 2; i++) {
            const uint32_t first = words[i], last = words[length - 1 - i];
            words[i] = pick_word(first, shuffle_xor(last, (2U << top) - 1), lane_index() >> top & 1);
            words[length - 1 - i] = pick_word(last, shuffle_xor(first, (2U << top) - 1), lane_index() >> top & 1);
        }
        NO_UNROLL
        for (int bit = top - 1; bit >= 0; bit--) {
            UNROLL
            for (int i = 0; i < length; i++)
                words[i] = pick_word(words[i], shuffle_xor(words[i], 1U << bit), lane_index() >> bit & 1);
        }
        MERGE_BY_PAIRS(words, length, order_words);
    }
}
