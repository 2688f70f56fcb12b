/* The number of items in a job, which may live on the device. */
#pragma once

#include "algorithms/job.h"
#include "device/kernel.h"

typedef struct {
    size_t capacity;
    const void *on_device; /* or NULL */
    uint32_t bytes;
} item_count;

static inline item_count count_of(const gpusort_job *job)
{
    const item_count count = {job->count, job->device_count, job->count_bytes};
    return count;
}

/* From an array of 4- or 8-byte integers. */
DEVICE uint64_t load_integer(const void *integers, uint32_t bytes, size_t index)
{
    return bytes == sizeof(uint32_t) ? ((const uint32_t *)integers)[index] : ((const uint64_t *)integers)[index];
}

DEVICE size_t load_count(item_count count)
{
    const uint64_t actual = count.on_device ? load_integer(count.on_device, count.bytes, 0) : count.capacity;
    return LESSER(actual, count.capacity);
}
