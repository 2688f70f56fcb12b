/* Splits a tile of keys alone. Their order within a child is free, so a tile needs no ballots and waits for no other:
 * one global atomic per digit reserves its output. */
#pragma once

#include "algorithms/hybrid/parent_tile.h"

/* A constant where it is used. */
typedef enum {
    TILE_PLAIN, /* full, and inside the range of a linear map */
    TILE_ANY,
    TILE_IN_RUNS, /* any, with long runs of one digit */
} tile_shape;

/* Apart from the staged tile, which a slower warp may still be writing out. */
DEVICE uint32_t *plain_counters(partition_memory *memory)
{
    return memory->rank.counters[0];
}

DEVICE void remember_count(const hybrid_args *args, const parent_tile *tile, uint32_t count)
{
    (void)args, (void)tile, (void)count;
}

DEVICE void rank_codes(partition_memory *memory, const sort_key *codes, const digit_rule *counted_by, uint32_t size,
                       tile_shape shape, bool stages)
{
    const digit_rule rule = fresh_rule(counted_by);
    const int room = room_for_items(TILE_ITEMS, size);
    if (shape != TILE_PLAIN && room + (int)lane_index() <= 0)
        return;
    UNROLL
    for (int i = 0; i < TILE_ITEMS; i++) {
        const uint32_t digit = digit_of(codes[i], &rule);
        const bool is_key = shape == TILE_PLAIN || i * WARP_LANES < room;
        const uint32_t offset = shape == TILE_IN_RUNS ? take_row_bytes(&memory->rank, digit, is_key)
                                                      : take_lane_bytes(&memory->rank, digit, is_key);
        if (stages && is_key)
            *(sort_key *)((char *)memory->staged + offset) = codes[i];
    }
}

/* A run that outgrows its room goes to the start of the region instead. That spoils the split, but nothing else. */
DEVICE uint32_t slot_for_run(const parent *owner, uint32_t reserved, uint32_t count, bool guesses)
{
    if (!guesses)
        return reserved;
    return reserved + count <= owner->room ? owner->first_room + thread_index() * owner->room + reserved
                                           : owner->region;
}

typedef struct {
    sort_key *buffer, *spare;
    uint32_t count;
    bool straddles;
} split_output;

/* Only the root's children can lie partly in the buffer and partly in its spare room. */
DEVICE split_output output_of(const hybrid_args *args, const parent *owner, bool at_root, bool guesses)
{
    const uint32_t buffer = owner->keys.buffer ^ 1U, count = (uint32_t)args->task.count;
    sort_key *keys = task_buffer(&args->task, buffer).keys;
    sort_key *spare = (sort_key *)((uintptr_t)spare_of(args, buffer) - (size_t)count * sizeof(sort_key));
    const split_output made = {(sort_key *)anchored(owner->region < count ? keys : spare), (sort_key *)anchored(spare),
                               count, at_root && guesses};
    return made;
}

DEVICE void write_code(const partition_memory *memory, const split_output *to, const digit_rule *rule, uint32_t place)
{
    const sort_key code = memory->staged[place];
    const uint32_t slot = memory->shifts[digit_of(code, rule)] + place;
    (to->straddles && slot >= to->count ? to->spare : to->buffer)[slot] = code;
}

DEVICE void split_codes(partition_memory *memory, const hybrid_args *args, const parent_tile *tile,
                        const sort_key *codes, digit_rule rule, bool guesses, tile_shape shape)
{
    const bool at_root = rule.kind == BY_GUESSED_RANGE;
    const uint32_t size = tile->span.size;
    if (shape == TILE_PLAIN)
        rule.kind = BY_RANGE;
    rank_codes(memory, codes, &rule, size, shape, false);
    sync_block();

    const digit_run run = scan_lane_counters(&memory->rank, tile->owner->parts);
    const uint32_t reserved = run.count ? atomic_add(&tile->cursors[thread_index()], run.count) : 0;
    sync_block();
    rank_codes(memory, codes, &rule, size, shape, true);
    memory->shifts[thread_index()] = slot_for_run(tile->owner, reserved, run.count, guesses) - run.start;
    const split_output to = output_of(args, tile->owner, at_root, guesses);
    sync_block();

    if (size == TILE_KEYS) {
        UNROLL
        for (uint32_t i = 0; i < TILE_ITEMS; i++)
            write_code(memory, &to, &rule, i * BLOCK_THREADS + thread_index());
    } else {
        for (uint32_t place = thread_index(); place < size; place += BLOCK_THREADS)
            write_code(memory, &to, &rule, place);
    }
}

DEVICE bool has_outlier(const sort_key *codes, const linear_map *map, int room)
{
    bool found = false;
    if (map->span != KEY_MAX) {
        UNROLL
        for (int i = 0; i < TILE_ITEMS; i++)
            found |= (sort_key)(codes[i] - map->base) > map->span && i * WARP_LANES < room;
    }
    return found;
}

DEVICE void split_tile(partition_memory *memory, const hybrid_args *args, const parent_tile *tile,
                       const digit_rule *rule, bool guesses)
{
    sort_key codes[TILE_ITEMS];
    load_parent_tile(codes, args, tile, rule);
    const int room = room_for_items(TILE_ITEMS, tile->span.size);
    const uint32_t first_digit = digit_of(codes[0], rule);
    const bool in_runs =
        count_ones(warp_ballot(shuffle(first_digit, 0) == first_digit && room > 0)) > WARP_LANES * 3 / 4;
    const bool outlier = rule->kind == BY_GUESSED_RANGE && !rule->uses_table && has_outlier(codes, &rule->map, room);

    clear_lane_counters(&memory->rank, tile->owner->parts);
    if (!sync_block_any(in_runs || outlier) && tile->span.size == TILE_KEYS && !rule->uses_table) {
        split_codes(memory, args, tile, codes, *rule, guesses, TILE_PLAIN);
        return;
    }
    if (rule->kind == BY_GUESSED_RANGE && guesses && sync_block_any(outlier))
        note_extremes(memory, tile, codes, rule->order);
    if (sync_block_any(in_runs))
        split_codes(memory, args, tile, codes, *rule, guesses, TILE_IN_RUNS);
    else
        split_codes(memory, args, tile, codes, *rule, guesses, TILE_ANY);
}
