/* One tile's share of a stable pass: load and count it, stage it in digit order, and write each digit's run. */
#pragma once

#include "algorithms/block/rank.h"
#include "algorithms/block/task.h"
#include "algorithms/block/tile.h"

typedef struct {
    sort_arrays from, to;
    digit_rule rule;
    bool reads_keys, writes_keys; /* as opposed to codes */
    bool wide;                    /* a place in the output may not fit in 32 bits */
    /* If it `spills`, places from `spill_from` on lie in `spilled`, which is indexed like `to`. */
    bool spills;
    uint32_t spill_from;
    sort_arrays spilled;
} radix_pass;

/* Pass `place` of an LSD sort, reading buffer `source`. */
HOST_DEVICE radix_pass pass_of(const sort_task *task, uint32_t place, uint32_t source, bool first, bool last)
{
    const radix_pass pass = {task_buffer(task, source),
                             task_buffer(task, source ^ 1),
                             rule_for_place(task->order, task->begin_bit, task->end_bit, place),
                             first,
                             last,
                             task->count > WIDE_COUNT,
                             false,
                             0,
                             {NULL, NULL}};
    return pass;
}

typedef struct {
    sort_key codes[TILE_ITEMS];
    sort_value values[LENGTH_IF(HAS_VALUES, TILE_ITEMS)];
} tile_items;

/* From a digit's places in the tile to its places in the output. In halves, since most jobs need only the low one. */
typedef struct {
    uint32_t low[DIGITS], high[DIGITS];
} run_shifts;

typedef struct {
    rank_memory rank;
    run_shifts shifts;
    sort_key codes[TILE_KEYS];
    sort_value values[LENGTH_IF(HAS_VALUES, TILE_KEYS)];
} scatter_memory;

/* A short tile is padded with the last digit. Stable ranking puts that behind every key, and it is never written. */
DEVICE void load_tile(tile_items *items, const radix_pass *pass, tile_span tile)
{
    const sort_arrays from = arrays_from(pass->from, tile.first);
    load_codes(items->codes, TILE_ITEMS, from.keys, tile.size, padding_code(&pass->rule), pass->reads_keys,
               pass->rule.order);
    if (HAS_VALUES)
        load_values(items->values, TILE_ITEMS, from.values, tile.size, 0);
}

/* Follows count_tile. `any_order` says that no earlier pass has put the keys in an order worth keeping. */
DEVICE void stage_tile(scatter_memory *memory, const tile_items *items, const digit_rule *counted_by, bool any_order)
{
    if (!SHOWS_TIES && any_order && !row_repeats_digits(digit_of(items->codes[0], counted_by))) {
        const digit_rule rule = fresh_rule(counted_by);
        UNROLL
        for (int i = 0; i < TILE_ITEMS; i++)
            memory->codes[rank_unstable(&memory->rank, digit_of(items->codes[i], &rule))] = items->codes[i];
        return;
    }
    const digit_rule rule = fresh_rule(counted_by);
    uint32_t *counters = memory->rank.counters[warp_index()];
    UNROLL
    for (int i = 0; i < TILE_ITEMS; i++) {
        const uint32_t place = rank_stable(counters, digit_of(items->codes[i], &rule));
        memory->codes[place] = items->codes[i];
        if (HAS_VALUES)
            memory->values[place] = items->values[i];
    }
}

DEVICE void direct_run(run_shifts *shifts, uint32_t digit, digit_run run, size_t output_start)
{
    const uint64_t shift = output_start - run.start;
    shifts->low[digit] = (uint32_t)shift;
    shifts->high[digit] = (uint32_t)(shift >> LOW_PLACE_BITS);
}

DEVICE void write_item(const scatter_memory *memory, const radix_pass *pass, uint32_t place, bool decodes, bool wide)
{
    const sort_key code = memory->codes[place];
    const uint32_t digit = digit_of(code, &pass->rule), low = memory->shifts.low[digit];
    const size_t at =
        wide ? ((uint64_t)memory->shifts.high[digit] << LOW_PLACE_BITS | (low & WIDE_COUNT)) + place : low + place;
    const sort_arrays to = pass->spills && (uint32_t)at >= pass->spill_from ? pass->spilled : pass->to;
    to.keys[at] = decodes ? decode_key(code, pass->rule.order) : code;
    if (HAS_VALUES)
        to.values[at] = memory->values[place];
}

/* Follows stage_tile, direct_run and a barrier. */
DEVICE void write_runs(const scatter_memory *memory, const radix_pass *pass, uint32_t size)
{
    const bool decodes = pass->writes_keys && transforms_keys(pass->rule.order);
    if (size < TILE_KEYS || pass->wide) {
        for (uint32_t place = thread_index(); place < size; place += BLOCK_THREADS)
            write_item(memory, pass, place, decodes, pass->wide);
    } else if (decodes) {
        UNROLL
        for (uint32_t i = 0; i < TILE_ITEMS; i++)
            write_item(memory, pass, i * BLOCK_THREADS + thread_index(), true, false);
    } else {
        UNROLL
        for (uint32_t i = 0; i < TILE_ITEMS; i++)
            write_item(memory, pass, i * BLOCK_THREADS + thread_index(), false, false);
    }
}

/* The rest, for a loaded tile. `outputs` says where this thread's digits go, and moves on past the tile. */
DEVICE void scatter_items(scatter_memory *memory, const radix_pass *pass, const tile_items *items, uint32_t size,
                          size_t outputs[OWN_DIGITS])
{
    digit_run runs[OWN_DIGITS];
    count_tile(runs, &memory->rank, items->codes, &pass->rule);
    FOR_OWN_DIGITS (i) {
        direct_run(&memory->shifts, own_digit(i), runs[i], outputs[i]);
        outputs[i] += runs[i].count;
    }
    stage_tile(memory, items, &pass->rule, pass->reads_keys && size == TILE_KEYS);
    sync_block();
    write_runs(memory, pass, size);
}

DEVICE void scatter_tile(scatter_memory *memory, const radix_pass *pass, tile_span tile, size_t outputs[OWN_DIGITS])
{
    tile_items items;
    load_tile(&items, pass, tile);
    scatter_items(memory, pass, &items, tile.size, outputs);
}
