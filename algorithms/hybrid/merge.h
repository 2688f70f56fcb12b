/* The last step of the local sort, for what is too much for the enumeration sort: a merge sort by merge path (Green,
 * McColl and Bader, 2012). A thread whose keys a merge would not move sits it out, so the cost follows the disorder. */
#pragma once

#include "algorithms/hybrid/thread_runs.h"
#include "algorithms/primitives/word_network.h"

/* Two sorted stretches side by side. */
typedef struct {
    uint32_t begin, middle, end;
} merge_pair;

/* How far the left stretch has got when the merge reaches `output`. */
DEVICE uint32_t search_merge_path(const leaf_memory *memory, merge_pair pair, uint32_t output, bool stable)
{
    const uint32_t sum = output + pair.middle; /* of the two stretches' next indices */
    uint32_t low = GREATER(pair.begin + pair.end, sum) - pair.end, high = LESSER(output, pair.middle);
    NO_UNROLL
    while (low < high) {
        const uint32_t left = (low + high) / 2;
        if (precedes(staged_element(memory, sum - 1 - left, stable), staged_element(memory, left, stable)))
            high = left;
        else
            low = left + 1;
    }
    return low;
}

/* The run's keys from the right stretch, last first, and then those from the left one, fall and then rise. A bitonic
 * merge sorts that. Unlike a serial merge, it has no load that waits for another. */
DEVICE void merge_run(network_element *run, const leaf_memory *memory, uint32_t left, uint32_t right,
                      uint32_t from_right, bool stable)
{
    UNROLL
    for (uint32_t i = 0; i < RUN_KEYS; i++)
        run[i] = staged_element(memory, i < from_right ? right + from_right - 1 - i : left - from_right + i, stable);
    MERGE_BY_PAIRS(run, RUN_KEYS, order_elements);
}

DEVICE bool merge_moves_run(const leaf_memory *memory, merge_pair pair, uint32_t start, bool stable)
{
    if (start >= pair.end || pair.middle >= pair.end)
        return false;
    const bool on_left = start < pair.middle;
    return precedes(staged_element(memory, on_left ? pair.middle : start, stable),
                    staged_element(memory, (on_left ? start + RUN_KEYS : pair.middle) - 1, stable));
}

/* Merges neighbouring sorted stretches of `threads` runs, in pairs that begin `shift` runs early. Ends in a barrier. */
DEVICE void merge_level(leaf_memory *memory, uint32_t threads, uint32_t shift, uint32_t end, bool stable)
{
    const uint32_t start = thread_index() * RUN_KEYS,
                   middle = ((thread_index() + shift) & (0 - 2 * threads)) + threads - shift;
    const merge_pair pair = {(middle - LESSER(middle, threads)) * RUN_KEYS, middle * RUN_KEYS,
                             LESSER((middle + threads) * RUN_KEYS, end)};
    const bool moves = middle > 0 && merge_moves_run(memory, pair, start, stable);
    const uint32_t left = moves ? search_merge_path(memory, pair, start, stable) : LESSER(start, pair.middle);
    memory->merge_paths[thread_index()] = left;
    if (!sync_block_any(moves))
        return;
    network_element run[RUN_KEYS] = {{0, 0}};
    if (moves) {
        const uint32_t left_end = start + RUN_KEYS < pair.end ? memory->merge_paths[thread_index() + 1] : pair.middle;
        merge_run(run, memory, left, start + pair.middle - left, RUN_KEYS - (left_end - left), stable);
    }
    sync_block();
    if (moves)
        store_thread_run(memory, run, start, 0, RUN_KEYS, stable);
    sync_block();
}

/* Whether any sorted stretch of `threads` runs overlaps a neighbour as far as that one's middle. Holds a barrier. */
DEVICE bool stretches_overlap_far(const leaf_memory *memory, uint32_t threads, uint32_t end, bool stable)
{
    const uint32_t border = thread_index() * RUN_KEYS, half = threads * RUN_KEYS / 2;
    bool far = false;
    if (thread_index() > 0 && (thread_index() & (threads - 1)) == 0 && border < end)
        far = precedes(staged_element(memory, border, stable), staged_element(memory, border - half, stable)) ||
              (border + half < end &&
               precedes(staged_element(memory, border + half, stable), staged_element(memory, border - 1, stable)));
    return sync_block_any(far);
}

/* Ends in a barrier. */
DEVICE void merge_sort(leaf_memory *memory, staged_span span, bool stable)
{
    const uint32_t start = thread_index() * RUN_KEYS, end = (span.end + RUN_KEYS - 1) / RUN_KEYS * RUN_KEYS;
    network_element run[RUN_KEYS];
    load_thread_run(run, memory, start, stable);
    if (start < end && descents_within(run)) {
        SORT_BY_PAIRS(run, RUN_KEYS, order_elements);
        store_thread_run(memory, run, start, 0, RUN_KEYS, stable);
    }
    sync_block();

    /* Once the disorder lies within half a stretch of the borders, one merge across each of those ends it. */
    NO_UNROLL
    for (uint32_t threads = 1; threads * RUN_KEYS < end; threads *= 2) {
        const bool is_last = threads > 1 && !stretches_overlap_far(memory, threads, end, stable);
        merge_level(memory, is_last ? threads / 2 : threads, is_last ? threads / 2 : 0, end, stable);
        if (is_last)
            break;
    }
}
