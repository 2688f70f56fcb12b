/* Where a level's tables and the overflow's lists lie in scratch. */
#pragma once

#include "algorithms/hybrid/overflow.h"

/* `tiles` is how many the keys would fill if they were one parent. */
static level_tables take_tables(scratch_arena *arena, size_t parents, size_t buckets, size_t tiles, uint32_t tile_keys)
{
    level_tables tables;
    tables.parents = ARENA_ARRAY(arena, parent, parents);
    tables.splitters = ARENA_ARRAY(arena, sort_key, buckets);
    tables.offsets = ARENA_ARRAY(arena, uint32_t, buckets);
    tables.run_starts = ARENA_ARRAY(arena, uint16_t, (tiles + parents) * (MOST_BUCKETS + 1));
    tables.tile_keys = tile_keys;
    return tables;
}

static size_t most_overflowing_buckets(const gpusort_job *job)
{
    return job->count / LEAF_KEYS + 1;
}

/* The arrays of a sort whose leaves come from the other buffers, and go to the job's buffers of index `result`. */
static leaf_args take_leaf_arrays(const gpusort_job *job, uint32_t result, scratch_arena *arena)
{
    leaf_args args = {raw_source(as_job_arrays(take_working_arrays(job, result ^ 1, arena))), output_of(job, result),
                      output_of(job, result), order_of(job)};
    if (!args.to.key_bytes) {
        args.unsorted.keys = (char *)ARENA_ARRAY(arena, sort_key, job->count);
        args.unsorted.key_bytes = gpusort_key_bytes(job->type);
    }
    return args;
}

/* For buckets that leaves have left unsorted. Earlier launches fill the progress and the list of buckets. The scratch
 * from `*free_before` on is theirs to use until the overflow begins. */
static overflow_args lay_out_overflow(const gpusort_job *job, uint32_t result, scratch_arena *arena,
                                      scratch_arena *free_before)
{
    const size_t parents = most_overflowing_buckets(job), tiles = job->count / TILE_KEYS;
    overflow_args args;
    args.progress = ARENA_ARRAY(arena, sort_progress, 1);
    args.buckets = ARENA_ARRAY(arena, bucket, parents);
    args.leaves = take_leaf_arrays(job, result, arena);
    args.input = args.leaves.unsorted;
    args.numbers_rows = false;
    args.seed = job->seed;
    *free_before = *arena;
    args.tables = take_tables(arena, parents, parents * LEAST_BUCKETS, tiles, TILE_KEYS);
    args.tiles = ARENA_ARRAY(arena, tile_work, tiles + parents);
    args.leaf_list = ARENA_ARRAY(arena, leaf, parents * (LEAST_BUCKETS + 1));
    args.leaves.from.run_starts = args.tables.run_starts;
    args.leaves.from.tile_keys = TILE_KEYS;
    return args;
}

/* Sorts the listed segments. If it `launches_first_level`, each of that level's phases has a launch, in which more
 * blocks fit an SM than in the overflow's own kernel. */
EXTERN_C void VARIANT(launch_long_segments)(device_queue *queue, const gpusort_job *job, const overflow_args *args,
                                            bool launches_first_level);
