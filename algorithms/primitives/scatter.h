/* The second half of a tile's share of a stable pass: write each digit's run from shared memory to the output. */
#pragma once

#include "algorithms/primitives/stage.h"

DEVICE void set_run_output(run_shifts *shifts, uint32_t digit, digit_run run, size_t output_start)
{
    const uint64_t shift = output_start - run.start;
    shifts->low[digit] = (uint32_t)shift;
    shifts->high[digit] = (uint32_t)(shift >> LOW_INDEX_BITS);
}

/* What write_item branches on. A loop that should be quick has constants here. */
typedef struct {
    uint32_t key_bytes; /* 0 writes no keys */
    bool widens;        /* the indices, from 32 bits to 64 */
    bool packed, wide, ties_nans;
} write_mode;

typedef struct {
    const scatter_memory *memory;
    const radix_pass *pass;
    tile_span span;
    key_order undone; /* the job's in the last pass, and else one that changes nothing */
} staged_tile;

DEVICE void write_item(const staged_tile *tile, uint32_t rank, write_mode mode)
{
    const scatter_memory *memory = tile->memory;
    const job_arrays *to = &tile->pass->to;
    const digit_rule rule = rule_tying_nans(&tile->pass->rule, mode.ties_nans);
    const staged_item item =
        mode.packed ? unpack_slot(memory->radix_keys[rank], tile->span.first) : staged_item_at(memory, rank);
    const uint32_t digit = digit_of(item.radix_key, &rule), low = memory->shifts.low[digit];
    const size_t at =
        mode.wide ? ((uint64_t)memory->shifts.high[digit] << LOW_INDEX_BITS | (low & WIDE_COUNT)) + rank : low + rank;
    if (mode.key_bytes)
        store_key(to->keys, mode.key_bytes, at, from_radix_key(item.radix_key, tile->undone));
    if (HAS_VALUES)
        store_value(to->values, mode.widens ? sizeof(uint64_t) : sizeof(sort_value), at, item.value);
}

/* The reads of a batch overlap. Past the tile's end it repeats the last item, which costs less than a branch. */
DEVICE void write_items(const staged_tile *tile, write_mode mode)
{
    enum { BATCH = TILE_ITEMS % 4 ? 2 : 4 };
    NO_UNROLL
    for (uint32_t first = thread_index(); first < tile->span.size; first += BATCH * BLOCK_THREADS) {
        UNROLL
        for (uint32_t i = 0; i < BATCH; i++)
            write_item(tile, i ? LESSER(first + i * BLOCK_THREADS, tile->span.size - 1) : first, mode);
    }
}

/* Picks the loop that has constants for the values too. */
DEVICE void write_by_values(const staged_tile *tile, write_mode mode, uint32_t key_bytes)
{
    const bool packed = key_bytes < sizeof(sort_key) && mode.packed;
    UNROLL
    for (int kind = 0; kind < 4; kind++) {
        const write_mode known = {key_bytes, kind % 2 > 0, kind / 2 > 0, false, false};
        if (known.widens == mode.widens && known.packed == packed)
            write_items(tile, known);
    }
}

/* A full tile of whole sort_keys and sort_values, as most passes of most jobs have. */
DEVICE void write_full_tile(staged_tile tile, key_order undone)
{
    const write_mode mode = {sizeof(sort_key), false, false, false, false};
    tile.undone = undone;
    UNROLL
    for (uint32_t i = 0; i < TILE_ITEMS; i++)
        write_item(&tile, i * BLOCK_THREADS + thread_index(), mode);
}

/* Follows rank_into_shared, set_run_output and a barrier. */
DEVICE void write_runs(const scatter_memory *memory, const radix_pass *pass, tile_span span)
{
    key_order unchanged = pass->rule.order;
    unchanged.flip_negative = unchanged.offset = 0;
    unchanged.direction = 1;
    const bool restores = pass->writes_keys && transforms_keys(pass->rule.order), ties_nans = pass->rule.ties_nans;
    const staged_tile tile = {memory, pass, span, restores ? pass->rule.order : unchanged};
    const write_mode mode = {pass->to.key_bytes, VALUE_BITS == 32 && pass->to.value_bytes > sizeof(sort_value),
                             packs_slots(pass) && !ties_nans, pass->wide, ties_nans};
    const bool is_whole = mode.key_bytes == sizeof(sort_key) && !mode.widens;
    if (ties_nans || (mode.wide && !is_whole)) {
        NO_UNROLL
        for (uint32_t rank = thread_index(); rank < span.size; rank += BLOCK_THREADS)
            write_item(&tile, rank, mode);
    } else if (mode.wide) {
        const write_mode whole = {sizeof(sort_key), false, false, true, false};
        write_items(&tile, whole);
    } else if (span.size < TILE_KEYS || !is_whole) {
        WITH_KEY_BYTES (key_bytes, mode)
            write_by_values(&tile, mode, key_bytes);
        if (HAS_VALUES && !mode.key_bytes)
            write_by_values(&tile, mode, 0);
    } else if (restores) {
        write_full_tile(tile, pass->rule.order);
    } else {
        write_full_tile(tile, unchanged);
    }
}

/* Both halves. `outputs` says where this thread's digits go, and moves on past the tile. */
DEVICE void scatter_tile(scatter_memory *memory, radix_pass pass, tile_span tile, size_t outputs[OWN_DIGITS])
{
    tile_items items;
    load_tile(&items, &pass, tile);
    digit_run runs[OWN_DIGITS];
    count_tile(runs, &memory->rank, items.radix_keys, items.rows, &pass.rule);
    FOR_OWN_DIGITS (i) {
        set_run_output(&memory->shifts, own_digit(i), runs[i], outputs[i]);
        outputs[i] += runs[i].count;
    }
    rank_into_shared(memory, &items, &pass, tile.size);
    sync_block();
    write_runs(memory, &pass, tile);
}
