/* Splits a tile of keys alone. Their order within a child is free, so a tile needs no ballots and waits for no other:
 * one global atomic per digit reserves its output. */
#pragma once

#include "algorithms/hybrid/parent_tile.h"

/* What a tile needs, as constants where they are used. Each usual shape gets code of its own. */
typedef struct {
    bool full, in_runs;
    digit_kind kind;
    bool sure_of_table; /* the rule is known to use one */
} tile_shape;

enum {
    ROWS_AT_ONCE = 4,                     /* of a tile that may be short */
    UNSPILLED_ROWS = TILE_ITEMS * 9 / 10, /* of a usual tile of the root: only its last digits lie in the spare room */
};

/* Apart from the staged tile, which a slower warp may still be writing out. */
DEVICE uint32_t *plain_counters(partition_memory *memory)
{
    return memory->rank.counters[0];
}

DEVICE void rank_codes(partition_memory *memory, const sort_key *codes, const digit_rule *counted_by, uint32_t size,
                       tile_shape shape, bool stages)
{
    const digit_rule rule = fresh_rule(counted_by);
    const int room = room_for_items(TILE_ITEMS, size);
    UNROLL
    for (int i = 0; i < TILE_ITEMS; i++) {
        if (!shape.full && i % ROWS_AT_ONCE == 0 && i * WARP_LANES >= room + (int)lane_index())
            return;
        const uint32_t digit = digit_of(codes[i], &rule);
        const bool is_key = shape.full || i * WARP_LANES < room;
        const uint32_t offset = shape.in_runs ? take_row_bytes(&memory->rank, digit, is_key, stages)
                                              : take_lane_bytes(&memory->rank, digit, is_key);
        if (stages && is_key)
            *(sort_key *)((char *)memory->staged + offset) = codes[i];
    }
}

/* A run that outgrows its room goes to the first room instead. That spoils the split, but stays inside the region. */
DEVICE uint32_t slot_for_run(const hybrid_args *args, const parent_tile *tile, uint32_t reserved, uint32_t count,
                             bool guesses)
{
    const parent *owner = tile->owner;
    if (!guesses)
        return reserved;
    if (reserved + count <= owner->room)
        return owner->first_room + thread_index() * owner->room + reserved;
    note_unsplit(args, tile);
    return owner->first_room;
}

/* A constant where it is used. Only the root's rooms can lie partly in the buffer and partly in its spare room. */
typedef enum { WRITE_WHOLE, WRITE_STRADDLING, WRITE_NARROW } write_kind;

/* A digit's shift leads from a place in the staged tile to its slot plus TILE_KEYS, so that it is never negative. The
 * pointers take that off again and add the thread's index, which leaves one instruction per address. */
typedef struct {
    char *codes, *spilled;
    uint32_t spare_from; /* likewise */
} split_output;

DEVICE uint32_t written_bytes(write_kind kind)
{
    return kind == WRITE_NARROW ? sizeof(uint16_t) : sizeof(sort_key);
}

DEVICE split_output output_of(const hybrid_args *args, const parent *owner, write_kind kind)
{
    const sort_key *spilled = spilled_arrays(args, owner).keys;
    const sort_key *codes =
        owner->region >= owner->spare_from ? spilled : arrays_at(args, ~owner->keys.home & IN_SECOND, 0).keys;
    const uintptr_t back = (uintptr_t)(TILE_KEYS - thread_index()) * written_bytes(kind);
    const uintptr_t origin = (uintptr_t)codes + (kind == WRITE_NARROW ? owner->region * sizeof(sort_key) : 0);
    const split_output made = {(char *)anchored((void *)(origin - back)), (char *)((uintptr_t)spilled - back),
                               owner->spare_from + TILE_KEYS - thread_index()};
    return made;
}

/* Writes this thread's code of the staged row that starts at `row`. */
DEVICE void write_code(const partition_memory *memory, const split_output *to, const digit_rule *rule, uint32_t row,
                       write_kind kind)
{
    const sort_key code = memory->staged[row + thread_index()];
    const uint32_t shift = memory->shifts[digit_of(code, rule)];
    char *run = (kind == WRITE_STRADDLING && shift + row >= to->spare_from ? to->spilled : to->codes) +
                (size_t)shift * written_bytes(kind);
    if (kind == WRITE_NARROW)
        ((uint16_t *)run)[row] = (uint16_t)code;
    else
        ((sort_key *)run)[row] = code;
}

DEVICE void write_codes(const partition_memory *memory, const hybrid_args *args, const parent_tile *tile,
                        const digit_rule *rule, bool plain, write_kind kind)
{
    const split_output to = output_of(args, tile->owner, kind);
    if (plain) {
        UNROLL
        for (uint32_t i = 0; i < TILE_ITEMS; i++)
            write_code(memory, &to, rule, i * BLOCK_THREADS,
                       kind == WRITE_STRADDLING && i < UNSPILLED_ROWS ? WRITE_WHOLE : kind);
    } else {
        const uint32_t size = scan_total(&memory->rank.scan) / (uint32_t)sizeof(sort_key); /* spares a register */
        for (uint32_t row = 0; row + thread_index() < size; row += BLOCK_THREADS)
            write_code(memory, &to, rule, row, kind);
    }
}

DEVICE void split_codes(partition_memory *memory, const hybrid_args *args, const parent_tile *tile,
                        const sort_key *codes, digit_rule rule, bool guesses, tile_shape shape)
{
    const bool at_root = rule.kind == BY_GUESSED_RANGE;
    const uint32_t size = tile->span.size;
    rule.kind = shape.kind;
    rule.uses_table = shape.sure_of_table || (!guesses && rule.uses_table);
    rank_codes(memory, codes, &rule, size, shape, false);
    sync_block();

    const digit_run run = scan_lane_counters(&memory->rank, tile->owner->parts);
    const uint32_t reserved = run.count ? atomic_add(&cursors_of(tile->owner)[thread_index()], run.count) : 0;
    sync_block();
    rank_codes(memory, codes, &rule, size, shape, true);
    const uint32_t slot = slot_for_run(args, tile, reserved, run.count, guesses);
    memory->shifts[thread_index()] = slot + TILE_KEYS - run.start;
    bool plain = shape.full;
    if (guesses && at_root)
        plain &= !sync_block_any(slot >= tile->owner->spare_from && run.start < UNSPILLED_ROWS * BLOCK_THREADS);
    else
        sync_block();

    if (CAN_NARROW && guesses && !at_root && tile->owner->narrow)
        write_codes(memory, args, tile, &rule, plain, WRITE_NARROW);
    else
        write_codes(memory, args, tile, &rule, plain, guesses && at_root ? WRITE_STRADDLING : WRITE_WHOLE);
}

DEVICE void split_tile(partition_memory *memory, const hybrid_args *args, const parent_tile *tile,
                       const digit_rule *rule, bool guesses)
{
    sort_key codes[TILE_ITEMS];
    load_parent_tile(codes, args, tile, rule);
    const int room = room_for_items(TILE_ITEMS, tile->span.size);
    const uint32_t first_digit = digit_of(codes[0], rule);
    const bool at_root = rule->kind == BY_GUESSED_RANGE, uses_table = !guesses && rule->uses_table;
    const bool run = !warp_ballot(shuffle(first_digit, 0) != first_digit || room <= 0);
    const bool outlier = at_root && !uses_table && has_outlier(codes, tile, rule);
    const bool full = tile->span.size == TILE_KEYS;
    const tile_shape plain = {true, false, BY_RANGE, false}, sorted = {true, true, BY_RANGE, false};
    const tile_shape tabled = {true, false, BY_GUESSED_RANGE, true};
    const tile_shape partial = {false, false, rule->kind, false}, any = {false, true, rule->kind, false};

    clear_lane_counters(&memory->rank, tile->owner->parts);
    const bool unusual = sync_block_any(run || outlier), outliers = unusual && at_root && sync_block_any(outlier);
    if (guesses && outliers)
        note_extremes(memory, tile, codes, rule->order);
    if (full && !unusual && !uses_table)
        split_codes(memory, args, tile, codes, *rule, guesses, plain);
    else if (full && !unusual)
        split_codes(memory, args, tile, codes, *rule, guesses, tabled);
    else if (full && !outliers && !uses_table)
        split_codes(memory, args, tile, codes, *rule, guesses, sorted);
    else if (!unusual)
        split_codes(memory, args, tile, codes, *rule, guesses, partial);
    else
        split_codes(memory, args, tile, codes, *rule, guesses, any);
}
