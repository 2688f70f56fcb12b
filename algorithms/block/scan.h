/* Prefix sums across a warp and a block. */
#pragma once

#include "algorithms/tuning.h"

typedef struct {
    alignas(16) uint32_t warp_sums[BLOCK_WARPS];
} scan_memory;

typedef struct {
    uint32_t before, total;
} scan_result;

DEVICE uint32_t warp_inclusive_sum(uint32_t value)
{
    UNROLL
    for (uint32_t distance = 1; distance < WARP_LANES; distance *= 2) {
        const uint32_t earlier = shuffle_up(value, distance);
        if (lane_index() >= distance)
            value += earlier;
    }
    return value;
}

/* Holds one barrier. The caller puts another before `memory` is used again. */
DEVICE scan_result block_scan(scan_memory *memory, uint32_t value)
{
    const uint32_t inclusive = warp_inclusive_sum(value);
    if (lane_index() == WARP_LANES - 1)
        memory->warp_sums[warp_index()] = inclusive;
    sync_block();
    scan_result result = {inclusive - value, 0};
    UNROLL
    for (uint32_t warp = 0; warp < BLOCK_WARPS; warp++) {
        const uint32_t sum = memory->warp_sums[warp];
        result.before += warp < warp_index() ? sum : 0;
        result.total += sum;
    }
    return result;
}

/* The sum of the earlier threads' values, for counts of keys. Leaves `memory` free for use. */
DEVICE uint64_t block_sum_before_64(scan_memory *memory, uint64_t value)
{
    enum { LOW_BITS = 20 }; /* the low parts of a block's values cannot overflow 32 bits */
    const uint64_t low = block_scan(memory, (uint32_t)value & ((1U << LOW_BITS) - 1)).before;
    sync_block();
    const uint64_t high = block_scan(memory, (uint32_t)(value >> LOW_BITS)).before;
    sync_block();
    return (high << LOW_BITS) + low;
}
