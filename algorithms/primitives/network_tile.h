/* A block's tile of a sorting network that spans the whole array, and the views in which its threads hold it.
 *
 * An index within the tile has lane bits, register bits and warp bits. A view says which bits number the registers,
 * since a step on one of those stays within a thread. For u32 keys alone the tile has 14 bits:
 *
 *     tile_view(5)    w w w w r r r r r l l l l l
 *     tile_view(9)    r r r r r w w w w l l l l l
 */
#pragma once

#include "algorithms/primitives/network.h"

enum {
    LANE_BITS = 5,
    /* A tile is the most elements that 64 KiB holds. */
    REGISTER_BITS = TUNED(KEY_BITS == 32 && !NEEDS_STABLE ? 5 : 4, 2),
    WARP_BITS = TUNED(KEY_BITS == 64 && NEEDS_STABLE ? 3 : 4, 1),
    WINDOW_BITS = REGISTER_BITS + WARP_BITS, /* the bits that a tile can take from anywhere in the index */
    TILE_BITS = LANE_BITS + WINDOW_BITS,
    ELEMENTS = 1 << REGISTER_BITS,
    HALF = ELEMENTS / 2,
    THREADS = 1 << (LANE_BITS + WARP_BITS),
};

/* The network works in place, in the first buffer. */
typedef struct {
    job_arrays first, second;
    sort_key *origins; /* where stability is needed */
    size_t count;
    key_order order;
} network_task;

typedef struct {
    alignas(sort_key) char bytes[(sizeof(sort_key) + NEEDS_STABLE * sizeof(uint32_t)) << TILE_BITS];
} network_tile_memory; /* the radix keys, then any origins */

/* Which indices a thread holds: element i is at start + i * 2^low_bit. For a mirror step, the upper half of the
 * elements has all lower bits inverted, and so a start of its own. */
typedef struct {
    size_t lower_start, upper_start;
    int low_bit;
} view;

DEVICE view view_from(size_t start, int low_bit, bool mirrors)
{
    const view made = {start, mirrors ? start ^ (((size_t)1 << low_bit) - 1) : start, low_bit};
    return made;
}

DEVICE size_t index_in(view held, int i)
{
    return (i < HALF ? held.lower_start : held.upper_start) + ((size_t)i << held.low_bit);
}

/* Inserts `bits` zero bits at `low_bit`: spread(0b1011, 2, 3) is 0b1000011. */
DEVICE size_t spread(size_t index, int low_bit, int bits)
{
    return (index >> low_bit << (low_bit + bits)) | (index & (((size_t)1 << low_bit) - 1));
}

/* The view of a tile in which the register bits start at `low_bit`. */
DEVICE view tile_view(int low_bit, bool mirrors)
{
    return view_from(spread(thread_index(), low_bit, REGISTER_BITS), low_bit, mirrors);
}

/* Half of a view, in the array. */
typedef struct {
    size_t first;
    uint32_t stride;
    int inside; /* how many elements are not padding */
} view_half;

DEVICE view_half half_of(view held, int half, size_t count)
{
    view_half made = {index_in(held, half * HALF), 1U << held.low_bit, 0};
    if (made.first < count)
        made.inside = (int)LESSER(((count - made.first - 1) >> held.low_bit) + 1, (size_t)HALF);
    return made;
}

DEVICE void load_elements_of(network_element *elements, const network_task *task, view held, bool reads_keys,
                             uint32_t bytes)
{
    UNROLL
    for (int half = 0; half < 2; half++) {
        const view_half part = half_of(held, half, task->count);
        const void *keys = opaque_pointer(task->first.keys + part.first * bytes);
        const sort_key *origin = (sort_key *)opaque_pointer(task->origins + part.first);
        UNROLL
        for (int i = 0; i < HALF; i++) {
            const size_t at = (size_t)i * part.stride;
            network_element *element = &elements[half * HALF + i];
            *element = padding_element();
            if (i < part.inside && reads_keys) {
                *element = element_of(to_radix_key(load_key(keys, bytes, at), task->order), (uint32_t)(part.first + at),
                                      task->order);
            } else if (i < part.inside) {
                element->radix_key = load_key(keys, bytes, at);
                element->origin = NEEDS_STABLE ? (uint32_t)origin[at] : 0;
            }
        }
    }
}

DEVICE void load_elements(network_element *elements, const network_task *task, view held, bool reads_keys)
{
    CALL_WITH_KEY_BYTES(load_elements_of, task->first, elements, task, held, reads_keys);
}

DEVICE void store_elements_of(const network_element *elements, const network_task *task, view held, uint32_t bytes)
{
    UNROLL
    for (int half = 0; half < 2; half++) {
        const view_half part = half_of(held, half, task->count);
        void *keys = opaque_pointer(task->first.keys + part.first * bytes);
        sort_key *origin = (sort_key *)opaque_pointer(task->origins + part.first);
        UNROLL
        for (int i = 0; i < HALF; i++) {
            const size_t at = (size_t)i * part.stride;
            if (i < part.inside)
                store_key(keys, bytes, at, elements[half * HALF + i].radix_key);
            if (i < part.inside && NEEDS_STABLE)
                origin[at] = elements[half * HALF + i].origin;
        }
    }
}

DEVICE void store_elements(network_element *elements, const network_task *task, view held, bool writes_keys)
{
    if (NEEDS_STABLE && writes_keys && task->order.ties_nans)
        unpack_nans(elements, ELEMENTS, task->order);
    if (writes_keys && transforms_keys(task->order)) {
        UNROLL
        for (int i = 0; i < ELEMENTS; i++)
            elements[i].radix_key = key_of_element(elements[i], task->order);
    }
    WITH_KEY_BYTES (bytes, task->first)
        store_elements_of(elements, task, held, bytes);
}

/* Each thread writes where it last read, so one barrier is enough. */
DEVICE void change_view(network_element *elements, network_tile_memory *memory, view from, view to)
{
    sort_key *radix_keys = (sort_key *)memory->bytes;
    uint32_t *origins = (uint32_t *)(radix_keys + (1 << TILE_BITS));
    UNROLL
    for (int i = 0; i < ELEMENTS; i++) {
        radix_keys[(uint32_t)index_in(from, i)] = elements[i].radix_key;
        if (NEEDS_STABLE)
            origins[(uint32_t)index_in(from, i)] = elements[i].origin;
    }
    sync_block();
    UNROLL
    for (int i = 0; i < ELEMENTS; i++) {
        elements[i].radix_key = radix_keys[(uint32_t)index_in(to, i)];
        if (NEEDS_STABLE)
            elements[i].origin = origins[(uint32_t)index_in(to, i)];
    }
}

/* Follows the first load, if NaNs tie. Elements with an origin then carry their order. Keys alone leave a copy of the
 * input in the second buffer, from which the order is restored at the end. */
DEVICE void prepare_nans(network_element *elements, const network_task *task, view held)
{
    if (NEEDS_STABLE)
        pack_nans(elements, ELEMENTS, task->order);
    UNROLL
    for (int i = 0; i < ELEMENTS; i++)
        if (!NEEDS_STABLE && index_in(held, i) < task->count)
            store_key(task->second.keys, task->second.key_bytes, index_in(held, i),
                      from_radix_key(elements[i].radix_key, task->order));
}
