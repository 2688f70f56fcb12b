/* The partition of one tile: classify its keys, rank them by bucket, and write the tile back in that order. No tile
 * waits for another. Where each bucket's run starts in it goes into the level's tables. */
#pragma once

#include "algorithms/hybrid/gather.h"
#include "algorithms/hybrid/rank_tile.h"
#include "algorithms/hybrid/staged.h"

typedef struct {
    piece_source from;
    sort_arrays to;
    key_order order;
    level_tables tables;
} partition_args;

typedef struct {
    tile_rank_memory rank;
    union {
        struct {
            int32_t shifts[SHIFTS_FOR(TILE_KEYS)];
            sort_key tree[MOST_BUCKETS];
        };
        struct {
            alignas(16) sort_key keys[TILE_KEYS + VECTOR_KEYS];
            alignas(16) sort_value values[LENGTH_IF(HAS_VALUES, TILE_KEYS + 4)];
        };
    };
    gather_memory gather;
} partition_memory;

/* A `raw` tile lies in one stretch; any other is gathered. */
DEVICE void load_items(partition_items *items, partition_memory *memory, const piece_source *from, const piece *keys,
                       const block_rows *rows, bool raw)
{
    if (raw) {
        const job_arrays stretch = job_arrays_from(from->arrays, keys->source);
        load_stretch_keys(items->keys, stretch, rows, TILE_ITEMS, TILE_GROUP);
        if (HAS_VALUES)
            load_stretch_values(items->values, stretch, rows, TILE_ITEMS, TILE_GROUP);
        return;
    }
    map_runs(&memory->gather, memory->shifts, from, keys, rows);
    gather_cursor cursor = begin_gather(&memory->gather, memory->shifts, from, rows);
    FOR_TILE_ROWS (i, rows) {
        const sort_arrays item = next_item(&cursor, i);
        if (is_padding(rows, i))
            continue;
        items->keys[i] = *item.keys;
        if (HAS_VALUES)
            items->values[i] = *item.values;
    }
}

DEVICE void record_runs(const tile_rank_memory *memory, const level_tables *tables, const parent *owner,
                        const piece *keys)
{
    const uint32_t tile = (keys->target - owner->keys.start) / tables->tile_keys, buckets = owner->buckets;
    for (uint32_t index = thread_index(); index <= buckets; index += BLOCK_THREADS) {
        const uint32_t start = index < buckets ? memory->run_starts[index] : keys->size;
        tables->run_starts[row_of(owner, index) + tile] = (uint16_t)start;
        if (index < buckets)
            atomic_add(&tables->offsets[owner->first_bucket + index], start);
    }
}

DEVICE void stage_item(sort_arrays staged, const partition_items *items, int i, uint32_t rank)
{
    staged.keys[rank] = items->keys[i];
    if (HAS_VALUES)
        staged.values[rank] = items->values[i];
}

DEVICE void stage_stably(tile_rank_memory *memory, sort_arrays staged, const partition_items *items,
                         const block_rows *rows, uint32_t buckets)
{
    count_by_warp(memory, items, rows, buckets);
    sync_block();
    if (NEEDS_STABLE && buckets <= 1 << FIRST_LOT_BITS) {
        FOR_TILE_ROWS (i, rows)
            stage_item(staged, items, i, rank_by_warp(memory, items, i, FIRST_LOT_BITS));
    } else {
        FOR_TILE_ROWS (i, rows)
            stage_item(staged, items, i, rank_by_warp(memory, items, i, BUCKET_BITS));
    }
}

DEVICE void stage_in_any_order(tile_rank_memory *memory, sort_arrays staged, const partition_items *items,
                               const block_rows *rows, uint32_t buckets)
{
    count_by_lane(memory, items, rows, buckets);
    sync_block();
    const lane_counters counters = lane_counters_for(memory, buckets);
    FOR_TILE_ROWS (i, rows)
        stage_item(staged, items, i, add_to_lane_counter(counters, bucket_of(items, i)));
}

/* `raw` is a constant where it is used. The caller puts a barrier before the next. */
DEVICE void partition_tile(partition_memory *memory, const partition_args *args, const piece *keys, const parent *owner,
                           bool raw)
{
    const block_rows rows = rows_of(keys->size, TILE_GROUP);
    partition_items items = {{0}, {0}, {0}};
    load_items(&items, memory, &args->from, keys, &rows, raw);
    const uint32_t buckets = owner->buckets, depth = owner->tree_depth;
    if (!NEEDS_STABLE)
        clear_lane_counters(&memory->rank, buckets);
    if (depth) {
        load_tree(memory->tree, &args->tables.splitters[owner->first_bucket], depth);
        sync_block();
    }

    /* Classify. */
    to_radix_keys(items.keys, TILE_ITEMS, raw, args->order);
    if (depth)
        classify_by_tree(&items, &rows, memory->tree, depth, args->order);
    else
        classify_linearly(&items, &rows, owner->map, args->order);
    const bool has_nans = warp_has_nan(&items, &rows, args->order);
    if (has_nans)
        classify_nans(&items, &rows, memory->tree, owner, args->order);
    if (rows.padded)
        classify_padding(&items, &rows, buckets);

    /* Rank. Even among keys alone, NaNs must keep their order and padding must come last. */
    const sort_arrays to = arrays_from(args->to, keys->target);
    const sort_arrays staged = {memory->keys + staging_offset(to.keys, sizeof(sort_key)),
                                memory->values + (HAS_VALUES ? staging_offset(to.values, sizeof(sort_value)) : 0)};
    if (NEEDS_STABLE || sync_block_any(has_nans || rows.padded) || is_presorted(&items))
        stage_stably(&memory->rank, staged, &items, &rows, buckets);
    else
        stage_in_any_order(&memory->rank, staged, &items, &rows, buckets);

    /* Write. */
    store_staged(to.keys, staged.keys, rows.size * (uint32_t)sizeof(sort_key));
    if (HAS_VALUES)
        store_staged(to.values, staged.values, rows.size * (uint32_t)sizeof(sort_value));
    record_runs(&memory->rank, &args->tables, owner, keys);
    wait_bulk_store();
}
