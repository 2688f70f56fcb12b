/* After the last partition, neighbouring buckets are grouped into leaves. A bucket that is too large for a leaf is
 * moved to its place in pieces, and listed for a further level unless its keys tie.
 *
 * A warp takes 32 buckets of a parent, one for each lane. So it needs no barrier, at the price of a leaf that ends
 * early. */
#pragma once

#include "algorithms/hybrid/level.h"
#include "algorithms/primitives/network.h"
#include "algorithms/primitives/scan.h"

typedef struct {
    level_tables tables;
    uint32_t leaf_limit; /* small buckets are grouped up to this size */
    leaf *leaves;
    uint32_t *leaf_count;
    bucket *overflow;
    uint32_t *overflow_count;
} group_args;

enum { GROUP_WARPS = MOST_BUCKETS / WARP_LANES }; /* for each parent */

/* The last lane of a group that would begin with this lane's bucket. `alone` has the lanes that join no other. */
DEVICE uint32_t greedy_last(uint32_t start, uint32_t end, uint32_t alone, uint32_t limit)
{
    const uint32_t ahead = alone >> lane_index(), before_alone = count_ones(~ahead & (ahead - 1));
    uint32_t last = lane_index();
    UNROLL
    for (uint32_t step = WARP_LANES / 2; step > 0; step /= 2)
        last += shuffle(end, last + step) - start <= limit && last + step < WARP_LANES ? step : 0;
    return LESSER(last, lane_index() + GREATER(before_alone, 1) - 1);
}

/* Each group begins where the one before ends. Pointer doubling follows that chain from lane 0. */
DEVICE bool begins_group(uint32_t last)
{
    uint32_t next = last + 1 < WARP_LANES ? last + 1 : lane_index(), reached = 1U << lane_index();
    UNROLL
    for (uint32_t groups = 1; groups < WARP_LANES; groups *= 2) {
        reached |= shuffle(reached, next);
        next = shuffle(next, next);
    }
    return shuffle(reached, 0) >> lane_index() & 1;
}

DEVICE uint32_t pieces_in(uint32_t keys)
{
    return (keys + LEAF_KEYS - 1) / LEAF_KEYS;
}

/* Lists the pieces of each lane's leaf from its `index` on. The warp shares all but the first. */
DEVICE void list_pieces(leaf *leaves, uint32_t index, leaf own, leaf *of_warp)
{
    const uint32_t size = own.keys.size;
    own.keys.size = LESSER(size, (uint32_t)LEAF_KEYS);
    if (size > 0)
        leaves[index] = own;
    NO_UNROLL
    for (uint32_t large = warp_ballot(size > LEAF_KEYS); large; large ^= 1U << (bit_length(large) - 1)) {
        const uint32_t lane = bit_length(large) - 1, whole = shuffle(size, lane), first = shuffle(index, lane);
        sync_warp();
        if (lane_index() == lane)
            *of_warp = own;
        sync_warp();
        NO_UNROLL
        for (uint32_t number = lane_index() + 1; number < pieces_in(whole); number += WARP_LANES) {
            const uint32_t before = number * LEAF_KEYS;
            leaf cut = *of_warp;
            cut.keys.skip = cut.keys.runs ? before : 0;
            cut.keys.source += cut.keys.runs ? 0 : before;
            cut.keys.target += before;
            cut.keys.size = LESSER(whole - before, (uint32_t)LEAF_KEYS);
            leaves[first + number] = cut;
        }
    }
}

typedef struct {
    leaf of_warp[BLOCK_WARPS];
} group_memory;

/* For one warp: the buckets from `first` on. */
DEVICE void group_buckets(group_memory *memory, const group_args *args, const parent *owner, uint32_t first)
{
    const uint32_t own = first + lane_index();
    const uint32_t start = bucket_offset(&args->tables, owner, own), end = bucket_offset(&args->tables, owner, own + 1);
    key_range bounds = bounds_of_buckets(owner, &args->tables.splitters[owner->first_bucket], own, own + 1);

    /* A bucket of one value stays alone, so that it is not sorted. */
    const bool stays_alone =
        owner->tree_depth && holds_one_value(bounds) && end - start > args->leaf_limit / LEAST_TIED_SHARE;
    const uint32_t last = greedy_last(start, end, warp_ballot(stays_alone), args->leaf_limit);
    const uint32_t group_end = shuffle(end, last), size = begins_group(last) ? group_end - start : 0;
    const uint32_t listed = warp_inclusive_scan(pieces_in(size));
    const uint32_t reserved = lane_index() == WARP_LANES - 1 ? atomic_add(args->leaf_count, listed) : 0;

    const uint32_t behind = LESSER(first + last + 1, owner->buckets);
    bounds.high = shuffle_key(bounds.high, last);
    const bool ties = holds_one_value(bounds), even = !owner->tree_depth && own > 0 && behind < owner->buckets;
    const leaf made = {piece_of_buckets(owner, own, behind, owner->keys.start + start, size),
                       !ties && size <= LEAF_KEYS, ties || even ? bounds : empty_range()};
    if (!ties && size > LEAF_KEYS) {
        const bucket unsorted = {bounds, made.keys.target, size};
        args->overflow[atomic_add(args->overflow_count, 1)] = unsorted;
    }
    list_pieces(args->leaves, shuffle(reserved, WARP_LANES - 1) + listed - pieces_in(size), made,
                &memory->of_warp[warp_index()]);
}

/* For a whole grid. The last parents come first, since their keys are still in L2. */
DEVICE void group_parents(group_memory *memory, const group_args *args, uint32_t parents)
{
    NO_UNROLL
    for (uint32_t warp = block_index() * BLOCK_WARPS + warp_index(); warp < parents * GROUP_WARPS;
         warp += grid_blocks() * BLOCK_WARPS) {
        const parent owner = args->tables.parents[parents - 1 - warp / GROUP_WARPS];
        if (warp % GROUP_WARPS * WARP_LANES < owner.buckets)
            group_buckets(memory, args, &owner, warp % GROUP_WARPS * WARP_LANES);
    }
}
