/* A job as kernels see it. */
#pragma once

#include "algorithms/primitives/order.h"

typedef struct {
    sort_arrays first, second;
    size_t count;
    key_order order;
    uint32_t begin_bit, end_bit;
    uint32_t seed;
} sort_task;

static inline sort_task task_of(const gpusort_job *job)
{
    const sort_task task = {{(sort_key *)job->keys[0], (sort_value *)job->values[0]},
                            {(sort_key *)job->keys[1], (sort_value *)job->values[1]},
                            job->count,
                            order_of(job),
                            bits_below_key(job) + job->skip_low_bits,
                            bits_below_key(job) + job_end_bit(job),
                            job->seed};
    return task;
}

HOST_DEVICE sort_arrays task_buffer(const sort_task *task, uint32_t index)
{
    return index ? task->second : task->first;
}

/* The number by which a key of the input is ranked. */
HOST_DEVICE sort_key compared_input_key(sort_key key, const sort_task *task)
{
    return compared_key(to_radix_key(key, task->order), task->order);
}
