/* Sorts a leaf on chip, whatever the width of its keys.
 *
 * A counting sort into more bins than there are keys leaves every key within a few places of home. Each thread then
 * takes a window of the result into registers, and k rounds of odd-even transposition sort all bins of up to k keys. A
 * leaf whose bins are too full for that gets an LSD sort instead. */
#pragma once

#include "algorithms/block/chip_sort.h"
#include "algorithms/block/network.h"
#include "algorithms/hybrid/plan.h"

enum {
    QUAD_KEYS = sizeof(quad) / sizeof(sort_key),
    BIN_WORDS = BLOCK_THREADS * BIN_QUADS * 4, /* two bins share a word */
    BIN_FRACTION = 1,

    /* A warp's last window is the next warp's first. Each keeps one side of it, and so sees the whole of its bins. */
    WARP_WINDOWS = WARP_LANES - 1,
    WINDOW_SPLIT = TUNED(WINDOW_KEYS / 2 / QUAD_KEYS * QUAD_KEYS, WINDOW_KEYS / 2),
    FULLEST_BIN = WINDOW_SPLIT + 1,
    WINDOWED_KEYS = (BLOCK_WARPS * WARP_WINDOWS + 1) * WINDOW_KEYS,
    STAGED_KEYS = (GREATER((int)WINDOWED_KEYS, LEAF_ITEMS *BLOCK_THREADS) + WARP_LANES + 7) / 8 * 8,
};

static_assert(WINDOW_KEYS % 2 == 0 && LEAF_KEYS + QUAD_KEYS - 1 <= WINDOWED_KEYS, "windows must cover a leaf");
static_assert(LEAF_KEYS <= LEAF_ITEMS * BLOCK_THREADS, "registers must hold a leaf");

typedef struct {
    union {
        alignas(16) uint32_t bins[BIN_WORDS];
        rank_memory rank;
    };
    union {
        alignas(16) sort_key codes[STAGED_KEYS];
        sort_value values[LENGTH_IF(HAS_VALUES, STAGED_KEYS)];
    };
    alignas(16) uint16_t origins[LENGTH_IF(SHOWS_TIES, STAGED_KEYS)];
    scan_memory scan;
    extremes_memory extremes;
    linear_map map;
    uint32_t fullest_bin;
} finish_memory;

/* Bins count bytes of the staged leaf. Before the scan this only counts. */
DEVICE uint32_t take_bin_bytes(finish_memory *memory, sort_key code, const linear_map *map, key_order order)
{
    const uint32_t bin = position_of(ranked_code(code, order), map) >> BIN_FRACTION, bytes = sizeof(sort_key);
    return half_of_word(atomic_add(&memory->bins[bin / 2], bin % 2 ? bytes << 16 : bytes), bin % 2);
}

DEVICE void stage_element(finish_memory *memory, uint32_t place, network_element element)
{
    memory->codes[place] = element.code;
    if (SHOWS_TIES)
        memory->origins[place] = (uint16_t)element.position;
}

DEVICE network_element staged_element(const finish_memory *memory, uint32_t place)
{
    const network_element element = {memory->codes[place], SHOWS_TIES ? memory->origins[place] : 0U};
    return element;
}

DEVICE void bin_code(finish_memory *memory, const sort_key *codes, int i, const linear_map *map, key_order order,
                     bool stages)
{
    const uint32_t offset = take_bin_bytes(memory, codes[i], map, order);
    if (!stages)
        return;
    const network_element element = element_of(codes[i], first_slot(LEAF_ITEMS) + (uint32_t)i * WARP_LANES, order);
    *(sort_key *)((char *)memory->codes + offset) = element.code;
    if (SHOWS_TIES)
        memory->origins[offset / sizeof(sort_key)] = (uint16_t)element.position;
}

DEVICE void bin_codes(finish_memory *memory, const sort_key *codes, uint32_t size, key_order order, bool stages)
{
    const int room = room_for_items(LEAF_ITEMS, size);
    const linear_map map = memory->map;
    if (SHOWS_TIES)
        order.minus_zero ^= opaque_zero();
    if (room + (int)lane_index() >= LEAF_ITEMS * WARP_LANES) {
        UNROLL
        for (int i = 0; i < LEAF_ITEMS; i++)
            bin_code(memory, codes, i, &map, order, stages);
    } else {
        UNROLL
        for (int i = 0; i < LEAF_ITEMS; i++) {
            if (i * WARP_LANES >= room)
                break;
            bin_code(memory, codes, i, &map, order, stages);
        }
    }
}

/* Turns counts into offsets, from `first` keys on, and returns the most keys in a bin. Ends in a barrier. */
DEVICE uint32_t scan_bins(finish_memory *memory, uint32_t first)
{
    quad *own = (quad *)memory->bins + thread_index() * BIN_QUADS; /* an odd stride, so no bank conflicts */
    uint32_t sums = 0, most = 0;
    UNROLL
    for (int i = 0; i < BIN_QUADS; i++) {
        const quad counts = own[i];
        UNROLL
        for (int word = 0; word < 4; word++) {
            sums += counts.word[word];
            most = greater_halves(most, counts.word[word]);
        }
    }
    most = warp_max(GREATER(half_of_word(most, false), half_of_word(most, true)));
    if (lane_index() == 0)
        atomic_max(&memory->fullest_bin, most);
    const uint32_t before = block_scan(&memory->scan, half_of_word(sums * 0x10001, true)).before;

    uint32_t next = before + first * (uint32_t)sizeof(sort_key);
    UNROLL
    for (int i = 0; i < BIN_QUADS; i++) {
        const quad counts = own[i]; /* again, since the keys fill the registers */
        quad starts;
        UNROLL
        for (int word = 0; word < 4; word++) {
            starts.word[word] = next * 0x10001 + (counts.word[word] << 16);
            next += half_of_word(counts.word[word] * 0x10001, true);
        }
        own[i] = starts;
    }
    sync_block();
    return memory->fullest_bin / (uint32_t)sizeof(sort_key);
}

/* Keeps the windows from drawing in what lies before and behind the leaf. */
DEVICE void fence_leaf(finish_memory *memory, uint32_t first, uint32_t size)
{
    const network_element least = {0, 0};
    if (thread_index() < first)
        stage_element(memory, thread_index(), least);
    if (thread_index() < FULLEST_BIN + 1)
        stage_element(memory, first + size + thread_index(), padding_element());
}

DEVICE void transposition_round(network_element *window, bool odd, sort_key mask)
{
    UNROLL
    for (int i = odd; i + 1 < WINDOW_KEYS; i += 2)
        order_pair(&window[i], &window[i + 1], mask);
    if (!odd)
        return;
    network_element *head = &window[0], *tail = &window[WINDOW_KEYS - 1];
    const network_element before = shuffle_element(*tail, lane_index() - 1),
                          behind = shuffle_element(*head, lane_index() + 1);
    if (lane_index() > 0)
        *head = pick_element(*head, before, true, mask);
    if (lane_index() < WARP_LANES - 1)
        *tail = pick_element(*tail, behind, false, mask);
}

/* Ends in a barrier. */
DEVICE void sort_bins(finish_memory *memory, uint32_t end, uint32_t rounds, sort_key mask)
{
    const uint32_t warp_start = warp_index() * WARP_WINDOWS * WINDOW_KEYS,
                   start = warp_start + lane_index() * WINDOW_KEYS;
    network_element window[WINDOW_KEYS];
    UNROLL
    for (uint32_t i = 0; i < WINDOW_KEYS; i++)
        window[i] = staged_element(memory, start + i);
    sync_block();
    if (warp_start < end) {
        NO_UNROLL
        for (uint32_t round = 1; round < rounds; round += 2) {
            transposition_round(window, false, mask);
            transposition_round(window, true, mask);
        }
        if (rounds % 2)
            transposition_round(window, false, mask);
        const bool keeps_front = lane_index() > 0 || warp_index() == 0;
        const bool keeps_back = lane_index() < WARP_LANES - 1 || warp_index() == BLOCK_WARPS - 1;
        UNROLL
        for (uint32_t i = 0; i < WINDOW_KEYS; i++)
            if (i < WINDOW_SPLIT ? keeps_front : keeps_back)
                stage_element(memory, start + i, window[i]);
    }
    sync_block();
}

/* Full bins are often just copies of one key. */
DEVICE bool is_staged_in_order(const finish_memory *memory, uint32_t first, uint32_t size)
{
    bool falls = false;
    for (uint32_t place = first + thread_index(); place < first + size; place += BLOCK_THREADS)
        falls |= memory->codes[place] > memory->codes[place + 1];
    return !sync_block_any(falls);
}

DEVICE void write_leaf_keys(sort_key *to, const finish_memory *memory, uint32_t first, uint32_t size, key_order order,
                            bool decodes)
{
    typedef struct {
        alignas(16) sort_key keys[QUAD_KEYS];
    } key_quad;
    const uint32_t head = LESSER((QUAD_KEYS - first) % QUAD_KEYS, size), quads = (size - head) / QUAD_KEYS;
    NO_UNROLL
    for (uint32_t index = thread_index(); index < quads; index += BLOCK_THREADS) {
        const uint32_t place = first + head + index * QUAD_KEYS;
        key_quad four = ((const key_quad *)memory->codes)[place / QUAD_KEYS];
        UNROLL
        for (uint32_t i = 0; i < QUAD_KEYS * decodes; i++) {
            const network_element element = {four.keys[i], staged_element(memory, place + i).position};
            four.keys[i] = key_of_element(element, order);
        }
        ((key_quad *)(to + head))[index] = four;
    }
    const uint32_t odd_one = thread_index() < head ? thread_index() : thread_index() + quads * QUAD_KEYS;
    if (odd_one < size)
        to[odd_one] = key_of_element(staged_element(memory, first + odd_one), order);
}

DEVICE sort_arrays output_arrays(const hybrid_args *args, const bucket *leaf)
{
    return arrays_from(task_buffer(&args->task, args->result), leaf->target);
}

/* Where the staged leaf starts: as far from a 16-byte boundary as its output does. */
DEVICE uint32_t first_place(const hybrid_args *args, const bucket *leaf)
{
    return (uint32_t)((uintptr_t)output_arrays(args, leaf).keys / sizeof(sort_key) % QUAD_KEYS);
}

DEVICE void load_leaf(sort_key *codes, const hybrid_args *args, const bucket *leaf)
{
    load_codes(codes, LEAF_ITEMS, arrays_of(args, leaf).keys, leaf->size, KEY_MAX, leaf->raw, args->task.order);
}

/* Counts the leaf into bins, and stages it by bin unless that cannot help. Returns the most keys in a bin. */
DEVICE uint32_t stage_by_bins(finish_memory *memory, const hybrid_args *args, const bucket *leaf)
{
    const key_order order = args->task.order;
    sort_key codes[LEAF_ITEMS];
    load_leaf(codes, args, leaf);
    clear_quads(memory->bins, sizeof memory->bins);
    code_range range = leaf->range;
    if (range.low > range.high)
        range = tile_extremes(&memory->extremes, codes, LEAF_ITEMS, leaf->size, order);
    if (thread_index() == 0) {
        memory->fullest_bin = 0;
        memory->map = map_over(range.low, range.high, 2 * BIN_WORDS, BIN_FRACTION);
    }
    sync_block();

    bin_codes(memory, codes, leaf->size, order, false);
    sync_block();
    const uint32_t fullest = scan_bins(memory, first_place(args, leaf));
    if (fullest <= FULLEST_BIN || !SHOWS_TIES) {
        bin_codes(memory, codes, leaf->size, order, true);
        fence_leaf(memory, first_place(args, leaf), leaf->size);
        sync_block();
    }
    return fullest;
}

/* Sorts by the bits in which the range's ends differ, and all below them. */
DEVICE void sort_crowded(finish_memory *memory, const hybrid_args *args, const bucket *leaf)
{
    const sort_task *task = &args->task;
    const sort_key differing = memory->map.base ^ (memory->map.base + memory->map.span);
    const uint32_t first = first_place(args, leaf), end_bit = GREATER(key_bit_length(differing), task->begin_bit + 1);
    sort_key codes[LEAF_ITEMS];
    load_leaf(codes, args, leaf);
    sort_on_chip(codes, LEAF_ITEMS, &memory->rank, memory->codes + first, memory->origins + (SHOWS_TIES ? first : 0),
                 SHOWS_TIES, task->order, task->begin_bit, end_bit);
}

/* A leaf of one value is in order. Keys alone need not even be read. */
DEVICE void pass_leaf_through(sort_arrays to, sort_arrays from, const bucket *leaf, key_order order)
{
    if (!SHOWS_TIES) {
        for (uint32_t i = thread_index(); i < leaf->size; i += BLOCK_THREADS)
            to.keys[i] = decode_key(leaf->range.low, order);
        return;
    }
    sort_key keys[LEAF_ITEMS];
    sort_value values[LEAF_ITEMS];
    load_codes(keys, LEAF_ITEMS, from.keys, leaf->size, 0, leaf->raw, order);
    decode_all(keys, LEAF_ITEMS, order);
    store_keys(to.keys, keys, LEAF_ITEMS, leaf->size);
    if (HAS_VALUES) {
        load_values(values, LEAF_ITEMS, from.values, leaf->size, 0);
        store_values(to.values, values, LEAF_ITEMS, leaf->size);
    }
}

DEVICE void finish_leaf(finish_memory *memory, const hybrid_args *args, const bucket *leaf)
{
    const key_order order = args->task.order;
    if (leaf->range.low == leaf->range.high) {
        pass_leaf_through(output_arrays(args, leaf), arrays_of(args, leaf), leaf, order);
        return;
    }
    const uint32_t fullest = stage_by_bins(memory, args, leaf);
    if (fullest <= FULLEST_BIN)
        sort_bins(memory, first_place(args, leaf) + leaf->size, fullest, order.mask);
    else if (SHOWS_TIES || !is_staged_in_order(memory, first_place(args, leaf), leaf->size))
        sort_crowded(memory, args, leaf);

    const sort_arrays to = output_arrays(args, leaf);
    const uint32_t first = first_place(args, leaf);
    if (transforms_keys(order))
        write_leaf_keys(to.keys, memory, first, leaf->size, order, true);
    else
        write_leaf_keys(to.keys, memory, first, leaf->size, order, false);
    if (HAS_VALUES)
        write_values_by_origin(to.values, arrays_of(args, leaf).values, leaf->size, LEAF_ITEMS, memory->values,
                               memory->origins + first);
}

/* The attempt of a guess went from the last parent to the first, so the first leaves are still in L2. */
DEVICE void finish_level(finish_memory *memory, const hybrid_args *args, uint32_t level)
{
    const uint32_t leaves = *leaf_count(args, level);
    for (uint32_t i = block_index(); i < leaves; i += grid_blocks())
        finish_leaf(memory, args, &args->leaves[i]);
}
