/* hybrid's kernels, each with arguments of its own. A *root* is the whole input, or one of a list of long segments. */
#pragma once

#include "algorithms/hybrid/few_keys.h"
#include "algorithms/hybrid/overflow.h"

DEVICE void note_splitters(sort_progress *progress, const parent *planned)
{
    if (thread_index() == 0 && planned->tree_depth)
        atomic_add(&progress->keys_by_splitters, planned->keys.size);
}

typedef struct {
    plan_args plan;
    sort_progress *progress;
    item_count count;
    sample_plan sample;  /* of the whole input */
    const bucket *roots; /* NULL for the whole input, whose tiles need no list either */
    tile_work *tiles;
} plan_root_args;

KERNEL(hybrid_plan_root, BLOCK_THREADS, PLAN_BLOCKS, plan_root_args, stretch_plan_memory)
{
    const bucket input = {all_keys(args.plan.order), 0, (uint32_t)load_count(args.count)};
    if (!args.roots)
        reset_progress(args.progress);
    else if (block_index() >= overflowing_buckets(args.progress, 0))
        return;
    const bucket keys = args.roots ? args.roots[block_index()] : input;
    const sample_plan sample = args.roots ? plan_sample(keys.size, keys.size, LEAST_BUCKETS) : args.sample;
    const parent root =
        plan_stretch(shared, &args.plan, keys, block_index(), sample, args.tiles, &args.progress->levels[0].tiles);
    note_splitters(args.progress, &root);
}

typedef struct {
    partition_args partition;
    item_count count;
    const tile_work *tiles; /* NULL for the whole input */
    const uint32_t *tile_count;
    bool numbers_rows;
} partition_root_args;

KERNEL(hybrid_partition_root, BLOCK_THREADS, PARTITION_BLOCKS, partition_root_args, partition_memory)
{
    const uint32_t tile_keys = args.partition.tables.tile_keys, start = block_index() * tile_keys;
    const uint32_t count = (uint32_t)load_count(args.count);
    tile_work work = {whole_piece(start, LESSER(count - start, tile_keys)), 0};
    if (args.tiles)
        work = args.tiles[block_index()];
    if (args.tiles ? block_index() < *args.tile_count : start < count)
        partition_stretch(shared, args.partition, &work, args.numbers_rows);
}

typedef struct {
    plan_args plan;
    level_tables above;
    tile_work *tiles;
    sort_progress *progress;
} plan_children_args;

KERNEL(hybrid_plan_children, BLOCK_THREADS, PLAN_BLOCKS, plan_children_args, plan_memory)
{
    const parent child = plan_child(shared, &args.plan, &args.above, block_index(), args.tiles);
    note_splitters(args.progress, &child);
}

typedef struct {
    partition_args partition;
    const tile_work *tiles;
    item_count count;
    uint32_t children;
} partition_children_args;

KERNEL(hybrid_partition_children, BLOCK_THREADS, PARTITION_BLOCKS, partition_children_args, partition_memory)
{
    const tile_work work = args.tiles[block_index()];
    const bool is_listed =
        block_index() < (uint32_t)load_count(args.count) / args.partition.tables.tile_keys + args.children;
    if (is_listed && work.keys.size)
        partition_tile(shared, &args.partition, &work.keys, &args.partition.tables.parents[work.parent], false);
}

typedef struct {
    group_args group;
    uint32_t parents;            /* or at least as many */
    const sort_progress *listed; /* has their number, unless it is NULL */
} group_parents_args;

KERNEL(hybrid_group, BLOCK_THREADS, 2, group_parents_args, group_memory)
{
    group_parents(shared, &args.group, args.listed ? overflowing_buckets(args.listed, 0) : args.parents);
}

typedef struct {
    leaf_args sort;
    const leaf *leaves;
    const uint32_t *count;
    uint32_t sms;
} local_sort_args;

KERNEL(hybrid_local_sort, BLOCK_THREADS, LEAF_BLOCKS, local_sort_args, leaves_memory)
{
    sort_leaves(shared, &args.sort, args.leaves, *args.count, grid_blocks() <= args.sms);
}

typedef struct {
    overflow_args overflow;
    uint32_t first_depth;
} levels_args;

KERNEL(hybrid_overflow, BLOCK_THREADS, 1, levels_args, overflow_memory)
{
    sort_overflow(shared, &args.overflow, args.first_depth);
}

KERNEL(hybrid_few_keys, BLOCK_THREADS, 1, few_keys_args, few_keys_memory)
{
    rank_few_keys(shared, &args);
}
