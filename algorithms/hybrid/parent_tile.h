/* A tile of a parent, and the shared memory in which it is counted or split. */
#pragma once

#include "algorithms/block/lane_rank.h"
#include "algorithms/block/look_back.h"
#include "algorithms/hybrid/plan.h"

typedef struct {
#if SHOWS_TIES
    scatter_memory scatter;
    fallback_memory fallback;
#else
    lane_rank_memory rank;
    uint32_t shifts[DIGITS];
    sort_key staged[TILE_KEYS];
#endif
    extremes_memory extremes;
    alignas(16) uint8_t table[TABLE_CELLS];
} partition_memory;

typedef struct {
    parent *owner;
    uint32_t level;
    uint32_t index; /* within the parent */
    tile_span span;
} parent_tile;

DEVICE parent_tile find_tile(const hybrid_args *args, uint32_t level, uint32_t tile, bool scattering)
{
    const uint32_t index =
        is_lone_root(args, level) ? 0 : (scattering ? args->scatter_owners : args->tile_owners)[tile];
    parent *owner = parent_at(args, level, index);
    tile -= scattering ? owner->first_scatter : owner->first_tile;
    const parent_tile found = {owner, level, tile, span_of_tile(tile, TILE_KEYS, owner->keys.size)};
    return found;
}

DEVICE digit_rule rule_of(const hybrid_args *args, const parent *owner, const partition_memory *memory, bool at_root)
{
    const digit_rule rule = {at_root ? BY_GUESSED_RANGE : BY_RANGE, args->task.order, 0, 0, owner->map, memory->table,
                             at_root && args->plan->uses_table};
    return rule;
}

DEVICE void load_table(partition_memory *memory, const hybrid_args *args)
{
    ((uint64_t *)memory->table)[thread_index()] = ((const uint64_t *)args->plan->table)[thread_index()];
    sync_block();
}

DEVICE void load_parent_tile(sort_key *codes, const hybrid_args *args, const parent_tile *tile, const digit_rule *rule)
{
    const bucket *keys = &tile->owner->keys;
    load_codes(codes, TILE_ITEMS, arrays_of(args, keys).keys + tile->span.first, tile->span.size, padding_code(rule),
               keys->raw, rule->order);
}

DEVICE void note_extremes(partition_memory *memory, const parent_tile *tile, const sort_key *codes, key_order order)
{
    const int held = (room_for_items(TILE_ITEMS, tile->span.size) + WARP_LANES - 1) / WARP_LANES;
    const code_range range = tile_extremes(&memory->extremes, codes, TILE_ITEMS, held, order);
    /* A stale reading is never too great, so it can only cause a needless atomic. */
    if (thread_index() == 0 && (sort_key)~range.low > tile->owner->inverted_low)
        atomic_max_64(&tile->owner->inverted_low, (sort_key)~range.low);
    if (thread_index() == 0 && range.high > tile->owner->high)
        atomic_max_64(&tile->owner->high, range.high);
}

/* Where ties show, each tile has a status word per digit. */
DEVICE uint32_t *status_of(const hybrid_args *args, const parent_tile *tile)
{
    return &args->status[(size_t)(tile->owner->first_tile + tile->index) * DIGITS + thread_index()];
}

DEVICE void note_unsplit(const hybrid_args *args, const parent_tile *tile)
{
    args->plan->levels[tile->level].unsplit = true;
}

/* Takes the number of this thread's digit in a padded tile, and records that of its keys. */
DEVICE uint32_t record_count(const hybrid_args *args, const parent_tile *tile, const digit_rule *rule, uint32_t count)
{
    count -= thread_index() == digit_of(padding_code(rule), rule) ? TILE_KEYS - tile->span.size : 0;
    /* A parent that is only counted has no room, so its first keys overflow it. */
    const uint32_t before = count ? atomic_add(&cursors_of(tile->owner)[thread_index()], count) : 0;
    if (before <= tile->owner->room && before + count > tile->owner->room)
        note_unsplit(args, tile);
    if (SHOWS_TIES)
        *status_of(args, tile) = count;
    return count;
}

DEVICE bool has_outlier(const sort_key *codes, const parent_tile *tile, const digit_rule *rule)
{
    const int room = room_for_items(TILE_ITEMS, tile->span.size);
    bool found = false;
    if (rule->map.span != KEY_MAX) {
        UNROLL
        for (int i = 0; i < TILE_ITEMS; i++)
            found |= (sort_key)(ranked_code(codes[i], rule->order) - rule->map.base) > rule->map.span &&
                     i * WARP_LANES < room;
    }
    return found;
}
