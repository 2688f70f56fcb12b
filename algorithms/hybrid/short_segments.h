/* Sorts short segments in place with the subgroup network. A warp takes a few neighbouring segments, and goes through
 * their sizes by powers of two; at each, its subgroups sort as many at once as it has room for. */
#pragma once

#include "algorithms/block/network.h"
#include "algorithms/hybrid/plan.h"

enum { SHORTEST_BITS = 3, WIDEST_LANE_BITS = 5, MOST_ELEMENTS = 1 << GREATER(SHORT_BITS - WIDEST_LANE_BITS, 3) };

typedef struct {
    tile_span waiting[BLOCK_WARPS][WARP_LANES];
} short_memory;

/* A segment whose offsets fall or pass the end counts as empty. */
DEVICE tile_span segment_at(const hybrid_args *args, size_t index, bool *bad)
{
    const uint64_t first = args->offsets[index], end = args->offsets[index + 1];
    *bad = first > end || end > args->task.count;
    const tile_span span = {*bad ? 0 : first, *bad ? 0 : (uint32_t)(end - first)};
    return span;
}

DEVICE void sort_short_segment(const sort_task *task, tile_span segment, int register_bits, int lane_bits)
{
    const uint32_t lane = lane_index() & ((1U << lane_bits) - 1), last = GREATER(segment.size, 1) - 1;
    const sort_arrays arrays = arrays_from(task->first, segment.first);
    sort_key *keys = (sort_key *)anchored(arrays.keys);
    network_element elements[MOST_ELEMENTS];
    UNROLL
    for (int i = 0; i < 1 << register_bits; i++) {
        const uint32_t place = lane + ((uint32_t)i << lane_bits);
        const network_element element =
            element_of(encode_key(keys[LESSER(place, last)], task->order), place, task->order);
        elements[i] = place < segment.size ? element : padding_element();
    }
    sort_subgroup(elements, register_bits, lane_bits, task->order.mask);

    sort_value values[LENGTH_IF(HAS_VALUES, MOST_ELEMENTS)];
    if (HAS_VALUES) {
        UNROLL
        for (int i = 0; i < 1 << register_bits; i++)
            values[i] = arrays.values[LESSER(elements[i].position / 2, last)];
        sync_warp();
    }
    UNROLL
    for (int i = 0; i < 1 << register_bits; i++) {
        const uint32_t place = lane + ((uint32_t)i << lane_bits);
        if (place < segment.size)
            keys[place] = key_of_element(elements[i], task->order);
        if (HAS_VALUES && place < segment.size)
            arrays.values[place] = values[i];
    }
}

/* Sorts the warp's segments that need 2^bits places. Subgroups are as narrow as whole 32-byte sectors allow, since a
 * step across lanes costs more than one in registers. */
DEVICE void sort_size_class(short_memory *memory, const sort_task *task, tile_span own, int bits)
{
    const bool in_class = own.size <= 1U << bits && own.size > (bits == SHORTEST_BITS ? 1 : 1U << (bits - 1));
    const uint32_t lanes = warp_ballot(in_class);
    if (!lanes)
        return;
    tile_span *waiting = memory->waiting[warp_index()];
    if (in_class)
        waiting[count_ones(lanes & ((1U << lane_index()) - 1))] = own;
    sync_warp();

    const int lane_bits = bits == SHORTEST_BITS ? 2 : LESSER(GREATER(bits - 3, 3), (int)WIDEST_LANE_BITS);
    const tile_span none = {waiting[0].first, 0};
    NO_UNROLL
    for (uint32_t done = 0; done < count_ones(lanes); done += WARP_LANES >> lane_bits) {
        const uint32_t index = done + (lane_index() >> lane_bits);
        const tile_span segment = index < count_ones(lanes) ? waiting[index] : none;
        const int register_bits = bits - lane_bits;
        if (register_bits == 1)
            sort_short_segment(task, segment, 1, lane_bits);
        else if (register_bits == 2)
            sort_short_segment(task, segment, 2, lane_bits);
        else if (register_bits == 3)
            sort_short_segment(task, segment, 3, lane_bits);
        else if (MOST_ELEMENTS == 16)
            sort_short_segment(task, segment, 4, WIDEST_LANE_BITS);
    }
    sync_warp();
}

DEVICE void sort_short_segments(short_memory *memory, const hybrid_args *args)
{
    const size_t warp = (size_t)block_index() * BLOCK_WARPS + warp_index(), warps = (size_t)grid_blocks() * BLOCK_WARPS;
    for (size_t first = warp * args->segments_per_warp; first < args->segments;
         first += warps * args->segments_per_warp) {
        bool bad;
        tile_span own = segment_at(args, LESSER(first + lane_index(), args->segments - 1), &bad);
        own.size = lane_index() < args->segments_per_warp && first + lane_index() < args->segments ? own.size : 0;
        NO_UNROLL
        for (int bits = SHORTEST_BITS; bits <= SHORT_BITS; bits++)
            sort_size_class(memory, &args->task, own, bits);
    }
}
