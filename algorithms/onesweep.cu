/* Onesweep (Adinets and Merrill, 2022): a stable LSD radix sort that reads and writes each key once per digit.
 *
 *   1. Upfront histogram. One read of the keys counts the digits at every digit position.
 *   2. Exclusive sum. A position's histogram gives the index at which each digit's bin starts.
 *   3. Digit binning, once per position. A block ranks a tile by its digits, learns from a chained scan how much of
 *      each bin the earlier tiles fill, and writes its keys behind theirs.
 *
 * The paper gives phase 2 a kernel; here each block of phase 3 does it for itself. docs/algorithms.md has a picture. */
#define SHAPED_SORT onesweep
#include "algorithms/item_count.h"
#include "algorithms/primitives/look_back.h"
#include "algorithms/primitives/pass_schedule.h"

enum { LEAST_TILE_KEYS = LESSER(LEAST_TILE_ROWS * BLOCK_THREADS, (int)TILE_KEYS) };

typedef struct {
    sort_task task;
    item_count count;
    pass_schedule schedule;
    uint32_t *tiles_taken; /* [position] */
    uint64_t *histograms;  /* [position][digit] */
    uint32_t *status;      /* [tile][digit] */
    uint32_t tile_keys;
    uint32_t position; /* of this launch */
} onesweep_args;

/* A launch costs less than a memset, and the next can overlap it. */
KERNEL(onesweep_clear, BLOCK_THREADS, 1, onesweep_args, no_shared)
{
    for (uint32_t i = thread_index(); i < args.schedule.positions * DIGITS; i += BLOCK_THREADS)
        args.histograms[i] = args.tiles_taken[i / DIGITS] = 0;
}

/* Phase 1. Each block counts its tiles in shared memory, and adds to the global histograms once. */
DEVICE void upfront_histogram(histogram_memory *memory, const onesweep_args *args)
{
    clear_shared(memory, sizeof *memory);
    sync_block();
    const size_t count = load_count(args->count);
    for (uint32_t tile = block_index(); (size_t)tile * args->tile_keys < count; tile += grid_blocks()) {
        const tile_span span = span_of_tile(tile, args->tile_keys, count);
        sort_key keys[TILE_ITEMS];
        clear_status(args->status, tile); /* for phase 3 */
        load_input_tile(keys, &args->task, &args->schedule, span);
        count_tile_positions(memory, keys, span.size, &args->task);
    }
    sync_block();
    FOR_OWN_DIGITS (i)
        add_to_totals(args->histograms, memory, own_digit(i), args->schedule.positions);
}

KERNEL(onesweep_histogram, BLOCK_THREADS, TILE_BLOCKS, onesweep_args, histogram_memory)
{
    upfront_histogram(shared, &args);
}

typedef struct {
    scatter_memory scatter;
    fallback_memory fallback;
    uint64_t bin_starts[DIGITS];
    job_arrays to;
    size_t count;
    uint32_t tile, constant_positions;
} binning_memory;

/* Phases 2 and 3, for one of the `sorted_positions`. */
DEVICE void digit_binning(binning_memory *memory, const onesweep_args *args, uint32_t sorted_positions,
                          uint32_t position)
{
    radix_pass pass = scheduled_pass(&args->task, &args->schedule, sorted_positions, position);
    const tile_status status = {args->status, args->tile_keys, passes_before(sorted_positions, position)};
    if (thread_index() == 0)
        memory->to = pass.to;

    /* Exclusive sum: where each digit's bin starts in the output. */
    find_digit_starts(memory->bin_starts, &args->histograms[position * DIGITS], &memory->scatter.rank.scan);

    /* Tiles go out in order, so every earlier tile has a block that is running or done. */
    for (;;) {
        uint32_t tile = take_tile(&memory->tile, &args->tiles_taken[position]);
        if ((size_t)tile * args->tile_keys >= memory->count)
            return;
        const tile_span span = span_of_tile(tile, args->tile_keys, memory->count);
        tile_items items;
        load_tile(&items, &pass, span);

        /* Count the tile's digits, and publish that first: later tiles are waiting for it. */
        digit_run runs[OWN_DIGITS];
        count_tile(runs, &memory->scatter.rank, items.radix_keys, items.rows, &pass.rule);
        publish_aggregates(status, tile, runs);

        /* Rank by warp multisplit, which puts the tile in digit order in shared memory. */
        rank_into_shared(&memory->scatter, &items, &pass, span.size);
        tile = memory->tile; /* read again, so that it needs no register while the keys fill them */

        /* Chained scan with decoupled look-back: where this tile's run of each digit starts in its bin. */
        look_back(&memory->scatter.shifts, &memory->fallback, status, &pass, tile, runs,
                  &memory->bin_starts[own_digit(0) % DIGITS]);

        /* Scatter. Neighbouring threads write neighbouring keys of a run, so the writes coalesce. */
        pass.to = in_global_memory(memory->to); /* it too has waited in shared memory, to spare registers */
        write_runs(&memory->scatter, &pass, span_of_tile(tile, args->tile_keys, memory->count));
    }
}

KERNEL(onesweep_pass, BLOCK_THREADS, TILE_BLOCKS, onesweep_args, binning_memory)
{
    const size_t count = load_count(args.count);
    if (thread_index() == 0)
        shared->count = count;
    const uint32_t sorted_positions =
        positions_to_sort(&args.task, &args.schedule, args.histograms, count, &shared->constant_positions);
    if (sorted_positions >> args.position & 1)
        digit_binning(shared, &args, sorted_positions, args.position);
}

static onesweep_args lay_out(const gpusort_job *job, scratch_arena *arena)
{
    /* Cutting tiles short adds at most one for each SM. */
    const size_t most_tiles = LESSER(job->count / TILE_KEYS + MOST_SPREAD, divide_up(job->count, LEAST_TILE_KEYS));
    onesweep_args args;
    args.task = task_of(job, result_of_passes(job));
    args.count = count_of(job);
    args.schedule = schedule_of(job, arena);
    args.tile_keys = TILE_KEYS;
    args.position = 0;
    args.tiles_taken = ARENA_ARRAY(arena, uint32_t, DIGIT_POSITIONS);
    args.histograms = ARENA_ARRAY(arena, uint64_t, (size_t)DIGIT_POSITIONS * DIGITS);
    args.status = ARENA_ARRAY(arena, uint32_t, most_tiles * DIGITS);
    return args;
}

DEFINE_SCRATCH_BYTES(lay_out)

static int sort(const gpusort_job *job, int *result)
{
    scratch_arena arena = arena_of(job);
    onesweep_args args = lay_out(job, &arena);
    device_queue queue = {job->stream, 0};
    const size_t sms = device_multiprocessors(&queue);
    const uint32_t even =
        spread_over(LESSER(sms, (size_t)MOST_SPREAD), job->count, ROW_GROUP * BLOCK_THREADS, TILE_KEYS);
    args.tile_keys = GREATER(even, (uint32_t)LEAST_TILE_KEYS);
    const device_grid grid = dependent_grid(divide_up(job->count, args.tile_keys), GRID_RESIDENT);
    launch_onesweep_clear(&queue, grid_of(1, GRID_EXACT), args);
    launch_onesweep_histogram(&queue, grid, args);
    for (; args.position < args.schedule.positions; args.position++)
        launch_onesweep_pass(&queue, grid, args);
    *result = result_of_passes(job);
    return queue.error;
}

DEFINE_PATH("onesweep")
DEFINE_SORT(onesweep, scratch_bytes, sort, path, TILE_KEYS, 3 * TILE_KEYS, PORTION_KEYS, WIDE_COUNT);
