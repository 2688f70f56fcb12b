/* A stable LSD radix sort in one thread block. An array of up to one tile stays on chip throughout. A longer one goes
 * tile after tile with running offsets, which is what look-back lets many blocks do at once. */
#define SHAPED_SORT block
#include "algorithms/primitives/block_sort.h"
#include "algorithms/primitives/count.h"
#include "algorithms/primitives/pass_schedule.h"

typedef struct {
    block_sort_memory sort;
    union {
        sort_key radix_keys[TILE_KEYS];
        sort_value values[LENGTH_IF(HAS_VALUES, TILE_KEYS)];
    };
    uint16_t origins[LENGTH_IF(HAS_VALUES, TILE_KEYS)];
} chip_memory;

KERNEL(block_on_chip, BLOCK_THREADS, 1, sort_task, chip_memory)
{
    const uint32_t size = (uint32_t)args.count;
    block_radix_sort(&shared->sort, shared->radix_keys, shared->origins, args.input, size, args.order);
    const key_array sorted = {shared->radix_keys, 0}, input = {args.input.keys, args.input.key_bytes};
    restore_nans(sorted, input, size, args.order, shared->sort.rank.scan.warp_sums, BLOCK_WARPS);
    WITH_KEY_BYTES (bytes, args.output)
        for (uint32_t index = thread_index(); index < size; index += BLOCK_THREADS)
            store_key(args.output.keys, bytes, index, from_radix_key(shared->radix_keys[index], args.order));
    if (HAS_VALUES)
        write_values_by_origin(args.output, args.input, size, shared->values, shared->origins);
}

typedef struct {
    sort_task task;
    pass_schedule schedule;
} by_tiles_args;

KERNEL(block_by_tiles, BLOCK_THREADS, 1, by_tiles_args, scatter_memory)
{
    const size_t count = args.task.count;
    for (uint32_t position = 0; position < args.schedule.positions; position++) {
        const radix_pass pass = scheduled_pass(&args.task, &args.schedule, all_positions(&args.schedule), position);
        block_count_digits(shared->rank.counters[0], &pass, 0, count);
        size_t output = block_exclusive_scan(&shared->rank.scan, shared->rank.counters[0][thread_index()]);
        for (size_t tile = 0; tile * TILE_KEYS < count; tile++)
            scatter_tile(shared, pass, span_of_tile(tile, TILE_KEYS, count), &output);
    }
}

static size_t scratch_bytes(const gpusort_job *job)
{
    scratch_arena arena = arena_of(job);
    if (job->count > TILE_KEYS)
        schedule_of(job, &arena);
    return arena.used;
}

static int sort(const gpusort_job *job, int *result)
{
    device_queue queue = {job->stream, 0};
    if (job->count <= TILE_KEYS) {
        *result = job_result(job, 0);
        launch_block_on_chip(&queue, grid_of(1, GRID_EXACT), task_of(job, *result));
        return queue.error;
    }
    scratch_arena arena = arena_of(job);
    *result = result_of_passes(job);
    const by_tiles_args args = {task_of(job, *result), schedule_of(job, &arena)};
    enqueue_input_copy(&queue, &args.task, &args.schedule);
    launch_block_by_tiles(&queue, grid_of(1, GRID_EXACT), args);
    return queue.error;
}

DEFINE_PATH(job->count <= TILE_KEYS ? "block on chip" : "block by tiles")
DEFINE_SORT(block, scratch_bytes, sort, path, ROW_GROUP *BLOCK_THREADS, TILE_KEYS, 3 * TILE_KEYS);
