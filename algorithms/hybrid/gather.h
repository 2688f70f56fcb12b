/* Loads a piece into registers. Its runs are laid end to end, and a bitmap marks the head of each, so a slot finds its
 * run by counting the heads up to it. */
#pragma once

#include "algorithms/hybrid/stretch.h"
#include "algorithms/primitives/scan.h"

enum {
    MOST_PIECE_ITEMS = GREATER((int)TILE_ITEMS, (int)RUN_KEYS),
    /* In one scan, a run adds its length to the low bits and 1 to the high bits: runs of 40, 0 and 7 keys add up to
     * 2 << 23 | 47. */
    RUN_NUMBER_SHIFT = 23,
    RUN_LENGTH_MASK = (1 << RUN_NUMBER_SHIFT) - 1,
};

/* The length of the caller's `shifts`, which lead from a slot to its index in the source. */
#define SHIFTS_FOR(keys) ((keys) + BLOCK_THREADS)

typedef struct {
    alignas(16) uint32_t heads[MOST_PIECE_ITEMS * BLOCK_WARPS];
    uint32_t run_before_warp[BLOCK_WARPS];
    scan_memory scan;
} gather_memory;

typedef struct {
    uint32_t start, end; /* within its tile */
} run_span;

DEVICE run_span load_run(const piece_source *source, const piece *keys, uint32_t run)
{
    run_span span = {0, run == 0 && keys->runs == 0 ? keys->size : 0};
    if (run < keys->runs) {
        span.start = source->run_starts[keys->run_starts + run];
        span.end = source->run_starts[keys->run_ends + run];
    }
    return span;
}

/* Notes a run that covers the slots from `begin` to before `end`. Either may lie outside the piece. */
DEVICE void note_run(gather_memory *memory, const block_rows *rows, uint32_t number, int begin, int end)
{
    if (begin > 0)
        atomic_or(&memory->heads[begin / WARP_LANES], 1U << begin % WARP_LANES);
    UNROLL
    for (int warp = 0; warp < BLOCK_WARPS; warp++) {
        const int slot = GREATER(warp * (int)rows->warp_keys - 1, 0);
        if (begin <= slot && slot < end)
            memory->run_before_warp[warp] = number;
    }
}

/* `shifts` may be the source of a bulk store. Ends in a barrier. */
DEVICE void map_runs(gather_memory *memory, int32_t *shifts, const piece_source *source, const piece *keys,
                     const block_rows *rows)
{
    run_span next = load_run(source, keys, thread_index());
    clear_shared(memory->heads, sizeof memory->heads);
    wait_bulk_store();
    int reached = -(int)keys->skip;
    uint32_t numbered = 0;
    NO_UNROLL
    for (uint32_t run = thread_index(); reached < (int)rows->size; run += BLOCK_THREADS) {
        const run_span span = next;
        next = load_run(source, keys, run + BLOCK_THREADS);
        const uint32_t length = span.end - span.start;
        const uint32_t before =
            block_exclusive_scan(&memory->scan, length + ((uint32_t)(length > 0) << RUN_NUMBER_SHIFT));
        const uint32_t total = scan_total(&memory->scan), number = numbered + (before >> RUN_NUMBER_SHIFT);
        const int begin = reached + (int)(before & RUN_LENGTH_MASK), end = begin + (int)length;
        if (length > 0 && end > 0 && begin < (int)rows->size) {
            shifts[number] = (int32_t)(keys->source + run * source->tile_keys + span.start - (uint32_t)begin);
            note_run(memory, rows, number, begin, end);
        }
        reached += (int)(total & RUN_LENGTH_MASK);
        numbered = reached > 0 ? numbered + (total >> RUN_NUMBER_SHIFT) : 0;
        sync_block();
    }
}

/* Has the start of each of a piece's first runs brought to L2: all of a usual run. */
DEVICE void prefetch_runs(const piece_source *source, const piece *keys)
{
    enum { LINE_BYTES = 128, MOST_LINES = 4 };
    const run_span span = load_run(source, keys, thread_index());
    const job_arrays run =
        job_arrays_from(source->arrays, keys->source + thread_index() * source->tile_keys + span.start);
    NO_UNROLL
    for (uint32_t at = 0; at < MOST_LINES * LINE_BYTES; at += LINE_BYTES) {
        if (at < (span.end - span.start) * sizeof(sort_key))
            prefetch_to_l2(run.keys + at);
        if (HAS_VALUES && at < (span.end - span.start) * sizeof(sort_value))
            prefetch_to_l2(run.values + at);
    }
}

/* Goes through this thread's items in order. */
typedef struct {
    sort_arrays at_slot;   /* the source, from this thread's first slot on */
    const uint32_t *heads; /* of the warp's rows */
    const int32_t *shift;  /* of the last item's run */
    uint32_t last_heads;
} gather_cursor;

DEVICE sort_arrays shifted_arrays(sort_arrays arrays, ptrdiff_t shift)
{
    const sort_arrays shifted = {(sort_key *)opaque_pointer(arrays.keys + shift),
                                 HAS_VALUES ? (sort_value *)opaque_pointer(arrays.values + shift) : NULL};
    return shifted;
}

DEVICE gather_cursor begin_gather(const gather_memory *memory, const int32_t *shifts, const piece_source *source,
                                  const block_rows *rows)
{
    const gather_cursor cursor = {shifted_arrays(partitioned_arrays(source), rows->slot),
                                  &memory->heads[rows->slot / WARP_LANES],
                                  &shifts[rows->rows ? memory->run_before_warp[warp_index()] : 0], 0};
    return cursor;
}

/* The source from item i on, unless that is padding. Its run is as many after the last item's as there are heads in the
 * 32 slots between them. */
DEVICE sort_arrays next_item(gather_cursor *cursor, int i)
{
    const uint32_t heads = cursor->heads[i];
    cursor->shift += count_ones((uint32_t)(((uint64_t)heads << 32 | cursor->last_heads) << (~lane_index() & 31) >> 32));
    cursor->last_heads = heads;
    return arrays_from(shifted_arrays(cursor->at_slot, *cursor->shift), (size_t)i * WARP_LANES);
}
