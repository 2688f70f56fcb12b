/* Gives each segment that fits on chip to a block, for hybrid's local sort. */
#pragma once

#include "algorithms/hybrid/local_sort.h"
#include "algorithms/segmented/long_segments.h"
#include "algorithms/segmented/short_segments.h"

static_assert(TINY_KEYS <= 2 * WARP_LANES, "a lane holds two keys of a tiny segment");

typedef struct {
    union {
        leaf_memory sort;
        short_memory tiny;
    };
    segment work[2]; /* this one's and the next one's */
} block_segments_memory;

/* For a job of FEW_SEGMENTS at most. Holds a barrier. */
DEVICE bool has_bad_offsets(const segment_list *segments)
{
    bool any = false;
    UNROLL
    for (size_t first = 0; first < FEW_SEGMENTS; first += BLOCK_THREADS) {
        bool bad;
        segment_at(segments, LESSER(first + thread_index(), segments->count - 1), &bad);
        any |= bad;
    }
    return sync_block_any(any);
}

/* A warp for each. */
DEVICE void sort_tiny_segments(short_memory *memory, const segment_list *segments)
{
    short_warp_memory *of_warp = &memory->of_warp[warp_index()];
    for (size_t index = warp_index() * grid_blocks() + block_index(); index < segments->count;
         index += grid_blocks() * BLOCK_WARPS) {
        bool bad;
        const segment span = segment_at(segments, index, &bad), none = {span.first, 0};
        of_warp->waiting[lane_index()] = lane_index() ? none : span;
        sync_warp();
        const short_round round = {of_warp->waiting, size_class(span.size), 1};
        if (span.size > 0 && span.size <= TINY_KEYS)
            sort_round(of_warp, segments, round, 1);
        sync_warp();
    }
}

/* From the list, if there is one. The last warp, which has the least to do when a leaf begins, fetches it and has its
 * keys brought to L2. */
DEVICE void fetch_segment(segment *to, const segment_list *segments, const segment *list, size_t index, size_t count)
{
    enum { LINE_BYTES = 128 };
    if (warp_index() < BLOCK_WARPS - 1 || index >= count)
        return;
    bool bad;
    const segment span = list ? list[index] : segment_at(segments, index, &bad);
    if (lane_index() == 0)
        *to = span;
    const job_arrays from = job_arrays_from(segments->from, span.first);
    const uint32_t bytes = span.size <= LEAF_KEYS ? span.size * from.key_bytes : 0;
    NO_UNROLL
    for (uint32_t at = lane_index() * LINE_BYTES; at < bytes; at += WARP_LANES * LINE_BYTES)
        prefetch_to_l2(from.keys + at);
}

/* The grid shares out the segments of more than `least` keys. */
DEVICE void sort_block_segments(block_segments_memory *memory, const segment_list *segments, const segment *list,
                                uint32_t count, uint32_t least)
{
    fetch_segment(&memory->work[0], segments, list, block_index(), count);
    for (uint32_t turn = 0; block_index() + turn * grid_blocks() < count; turn++) {
        sync_block();
        fetch_segment(&memory->work[~turn % 2], segments, list, block_index() + (turn + 1) * grid_blocks(), count);
        const segment span = memory->work[turn % 2];
        const leaf_args args = {raw_source(input_for(segments, span)), segments->to, segments->to, segments->order};
        const leaf work = unsorted_stretch(span.first, span.size);
        if (span.size > least && span.size <= LEAF_KEYS)
            sort_leaf(&memory->sort, &args, &work, NULL, true);
    }
    wait_bulk_store();
}
