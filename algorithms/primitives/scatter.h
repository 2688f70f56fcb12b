/* One tile's share of a stable pass: load and count it, stage it in digit order, and write each digit's run. */
#pragma once

#include "algorithms/primitives/rank.h"
#include "algorithms/primitives/tile.h"

/* Above WIDE_COUNT keys, an index into the output has a high part too. */
#define LOW_INDEX_BITS TUNED(32, 12)
#define WIDE_COUNT (((size_t)1 << LOW_INDEX_BITS) - 1)

typedef struct {
    job_arrays from, to;
    digit_rule rule;
    bool reads_keys, writes_keys; /* as opposed to radix keys */
    bool wide;                    /* an index in the output may not fit in 32 bits */
} radix_pass;

typedef struct {
    sort_key radix_keys[TILE_ITEMS];
    sort_value values[LENGTH_IF(HAS_VALUES, TILE_ITEMS)];
} tile_items;

/* From a digit's ranks in the tile to its indices in the output. In halves, since most jobs need only the low one. */
typedef struct {
    uint32_t low[DIGITS], high[DIGITS];
} run_shifts;

typedef struct {
    rank_memory rank;
    run_shifts shifts;
    sort_key radix_keys[TILE_KEYS];
    sort_value values[LENGTH_IF(HAS_VALUES, TILE_KEYS)];
} scatter_memory;

/* A short tile is padded with the last digit. Stable ranking puts that behind every key, and it is never written.
 * The pass's rule learns whether this tile has NaNs to tie. */
DEVICE void load_tile(tile_items *items, radix_pass *pass, tile_span tile)
{
    const job_arrays from = job_arrays_from(pass->from, tile.first);
    const key_order order = pass->rule.order;
    load_keys(items->radix_keys, from, tile.size, pass->reads_keys ? from_radix_key(KEY_MAX, order) : KEY_MAX);
    to_radix_keys(items->radix_keys, TILE_ITEMS, pass->reads_keys, order);
    if (HAS_VALUES)
        load_values(items->values, from, tile.size);
    /* The ballot changes nothing, but shows the compiler that a warp stays together at each branch on the flag. */
    pass->rule.ties_nans =
        warp_ballot(order.ties_nans && sync_block_any(has_untied_nan(items->radix_keys, TILE_ITEMS, order)));
}

/* In the first pass of an argsort, a narrow key has room for its slot in the tile, from which its index follows: radix
 * key 0xABCD0000 from slot 5 is staged as 0xABCD0005. No value then goes through shared memory. */
DEVICE bool packs_slots(const radix_pass *pass)
{
    return KEY_BITS == 32 && VALUE_BITS == 32 && !pass->from.value_bytes && pass->from.key_bytes < sizeof(sort_key);
}

enum { SLOT_MASK = 0xFFFF };

DEVICE void rank_items(scatter_memory *memory, const tile_items *items, digit_rule counted_by, bool stable, bool packs)
{
    const digit_rule rule = fresh_rule(&counted_by);
    uint32_t *counters = memory->rank.counters[warp_index()];
    const uint32_t slot = first_slot(TILE_ITEMS);
    UNROLL
    for (int i = 0; i < TILE_ITEMS; i++) {
        const uint32_t digit = digit_of(items->radix_keys[i], &rule);
        const uint32_t rank = stable ? rank_stable(counters, digit) : rank_unstable(counters, digit);
        memory->radix_keys[rank] = items->radix_keys[i] + (packs ? slot + (uint32_t)i * WARP_LANES : 0);
        if (HAS_VALUES && !packs)
            memory->values[rank] = items->values[i];
    }
}

/* Follows count_tile. The first pass over keys alone has no earlier order to keep, unless padding must stay last. */
DEVICE void rank_into_shared(scatter_memory *memory, const tile_items *items, const radix_pass *pass, uint32_t size)
{
    const digit_rule plain = rule_tying_nans(&pass->rule, false);
    const bool any_order = !NEEDS_STABLE && pass->reads_keys && size == TILE_KEYS;
    if (pass->rule.ties_nans)
        rank_items(memory, items, rule_tying_nans(&pass->rule, true), true, false);
    else if (any_order && !row_repeats_digits(digit_of(items->radix_keys[0], &plain)))
        rank_items(memory, items, plain, false, false);
    else if (packs_slots(pass))
        rank_items(memory, items, plain, true, true);
    else
        rank_items(memory, items, plain, true, false);
}

DEVICE void set_run_output(run_shifts *shifts, uint32_t digit, digit_run run, size_t output_start)
{
    const uint64_t shift = output_start - run.start;
    shifts->low[digit] = (uint32_t)shift;
    shifts->high[digit] = (uint32_t)(shift >> LOW_INDEX_BITS);
}

/* What write_item branches on. A loop that should be quick has constants here. */
typedef struct {
    uint32_t key_bytes, value_bytes;
    bool restores, wide, ties_nans, packed;
    sort_value first_index; /* of the tile, if its slots are packed */
} write_mode;

DEVICE void write_item(const scatter_memory *memory, const radix_pass *pass, uint32_t index, write_mode mode)
{
    const digit_rule rule = rule_tying_nans(&pass->rule, mode.ties_nans);
    const sort_key staged = memory->radix_keys[index], slot = mode.packed ? staged & SLOT_MASK : 0;
    const sort_key radix_key = staged ^ slot;
    const uint32_t digit = digit_of(radix_key, &rule), low = memory->shifts.low[digit];
    const size_t at =
        mode.wide ? ((uint64_t)memory->shifts.high[digit] << LOW_INDEX_BITS | (low & WIDE_COUNT)) + index : low + index;
    if (mode.key_bytes)
        store_key(pass->to.keys, mode.key_bytes, at, mode.restores ? from_radix_key(radix_key, rule.order) : radix_key);
    if (HAS_VALUES)
        store_value(pass->to.values, mode.value_bytes, at,
                    mode.packed ? mode.first_index + (sort_value)slot : memory->values[index]);
}

DEVICE void write_items(const scatter_memory *memory, const radix_pass *pass, uint32_t size, write_mode mode)
{
    for (uint32_t index = thread_index(); index < size; index += BLOCK_THREADS)
        write_item(memory, pass, index, mode);
}

/* Picks the loop that has constants for the rest of the mode too. */
DEVICE void write_by_values(const scatter_memory *memory, const radix_pass *pass, uint32_t size, write_mode mode,
                            uint32_t key_bytes)
{
    const bool packed = key_bytes < sizeof(sort_key) && mode.packed, widens = mode.value_bytes > sizeof(sort_value);
    UNROLL
    for (int kind = 0; kind < 4; kind++) {
        const write_mode known = {
            key_bytes,       kind % 2 ? 8U : (uint32_t)sizeof(sort_value), mode.restores, false, false, kind / 2 > 0,
            mode.first_index};
        if (known.packed == packed && kind % 2 == (VALUE_BITS == 32 && widens))
            write_items(memory, pass, size, known);
    }
}

/* A full tile of whole sort_keys and sort_values, as most passes of most jobs have. */
DEVICE void write_full_tile(const scatter_memory *memory, const radix_pass *pass, bool restores)
{
    const write_mode mode = {sizeof(sort_key), sizeof(sort_value), restores, false, false, false, 0};
    UNROLL
    for (uint32_t i = 0; i < TILE_ITEMS; i++)
        write_item(memory, pass, i * BLOCK_THREADS + thread_index(), mode);
}

/* Follows rank_into_shared, set_run_output and a barrier. */
DEVICE void write_runs(const scatter_memory *memory, const radix_pass *pass, tile_span tile)
{
    const write_mode mode = {pass->to.key_bytes,
                             pass->to.value_bytes,
                             pass->writes_keys && transforms_keys(pass->rule.order),
                             pass->wide,
                             pass->rule.ties_nans,
                             packs_slots(pass) && !pass->rule.ties_nans,
                             (sort_value)tile.first};
    const bool is_whole = mode.key_bytes == sizeof(sort_key) && mode.value_bytes == VALUE_BITS / 8;
    if (mode.ties_nans || (mode.wide && !is_whole)) {
        NO_UNROLL
        for (uint32_t index = thread_index(); index < tile.size; index += BLOCK_THREADS)
            write_item(memory, pass, index, mode);
    } else if (mode.wide) {
        const write_mode whole = {sizeof(sort_key), sizeof(sort_value), mode.restores, true, false, false, 0};
        write_items(memory, pass, tile.size, whole);
    } else if (tile.size < TILE_KEYS || !is_whole) {
        WITH_KEY_BYTES (key_bytes, mode)
            write_by_values(memory, pass, tile.size, mode, key_bytes);
        if (HAS_VALUES && !mode.key_bytes)
            write_by_values(memory, pass, tile.size, mode, 0);
    } else if (mode.restores) {
        write_full_tile(memory, pass, true);
    } else {
        write_full_tile(memory, pass, false);
    }
}

/* All of it. `outputs` says where this thread's digits go, and moves on past the tile. */
DEVICE void scatter_tile(scatter_memory *memory, radix_pass pass, tile_span tile, size_t outputs[OWN_DIGITS])
{
    tile_items items;
    load_tile(&items, &pass, tile);
    digit_run runs[OWN_DIGITS];
    count_tile(runs, &memory->rank, items.radix_keys, &pass.rule);
    FOR_OWN_DIGITS (i) {
        set_run_output(&memory->shifts, own_digit(i), runs[i], outputs[i]);
        outputs[i] += runs[i].count;
    }
    rank_into_shared(memory, &items, &pass, tile.size);
    sync_block();
    write_runs(memory, &pass, tile);
}
