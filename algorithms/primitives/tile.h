/* Moves a tile between memory and registers. Each warp holds a contiguous part, as rows of 32. */
#pragma once

#include "algorithms/primitives/job_arrays.h"
#include "algorithms/primitives/shape.h"

typedef struct {
    size_t first;
    uint32_t size;
} tile_span;

DEVICE tile_span span_of_tile(size_t tile, uint32_t tile_keys, size_t count)
{
    const size_t first = tile * tile_keys;
    const tile_span span = {first, (uint32_t)LESSER(count - first, (size_t)tile_keys)};
    return span;
}

/* The size of tiles or leaves that gives all `blocks` equally many, of up to `most` keys. */
static inline uint32_t spread_over(size_t blocks, size_t count, size_t unit, size_t most)
{
    const size_t rounds = divide_up(count, blocks * most), each = round_up(divide_up(count, blocks * rounds), unit);
    return (uint32_t)LESSER(each, most);
}

enum { ROW_GROUP = TUNED(4, 1) };

/* Padding costs as much as keys do, so in a short tile each warp holds only this many rows. */
DEVICE int rows_for(uint32_t size)
{
    return LESSER((int)((size - 1) / (ROW_GROUP * BLOCK_THREADS) + 1) * ROW_GROUP, (int)TILE_ITEMS);
}

/* The rows go in groups, so that those of one overlap. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name */
#define FOR_ROWS(i, rows) \
    UNROLL                \
    for (int i = 0; i < TILE_ITEMS && (i % ROW_GROUP || i < (rows)); i++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Where in the tile this thread's item 0 lies. Item i lies WARP_LANES * i further on. */
DEVICE uint32_t first_slot(int rows)
{
    return warp_index() * WARP_LANES * (uint32_t)rows + lane_index();
}

/* Item i is a key, not padding, if WARP_LANES * i is less than this. */
DEVICE int items_left(uint32_t size)
{
    return LESSER((int)size - (int)first_slot(rows_for(size)), rows_for(size) * WARP_LANES);
}

/* Sets `into[i]` to `item` for each i that is not padding, and else to `padding`. A full tile tests no bounds. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the third argument is a name */
#define FILL_ITEMS(into, size, i, item, padding)                        \
    do {                                                                \
        const int left = items_left(size);                              \
        if ((size) == TILE_KEYS) {                                      \
            UNROLL                                                      \
            for (int i = 0; i < TILE_ITEMS; i++)                        \
                (into)[i] = (item);                                     \
        } else {                                                        \
            UNROLL                                                      \
            for (int i = 0; i < TILE_ITEMS; i++)                        \
                (into)[i] = i * WARP_LANES < left ? (item) : (padding); \
        }                                                               \
    } while (0)
/* NOLINTEND(bugprone-macro-parentheses) */

DEVICE void load_keys_of(sort_key *into, const void *own, uint32_t size, sort_key padding, uint32_t bytes)
{
    FILL_ITEMS(into, size, i, load_key(own, bytes, i * WARP_LANES), padding);
}

/* In these four, the arrays start where the tile does. */
DEVICE void load_keys(sort_key *into, job_arrays from, uint32_t size, sort_key padding)
{
    CALL_WITH_KEY_BYTES(load_keys_of, from, into, job_arrays_from(from, first_slot(rows_for(size))).keys, size,
                        padding);
}

/* Numbers the items of an input that has no values. */
DEVICE void load_values(sort_value *into, job_arrays from, uint32_t size)
{
    const job_arrays own = job_arrays_from(from, first_slot(rows_for(size)));
    if (own.value_bytes) {
        FILL_ITEMS(into, size, i, load_value(own.values, sizeof *into, i * WARP_LANES), 0);
        return;
    }
    UNROLL
    for (int i = 0; i < TILE_ITEMS; i++)
        into[i] = own.first_number + (sort_value)(i * WARP_LANES);
}

DEVICE void store_keys(job_arrays to, const sort_key *from, uint32_t size)
{
    const job_arrays own = job_arrays_from(to, first_slot(rows_for(size)));
    const int left = items_left(size);
    WITH_KEY_BYTES (bytes, own) {
        UNROLL
        for (int i = 0; i < TILE_ITEMS; i++)
            if (i * WARP_LANES < left)
                store_key(own.keys, bytes, i * WARP_LANES, from[i]);
    }
}

DEVICE void store_values(sort_value *to, const sort_value *from, uint32_t size)
{
    sort_value *own = to + first_slot(rows_for(size));
    const int left = items_left(size);
    UNROLL
    for (int i = 0; i < TILE_ITEMS; i++)
        if (i * WARP_LANES < left)
            own[i * WARP_LANES] = from[i];
}

/* Turns keys into radix keys, if they are `raw`. */
DEVICE void to_radix_keys(sort_key *radix_keys, int items, bool raw, key_order order)
{
    if (raw && transforms_keys(order)) {
        UNROLL
        for (int i = 0; i < items; i++)
            radix_keys[i] = to_radix_key(radix_keys[i], order);
    }
}

/* Zeroes shared memory. */
DEVICE void clear_shared(void *memory, uint32_t bytes)
{
    const vec4 zero = {{0, 0, 0, 0}};
    UNROLL
    for (uint32_t first = 0; first < bytes / sizeof zero; first += BLOCK_THREADS)
        if (first + thread_index() < bytes / sizeof zero)
            ((vec4 *)memory)[first + thread_index()] = zero;
}
