/* Sorts a list of buckets that are too large for a leaf, each where it lies: those that a sample misjudged, or long
 * segments. It runs the phases level after level, until no bucket is left. */
#pragma once

#include "algorithms/hybrid/group.h"
#include "algorithms/hybrid/local_sort.h"
#include "algorithms/hybrid/partition.h"
#include "algorithms/hybrid/plan.h"
#include "algorithms/hybrid/progress.h"
#include "device/grid_sync.h"

typedef struct {
    job_arrays input;  /* holds the first level's buckets */
    leaf_args leaves;  /* which leave those of later levels in `unsorted` */
    bool numbers_rows; /* whether the input's items are numbered from the start of each bucket */
    uint32_t seed;
    sort_progress *progress; /* whose levels are all zero, but for the first one's parents */
    bucket *buckets;
    level_tables tables;
    tile_work *tiles;
    leaf *leaf_list;
} overflow_args;

typedef struct {
    plan_memory plan;
    uint32_t first_tile;
} overflow_plan_memory;

DEVICE piece_source overflow_source(const overflow_args *args, uint32_t depth)
{
    return raw_source(depth ? args->leaves.unsorted : args->input);
}

/* Parents are longer than a leaf and do not overlap, so each starts in a leaf's length of its own. */
DEVICE void plan_overflowing_bucket(overflow_plan_memory *memory, const overflow_args *args, uint32_t depth,
                                    uint32_t index)
{
    const plan_args planning = {overflow_source(args, depth), args->leaves.order, args->tables, args->seed + depth};
    const bucket keys = args->buckets[index];
    const uint32_t number = keys.start / LEAF_KEYS, tile_keys = args->tables.tile_keys;
    const sample_plan plan = plan_sample(keys.size, keys.size, LEAST_BUCKETS);
    parent made = new_parent(keys, number, number * LEAST_BUCKETS, tile_keys);
    if (thread_index() == 0)
        memory->first_tile = atomic_add(&args->progress->levels[depth].tiles, made.tiles);
    if (depth < SAMPLED_LEVELS) {
        sample_stretch(&made, &memory->plan, &planning, plan);
    } else {
        made.buckets = plan.linear_buckets;
        made.map = map_over(keys.bounds.low, keys.bounds.high, made.buckets, 0);
    }
    write_parent(&args->tables, index, &made);
    sync_block();
    for (uint32_t i = thread_index(); i < made.tiles; i += BLOCK_THREADS) {
        const tile_work listed = {whole_piece(keys.start + i * tile_keys, LESSER(keys.size - i * tile_keys, tile_keys)),
                                  index};
        args->tiles[memory->first_tile + i] = listed;
    }
}

DEVICE void partition_listed_tile(partition_memory *memory, const overflow_args *args, uint32_t depth, uint32_t index)
{
    const tile_work work = args->tiles[index];
    const parent *owner = &args->tables.parents[work.parent];
    partition_args partition = {overflow_source(args, depth), partitioned_arrays(&args->leaves.from),
                                args->leaves.order, args->tables};
    if (args->numbers_rows)
        partition.from.arrays.first_number = 0 - (sort_value)owner->keys.start;
    partition_tile(memory, &partition, &work.keys, owner, true);
}

DEVICE uint32_t overflowing_buckets(const overflow_args *args, uint32_t depth)
{
    return args->progress->bad_offsets ? 0 : args->progress->levels[depth].parents;
}

/* The four phases of a level, each for a whole grid. */
DEVICE void plan_overflow(overflow_plan_memory *memory, const overflow_args *args, uint32_t depth)
{
    for (uint32_t i = block_index(); i < overflowing_buckets(args, depth); i += grid_blocks()) {
        plan_overflowing_bucket(memory, args, depth, i);
        sync_block();
    }
}

DEVICE void partition_overflow(partition_memory *memory, const overflow_args *args, uint32_t depth)
{
    for (uint32_t i = block_index(); i < args->progress->levels[depth].tiles; i += grid_blocks()) {
        partition_listed_tile(memory, args, depth, i);
        sync_block();
    }
}

DEVICE void group_overflow(group_memory *memory, const overflow_args *args, uint32_t depth)
{
    level_counts *counts = &args->progress->levels[depth];
    const group_args group = {args->tables,    LEAF_KEYS,     args->leaf_list,
                              &counts->leaves, args->buckets, &counts[1].parents};
    for (uint32_t i = block_index(); i < overflowing_buckets(args, depth); i += grid_blocks()) {
        group_buckets(memory, &group, i);
        sync_block();
    }
}

typedef union {
    overflow_plan_memory plan;
    partition_memory partition;
    group_memory group;
    leaves_memory leaves;
} overflow_memory;

/* All levels from `depth` on, for a cooperative launch. All phases in one kernel take the registers of a whole SM. */
DEVICE void sort_overflow(overflow_memory *memory, const overflow_args *args, uint32_t depth)
{
    NO_UNROLL
    for (; depth < MOST_LEVELS && overflowing_buckets(args, depth); depth++) {
        plan_overflow(&memory->plan, args, depth);
        sync_grid();
        partition_overflow(&memory->partition, args, depth);
        finish_bulk_stores();
        sync_grid();
        group_overflow(&memory->group, args, depth);
        sync_grid();
        sort_leaves(&memory->leaves, &args->leaves, args->leaf_list, args->progress->levels[depth].leaves, true);
        if (overflowing_buckets(args, depth + 1)) {
            finish_bulk_stores();
            sync_grid();
        }
    }
}
