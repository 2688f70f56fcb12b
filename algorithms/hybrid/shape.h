/* The sizes of what one block works on. */
#pragma once

#include "algorithms/primitives/shape.h"

#ifndef SHAPE_COMPACT
#define SHAPE_COMPACT 0
#endif

#define GROUP_DIVIDING(rows) ((rows) % 4 == 0 ? 4 : ((rows) % 3 == 0 ? 3 : 2 - (rows) % 2))

enum {
    /* Warps work on rows of 32 keys, and skip unused rows in groups, so that the rows of a group overlap in time. */
    TILE_GROUP = TUNED(GROUP_DIVIDING(TILE_ITEMS), 1),
    BUCKET_BITS = 9,
    MOST_BUCKETS = 1 << BUCKET_BITS, /* of one parent */

    /* A thread run is an odd number of vector loads, so that lanes start in different banks, and as long as registers
     * and shared memory allow. */
    NARROW_RUN_KEYS = (VALUE_BITS == 64 ? 20 : (NEEDS_STABLE ? 28 : 36)) - 8 * SHAPE_COMPACT,
    WIDE_RUN_KEYS = (NEEDS_STABLE ? 18 : 22) - 8 * SHAPE_COMPACT,
    RUN_KEYS = TUNED(KEY_BITS == 32 ? NARROW_RUN_KEYS : WIDE_RUN_KEYS, 4),
    LEAF_GROUP = TUNED(GROUP_DIVIDING(RUN_KEYS), 1),
    VECTOR_KEYS = sizeof(vec4) / sizeof(sort_key),
    /* A warp's last thread run is the next warp's first. */
    WARP_STRIDE = (WARP_LANES - 1) * RUN_KEYS,
    /* What the warps' thread runs cover, less what it takes to align the leaf. */
    LEAF_KEYS = TUNED(BLOCK_WARPS * WARP_STRIDE + RUN_KEYS - 4, 768),
    BIN_VECTORS = TUNED(3, 1), /* of bins per thread; odd for the same reason */
    PARTITION_BLOCKS = 3,      /* per SM */
    LEAF_BLOCKS = 2,           /* per SM */
    PLAN_BLOCKS = 2,           /* per SM */
};

static_assert(MOST_BUCKETS == 2 * BLOCK_THREADS, "a thread looks after two buckets");

/* The rows that a thread holds of a tile or leaf. Each warp holds a contiguous part. */
typedef struct {
    uint32_t size;
    uint32_t warp_keys; /* the length of a warp's part */
    uint32_t slot;      /* of this thread's item 0. Item i has slot + 32 i, and is padding if that is `size` or more */
    int rows;           /* that hold keys in this warp */
    bool padded;        /* whether this warp works on any padding */
} block_rows;

/* The reduction changes nothing, but shows the compiler that a warp stays together at each branch on its rows. */
DEVICE block_rows rows_of(uint32_t size, uint32_t group)
{
    const uint32_t warp_keys = (size + group * BLOCK_THREADS - 1) / (group * BLOCK_THREADS) * group * WARP_LANES;
    const uint32_t start = warp_index() * warp_keys, own = warp_max(LESSER(size - LESSER(start, size), warp_keys));
    const block_rows rows = {size, warp_keys, start + lane_index(), (int)((own + WARP_LANES - 1) / WARP_LANES),
                             own % (group * WARP_LANES) != 0};
    return rows;
}

DEVICE uint32_t slot_of(const block_rows *rows, int i)
{
    return rows->slot + (uint32_t)i * WARP_LANES;
}

DEVICE bool is_padding(const block_rows *rows, int i)
{
    return i * WARP_LANES >= (int)(rows->size - rows->slot);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name */
#define FOR_GROUPED_ROWS(i, held, items, group)               \
    UNROLL                                                    \
    for (int group_ = 0; group_ < (items); group_ += (group)) \
        if (group_ < (held)->rows)                            \
            UNROLL                                            \
    for (int i = group_; i < group_ + (group); i++)
/* NOLINTEND(bugprone-macro-parentheses) */
#define FOR_TILE_ROWS(i, held) FOR_GROUPED_ROWS (i, held, TILE_ITEMS, TILE_GROUP)
#define FOR_LEAF_ROWS(i, held) FOR_GROUPED_ROWS (i, held, RUN_KEYS, LEAF_GROUP)
