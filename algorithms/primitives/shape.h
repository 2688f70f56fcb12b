/* The shape of the tiles in the file being compiled. That file first defines SHAPED_SORT, which names its rows in the
 * table of shapes. */
#pragma once

#include "algorithms/policy.h"
#include "algorithms/primitives/types.h"

#ifndef SHAPED_SORT
#error "define SHAPED_SORT before any include, as the name of a sort in algorithms/shapes/default.h"
#endif

/* The build names the GPU's table, if there is one. */
#if defined SHAPE_TABLE && !defined SMALL_TILES
#include SHAPE_TABLE
#else
#include "algorithms/shapes/default.h"
#endif
#define THREADS_OF(threads, items, digit_bits) (threads)
#define ITEMS_OF(threads, items, digit_bits) (items)
#define DIGIT_BITS_OF(threads, items, digit_bits) (digit_bits)
#define APPLY(field, ...) field(__VA_ARGS__)
#define FROM_SHAPE(field) APPLY(field, VARIANT(PASTE(SHAPE, SHAPED_SORT)))

enum {
    DIGIT_BITS = FROM_SHAPE(DIGIT_BITS_OF),
    DIGITS = 1 << DIGIT_BITS,
    BLOCK_THREADS = FROM_SHAPE(THREADS_OF),
    BLOCK_WARPS = BLOCK_THREADS / WARP_LANES,
    TILE_ITEMS = TUNED(FROM_SHAPE(ITEMS_OF), 2),
    TILE_KEYS = BLOCK_THREADS * TILE_ITEMS,

    /* A tile sits in registers, beside 32 to 36 others per thread. An SM has 65536, and on sm_75 1024 threads. */
    MOST_BLOCKS = 1024 / BLOCK_THREADS,
    TILE_REGISTERS = (TILE_ITEMS * ITEM_BYTES / 4 + (HAS_VALUES ? 32 : 36) + 7) / 8 * 8 * BLOCK_THREADS,
    TILE_BLOCKS = LESSER(65536 / TILE_REGISTERS, MOST_BLOCKS), /* per SM */
};
