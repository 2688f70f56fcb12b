/* Every size that the sorts are tuned by, for an H100. Tests build with SMALL_TILES, to reach every path on few keys.
 */
#pragma once

#include "algorithms/block/types.h"

#ifdef SMALL_TILES
#define TUNED(shipping, small) (small)
#else
#define TUNED(shipping, small) (shipping)
#endif

/* Above this many keys, places in the output take 64 bits. */
#define WIDE_COUNT TUNED((size_t)UINT32_MAX, 4000)

enum {
    DIGIT_BITS = 8,
    DIGITS = 1 << DIGIT_BITS,
    BLOCK_THREADS = 256, /* thread d looks after digit d */
    BLOCK_WARPS = BLOCK_THREADS / WARP_LANES,

    /* A tile's keys and values sit in registers and then in shared memory, and fill what three blocks per SM leave. */
    TILE_ITEMS = TUNED(ITEM_BYTES == 4    ? 40
                       : ITEM_BYTES == 8  ? 22
                       : ITEM_BYTES == 12 ? 13
                                          : 11,
                       2),
    TILE_BLOCKS = 3,
    TILE_KEYS = BLOCK_THREADS * TILE_ITEMS,

    /* onesweep: a status word counts to 2^30, so inclusive counts start afresh after this many tiles. */
    PORTION_TILES = TUNED(1 << 16, 5),
    /* onesweep: polls of one status word before a block counts that tile itself; about 100 microseconds. */
    LOOK_BACK_PATIENCE = TUNED(256, 8),

    /* bitonic: a tile is 2^(5 + warp bits + register bits) elements, the most that 64 KiB holds. */
    NETWORK_REGISTER_BITS = TUNED(KEY_BITS == 32 && !SHOWS_TIES ? 5 : 4, 2),
    NETWORK_WARP_BITS = TUNED(KEY_BITS == 64 && SHOWS_TIES ? 3 : 4, 1),
};
