/* A stable LSD radix sort in one thread block. An array of up to one tile stays on chip throughout. A longer one goes
 * tile after tile with running offsets, which is what look-back lets many blocks do at once. Rows get a
 * block each. */
#define SHAPED_SORT block
#include "algorithms/item_count.h"
#include "algorithms/primitives/block_sort.h"
#include "algorithms/primitives/count.h"
#include "algorithms/primitives/pass_schedule.h"

typedef struct {
    sort_task task;
    pass_schedule schedule; /* only for a row of several tiles */
    item_count count;
    size_t row_length; /* a whole array is one row */
} block_args;

DEVICE size_t row_start(const block_args *args)
{
    return block_index() * args->row_length;
}

/* This block's row as a task of its own, whose indices count from 0. A count on the device may leave it empty. */
DEVICE sort_task row_task(const block_args *args)
{
    const size_t start = row_start(args), count = load_count(args->count);
    sort_task row = args->task;
    row.input = job_arrays_from(row.input, start);
    row.input.first_number = 0;
    row.output = job_arrays_from(row.output, start);
    row.count = start < count ? LESSER(count - start, args->row_length) : 0;
    return row;
}

typedef struct {
    block_sort_memory sort;
    union {
        sort_key radix_keys[TILE_KEYS];
        sort_value values[LENGTH_IF(HAS_VALUES, TILE_KEYS)];
    };
    uint16_t origins[LENGTH_IF(HAS_VALUES, TILE_KEYS)];
} chip_memory;

KERNEL(block_on_chip, BLOCK_THREADS, TILE_BLOCKS, block_args, chip_memory)
{
    const sort_task row = row_task(&args);
    const uint32_t size = (uint32_t)row.count;
    if (size == 0)
        return;
    block_radix_sort(&shared->sort, shared->radix_keys, shared->origins, row.input, size, row.order);
    const key_array sorted = {shared->radix_keys, 0}, input = {row.input.keys, row.input.key_bytes};
    restore_nans(sorted, input, size, row.order, shared->sort.rank.scan.warp_sums, BLOCK_WARPS);
    WITH_KEY_BYTES (bytes, row.output)
        for (uint32_t index = thread_index(); index < size; index += BLOCK_THREADS)
            store_key(row.output.keys, bytes, index, from_radix_key(shared->radix_keys[index], row.order));
    if (HAS_VALUES)
        write_values_by_origin(row.output, row.input, size, shared->values, shared->origins);
}

/* A row's values in `home` lie within its own part of the output, whose indices may be wider. */
DEVICE pass_schedule row_schedule(const block_args *args)
{
    pass_schedule row = args->schedule;
    row.other = job_arrays_from(row.other, row_start(args));
    row.home = job_arrays_from(row.home, row_start(args));
    row.home.values = job_arrays_from(args->task.output, row_start(args)).values;
    return row;
}

KERNEL(block_by_tiles, BLOCK_THREADS, TILE_BLOCKS, block_args, scatter_memory)
{
    for (uint32_t position = 0; position < args.schedule.positions; position++) {
        const sort_task row = row_task(&args);
        const pass_schedule schedule = row_schedule(&args);
        const radix_pass pass = scheduled_pass(&row, &schedule, all_positions(&schedule), position);
        const uint32_t count = (uint32_t)row.count;
        block_count_digits(shared->rank.counters[0], &pass, 0, count);
        size_t output = block_exclusive_scan(&shared->rank.scan, shared->rank.counters[0][thread_index()]);
        for (uint32_t tile = 0; (size_t)tile * TILE_KEYS < count; tile++)
            scatter_tile(shared, pass, span_of_tile(tile, TILE_KEYS, count), &output);
    }
}

static bool stays_on_chip(const gpusort_job *job)
{
    return job_longest_segment(job) <= TILE_KEYS;
}

static size_t scratch_bytes(const gpusort_job *job)
{
    scratch_arena arena = arena_of(job);
    if (!stays_on_chip(job))
        schedule_of(job, &arena);
    return arena.used;
}

static int sort(const gpusort_job *job, int *result)
{
    *result = stays_on_chip(job) ? job_result(job, 0) : result_of_passes(job);
    scratch_arena arena = arena_of(job);
    const block_args args = {task_of(job, *result), schedule_of(job, &arena), count_of(job), job_longest_segment(job)};
    const device_grid grid = grid_of(divide_up(job->count, args.row_length), GRID_EXACT);
    device_queue queue = {job->stream, 0};
    if (stays_on_chip(job)) {
        launch_block_on_chip(&queue, grid, args);
    } else {
        enqueue_input_copy(&queue, &args.task, &args.schedule);
        launch_block_by_tiles(&queue, grid, args);
    }
    return queue.error;
}

DEFINE_PATH(stays_on_chip(job) ? "block on chip" : "block by tiles")
DEFINE_SORT(block, scratch_bytes, sort, path, ROW_GROUP *BLOCK_THREADS, TILE_KEYS, 3 * TILE_KEYS);
