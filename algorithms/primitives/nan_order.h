/* Keeps NaNs in input order, when the job puts them first or last.
 *
 * Their radix keys already lie together at that end, but in the order of their bits. A stable sort therefore ties them
 * wherever it compares, and a sort that need not be stable puts them back in order afterwards. Both look for NaNs
 * first, so keys without any pay only for the look, and jobs that order NaNs by sign pay nothing. */
#pragma once

#include "algorithms/primitives/job_arrays.h"

/* This and the next two hold only if the order ties NaNs. */
HOST_DEVICE bool is_nan(sort_key radix_key, key_order order)
{
    return (sort_key)(radix_key - order.first_nan) < order.nan_span;
}

HOST_DEVICE sort_key tie_nan(sort_key radix_key, key_order order)
{
    return is_nan(radix_key, order) ? order.tied_nan : radix_key;
}

/* The number by which any key is ranked, under any order. */
HOST_DEVICE sort_key compared_key_or_nan(sort_key radix_key, key_order order)
{
    return compared_key(order.ties_nans ? tie_nan(radix_key, order) : radix_key, order);
}

/* The index of the item that lies `distance` from the NaNs' end of an array. */
HOST_DEVICE size_t from_nan_end(size_t distance, size_t size, key_order order)
{
    return order.tied_nan ? size - 1 - distance : distance;
}

/* Loses their bits, so it suits radix keys that are only compared, or whose NaNs are restored. */
DEVICE void tie_nans(sort_key *radix_keys, int items, key_order order)
{
    if (order.ties_nans) {
        UNROLL
        for (int i = 0; i < items; i++)
            radix_keys[i] = tie_nan(radix_keys[i], order);
    }
}

DEVICE bool any_among(const sort_key *radix_keys, int items, sort_key first, sort_key count)
{
    sort_key nearest = KEY_MAX;
    UNROLL
    for (int i = 0; i < items; i++)
        nearest = LESSER(nearest, (sort_key)(radix_keys[i] - first));
    return nearest < count;
}

/* Whether tie_nans would change any of this thread's. Padding of KEY_MAX never counts. */
DEVICE bool has_untied_nan(const sort_key *radix_keys, int items, key_order order)
{
    return any_among(radix_keys, items, GREATER(order.first_nan, 1), order.nan_span - 1);
}

/* An array of keys that are `raw_bytes` wide, or if that is 0, of radix keys. */
typedef struct {
    void *items;
    uint32_t raw_bytes;
} key_array;

DEVICE sort_key radix_key_at(key_array array, size_t index, key_order order)
{
    return array.raw_bytes ? to_radix_key(load_key(array.items, array.raw_bytes, index), order)
                           : ((const sort_key *)array.items)[index];
}

DEVICE void put_radix_key(key_array array, size_t index, sort_key radix_key, key_order order)
{
    if (array.raw_bytes)
        store_key(array.items, array.raw_bytes, index, from_radix_key(radix_key, order));
    else
        ((sort_key *)array.items)[index] = radix_key;
}

/* A block of `warps` warps copies the NaNs of `from` to their end of `to`, in order, and returns their number.
 * `warp_counts` is free shared memory. Ends in a barrier. */
DEVICE size_t separate_nans(key_array to, key_array from, size_t size, key_order order, uint32_t *warp_counts,
                            uint32_t warps)
{
    enum { ROWS = TUNED(8, 1) };
    size_t found = 0;
    NO_UNROLL
    for (size_t done = 0; done < size; done += warps * ROWS * WARP_LANES) {
        const size_t first = done + warp_index() * ROWS * WARP_LANES + lane_index();
        sort_key radix_keys[ROWS];
        uint32_t own = 0;
        UNROLL
        for (int i = 0; i < ROWS; i++) {
            radix_keys[i] =
                radix_key_at(from, from_nan_end(LESSER(first + i * WARP_LANES, size - 1), size, order), order);
            own += first + i * WARP_LANES < size && is_nan(radix_keys[i], order);
        }
        own = warp_sum(own);
        if (lane_index() == 0)
            warp_counts[warp_index()] = own;
        sync_block();

        const uint32_t of_lane = lane_index() < warps ? warp_counts[lane_index()] : 0;
        size_t before_row = found + warp_sum(lane_index() < warp_index() ? of_lane : 0);
        found += warp_sum(of_lane);
        UNROLL
        for (int i = 0; i < ROWS; i++) {
            const size_t distance = first + i * WARP_LANES;
            const bool nan = is_nan(radix_keys[i], order);
            const uint32_t nans = warp_ballot(distance < size && nan);
            const size_t before = before_row + count_ones(nans & lanes_before());
            if (distance < size && nan)
                put_radix_key(to, from_nan_end(before, size, order), radix_keys[i], order);
            before_row += count_ones(nans);
        }
        sync_block();
    }
    return found;
}

/* Replaces the NaNs of a sorted array, if it has any, with those of its unsorted `input`. Where NaNs tie, it
 * begins with a barrier. */
DEVICE void restore_nans(key_array sorted, key_array input, size_t size, key_order order, uint32_t *warp_counts,
                         uint32_t warps)
{
    if (!order.ties_nans)
        return;
    sync_block();
    if (is_nan(radix_key_at(sorted, from_nan_end(0, size, order), order), order))
        separate_nans(sorted, input, size, order, warp_counts, warps);
}

/* Whether keys that are sorted by their radix keys hold NaNs of more than one bit pattern. */
DEVICE bool has_mixed_nans(key_array sorted, size_t size, key_order order)
{
    const sort_key outermost = radix_key_at(sorted, from_nan_end(0, size, order), order);
    if (!is_nan(outermost, order))
        return false;
    size_t innermost = 0;
    for (size_t end = size; end - innermost > 1;) {
        const size_t middle = (innermost + end) / 2;
        if (is_nan(radix_key_at(sorted, from_nan_end(middle, size, order), order), order))
            innermost = middle;
        else
            end = middle;
    }
    return radix_key_at(sorted, from_nan_end(innermost, size, order), order) != outermost;
}
