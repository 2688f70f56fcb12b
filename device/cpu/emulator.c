/* The scheduler: a few blocks are resident, and a random warp of a random block runs for a random while. */
#include "device/cpu/emulator.h"

#include "device/cpu/fiber.h"
#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LANES = 32,
    MAX_WARPS = 32,
    H100_MULTIPROCESSORS = 132,
    MOST_ATOMICS_IN_A_ROW = 400,
    /* Polls by the whole grid between two barriers or exits. A bounded wait stays far below it. */
    PATIENCE = 1 << 22,
};

typedef struct {
    fiber *fibers[LANES];
    uint32_t ready, arrived; /* lane masks */
    /* A lane may enter the next exchange while others still read the last, so two alternate. */
    emulator_lanes exchanges[2];
    unsigned phase;
} warp;

/* A bulk store that has been issued. It reads its source when the block waits for it, and writes when the block
 * finishes its bulk stores or the kernel ends.
 */
typedef struct late_store {
    struct late_store *next;
    uint32_t block;
    void *to;
    const void *from;
    size_t bytes;
    char data[];
} late_store;

typedef struct {
    warp warps[MAX_WARPS];
    void *shared;
    late_store *unread;
    uint32_t index, alive, arrived;
    uint32_t votes[2];
    bool starved;
    unsigned phase;
} block;

static struct {
    const device_kernel *kernel;
    device_grid grid;
    block blocks[EMULATOR_RESIDENT_BLOCKS], *block;
    warp *warp;
    late_store *unwritten;
    uint32_t running; /* how many blocks at once */
    uint32_t warps, at_grid_barrier, polls;
    uint32_t round, first_lane; /* the lanes of the running warp that have yet to take their turn, and who starts */
    bool downwards, yielded, scheduled;
    emulator_schedule schedule;
    uint64_t random, relaxed_loads;
} machine;

emulator_thread emulator_now;

static _Noreturn void fail(const char *what)
{
    fprintf(stderr, "emulator: %s in %s, block %" PRIu32 " (SORTBENCH_SCHEDULE=%" PRIu64 ")\n", what,
            machine.kernel->name, emulator_now.block, machine.schedule.seed);
    abort();
}

static uint32_t draw(uint32_t limit)
{
    machine.random = machine.random * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((machine.random >> 32) * limit >> 32);
}

static uint32_t own_lane_bit(void)
{
    return 1U << emulator_now.thread % LANES;
}

/* Hands on to the next lane of this round, or after the last to the scheduler. Going from lane to lane is several times
 * faster than going by the scheduler, because their stacks look alike and the processor predicts every return. */
static void run_next_lane(void)
{
    if (!machine.round) {
        fiber_switch(NULL);
        return;
    }
    const uint32_t ahead = machine.round & (UINT32_MAX << machine.first_lane), lanes = ahead ? ahead : machine.round;
    const uint32_t lane = (uint32_t)(machine.downwards ? LANES - 1 - __builtin_clz(lanes) : __builtin_ctz(lanes));
    machine.round &= ~(1U << lane);
    emulator_now.thread = emulator_now.thread / LANES * LANES + lane;
    fiber_switch(machine.warp->fibers[lane]);
}

static void sleep_until_woken(void)
{
    machine.warp->ready &= ~own_lane_bit();
    run_next_lane();
}

static void wake_block(block *sleeper)
{
    for (uint32_t i = 0; i < machine.warps; i++)
        sleeper->warps[i].ready = UINT32_MAX;
    machine.polls = 0;
}

const emulator_lanes *emulator_exchange(uint32_t value)
{
    warp *own = machine.warp;
    emulator_lanes *lanes = &own->exchanges[own->phase];
    lanes->values[emulator_now.thread % LANES] = value;
    lanes->nonzero = (own->arrived ? lanes->nonzero : 0) | (value ? own_lane_bit() : 0);
    own->arrived |= own_lane_bit();
    if (own->arrived != UINT32_MAX) {
        sleep_until_woken();
        return lanes;
    }
    own->arrived = 0;
    own->phase ^= 1;
    own->ready = UINT32_MAX;
    return lanes;
}

/* Not instrumented, so that the comparison stays a few vector instructions under the sanitizers too. */
__attribute__((no_sanitize("address", "undefined"))) uint32_t emulator_match(uint32_t value)
{
    static const uint32_t lane_bits[LANES] = {
#define EIGHT_FROM(bit) (bit), (bit) << 1, (bit) << 2, (bit) << 3, (bit) << 4, (bit) << 5, (bit) << 6, (bit) << 7
        EIGHT_FROM(1U), EIGHT_FROM(1U << 8), EIGHT_FROM(1U << 16), EIGHT_FROM(1U << 24)};
    const emulator_lanes *lanes = emulator_exchange(value);
    uint32_t peers = 0;
    for (int lane = 0; lane < LANES; lane++)
        peers |= lane_bits[lane] & -(uint32_t)(lanes->values[lane] == value);
    return peers;
}

uint32_t emulator_barrier(bool vote)
{
    block *own = machine.block;
    const unsigned phase = own->phase;
    own->votes[phase] = (own->arrived ? own->votes[phase] : 0) + vote;
    if (++own->arrived == machine.kernel->threads) {
        own->arrived = 0;
        own->phase ^= 1;
        own->starved = machine.schedule.starve_first_block && own->index == 0;
        wake_block(own);
        emulator_yield(); /* the last thread to arrive must not always be the first to leave */
    } else {
        sleep_until_woken();
    }
    return own->votes[phase];
}

void emulator_grid_barrier(void)
{
    if (machine.grid.kind != GRID_COOPERATIVE)
        fail("sync_grid outside a GRID_COOPERATIVE launch");
    if (++machine.at_grid_barrier < machine.grid.blocks * machine.kernel->threads) {
        sleep_until_woken();
        return;
    }
    machine.at_grid_barrier = 0;
    for (size_t i = 0; i < machine.grid.blocks; i++)
        wake_block(&machine.blocks[i]);
    emulator_yield();
}

void emulator_yield(void)
{
    if (++machine.polls > PATIENCE)
        fail("a wait that never ends");
    machine.yielded = true;
    run_next_lane();
}

uint32_t emulator_load_relaxed(const uint32_t *word)
{
    machine.relaxed_loads++;
    emulator_yield();
    return *word;
}

void emulator_preempt(void)
{
    emulator_now.atomics_left = 1 + draw(MOST_ATOMICS_IN_A_ROW);
    machine.yielded = true;
    run_next_lane();
}

void emulator_bulk_store(void *to, const void *from, size_t bytes)
{
    if (((uintptr_t)to | (uintptr_t)from) % 16 != 0)
        fail("a bulk store that is not aligned to 16 bytes");
    late_store *store = malloc(sizeof *store + bytes);
    if (!store)
        fail("no memory for a bulk store");
    *store = (late_store){machine.block->unread, machine.block->index, to, from, bytes};
    machine.block->unread = store;
    if (draw(4) == 0) { /* or it may be done at once */
        memcpy(to, from, bytes);
        store->bytes = 0;
    }
}

void emulator_wait_bulk_store(void)
{
    for (late_store *store; (store = machine.block->unread);) {
        memcpy(store->data, store->from, store->bytes);
        machine.block->unread = store->next;
        store->next = machine.unwritten;
        machine.unwritten = store;
    }
}

static void write_late_stores(const block *only)
{
    for (late_store **link = &machine.unwritten, *store; (store = *link);) {
        if (only && store->block != only->index) {
            link = &store->next;
            continue;
        }
        memcpy(store->to, store->data, store->bytes);
        *link = store->next;
        free(store);
    }
}

void emulator_finish_bulk_stores(void)
{
    emulator_wait_bulk_store();
    write_late_stores(machine.block);
}

/* As on a chip, the same operands always give the same quotient. */
float emulator_fast_divide(float dividend, float divisor)
{
    uint32_t bits;
    memcpy(&bits, &divisor, sizeof bits);
    const uint32_t mantissa = bits << 9, error = (uint32_t)((mantissa + machine.schedule.seed) % 3);
    const float quotient = dividend / divisor;
    return mantissa == 0 || quotient == 0 || error == 0 ? quotient
                                                        : nextafterf(quotient, error == 1 ? 0 : 2 * quotient);
}

static void thread_main(void)
{
    for (;;) {
        machine.kernel->entry();
        if (--machine.block->alive == 0 && machine.block->unread)
            fail("a block that ends without waiting for its bulk store");
        machine.polls = 0;
        sleep_until_woken();
    }
}

static void start_block(block *slot, uint32_t index)
{
    slot->index = index;
    slot->alive = machine.kernel->threads;
    slot->starved = false;
    static const unsigned char junk[] = {0xCD, 0xCD, 0, 0xFF};
    memset(slot->shared, junk[draw(LENGTH_OF(junk))], machine.kernel->shared_bytes);
    for (uint32_t i = 0; i < machine.warps; i++)
        for (int lane = 0; lane < LANES && !slot->warps[i].fibers[LANES - 1]; lane++)
            slot->warps[i].fibers[lane] = fiber_create(thread_main);
    wake_block(slot);
}

/* Runs one warp until it blocks or polls. Running far ahead of the others is what exposes a missing barrier. */
static bool run_some_warp(block *slot)
{
    const uint32_t first = draw(machine.warps);
    for (uint32_t i = 0; i < machine.warps; i++) {
        const uint32_t index = (first + i) % machine.warps;
        warp *chosen = &slot->warps[index];
        if (!chosen->ready)
            continue;
        machine.block = slot;
        machine.warp = chosen;
        emulator_now.block = slot->index;
        emulator_now.shared = slot->shared;
        emulator_now.thread = index * LANES;
        machine.first_lane = draw(LANES);
        machine.downwards = draw(2);
        for (machine.yielded = false; chosen->ready && !machine.yielded;) {
            machine.round = chosen->ready;
            run_next_lane();
        }
        return true;
    }
    return false;
}

static bool run_some_block(bool starved)
{
    const block *first_block = &machine.blocks[0];
    const bool head_start = machine.schedule.starve_first_block && first_block->index == 0 && !first_block->starved;
    const uint32_t first = head_start ? 0 : draw(EMULATOR_RESIDENT_BLOCKS);
    for (uint32_t i = 0; i < EMULATOR_RESIDENT_BLOCKS; i++) {
        block *slot = &machine.blocks[(first + i) % EMULATOR_RESIDENT_BLOCKS];
        if (slot->alive && slot->starved == starved && run_some_warp(slot))
            return true;
    }
    return false;
}

static void run_grid(void)
{
    /* A prime above any grid's size steps through all its blocks. */
    static const uint64_t steps[] = {1, 1, 2147483659, 4294967291};
    const bool in_order = machine.schedule.starve_first_block;
    const uint64_t step = in_order ? 1 : steps[draw(LENGTH_OF(steps))],
                   first = in_order ? 0 : draw(2) * draw((uint32_t)machine.grid.blocks);
    for (uint32_t started = 0;;) {
        bool any_alive = false;
        for (uint32_t i = 0; i < machine.running; i++) {
            if (!machine.blocks[i].alive && started < machine.grid.blocks)
                start_block(&machine.blocks[i], (uint32_t)((first + step * started++) % machine.grid.blocks));
            any_alive |= machine.blocks[i].alive > 0;
        }
        if (!any_alive)
            return;
        if (!run_some_block(false) && !run_some_block(true))
            fail("threads wait at a barrier or warp operation that others never reach");
    }
}

void emulator_set_schedule(emulator_schedule schedule)
{
    machine.schedule = schedule;
    machine.random = schedule.seed;
    machine.scheduled = true;
}

unsigned emulator_multiprocessors(void)
{
    return machine.schedule.multiprocessors ? machine.schedule.multiprocessors : H100_MULTIPROCESSORS;
}

uint64_t emulator_relaxed_loads(void)
{
    return machine.relaxed_loads;
}

/* The most, half of the time, and always where a schedule needs blocks to meet. */
static uint32_t draw_blocks(void)
{
    const bool most = machine.schedule.starve_first_block || machine.schedule.one_block_at_a_time || draw(2);
    return most ? EMULATOR_RESIDENT_BLOCKS : 1 + draw(EMULATOR_RESIDENT_BLOCKS - 1);
}

void emulator_run(const device_kernel *kernel, device_grid grid, const void *args)
{
    static pthread_mutex_t one_at_a_time = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&one_at_a_time);
    if (!machine.scheduled) {
        const char *seed = getenv("SORTBENCH_SCHEDULE");
        emulator_set_schedule((emulator_schedule){.seed = seed ? strtoull(seed, NULL, 10) : 1});
    }
    const size_t resident = grid.kind == GRID_EXACT ? grid.blocks : draw_blocks();
    grid.blocks = LESSER(grid.blocks, resident);
    machine.running = grid.kind == GRID_COOPERATIVE          ? (uint32_t)grid.blocks
                      : machine.schedule.one_block_at_a_time ? 1
                                                             : draw_blocks();
    machine.kernel = kernel;
    machine.grid = grid;
    machine.warps = kernel->threads / LANES;
    emulator_now = (emulator_thread){.blocks = (uint32_t)grid.blocks, .args = args, .atomics_left = 1};
    if (kernel->threads % LANES != 0 || machine.warps == 0 || machine.warps > MAX_WARPS)
        fail("a block that is not 1 to 32 whole warps");

    /* Allocations of the exact size let AddressSanitizer see an overrun. */
    for (int i = 0; i < EMULATOR_RESIDENT_BLOCKS; i++)
        if (posix_memalign(&machine.blocks[i].shared, 16, kernel->shared_bytes) != 0)
            fail("too little host memory for shared memory");
    run_grid();
    write_late_stores(NULL);
    for (int i = 0; i < EMULATOR_RESIDENT_BLOCKS; i++)
        free(machine.blocks[i].shared);
    pthread_mutex_unlock(&one_at_a_time);
}
