/* Lists the segments that are too long for a warp: for a block each if they fit on chip, and else as hybrid's
 * overflowing buckets, whose tiles spread over the whole GPU. */
#pragma once

#include "algorithms/hybrid/level.h"
#include "algorithms/hybrid/progress.h"
#include "algorithms/segmented/segment_list.h"

typedef struct {
    sort_progress *progress; /* NULL if there can be no such segments */
    segment *leaves;         /* NULL if those that fit on chip need no list */
    bucket *buckets;
    uint32_t most_leaves, most_buckets;
} long_segment_lists;

/* Takes an entry for each lane that wants one, with one atomic for the warp. */
DEVICE uint32_t take_entry(uint32_t *length, bool wanted)
{
    const uint32_t lanes = warp_ballot(wanted);
    if (!lanes)
        return 0;
    const uint32_t first = shuffle(lane_index() == 0 ? atomic_add(length, count_ones(lanes)) : 0, 0);
    return first + count_ones(lanes & lanes_before());
}

/* For the grid's first `blocks` blocks. Only overlapping segments can overflow a list, and then no later phase reads
 * it. Rows are listed only if they are long, and then the last is too: it may be short, but still starts in a leaf's
 * length of its own. */
DEVICE void list_long_segments(const long_segment_lists *lists, const segment_list *segments, uint32_t blocks)
{
    sort_progress *progress = lists->progress;
    const size_t stride = (size_t)blocks * BLOCK_THREADS;
    for (size_t first = (size_t)block_index() * BLOCK_THREADS; first < segments->count; first += stride) {
        const bool exists = first + thread_index() < segments->count;
        bool bad;
        const segment span = segment_at(segments, exists ? first + thread_index() : first, &bad);
        const bool overflows = exists && span.size > (segments->row_length ? 0 : LEAF_KEYS);
        const bool is_leaf = exists && lists->leaves && span.size > 1 << SHORT_BITS && !overflows;
        const uint32_t leaf_entry = take_entry(&progress->first_leaves, is_leaf);
        const uint32_t bucket_entry = take_entry(&progress->levels[0].parents, overflows);
        const bucket keys = {all_keys(segments->order), span.first, span.size};
        if (bad || (is_leaf && leaf_entry >= lists->most_leaves) || (overflows && bucket_entry >= lists->most_buckets))
            progress->bad_offsets = true;
        else if (is_leaf)
            lists->leaves[leaf_entry] = span;
        else if (overflows)
            lists->buckets[bucket_entry] = keys;
    }
}
