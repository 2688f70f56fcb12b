/* Reductions of radix keys across a block: the least, the greatest, and the bits that any has set. */
#pragma once

#include "algorithms/primitives/order.h"
#include "algorithms/primitives/tile.h"

/* Empty when `low` is above `high`. */
typedef struct {
    sort_key low, high;
} key_range;

typedef struct {
    key_range of_warp[BLOCK_WARPS];
} extremes_memory;

DEVICE key_range empty_range(void)
{
    const key_range empty = {KEY_MAX, 0};
    return empty;
}

DEVICE key_range widened(key_range range, sort_key low, sort_key high)
{
    const key_range wider = {LESSER(range.low, low), GREATER(range.high, high)};
    return wider;
}

DEVICE sort_key warp_greatest(sort_key radix_key)
{
    if (KEY_BITS == 32)
        return warp_max((uint32_t)radix_key);
    const uint32_t own_high = (uint32_t)((uint64_t)radix_key >> 32), high = warp_max(own_high);
    return (sort_key)((uint64_t)high << 32 | warp_max(own_high == high ? (uint32_t)radix_key : 0));
}

DEVICE sort_key warp_or_key(sort_key bits)
{
    const uint64_t high = KEY_BITS == 64 ? warp_or((uint32_t)((uint64_t)bits >> 32)) : 0;
    return (sort_key)(high << 32 | warp_or((uint32_t)bits));
}

/* The bits that are set in any thread's. `of_warp` is shared memory. Holds a barrier. */
DEVICE sort_key block_or(sort_key of_warp[BLOCK_WARPS], sort_key bits)
{
    bits = warp_or_key(bits);
    if (lane_index() == 0)
        of_warp[warp_index()] = bits;
    sync_block();
    return warp_or_key(of_warp[lane_index() % BLOCK_WARPS]);
}

DEVICE key_range warp_extremes(key_range own)
{
    const key_range whole = {(sort_key)~warp_greatest(~own.low), warp_greatest(own.high)};
    return whole;
}

/* What block_extremes last returned. */
DEVICE key_range last_extremes(const extremes_memory *memory)
{
    return warp_extremes(memory->of_warp[lane_index() % BLOCK_WARPS]);
}

/* Holds one barrier. The caller puts another before `memory` is used again. */
DEVICE key_range block_extremes(extremes_memory *memory, key_range own)
{
    const key_range of_warp = warp_extremes(own);
    if (lane_index() == 0)
        memory->of_warp[warp_index()] = of_warp;
    sync_block();
    return last_extremes(memory);
}
