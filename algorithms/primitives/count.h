/* Counts one pass's digits over a stretch of keys in global memory. */
#pragma once

#include "algorithms/primitives/scatter.h"

/* Counts a batch of rows of `threads` keys, as far as there are `size`. All its loads are in flight at once. */
DEVICE void count_batch(uint32_t *counters, const radix_pass *pass, const char *keys, uint32_t size, bool full,
                        uint32_t thread, uint32_t threads, int batch, uint32_t bytes)
{
    enum { LARGEST_BATCH = 32 };
    sort_key radix_keys[LARGEST_BATCH];
    UNROLL
    for (int i = 0; i < batch; i++)
        radix_keys[i] = full ? load_key(keys + thread * bytes, bytes, i * threads)
                             : load_key(keys, bytes, LESSER(thread + (uint32_t)i * threads, size - 1));
    to_radix_keys(radix_keys, batch, pass->reads_keys, pass->rule.order);
    tie_nans(radix_keys, batch, pass->rule.order);
    const digit_rule rule = rule_tying_nans(&pass->rule, false);
    UNROLL
    for (int i = 0; i < batch; i++)
        if (full || thread + (uint32_t)i * threads < size)
            atomic_add(&counters[digit_of(radix_keys[i], &rule)], 1);
}

DEVICE void count_batches(uint32_t *counters, const radix_pass *pass, size_t first, size_t count, uint32_t thread,
                          uint32_t threads, int batch, uint32_t bytes)
{
    const char *keys = pass->from.keys + first * bytes;
    const uint32_t stride = threads * (uint32_t)batch;
    size_t done = 0;
    NO_UNROLL
    for (; done + stride <= count; done += stride)
        count_batch(counters, pass, keys + done * bytes, stride, true, thread, threads, batch, bytes);
    if (done < count)
        count_batch(counters, pass, keys + done * bytes, (uint32_t)(count - done), false, thread, threads, batch,
                    bytes);
}

/* `threads` threads, of which this is number `thread`, add to DIGITS counters in shared memory. */
DEVICE void count_digits(uint32_t *counters, const radix_pass *pass, size_t first, size_t count, uint32_t thread,
                         uint32_t threads, int batch)
{
    CALL_WITH_KEY_BYTES(count_batches, pass->from, counters, pass, first, count, thread, threads, batch);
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
