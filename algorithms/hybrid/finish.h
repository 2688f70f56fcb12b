/* Sorts a leaf on chip, whatever the width of its keys.
 *
 * A counting sort into about as many bins as there are keys leaves every key within a few places of home. Each thread
 * then takes a window of the result into registers, and k rounds of odd-even transposition sort all bins of up to k
 * keys. A leaf whose bins are too full for that gets an LSD sort instead. */
#pragma once

#include "algorithms/block/chip_sort.h"
#include "algorithms/block/network.h"
#include "algorithms/hybrid/leaf.h"

enum {
    QUAD_KEYS = sizeof(quad) / sizeof(sort_key),
    BINS = BLOCK_THREADS * BIN_QUADS * 4,
    BIN_FRACTION = 2,

    /* A warp's last window is the next warp's first. Each keeps one side of it, and so sees the whole of its bins. */
    WARP_STRIDE = (WARP_LANES - 1) * WINDOW_KEYS,
    WINDOW_SPLIT = WINDOW_KEYS / 2 - ((int)WINDOW_KEYS > (int)WARP_LANES ? WINDOW_KEYS / 2 % QUAD_KEYS : 0),
    FULLEST_BIN = WINDOW_SPLIT + 1,
    WINDOWED_KEYS = BLOCK_WARPS * WARP_STRIDE + WINDOW_KEYS,
    STAGED_KEYS = (GREATER((int)WINDOWED_KEYS, LEAF_ITEMS *BLOCK_THREADS) + WARP_LANES + 7) / 8 * 8,
};

static_assert(WINDOW_KEYS % 2 == 0 && LEAF_KEYS + QUAD_KEYS - 1 <= WINDOWED_KEYS, "windows must cover a leaf");
static_assert(LEAF_KEYS <= LEAF_ITEMS * BLOCK_THREADS, "registers must hold a leaf");

typedef struct {
    union {
        alignas(16) uint32_t bins[BINS];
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
    uint32_t next_leaf[2];        /* in turn, so that a barrier lies between a reading and the next writing */
    uint32_t rounds[BLOCK_WARPS]; /* the most keys in a bin that reaches into each warp's windows */
} finish_memory;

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
    /* A bin first counts keys, which the hardware does at once for lanes with the same bin, and then hands out bytes.
     */
    uint32_t *bin = &memory->bins[position_of(ranked_code(codes[i], order), map) >> BIN_FRACTION];
    const uint32_t offset = atomic_add(bin, stages ? (uint32_t)sizeof(sort_key) : 1);
    if (!stages)
        return;
    const network_element element = element_of(codes[i], (uint32_t)i * BLOCK_THREADS + thread_index(), order);
    *(sort_key *)((char *)memory->codes + offset) = element.code;
    if (SHOWS_TIES)
        memory->origins[offset / sizeof(sort_key)] = (uint16_t)element.position;
}

/* Rows that every busy lane of the warp holds go several at once, with no test between their atomics. */
DEVICE void bin_codes(finish_memory *memory, const leaf_items *items, key_order order, bool stages)
{
    enum { ROWS_AT_ONCE = TUNED(6, 2) };
    static_assert(LEAF_ITEMS % ROWS_AT_ONCE == 0, "the rows must come out even");
    const linear_map map = memory->map;
    if (SHOWS_TIES)
        order.minus_zero ^= opaque_zero();
    UNROLL
    for (int first = 0; first < LEAF_ITEMS; first += ROWS_AT_ONCE) {
        if (first >= items->held)
            return;
        if (first + ROWS_AT_ONCE <= items->held_by_all) {
            UNROLL
            for (int i = first; i < first + ROWS_AT_ONCE; i++)
                bin_code(memory, items->codes, i, &map, order, stages);
        } else {
            UNROLL
            for (int i = first; i < first + ROWS_AT_ONCE; i++)
                if (i < items->held)
                    bin_code(memory, items->codes, i, &map, order, stages);
        }
    }
}

/* Turns counts into offsets, from `first` keys on, and returns whether windows can sort the bins. Holds barriers. */
DEVICE bool scan_bins(finish_memory *memory, uint32_t first)
{
    quad *own = (quad *)memory->bins + thread_index() * BIN_QUADS; /* an odd stride, so no bank conflicts */
    quad counts[BIN_QUADS];
    uint32_t sum = 0, most = 0;
    UNROLL
    for (int i = 0; i < BIN_QUADS; i++) {
        counts[i] = own[i];
        UNROLL
        for (int word = 0; word < 4; word++) {
            sum += counts[i].word[word];
            most = GREATER(most, counts[i].word[word]);
        }
    }
    const uint32_t before = first + block_sum_before(&memory->scan, sum);
    const uint32_t from = shuffle(before, 0), to = shuffle(before + sum, WARP_LANES - 1);
    most = warp_max(most);
    if (lane_index() < BLOCK_WARPS && to > lane_index() * WARP_STRIDE &&
        from < lane_index() * WARP_STRIDE + WARP_LANES * WINDOW_KEYS)
        atomic_max(&memory->rounds[lane_index()], most);

    uint32_t next = before * (uint32_t)sizeof(sort_key);
    UNROLL
    for (int i = 0; i < BIN_QUADS; i++) {
        quad starts;
        UNROLL
        for (int word = 0; word < 4; word++) {
            starts.word[word] = next;
            next += counts[i].word[word] * (uint32_t)sizeof(sort_key);
        }
        own[i] = starts;
    }
    sync_block();
    return !warp_ballot(memory->rounds[lane_index() % BLOCK_WARPS] > FULLEST_BIN);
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

/* Leaves keys, not codes. */
DEVICE void sort_bins(finish_memory *memory, key_order order, sort_key mask)
{
    const uint32_t warp_start = warp_index() * WARP_STRIDE, start = warp_start + lane_index() * WINDOW_KEYS;
    network_element window[WINDOW_KEYS];
    UNROLL
    for (uint32_t i = 0; i < WINDOW_KEYS; i++)
        window[i] = staged_element(memory, start + i);
    const uint32_t rounds = memory->rounds[warp_index()];
    sync_block();
    if (rounds > 0) {
        NO_UNROLL
        for (uint32_t round = 1; round < rounds; round += 2) {
            transposition_round(window, false, mask);
            transposition_round(window, true, mask);
        }
        if (rounds % 2)
            transposition_round(window, false, mask);
        if (transforms_keys(order)) {
            UNROLL
            for (uint32_t i = 0; i < WINDOW_KEYS; i++)
                window[i].code = key_of_element(window[i], order);
        }
        const bool keeps_front = lane_index() > 0 || warp_index() == 0;
        const bool keeps_back = lane_index() < WARP_LANES - 1 || warp_index() == BLOCK_WARPS - 1;
        UNROLL
        for (uint32_t i = 0; i < WINDOW_KEYS; i++)
            if (i < WINDOW_SPLIT ? keeps_front : keeps_back)
                stage_element(memory, start + i, window[i]);
    }
}

/* Full bins are often just copies of one key. */
DEVICE bool is_staged_in_order(const finish_memory *memory, uint32_t first, uint32_t size)
{
    bool falls = false;
    for (uint32_t place = first + thread_index(); place < first + size; place += BLOCK_THREADS)
        falls |= memory->codes[place] > memory->codes[place + 1];
    return !sync_block_any(falls);
}

/* Staged keys go out in whole quads, and only the ends are left to the threads. */
DEVICE void write_leaf_keys(sort_key *to, const finish_memory *memory, uint32_t first, uint32_t size, key_order order,
                            bool decodes)
{
    const uint32_t head = LESSER((QUAD_KEYS - first) % QUAD_KEYS, size);
    const uint32_t quads = decodes ? 0 : (size - head) / QUAD_KEYS;
    send_quads((quad *)(to + head), (const quad *)&memory->codes[first + head], quads, BLOCK_THREADS);
    for (uint32_t i = thread_index(); i + quads * QUAD_KEYS < size; i += BLOCK_THREADS) {
        const uint32_t place = i < head ? i : i + quads * QUAD_KEYS;
        const network_element element = staged_element(memory, first + place);
        to[place] = decodes ? key_of_element(element, order) : element.code;
    }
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

/* Counts the leaf into bins, and stages it by bin unless that cannot help. Returns whether windows can do the rest. */
DEVICE bool stage_by_bins(finish_memory *memory, const hybrid_args *args, const bucket *leaf)
{
    const key_order order = args->task.order;
    leaf_items items;
    load_leaf(&items, args, leaf);
    clear_quads(memory->bins, sizeof memory->bins);
    code_range range = leaf->range;
    if (range.low > range.high)
        range = tile_extremes(&memory->extremes, items.codes, LEAF_ITEMS, items.held, order);
    if (thread_index() < BLOCK_WARPS)
        memory->rounds[thread_index()] = 0;
    if (thread_index() == 0) {
        memory->map = map_over(range.low, range.high, BINS, BIN_FRACTION);
    }
    sync_block();

    bin_codes(memory, &items, order, false);
    await_sent_quads();
    sync_block();
    const bool sparse = scan_bins(memory, first_place(args, leaf));
    if (sparse || !SHOWS_TIES) {
        bin_codes(memory, &items, order, true);
        fence_leaf(memory, first_place(args, leaf), leaf->size);
        sync_block();
    }
    return sparse;
}

/* Sorts by the bits in which the range's ends differ, and all below them. Keys alone are already staged. */
DEVICE void sort_crowded(finish_memory *memory, const hybrid_args *args, const bucket *leaf)
{
    const sort_task *task = &args->task;
    const uint32_t begin_bit = SHOWS_TIES ? task->begin_bit : 0;
    const sort_key differing = memory->map.base ^ (memory->map.base + memory->map.span);
    const uint32_t first = first_place(args, leaf), end_bit = GREATER(key_bit_length(differing), begin_bit + 1);
    sort_key codes[LEAF_ITEMS];
    if (SHOWS_TIES)
        load_codes(codes, LEAF_ITEMS, arrays_of(args, leaf).keys, leaf->size, KEY_MAX, leaf->raw, task->order);
    else
        load_keys(codes, LEAF_ITEMS, memory->codes + first, leaf->size, KEY_MAX);
    sort_on_chip(codes, LEAF_ITEMS, &memory->rank, memory->codes + first, memory->origins + (SHOWS_TIES ? first : 0),
                 SHOWS_TIES, task->order, begin_bit, end_bit);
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

/* Holds a barrier. */
DEVICE void finish_leaf(finish_memory *memory, const hybrid_args *args, const bucket *leaf)
{
    const key_order order = args->task.order;
    if (leaf->range.low == leaf->range.high) {
        pass_leaf_through(output_arrays(args, leaf), arrays_of(args, leaf), leaf, order);
        sync_block();
        return;
    }
    const bool sparse = stage_by_bins(memory, args, leaf);
    if (sparse && HAS_VALUES && order.mask == KEY_MAX)
        sort_bins(memory, order, KEY_MAX);
    else if (sparse)
        sort_bins(memory, order, order.mask);
    else if (SHOWS_TIES || !is_staged_in_order(memory, first_place(args, leaf), leaf->size))
        sort_crowded(memory, args, leaf);

    const sort_arrays to = output_arrays(args, leaf);
    const uint32_t first = first_place(args, leaf);
    write_leaf_keys(to.keys, memory, first, leaf->size, order, !sparse && transforms_keys(order));
    if (HAS_VALUES) {
        await_sent_quads();
        write_values_by_origin(to.values, arrays_of(args, leaf).values, leaf->size, LEAF_ITEMS, memory->values,
                               memory->origins + first);
    }
}

/* Leaves differ in cost, so blocks take them as they come. The attempt went backwards, so the first are still in L2. */
DEVICE void finish_level(finish_memory *memory, const hybrid_args *args, uint32_t level)
{
    level_sizes *sizes = leaf_level(args, level);
    for (uint32_t index = block_index(), turn = 0; index < sizes->leaves; index = memory->next_leaf[turn], turn ^= 1) {
        if (thread_index() == BLOCK_THREADS - 1)
            memory->next_leaf[turn] = grid_blocks() + atomic_add(&sizes->leaves_taken, 1);
        finish_leaf(memory, args, &args->leaves[index]);
    }
    await_sent_quads();
}
