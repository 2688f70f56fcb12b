/* hybrid: partition from the top until a bucket fits on chip, and finish it there (after Stehle and Jacobsen, 2017).
 *
 * Every level is an attempt, a settling and a scatter, and leaves go to the finish. The device plans it all, under a
 * fixed sequence of launches. On a large input the first two levels, which are usually the only ones, have launches of
 * their own. One cooperative launch runs any others, and all levels of a small input. docs/hybrid.md has the design. */
#include "algorithms/hybrid/finish.h"
#include "algorithms/hybrid/partition.h"
#include "algorithms/hybrid/sample.h"
#include "algorithms/hybrid/settle.h"
#include "algorithms/onesweep.h"
#include "device/grid_sync.h"
#include <string.h>

/* Zeroes rows of DIGITS words, with the grid's blocks from `first_block` on. */
DEVICE void clear_rows(uint32_t *words, uint32_t rows, uint32_t first_block)
{
    NO_UNROLL
    for (uint32_t row = block_index() - first_block; row < rows; row += grid_blocks() - first_block)
        words[(size_t)row * DIGITS + thread_index()] = 0;
}

typedef union {
    partition_memory partition;
    settle_memory settle;
    finish_memory finish;
} level_memory;

DEVICE void settle_and_scatter(level_memory *memory, const hybrid_args *args, uint32_t level, bool at_root)
{
    settle_level(&memory->settle, args, level);
    if (!args->plan->levels[level].unsplit)
        return;
    sync_grid();
    scatter_level(&memory->partition, args, level, at_root);
}

KERNEL(hybrid_sample, BLOCK_THREADS, 1, hybrid_args, sample_memory)
{
    if (block_index() == 0) {
        sample_and_plan(shared, &args);
        return;
    }
    clear_rows(args.early_cursors, 1 + args.most_early_parents, 1);
    if (SHOWS_TIES && args.second_spare_keys)
        clear_rows(args.guess_status, tiles_in((uint32_t)args.task.count), 1);
}

KERNEL(hybrid_attempt_1, BLOCK_THREADS, TILE_BLOCKS, hybrid_args, partition_memory)
{
    attempt_level(shared, &args, 0, true, true);
}

KERNEL(hybrid_scatter_1, BLOCK_THREADS, TILE_BLOCKS, hybrid_args, level_memory)
{
    settle_and_scatter(shared, &args, 0, true);
}

KERNEL(hybrid_attempt_2, BLOCK_THREADS, TILE_BLOCKS, hybrid_args, partition_memory)
{
    attempt_level(shared, &args, 1, false, true);
}

KERNEL(hybrid_scatter_2, BLOCK_THREADS, TILE_BLOCKS, hybrid_args, level_memory)
{
    settle_and_scatter(shared, &args, 1, false);
}

KERNEL(hybrid_finish, BLOCK_THREADS, FINISH_BLOCKS, hybrid_args, finish_memory)
{
    finish_level(shared, &args, 1);
}

/* The leaves of one level and the parents of the next lie apart, so no barrier stands between their phases. */
KERNEL(hybrid_levels, BLOCK_THREADS, 2, hybrid_args, level_memory)
{
    for (uint32_t level = args.staged ? 2 : 0; args.plan->levels[level].parents; level++) {
        if (level >= 2) {
            clear_rows(args.late_cursors, args.plan->levels[level].parents, 0);
            sync_grid();
        }
        sync_block();
        if (level == 0)
            attempt_level(&shared->partition, &args, 0, true, false);
        else
            attempt_level(&shared->partition, &args, level, false, false);
        sync_grid();
        settle_level(&shared->settle, &args, level);
        sync_grid();
        if (level == 0)
            scatter_level(&shared->partition, &args, 0, true);
        else
            scatter_level(&shared->partition, &args, level, false);
        sync_grid();
        finish_level(&shared->finish, &args, level);
    }
}

KERNEL(hybrid_one_leaf, BLOCK_THREADS, 1, hybrid_args, finish_memory)
{
    const bucket leaf = whole_input(&args, empty_range());
    finish_leaf(shared, &args, &leaf);
    await_sent_quads();
}

/* The second level's rooms lie in the first buffer, and have gaps, so its leaves must end up in the second. Where ties
 * show, only the root has rooms, and a leaf may stay in one until the finish, so that must write to the first. */
static int cheapest_result(const gpusort_job *job)
{
    return !SHOWS_TIES && job->count > STAGED_ABOVE;
}

static sort_arrays take_spare(scratch_arena *arena, size_t count)
{
    sort_arrays spare;
    spare.keys = ARENA_ARRAY(arena, sort_key, count);
    spare.values = ARENA_ARRAY(arena, sort_value, HAS_VALUES * count);
    return spare;
}

static void size_spare_rooms(hybrid_args *args)
{
    const uint32_t count = (uint32_t)args->task.count, parts = root_parts_for(count, args->leaf_target);
    const uint32_t room = root_room_for(count, parts), leaves = (uint32_t)divide_up(count, args->leaf_target) + parts;
    /* The device picks the fan-out. The most parts need the most leeway, and the fewest lose the most to alignment. */
    args->second_spare_keys = DIGITS * root_room_for(count, DIGITS) - last_line_end(count) + room;
    if (args->result == 1)
        args->first_spare_keys = leaves * room_for(count, leaves) - count + room + room / 4;
}

/* Small leaves give a small input more blocks. Large ones stay far enough under the limit for random sizes to fit. */
static void size_leaves(hybrid_args *args)
{
    const uint32_t largest = LEAF_KEYS - (uint32_t)leeway(LEAF_KEYS, 4);
    const uint32_t spread_out = (uint32_t)divide_up(args->task.count, ONE_LEVEL_PARTS);
    args->leaf_target = LESSER(GREATER(spread_out, (uint32_t)LEAF_KEYS / 4), largest);
    args->merge_limit = args->leaf_target == largest ? (uint32_t)LEAF_KEYS : args->leaf_target;
}

/* The plan comes first. onesweep, if it takes over, uses all that follows. */
static hybrid_args lay_out(const gpusort_job *job, scratch_arena *arena)
{
    hybrid_args args;
    memset(&args, 0, sizeof args);
    args.task = task_of(job);
    args.result = (uint32_t)job_result(job, cheapest_result(job));
    args.staged = job->count > STAGED_ABOVE;
    if (job->count <= LEAF_KEYS)
        return args;
    size_leaves(&args);
    if (args.staged && !(SHOWS_TIES && args.result == 1))
        size_spare_rooms(&args);

    /* Two merged leaves in a row exceed the limit, and only a parent or a large child breaks the row. */
    const size_t large = job->count / LEAF_KEYS, parents = GREATER(large, args.staged ? (size_t)DIGITS : 0);
    const size_t tiles = job->count / TILE_KEYS + parents,
                 leaves = job->count / LESSER(args.merge_limit / 2, (uint32_t)LEAST_FILL_KEYS) + 3 * parents + DIGITS;
    const size_t root_tiles = divide_up(job->count, TILE_KEYS);
    args.most_parents = (uint32_t)parents;
    args.most_early_parents = (uint32_t)LESSER(parents, (size_t)DIGITS);
    args.plan = ARENA_ARRAY(arena, hybrid_plan, 1);
    args.parents = ARENA_ARRAY(arena, parent, 2 * parents);
    args.tile_owners = ARENA_ARRAY(arena, uint32_t, tiles);
    args.scatter_owners = ARENA_ARRAY(arena, uint32_t, tiles);
    args.early_cursors = ARENA_ARRAY(arena, uint32_t, (1 + (size_t)args.most_early_parents) * DIGITS);
    args.status = ARENA_ARRAY(arena, uint32_t, SHOWS_TIES * GREATER(tiles, 2 * root_tiles) * DIGITS);
    args.guess_status = (uint32_t *)((uintptr_t)args.status + root_tiles * DIGITS * sizeof *args.status);
    args.leaves = ARENA_ARRAY(arena, bucket, leaves);
    if (CAN_NARROW && args.first_spare_keys)
        args.pieces = ARENA_ARRAY(arena, narrow_piece, (size_t)DIGITS * DIGITS);
    args.first_spare = take_spare(arena, args.first_spare_keys);
    /* The root's rooms are empty again before the third level begins. */
    scratch_arena later = *arena;
    args.second_spare = take_spare(arena, args.second_spare_keys);
    args.late_cursors = ARENA_ARRAY(&later, uint32_t, large * DIGITS);
    arena->used = GREATER(arena->used, later.used);
    return args;
}

static gpusort_job hand_over_job(const gpusort_job *job, const hybrid_args *args)
{
    gpusort_job handed = *job;
    handed.result = args->result ? GPUSORT_SECOND : GPUSORT_FIRST;
    handed.scratch = args->parents;
    return handed;
}

static size_t scratch_bytes(const gpusort_job *job)
{
    if (job->count > LARGEST_COUNT)
        return VARIANT(onesweep).scratch_bytes(job);
    scratch_arena arena = arena_of(job);
    const hybrid_args args = lay_out(job, &arena);
    const gpusort_job handed = hand_over_job(job, &args);
    const size_t for_onesweep =
        round_up(sizeof *args.plan, SCRATCH_ALIGNMENT) + VARIANT(onesweep).scratch_bytes(&handed);
    return job->count <= LEAF_KEYS ? 0 : GREATER(arena.used, for_onesweep);
}

static void launch_levels(device_queue *queue, const hybrid_args *args)
{
    enum { CLEARING_BLOCKS = TUNED(SHOWS_TIES ? 128 : 32, 2) };
    const size_t blocks = divide_up(args->task.count, args->leaf_target);
    const device_grid grid = grid_of(blocks, GRID_RESIDENT), together = grid_of(blocks, GRID_TOGETHER);
    launch_hybrid_sample(queue, grid_of(1 + LESSER(blocks, (size_t)CLEARING_BLOCKS), GRID_EXACT), *args);
    if (args->staged) {
        launch_hybrid_attempt_1(queue, grid, *args);
        launch_hybrid_scatter_1(queue, together, *args);
        launch_hybrid_attempt_2(queue, grid, *args);
        launch_hybrid_scatter_2(queue, together, *args);
        launch_hybrid_finish(queue, grid, *args);
    }
    launch_hybrid_levels(queue, together, *args);
}

static int sort(const gpusort_job *job, int *result)
{
    if (job->count > LARGEST_COUNT)
        return VARIANT(onesweep).sort(job, result);
    scratch_arena arena = arena_of(job);
    const hybrid_args args = lay_out(job, &arena);
    device_queue queue = {job->stream, 0};
    if (job->count <= LEAF_KEYS) {
        launch_hybrid_one_leaf(&queue, grid_of(1, GRID_EXACT), args);
    } else {
        const gpusort_job handed = hand_over_job(job, &args);
        launch_levels(&queue, &args);
        VARIANT(onesweep_if)(&queue, &handed, &args.plan->hands_over);
    }
    *result = (int)args.result;
    return queue.error;
}

DEFINE_SORT(hybrid, scratch_bytes, sort, LEAF_KEYS, 3 * TILE_KEYS);
