/* A stable LSD radix sort in one thread block. An array of up to one tile stays on chip throughout. A longer one goes
 * tile after tile with running offsets, which is what look-back lets many blocks do at once. */
#define SHAPED_SORT block
#include "algorithms/primitives/block_sort.h"
#include "algorithms/primitives/count.h"
#include "algorithms/primitives/pass_schedule.h"

typedef struct {
    sort_task task;
    uint32_t result;
} block_args;

typedef struct {
    block_sort_memory sort;
    union {
        sort_key radix_keys[TILE_KEYS];
        sort_value values[LENGTH_IF(HAS_VALUES, TILE_KEYS)];
    };
    uint16_t origins[LENGTH_IF(HAS_VALUES, TILE_KEYS)];
} chip_memory;

KERNEL(block_on_chip, BLOCK_THREADS, 1, block_args, chip_memory)
{
    const sort_task *task = &args.task;
    const sort_arrays to = task_buffer(task, args.result);
    const uint32_t size = (uint32_t)task->count;
    block_radix_sort(&shared->sort, shared->radix_keys, shared->origins, task->first.keys, size, task->order);
    const key_array sorted = {shared->radix_keys, 0}, input = {task->first.keys, sizeof(sort_key)};
    restore_nans(sorted, input, size, task->order, shared->sort.rank.scan.warp_sums, BLOCK_WARPS);
    for (uint32_t index = thread_index(); index < size; index += BLOCK_THREADS)
        to.keys[index] = from_radix_key(shared->radix_keys[index], task->order);
    if (HAS_VALUES)
        write_values_by_origin(to.values, task->first.values, size, shared->values, shared->origins);
}

KERNEL(block_by_tiles, BLOCK_THREADS, 1, block_args, scatter_memory)
{
    const size_t count = args.task.count;
    const uint32_t positions = digit_positions(args.task.begin_bit, args.task.end_bit);
    for (uint32_t position = 0; position < positions; position++) {
        const radix_pass pass = unskipped_pass(&args.task, position, positions);
        block_count_digits(shared->rank.counters[0], &pass, 0, count);
        size_t output = block_exclusive_scan(&shared->rank.scan, shared->rank.counters[0][thread_index()]);
        for (size_t tile = 0; tile * TILE_KEYS < count; tile++)
            scatter_tile(shared, pass, span_of_tile(tile, TILE_KEYS, count), &output);
    }
}

static size_t scratch_bytes(const gpusort_job *job)
{
    (void)job;
    return 0;
}

static int sort(const gpusort_job *job, int *result)
{
    const bool on_chip = job->count <= TILE_KEYS;
    *result = on_chip ? job_result(job, 0) : buffer_after_all_passes(job);
    const block_args args = {task_of(job), (uint32_t)*result};
    device_queue queue = {job->stream, 0};
    (on_chip ? launch_block_on_chip : launch_block_by_tiles)(&queue, grid_of(1, GRID_EXACT), args);
    return queue.error;
}

DEFINE_PATH(job->count <= TILE_KEYS ? "block on chip" : "block by tiles")
DEFINE_SORT(block, scratch_bytes, sort, path, ROW_GROUP *BLOCK_THREADS, TILE_KEYS, 3 * TILE_KEYS);
