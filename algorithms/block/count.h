/* Counts one pass's digits over a stretch of keys in global memory. */
#pragma once

#include "algorithms/block/scatter.h"

/* `threads` threads, of which this is number `thread`, add to DIGITS counters in shared memory. Each keeps `batch`
 * loads in flight. */
DEVICE void count_digits(uint32_t *counters, const radix_pass *pass, size_t first, size_t count, uint32_t thread,
                         uint32_t threads, int batch)
{
    enum { LARGEST_BATCH = 32 };
    const key_order order = pass->rule.order;
    const sort_key *keys = pass->from.keys + first;
    const size_t stride = (size_t)threads * (size_t)batch;
    size_t done = 0;
    NO_UNROLL
    for (; done + stride <= count; done += stride) {
        sort_key codes[LARGEST_BATCH];
        UNROLL
        for (int i = 0; i < batch; i++)
            codes[i] = (keys + done + thread)[i * (int)threads];
        encode_all(codes, batch, pass->reads_keys, order);
        UNROLL
        for (int i = 0; i < batch; i++)
            atomic_add(&counters[digit_of(codes[i], &pass->rule)], 1);
    }
    for (size_t at = done + thread; at < count; at += threads)
        atomic_add(&counters[digit_of(pass->reads_keys ? encode_key(keys[at], order) : keys[at], &pass->rule)], 1);
}

/* The whole block counts. `counters` must be free. Ends in a barrier. */
DEVICE void block_count_digits(uint32_t *counters, const radix_pass *pass, size_t first, size_t count)
{
    enum { BATCH = 8 };
    FOR_OWN_DIGITS (i)
        counters[own_digit(i)] = 0;
    sync_block();
    count_digits(counters, pass, first, count, thread_index(), BLOCK_THREADS, BATCH);
    sync_block();
}
