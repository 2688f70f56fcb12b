/* Phase 1 of the counting sort: each group of blocks counts a stretch of the keys in shared memory.
 *
 * Every count is an atomic addition of 1 whose result is unused. From sm_80 on, lanes that make one on the same word
 * share a single access, so repeated keys cost no more than distinct ones. Narrower counters would lose that.
 *
 *   8 bits    A group is one block. Each lane has a column of counters, and so a bank, to itself.
 *   16 bits   65536 counters do not fit in a block. A group is four blocks that read the same keys at the same time,
 *             three of them from L2, and each counts a quarter of the possible keys. */
#pragma once

#include "algorithms/primitives/tile.h"

enum { QUARTERS = 4, QUARTER_COUNTERS = (1 << 16) / QUARTERS };

typedef union {
    alignas(16) uint32_t columns[1 << 8][WARP_LANES];
    uint32_t quarter[QUARTER_COUNTERS];
} counter_memory;

HOST_DEVICE uint32_t blocks_per_group(uint32_t key_bytes)
{
    return key_bytes == 1 ? 1 : QUARTERS;
}

/* A bijection on each half of a word. The low 2 bits of the result pick the quarter and the next 5 the bank, so both
 * depend on high bits too: real keys often have constant low ones. */
DEVICE uint32_t fold_halves(uint32_t halves)
{
    return halves ^ (halves >> 7 & 0x01FF01FF);
}

/* Where a group's histogram holds the count of a key. */
DEVICE uint32_t counter_of_key(uint32_t key, uint32_t key_bytes)
{
    return key_bytes == 1 ? key : fold_halves(key) % QUARTERS * QUARTER_COUNTERS + fold_halves(key) / QUARTERS;
}

/* Counts the lowest `keys` keys of a word. */
DEVICE void count_word(counter_memory *memory, uint32_t word, uint32_t keys, uint32_t key_bytes, uint32_t quarter)
{
    const uint32_t halves = fold_halves(word) ^ quarter * 0x10001;
    UNROLL
    for (uint32_t i = 0; i < keys; i++) {
        if (key_bytes == 1)
            atomic_add(&memory->columns[byte_of(word, i)][lane_index()], 1);
        else if (!(halves & (QUARTERS - 1) << 16 * i)) /* then the half is its counter's offset in bytes */
            atomic_add((uint32_t *)((char *)memory->quarter + half_of_word(halves, i)), 1);
    }
}

DEVICE void count_vectors(counter_memory *memory, const vec4 *vectors, uint32_t size, uint32_t key_bytes,
                          uint32_t quarter)
{
    enum { BATCH = TUNED(4, 2) };
    vec4 next[BATCH];
    UNROLL
    for (uint32_t i = 0; i < BATCH; i++)
        next[i] = vectors[LESSER(thread_index() + i * BLOCK_THREADS, size - 1)];
    NO_UNROLL
    for (uint32_t first = thread_index(); first < size; first += BATCH * BLOCK_THREADS) {
        UNROLL
        for (uint32_t i = 0; i < BATCH; i++) {
            const vec4 loaded = next[i];
            if (first + (BATCH + i) * BLOCK_THREADS < size)
                next[i] = vectors[first + (BATCH + i) * BLOCK_THREADS];
            if (first + i * BLOCK_THREADS >= size)
                break;
            UNROLL
            for (int word = 0; word < 4; word++)
                count_word(memory, loaded.word[word], 4 / key_bytes, key_bytes, quarter);
        }
    }
}

DEVICE size_t bytes_to_boundary(const uint8_t *address, size_t unit)
{
    return (0 - (uintptr_t)address) % unit;
}

/* Counts the keys in `bytes` bytes, which are under 2^32 keys. They need only their own alignment. */
DEVICE void count_stretch(counter_memory *memory, const uint8_t *start, size_t bytes, uint32_t key_bytes,
                          uint32_t quarter)
{
    const size_t head = LESSER(bytes_to_boundary(start, sizeof(vec4)), bytes);
    const uint32_t vectors = (uint32_t)((bytes - head) / sizeof(vec4));
    if (vectors)
        count_vectors(memory, (const vec4 *)(start + head), vectors, key_bytes, quarter);
    const size_t nth = thread_index() * key_bytes, loose = nth < head ? nth : nth + vectors * sizeof(vec4);
    if (loose < bytes)
        count_word(memory, key_bytes == 1 ? start[loose] : *(const uint16_t *)(start + loose), 1, key_bytes, quarter);
}

/* One block's part of its group's histogram. Leaves `memory` free for use. */
DEVICE void write_histogram(uint32_t *histogram, counter_memory *memory, const uint8_t *start, size_t bytes,
                            uint32_t key_bytes, uint32_t quarter)
{
    clear_shared(memory, key_bytes == 1 ? sizeof memory->columns : sizeof memory->quarter);
    sync_block();
    count_stretch(memory, start, bytes, key_bytes, quarter);
    sync_block();
    if (key_bytes == 1) {
        enum { EACH = LENGTH_OF(memory->columns) / BLOCK_WARPS };
        uint32_t own = 0;
        UNROLL
        for (uint32_t i = 0; i < EACH; i++) {
            const uint32_t sum = warp_sum(memory->columns[warp_index() * EACH + i][lane_index()]);
            own = lane_index() == i ? sum : own;
        }
        if (lane_index() < EACH)
            histogram[warp_index() * EACH + lane_index()] = own;
    } else {
        UNROLL
        for (uint32_t first = 0; first < QUARTER_COUNTERS / 4; first += BLOCK_THREADS)
            ((vec4 *)(histogram + quarter * QUARTER_COUNTERS))[first + thread_index()] =
                ((const vec4 *)memory->quarter)[first + thread_index()];
    }
    sync_block();
}
