/* Cuts several sorted runs into tiles that can each be merged alone, by regular sampling.
 *
 * The last key of every SAMPLE_STRIDE in a run is a sample. In the merged order of all samples, every m-th ends a tile.
 * Between two such cuts, a run with t samples has under t + 1 strides of keys, and the run of the last sample at most
 * t. So a tile of w runs holds under m + w - 1 strides whatever the keys, and m on average. Equal keys are ordered by
 * run and position, so they are cut too. */
#pragma once

#include "distributed/kernels/keys.h"

enum {
    /* Odd, so that the lanes' outputs start in different banks, and as many as 64 registers allow. */
    THREAD_KEYS = KEY_BITS == 32 ? 31 : 19,
    /* Each run's piece of a tile is padded to a multiple of that. */
    TILE_KEYS = (THREADS - MERGE_WAYS) * THREAD_KEYS,
    SAMPLE_STRIDE = 125, /* three steps of a five-way search */
};

static inline uint32_t samples_per_tile(uint32_t runs)
{
    return TILE_KEYS / SAMPLE_STRIDE - (runs - 1);
}

/* How many keys of each run lie before a tile. */
typedef struct {
    uint64_t of[MERGE_WAYS];
} tile_cut;

/* The sample that ends a tile. */
typedef struct {
    sort_key key;
    uint32_t run;
} pivot;

/* Runs beyond the last are empty. */
typedef struct {
    key_source source;
    uint64_t starts[MERGE_WAYS + 1];
    uint32_t first_samples[MERGE_WAYS + 1];
    uint32_t tile_samples, tiles;
    sort_key *samples; /* the one before the first can be read too */
    tile_cut *cuts;    /* one more than there are tiles */
    pivot *pivots;     /* of those cuts */
} cut_args;

DEVICE uint32_t run_of_sample(const cut_args *args, uint32_t sample)
{
    uint32_t run = 0;
    UNROLL
    for (int i = 1; i < MERGE_WAYS; i++)
        run += sample >= args->first_samples[i];
    return run;
}

/* Also writes the first cut and the last. */
KERNEL(sample_runs, THREADS, 1, cut_args, no_shared)
{
    const uint32_t sample = block_index() * THREADS + thread_index(), run = run_of_sample(&args, sample);
    if (sample < MERGE_WAYS) {
        args.cuts[0].of[sample] = 0;
        args.cuts[args.tiles].of[sample] = args.starts[sample + 1] - args.starts[sample];
    }
    if (sample < args.first_samples[MERGE_WAYS]) {
        const uint64_t strides = sample - args.first_samples[run] + 1;
        args.samples[sample] = compared_key_at(&args.source, args.starts[run] + strides * SAMPLE_STRIDE - 1);
    }
}

/* Where each run's samples that come before the pivot end. The runs' binary searches go in step, so that their loads
 * overlap. Copies of the pivot count only in earlier runs. */
DEVICE void pass_earlier_samples(uint32_t *ends, const cut_args *args, pivot chosen)
{
    uint32_t limits[MERGE_WAYS], most = 1;
    sort_key greatest[MERGE_WAYS];
    UNROLL
    for (uint32_t run = 0; run < MERGE_WAYS; run++) {
        const bool is_earlier = run < chosen.run;
        ends[run] = args->first_samples[run];
        limits[run] = is_earlier || chosen.key > 0 ? args->first_samples[run + 1] : ends[run];
        greatest[run] = chosen.key - !is_earlier;
        most |= args->first_samples[run + 1] - ends[run];
    }
    const sort_key *before = (const sort_key *)opaque_pointer(args->samples - 1);
    NO_UNROLL
    for (uint32_t step = 1U << (bit_length(most) - 1); step > 0; step /= 2) {
        UNROLL
        for (uint32_t run = 0; run < MERGE_WAYS; run++) {
            const uint32_t probe = LESSER(ends[run] + step, limits[run]);
            ends[run] = before[probe] <= greatest[run] ? probe : ends[run];
        }
    }
}

/* A thread for each sample finds its place among all. If it ends a tile, it cuts each run behind a whole stride. */
KERNEL(rank_samples, THREADS, 4, cut_args, no_shared)
{
    const uint32_t sample = block_index() * THREADS + thread_index();
    if (sample >= args.first_samples[MERGE_WAYS])
        return;
    const pivot chosen = {args.samples[sample], run_of_sample(&args, sample)};
    uint32_t counts[MERGE_WAYS], place = 0;
    pass_earlier_samples(counts, &args, chosen);
    UNROLL
    for (uint32_t run = 0; run < MERGE_WAYS; run++) {
        counts[run] = (run == chosen.run ? sample + 1 : counts[run]) - args.first_samples[run];
        place += counts[run];
    }
    if (place % args.tile_samples)
        return;
    args.pivots[place / args.tile_samples] = chosen;
    UNROLL
    for (int run = 0; run < MERGE_WAYS; run++)
        args.cuts[place / args.tile_samples].of[run] = (uint64_t)counts[run] * SAMPLE_STRIDE;
}

enum { CUT_LANES = WARP_LANES / MERGE_WAYS };

/* A warp for each inner cut moves it on, within its stride of each run, to the pivot. */
KERNEL(refine_cuts, THREADS, 1, cut_args, no_shared)
{
    const uint32_t cut = block_index() * WARPS + warp_index() + 1, run = lane_index() / CUT_LANES;
    if (cut >= args.tiles)
        return;
    const pivot chosen = args.pivots[cut];
    const uint64_t start = args.starts[run], length = args.starts[run + 1] - start;
    uint64_t before = LESSER(args.cuts[cut].of[run], length); /* unsorted runs may leave a cut unwritten */
    NO_UNROLL
    for (uint32_t step = SAMPLE_STRIDE / (CUT_LANES + 1); step > 0; step /= CUT_LANES + 1) {
        const uint64_t probe = before + (lane_index() % CUT_LANES + 1) * step - 1;
        const sort_key key = probe < length ? compared_key_at(&args.source, start + probe) : 0;
        const bool precedes = probe < length && (key < chosen.key || (key == chosen.key && run < chosen.run));
        before += step * count_ones(warp_ballot(precedes) >> run * CUT_LANES & ((1U << CUT_LANES) - 1));
    }
    if (lane_index() % CUT_LANES == 0)
        args.cuts[cut].of[run] = before;
}
