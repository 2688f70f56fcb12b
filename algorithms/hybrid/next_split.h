/* Plans how a large child will be split: into how many parts, and below the root whether to guess at their sizes. */
#pragma once

#include "algorithms/hybrid/lists.h"

DEVICE float density_of(const bucket *keys)
{
    return (float)keys->size / ((float)(keys->range.high - keys->range.low) + 1);
}

DEVICE bool are_alike(const bucket *left, const bucket *right)
{
    const float density = density_of(left), tolerance = density * (EVEN_DENSITY + 6 / sqrtf((float)left->size));
    return left->range.high + 1 == right->range.low && fabsf(density_of(right) - density) <= tolerance;
}

/* A child that touches its neighbours, and is about as dense as they are, is taken to be even within. */
DEVICE bool looks_even(const settle_memory *memory, uint32_t children)
{
    const uint32_t own = thread_index();
    const bucket *child = &memory->children[own];
    return children > 1 && (own == 0 || are_alike(child - 1, child)) &&
           (own + 1 == children || are_alike(child, child + 1));
}

/* Lays the regions of the root's children end to end, moved up so that none straddles the end of the buffer. If they
 * do not fit in the spare room, nothing is guessed and the regions stay at their targets. */
DEVICE void guess_regions(settle_memory *memory, const hybrid_args *args, parent *made, bool even)
{
    const uint32_t end = last_line_end(args->task.count), size = made->keys.size;
    const uint32_t room = even && !made->narrow ? room_for(size, made->parts) : 0,
                   slots = room ? room * made->parts : whole_lines(size);
    if (thread_index() == 0)
        memory->broadcast = 0;
    const uint32_t before = block_sum_before(&memory->scan, slots), total = scan_total(&memory->scan);
    if (before < end && before + slots > end)
        memory->broadcast = end - before;
    sync_block();
    if (memory->broadcast + total > end + args->first_spare_keys)
        return;
    made->region = memory->broadcast + before;
    made->spare_from = end;
    if (room)
        guess_rooms(made, made->region, room);
    else if (made->narrow) /* half as wide, so twice the room; but a narrow child must fit a leaf */
        guess_rooms(made, 0,
                    LESSER(size / made->parts * 2, (uint32_t)NARROW_LEAF_THREADS * LEAF_ITEMS) / NARROW_GROUP *
                        NARROW_GROUP);
}

/* An uneven parent gets every digit, and its small children merge again. */
DEVICE parent plan_parent(settle_memory *memory, const hybrid_args *args, uint32_t level, bucket keys,
                          uint32_t children)
{
    const sort_key span = keys.range.high - keys.range.low;
    const uint32_t leaves = (keys.size + args->leaf_target - 1) / args->leaf_target,
                   needed = LESSER(leaves, (uint32_t)DIGITS);
    const bool even = level == 0 && keys.size && span / LEAST_GUESSED_WIDTH >= needed && looks_even(memory, children);
    /* Narrow children merge in the finish, so they may as well be many. */
    const bool narrow =
        even && pays_to_narrow(args, &keys) && span / NARROW_CODES < DIGITS && leaves <= DIGITS * 9 / 10;
    const uint32_t for_narrow =
        GREATER((uint32_t)(span / NARROW_CODES) + 1, LESSER(2 * leaves + leaves / 8, (uint32_t)DIGITS));
    parent made = counted_parent(keys, narrow ? for_narrow : even ? needed : (uint32_t)DIGITS);
    made.narrow = CAN_NARROW && narrow && widest_part(&made.map, DIGIT_FRACTION) <= NARROW_CODES;
    if (level == 0 && args->first_spare_keys)
        guess_regions(memory, args, &made, even);
    return made;
}
