/* Between a level's attempt and its scatter, one block per parent turns the digit counts into children: leaves for the
 * finish, or parents for the next level. Thread i looks after the i-th child that has keys. */
#pragma once

#include "algorithms/block/scan.h"
#include "algorithms/hybrid/plan.h"

typedef struct {
    bucket children[DIGITS];
    sort_key lows[DIGITS + 1];
    bool has_low[DIGITS + 1];
    uint16_t jumps[DIGITS + 1];
    bool opens_leaf[DIGITS + 1];
    alignas(16) uint8_t table[TABLE_CELLS];
    scan_memory scan;
    uint32_t broadcast;
} settle_memory;

/* Takes `amount` entries for the block from a list whose length is `*length`, and returns the first. */
DEVICE uint32_t reserve_together(settle_memory *memory, uint32_t *length, uint32_t amount)
{
    if (thread_index() == 0)
        memory->broadcast = amount ? atomic_add(length, amount) : 0;
    sync_block();
    const uint32_t first = memory->broadcast;
    sync_block();
    return first;
}

/* The same with an amount per thread. */
DEVICE uint32_t reserve_entries(settle_memory *memory, uint32_t *length, uint32_t amount)
{
    const scan_result scan = block_scan(&memory->scan, amount);
    return reserve_together(memory, length, scan.total) + scan.before;
}

/* The first cell whose digit is at least this thread's. */
DEVICE uint32_t first_cell_of_digit(settle_memory *memory, const hybrid_plan *plan)
{
    ((uint64_t *)memory->table)[thread_index()] = ((const uint64_t *)plan->table)[thread_index()];
    sync_block();
    uint32_t cell = 0;
    for (uint32_t step = TABLE_CELLS / 2; step > 0; step /= 2)
        cell += memory->table[cell + step - 1] < thread_index() ? step : 0;
    return cell + (memory->table[cell] < thread_index());
}

/* The codes that this thread's digit stands for. Those outside the map belong to its first and last digits. */
DEVICE code_range range_of_digit(settle_memory *memory, const hybrid_args *args, const parent *owner, bool uses_table,
                                 code_range seen)
{
    const uint32_t digit = thread_index(), part = uses_table ? first_cell_of_digit(memory, args->plan) : digit;
    sort_key low;
    memory->has_low[digit] = first_code_at(part << DIGIT_FRACTION, &owner->map, &low);
    memory->lows[digit] = low;
    if (digit == 0)
        memory->has_low[DIGITS] = false;
    sync_block();
    const code_range range = {part == 0 ? seen.low : GREATER(low, seen.low),
                              memory->has_low[digit + 1] ? LESSER((sort_key)(memory->lows[digit + 1] - 1), seen.high)
                                                         : seen.high};
    return range;
}

/* Greedily merges neighbours up to the limit. Each child finds where a leaf that it opened would end, and pointer
 * doubling marks the chain from the first. Returns the merged leaf, with a size of 0 for a child that joined another.
 */
DEVICE bucket merge_children(settle_memory *memory, uint32_t children, uint32_t limit)
{
    const uint32_t own = thread_index();
    bucket merged = memory->children[LESSER(own, children - 1)];
    uint32_t last = own;
    for (uint32_t step = DIGITS / 2; step > 0; step /= 2) {
        const bucket *further = &memory->children[LESSER(last + step, children - 1)];
        last += last + step < children && further->target + further->size - merged.target <= limit ? step : 0;
    }
    uint32_t jump = last + 1 < children ? last + 1 : (uint32_t)DIGITS;
    memory->opens_leaf[own] = own == 0;
    if (!sync_block_any(own < children && last > own))
        return merged;
    for (uint32_t reach = 1; reach < children; reach *= 2) {
        const bool opens = memory->opens_leaf[own];
        memory->jumps[own] = (uint16_t)jump;
        sync_block();
        if (opens && jump < DIGITS)
            memory->opens_leaf[jump] = true;
        jump = jump < DIGITS ? memory->jumps[jump] : jump;
        sync_block();
    }
    const bucket *end = &memory->children[LESSER(last, children - 1)];
    merged.range.high = end->range.high;
    merged.size = memory->opens_leaf[own] ? end->target + end->size - merged.target : 0;
    return merged;
}

DEVICE uint32_t leaves_in(uint32_t keys)
{
    return (keys + LEAF_KEYS - 1) / LEAF_KEYS;
}

DEVICE bucket piece_of(bucket whole, uint32_t piece)
{
    whole.slot += piece * LEAF_KEYS;
    whole.target += piece * LEAF_KEYS;
    whole.size = LESSER(whole.size - piece * LEAF_KEYS, (uint32_t)LEAF_KEYS);
    return whole;
}

/* A bucket of one value is in order, so it may be cut anywhere. `threads` threads list its pieces. */
DEVICE void list_pieces(bucket *leaves, bucket whole, uint32_t thread, uint32_t threads)
{
    for (uint32_t piece = thread; piece < leaves_in(whole.size); piece += threads)
        leaves[piece] = piece_of(whole, piece);
}

/* `leaf` has a size of 0 in threads that have none. Only an unmerged child can need cutting. */
DEVICE void list_leaves(settle_memory *memory, const hybrid_args *args, uint32_t level, bucket leaf)
{
    const uint32_t first = reserve_entries(memory, leaf_count(args, level), leaves_in(leaf.size));
    if (leaves_in(leaf.size) == 1)
        args->leaves[first] = leaf;
    for (uint32_t lanes = warp_ballot(leaves_in(leaf.size) > 1); lanes;) {
        const uint32_t lane = bit_length(lanes) - 1;
        lanes ^= 1U << lane;
        list_pieces(&args->leaves[shuffle(first, lane)], memory->children[warp_index() * WARP_LANES + lane],
                    lane_index(), WARP_LANES);
    }
}

/* `made` has a size of 0 in threads that have none. */
DEVICE void list_parents(settle_memory *memory, const hybrid_args *args, uint32_t level, parent made)
{
    level_sizes *sizes = &args->plan->levels[level];
    const uint32_t tiles = tiles_in(made.keys.size), index = reserve_entries(memory, &sizes->parents, tiles > 0);
    made.first_tile = reserve_entries(memory, &sizes->tiles, tiles);
    if (tiles)
        *parent_at(args, level, index) = made;
    for (uint32_t lanes = warp_ballot(tiles > 0); lanes;) {
        const uint32_t lane = bit_length(lanes) - 1;
        lanes ^= 1U << lane;
        const uint32_t owner = shuffle(index, lane), first = shuffle(made.first_tile, lane),
                       count = shuffle(tiles, lane);
        for (uint32_t tile = lane_index(); tile < count; tile += WARP_LANES)
            args->tile_owners[first + tile] = owner;
    }
}

DEVICE float density_of(const bucket *keys)
{
    return (float)keys->size / ((float)(keys->range.high - keys->range.low) + 1);
}

/* A child about as dense as its neighbours is taken to be even within. */
DEVICE bool looks_even(const settle_memory *memory, uint32_t children)
{
    const uint32_t own = LESSER(thread_index(), children - 1);
    const bucket *child = &memory->children[own];
    const float density = density_of(child), tolerance = density * (EVEN_DENSITY + 6 / sqrtf((float)child->size));
    return children > 1 && fabsf(density_of(&memory->children[GREATER(own, 1) - 1]) - density) <= tolerance &&
           fabsf(density_of(&memory->children[LESSER(own + 1, children - 1)]) - density) <= tolerance;
}

/* Lays the regions of the root's children end to end, moved up so that none straddles the end of the buffer. If they
 * do not fit in the spare room, nothing is guessed and the regions stay at their targets. */
DEVICE void guess_regions(settle_memory *memory, const hybrid_args *args, parent *made, bool even)
{
    const uint32_t count = (uint32_t)args->task.count, room = even ? room_for(made->keys.size, made->parts) : 0;
    const uint32_t slots = even ? room * made->parts : made->keys.size;
    if (thread_index() == 0)
        memory->broadcast = 0;
    const scan_result scan = block_scan(&memory->scan, slots);
    if (scan.before < count && scan.before + slots > count)
        memory->broadcast = count - scan.before;
    sync_block();
    const uint32_t offset = memory->broadcast;
    if (offset + scan.total > count + args->first_spare_keys)
        return;
    made->region = offset + scan.before;
    if (even)
        guess_rooms(made, made->region, room);
}

/* An uneven parent gets every digit, and its small children merge again. */
DEVICE parent plan_parent(settle_memory *memory, const hybrid_args *args, uint32_t level, bucket keys,
                          uint32_t children)
{
    const uint32_t needed = LESSER((keys.size + args->leaf_target - 1) / args->leaf_target, (uint32_t)DIGITS);
    const bool even = level == 0 && keys.size && (keys.range.high - keys.range.low) / LEAST_GUESSED_WIDTH >= needed &&
                      looks_even(memory, children);
    parent made = counted_parent(keys, even ? needed : (uint32_t)DIGITS);
    if (level == 0 && args->first_spare_keys)
        guess_regions(memory, args, &made, even);
    return made;
}

DEVICE void queue_scatter(settle_memory *memory, const hybrid_args *args, uint32_t level, uint32_t index)
{
    parent *owner = parent_at(args, level, index);
    const uint32_t tiles = tiles_in(owner->keys.size);
    const uint32_t first = reserve_together(memory, &args->plan->levels[level].scatters, tiles);
    if (thread_index() == 0)
        owner->first_scatter = first;
    for (uint32_t tile = thread_index(); level > 0 && tile < tiles; tile += BLOCK_THREADS)
        args->scatter_owners[first + tile] = index;
}

/* Puts the children that have keys in shared memory, in order, and returns their number. Ends in a barrier. */
DEVICE uint32_t gather_children(settle_memory *memory, const hybrid_args *args, uint32_t level, uint32_t index,
                                code_range seen, bool in_rooms)
{
    const parent *owner = parent_at(args, level, index);
    uint32_t *cursor = &cursors_of(args, level, index)[thread_index()];
    const uint32_t size = *cursor, before = block_scan(&memory->scan, size).before;
    const bucket child = {range_of_digit(memory, args, owner, level == 0 && args->plan->uses_table, seen),
                          in_rooms ? owner->first_room + thread_index() * owner->room : owner->region + before,
                          owner->keys.target + before,
                          size,
                          (uint16_t)(owner->keys.buffer ^ 1U),
                          false};
    *cursor = child.slot;
    const scan_result filled = block_scan(&memory->scan, size > 0);
    if (size)
        memory->children[filled.before] = child;
    sync_block();
    return filled.total;
}

DEVICE void settle_parent(settle_memory *memory, const hybrid_args *args, uint32_t level, uint32_t index)
{
    const parent *owner = parent_at(args, level, index);
    const uint32_t count = cursors_of(args, level, index)[thread_index()];
    const code_range seen = {(sort_key)~owner->inverted_low, (sort_key)owner->high};
    const bool in_rooms = !sync_block_any(count > owner->room);
    if (seen.low == seen.high) {
        bucket whole = owner->keys;
        whole.range = seen;
        const uint32_t first = reserve_together(memory, leaf_count(args, level), leaves_in(whole.size));
        list_pieces(&args->leaves[first], whole, thread_index(), BLOCK_THREADS);
        return;
    }
    /* The sample was far off, and the input is still whole. */
    if (level == 0 && owner->room && sync_block_any(count > MISLED_ROOMS * owner->room)) {
        if (thread_index() == 0)
            args->plan->hands_over = true;
        return;
    }

    const uint32_t children = gather_children(memory, args, level, index, seen, in_rooms);
    if (!in_rooms)
        queue_scatter(memory, args, level, index);
    bucket leaf = in_rooms ? memory->children[LESSER(thread_index(), children - 1)]
                           : merge_children(memory, children, args->merge_limit);
    leaf.size = thread_index() < children ? leaf.size : 0;

    /* The root's rooms lie where the output goes, so even a small child must move on before the finish. */
    bucket large = leaf;
    const bool splits = leaf.range.low != leaf.range.high && (leaf.size > LEAF_KEYS || (level == 0 && in_rooms));
    large.size = splits ? leaf.size : 0;
    leaf.size -= large.size;
    list_leaves(memory, args, level, leaf);
    if (sync_block_any(large.size > 0))
        list_parents(memory, args, level + 1, plan_parent(memory, args, level, large, children));
}

DEVICE void settle_level(settle_memory *memory, const hybrid_args *args, uint32_t level)
{
    const uint32_t parents = args->plan->levels[level].parents;
    for (uint32_t index = block_index(); index < parents; index += grid_blocks())
        settle_parent(memory, args, level, index);
}
