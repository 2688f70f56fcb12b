/* The segmented sort, on hybrid's phases. A segment's length decides its route: a sorting network in a warp, hybrid's
 * local sort in a block, or its levels of partitioning across the GPU. The host never sees the offsets, but it does
 * know the length of rows, and launches only what they need. */
#define SHAPED_SORT hybrid
#include "algorithms/hybrid/layout.h"
#include "algorithms/segmented/block_segments.h"
#include <string.h>

enum { SHORT_BLOCKS = 2 }; /* per SM */

typedef struct {
    segment_list segments;
    long_segment_lists lists;
    uint32_t per_warp;
} segmented_args;

/* Unlike a memset, a kernel lets the next launch overlap it. */
KERNEL(segmented_reset, BLOCK_THREADS, 1, long_segment_lists, no_shared)
{
    reset_progress(args.progress);
}

KERNEL(segmented_short, BLOCK_THREADS, SHORT_BLOCKS, segmented_args, short_memory)
{
    if (args.lists.progress)
        list_long_segments(&args.lists, &args.segments, grid_blocks());
    sort_short_segments(shared, &args.segments, args.per_warp);
}

/* After segmented_short it takes that kernel's list. Without a list it takes all segments, and lists the long ones. */
KERNEL(segmented_blocks, BLOCK_THREADS, LEAF_BLOCKS, segmented_args, block_segments_memory)
{
    const long_segment_lists *lists = &args.lists;
    uint32_t count = (uint32_t)args.segments.count;
    if (lists->leaves) {
        count = lists->progress->bad_offsets ? 0 : lists->progress->first_leaves;
    } else {
        if (lists->progress && block_index() == 0) {
            reset_progress(lists->progress);
            list_long_segments(lists, &args.segments, 1);
        }
        if (args.segments.row_length ? lists->progress != NULL : has_bad_offsets(&args.segments))
            return;
        if (!args.segments.row_length)
            sort_tiny_segments(&shared->tiny, &args.segments);
    }
    sort_block_segments(shared, &args.segments, lists->leaves, count, args.segments.row_length ? 0 : TINY_KEYS);
}

/* Whether warps get segments in a launch of their own. */
static bool begins_with_warps(const gpusort_job *job)
{
    const bool many = job->segments > FEW_SEGMENTS;
    return job->row_length ? job->row_length <= (many ? (size_t)WARP_SLOTS : (size_t)TINY_KEYS) : many;
}

static bool has_level_launches(const gpusort_job *job)
{
    return job->count >= LONG_ROUTE_FROM && job_longest_segment(job) > LEAF_KEYS &&
           job->count / job->segments > LEAF_KEYS / LONG_ROUTE_SHARE;
}

/* Enough for a warp to fill its slots, but few enough that there is work for every warp. */
static uint32_t segments_per_warp(const gpusort_job *job, device_queue *queue)
{
    const size_t warps = divide_up(device_multiprocessors(queue) * SHORT_BLOCKS * BLOCK_WARPS, TUNED(1, 256));
    const size_t wanted = LESSER(WARP_SLOTS * job->segments / job->count, divide_up(job->segments, warps));
    uint32_t per_warp = 1;
    while (2 * per_warp <= LESSER(wanted, (size_t)WARP_LANES))
        per_warp *= 2;
    return per_warp;
}

typedef struct {
    segmented_args on_chip;
    overflow_args overflow; /* unless every segment fits on chip */
} segmented_layout;

static segmented_layout lay_out(const gpusort_job *job, scratch_arena *arena)
{
    segmented_layout layout;
    memset(&layout, 0, sizeof layout);
    layout.on_chip.segments = segments_of(job);
    long_segment_lists *lists = &layout.on_chip.lists;
    const bool lists_leaves = !job->row_length && begins_with_warps(job);
    scratch_arena before_overflow = *arena;
    if (job_longest_segment(job) > LEAF_KEYS) {
        layout.overflow = lay_out_overflow(job, segmented_result(job), arena, &before_overflow);
        layout.overflow.input = input_of(job);
        layout.overflow.numbers_rows = job->row_length > 0;
        lists->progress = layout.overflow.progress;
        lists->buckets = layout.overflow.buckets;
        lists->most_buckets = (uint32_t)most_overflowing_buckets(job);
    } else if (lists_leaves) {
        lists->progress = ARENA_ARRAY(&before_overflow, sort_progress, 1);
    }
    if (lists_leaves) {
        lists->most_leaves = (uint32_t)LESSER(job->segments, job->count >> SHORT_BITS);
        lists->leaves = ARENA_ARRAY(&before_overflow, segment, lists->most_leaves);
    }
    arena->used = GREATER(arena->used, before_overflow.used);
    return layout;
}

DEFINE_SCRATCH_BYTES(lay_out)

/* The segments that fit a warp or a block. The others are only listed. */
static void launch_on_chip(device_queue *queue, const gpusort_job *job, segmented_args args)
{
    if (!begins_with_warps(job)) {
        launch_segmented_blocks(
            queue, grid_of(job->row_length && args.lists.progress ? 1 : job->segments, GRID_RESIDENT), args);
        return;
    }
    args.per_warp = segments_per_warp(job, queue);
    device_grid grid = grid_of(divide_up(job->segments, (size_t)args.per_warp * BLOCK_WARPS), GRID_RESIDENT);
    grid.overlaps = args.lists.progress != NULL;
    if (args.lists.progress)
        launch_segmented_reset(queue, grid_of(1, GRID_EXACT), args.lists);
    launch_segmented_short(queue, grid, args);
    launch_segmented_blocks(queue, dependent_grid(args.lists.most_leaves, GRID_RESIDENT), args);
}

static int sort(const gpusort_job *job, int *result)
{
    scratch_arena arena = arena_of(job);
    const segmented_layout layout = lay_out(job, &arena);
    device_queue queue = {job->stream, 0};
    launch_on_chip(&queue, job, layout.on_chip);
    if (job_longest_segment(job) > LEAF_KEYS)
        VARIANT(launch_long_segments)(&queue, job, &layout.overflow, has_level_launches(job));
    *result = (int)segmented_result(job);
    return queue.error;
}

DEFINE_PATH(has_level_launches(job)         ? "long segments"
            : job->segments <= FEW_SEGMENTS ? "few segments"
                                            : "many segments")
DEFINE_SORT(segmented, scratch_bytes, sort, path, LEAF_KEYS, 3 * TILE_KEYS, LONG_ROUTE_FROM);
