/* The kernels behind copies.h. */
#include "python/binding/copies.h"

#include "device/kernel.h"

enum { THREADS = 256, BLOCKS_PER_SM = 4 };

DEVICE size_t first_of_thread(void)
{
    return (size_t)block_index() * THREADS + thread_index();
}

DEVICE size_t grid_threads(void)
{
    return (size_t)grid_blocks() * THREADS;
}

DEVICE void copy_word(char *to, const char *from, size_t bytes)
{
    switch (bytes) {
    case 8: *(uint64_t *)to = *(const uint64_t *)from; break;
    case 4: *(uint32_t *)to = *(const uint32_t *)from; break;
    case 2: *(uint16_t *)to = *(const uint16_t *)from; break;
    default: *to = *from;
    }
}

typedef struct {
    char *to;
    size_t count;
    strided_words from;
} strided_copy;

KERNEL(compact_words, THREADS, BLOCKS_PER_SM, strided_copy, no_shared)
{
    for (size_t i = first_of_thread(); i < args.count; i += grid_threads()) {
        const char *word = args.from.start;
        size_t rest = i;
        NO_UNROLL
        for (uint32_t axis = args.from.axes; axis-- > 0;) {
            word += (int64_t)(rest % (size_t)args.from.shape[axis]) * args.from.stride_bytes[axis];
            rest /= (size_t)args.from.shape[axis];
        }
        copy_word(args.to + i * args.from.word_bytes, word, args.from.word_bytes);
    }
}

void copy_strided(device_queue *queue, void *to, const strided_words *from)
{
    strided_copy copy = {(char *)to, 1, *from};
    for (uint32_t axis = 0; axis < from->axes; axis++)
        copy.count *= (size_t)from->shape[axis];
    launch_compact_words(queue, grid_of(divide_up(copy.count, THREADS), GRID_RESIDENT), copy);
}

typedef struct {
    gpusort_job job;
    size_t key_bytes;
} outside_copy;

DEVICE size_t clamped_offset(const gpusort_job *job, size_t segment)
{
    const size_t offset = job->offsets ? job->offsets[segment] : job->offsets32[segment];
    return LESSER(offset, job->count);
}

KERNEL(copy_outside, THREADS, BLOCKS_PER_SM, outside_copy, no_shared)
{
    const gpusort_job job = args.job;
    const size_t head = clamped_offset(&job, 0), end = clamped_offset(&job, job.segments), tail = GREATER(head, end);
    for (size_t outside = first_of_thread(); outside < head + job.count - tail; outside += grid_threads()) {
        const size_t i = outside < head ? outside : outside - head + tail;
        const size_t key = i * args.key_bytes, value = i * job.value_bytes;
        if (job.keys[0])
            copy_word((char *)job.keys[0] + key, (const char *)job.input_keys + key, args.key_bytes);
        if (job.value_bytes)
            copy_word((char *)job.values[0] + value, (const char *)job.input_values + value, job.value_bytes);
        if (job.index_bytes == 4)
            ((uint32_t *)job.indices)[i] = (uint32_t)i;
        if (job.index_bytes == 8)
            ((uint64_t *)job.indices)[i] = i;
    }
}

void copy_outside_segments(device_queue *queue, const gpusort_job *job)
{
    const outside_copy copy = {*job, gpusort_key_bytes(job->type)};
    launch_copy_outside(queue, grid_of(divide_up(job->count, THREADS), GRID_RESIDENT), copy);
}
