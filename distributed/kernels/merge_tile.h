/* The multiway merge: a block loads its piece of each run, merges them on chip, and writes one tile of the output. So
 * up to MERGE_WAYS runs take one pass over memory. Values are not staged: each is fetched by its key's origin. */
#pragma once

#include "distributed/kernels/merge_rounds.h"

typedef struct {
    key_source source;
    const void *values;
    run_arrays to;
    uint32_t value_bytes;
    run_group runs; /* those beyond the last are empty */
    const tile_cut *cuts;
} merge_args;

enum { LOAD_ROWS = KEY_BITS == 32 ? 16 : 10, FETCH_ROWS = 7 };

/* Over the first MERGE_WAYS lanes. */
DEVICE uint32_t sum_up_to_lane(uint32_t value)
{
    UNROLL
    for (uint32_t distance = 1; distance < MERGE_WAYS; distance *= 2) {
        const uint32_t earlier = shuffle_up(value, distance);
        value += lane_index() >= distance ? earlier : 0;
    }
    return value;
}

/* By one warp, with a lane for each run. Only unsorted runs can give cuts that need the limits. */
DEVICE void locate_pieces(tile_memory *memory, const merge_args *args)
{
    const tile_cut *cut = &args->cuts[block_index()];
    const uint32_t run = lane_index() % MERGE_WAYS;
    const uint64_t start = args->runs.starts[run];
    const uint64_t end = LESSER(cut[1].of[run], args->runs.starts[run + 1] - start),
                   begin = LESSER(cut[0].of[run], end);
    const uint32_t size = (uint32_t)LESSER(end - begin, (uint64_t)TILE_KEYS);
    const uint32_t keys = sum_up_to_lane(size), threads = sum_up_to_lane((size + THREAD_KEYS - 1) / THREAD_KEYS);
    const bool fits = !warp_ballot(lane_index() < MERGE_WAYS && keys > TILE_KEYS);
    uint64_t before_tile = begin;
    UNROLL
    for (uint32_t distance = 1; distance < MERGE_WAYS; distance *= 2)
        before_tile += shuffle_xor_64(before_tile, distance);
    if (lane_index() < MERGE_WAYS) {
        memory->slots[run + 1] = FIRST_SLOT + (fits ? threads * THREAD_KEYS : 0);
        memory->keys_before[run + 1] = fits ? keys : 0;
        memory->sources[run] = start + begin;
        memory->addends[run] = args->runs.addends[run];
    }
    if (lane_index() == 0) {
        memory->slots[0] = FIRST_SLOT;
        memory->keys_before[0] = 0;
        memory->last_source = args->runs.starts[MERGE_WAYS] - 1;
        memory->target = start + before_tile;
    }
}

/* Returns the bits that any of them has lost. */
DEVICE sort_key make_comparable(sort_key *keys, key_order order)
{
    sort_key lost = 0;
    if (transforms_keys(order)) {
        UNROLL
        for (int i = 0; i < LOAD_ROWS; i++)
            keys[i] = to_radix_key(keys[i], order);
    }
    if (loses_bits(order)) {
        UNROLL
        for (int i = 0; i < LOAD_ROWS; i++) {
            const sort_key compared = compared_key_or_nan(keys[i], order);
            lost |= compared ^ keys[i];
            keys[i] = compared;
        }
    }
    return lost;
}

/* A lane's part of a warp's turn at a piece. `first` may be negative, so that rows start on a cache line. */
typedef struct {
    uint32_t piece;
    int32_t first, to_end;
} load_turn;

DEVICE bool has_row(load_turn turn, int row)
{
    return row * WARP_LANES < turn.to_end && (row > 0 || turn.first >= 0);
}

DEVICE void load_rows(sort_key *keys, const void *from, uint32_t key_bytes, load_turn turn)
{
    UNROLL
    for (int i = 0; i < LOAD_ROWS; i++)
        keys[i] = has_row(turn, i) ? load_key(from, key_bytes, i * WARP_LANES) : 0;
}

DEVICE void stage_rows(sort_key *to, int direction, const sort_key *keys, load_turn turn)
{
    UNROLL
    for (int i = 0; i < LOAD_ROWS; i++)
        if (has_row(turn, i))
            to[direction * (turn.first + i * WARP_LANES)] = keys[i];
}

/* Returns the bits that any key has lost. */
DEVICE sort_key take_turn(tile_memory *memory, const key_source *source, load_turn turn)
{
    sort_key keys[LOAD_ROWS] = {0};
    const void *from =
        opaque_pointer((char *)source->keys + ((int64_t)memory->sources[turn.piece] + turn.first) * source->key_bytes);
    WITH_KEY_BYTES (bytes, *source)
        load_rows(keys, from, bytes, turn);
    const sort_key lost = make_comparable(keys, source->order);
    if (turn.piece % 2)
        stage_rows(memory->keys + memory->slots[turn.piece + 1] - 1, -1, keys, turn);
    else
        stage_rows(memory->keys + memory->slots[turn.piece], 1, keys, turn);
    return lost;
}

DEVICE uint32_t piece_size(const tile_memory *memory, uint32_t piece)
{
    return memory->keys_before[piece + 1] - memory->keys_before[piece];
}

DEVICE void pad_piece(tile_memory *memory, uint32_t piece)
{
    const uint32_t begin = memory->slots[piece], end = memory->slots[piece + 1];
    const uint32_t at = piece_size(memory, piece) + lane_index();
    if (at < end - begin)
        memory->keys[piece % 2 ? end - 1 - at : begin + at] = KEY_MAX;
}

/* The warps take turns at a piece, and each piece starts with another warp, so that pieces of any sizes keep them all
 * loading. Returns whether any of this thread's keys cannot be rebuilt from what is compared. */
DEVICE bool load_pieces(tile_memory *memory, const key_source *source)
{
    enum { TURN_KEYS = LOAD_ROWS * WARP_LANES };
    static_assert((int)WARPS == (int)MERGE_WAYS, "each piece has a warp that starts it");
    pad_piece(memory, warp_index());

    /* Turn t of a piece falls to the t-th warp behind the piece's own. Lane t finds out whether there is one. */
    static_assert(WARP_LANES * TURN_KEYS >= TILE_KEYS + WARP_LANES, "the lanes must cover every turn");
    const uint32_t own_piece = (warp_index() - lane_index()) % WARPS, own_size = piece_size(memory, own_piece);
    const uint32_t own_first = lane_index() * TURN_KEYS - (uint32_t)memory->sources[own_piece] % WARP_LANES;
    sort_key lost = 0;
    NO_UNROLL
    for (uint32_t turns = warp_ballot((int32_t)own_first < (int32_t)own_size); turns;) {
        const uint32_t lane = bit_length(turns) - 1;
        const int32_t first = (int32_t)(shuffle(own_first, lane) + lane_index());
        const load_turn turn = {(warp_index() - lane) % WARPS, first, (int32_t)shuffle(own_size, lane) - first};
        lost |= take_turn(memory, source, turn);
        turns ^= 1U << lane;
    }
    return lost != 0;
}

DEVICE uint32_t tile_size(const tile_memory *memory)
{
    return memory->keys_before[MERGE_WAYS];
}

/* A thread's first output, such that the rows start on a cache line. */
DEVICE uint32_t first_output(const tile_memory *memory)
{
    return (thread_index() - (uint32_t)memory->target % WARP_LANES) % THREADS;
}

/* Keys of full width. `transforms` is a constant. */
DEVICE void store_rows(sort_key *to, const tile_memory *memory, key_order order, bool transforms)
{
    const uint32_t first = first_output(memory);
    const int32_t to_end = (int32_t)(tile_size(memory) - first);
    const sort_key *from = memory->keys + FIRST_SLOT + first;
    to = (sort_key *)opaque_pointer(to + memory->target + first);
    UNROLL
    for (int at = 0; at < TILE_KEYS; at += THREADS)
        if (at < to_end)
            to[at] = transforms ? from_radix_key(from[at], order) : from[at];
}

DEVICE void store_keys(void *to, const tile_memory *memory, const key_source *source)
{
    if (KEY_BITS == 32 && source->key_bytes < sizeof(sort_key)) {
        to = opaque_pointer((char *)to + memory->target * source->key_bytes);
        NO_UNROLL
        for (uint32_t at = first_output(memory); at < tile_size(memory); at += THREADS)
            store_key(to, source->key_bytes, at, from_radix_key(memory->keys[FIRST_SLOT + at], source->order));
    } else if (transforms_keys(source->order)) {
        store_rows((sort_key *)to, memory, source->order, true);
    } else {
        store_rows((sort_key *)to, memory, source->order, false);
    }
}

/* Unsorted runs can bring padding to the front, whose origin may lie behind the input. */
DEVICE uint64_t source_of_origin(const tile_memory *memory, uint32_t origin)
{
    const uint64_t source = memory->sources[origin >> PIECE_SHIFT] + origin % (1U << PIECE_SHIFT);
    return LESSER(source, memory->last_source);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the last arguments are types */
#define DEFINE_FETCH(name, type, input_type)                                                                 \
    DEVICE void name(void *to, const void *from, const tile_memory *memory)                                  \
    {                                                                                                        \
        type *output = (type *)opaque_pointer((type *)to + memory->target);                                  \
        const uint32_t size = tile_size(memory);                                                             \
        NO_UNROLL                                                                                            \
        for (uint32_t first = first_output(memory); first < size; first += FETCH_ROWS * THREADS) {           \
            type items[FETCH_ROWS];                                                                          \
            UNROLL                                                                                           \
            for (uint32_t i = 0; i < FETCH_ROWS; i++) {                                                      \
                const uint32_t origin = memory->origins[FIRST_SLOT + LESSER(first + i * THREADS, size - 1)]; \
                items[i] = ((const input_type *)from)[source_of_origin(memory, origin)] +                    \
                           (type)memory->addends[origin >> PIECE_SHIFT];                                     \
            }                                                                                                \
            UNROLL                                                                                           \
            for (uint32_t i = 0; i < FETCH_ROWS; i++)                                                        \
                if (first + i * THREADS < size)                                                              \
                    output[first + i * THREADS] = items[i];                                                  \
        }                                                                                                    \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
DEFINE_FETCH(fetch_values_32, uint32_t, uint32_t)
DEFINE_FETCH(fetch_values_64, uint64_t, uint64_t)
DEFINE_FETCH(fetch_and_widen, uint64_t, uint32_t)

/* Items of any width, by words if they are made of those, and else by bytes. */
DEVICE void fetch_items(void *to, const void *from, const tile_memory *memory, uint32_t item_bytes)
{
    const bool by_words = ((uintptr_t)to | (uintptr_t)from | item_bytes) % sizeof(uint32_t) == 0;
    const uint32_t units = by_words ? item_bytes / (uint32_t)sizeof(uint32_t) : item_bytes, size = tile_size(memory);
    const uint32_t lanes = LESSER(1U << bit_length(units - 1), (uint32_t)WARP_LANES); /* for each item */
    for (uint32_t at = thread_index() / lanes; at < size; at += THREADS / lanes) {
        const uint64_t source = source_of_origin(memory, memory->origins[FIRST_SLOT + at]) * units;
        const uint64_t target = (memory->target + at) * units;
        NO_UNROLL
        for (uint32_t unit = thread_index() % lanes; unit < units; unit += lanes)
            if (by_words)
                ((uint32_t *)to)[target + unit] = ((const uint32_t *)from)[source + unit];
            else
                ((char *)to)[target + unit] = ((const char *)from)[source + unit];
    }
}

KERNEL(merge_tiles, THREADS, 4, merge_args, tile_memory)
{
    if (warp_index() == 0)
        locate_pieces(shared, &args);
    sync_block();
    const bool lost_bits = sync_block_any(load_pieces(shared, &args.source));
    if (lost_bits || args.value_bytes)
        merge_pieces(shared, args.runs.count, true);
    else
        merge_pieces(shared, args.runs.count, false);

    if (lost_bits)
        fetch_items(args.to.keys, args.source.keys, shared, args.source.key_bytes);
    else
        store_keys(args.to.keys, shared, &args.source);
    if (args.value_bytes == 4)
        fetch_values_32(args.to.values, args.values, shared);
    else if (args.runs.value_bytes == 4)
        fetch_and_widen(args.to.values, args.values, shared);
    else if (args.value_bytes == 8)
        fetch_values_64(args.to.values, args.values, shared);
    else if (args.value_bytes)
        fetch_items(args.to.values, args.values, shared, args.value_bytes);
}
