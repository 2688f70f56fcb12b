/* Runs a kernel's threads as fibers, in an order drawn from a seed. It is sequentially consistent, so it finds missing
 * barriers and order-dependent results, but not missing fences.
 *
 * The seed also draws what else a GPU does not promise: how large a resident grid is, how many of its blocks run at
 * once, in which order they start, where atomics interleave, when a bulk store reads and writes, what shared memory
 * holds at first, and the last bit of a fast division. */
#pragma once

#include "device/queue.h"

enum { EMULATOR_RESIDENT_BLOCKS = 4 }; /* at the most */

typedef struct {
    uint64_t seed;
    /* Block 0 starts first, stops at its first barrier, and goes on only when no other block can. */
    bool starve_first_block;
    /* Blocks run one after another, as when other work holds the SMs, unless their launch is cooperative. */
    bool one_block_at_a_time;
    /* What device_multiprocessors reports, which steers only the host's choices; 0 for an H100's. */
    unsigned multiprocessors;
} emulator_schedule;

/* The default seed is SORTBENCH_SCHEDULE from the environment, or 1. */
void emulator_set_schedule(emulator_schedule schedule);

/* Aborts with a message on a deadlock, a divergent barrier or a wait that never ends. */
void emulator_run(const device_kernel *kernel, device_grid grid, const void *args);

unsigned emulator_multiprocessors(void);

/* How many relaxed loads all kernels have made so far, which shows how long blocks waited for each other. */
uint64_t emulator_relaxed_loads(void);

/* The rest is for the dialect. */
typedef struct {
    uint32_t thread, block, blocks;
    const void *args;
    void *shared;
    uint32_t atomics_left; /* until the running thread is preempted */
} emulator_thread;

typedef struct {
    uint32_t values[32];
    uint32_t nonzero;
} emulator_lanes;

extern emulator_thread emulator_now;

/* Waits for the whole warp. The result holds until this lane's next warp operation. */
const emulator_lanes *emulator_exchange(uint32_t value);
uint32_t emulator_match(uint32_t value);
uint32_t emulator_barrier(bool vote);
void emulator_grid_barrier(void);
void emulator_yield(void);
uint32_t emulator_load_relaxed(const uint32_t *word);
void emulator_preempt(void);
void emulator_bulk_store(void *to, const void *from, size_t bytes);
void emulator_wait_bulk_store(void);
void emulator_finish_bulk_stores(void);
float emulator_fast_divide(float dividend, float divisor);
