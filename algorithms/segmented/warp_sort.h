/* A warp sorts the short segments that it has staged, as one 32-bit word for each key, whatever the keys' width.
 *
 * A word holds the leading bits of the key's offset from the least, above the key's index in its segment: in a segment
 * of up to 256 keys, offset 0xABCDEF12 at index 0x34 is 0xABCDEF34. That is stable, and right unless neighbours differ
 * only in the bits that were left out. Those are then swapped, or if that does not do, sorted again by their next bits.
 */
#pragma once

#include "algorithms/primitives/extremes.h"
#include "algorithms/primitives/range.h"
#include "algorithms/primitives/scan.h"
#include "algorithms/primitives/word_network.h"
#include "algorithms/segmented/segment_list.h"

enum {
    WARP_LANE_BITS = 5,
    MOST_REGISTER_BITS = SHORT_BITS - WARP_LANE_BITS,
    WARP_SLOTS = 1 << SHORT_BITS,
    BANK_KEYS = KEY_BITS == 32 ? 32 : 16, /* that fill the banks once */
    PADDED_ROW = WARP_LANES + WARP_LANES / BANK_KEYS,
};

static_assert(1 << MOST_REGISTER_BITS <= BANK_KEYS, "a run must not cross the padding");

typedef struct {
    segment waiting[2 * WARP_LANES]; /* the second half is empty, for a round to fill up with */
    union {
        sort_key keys[WARP_SLOTS + WARP_SLOTS / BANK_KEYS];
        sort_value values[LENGTH_IF(HAS_VALUES, WARP_SLOTS)];
    };
    alignas(4) uint16_t origins[WARP_SLOTS + WARP_SLOTS / WARP_LANES]; /* each sorted key's index in its segment */
} short_warp_memory;

/* Both arrays are padded, so that lanes are in different banks whether they take neighbouring slots or a run each. */
DEVICE sort_key *key_in_slot(short_warp_memory *memory, uint32_t slot)
{
    return &memory->keys[slot + slot / BANK_KEYS];
}

DEVICE uint16_t *origin_in_slot(short_warp_memory *memory, uint32_t slot)
{
    return &memory->origins[slot + slot / (2 * WARP_LANES) * 2];
}

/* A lane's run of slots. */
typedef struct {
    int register_bits; /* a constant */
    uint32_t first;
    uint32_t index_mask; /* the slots of a segment, less 1 */
    key_range range;     /* of the warp's keys. Padding lies above it */
} lane_run;

DEVICE lane_run lane_run_of(int register_bits, int segment_bits, key_range range)
{
    const lane_run run = {register_bits, lane_index() << register_bits, (1U << segment_bits) - 1, range};
    return run;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name */
#define FOR_RUN(i, run) \
    UNROLL              \
    for (int i = 0; i < 1 << (run)->register_bits; i++)
/* NOLINTEND(bugprone-macro-parentheses) */

DEVICE sort_key *key_of_run(short_warp_memory *memory, const lane_run *run, int i)
{
    return key_in_slot(memory, run->first) + i;
}

DEVICE sort_key offset_in_range(sort_key key, const lane_run *run)
{
    return LESSER(key, run->range.high) - run->range.low;
}

DEVICE bool opens_segment(const lane_run *run)
{
    return (run->first & run->index_mask) == 0;
}

DEVICE bool words_tie(uint32_t a, uint32_t b, const lane_run *run)
{
    return (a ^ b) <= run->index_mask;
}

DEVICE bool any_words_tie(const uint32_t *words, const lane_run *run)
{
    const uint32_t before = shuffle_up(words[(1 << run->register_bits) - 1], 1);
    uint32_t nearest = opens_segment(run) ? UINT32_MAX : before ^ words[0];
    FOR_RUN (i, run)
        if (i > 0)
            nearest = LESSER(nearest, words[i - 1] ^ words[i]);
    return warp_ballot(nearest <= run->index_mask);
}

DEVICE sort_key key_before_run(const sort_key *keys, const lane_run *run)
{
    const sort_key last = keys[(1 << run->register_bits) - 1];
    const uint64_t high = KEY_BITS == 64 ? shuffle_up((uint32_t)((uint64_t)last >> 32), 1) : 0;
    const sort_key before = (sort_key)(high << 32 | shuffle_up((uint32_t)last, 1));
    return opens_segment(run) ? 0 : before;
}

DEVICE bool is_warp_sorted(const sort_key *keys, const lane_run *run)
{
    bool falls = keys[0] < key_before_run(keys, run);
    FOR_RUN (i, run)
        if (i > 0)
            falls |= keys[i] < keys[i - 1];
    return !warp_ballot(falls);
}

/* Two rounds of odd-even transposition within the lane. */
DEVICE void swap_neighbours(uint32_t *words, sort_key *keys, const lane_run *run)
{
    UNROLL
    for (int odd = 0; odd < 2; odd++) {
        UNROLL
        for (int i = odd; i + 1 < 1 << run->register_bits; i += 2) {
            const sort_key a = keys[i], b = keys[i + 1];
            const uint32_t of_a = words[i], of_b = words[i + 1];
            keys[i] = LESSER(a, b), keys[i + 1] = GREATER(a, b);
            words[i] = b < a ? of_b : of_a, words[i + 1] = b < a ? of_a : of_b;
        }
    }
}

/* Makes new words: the number of each group of tied ones, above the highest bits in which any group's keys differ. */
DEVICE void refine_words(uint32_t *words, sort_key *keys, const lane_run *run)
{
    const uint32_t word_before = shuffle_up(words[(1 << run->register_bits) - 1], 1);
    FOR_RUN (i, run)
        keys[i] = offset_in_range(keys[i], run);
    const sort_key key_before = key_before_run(keys, run);
    uint32_t heads = 0;
    sort_key differing = 0;
    FOR_RUN (i, run) {
        const bool ties =
            i ? words_tie(words[i - 1], words[i], run) : !opens_segment(run) && words_tie(word_before, words[0], run);
        heads |= (uint32_t)!ties << i;
        differing |= ties ? keys[i] ^ (i ? keys[i - 1] : key_before) : 0;
    }
    const uint32_t shift = KEY_BITS - key_bit_length(warp_or_key(differing));
    uint32_t number = warp_inclusive_scan(count_ones(heads)) - count_ones(heads) - 1;
    FOR_RUN (i, run) {
        number += heads >> i & 1;
        const uint32_t leading = number << (32 - SHORT_BITS) | top_word(keys[i], shift) >> SHORT_BITS;
        words[i] = (leading & ~run->index_mask) | (words[i] & run->index_mask);
    }
}

/* Sorts segments of 2^segment_bits slots, and leaves their origins. If `by_whole_keys`, a word is just its key, and
 * the keys are left in order instead. `mask` has the bits in which keys may differ. */
DEVICE void sort_staged_segments(short_warp_memory *memory, lane_run run, int segment_bits, sort_key mask,
                                 bool by_whole_keys)
{
    enum { MOST_WORDS = 1 << MOST_REGISTER_BITS };
    const sort_key span = run.range.high - run.range.low;
    const uint32_t shift = KEY_BITS - key_bit_length(GREATER(span, 1));
    const bool exact = by_whole_keys || (sort_key)(mask << shift << (32 - segment_bits)) == 0;
    uint32_t words[MOST_WORDS];
    FOR_RUN (i, &run) {
        const sort_key key = *key_of_run(memory, &run, i);
        const uint32_t leading = top_word(offset_in_range(key, &run), shift);
        words[i] = by_whole_keys ? (uint32_t)key : (leading & ~run.index_mask) | ((run.first + i) & run.index_mask);
    }
    NO_UNROLL
    for (;;) {
        sort_words(words, run.register_bits, segment_bits - run.register_bits);
        if (exact || !any_words_tie(words, &run))
            break;
        sort_key keys[MOST_WORDS];
        FOR_RUN (i, &run)
            keys[i] = *key_in_slot(memory, (run.first & ~run.index_mask) | (words[i] & run.index_mask));
        swap_neighbours(words, keys, &run);
        if (is_warp_sorted(keys, &run))
            break;
        refine_words(words, keys, &run);
    }
    if (by_whole_keys) {
        FOR_RUN (i, &run)
            *key_of_run(memory, &run, i) = words[i];
        return;
    }
    uint32_t *pairs = (uint32_t *)origin_in_slot(memory, run.first);
    FOR_RUN (i, &run)
        if (i % 2 == 0)
            pairs[i / 2] = join_halves(words[i], words[i + 1]) & run.index_mask * 0x10001;
}
