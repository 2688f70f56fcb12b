/* The local sort: a block loads a leaf, sorts it on chip, and writes it to its place in the output. Values stay with
 * their threads meanwhile, and each key carries the slot that it came from. `raw` is a constant where it is used. */
#pragma once

#include "algorithms/hybrid/sort_on_chip.h"
#include "algorithms/hybrid/staged.h"

typedef struct {
    piece_source from;
    job_arrays to;
    job_arrays unsorted; /* gets the buckets that overflow. It is the output, but with keys even if that takes none */
    key_order order;
} leaf_args;

/* What a thread holds for each value during the sort: the value, or if that takes two registers, where it lies. */
enum { HOLDS_VALUES = VALUE_BITS == 32 };

/* `held` may be NULL. The caller puts a barrier before it stages anything. */
DEVICE void load_leaf(sort_key *keys, uint32_t *held, leaf_memory *memory, const leaf_args *args, const piece *work,
                      const block_rows *rows, bool raw)
{
    if (raw) {
        const job_arrays stretch = job_arrays_from(args->from.arrays, work->source);
        load_stretch_keys(keys, stretch, rows, RUN_KEYS, LEAF_GROUP);
        if (HOLDS_VALUES && held)
            load_stretch_values((sort_value *)held, stretch, rows, RUN_KEYS, LEAF_GROUP);
        to_radix_keys(keys, RUN_KEYS, true, args->order);
        wait_bulk_store();
        return;
    }
    map_runs(&memory->gather, memory->shifts, &args->from, work, rows);
    gather_cursor cursor = begin_gather(&memory->gather, memory->shifts, &args->from, rows);
    FOR_LEAF_ROWS (i, rows) {
        const sort_arrays item = next_item(&cursor, i);
        if (is_padding(rows, i))
            continue;
        keys[i] = *item.keys;
        if (HAS_VALUES && held)
            held[i] = HOLDS_VALUES ? (uint32_t)*item.values : (uint32_t)*cursor.shift + slot_of(rows, i);
        if (HAS_VALUES && held && !HOLDS_VALUES)
            prefetch_to_l2(item.values);
    }
    if (rows->padded) {
        const sort_key any = shuffle_key(keys[0], 0);
        FOR_LEAF_ROWS (i, rows)
            keys[i] = is_padding(rows, i) ? any : keys[i];
    }
}

/* Stages keys in the order in which they were loaded. Begins and ends in a barrier. */
DEVICE void stage_in_order(leaf_memory *memory, const sort_key *keys, uint32_t size, uint32_t first)
{
    sync_block();
    const block_rows rows = rows_of(size, LEAF_GROUP);
    FOR_LEAF_ROWS (i, &rows) {
        const network_element element = {keys[i], slot_of(&rows, i)};
        stage_element(memory, first + slot_of(&rows, i), element, NEEDS_STABLE);
    }
    sync_block();
}

/* Replaces the staged keys, which have lost bits, by the loaded ones. Begins and ends in a barrier. */
DEVICE void restore_keys(leaf_memory *memory, sort_key *keys, const block_rows *rows, uint32_t first)
{
    sync_block();
    FOR_LEAF_ROWS (i, rows)
        memory->keys[slot_of(rows, i)] = keys[i];
    sync_block();
    FOR_LEAF_ROWS (i, rows)
        keys[i] = memory->keys[memory->origins[first + clamped_slot(rows, i)]];
    sync_block();
    FOR_LEAF_ROWS (i, rows)
        memory->keys[first + slot_of(rows, i)] = keys[i];
    sync_block();
}

/* Keys alone carry no slots by which to order their NaNs. So those are written at once, and their number returned. */
DEVICE uint32_t write_nans(job_arrays to, sort_key *keys, leaf_memory *memory, const block_rows *rows, key_order order)
{
    bool found = false;
    FOR_LEAF_ROWS (i, rows)
        found |= is_nan(keys[i], order);
    if (!sync_block_any(found))
        return 0;
    FOR_LEAF_ROWS (i, rows) {
        memory->keys[slot_of(rows, i)] = keys[i];
        keys[i] = tie_nan(keys[i], order);
    }
    sync_block();
    const key_array output = {to.keys, to.key_bytes}, staged = {memory->keys, 0};
    return (uint32_t)separate_nans(output, staged, rows->size, order, memory->tally.fullest, BLOCK_WARPS);
}

/* Writes the values in the order of the staged keys, through the memory that held those. */
DEVICE void write_values(job_arrays to, leaf_memory *memory, const leaf_args *args, const piece *work,
                         const uint32_t *held, const block_rows *rows, uint32_t first, bool raw)
{
    sort_value values[RUN_KEYS] = {0};
    if (raw && !HOLDS_VALUES) {
        load_stretch_values(values, job_arrays_from(args->from.arrays, work->source), rows, RUN_KEYS, LEAF_GROUP);
    } else {
        FOR_LEAF_ROWS (i, rows)
            values[i] = HOLDS_VALUES || is_padding(rows, i) ? held[i] : partitioned_arrays(&args->from).values[held[i]];
    }
    wait_bulk_store();
    sync_block();
    FOR_LEAF_ROWS (i, rows)
        memory->values[slot_of(rows, i)] = values[i];
    sync_block();
    WITH_VALUE_BYTES (bytes, to) {
        void *output = opaque_pointer(to.values);
        FOR_OUTPUT (at, output, bytes, rows->size)
            store_value(output, bytes, (size_t)at, memory->values[(memory->origins + first)[at]]);
    }
}

DEVICE job_arrays target_of(const leaf_args *args, const leaf *work)
{
    const bool is_done = work->needs_sort || holds_one_value(work->range);
    return job_arrays_from(is_done ? args->to : args->unsorted, work->keys.target);
}

/* The leaf may lie where its output goes. `next`, unless it is NULL, is prefetched meanwhile. The caller puts a barrier
 * before the next, and waits for its bulk store. */
DEVICE void sort_leaf(leaf_memory *memory, const leaf_args *args, const leaf *work, const piece *next, bool raw)
{
    block_rows rows = rows_of(work->keys.size, LEAF_GROUP);
    bin_items items = {{0}, {0}};
    uint32_t held[LENGTH_IF(HAS_VALUES, RUN_KEYS)] = {0};
    if (!raw && fixes_every_bit(work->range, args->order)) {
        FOR_LEAF_ROWS (i, &rows)
            items.keys[i] = work->range.low;
        wait_bulk_store();
    } else {
        load_leaf(items.keys, held, memory, args, &work->keys, &rows, raw);
        if (next)
            prefetch_runs(&args->from, next);
    }

    uint32_t nans = 0, first = staging_offset(target_of(args, work).keys, sizeof(sort_key));
    bool lost_bits = false;
    if (raw || work->needs_sort) {
        if (NEEDS_STABLE)
            lost_bits = sync_block_any(keep_compared_bits(items.keys, &rows, args->order)) && args->to.key_bytes;
        else if (args->order.ties_nans)
            nans = write_nans(target_of(args, work), items.keys, memory, &rows, args->order);
        sort_on_chip(memory, &items, &rows, work->range, args->order.lowest_bit, first);
    } else {
        stage_in_order(memory, items.keys, rows.size, first);
    }

    rows = rows_of(work->keys.size, LEAF_GROUP); /* both again, to spare registers meanwhile */
    const job_arrays to = target_of(args, work);
    first = staging_offset(to.keys, sizeof(sort_key));
    if (lost_bits) {
        sort_key keys[RUN_KEYS] = {0};
        load_leaf(keys, NULL, memory, args, &work->keys, &rows, raw);
        restore_keys(memory, keys, &rows, first);
    }
    const uint32_t nans_before = args->order.tied_nan ? 0 : nans;
    write_staged_keys(job_arrays_from(to, nans_before), memory->keys + first + nans_before, rows.size - nans,
                      args->order);
    if (HAS_VALUES)
        write_values(to, memory, args, &work->keys, held, &rows, first, raw);
}

typedef struct {
    leaf_memory sort;
    leaf work[2]; /* this one's and the next one's */
} leaves_memory;

/* By the last warp, which has the least to do when a leaf begins. */
DEVICE void fetch_leaf(leaf *to, const leaf *leaves, uint32_t index, uint32_t count)
{
    const uint32_t word = BLOCK_THREADS - 1 - thread_index();
    if (word < sizeof(leaf) / sizeof(uint32_t) && index < count)
        ((uint32_t *)to)[word] = ((const uint32_t *)&leaves[index])[word];
}

/* The grid shares out a list of partitioned leaves. Each block fetches its next while it sorts one. A block that is
 * `alone` on its SM has no other to run while it waits for keys, so it prefetches those too. */
DEVICE void sort_leaves(leaves_memory *memory, const leaf_args *args, const leaf *leaves, uint32_t count, bool alone)
{
    fetch_leaf(&memory->work[0], leaves, block_index(), count);
    for (uint32_t turn = 0; block_index() + turn * grid_blocks() < count; turn++) {
        sync_block();
        const uint32_t next_index = block_index() + (turn + 1) * grid_blocks();
        leaf *next = &memory->work[~turn % 2];
        fetch_leaf(next, leaves, next_index, count);
        sort_leaf(&memory->sort, args, &memory->work[turn % 2], alone && next_index < count ? &next->keys : NULL,
                  false);
    }
    wait_bulk_store();
}
