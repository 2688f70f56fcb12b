/* The kernels around CUB in an argsort: one numbers the keys, and one stores the sorted numbers as indices. */
#include "algorithms/baselines/calls.h"

#include "device/kernel.h"

enum { THREADS = 256, THREAD_ITEMS = 16, BLOCK_ITEMS = THREADS * THREAD_ITEMS };

typedef struct {
    void *to;
    unsigned item_bytes;
    size_t count;
} index_array;

DEVICE size_t first_item(void)
{
    return (size_t)block_index() * BLOCK_ITEMS + thread_index();
}

DEVICE void store_index(const index_array *array, size_t i, uint64_t index)
{
    if (i < array->count && array->item_bytes == 4)
        ((uint32_t *)array->to)[i] = (uint32_t)index;
    else if (i < array->count)
        ((uint64_t *)array->to)[i] = index;
}

typedef struct {
    index_array array;
    size_t row_length, row_step;
    size_t rows_ahead, positions_ahead; /* of a thread's next item, so that it divides only once */
} number_args;

KERNEL(number_keys, THREADS, 4, number_args, no_shared)
{
    const size_t first = first_item(), row = first / args.row_length;
    size_t row_start = row * args.row_step, position = first - row * args.row_length;
    UNROLL
    for (uint32_t i = 0; i < THREAD_ITEMS; i++) {
        store_index(&args.array, first + i * THREADS, row_start + position);
        row_start += args.rows_ahead * args.row_step;
        position += args.positions_ahead;
        if (position >= args.row_length) {
            position -= args.row_length;
            row_start += args.row_step;
        }
    }
}

typedef struct {
    index_array array;
    const uint32_t *from;
    uint32_t mask;
} store_args;

KERNEL(write_indices, THREADS, 4, store_args, no_shared)
{
    const size_t first = first_item();
    uint32_t numbers[THREAD_ITEMS];
    UNROLL
    for (uint32_t i = 0; i < THREAD_ITEMS; i++)
        numbers[i] = args.from[LESSER(first + i * THREADS, args.array.count - 1)];
    UNROLL
    for (uint32_t i = 0; i < THREAD_ITEMS; i++)
        store_index(&args.array, first + i * THREADS, numbers[i] & args.mask);
}

void number_items(device_queue *queue, void *to, unsigned item_bytes, size_t count, size_t row_length, size_t row_step)
{
    if (count == 0)
        return;
    const number_args args = {
        {to, item_bytes, count}, row_length, row_step, THREADS / row_length, THREADS % row_length};
    launch_number_keys(queue, grid_of(divide_up(count, BLOCK_ITEMS), GRID_EXACT), args);
}

void store_indices(device_queue *queue, void *to, unsigned index_bytes, const uint32_t *from, size_t count,
                   uint32_t mask)
{
    const store_args args = {{to, index_bytes, count}, from, mask};
    launch_write_indices(queue, grid_of(divide_up(count, BLOCK_ITEMS), GRID_EXACT), args);
}
