/* Splits a tile whose ties must keep their order, with onesweep's ranking. The count has already posted every tile's
 * digit counts, so the look-back here never waits. */
#pragma once

#include "algorithms/hybrid/parent_tile.h"

/* In a status word: the rest is not the tile's own count, but the slot at which its run ends. */
#define RUN_END 0x80000000U

DEVICE uint32_t *plain_counters(partition_memory *memory)
{
    return memory->scatter.rank.counters[0];
}

DEVICE uint32_t *status_of(const hybrid_args *args, const parent_tile *tile)
{
    return &args->status[(size_t)(tile->owner->first_tile + tile->index) * DIGITS + thread_index()];
}

DEVICE void remember_count(const hybrid_args *args, const parent_tile *tile, uint32_t count)
{
    *status_of(args, tile) = count;
}

/* The slot at which the tile's run of this thread's digit starts. Before a parent's first tile stands its cursor. */
DEVICE uint32_t find_run_start(const hybrid_args *args, const parent_tile *tile)
{
    enum { BATCH = 4 };
    uint32_t *own = status_of(args, tile);
    const uint32_t count = *own, before_first = cursors_of(tile->owner)[thread_index()] | RUN_END;
    uint32_t sum = 0;
    for (uint32_t back = 1; !(sum & RUN_END); back += BATCH) {
        uint32_t words[BATCH];
        UNROLL
        for (uint32_t i = 0; i < BATCH; i++)
            words[i] = back + i <= tile->index ? signal_load(own - (size_t)(back + i) * DIGITS) : before_first;
        UNROLL
        for (uint32_t i = 0; i < BATCH; i++)
            sum += sum & RUN_END ? 0 : words[i];
    }
    signal_store(own, sum + count);
    return sum & ~RUN_END;
}

DEVICE void split_tile(partition_memory *memory, const hybrid_args *args, const parent_tile *tile,
                       const digit_rule *rule, bool guesses)
{
    (void)guesses;
    const bucket *keys = &tile->owner->keys;
    const radix_pass pass = {
        arrays_of(args, keys), task_buffer(&args->task, ~keys->home & IN_SECOND), *rule, keys->raw, false, false};
    tile_items items;
    load_tile(&items, &pass, tile->span);
    scatter_items(&memory->scatter, &pass, &items, tile->span.size, find_run_start(args, tile));
}
