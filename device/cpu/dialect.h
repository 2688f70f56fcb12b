/* The kernel dialect on the emulator, which is also its definition. */
#pragma once

#include "device/cpu/emulator.h"

#define DEVICE static inline
#define UNROLL
#define NO_UNROLL

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */
#define KERNEL_ENTRY(name, threads, blocks_per_sm, args_type, shared_type)                      \
    static void name(void)                                                                      \
    {                                                                                           \
        name##_body(*(const args_type *)emulator_now.args, (shared_type *)emulator_now.shared); \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

DEVICE uint32_t thread_index(void)
{
    return emulator_now.thread;
}

DEVICE uint32_t block_index(void)
{
    return emulator_now.block;
}

DEVICE uint32_t grid_blocks(void)
{
    return emulator_now.blocks;
}

DEVICE void sync_warp(void)
{
    emulator_exchange(0);
}

DEVICE void sync_block(void)
{
    emulator_barrier(false);
}

/* A barrier that also tells whether any thread of the block voted true. */
DEVICE bool sync_block_any(bool vote)
{
    return emulator_barrier(vote) > 0;
}

/* The same, for how many did. */
DEVICE uint32_t sync_block_count(bool vote)
{
    return emulator_barrier(vote);
}

DEVICE uint32_t warp_ballot(bool vote)
{
    return emulator_exchange(vote)->nonzero;
}

DEVICE uint32_t shuffle(uint32_t value, uint32_t lane)
{
    return emulator_exchange(value)->values[lane % WARP_LANES];
}

DEVICE uint32_t shuffle_xor(uint32_t value, uint32_t distance)
{
    return shuffle(value, thread_index() ^ distance);
}

/* A lane with no source keeps its own value. */
DEVICE uint32_t shuffle_up(uint32_t value, uint32_t distance)
{
    const uint32_t lane = thread_index() % WARP_LANES;
    return shuffle(value, lane >= distance ? lane - distance : lane);
}

DEVICE uint32_t shuffle_down(uint32_t value, uint32_t distance)
{
    const uint32_t lane = thread_index() % WARP_LANES;
    return shuffle(value, lane + distance < WARP_LANES ? lane + distance : lane);
}

/* The lanes whose value agrees with this lane's in the low `bits` bits. */
DEVICE uint32_t warp_match(uint32_t value, int bits)
{
    return emulator_match(value & ((1U << bits) - 1));
}

DEVICE uint32_t warp_sum(uint32_t value)
{
    const emulator_lanes *lanes = emulator_exchange(value);
    uint32_t sum = 0;
    for (int lane = 0; lane < WARP_LANES; lane++)
        sum += lanes->values[lane];
    return sum;
}

DEVICE uint32_t warp_max(uint32_t value)
{
    const emulator_lanes *lanes = emulator_exchange(value);
    for (int lane = 0; lane < WARP_LANES; lane++)
        value = GREATER(value, lanes->values[lane]);
    return value;
}

DEVICE uint32_t warp_or(uint32_t bits)
{
    const emulator_lanes *lanes = emulator_exchange(bits);
    for (int lane = 0; lane < WARP_LANES; lane++)
        bits |= lanes->values[lane];
    return bits;
}

/* Atomics take effect in any order, so now and then another thread gets in first. */
DEVICE void emulator_contend(void)
{
    if (--emulator_now.atomics_left == 0)
        emulator_preempt();
}

DEVICE uint32_t atomic_add(uint32_t *word, uint32_t amount)
{
    emulator_contend();
    return (*word += amount) - amount;
}

DEVICE uint64_t atomic_add_64(uint64_t *word, uint64_t amount)
{
    emulator_contend();
    return (*word += amount) - amount;
}

DEVICE uint32_t atomic_or(uint32_t *word, uint32_t bits)
{
    emulator_contend();
    const uint32_t before = *word;
    *word |= bits;
    return before;
}

DEVICE uint32_t atomic_max(uint32_t *word, uint32_t value)
{
    emulator_contend();
    const uint32_t before = *word;
    *word = GREATER(before, value);
    return before;
}

/* Blocks signal each other through single global words, with relaxed order: a word must carry its whole message. */
DEVICE void store_relaxed(uint32_t *word, uint32_t value)
{
    emulator_yield();
    *word = value;
}

DEVICE void atomic_cas(uint32_t *word, uint32_t expected, uint32_t value)
{
    emulator_yield();
    if (*word == expected)
        *word = value;
}

DEVICE uint32_t load_relaxed(const uint32_t *word)
{
    return emulator_load_relaxed(word);
}

DEVICE uint32_t count_ones(uint32_t bits)
{
    return (uint32_t)__builtin_popcount(bits);
}

DEVICE uint32_t bit_length(uint32_t bits)
{
    return bits ? 32 - (uint32_t)__builtin_clz(bits) : 0;
}

DEVICE uint32_t reverse_bits(uint32_t bits)
{
    uint32_t reversed = 0;
    for (int bit = 0; bit < 32; bit++)
        reversed = reversed << 1 | (bits >> bit & 1);
    return reversed;
}

DEVICE uint32_t byte_of(uint32_t word, uint32_t index)
{
    return word >> 8 * index & 0xFF;
}

DEVICE uint32_t half_of_word(uint32_t word, bool high)
{
    return high ? word >> 16 : word & 0xFFFF;
}

/* A word from the low halves of two. */
DEVICE uint32_t join_halves(uint32_t low, uint32_t high)
{
    return (low & 0xFFFF) | high << 16;
}

DEVICE uint32_t add_if_less_64(uint32_t sum, uint32_t amount, uint64_t a, uint64_t b)
{
    return a < b ? sum + amount : sum;
}

DEVICE uint32_t add_if_less(uint32_t sum, uint32_t amount, uint32_t a, uint32_t b)
{
    return add_if_less_64(sum, amount, a, b);
}

DEVICE uint32_t multiply_high(uint32_t a, uint32_t b)
{
    return (uint32_t)((uint64_t)a * b >> 32);
}

/* Returns a pointer to global memory unchanged. The compiler then offsets it as it stands, instead of working out each
 * address from the pointer's parts. */
DEVICE void *opaque_pointer(void *global)
{
    return global;
}

/* Only a hint that it will be loaded soon. */
DEVICE void prefetch_to_l2(const void *global)
{
    (void)global;
}

/* The whole block sends vectors from shared to global memory, once all its threads have written them. The copy may go
 * on in the background: the source must stay as it is, and the block alive, until after wait_bulk_store and a barrier.
 */
DEVICE void bulk_store(vec4 *to, const vec4 *from, uint32_t count, uint32_t threads)
{
    (void)threads;
    sync_block();
    if (thread_index() == 0 && count > 0)
        emulator_bulk_store(to, from, count * sizeof *to);
}

DEVICE void wait_bulk_store(void)
{
    if (thread_index() == 0)
        emulator_wait_bulk_store();
}

/* Waits until the block's bulk stores are also written, so that a grid barrier makes them visible. */
DEVICE void finish_bulk_stores(void)
{
    if (thread_index() == 0)
        emulator_finish_bulk_stores();
}

DEVICE uint32_t float_bits(float value)
{
    uint32_t bits;
    __builtin_memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Right to two units in the last place, and exact for a divisor that is a power of two. */
DEVICE float fast_divide(float dividend, float divisor)
{
    return emulator_fast_divide(dividend, divisor);
}
