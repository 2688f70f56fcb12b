/* Sorts a leaf on chip, at the same cost whatever the width of its keys: first into bins, and then within them. A leaf
 * whose bins are too full for that gets an LSD sort instead. */
#pragma once

#include "algorithms/hybrid/bins.h"
#include "algorithms/hybrid/windows.h"

/* Full bins are often just copies of one key. If not, a look at one key per thread usually shows it. */
DEVICE bool is_staged_in_order(const finish_memory *memory, uint32_t first, uint32_t size)
{
    const uint32_t glimpsed = first + thread_index() * size / BLOCK_THREADS;
    if (sync_block_any(memory->codes[glimpsed] > memory->codes[glimpsed + 1]))
        return false;
    bool falls = false;
    for (uint32_t place = first + thread_index(); place < first + size; place += BLOCK_THREADS)
        falls |= memory->codes[place] > memory->codes[place + 1];
    return !sync_block_any(falls);
}

DEVICE void decode_staged(finish_memory *memory, uint32_t first, uint32_t size, key_order order)
{
    for (uint32_t place = first + thread_index(); transforms_keys(order) && place < first + size;
         place += BLOCK_THREADS)
        memory->codes[place] = key_of_element(staged_element(memory, place), order);
}

/* Staged keys go out in whole quads, and only the ends are left to the threads. */
DEVICE void write_leaf_keys(sort_key *to, const finish_memory *memory, uint32_t first, uint32_t size)
{
    const uint32_t head = LESSER((QUAD_KEYS - first) % QUAD_KEYS, size), quads = (size - head) / QUAD_KEYS;
    send_quads((quad *)(to + head), (const quad *)&memory->codes[first + head], quads, BLOCK_THREADS);
    const uint32_t place = thread_index() + (thread_index() < head ? 0 : quads * QUAD_KEYS);
    if (place < size)
        to[place] = memory->codes[first + place];
}

/* Keys alone are already staged. */
DEVICE void sort_crowded(finish_memory *memory, const hybrid_args *args, const bucket *leaf)
{
    const uint32_t first = first_place(args, leaf);
    sort_key *staged = memory->codes + first;
    sort_on_chip(&memory->crowded, staged, memory->origins + (SHOWS_TIES ? first : 0), SHOWS_TIES,
                 SHOWS_TIES ? arrays_of(args, leaf).keys : staged, leaf->size, SHOWS_TIES && leaf->raw, LEAF_ITEMS,
                 args->task.order);
}

/* Follows stage_by_bins, and leaves the keys staged in order. */
DEVICE void sort_staged(finish_memory *memory, const hybrid_args *args, const bucket *leaf, uint32_t fullest)
{
    const key_order order = args->task.order;
    if (fullest > FULLEST_BIN) {
        const uint32_t first = first_place(args, leaf);
        const bool in_order = !SHOWS_TIES && is_staged_in_order(memory, first, leaf->size);
        if (in_order || !suits_windows(memory, fullest)) {
            if (!in_order)
                sort_crowded(memory, args, leaf);
            decode_staged(memory, first_place(args, leaf), leaf->size, order);
            return;
        }
        sort_seams(memory, first + leaf->size, fullest, order.mask);
    }
    if (HAS_VALUES && order.mask == KEY_MAX)
        sort_bins(memory, order, KEY_MAX);
    else
        sort_bins(memory, order, order.mask);
}

/* A leaf of one value is in order. Keys alone need not even be read. */
DEVICE void pass_leaf_through(sort_arrays to, sort_arrays from, const bucket *leaf, key_order order)
{
    if (!SHOWS_TIES) {
        for (uint32_t i = thread_index(); i < leaf->size; i += BLOCK_THREADS)
            to.keys[i] = decode_key(leaf->range.low, order);
        return;
    }
    sort_key keys[LEAF_ITEMS];
    sort_value values[LEAF_ITEMS];
    load_codes(keys, LEAF_ITEMS, from.keys, leaf->size, 0, leaf->raw, order);
    decode_all(keys, LEAF_ITEMS, order);
    store_keys(to.keys, keys, LEAF_ITEMS, leaf->size);
    if (HAS_VALUES) {
        load_values(values, LEAF_ITEMS, from.values, leaf->size, 0);
        store_values(to.values, values, LEAF_ITEMS, leaf->size);
    }
}

/* Holds a barrier. */
DEVICE void finish_leaf(finish_memory *memory, const hybrid_args *args, const bucket *leaf)
{
    const key_order order = args->task.order;
    if (leaf->range.low == leaf->range.high) {
        pass_leaf_through(output_arrays(args, leaf), arrays_of(args, leaf), leaf, order);
        sync_block();
        return;
    }
    sort_staged(memory, args, leaf, stage_by_bins(memory, args, leaf));

    const sort_arrays to = output_arrays(args, leaf);
    const uint32_t first = first_place(args, leaf);
    write_leaf_keys(to.keys, memory, first, leaf->size);
    if (HAS_VALUES) {
        await_sent_quads();
        write_values_by_origin(to.values, arrays_of(args, leaf).values, leaf->size, LEAF_ITEMS, memory->values,
                               memory->origins + first);
    }
}

/* Leaves differ in cost, so blocks take them as they come. The attempt went backwards, so the first are still in L2. */
DEVICE void finish_level(finish_memory *memory, const hybrid_args *args, uint32_t level)
{
    level_sizes *sizes = leaf_level(args, level);
    for (uint32_t index = block_index(); index < sizes->leaves; index = memory->next_leaf) {
        sync_block();
        if (thread_index() == BLOCK_THREADS - 1)
            memory->next_leaf = grid_blocks() + atomic_add(&sizes->leaves_taken, 1);
        finish_leaf(memory, args, &args->leaves[index]);
    }
    await_sent_quads();
}
