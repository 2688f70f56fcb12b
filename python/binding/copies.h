/* The two copies that the binding makes on the device. */
#pragma once

#include "algorithms/gpusort.h"
#include "device/queue.h"

BEGIN_C

enum { MOST_AXES = 32 };

typedef struct {
    const char *start;
    size_t word_bytes; /* 1, 2, 4 or 8; the start and the strides are multiples of it */
    uint32_t axes;
    int64_t shape[MOST_AXES], stride_bytes[MOST_AXES];
} strided_words;

/* Writes the words one behind another, the last axis varying fastest. */
void copy_strided(device_queue *queue, void *to, const strided_words *from);

/* A job that keeps its input writes nothing before its first segment or behind its last. This fills those parts of its
 * outputs as a sort in place would leave them. Its values have 0, 4 or 8 bytes. */
void copy_outside_segments(device_queue *queue, const gpusort_job *job);

END_C
