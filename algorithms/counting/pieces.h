/* Phase 3 of the counting sort: writes each bin's key as often as it was counted.
 *
 * Bins may hold anything from no key to all of them, so the output is cut both where a bin starts and where a page of
 * memory does. Each piece then has one key and a bounded length, and a warp fills it. A bin finds its first piece
 * directly, and a page finds its bin by binary search:
 *
 *     bins          | 3     | 7                           | 9         |
 *     pages     |                   |                   |                   |
 *     pieces        | bin   | bin   | page              |p| bin       |
 */
#pragma once

#include "algorithms/counting/bins.h"
#include "algorithms/primitives/nan_order.h"

/* Long enough that finding a piece costs little beside writing it. */
enum { PAGE_BYTES = TUNED(4096, 1024) };

typedef struct {
    uint8_t *start;
    uint32_t bytes;
    uint32_t key_twice; /* or an 8-bit key four times */
} output_piece;

/* The pieces are numbered with those of the bins first. Any number may give an empty one, as do the NaNs' if they are
 * to be skipped. */
DEVICE output_piece piece_at(const bin_memory *memory, const bin_table *table, uint8_t *output, size_t count,
                             size_t number, bool skips_nans)
{
    const uint32_t width = table->key_bytes;
    output_piece piece = {output, 0, 0};
    uint32_t bin = (uint32_t)number;
    size_t start, most = PAGE_BYTES;
    if (number < bin_count(table)) {
        start = bin_start(memory, table, bin) * width;
        most = bytes_to_boundary(output + start, PAGE_BYTES);
    } else {
        start = bytes_to_boundary(output, PAGE_BYTES) + (number - bin_count(table)) * PAGE_BYTES;
        if (start >= count * width)
            return piece;
        bin = bin_at(memory, table, start >> (width - 1));
    }
    const size_t left = bin_start(memory, table, bin + 1) * width - start;
    piece.start += start;
    piece.bytes = skips_nans && is_nan(bin << bits_below_bin(table), table->order) ? 0 : (uint32_t)LESSER(left, most);
    piece.key_twice = key_of_bin(table, bin) * (width == 1 ? 0x01010101 : 0x00010001);
    return piece;
}

/* Under 32 bytes lie outside the whole vectors, and a lane writes each. */
DEVICE void warp_fill(output_piece piece)
{
    const uint32_t head = LESSER((uint32_t)bytes_to_boundary(piece.start, sizeof(vec4)), piece.bytes);
    const uint32_t vectors = (piece.bytes - head) / sizeof(vec4);
    const vec4 keys = {{piece.key_twice, piece.key_twice, piece.key_twice, piece.key_twice}};
    NO_UNROLL
    for (uint32_t i = lane_index(); i < vectors; i += WARP_LANES)
        ((vec4 *)(piece.start + head))[i] = keys;
    const uint32_t loose = lane_index() + (lane_index() < head ? 0 : vectors * (uint32_t)sizeof(vec4));
    if (loose < piece.bytes)
        piece.start[loose] = (uint8_t)byte_of(piece.key_twice, loose % 2);
}

/* Neighbouring pieces go to different blocks, since long ones lie together. Each lane finds one for its warp. */
DEVICE void write_pieces(const bin_memory *memory, const bin_table *table, uint8_t *output, size_t count,
                         bool skips_nans)
{
    const size_t warps = (size_t)grid_blocks() * BLOCK_WARPS;
    const size_t pieces = bin_count(table) + divide_up(count * table->key_bytes, PAGE_BYTES);
    for (size_t first = warp_index() * grid_blocks() + block_index(); first < pieces; first += WARP_LANES * warps) {
        const output_piece own = piece_at(memory, table, output, count, first + lane_index() * warps, skips_nans);
        const uint64_t offset = (uint64_t)(own.start - output);
        for (uint32_t lanes = warp_ballot(own.bytes > 0); lanes; lanes ^= 1U << (bit_length(lanes) - 1)) {
            const uint32_t lane = bit_length(lanes) - 1;
            const uint64_t high = shuffle((uint32_t)(offset >> 32), lane);
            const output_piece piece = {output + (high << 32 | shuffle((uint32_t)offset, lane)),
                                        shuffle(own.bytes, lane), shuffle(own.key_twice, lane)};
            warp_fill(piece);
        }
    }
}
