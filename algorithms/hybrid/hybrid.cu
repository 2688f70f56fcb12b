/* hybrid: a sample sort that partitions the keys once or twice, and then sorts each bucket on chip.
 *
 *     plan root -> partition -> [plan children -> partition ->] group -> local sort -> overflow
 *
 * The count alone fixes the launches, and the device plans all that depends on the keys. docs/hybrid.md has the
 * design. */
#define SHAPED_SORT hybrid
#include "algorithms/hybrid/kernels.h"
#include "algorithms/hybrid/layout.h"

BEGIN_C
extern const sort_variant VARIANT(onesweep), VARIANT(segmented);
END_C

/* Each block of hybrid_few_keys needs an SM to itself. */
static size_t most_ranked_keys(device_queue *queue)
{
    const size_t at_once = device_multiprocessors(queue) * RANKED_EACH;
    return LESSER(at_once, (size_t)RANKED_UP_TO);
}

/* Indices take 31 bits. Beyond what two levels hold the overflow adds two passes, which only 64-bit keys repay. */
#define LARGEST_COUNT \
    TUNED(KEY_BITS == 64 ? (size_t)INT32_MAX : (size_t)MOST_BUCKETS * MOST_BUCKETS * LEAF_KEYS / 2, 60000)

enum {
    ONE_LEVEL_KEYS = TUNED(MOST_BUCKETS * LEAF_KEYS / ONE_LEVEL_BUCKETS_PER_LEAF, 3000),
    TILE_UNIT = TILE_GROUP * BLOCK_THREADS,
};

/* The depth of a tree over the root's children, or 0 if one level is enough. Gathers are in runs of a tile divided by
 * the fan-out above, so both levels get about the same. */
static uint32_t root_depth(size_t count)
{
    uint32_t depth = LEAST_ROOT_DEPTH;
    while (2U << depth <= MOST_BUCKETS && (size_t)LEAF_KEYS << 2 * depth < count)
        depth++;
    return count > ONE_LEVEL_KEYS ? depth : 0;
}

static sample_plan plan_root_sample(uint32_t count)
{
    const uint32_t depth = root_depth(count);
    const sample_plan for_children = {sample_size(ROOT_OVERSAMPLING << depth), 1U << depth, depth};
    return depth ? for_children : plan_sample(count, count, LEAST_ONE_LEVEL_BUCKETS);
}

typedef struct {
    uint32_t children; /* of the root; 0 if one level is enough */
    uint32_t result;
    sort_arrays root_tiles; /* where the root's partitioned tiles lie */
    level_tables root_level, child_level;
    tile_work *tiles;
    leaf *leaves;
    overflow_args overflow;
} hybrid_layout;

/* No array shrinks as the count grows, or depends on `tile_keys`. */
static hybrid_layout lay_out(const gpusort_job *job, scratch_arena *arena, uint32_t tile_keys)
{
    const size_t depth = root_depth(job->count), children = depth ? (size_t)1 << depth : 0;
    const size_t tiles = LESSER(job->count / TILE_KEYS + MOST_SPREAD, job->count / TILE_UNIT);
    const size_t buckets =
        children ? children * (LEAST_BUCKETS + 1) + MOST_BUCKETS_PER_LEAF * job->count / LEAF_KEYS : 0;
    hybrid_layout layout;
    layout.children = (uint32_t)children;
    layout.result = (uint32_t)job_result(job, 0);
    scratch_arena levels;
    layout.overflow = lay_out_overflow(job, layout.result, arena, &levels);
    const job_arrays unsorted = layout.overflow.leaves.unsorted;
    const sort_arrays in_output = {(sort_key *)unsorted.keys, (sort_value *)unsorted.values};
    layout.root_tiles = children ? in_output : partitioned_arrays(&layout.overflow.leaves.from);
    if (children && job_has_narrow_keys(job) && layout.overflow.leaves.to.key_bytes)
        layout.root_tiles.keys = ARENA_ARRAY(&levels, sort_key, job->count);
    layout.root_level = take_tables(&levels, 1, MOST_BUCKETS, tiles, tile_keys);
    layout.child_level = take_tables(&levels, children, children * MOST_BUCKETS, children ? tiles : 0, tile_keys);
    layout.tiles = ARENA_ARRAY(&levels, tile_work, children ? tiles + children : 0);
    layout.leaves = ARENA_ARRAY(&levels, leaf, GREATER(buckets, (size_t)MOST_BUCKETS) + job->count / LEAF_KEYS);
    arena->used = GREATER(arena->used, levels.used);
    return layout;
}

static size_t scratch_bytes(const gpusort_job *job)
{
    gpusort_job largest = *job;
    largest.count = LESSER(job->count, (size_t)LARGEST_COUNT);
    scratch_arena arena = arena_of(job);
    if (job->count > LEAF_KEYS)
        lay_out(&largest, &arena, TILE_KEYS);
    return job->count > largest.count ? GREATER(arena.used, VARIANT(onesweep).scratch_bytes(job)) : arena.used;
}

/* Enqueues one or two levels. The last leaves its tiles where the leaves come from, and the first may partition each
 * tile where it lies. Returns the last level's tables. */
static level_tables launch_partitions(device_queue *queue, const gpusort_job *job, const hybrid_layout *layout)
{
    const leaf_args *leaves = &layout->overflow.leaves;
    sort_progress *progress = layout->overflow.progress;
    const uint32_t count = (uint32_t)job->count, tile_keys = layout->root_level.tile_keys;
    const piece_source input = raw_source(input_of(job));
    const plan_root_args plan_root = {{input, leaves->order, layout->root_level, job->seed},
                                      progress,
                                      count_of(job),
                                      plan_root_sample(count),
                                      NULL,
                                      NULL};
    launch_hybrid_plan_root(queue, grid_of(1, GRID_EXACT), plan_root);
    const partition_root_args root = {
        {input, layout->root_tiles, leaves->order, layout->root_level}, count_of(job), NULL, NULL, false};
    launch_hybrid_partition_root(queue, dependent_grid(divide_up(count, tile_keys), GRID_EXACT), root);
    if (!layout->children)
        return layout->root_level;

    const piece_source root_runs = partitioned_source(layout->root_tiles, &layout->root_level);
    const plan_children_args plan_children = {
        {root_runs, leaves->order, layout->child_level, job->seed}, layout->root_level, layout->tiles, progress};
    launch_hybrid_plan_children(queue, dependent_grid(layout->children, GRID_EXACT), plan_children);
    const partition_children_args children = {
        {root_runs, partitioned_arrays(&leaves->from), leaves->order, layout->child_level},
        layout->tiles,
        count_of(job),
        layout->children};
    launch_hybrid_partition_children(queue, dependent_grid(count / tile_keys + layout->children, GRID_EXACT), children);
    return layout->child_level;
}

/* The last phases of a level. The blocks of the local sort are about as many as the leaves, and loop over any more. */
static void launch_leaves(device_queue *queue, const gpusort_job *job, group_parents_args group, leaf_args leaves)
{
    const uint32_t sms = (uint32_t)device_multiprocessors(queue);
    launch_hybrid_group(queue, dependent_grid((size_t)group.parents * GROUP_WARPS / BLOCK_WARPS, GRID_EXACT), group);
    leaves.from = partitioned_source(partitioned_arrays(&leaves.from), &group.group.tables);
    const local_sort_args args = {leaves, group.group.leaves, group.group.leaf_count, sms};
    const size_t blocks = job->count / group.group.leaf_limit + (size_t)LEAF_BLOCKS * sms;
    launch_hybrid_local_sort(queue, dependent_grid(blocks, GRID_BALANCED), args);
}

static void launch_overflow(device_queue *queue, const gpusort_job *job, const overflow_args *overflow, uint32_t depth)
{
    const levels_args args = {*overflow, depth};
    launch_hybrid_overflow(queue, dependent_grid(divide_up(job->count, LEAF_KEYS / 2), GRID_COOPERATIVE), args);
}

void VARIANT(launch_long_segments)(device_queue *queue, const gpusort_job *job, const overflow_args *args,
                                   bool launches_first_level)
{
    if (launches_first_level) {
        const size_t roots = LESSER(job->segments, most_overflowing_buckets(job));
        const plan_root_args plan = {
            overflow_plan_args(args, 0), args->progress, count_of(job), {0, 0, 0}, args->buckets, args->tiles};
        launch_hybrid_plan_root(queue, dependent_grid(roots, GRID_EXACT), plan);
        const partition_root_args partition = {overflow_partition_args(args, 0), count_of(job), args->tiles,
                                               &args->progress->levels[0].tiles, args->numbers_rows};
        launch_hybrid_partition_root(queue, dependent_grid(job->count / TILE_KEYS + roots, GRID_EXACT), partition);
        const group_parents_args group = {overflow_group_args(args, 0), (uint32_t)roots, args->progress};
        launch_leaves(queue, job, group, args->leaves);
    }
    launch_overflow(queue, job, args, launches_first_level);
}

static void launch_levels(device_queue *queue, const gpusort_job *job, int *result)
{
    const size_t sms = device_multiprocessors(queue), tiles = LESSER(sms, (size_t)MOST_SPREAD);
    scratch_arena arena = arena_of(job);
    const hybrid_layout layout = lay_out(job, &arena, spread_over(tiles, job->count, TILE_UNIT, TILE_KEYS));
    const overflow_args *overflow = &layout.overflow;
    const level_tables last = launch_partitions(queue, job, &layout);

    const uint32_t leaf_limit = (uint32_t)LESSER(divide_up(job->count, sms * 3 / 2), (size_t)LEAF_KEYS);
    sort_progress *progress = overflow->progress;
    const group_parents_args group = {
        {last, leaf_limit, layout.leaves, &progress->first_leaves, overflow->buckets, &progress->levels[0].parents},
        GREATER(layout.children, 1),
        NULL};
    launch_leaves(queue, job, group, overflow->leaves);
    launch_overflow(queue, job, overflow, 0);
    *result = (int)layout.result;
}

/* Ranking cannot write where it reads. */
static bool ranks_keys(const gpusort_job *job, device_queue *queue)
{
    return (job->input_keys || job->keys[1]) && job->count <= most_ranked_keys(queue);
}

static int sort(const gpusort_job *job, int *result)
{
    if (job->count > LARGEST_COUNT)
        return VARIANT(onesweep).sort(job, result);
    device_queue queue = {job->stream, 0};
    if (job->count > LEAF_KEYS) {
        launch_levels(&queue, job, result);
        return queue.error;
    }
    if (!ranks_keys(job, &queue)) {
        gpusort_job one_row = *job;
        one_row.row_length = job->count;
        one_row.segments = 1;
        return queue.error ? queue.error : VARIANT(segmented).sort(&one_row, result);
    }
    *result = !job->input_keys;
    const few_keys_args args = {input_of(job), output_of(job, (uint32_t)*result), count_of(job), order_of(job)};
    launch_hybrid_few_keys(&queue, grid_of(divide_up(job->count, RANKED_EACH), GRID_EXACT), args);
    return queue.error;
}

/* docs/hybrid.md explains the phrases. */
static const char *path(const gpusort_job *job, device_queue *queue)
{
    static const char *const phrases[2][2][2] = {{{"one linear level", "one linear level and overflow"},
                                                  {"one splitter level", "one splitter level and overflow"}},
                                                 {{"two linear levels", "two linear levels and overflow"},
                                                  {"two splitter levels", "two splitter levels and overflow"}}};
    if (job->count > LARGEST_COUNT)
        return VARIANT(onesweep).path(job, queue);
    if (job->count <= LEAF_KEYS)
        return ranks_keys(job, queue) ? "rank by counting" : "local sort";
    scratch_arena arena = arena_of(job);
    const hybrid_layout layout = lay_out(job, &arena, TILE_KEYS);
    sort_progress progress = {{{0, 0, 0}}, 0, 0, 0};
    device_read(queue, &progress, layout.overflow.progress, sizeof progress);
    const bool by_splitters = progress.keys_by_splitters > job->count / 2;
    return phrases[layout.children > 0][by_splitters][progress.levels[0].parents > 0];
}

static size_t last_ranked_count(void)
{
    device_queue queue = {NULL, 0};
    return most_ranked_keys(&queue);
}

DEFINE_SORT(hybrid, scratch_bytes, sort, path, last_ranked_count(), LEAF_KEYS, 3 * TILE_KEYS, ONE_LEVEL_KEYS,
            LARGEST_COUNT);
EXTERN_C const size_t VARIANT(hybrid_leaf_keys) = LEAF_KEYS;
