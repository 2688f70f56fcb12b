/* A stable LSD radix sort by reduce-then-scan, after Satish, Harris and Garland (2009). No block waits for another, and
 * in return each pass reads the keys twice. For every digit position:
 *
 *   1. Histogram. Count the digits of each tile, which gives a table with a row per tile and a column per digit.
 *   2. Prefix sum. Scan the table column by column. Each entry becomes the index of that tile's run of that digit.
 *   3. Scatter. Sort each tile by its digits in shared memory, and write each run to its index.
 *
 * The paper sorts the tiles in phase 1, and writes them back; counting alone saves that write. The scan has two levels:
 * phase 1 scans within a group of tiles, so phase 2 sees only a row per group. docs/algorithms.md has a picture. */
#define SHAPED_SORT prefix
#include "algorithms/primitives/count.h"
#include "algorithms/primitives/pass_schedule.h"

enum {
    GROUP_TILES = BLOCK_WARPS,
    GROUP_KEYS = GROUP_TILES * TILE_KEYS,
    COUNT_BATCH = TILE_ITEMS * BLOCK_WARPS % 32 == 0 && KEY_BITS == 32 ? 32 : 16, /* divides a tile's rows */
    SCAN_DIGITS = TUNED(8, 64),                                                   /* columns per block */
    SCAN_SLICES = BLOCK_THREADS / SCAN_DIGITS,
    SCAN_BATCH = TUNED(16, 2), /* loads in flight */
};

typedef struct {
    sort_task task;
    pass_schedule schedule;
    uint32_t position;
    size_t tiles, groups;
    uint64_t *totals;       /* [digit] of this pass */
    uint64_t *group_starts; /* [group][digit]: first a count, then an index in the output */
    uint32_t *tile_starts;  /* [tile][digit], from the start of the group */
} prefix_args;

DEVICE radix_pass pass_of(const prefix_args *args)
{
    return scheduled_pass(&args->task, &args->schedule, all_positions(&args->schedule), args->position);
}

/* Phase 1. A block takes a group of tiles. */
KERNEL(prefix_count, BLOCK_THREADS, MOST_BLOCKS, prefix_args, rank_memory)
{
    const size_t first_tile = (size_t)block_index() * GROUP_TILES;
    const radix_pass pass = pass_of(&args);

    /* Each warp counts one tile. */
    uint32_t *counters = cleared_warp_counters(shared);
    if (first_tile + warp_index() < args.tiles) {
        const tile_span tile = span_of_tile(first_tile + warp_index(), TILE_KEYS, args.task.count);
        count_digits(counters, &pass, tile.first, tile.size, lane_index(), WARP_LANES, COUNT_BATCH);
    }
    sync_block();

    /* Each thread scans a column down the group. */
    FOR_OWN_DIGITS (own) {
        const uint32_t digit = own_digit(own);
        uint32_t sum = 0;
        UNROLL
        for (uint32_t i = 0; i < GROUP_TILES; i++) {
            if (first_tile + i < args.tiles)
                args.tile_starts[(first_tile + i) * DIGITS + digit] = sum;
            sum += shared->counters[i][digit];
        }
        args.group_starts[(size_t)block_index() * DIGITS + digit] = sum;
        atomic_add_64(&args.totals[digit], sum);
    }
}

typedef struct {
    scan_memory scan;
    uint64_t digit_starts[DIGITS];
    uint64_t slice_sums[SCAN_SLICES][SCAN_DIGITS];
} prefix_scan_memory;

/* Sums a thread's stretch of a column, and if `writes`, replaces each count by the sum before it. */
DEVICE uint64_t sum_column(uint64_t *column, size_t first, size_t end, uint64_t sum, bool writes)
{
    for (size_t group = first; group < end; group += SCAN_BATCH) {
        uint64_t counts[SCAN_BATCH];
        UNROLL
        for (size_t i = 0; i < SCAN_BATCH; i++)
            counts[i] = group + i < end ? column[(group + i) * DIGITS] : 0;
        UNROLL
        for (size_t i = 0; i < SCAN_BATCH; i++) {
            if (writes && group + i < end)
                column[(group + i) * DIGITS] = sum;
            sum += counts[i];
        }
    }
    return sum;
}

/* Phase 2. A block takes a few columns, and a thread one slice of a column. */
KERNEL(prefix_scan, BLOCK_THREADS, 1, prefix_args, prefix_scan_memory)
{
    const uint32_t slice = thread_index() / SCAN_DIGITS, lane = thread_index() % SCAN_DIGITS;
    const uint32_t digit = block_index() * SCAN_DIGITS + lane;
    const size_t length = divide_up(args.groups, SCAN_SLICES);
    const size_t first = slice * length, end = LESSER(first + length, args.groups);

    /* Reduce: the sum of each slice, and from the totals, that of all earlier columns. */
    shared->slice_sums[slice][lane] = sum_column(&args.group_starts[digit], first, end, 0, false);
    find_digit_starts(shared->digit_starts, args.totals, &shared->scan);
    sync_block();

    /* Scan: each slice again, starting from all that lies before it. */
    uint64_t start = shared->digit_starts[digit];
    for (uint32_t earlier = 0; earlier < slice; earlier++)
        start += shared->slice_sums[earlier][lane];
    sum_column(&args.group_starts[digit], first, end, start, true);
}

/* Phase 3. A block takes a tile, from the last to the first: counting has left the last keys in L2. */
KERNEL(prefix_scatter, BLOCK_THREADS, TILE_BLOCKS, prefix_args, scatter_memory)
{
    const size_t tile = args.tiles - 1 - block_index();
    size_t outputs[OWN_DIGITS];
    FOR_OWN_DIGITS (i)
        outputs[i] = args.group_starts[tile / GROUP_TILES * DIGITS + own_digit(i)] +
                     args.tile_starts[tile * DIGITS + own_digit(i)];
    scatter_tile(shared, pass_of(&args), span_of_tile(tile, TILE_KEYS, args.task.count), outputs);
}

static prefix_args lay_out(const gpusort_job *job, scratch_arena *arena)
{
    prefix_args args;
    args.task = task_of(job, result_of_passes(job));
    args.schedule = schedule_of(job, arena);
    args.position = 0;
    args.tiles = divide_up(job->count, TILE_KEYS);
    args.groups = divide_up(args.tiles, GROUP_TILES);
    args.totals = ARENA_ARRAY(arena, uint64_t, (size_t)args.schedule.positions * DIGITS);
    args.group_starts = ARENA_ARRAY(arena, uint64_t, args.groups * DIGITS);
    args.tile_starts = ARENA_ARRAY(arena, uint32_t, args.tiles * DIGITS);
    return args;
}

DEFINE_SCRATCH_BYTES(lay_out)

static int sort(const gpusort_job *job, int *result)
{
    scratch_arena arena = arena_of(job);
    prefix_args args = lay_out(job, &arena);
    device_queue queue = {job->stream, 0};
    enqueue_input_copy(&queue, &args.task, &args.schedule);
    device_fill(&queue, args.totals, 0, (size_t)args.schedule.positions * DIGITS * sizeof *args.totals);
    for (; args.position < args.schedule.positions; args.position++, args.totals += DIGITS) {
        launch_prefix_count(&queue, grid_of(args.groups, GRID_EXACT), args);
        launch_prefix_scan(&queue, grid_of(DIGITS / SCAN_DIGITS, GRID_EXACT), args);
        launch_prefix_scatter(&queue, grid_of(args.tiles, GRID_EXACT), args);
    }
    *result = result_of_passes(job);
    return queue.error;
}

DEFINE_PATH("prefix")
DEFINE_SORT(prefix, scratch_bytes, sort, path, TILE_KEYS, GROUP_KEYS, WIDE_COUNT);
