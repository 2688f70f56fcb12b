/* The search of a rank's sorted keys that each round of the plan needs. */
#pragma once

#include "distributed/kernels/keys.h"

/* How many keys from `begin` to before `end` lie below the bound. Each lane tries one place, so that 2^30 keys take
 * six dependent loads. On unsorted keys the answer still never falls as the bound rises. */
DEVICE uint64_t warp_lower_bound(const key_source *source, uint64_t begin, uint64_t end, sort_key bound)
{
    uint64_t low = begin;
    while (low < end) {
        const uint64_t step = (end - low) / (WARP_LANES + 1) + 1, probe = low + (lane_index() + 1) * step - 1;
        low += step * count_ones(warp_ballot(probe < end && compared_key_at(source, probe) < bound));
        end = LESSER(end, low + step - 1);
    }
    return low - begin;
}

typedef struct {
    key_source source;
    const key_window *windows;
    uint64_t *positions;
    uint32_t shift;
} digit_args;

typedef struct {
    key_window window;
    uint64_t positions[WARPS];
} digit_memory;

/* A warp for each digit. The windows and positions are in host memory, so a block reads and writes them only once. */
KERNEL(find_digit_starts, THREADS, 1, digit_args, digit_memory)
{
    const size_t first = (size_t)block_index() * WARPS;
    if (thread_index() == 0)
        shared->window = args.windows[first / WINDOW_DIGITS];
    sync_block();
    const key_window window = shared->window;
    const uint64_t digit = first % WINDOW_DIGITS + warp_index();
    const sort_key bound = (sort_key)((window.prefix | digit << args.shift) >> (64 - KEY_BITS));
    const uint64_t position = digit ? warp_lower_bound(&args.source, window.begin, window.end, bound) : 0;
    if (lane_index() == 0)
        shared->positions[warp_index()] = position;
    sync_block();
    if (thread_index() < WARPS)
        args.positions[first + thread_index()] = shared->positions[thread_index()];
}
