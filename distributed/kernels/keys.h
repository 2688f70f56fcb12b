/* Reads keys of any width as the library compares them. */
#pragma once

#include "algorithms/primitives/nan_order.h"
#include "distributed/kernels/runs.h"

enum { THREADS = 256, WARPS = THREADS / WARP_LANES };

typedef struct {
    const void *keys;
    uint32_t key_bytes;
    key_order order;
} key_source;

static inline key_source source_of(const gpusort_job *job, const void *keys)
{
    const key_source source = {keys, gpusort_key_bytes(job->type), order_of(job)};
    return source;
}

/* The zeros always tie, since a local sort of keys alone may leave them in either order. */
DEVICE sort_key compared_key_at(const key_source *source, size_t index)
{
    const sort_key key = load_key(source->keys, source->key_bytes, index);
    return compared_key_or_nan(to_radix_key(key, source->order), source->order);
}
