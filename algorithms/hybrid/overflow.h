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
} stretch_plan_memory;

/* Plans a parent that lies in one stretch of raw arrays, in equal parts if the plan has no samples. Unless `tiles` is
 * NULL, it adds the parent's to that list. Parents are longer than a leaf and do not overlap, so each starts in a
 * leaf's length of its own. */
DEVICE parent plan_stretch(stretch_plan_memory *memory, const plan_args *args, bucket keys, uint32_t index,
                           sample_plan plan, tile_work *tiles, uint32_t *tile_count)
{
    const uint32_t number = keys.start / LEAF_KEYS, tile_keys = args->tables.tile_keys;
    parent made = new_parent(keys, number, number * LEAST_BUCKETS, tile_keys);
    if (tiles && thread_index() == 0)
        memory->first_tile = atomic_add(tile_count, made.tiles);
    if (plan.samples) {
        sample_stretch(&made, &memory->plan, args, plan);
    } else {
        made.buckets = plan.linear_buckets;
        made.map = map_over(keys.bounds.low, keys.bounds.high, made.buckets, 0);
    }
    write_parent(&args->tables, index, &made);
    sync_block();
    for (uint32_t i = thread_index(); tiles && i < made.tiles; i += BLOCK_THREADS) {
        const tile_work listed = {whole_piece(keys.start + i * tile_keys, LESSER(keys.size - i * tile_keys, tile_keys)),
                                  index};
        tiles[memory->first_tile + i] = listed;
    }
    sync_block();
    return made;
}

DEVICE void partition_stretch(partition_memory *memory, partition_args args, const tile_work *work, bool numbers_rows)
{
    const parent *owner = &args.tables.parents[work->parent];
    if (numbers_rows)
        args.from.arrays.first_number = 0 - (sort_value)owner->keys.start;
    partition_tile(memory, &args, &work->keys, owner, true);
}

DEVICE uint32_t overflowing_buckets(const sort_progress *progress, uint32_t depth)
{
    return progress->bad_offsets ? 0 : progress->levels[depth].parents;
}

/* The arguments of a level's phases. */
HOST_DEVICE plan_args overflow_plan_args(const overflow_args *args, uint32_t depth)
{
    const plan_args made = {raw_source(depth ? args->leaves.unsorted : args->input), args->leaves.order, args->tables,
                            args->seed + depth};
    return made;
}

HOST_DEVICE partition_args overflow_partition_args(const overflow_args *args, uint32_t depth)
{
    const partition_args made = {overflow_plan_args(args, depth).from, partitioned_arrays(&args->leaves.from),
                                 args->leaves.order, args->tables};
    return made;
}

HOST_DEVICE group_args overflow_group_args(const overflow_args *args, uint32_t depth)
{
    level_counts *counts = &args->progress->levels[depth];
    const group_args made = {args->tables,    LEAF_KEYS,     args->leaf_list,
                             &counts->leaves, args->buckets, &counts[1].parents};
    return made;
}

/* Those phases, each for a whole grid. */
DEVICE void plan_overflow(stretch_plan_memory *memory, const overflow_args *args, uint32_t depth)
{
    const plan_args planning = overflow_plan_args(args, depth);
    for (uint32_t i = block_index(); i < overflowing_buckets(args->progress, depth); i += grid_blocks()) {
        const bucket keys = args->buckets[i];
        sample_plan plan = plan_sample(keys.size, keys.size, LEAST_BUCKETS);
        plan.samples = depth < SAMPLED_LEVELS ? plan.samples : 0;
        plan_stretch(memory, &planning, keys, i, plan, args->tiles, &args->progress->levels[depth].tiles);
    }
}

DEVICE void partition_overflow(partition_memory *memory, const overflow_args *args, uint32_t depth)
{
    for (uint32_t i = block_index(); i < args->progress->levels[depth].tiles; i += grid_blocks()) {
        const tile_work work = args->tiles[i];
        partition_stretch(memory, overflow_partition_args(args, depth), &work, args->numbers_rows);
        sync_block();
    }
}

typedef union {
    stretch_plan_memory plan;
    partition_memory partition;
    group_memory group;
    leaves_memory leaves;
} overflow_memory;

/* All levels from `depth` on, for a cooperative launch. All phases in one kernel take the registers of a whole SM. */
DEVICE void sort_overflow(overflow_memory *memory, const overflow_args *args, uint32_t depth)
{
    NO_UNROLL
    for (; depth < MOST_LEVELS && overflowing_buckets(args->progress, depth); depth++) {
        plan_overflow(&memory->plan, args, depth);
        sync_grid();
        partition_overflow(&memory->partition, args, depth);
        finish_bulk_stores();
        sync_grid();
        const group_args group = overflow_group_args(args, depth);
        group_parents(&memory->group, &group, overflowing_buckets(args->progress, depth));
        sync_grid();
        sort_leaves(&memory->leaves, &args->leaves, args->leaf_list, args->progress->levels[depth].leaves, true);
        if (overflowing_buckets(args->progress, depth + 1)) {
            finish_bulk_stores();
            sync_grid();
        }
    }
}
