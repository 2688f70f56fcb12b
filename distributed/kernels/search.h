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

/* The windows come as arguments, which spares the kernel a read of host memory. Those may take 4 KiB. */
enum { LAUNCH_WINDOWS = 128 };

typedef struct {
    key_source source;
    uint64_t *positions;
    uint32_t shift;
    key_window windows[LAUNCH_WINDOWS];
} digit_args;

typedef struct {
    uint64_t positions[WARPS];
} digit_memory;

/* A warp for each digit. The positions go to host memory, so a block writes its own at once. */
KERNEL(find_digit_starts, THREADS, 1, digit_args, digit_memory)
{
    const uint32_t first = block_index() * WARPS;
    const key_window window = args.windows[first / WINDOW_DIGITS];
    if (is_small_window(window)) {
        const uint64_t at = window.begin + first % WINDOW_DIGITS + thread_index();
        if (thread_index() < WARPS && at < window.end)
            args.positions[first + thread_index()] = (uint64_t)compared_key_at(&args.source, at) << (64 - KEY_BITS);
        return;
    }
    const uint64_t digit = first % WINDOW_DIGITS + warp_index();
    const sort_key bound = (sort_key)((window.prefix | digit << args.shift) >> (64 - KEY_BITS));
    const uint64_t position = digit ? warp_lower_bound(&args.source, window.begin, window.end, bound) : 0;
    if (lane_index() == 0)
        shared->positions[warp_index()] = position;
    sync_block();
    if (thread_index() < WARPS)
        args.positions[first + thread_index()] = shared->positions[thread_index()];
}
