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

/* False only if keys that tie have the same bits. */
DEVICE bool has_unlike_ties(key_order order)
{
    return order.mask != KEY_MAX || order.minus_zero != order.plus_zero;
}

/* The zeros always tie, since a local sort of keys alone may leave them in either order. */
DEVICE sort_key compared_radix_key(sort_key radix_key, key_order order)
{
    return compared_key(order.ties_nans ? tie_nan(radix_key, order) : radix_key, order);
}

DEVICE sort_key compared_key_at(const key_source *source, size_t index)
{
    const sort_key key = load_key(source->keys, source->key_bytes, index);
    return compared_radix_key(to_radix_key(key, source->order), source->order);
}
