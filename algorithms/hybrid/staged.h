/* Writes items from shared memory to their place in an array. */
#pragma once

#include "algorithms/hybrid/shape.h"
#include "algorithms/primitives/job_arrays.h"

/* Where items are staged from, so that they are as far from a 16-byte boundary as their output is. */
DEVICE uint32_t staging_offset(const void *to, uint32_t item_bytes)
{
    return (uint32_t)((uintptr_t)to % sizeof(vec4)) / item_bytes;
}

/* Whole vectors go by a bulk store, and only the ends are left to the threads. Holds a barrier. */
DEVICE void store_staged(void *to, const void *staged, uint32_t bytes)
{
    const uint32_t head = LESSER((uint32_t)((0 - (uintptr_t)to) % sizeof(vec4)), bytes);
    const uint32_t vectors = (bytes - head) / (uint32_t)sizeof(vec4), own = thread_index() * (uint32_t)sizeof(uint32_t);
    bulk_store((vec4 *)((char *)to + head), (const vec4 *)((const char *)staged + head), vectors, BLOCK_THREADS);
    const uint32_t at = own + (own < head ? 0 : vectors * (uint32_t)sizeof(vec4));
    if (at < bytes)
        *(uint32_t *)((char *)to + at) = *(const uint32_t *)((const char *)staged + at);
}

/* This thread's first index in a loop over an output, such that its rows start on a multiple of their length. */
DEVICE int aligned_thread(const void *to, uint32_t item_bytes)
{
    return (int)((thread_index() - (uint32_t)((uintptr_t)to / item_bytes % WARP_LANES)) % BLOCK_THREADS);
}

/* Runs the statement after it for each index `at` of a leaf's output. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name */
#define FOR_OUTPUT(at, to, item_bytes, size)                                                                           \
    UNROLL                                                                                                             \
    for (int row_ = 0, first_ = aligned_thread(to, item_bytes), at = first_;                                           \
         row_ < RUN_KEYS && (row_ % (2 * LEAF_GROUP) || at < (int)(size)); row_++, at = first_ + row_ * BLOCK_THREADS) \
        if (at < (int)(size))
/* NOLINTEND(bugprone-macro-parentheses) */

/* Follows a barrier. */
DEVICE void write_staged_keys(job_arrays to, const sort_key *staged, uint32_t size, key_order order)
{
    if (to.key_bytes == sizeof(sort_key) && !transforms_keys(order)) {
        store_staged(to.keys, staged, size * (uint32_t)sizeof(sort_key));
        return;
    }
    WITH_KEY_BYTES (bytes, to) {
        void *keys = opaque_pointer(to.keys);
        FOR_OUTPUT (at, keys, bytes, size)
            store_key(keys, bytes, (size_t)at, from_radix_key(staged[at], order));
    }
}
