/* The shared memory in which a leaf is sorted. */
#pragma once

#include "algorithms/hybrid/gather.h"
#include "algorithms/primitives/network.h"

enum {
    BINS = BLOCK_THREADS * BIN_VECTORS * 4,
    THREAD_RUNS = BLOCK_WARPS * (WARP_LANES - 1) + 1,
    STAGED_KEYS = BLOCK_THREADS * RUN_KEYS + WARP_LANES,

    /* Of the thread run that two warps share, each keeps one side, and so sees the whole of its bins. */
    RUN_SPLIT = RUN_KEYS / 2 - ((int)RUN_KEYS > (int)WARP_LANES ? RUN_KEYS / 2 % VECTOR_KEYS : 0),
    FULLEST_BIN = LESSER(RUN_SPLIT + 1, (int)MOST_ROUNDS), /* in a leaf, a fuller one is *crowded* */
};

static_assert(RUN_KEYS % VECTOR_KEYS == 0 && LEAF_KEYS + VECTOR_KEYS <= THREAD_RUNS * RUN_KEYS,
              "thread runs must cover a leaf");

/* Sums and maxima over the bins. Each count starts them at 0. */
typedef struct {
    alignas(16) uint32_t fullest[BLOCK_WARPS]; /* of the bins that reach into each warp's thread runs */
    uint32_t fullest_uncrowded, crowding;
    uint32_t mixed, tight, farthest, not_nearest; /* from a probe */
    uint32_t listed, listed_crowding;             /* for the enumeration sort */
} bin_tally;

typedef struct {
    union {
        struct {
            alignas(16) uint32_t bins[BINS + WARP_LANES]; /* each lane's padding has a bin of its own */
            union {
                alignas(16) sort_key keys[STAGED_KEYS];
                sort_key centres[BINS + WARP_LANES];
            };
        };
        sort_value values[LENGTH_IF(HAS_VALUES, STAGED_KEYS)];
        int32_t shifts[SHIFTS_FOR(LEAF_KEYS)];
    };
    alignas(16) uint16_t origins[LENGTH_IF(NEEDS_STABLE, STAGED_KEYS)]; /* the slot that each staged key came from */
    uint32_t listed_bins[STAGED_KEYS / FULLEST_BIN];
    union {
        uint64_t descents[THREAD_RUNS];
        uint32_t merge_paths[BLOCK_THREADS];
    };
    gather_memory gather;
    extremes_memory extremes;
    bin_tally tally;
    sort_key telling[BLOCK_WARPS];
} leaf_memory;

/* After a count, a bin's word holds its count above its start: 3 keys from slot 70 on are 3 << 16 | 70. Staging moves
 * the start on to the end. A bit between the two is set once the bin has a centre. */
enum { HAS_CENTRE = 1 << 15 };
static_assert((int)STAGED_KEYS < (int)HAS_CENTRE, "a slot must lie below the flag");

DEVICE uint32_t count_in(uint32_t bin)
{
    return half_of_word(bin, true);
}

DEVICE uint32_t slot_in(uint32_t bin)
{
    return bin % HAS_CENTRE;
}

/* What an enumeration sort of a bin would cost, in comparisons. */
DEVICE uint32_t crowding_of(uint32_t count)
{
    return count * (count + LISTING_COST);
}

/* A leaf's keys in shared memory. */
typedef struct {
    uint32_t first, end;
} staged_span;

DEVICE void stage_element(leaf_memory *memory, uint32_t index, network_element element, bool stable)
{
    memory->keys[index] = element.radix_key;
    if (NEEDS_STABLE && stable)
        memory->origins[index] = (uint16_t)element.origin;
}

DEVICE network_element staged_element(const leaf_memory *memory, uint32_t index, bool stable)
{
    const network_element element = {memory->keys[index], NEEDS_STABLE && stable ? memory->origins[index] : 0U};
    return element;
}
