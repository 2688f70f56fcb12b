/* The first half of a tile's share of a stable pass: load it, and stage it in shared memory in digit order. */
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
    int rows;
} tile_items;

/* From a digit's ranks in the tile to its indices in the output. In halves, since most jobs need only the low one. */
typedef struct {
    uint32_t low[DIGITS], high[DIGITS];
} run_shifts;

typedef struct {
    alignas(8) sort_key radix_key;
    sort_value value;
} staged_item;

/* 32-bit keys lie beside their 32-bit values, where one access moves both. */
enum { STAGES_PAIRS = KEY_BITS == 32 && VALUE_BITS == 32 };

typedef struct {
    rank_memory rank;
    run_shifts shifts;
    union {
        struct {
            sort_key radix_keys[TILE_KEYS];
            sort_value values[LENGTH_IF(HAS_VALUES, TILE_KEYS)];
        };
        staged_item pairs[LENGTH_IF(STAGES_PAIRS, TILE_KEYS)];
    };
} scatter_memory;

DEVICE void stage_item(scatter_memory *memory, uint32_t rank, staged_item item)
{
    if (STAGES_PAIRS) {
        memory->pairs[rank] = item;
        return;
    }
    memory->radix_keys[rank] = item.radix_key;
    if (HAS_VALUES)
        memory->values[rank] = item.value;
}

DEVICE staged_item staged_item_at(const scatter_memory *memory, uint32_t rank)
{
    if (STAGES_PAIRS)
        return memory->pairs[rank];
    const staged_item item = {memory->radix_keys[rank], HAS_VALUES ? memory->values[rank] : 0};
    return item;
}

/* A short tile is padded with the last digit. Stable ranking puts that behind every key, and it is never written.
 * The pass's rule learns whether this tile has NaNs to tie. */
DEVICE void load_tile(tile_items *items, radix_pass *pass, tile_span tile)
{
    const job_arrays from = job_arrays_from(pass->from, tile.first);
    const key_order order = pass->rule.order;
    items->rows = (int)warp_max((uint32_t)rows_for(tile.size)); /* shows the compiler that all lanes agree */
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
    return KEY_BITS == 32 && VALUE_BITS == 32 && is_numbered(pass->from) && pass->from.key_bytes < sizeof(sort_key);
}

DEVICE staged_item unpack_slot(sort_key packed, size_t tile_start)
{
    const staged_item item = {packed >> 16 << 16, (sort_value)(tile_start + (packed & 0xFFFF))};
    return item;
}

DEVICE void rank_items(scatter_memory *memory, const tile_items *items, digit_rule counted_by, bool stable, bool packs)
{
    const digit_rule rule = fresh_rule(&counted_by);
    uint32_t *counters = memory->rank.counters[warp_index()];
    const uint32_t slot = first_slot(items->rows);
    FOR_ROWS (i, items->rows) {
        const uint32_t digit = digit_of(items->radix_keys[i], &rule);
        const uint32_t rank = stable ? rank_stable(counters, digit) : rank_unstable(counters, digit);
        const staged_item item = {items->radix_keys[i], HAS_VALUES ? items->values[i] : 0};
        if (packs)
            memory->radix_keys[rank] = item.radix_key + slot + (uint32_t)i * WARP_LANES;
        else
            stage_item(memory, rank, item);
    }
}

/* Follows count_tile. The first pass over keys alone has no earlier order to keep, unless padding must stay last. */
DEVICE void rank_into_shared(scatter_memory *memory, const tile_items *items, const radix_pass *pass, uint32_t size)
{
    const digit_rule plain = rule_tying_nans(&pass->rule, false);
    const bool any_order = !NEEDS_STABLE && pass->reads_keys && size == (uint32_t)items->rows * BLOCK_THREADS;
    if (pass->rule.ties_nans)
        rank_items(memory, items, rule_tying_nans(&pass->rule, true), true, false);
    else if (any_order && !row_repeats_digits(digit_of(items->radix_keys[0], &plain)))
        rank_items(memory, items, plain, false, false);
    else if (packs_slots(pass))
        rank_items(memory, items, plain, true, true);
    else
        rank_items(memory, items, plain, true, false);
}
