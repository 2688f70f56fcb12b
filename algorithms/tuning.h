/* The sizes that the sorts are tuned by, for an H100. Tests build with SMALL_TILES, to reach every path on few keys. */
#pragma once

#include "algorithms/block/types.h"

#ifdef SMALL_TILES
#define TUNED(shipping, small) (small)
#else
#define TUNED(shipping, small) (shipping)
#endif

/* The build names the GPU's table, if there is one. A sort with rows of its own names itself before any include. */
#if defined SHAPE_TABLE && !defined SMALL_TILES
#include SHAPE_TABLE
#else
#include "algorithms/shapes/default.h"
#endif
#ifndef SHAPED_SORT
#define SHAPED_SORT hybrid
#endif
#define THREADS_OF(threads, items, digit_bits) (threads)
#define ITEMS_OF(threads, items, digit_bits) (items)
#define DIGIT_BITS_OF(threads, items, digit_bits) (digit_bits)
#define APPLY(field, ...) field(__VA_ARGS__)
#define FROM_SHAPE(field) APPLY(field, VARIANT(PASTE(SHAPE, SHAPED_SORT)))

/* Above WIDE_COUNT keys, a place in the output has a high part too. */
#define LOW_PLACE_BITS TUNED(32, 12)
#define WIDE_COUNT (((size_t)1 << LOW_PLACE_BITS) - 1)

enum {
    DIGIT_BITS = FROM_SHAPE(DIGIT_BITS_OF),
    DIGITS = 1 << DIGIT_BITS,
    BLOCK_THREADS = FROM_SHAPE(THREADS_OF),
    BLOCK_WARPS = BLOCK_THREADS / WARP_LANES,
    TILE_ITEMS = TUNED(FROM_SHAPE(ITEMS_OF), 2),
    TILE_KEYS = BLOCK_THREADS * TILE_ITEMS,

    /* A tile sits in registers, beside about 36 others per thread. An SM has 65536, and on sm_75 1024 threads. */
    MOST_BLOCKS = 1024 / BLOCK_THREADS,
    TILE_REGISTERS = (TILE_ITEMS * ITEM_BYTES / 4 + 36 + 7) / 8 * 8 * BLOCK_THREADS,
    TILE_BLOCKS = LESSER(65536 / TILE_REGISTERS, MOST_BLOCKS), /* per SM */

    /* onesweep: a status word counts to 2^30, so inclusive counts start afresh after this many tiles. */
    PORTION_TILES = TUNED(1 << 16, 5),
    /* onesweep: polls of one status word before a block counts that tile itself; about 100 microseconds. */
    LOOK_BACK_PATIENCE = TUNED(256, 8),

    /* bitonic: a tile is 2^(5 + warp bits + register bits) elements, the most that 64 KiB holds. */
    NETWORK_REGISTER_BITS = TUNED(KEY_BITS == 32 && !SHOWS_TIES ? 5 : 4, 2),
    NETWORK_WARP_BITS = TUNED(KEY_BITS == 64 && SHOWS_TIES ? 3 : 4, 1),
};

/* hybrid */
enum {
    /* A thread's window in the finish is an odd number of vector loads, so that lanes start in different banks. */
    WINDOW_KEYS = TUNED(KEY_BITS == 64 || VALUE_BITS == 64 ? 18 : (SHOWS_TIES ? 22 : 36), 4),
    LEAF_ITEMS = TUNED((WINDOW_KEYS + 5) / 6 * 6, 4), /* the bins take six rows at once */
    /* What the warps' overlapping windows cover, less room to align the leaf. */
    LEAF_KEYS = TUNED((BLOCK_WARPS * (WARP_LANES - 1) + 1) * WINDOW_KEYS - 4, 512),
    FINISH_BLOCKS = KEY_BITS == 64 && SHOWS_TIES ? 2 : 3,        /* per SM */
    BIN_QUADS = TUNED(KEY_BITS == 64 && !SHOWS_TIES ? 5 : 3, 1), /* of bins per thread; odd for the same reason */

    ONE_LEVEL_PARTS = TUNED(256, 4),    /* up to this many leaves come straight from the root */
    LEAST_ROOT_PARTS = TUNED(96, 3),    /* else at least this many parts, since one part's room is lost to alignment */
    LEAST_GUESSED_WIDTH = TUNED(64, 4), /* in codes; narrower parts are too unequal for equal rooms */
    LEAST_NARROW_KEYS = TUNED(512, 40), /* per child, or runs and pieces get too short for narrow codes to pay */
    LEAST_FILL_KEYS = TUNED(1024, 32),  /* per value, for a bucket to be written out from its counts */

    RANKED_ABOVE = TUNED(3072, 400), /* the counts of 32-bit keys that are ranked by counting */
    RANKED_UP_TO = TUNED(5120, 512),

    SAMPLE_ROWS = TUNED(16, 2), /* of one key per thread; a power of two */
    SMALL_SAMPLE_BELOW = TUNED(1 << 19, 1000),
    FULLEST_EVEN_CELL = TUNED(16, 8), /* even keys put 2 samples in a cell */

    ROUGH_FROM = TUNED(400000, 1600), /* the counts at which rough 32-bit keys go to onesweep */
    ROUGH_UP_TO = TUNED(1 << 22, 2400),

    STAGED_ABOVE = TUNED(1 << 22, 3000),     /* below it, launches cost more than a guess saves */
    LARGEST_COUNT = TUNED(INT32_MAX, 60000), /* slots take 32 bits, and status words 31; beyond it onesweep runs */
};

/* hybrid: how far a child's density may differ from its neighbours' for it to be guessed at. */
#define EVEN_DENSITY 0.03F

/* hybrid with segments */
enum {
    /* The network takes segments of up to 2^SHORT_BITS keys; beyond that the finish is faster. */
    SHORT_BITS = TUNED(9, 6),
    COUNTED_BITS = TUNED(6, 5),    /* unless they are 32-bit keys alone, shorter ones still are ranked by counting */
    FEW_SEGMENTS = TUNED(512, 12), /* up to this many get a block each, in a single launch */
    SHORT_BLOCKS = SHOWS_TIES       ? 2
                   : KEY_BITS == 32 ? 4
                                    : 3, /* per SM */
};
