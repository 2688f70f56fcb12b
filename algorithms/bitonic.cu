/* Bitonic sort (Batcher, 1968): a fixed network of compare-exchanges, in place.
 *
 * Stage s merges neighbouring sorted runs into runs of 2^s, in s steps. The step on bit b pairs each element with the
 * one whose index differs in that bit, and a stage takes its steps from bit s - 1 down to bit 0. Its first step, the
 * mirror step, also inverts the lower bits, so every pair puts the lesser element first and no run is descending.
 *
 *   1. Sort tiles. A block takes all the stages that fit in its tile.
 *   2. Merge, for each later stage. A block gathers a tile whose indices differ in a window of high bits, and takes the
 *      steps on all those bits in one pass over memory. For u32 keys that is nine steps.
 *   3. Gather the values, by the origins that travelled with the keys.
 *
 * primitives/network.h has the steps, and network_tile.h the views of a tile. docs/algorithms.md has a picture. */
#include "algorithms/primitives/network_tile.h"

enum { MERGE_BLOCKS = KEY_BITS == 32 && !NEEDS_STABLE ? 2 : 1, GATHER_THREADS = 256 };

typedef struct {
    network_task task;
    int top_bit, steps; /* the steps are on bits top_bit, top_bit - 1, ... */
    bool mirrors;       /* the first step opens a stage */
    bool writes_keys;   /* as opposed to radix keys */
} bitonic_args;

/* The first `steps` steps from the highest register bit. */
DEVICE void merge_from_top(network_element *elements, int steps, bool mirrors, sort_key mask)
{
    if (mirrors)
        step_in_registers(elements, REGISTER_BITS, REGISTER_BITS - 1, ELEMENTS - 1, mask);
    merge_in_registers(elements, REGISTER_BITS, REGISTER_BITS - mirrors, REGISTER_BITS - steps, mask);
}

/* Phase 1: stages 1 to TILE_BITS. */
KERNEL(bitonic_tiles, THREADS, 1, bitonic_args, network_tile_memory)
{
    const sort_key mask = args.task.order.mask;
    const view by_warp = tile_view(LANE_BITS, false);
    const view in_array = view_from(((size_t)block_index() << TILE_BITS) + by_warp.lower_start, LANE_BITS, false);
    network_element elements[ELEMENTS];
    load_elements(elements, &args.task, in_array, true);
    if (args.task.order.ties_nans)
        prepare_nans(elements, &args.task, in_array);

    /* The stages within a warp need no shared memory. */
    sort_subgroup(elements, REGISTER_BITS, LANE_BITS, mask);

    /* Each further stage takes its steps on the warp bits, then on the register bits, then on the lane bits. */
    NO_UNROLL
    for (int warp_bits = 1; warp_bits <= WARP_BITS; warp_bits++) {
        const view across_warps = tile_view(LANE_BITS + warp_bits, true);
        change_view(elements, shared, by_warp, across_warps);
        merge_from_top(elements, warp_bits, true, mask);
        change_view(elements, shared, across_warps, by_warp);
        merge_in_registers(elements, REGISTER_BITS, REGISTER_BITS, 0, mask);
        merge_across_lanes(elements, REGISTER_BITS, LANE_BITS, mask);
    }
    store_elements(elements, &args.task, in_array, args.writes_keys);
}

/* The lowest bit of the window. */
DEVICE int window_bit(const bitonic_args *args)
{
    return args->top_bit + 1 - WINDOW_BITS;
}

/* The least index in the block's tile. */
DEVICE size_t corner_of(const bitonic_args *args)
{
    return spread((size_t)block_index() << LANE_BITS, window_bit(args), WINDOW_BITS);
}

/* The registers take the upper bits of the window. */
DEVICE view upper_view(const bitonic_args *args)
{
    const size_t start = corner_of(args) + ((size_t)warp_index() << window_bit(args)) + lane_index();
    return view_from(start, window_bit(args) + WARP_BITS, args->mirrors);
}

/* The registers take its lower bits. After a mirror step the upper half of the tile has its own bits the right way
 * round again, but not those between the lanes and the window. */
DEVICE view lower_view(const bitonic_args *args)
{
    const bool mirrored = args->mirrors && thread_index() >= THREADS / 2;
    const size_t corner = corner_of(args) ^ (mirrored ? ((size_t)1 << window_bit(args)) - WARP_LANES : 0);
    const size_t start = corner + ((size_t)warp_index() << (window_bit(args) + REGISTER_BITS)) + lane_index();
    return view_from(start, window_bit(args), false);
}

/* Phase 2: up to WINDOW_BITS steps of a later stage, and its steps on the lane bits too when the window reaches down to
 * them. */
KERNEL(bitonic_merge, THREADS, MERGE_BLOCKS, bitonic_args, network_tile_memory)
{
    if (corner_of(&args) >= args.task.count)
        return;
    const sort_key mask = args.task.order.mask;
    network_element elements[ELEMENTS];

    /* The steps on the upper bits of the window. */
    load_elements(elements, &args.task, upper_view(&args), false);
    merge_from_top(elements, args.steps, args.mirrors, mask);

    /* Those on its lower bits, for which registers and warps change roles. */
    const bool turns = args.steps > REGISTER_BITS;
    if (turns) {
        change_view(elements, shared, tile_view(LANE_BITS + WARP_BITS, args.mirrors), tile_view(LANE_BITS, false));
        merge_in_registers(elements, REGISTER_BITS, WARP_BITS, WINDOW_BITS - args.steps, mask);
        if (args.steps > WINDOW_BITS)
            merge_across_lanes(elements, REGISTER_BITS, LANE_BITS, mask);
    }

    /* The addresses are worked out again, so that they hold no registers during the steps. */
    bitonic_args again = args;
    again.top_bit += (int)opaque_zero();
    store_elements(elements, &args.task, turns ? lower_view(&again) : upper_view(&again), args.writes_keys);
}

/* Phase 3. The keys go to the second buffer too, where they may take the place of the origins. */
KERNEL(bitonic_gather, GATHER_THREADS, 1, network_task, no_shared)
{
    const size_t at = (size_t)block_index() * GATHER_THREADS + thread_index();
    if (at >= args.count)
        return;
    const sort_value value = load_value(args.first.values, sizeof value, args.origins[at] / 2);
    store_value(args.second.values, sizeof value, at, value);
    store_key(args.second.keys, args.first.key_bytes, at, load_key(args.first.keys, args.first.key_bytes, at));
}

typedef struct {
    uint32_t warp_counts[THREADS / WARP_LANES];
} nans_memory;

/* For keys alone with NaNs first or last: puts the NaNs back in input order. */
KERNEL(bitonic_nans, THREADS, 1, network_task, nans_memory)
{
    const key_array sorted = {args.first.keys, args.first.key_bytes}, input = {args.second.keys, args.first.key_bytes};
    if (!NEEDS_STABLE && has_mixed_nans(sorted, args.count, args.order))
        separate_nans(sorted, input, args.count, args.order, shared->warp_counts, THREADS / WARP_LANES);
}

/* The origins lie in the second key buffer, unless narrow keys make that too small. */
static network_task lay_out(const gpusort_job *job, scratch_arena *arena)
{
    network_task task = {input_of(job), output_of(job, 1), (sort_key *)job->keys[1], job->count, order_of(job)};
    if (NEEDS_STABLE && job_has_narrow_keys(job))
        task.origins = ARENA_ARRAY(arena, sort_key, job->count);
    return task;
}

DEFINE_SCRATCH_BYTES(lay_out)

static int sort(const gpusort_job *job, int *result)
{
    device_queue queue = {job->stream, 0};
    const size_t tile = (size_t)1 << TILE_BITS;
    scratch_arena arena = arena_of(job);
    bitonic_args args = {lay_out(job, &arena), 0, 0, false, job->count <= tile};
    launch_bitonic_tiles(&queue, grid_of(divide_up(job->count, tile), GRID_EXACT), args);

    /* A stage goes window by window down to the tile's own bits, and its last launch takes all of those. */
    for (int stage_bit = TILE_BITS; (size_t)1 << stage_bit < job->count; stage_bit++)
        for (args.top_bit = stage_bit; args.top_bit >= 0; args.top_bit -= args.steps) {
            const bool last = args.top_bit < TILE_BITS;
            args.steps = last ? TILE_BITS : LESSER(args.top_bit + 1 - TILE_BITS, WINDOW_BITS);
            args.mirrors = args.top_bit == stage_bit;
            args.writes_keys = last && (size_t)2 << stage_bit >= job->count;
            const size_t blocks = round_up(job->count, (size_t)2 << args.top_bit) / tile;
            launch_bitonic_merge(&queue, grid_of(blocks, GRID_EXACT), args);
        }

    if (HAS_VALUES)
        launch_bitonic_gather(&queue, grid_of(divide_up(job->count, GATHER_THREADS), GRID_EXACT), args.task);
    if (!NEEDS_STABLE && args.task.order.ties_nans)
        launch_bitonic_nans(&queue, grid_of(1, GRID_EXACT), args.task);
    *result = HAS_VALUES;
    return queue.error;
}

DEFINE_PATH("bitonic")
DEFINE_SORT(bitonic, scratch_bytes, sort, path, 1 << TILE_BITS, 2 << TILE_BITS, 3 << TILE_BITS);
