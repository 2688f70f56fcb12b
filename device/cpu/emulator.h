/* Runs a kernel's threads as fibers, in an order drawn from a seed. It is sequentially consistent, so it finds missing
 * barriers and order-dependent results, but not missing fences. */
#pragma once

#include "device/queue.h"

enum { EMULATOR_RESIDENT_BLOCKS = 4 };

typedef struct {
    uint64_t seed;
    /* Block 0 starts first, stops at its first barrier, and goes on only when no other block can. */
    bool starve_first_block;
} emulator_schedule;

/* The default seed is SORTBENCH_SCHEDULE from the environment, or 1. */
void emulator_set_schedule(emulator_schedule schedule);

/* Aborts with a message on a deadlock, a divergent barrier or a wait that never ends. */
void emulator_run(const device_kernel *kernel, device_grid grid, const void *args);

/* The rest is for the dialect. */
typedef struct {
    uint32_t thread, block, blocks;
    const void *args;
    void *shared;
} emulator_thread;

typedef struct {
    uint32_t values[32];
    uint32_t nonzero;
} emulator_lanes;

extern emulator_thread emulator_now;

/* Waits for the whole warp. The result holds until this lane's next warp operation. */
const emulator_lanes *emulator_exchange(uint32_t value);
uint32_t emulator_match(uint32_t value);
bool emulator_barrier(bool vote);
void emulator_grid_barrier(void);
void emulator_yield(void);
