/* Phase 2 of the counting sort: from the groups' histograms to where each bin lies in the output.
 *
 * There is a bin for every possible key, in the order of their radix keys. The prefix sum has two levels: a block scans
 * a chunk of bins, and after a grid barrier every block scans the chunks' sizes for itself. */
#pragma once

#include "algorithms/counting/histograms.h"
#include "algorithms/primitives/scan.h"

typedef struct {
    key_order order;
    uint32_t key_bytes, groups;
    uint32_t *histograms; /* [group][counter] */
    uint64_t *ends;       /* [bin], from the start of its chunk */
} bin_table;

typedef struct {
    scan_memory scan;
    uint64_t slice_sums[BLOCK_THREADS];
    uint64_t chunk_starts[BLOCK_THREADS];
} bin_memory;

HOST_DEVICE uint32_t bin_count(const bin_table *table)
{
    return table->key_bytes == 1 ? 1U << 8 : 1U << 16;
}

DEVICE uint32_t bits_below_bin(const bin_table *table)
{
    return KEY_BITS - 8 * table->key_bytes;
}

DEVICE uint32_t key_of_bin(const bin_table *table, uint32_t bin)
{
    return from_radix_key(bin << bits_below_bin(table), table->order) >> bits_below_bin(table);
}

/* Chunks are as small as gives each a block, from a bin for each lane to one for each thread. */
DEVICE uint32_t chunk_bits(const bin_table *table)
{
    const int even = (int)(8 * table->key_bytes) - (int)bit_length(LESSER(grid_blocks(), (uint32_t)BLOCK_THREADS) / 2);
    return (uint32_t)LESSER(GREATER(even, (int)bit_length(WARP_LANES - 1)), (int)bit_length(BLOCK_THREADS - 1));
}

/* The sum of one counter over every `stride`th group. */
DEVICE uint64_t sum_over_groups(const bin_table *table, uint32_t counter, uint32_t first, uint32_t stride)
{
    enum { BATCH = TUNED(18, 2) };
    uint64_t sum = 0;
    NO_UNROLL
    for (uint32_t group = first; group < table->groups; group += BATCH * stride) {
        UNROLL
        for (uint32_t i = 0; i < BATCH; i++)
            sum += group + i * stride < table->groups
                       ? table->histograms[(group + i * stride) * bin_count(table) + counter]
                       : 0;
    }
    return sum;
}

/* The threads of a bin each sum a slice of the groups. Leaves `memory` free for use. */
DEVICE void scan_chunk(bin_memory *memory, const bin_table *table, uint32_t chunk)
{
    const uint32_t bits = chunk_bits(table), slice = thread_index() >> bits, slices = BLOCK_THREADS >> bits;
    const uint32_t bin = ((chunk - slice) << bits) + thread_index();
    memory->slice_sums[thread_index()] =
        sum_over_groups(table, counter_of_key(key_of_bin(table, bin), table->key_bytes), slice, slices);
    sync_block();
    uint64_t size = 0;
    for (uint32_t i = 0; slice == 0 && i < slices; i++)
        size += memory->slice_sums[(i << bits) + thread_index()];
    const uint64_t start = block_exclusive_scan_64(&memory->scan, size);
    if (slice == 0)
        table->ends[bin] = start + size;
}

/* Follows every scan_chunk and a grid barrier, and comes before the two below. Ends in a barrier. */
DEVICE void find_chunk_starts(bin_memory *memory, const bin_table *table)
{
    const uint32_t last_bin = ((thread_index() + 1) << chunk_bits(table)) - 1;
    const uint64_t size = last_bin < bin_count(table) ? table->ends[last_bin] : 0;
    memory->chunk_starts[thread_index()] = block_exclusive_scan_64(&memory->scan, size);
    sync_block();
}

/* How many keys lie in the bins before this one, which may be one past the last. */
DEVICE size_t bin_start(const bin_memory *memory, const bin_table *table, uint32_t bin)
{
    return bin ? memory->chunk_starts[(bin - 1) >> chunk_bits(table)] + table->ends[bin - 1] : 0;
}

/* The bin of the key at an index of the output. */
DEVICE uint32_t bin_at(const bin_memory *memory, const bin_table *table, size_t index)
{
    const uint32_t bits = chunk_bits(table);
    uint32_t chunk = 0;
    for (uint32_t step = bin_count(table) >> bits >> 1; step > 0; step /= 2)
        chunk += memory->chunk_starts[chunk + step] <= index ? step : 0;
    const size_t in_chunk = index - memory->chunk_starts[chunk];
    uint32_t bin = chunk << bits;
    for (uint32_t step = 1U << bits >> 1; step > 0; step /= 2)
        bin += table->ends[bin + step - 1] <= in_chunk ? step : 0;
    return bin;
}
