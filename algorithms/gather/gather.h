/* Moves items of any width by their indices. */
#pragma once

#include "device/queue.h"

BEGIN_C

/* As for gpusort_gather. */
typedef struct {
    void *to;
    const void *from, *indices;
    size_t item_bytes, count, row_length;
    unsigned index_bytes;
} gather_job;

void launch_gather(device_queue *queue, const gather_job *job);

END_C
