/* Merges the pieces of a tile in shared memory, pair by pair, by merge path (Green, McColl and Bader, 2012).
 *
 * The left piece of a pair lies in rising order, and the right one behind it in falling order:
 *
 *     1 4 6 9 | 8 5 3 2
 *     ^               ^    the two cursors move towards each other
 *
 * A cursor that runs off its piece meets the other's largest key, so the inner loop checks no bounds. Each piece ends
 * in enough KEY_MAX to fill its last thread, so neither do the stores. */
#pragma once

#include "algorithms/primitives/compare.h"
#include "distributed/kernels/cuts.h"

/* An origin is a key's piece, above its position there: 2 << 13 | 70 is key 70 of piece 2. */
enum { PIECE_SHIFT = 13 };
static_assert(TILE_KEYS <= 1 << PIECE_SHIFT && MERGE_WAYS << PIECE_SHIFT <= 1 << 16, "an origin has 16 bits");

/* A cursor may be read one slot past either end of the tile. */
enum { FIRST_SLOT = 1, SLOTS = THREADS * THREAD_KEYS + 2 };

typedef struct {
    sort_key keys[SLOTS]; /* as they are compared */
    uint16_t origins[SLOTS];
    uint32_t slots[MERGE_WAYS + 1];       /* where each piece starts */
    uint32_t keys_before[MERGE_WAYS + 1]; /* each piece, without the padding */
    uint64_t sources[MERGE_WAYS];         /* where each starts in the input */
    uint64_t last_source;
    uint64_t addends[MERGE_WAYS];
    uint64_t target; /* where the tile starts in the output */
} tile_memory;

/* A thread's share of a round: the THREAD_KEYS outputs of one pair that follow the first `done`. */
typedef struct {
    uint32_t first_piece, width; /* each side is `width` pieces of the tile */
    uint32_t begin, middle, end, done;
} merge_share;

DEVICE uint32_t thread_slot(void)
{
    return FIRST_SLOT + thread_index() * THREAD_KEYS;
}

/* MERGE_WAYS for a thread behind the tile. */
DEVICE uint32_t piece_of_thread(const tile_memory *memory)
{
    uint32_t piece = 0;
    UNROLL
    for (int i = 1; i <= MERGE_WAYS; i++)
        piece += memory->slots[i] <= thread_slot();
    return piece;
}

DEVICE merge_share share_of_thread(const tile_memory *memory, uint32_t piece, uint32_t width)
{
    const uint32_t first = piece % MERGE_WAYS & (0 - 2 * width), begin = memory->slots[first];
    const merge_share share = {
        first, width, begin, memory->slots[first + width], memory->slots[first + 2 * width], thread_slot() - begin};
    return share;
}

/* The slots from the share's left cursor to its right one. */
DEVICE uint32_t slots_left(const merge_share *share)
{
    return share->end - share->begin - share->done;
}

/* The inner loops count bytes, which spares a shift for each load. */
DEVICE sort_key key_at_byte(const sort_key *keys, uint32_t byte)
{
    return *(const sort_key *)((const char *)keys + byte);
}

/* The left cursor at the start of the share. The coarse steps are multiples of THREAD_KEYS, as all bounds are, so their
 * loads have no bank conflicts. */
DEVICE uint32_t search_merge_path(const sort_key *keys, const merge_share *share)
{
    enum { FINE_STEPS = 5, COARSE_STEPS = 7, BYTES = sizeof(sort_key) };
    static_assert(THREAD_KEYS < 1 << FINE_STEPS && THREADS / 2 <= 1 << COARSE_STEPS, "the steps must cover a piece");
    const uint32_t gap = slots_left(share), last = LESSER(share->begin + share->done, share->middle) - 1;
    uint32_t taken = (GREATER(share->middle, share->begin + gap) - gap - 1) * BYTES;
    UNROLL
    for (int bit = COARSE_STEPS + FINE_STEPS - 1; bit >= 0; bit--) {
        const uint32_t step = bit < FINE_STEPS ? 1 << bit : THREAD_KEYS << (bit - FINE_STEPS);
        const uint32_t probe = LESSER(taken + step * BYTES, last * BYTES);
        taken = key_at_byte(keys, probe) <= key_at_byte(keys, probe + gap * BYTES) ? probe : taken;
    }
    return taken / BYTES + 1;
}

/* Returns a bit for each output that the left cursor gave. */
DEVICE uint32_t merge_keys(sort_key *merged, const sort_key *keys, uint32_t left, uint32_t gap)
{
    enum { BYTES = sizeof(sort_key) };
    uint32_t right = (left + gap - 1) * BYTES, lefts = (1U << THREAD_KEYS) - 1;
    sort_key of_left = keys[left], of_right = key_at_byte(keys, right);
    UNROLL
    for (uint32_t i = 0; i < THREAD_KEYS; i++) {
        const bool takes_right = of_right < of_left;
        merged[i] = takes_right ? of_right : of_left;
        lefts = add_if_before(lefts, 0 - (1U << i), of_right, of_left);
        right = add_if_before(right, 0 - (uint32_t)BYTES, of_right, of_left);
        /* The left cursor is now gap - 2 - i slots before the right one. */
        const sort_key next = key_at_byte(keys, takes_right ? right : right - (gap - 2 - i) * BYTES);
        of_right = takes_right ? next : of_right;
        of_left = takes_right ? of_left : next;
    }
    return lefts;
}

/* The origins follow the keys' moves. In the first round they are not yet stored, and follow from the slots. */
DEVICE void merge_origins(uint32_t *merged, const tile_memory *memory, const merge_share *share, uint32_t left,
                          uint32_t lefts)
{
    /* Behind its keys, the left cursor takes padding or the right piece's last ties in place of its first ones. */
    const uint32_t *keys_before = memory->keys_before + share->first_piece;
    const uint32_t left_end = share->begin + keys_before[share->width] - keys_before[0];
    left = LESSER(left, left_end);
    while (count_ones(lefts) > left_end - left)
        lefts ^= 1U << (bit_length(lefts) - 1);

    const bool is_first = share->width == 1;
    const uint32_t right_step = is_first ? 1 : UINT32_MAX, from_left = left - share->begin;
    const uint32_t from_right = share->done - from_left;
    uint32_t right = is_first ? ((share->first_piece + 1) << PIECE_SHIFT) + from_right : share->end - 1 - from_right;
    left = is_first ? (share->first_piece << PIECE_SHIFT) + from_left : left;
    UNROLL
    for (int i = 0; i < THREAD_KEYS; i++) {
        const bool takes_left = lefts >> i & 1;
        merged[i] = takes_left ? left : right;
        left = add_if_less(left, 1, 0, lefts & 1U << i);
        right = add_if_less(right, right_step, lefts & 1U << i, 1);
        if (!is_first)
            merged[i] = memory->origins[merged[i]];
    }
}

/* A pair that is the right side of the next round is stored in falling order. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the last arguments are types */
#define DEFINE_STORE_SHARE(name, stored_type, held_type)                                \
    DEVICE void name(stored_type *to, const held_type *items, const merge_share *share) \
    {                                                                                   \
        if (share->first_piece & 2 * share->width) {                                    \
            to += share->end - 1 - share->done;                                         \
            UNROLL                                                                      \
            for (int i = 0; i < THREAD_KEYS; i++)                                       \
                to[-i] = (stored_type)items[i];                                         \
        } else {                                                                        \
            to += share->begin + share->done;                                           \
            UNROLL                                                                      \
            for (int i = 0; i < THREAD_KEYS; i++)                                       \
                to[i] = (stored_type)items[i];                                          \
        }                                                                               \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
DEFINE_STORE_SHARE(store_merged_keys, sort_key, sort_key)
DEFINE_STORE_SHARE(store_merged_origins, uint16_t, uint32_t)

/* Leaves the tile in rising order, with all padding behind it. `tracks_origins` is a constant. Ends in a barrier. */
DEVICE void merge_pieces(tile_memory *memory, uint32_t pieces, bool tracks_origins)
{
    const uint32_t piece = piece_of_thread(memory);
    const bool works = piece < MERGE_WAYS;
    NO_UNROLL
    for (uint32_t width = 1; width == 1 || width < pieces; width *= 2) {
        const merge_share share = share_of_thread(memory, piece, width);
        uint32_t left = 0, lefts = 0;
        sort_key keys[THREAD_KEYS] = {0};
        if (works) {
            left = search_merge_path(memory->keys, &share);
            lefts = merge_keys(keys, memory->keys, left, slots_left(&share));
        }
        sync_block();
        if (works)
            store_merged_keys(memory->keys, keys, &share);
        if (tracks_origins) {
            uint32_t origins[THREAD_KEYS] = {0};
            if (works)
                merge_origins(origins, memory, &share, left, lefts);
            sync_block();
            if (works)
                store_merged_origins(memory->origins, origins, &share);
        }
        sync_block();
    }
}
