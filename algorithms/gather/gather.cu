/* The gather. An item is moved as the widest units that divide it and its address, and neighbouring threads take
 * neighbouring units, so all writes coalesce, and so do the reads of a wide item. */
#include "algorithms/gather/gather.h"

#include "algorithms/item_count.h"

enum { GATHER_THREADS = 256, GATHER_BATCH = 4, BLOCK_UNITS = GATHER_THREADS * GATHER_BATCH };

typedef struct {
    gather_job job;
    size_t item_units;
    uint32_t unit_bytes;
} gather_args;

/* Counts a few steps on from a quotient and remainder, so that only a block's first takes a division of 64 bits. */
typedef struct {
    size_t quotient, remainder;
} division;

DEVICE division divide(size_t number, size_t divisor)
{
    const division made = {number / divisor, number % divisor};
    return made;
}

DEVICE division step_on(division from, uint32_t steps, size_t divisor)
{
    const size_t sum = from.remainder + steps;
    const uint32_t carry = divisor > BLOCK_UNITS ? sum >= divisor : (uint32_t)sum / (uint32_t)divisor;
    const division made = {from.quotient + carry, sum - carry * divisor};
    return made;
}

/* Finds the unit that goes to each of this thread's, or SIZE_MAX. */
DEVICE void find_sources(size_t *sources, const gather_args *args)
{
    const gather_job *job = &args->job;
    const size_t row_length = job->row_length ? job->row_length : job->count;
    const division first_item = divide((size_t)block_index() * BLOCK_UNITS, args->item_units);
    const division first_row = divide(first_item.quotient, row_length);
    UNROLL
    for (uint32_t i = 0; i < GATHER_BATCH; i++) {
        const division item = step_on(first_item, i * GATHER_THREADS + thread_index(), args->item_units);
        const division row = step_on(first_row, (uint32_t)(item.quotient - first_item.quotient), row_length);
        const uint64_t index = load_integer(job->indices, job->index_bytes, LESSER(item.quotient, job->count - 1));
        const size_t source = item.quotient - row.remainder + index;
        const bool moves = item.quotient < job->count && index < row_length && source < job->count;
        sources[i] = moves ? source * args->item_units + item.remainder : SIZE_MAX;
    }
}

#define MOVE_UNITS(type)                                                                       \
    if (args.unit_bytes == sizeof(type)) {                                                     \
        type units[GATHER_BATCH];                                                              \
        UNROLL                                                                                 \
        for (uint32_t i = 0; i < GATHER_BATCH; i++)                                            \
            units[i] = ((const type *)args.job.from)[sources[i] == SIZE_MAX ? 0 : sources[i]]; \
        UNROLL                                                                                 \
        for (uint32_t i = 0; i < GATHER_BATCH; i++)                                            \
            if (sources[i] != SIZE_MAX)                                                        \
                ((type *)args.job.to)[first + i * GATHER_THREADS] = units[i];                  \
    }

KERNEL(gather_units, GATHER_THREADS, 4, gather_args, no_shared)
{
    const size_t first = (size_t)block_index() * BLOCK_UNITS + thread_index();
    size_t sources[GATHER_BATCH];
    find_sources(sources, &args);
    MOVE_UNITS(uint8_t)
    MOVE_UNITS(uint16_t)
    MOVE_UNITS(uint32_t)
    MOVE_UNITS(uint64_t)
    MOVE_UNITS(vec4)
}

void launch_gather(device_queue *queue, const gather_job *job)
{
    const size_t all = job->item_bytes | (uintptr_t)job->to | (uintptr_t)job->from | sizeof(vec4);
    const uint32_t unit_bytes = (uint32_t)(all & (0 - all));
    const gather_args args = {*job, job->item_bytes / unit_bytes, unit_bytes};
    launch_gather_units(queue, grid_of(divide_up(job->count * args.item_units, BLOCK_UNITS), GRID_EXACT), args);
}
