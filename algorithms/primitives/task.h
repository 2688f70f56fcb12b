/* A job as the kernels of an LSD sort see it. */
#pragma once

#include "algorithms/primitives/job_arrays.h"

typedef struct {
    job_arrays input, output;
    size_t count;
    key_order order;
    uint32_t begin_bit, end_bit; /* within a sort_key */
} sort_task;

/* `result` is the index of the job's buffers that get the output. */
static inline sort_task task_of(const gpusort_job *job, int result)
{
    const sort_task task = {
        input_of(job), output_of(job, (uint32_t)result),         job->count,
        order_of(job), bits_below_key(job) + job->skip_low_bits, bits_below_key(job) + job_end_bit(job)};
    return task;
}
