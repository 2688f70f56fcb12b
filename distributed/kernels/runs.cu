/* Launches the kernels on sorted runs. It is compiled once for each KEY_BITS, with NEEDS_STABLE. */
#include "distributed/kernels/merge_tile.h"
#include "distributed/kernels/search.h"

#include <string.h>

static void find_digits(device_queue *queue, const gpusort_job *job, const void *keys, const key_window *windows,
                        size_t window_count, unsigned shift, uint64_t *positions)
{
    for (size_t first = 0; first < window_count; first += LAUNCH_WINDOWS) {
        const size_t count = LESSER(window_count - first, (size_t)LAUNCH_WINDOWS);
        digit_args args = {source_of(job, keys), positions + first * WINDOW_DIGITS, shift, {{0, 0, 0}}};
        memcpy(args.windows, windows + first, count * sizeof *windows);
        /* The search for the top byte directly follows the local sort. */
        const device_grid grid = {count * WINDOW_DIGITS / WARPS, GRID_EXACT, shift == 64 - 8};
        launch_find_digit_starts(queue, grid, args);
    }
}

static void lay_out(cut_args *args, scratch_arena *arena, size_t count)
{
    const size_t samples = count / SAMPLE_STRIDE, cuts = samples / samples_per_tile(MERGE_WAYS) + 2;
    args->cuts = ARENA_ARRAY(arena, tile_cut, cuts);
    args->pivots = ARENA_ARRAY(arena, pivot, cuts);
    args->samples = ARENA_ARRAY(arena, sort_key, samples);
}

static size_t merge_scratch_bytes(size_t count)
{
    cut_args args;
    scratch_arena arena = {0, 0};
    lay_out(&args, &arena, count);
    return arena.used;
}

static void merge(device_queue *queue, const gpusort_job *job, run_arrays to, run_arrays from, const run_group *runs,
                  void *scratch)
{
    cut_args cutting = {
        source_of(job, from.keys), {runs->starts[0]}, {0}, samples_per_tile(runs->count), 0, NULL, NULL, NULL};
    merge_args merging = {cutting.source, from.values, to, carried_bytes(job), *runs, NULL};
    for (unsigned run = 1; run <= MERGE_WAYS; run++) {
        cutting.starts[run] = merging.runs.starts[run] = runs->starts[LESSER(run, runs->count)];
        const size_t length = cutting.starts[run] - cutting.starts[run - 1];
        cutting.first_samples[run] = cutting.first_samples[run - 1] + (uint32_t)(length / SAMPLE_STRIDE);
    }
    const uint32_t samples = cutting.first_samples[MERGE_WAYS];
    cutting.tiles = samples / cutting.tile_samples + 1;
    scratch_arena arena = {(uintptr_t)scratch, 0};
    lay_out(&cutting, &arena, runs->starts[runs->count] - runs->starts[0]);
    merging.cuts = cutting.cuts;

    launch_sample_runs(queue, grid_of(samples / THREADS + 1, GRID_EXACT), cutting);
    launch_rank_samples(queue, dependent_grid(divide_up(samples, THREADS), GRID_EXACT), cutting);
    launch_refine_cuts(queue, dependent_grid(divide_up(cutting.tiles - 1, WARPS), GRID_EXACT), cutting);
    launch_merge_tiles(queue, dependent_grid(cutting.tiles, GRID_EXACT), merging);
}

typedef struct {
    void *indices;
    uint64_t count, addend;
    uint32_t index_bytes;
} add_args;

KERNEL(shift_indices, THREADS, 1, add_args, no_shared)
{
    const size_t at = (size_t)block_index() * THREADS + thread_index();
    if (at < args.count && args.index_bytes == 4)
        ((uint32_t *)args.indices)[at] += (uint32_t)args.addend;
    else if (at < args.count)
        ((uint64_t *)args.indices)[at] += args.addend;
}

static void add_to_indices(device_queue *queue, const gpusort_job *job, void *indices, uint64_t addend)
{
    const add_args args = {indices, job->count, addend, job->index_bytes};
    launch_shift_indices(queue, grid_of(divide_up(job->count, THREADS), GRID_EXACT), args);
}

EXTERN_C const run_kernels VARIANT(run_kernels) = {find_digits, merge_scratch_bytes, merge, add_to_indices};
