/* The least and greatest code across a block. */
#pragma once

#include "algorithms/block/order.h"
#include "algorithms/block/tile.h"

/* Empty when `low` is above `high`. */
typedef struct {
    sort_key low, high;
} code_range;

typedef struct {
    code_range of_warp[BLOCK_WARPS];
} extremes_memory;

DEVICE code_range empty_range(void)
{
    const code_range empty = {KEY_MAX, 0};
    return empty;
}

DEVICE code_range widened(code_range range, sort_key low, sort_key high)
{
    const code_range wider = {LESSER(range.low, low), GREATER(range.high, high)};
    return wider;
}

DEVICE sort_key warp_greatest(sort_key code)
{
    if (KEY_BITS == 32)
        return warp_max((uint32_t)code);
    const uint32_t own_high = (uint32_t)((uint64_t)code >> 32), high = warp_max(own_high);
    return (sort_key)((uint64_t)high << 32 | warp_max(own_high == high ? (uint32_t)code : 0));
}

DEVICE code_range warp_extremes(code_range own)
{
    const code_range whole = {(sort_key)~warp_greatest(~own.low), warp_greatest(own.high)};
    return whole;
}

/* Holds one barrier. The caller puts another before `memory` is used again. */
DEVICE code_range block_extremes(extremes_memory *memory, code_range own)
{
    const code_range of_warp = warp_extremes(own);
    if (lane_index() == 0)
        memory->of_warp[warp_index()] = of_warp;
    sync_block();
    return warp_extremes(memory->of_warp[lane_index() % BLOCK_WARPS]);
}

/* Of the ranked codes among each thread's first `held` items. */
DEVICE code_range tile_extremes(extremes_memory *memory, const sort_key *codes, int items, int held, key_order order)
{
    code_range own = empty_range();
    UNROLL
    for (int i = 0; i < items; i++) {
        const sort_key code = ranked_code(codes[i], order);
        own = i < held ? widened(own, code, code) : own;
    }
    return block_extremes(memory, own);
}
