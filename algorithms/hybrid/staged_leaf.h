/* The shared memory in which a leaf is sorted. */
#pragma once

#include "algorithms/block/chip_sort.h"
#include "algorithms/block/network.h"
#include "algorithms/hybrid/plan.h"

enum {
    QUAD_KEYS = sizeof(quad) / sizeof(sort_key),
    BINS = BLOCK_THREADS * BIN_QUADS * 4,
    BIN_FRACTION = 2,

    /* A warp's last window is the next warp's first. Each keeps one side of it, and so sees the whole of its bins. */
    WARP_STRIDE = (WARP_LANES - 1) * WINDOW_KEYS,
    WINDOW_SPLIT = WINDOW_KEYS / 2 - ((int)WINDOW_KEYS > (int)WARP_LANES ? WINDOW_KEYS / 2 % QUAD_KEYS : 0),
    FULLEST_BIN = WINDOW_SPLIT + 1,
    /* A fuller bin is sorted first if it lies across such a seam, in a stretch of this many windows around it. */
    SEAM_WINDOWS = WARP_LANES / BLOCK_WARPS,
    FULLEST_SEAM_BIN = SEAM_WINDOWS / 2 * WINDOW_KEYS,
    /* About this many rounds cost as much as a pass of the LSD sort. */
    ROUNDS_PER_PASS = TUNED(WINDOW_KEYS == 36 ? 40 : 15, 4),
    WINDOWED_KEYS = BLOCK_WARPS * WARP_STRIDE + WINDOW_KEYS,
    STAGED_KEYS = (GREATER((int)WINDOWED_KEYS, LEAF_ITEMS *BLOCK_THREADS) + WARP_LANES + 7) / 8 * 8,
};

static_assert(WINDOW_KEYS % 2 == 0 && LEAF_KEYS + QUAD_KEYS - 1 <= WINDOWED_KEYS, "windows must cover a leaf");
static_assert(LEAF_KEYS <= LEAF_ITEMS * BLOCK_THREADS, "registers must hold a leaf");

typedef struct {
    union {
        alignas(16) uint32_t bins[BINS];
        chip_sort_memory crowded;
    };
    union {
        alignas(16) sort_key codes[STAGED_KEYS];
        sort_value values[LENGTH_IF(HAS_VALUES, STAGED_KEYS)];
    };
    alignas(16) uint16_t origins[LENGTH_IF(SHOWS_TIES, STAGED_KEYS)];
    scan_memory scan;
    extremes_memory extremes;
    linear_map map;
    uint32_t next_leaf;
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

DEVICE sort_arrays output_arrays(const hybrid_args *args, const bucket *leaf)
{
    return arrays_from(task_buffer(&args->task, args->result), leaf->target);
}

/* Where the staged leaf starts: as far from a 16-byte boundary as its output does. */
DEVICE uint32_t first_place(const hybrid_args *args, const bucket *leaf)
{
    return (uint32_t)((uintptr_t)output_arrays(args, leaf).keys / sizeof(sort_key) % QUAD_KEYS);
}
