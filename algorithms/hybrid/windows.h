/* Sorts the bins of a staged leaf. Each thread takes a window of it into registers, where k rounds of odd-even
 * transposition sort all bins of up to k keys. */
#pragma once

#include "algorithms/hybrid/staged_leaf.h"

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

DEVICE void transpose(network_element *window, uint32_t rounds, sort_key mask)
{
    NO_UNROLL
    for (uint32_t round = 1; round < rounds; round += 2) {
        transposition_round(window, false, mask);
        transposition_round(window, true, mask);
    }
    if (rounds % 2)
        transposition_round(window, false, mask);
}

/* One warp takes the stretches around all the seams, and the leaf's start for its spare lanes. Keys cannot stray from
 * one stretch to the next, since they are in order of their bins. Ends in a barrier. */
DEVICE void sort_seams(finish_memory *memory, uint32_t end, uint32_t rounds, sort_key mask)
{
    const uint32_t seam = lane_index() / SEAM_WINDOWS;
    const uint32_t start =
        (seam ? seam * WARP_STRIDE + WINDOW_SPLIT - FULLEST_SEAM_BIN : 0) + lane_index() % SEAM_WINDOWS * WINDOW_KEYS;
    if (warp_index() == 0 && end > WARP_STRIDE) {
        network_element window[WINDOW_KEYS];
        UNROLL
        for (uint32_t i = 0; i < WINDOW_KEYS; i++)
            window[i] = start + i < end ? staged_element(memory, start + i) : padding_element();
        transpose(window, rounds, mask);
        UNROLL
        for (uint32_t i = 0; i < WINDOW_KEYS; i++)
            stage_element(memory, start + i, window[i]);
    }
    sync_block();
}

DEVICE void put_window_back(finish_memory *memory, const network_element *window, uint32_t start, key_order order,
                            bool decodes)
{
    const bool keeps_front = lane_index() > 0 || warp_index() == 0;
    const bool keeps_back = lane_index() < WARP_LANES - 1 || warp_index() == BLOCK_WARPS - 1;
    UNROLL
    for (uint32_t i = 0; i < WINDOW_KEYS; i++) {
        const network_element element = {decodes ? key_of_element(window[i], order) : window[i].code,
                                         window[i].position};
        if (i < WINDOW_SPLIT ? keeps_front : keeps_back)
            stage_element(memory, start + i, element);
    }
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
        transpose(window, rounds, mask);
        if (transforms_keys(order))
            put_window_back(memory, window, start, order, true);
        else
            put_window_back(memory, window, start, order, false);
    }
}
