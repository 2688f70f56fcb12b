/* The two passes of a level over its parents' tiles.
 *
 * The attempt splits the parents that have guessed rooms and only counts the others. Either way a parent's cursors end
 * up holding its children's exact sizes. The scatter then splits those that were counted, and again those whose guess
 * failed: a split writes only to the other buffer, so it can be repeated. */
#pragma once

#if SHOWS_TIES
#include "algorithms/hybrid/split_stable.h"
#else
#include "algorithms/hybrid/split_unstable.h"
#endif

DEVICE void count_parent_tile(partition_memory *memory, const hybrid_args *args, const parent_tile *tile,
                              const digit_rule *rule)
{
    sort_key codes[TILE_ITEMS];
    load_parent_tile(codes, args, tile, rule);
    uint32_t *counters = plain_counters(memory);
    counters[thread_index()] = 0;
    note_extremes(memory, tile, codes, rule->order);
    const digit_rule fresh = fresh_rule(rule);
    UNROLL
    for (int i = 0; i < TILE_ITEMS; i++)
        atomic_add(&counters[digit_of(codes[i], &fresh)], 1);
    sync_block();

    record_count(args, tile, rule, counters[thread_index()]);
    sync_block();
}

/* `at_root` is `level == 0`, as a constant. The attempt goes backwards, so that the next pass starts on what is in L2,
 * unless its tiles look back. */
DEVICE void attempt_level(partition_memory *memory, const hybrid_args *args, uint32_t level, bool at_root,
                          bool may_guess)
{
    const level_sizes *sizes = &args->plan->levels[level];
    if (at_root)
        load_table(memory, args);
    for (uint32_t i = block_index(); i < sizes->tiles; i += grid_blocks()) {
        const bool looks_back = SHOWS_TIES && at_root && may_guess && parent_at(args, 0, 0)->room;
        const parent_tile tile = find_tile(args, level, looks_back ? i : sizes->tiles - 1 - i, false);
        const digit_rule rule = rule_of(args, tile.owner, memory, at_root);
        if (SHOWS_TIES ? looks_back : may_guess && tile.owner->room)
            split_tile(memory, args, &tile, &rule, true);
        else
            count_parent_tile(memory, args, &tile, &rule);
    }
}

DEVICE void scatter_level(partition_memory *memory, const hybrid_args *args, uint32_t level, bool at_root)
{
    const level_sizes *sizes = &args->plan->levels[level];
    if (at_root && sizes->scatters)
        load_table(memory, args);
    for (uint32_t i = block_index(); i < sizes->scatters; i += grid_blocks()) {
        const parent_tile tile = find_tile(args, level, i, true);
        const digit_rule rule = rule_of(args, tile.owner, memory, at_root);
        split_tile(memory, args, &tile, &rule, false);
    }
}
