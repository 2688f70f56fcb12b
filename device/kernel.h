/* The kernel dialect: C that compiles both with nvcc and against the emulator.
 *
 *     KERNEL(name, threads, blocks_per_sm, args_type, shared_type) { ... uses `args` and `shared` ... }
 *     launch_name(&queue, grid_of(blocks, GRID_EXACT), args);
 *
 * Warp operations always involve all 32 lanes. cpu/dialect.h gives the plain meaning of every operation. */
#pragma once

#include "device/queue.h"

enum {
    WARP_LANES = 32,
    /* The most that a block gets on sm_75. Every kernel fits in it, so one tuning runs on every supported GPU. */
    SHARED_LIMIT = 64 * 1024,
};

typedef struct {
    char unused;
} no_shared;

typedef struct {
    alignas(16) uint32_t word[4];
} vec4;

#ifdef __CUDACC__
#include "device/cuda/dialect.h"
#else
#include "device/cpu/dialect.h"
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */
#define KERNEL(name, threads, blocks_per_sm, args_type, shared_type)                              \
    static_assert(sizeof(shared_type) <= SHARED_LIMIT, #name " needs too much shared memory");    \
    DEVICE void name##_body(const args_type args, shared_type *shared);                           \
    KERNEL_ENTRY(name, threads, blocks_per_sm, args_type, shared_type)                            \
    static void launch_##name(device_queue *queue, device_grid grid, args_type args)              \
    {                                                                                             \
        const device_kernel kernel = {#name, (void (*)(void))name, threads, sizeof(shared_type)}; \
        device_launch(queue, &kernel, grid, &args);                                               \
    }                                                                                             \
    DEVICE void name##_body(const args_type args, __attribute__((unused)) shared_type *shared)
/* NOLINTEND(bugprone-macro-parentheses) */

DEVICE uint32_t lane_index(void)
{
    return thread_index() % WARP_LANES;
}

DEVICE uint32_t warp_index(void)
{
    return thread_index() / WARP_LANES;
}

/* The mask of the lanes before this one. */
DEVICE uint32_t lanes_before(void)
{
    return (1U << lane_index()) - 1;
}

DEVICE uint32_t count_ones_64(uint64_t bits)
{
    return count_ones((uint32_t)bits) + count_ones((uint32_t)(bits >> 32));
}

DEVICE uint64_t shuffle_xor_64(uint64_t value, uint32_t distance)
{
    const uint64_t high = shuffle_xor((uint32_t)(value >> 32), distance);
    return high << 32 | shuffle_xor((uint32_t)value, distance);
}

/* A zero that the compiler cannot see through. What derives from it is computed again, not held in registers. */
DEVICE uint32_t opaque_zero(void)
{
    return shuffle(lane_index(), 0);
}
