/* Decoupled look-back (Merrill and Garland) with decoupled fallback (Smith, Levien and Owens).
 *
 * A tile needs the sum of all earlier tiles' counts. It publishes its own count, the AGGREGATE, and adds up those of
 * the tiles before it until it meets an INCLUSIVE count, which covers all the rest. Then it publishes its own
 * INCLUSIVE.
 *
 * Each tile has one status word per digit: a 2-bit state over a 30-bit count. They share a word, so a relaxed load
 * never sees one without the other. A pass leaves every word INCLUSIVE, and the states turn by two with each pass, so
 * that what one pass leaves reads as EMPTY in the next and the array is cleared only once:
 *
 *                      EMPTY        AGGREGATE of 40   INCLUSIVE of 300
 *     passes 0, 2      0x0.......   0x40000028        0x8000012C
 *     passes 1, 3      0x8.......   0xC0000028        0x0000012C
 *
 * So that it fits, an inclusive count goes back only to the start of its portion of PORTION_TILES tiles. */
#pragma once

#include "algorithms/primitives/count.h"

enum { STATUS_COUNT_BITS = 30, STATUS_COUNT_MASK = (1 << STATUS_COUNT_BITS) - 1, PORTION_TILES = TUNED(1 << 16, 5) };

#define PORTION_KEYS ((size_t)PORTION_TILES * TILE_KEYS)
static_assert(PORTION_KEYS <= STATUS_COUNT_MASK, "a portion's count must fit its word");

typedef enum { STATUS_EMPTY, STATUS_AGGREGATE, STATUS_INCLUSIVE } status_state;

typedef struct {
    uint32_t *words; /* [tile][digit] */
    uint32_t tile_keys;
    uint32_t turn; /* how many passes have used the array since it was zeroed */
} tile_status;

typedef struct {
    uint32_t counters[DIGITS];
    uint32_t stalled_tile;
} fallback_memory;

/* One digit's way back from a tile. It has summed the tiles from `next` up to, but not including, its own. */
typedef struct {
    uint32_t next;
    uint32_t in_own_portion;
    size_t sum;
} look_back_walk;

/* Tiles that look back are handed out in order, to blocks that are running. A tile that went by block index could wait
 * for a block that has no SM yet. `ticket` is shared memory. Holds a barrier, and another must come before the next. */
DEVICE uint32_t take_tile(uint32_t *ticket, uint32_t *tiles_taken)
{
    if (thread_index() == 0)
        *ticket = atomic_add(tiles_taken, 1);
    sync_block();
    return *ticket;
}

DEVICE uint32_t *status_word(tile_status status, uint32_t tile, uint32_t digit)
{
    return &status.words[(size_t)tile * DIGITS + digit];
}

DEVICE uint32_t status_value(tile_status status, status_state state, uint32_t count)
{
    return ((uint32_t)state + 2 * status.turn) << STATUS_COUNT_BITS | count;
}

DEVICE status_state state_of(tile_status status, uint32_t value)
{
    return (status_state)((value - status_value(status, STATUS_EMPTY, 0)) >> STATUS_COUNT_BITS);
}

DEVICE void publish_count(tile_status status, uint32_t tile, uint32_t digit, status_state state, uint32_t count)
{
    store_relaxed(status_word(status, tile, digit), status_value(status, state, count));
}

DEVICE void clear_status(uint32_t *words, uint32_t tile)
{
    FOR_OWN_DIGITS (i)
        words[(size_t)tile * DIGITS + own_digit(i)] = 0;
}

DEVICE void publish_aggregates(tile_status status, uint32_t tile, const digit_run runs[OWN_DIGITS])
{
    FOR_OWN_DIGITS (i)
        publish_count(status, tile, own_digit(i), STATUS_AGGREGATE, runs[i].count);
}

DEVICE uint32_t portion_start(uint32_t tile)
{
    return tile / PORTION_TILES * PORTION_TILES;
}

/* Goes on until it has summed every earlier tile, or has found one empty too often. Each round trip to L2 fetches the
 * words of several tiles, and uses them as far as they are the walk's next. */
DEVICE void walk_back(look_back_walk *walk, tile_status status, uint32_t own_tile, uint32_t digit)
{
    enum { WORDS_AT_ONCE = 4 };
    for (int polls = 0; walk->next > 0 && polls < LOOK_BACK_PATIENCE;) {
        const uint32_t nearest = walk->next - 1;
        uint32_t values[WORDS_AT_ONCE];
        UNROLL
        for (uint32_t i = 0; i < WORDS_AT_ONCE; i++)
            values[i] = load_relaxed(status_word(status, nearest - LESSER(i, nearest), digit));
        polls += state_of(status, values[0]) == STATUS_EMPTY;
        UNROLL
        for (uint32_t i = 0; i < WORDS_AT_ONCE; i++) {
            const uint32_t tile = nearest - i, count = values[i] & STATUS_COUNT_MASK;
            const status_state state = state_of(status, values[i]);
            if (i > nearest || walk->next != tile + 1 || state == STATUS_EMPTY)
                break;
            walk->sum += count;
            walk->in_own_portion += tile >= portion_start(own_tile) ? count : 0;
            walk->next = state == STATUS_INCLUSIVE ? portion_start(tile) : tile;
        }
    }
}

/* Counts the latest tile that a walk is stuck at, and publishes for it unless its own block has by now. `stuck_before`
 * is the greatest `next` of this thread's walks. */
DEVICE void count_stalled_tile(fallback_memory *memory, uint32_t stuck_before, tile_status status,
                               const radix_pass *pass)
{
    if (thread_index() == 0)
        memory->stalled_tile = 0;
    sync_block();
    if (stuck_before > 0)
        atomic_max(&memory->stalled_tile, stuck_before - 1);
    sync_block();
    const uint32_t tile = memory->stalled_tile;
    block_count_digits(memory->counters, pass, (size_t)tile * status.tile_keys, status.tile_keys);
    FOR_OWN_DIGITS (i) {
        uint32_t *word = status_word(status, tile, own_digit(i));
        const uint32_t seen = load_relaxed(word);
        if (state_of(status, seen) == STATUS_EMPTY)
            atomic_cas(word, seen, status_value(status, STATUS_AGGREGATE, memory->counters[own_digit(i)]));
    }
}

/* Follows publish_aggregates. Directs this thread's runs behind those of the earlier tiles, from
 * `starts` on, and ends in a barrier.
 * Each round of the loop resolves one earlier tile for good, so no wait is unbounded. */
DEVICE void look_back(run_shifts *shifts, fallback_memory *fallback, tile_status status, const radix_pass *pass,
                      uint32_t tile, const digit_run runs[OWN_DIGITS], const uint64_t starts[OWN_DIGITS])
{
    look_back_walk walks[OWN_DIGITS];
    FOR_OWN_DIGITS (i) {
        const look_back_walk fresh = {tile, 0, starts[i]};
        walks[i] = fresh;
    }
    for (;;) {
        uint32_t stuck_before = 0;
        FOR_OWN_DIGITS (i) {
            look_back_walk *walk = &walks[i];
            walk_back(walk, status, tile, own_digit(i));
            if (walk->next == 0) {
                publish_count(status, tile, own_digit(i), STATUS_INCLUSIVE, walk->in_own_portion + runs[i].count);
                set_run_output(shifts, own_digit(i), runs[i], walk->sum);
            }
            stuck_before = GREATER(stuck_before, walk->next);
        }
        if (!sync_block_any(stuck_before > 0))
            return;
        count_stalled_tile(fallback, stuck_before, status, pass);
    }
}
