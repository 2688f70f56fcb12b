/* Batcher's bitonic network on a subgroup of lanes, in registers.
 *
 * Stage s merges sorted runs of 2^(s-1) elements. Its first step pairs index e with its mirror image in the run of
 * 2^s, and the others pair e with e xor d for halving d. Every pair puts the lesser element first, so padding at the
 * end never moves, and the network sorts any length.
 *
 * A subgroup is 2^lane_bits adjacent lanes with 2^register_bits elements each. Element i of its lane l has index
 * i * 2^lane_bits + l, so short distances cross lanes and long ones stay in a thread. */
#pragma once

#include "algorithms/primitives/nan_order.h"

/* The network is not stable, so where stability is needed it sorts by (radix key, origin). The origin is twice the
 * index in the input, and its low bit remembers a -0, whose radix key becomes that of +0: a -0 at index 5 has
 * origin 11. */
typedef struct {
    sort_key radix_key;
    uint32_t origin;
} network_element;

DEVICE network_element element_of(sort_key radix_key, uint32_t origin, key_order order)
{
    const network_element element = {tie_zeros(radix_key, order),
                                     2 * origin + (tie_zeros(radix_key, order) != radix_key)};
    return element;
}

DEVICE network_element padding_element(void)
{
    const network_element element = {KEY_MAX, UINT32_MAX};
    return element;
}

DEVICE sort_key key_of_element(network_element element, key_order order)
{
    return from_radix_key(NEEDS_STABLE && element.origin % 2 ? order.minus_zero : element.radix_key, order);
}

/* NaNs that tie must sort by origin, and yet keep their bits. Read (radix key - first_nan, origin) as one long number:
 * a NaN holds its payload above its index, and packing swaps the two. For f32, payload 0xABCDEF at index 0x123 is
 * (0x00ABCDEF, 0x00000246), and packed (0x00000001, 0x23ABCDEF). An index has under 32 bits, so it stays a NaN. */
typedef struct {
    uint32_t below;        /* the bits below a narrow key, which take no part */
    uint32_t payload_bits; /* the mantissa's, and the sign */
} nan_layout;

enum { F64_PAYLOAD_BITS = 53 };

DEVICE nan_layout nan_layout_of(key_order order)
{
    const uint32_t span = (uint32_t)order.nan_span, below = bit_length(span & (0 - span)) - 2;
    const nan_layout layout = {KEY_BITS == 32 ? below : 0,
                               KEY_BITS == 32 ? bit_length(span) - below : F64_PAYLOAD_BITS};
    return layout;
}

DEVICE void pack_nans(network_element *elements, int items, key_order order)
{
    const nan_layout layout = nan_layout_of(order);
    UNROLL
    for (int i = 0; i < items; i++) {
        const uint64_t payload = (elements[i].radix_key - order.first_nan) >> layout.below;
        const uint64_t index = elements[i].origin / 2, low = index << layout.payload_bits | payload;
        const sort_key high = (sort_key)(KEY_BITS == 32 ? low >> 32 : index << (F64_PAYLOAD_BITS - 32) | payload >> 32);
        const network_element packed = {order.first_nan + (high << layout.below), (uint32_t)low};
        if (is_nan(elements[i].radix_key, order) && elements[i].origin != padding_element().origin)
            elements[i] = packed;
    }
}

/* Spoils any padding. */
DEVICE void unpack_nans(network_element *elements, int items, key_order order)
{
    const nan_layout layout = nan_layout_of(order);
    UNROLL
    for (int i = 0; i < items; i++) {
        const uint64_t high = (elements[i].radix_key - order.first_nan) >> layout.below;
        const uint64_t low = high << 32 | elements[i].origin;
        const sort_key payload = (sort_key)(low & (((uint64_t)1 << layout.payload_bits) - 1));
        const uint32_t index =
            (uint32_t)(KEY_BITS == 32 ? low >> layout.payload_bits : high >> (F64_PAYLOAD_BITS - 32));
        const network_element unpacked = {order.first_nan + (payload << layout.below), 2 * index};
        if (is_nan(elements[i].radix_key, order))
            elements[i] = unpacked;
    }
}

/* Only the bits in `mask` count, here and below. */
DEVICE bool element_precedes(network_element a, network_element b, sort_key mask)
{
    if (NEEDS_STABLE)
        a.radix_key &= mask, b.radix_key &= mask;
    if (NEEDS_STABLE && KEY_BITS == 32)
        return ((uint64_t)a.radix_key << 32 | a.origin) < ((uint64_t)b.radix_key << 32 | b.origin);
    return a.radix_key < b.radix_key || (NEEDS_STABLE && a.radix_key == b.radix_key && a.origin < b.origin);
}

DEVICE network_element pick_element(network_element own, network_element other, bool greater, sort_key mask)
{
    if (!NEEDS_STABLE && KEY_BITS == 32) {
        own.radix_key = greater ? GREATER(own.radix_key, other.radix_key) : LESSER(own.radix_key, other.radix_key);
        return own;
    }
    return element_precedes(other, own, mask) != greater ? other : own; /* tied elements are identical */
}

DEVICE void order_pair(network_element *low, network_element *high, sort_key mask)
{
    const network_element a = *low, b = *high;
    *low = pick_element(a, b, false, mask);
    *high = pick_element(a, b, true, mask);
}

DEVICE sort_key shuffle_key(sort_key radix_key, uint32_t lane)
{
    const uint64_t high = KEY_BITS == 64 ? shuffle((uint32_t)((uint64_t)radix_key >> 32), lane) : 0;
    return (sort_key)(high << 32 | shuffle((uint32_t)radix_key, lane));
}

DEVICE network_element shuffle_element(network_element element, uint32_t lane)
{
    element.radix_key = shuffle_key(element.radix_key, lane);
    if (NEEDS_STABLE)
        element.origin = shuffle(element.origin, lane);
    return element;
}

/* One step within each thread: element i meets element i xor `partner`, whose highest set bit is `bit`. */
DEVICE void step_in_registers(network_element *elements, int register_bits, int bit, int partner, sort_key mask)
{
    UNROLL
    for (int i = 0; i < 1 << register_bits; i++)
        if (!(i >> bit & 1))
            order_pair(&elements[i], &elements[i ^ partner], mask);
}

DEVICE void step_across_lanes(network_element *elements, int register_bits, int bit, uint32_t partner, sort_key mask)
{
    const bool greater = lane_index() >> bit & 1;
    UNROLL
    for (int i = 0; i < 1 << register_bits; i++)
        elements[i] = pick_element(elements[i], shuffle_element(elements[i], lane_index() ^ partner), greater, mask);
}

/* The steps on register bits from below `end_bit` down to `low_bit`. */
DEVICE void merge_in_registers(network_element *elements, int register_bits, int end_bit, int low_bit, sort_key mask)
{
    UNROLL
    for (int bit = register_bits - 1; bit >= 0; bit--)
        if (bit < end_bit && bit >= low_bit)
            step_in_registers(elements, register_bits, bit, 1 << bit, mask);
}

/* The steps at lane distances below 2^bits. */
DEVICE void merge_across_lanes(network_element *elements, int register_bits, int bits, sort_key mask)
{
    NO_UNROLL
    for (int bit = bits - 1; bit >= 0; bit--)
        step_across_lanes(elements, register_bits, bit, 1U << bit, mask);
}

DEVICE void sort_subgroup(network_element *elements, int register_bits, int lane_bits, sort_key mask)
{
    NO_UNROLL
    for (int top = 0; top < lane_bits; top++) {
        step_across_lanes(elements, register_bits, top, (2U << top) - 1, mask);
        merge_across_lanes(elements, register_bits, top, mask);
    }
    UNROLL
    for (int top = 0; top < register_bits; top++) {
        /* The mirror step. The upper halves stay mirrored across lanes: any bitonic order serves the next steps. */
        UNROLL
        for (int i = 0; i < 1 << register_bits; i++)
            if (i >> top & 1)
                elements[i] = shuffle_element(elements[i], lane_index() ^ ((1U << lane_bits) - 1));
        step_in_registers(elements, register_bits, top, (2 << top) - 1, mask);
        merge_in_registers(elements, register_bits, top, 0, mask);
        merge_across_lanes(elements, register_bits, lane_bits, mask);
    }
}
