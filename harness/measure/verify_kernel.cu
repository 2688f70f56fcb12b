/* The kernel that verifies an array: it counts inversions and sums hashes. It shares no code with the sorts, so that
 * one mistake cannot be made on both sides. */
#include "harness/measure/verify_kernel.h"

#include "algorithms/job.h"
#include "device/kernel.h"
#include "prng/distribution.h"
#include "prng/taus.h"
#include "prng/words.h"

enum { THREADS = 256, WARPS = THREADS / WARP_LANES, BLOCKS_PER_SM = 2, BATCH = 4 };
enum { FEWEST_CHUNK_KEYS = 256, MOST_CHUNKS = 1 << 15 };

typedef struct {
    array_totals *totals;
    const void *keys, *values, *indices, *input_keys, *input_values;
    size_t count;
    const uint64_t *offsets;
    size_t segments, row_length;
    unsigned key_bytes, value_bytes, index_bytes;
    uint64_t infinity;
    uint64_t sign, mask; /* the sign bit, or 0 for unsigned keys; the bits that are compared */
    bool is_float, descending;
    gpusort_nans nans;
    expected_order expected;
} verify_args;

typedef struct {
    uint64_t multiset[WARPS], digest[WARPS], value_digest[WARPS];
} verify_shared;

typedef struct {
    uint64_t key, value;
} item;

/* A position as it is, and a hash of a value of any other width. */
DEVICE uint64_t load_value(const void *values, size_t i, unsigned bytes)
{
    if (values_are_positions(bytes))
        return load_word(values, i, bytes);
    uint64_t hash = 0;
    for (size_t at = i * bytes; at < (i + 1) * bytes; at++)
        hash = hash * 0xD6E8FEB86659FD93U + load_word(values, at, 1);
    return hash;
}

DEVICE size_t row_start(const verify_args *args, size_t at)
{
    return args->row_length ? at - at % args->row_length : 0;
}

/* A position past the input fetches no key, and fails as one that the input lacks. */
DEVICE item load_item(const verify_args *args, size_t i)
{
    item loaded = {0, i};
    if (!args->index_bytes)
        loaded.value = load_value(args->values, i, args->value_bytes);
    else if (args->indices)
        loaded.value = row_start(args, i) + load_word(args->indices, i, args->index_bytes);
    if (!args->input_keys)
        loaded.key = load_word(args->keys, i, args->key_bytes);
    else if (loaded.value < args->count)
        loaded.key = load_word(args->input_keys, loaded.value, args->key_bytes);
    return loaded;
}

/* The item's value, or the one that its index leads to. */
DEVICE uint64_t carried_value(const verify_args *args, item own)
{
    const bool fetches = args->index_bytes && own.value < args->count;
    return fetches ? load_value(args->input_values, own.value, args->value_bytes) : own.value;
}

/* Without its sign, a NaN's bits are above infinity's. */
DEVICE bool is_nan(uint64_t key, uint64_t sign, uint64_t infinity)
{
    return (key & ~sign) > infinity;
}

/* An unsigned number that rises with the key. */
DEVICE uint64_t ordinal(uint64_t key, const verify_args *args)
{
    const bool below_zero = args->is_float && key > args->sign;
    return (below_zero ? ~key : args->is_float ? key | args->sign : key ^ args->sign) & args->mask;
}

DEVICE bool in_order(item left, item right, const verify_args *args)
{
    const uint64_t a = ordinal(left.key, args), b = ordinal(right.key, args);
    const bool left_is_nan = args->nans != GPUSORT_NANS_SIGN && is_nan(left.key, args->sign, args->infinity);
    const bool right_is_nan = args->nans != GPUSORT_NANS_SIGN && is_nan(right.key, args->sign, args->infinity);
    if (left_is_nan != right_is_nan)
        return args->nans == GPUSORT_NANS_LAST ? right_is_nan : left_is_nan;
    if (a == b || left_is_nan)
        return args->expected != EXPECT_STABLE || left.value <= right.value;
    return (a < b) != args->descending;
}

/* How many offsets are at most `at`, given that `known` are. */
DEVICE size_t offsets_up_to(const verify_args *args, size_t at, size_t known)
{
    size_t step = 1;
    for (; known + step <= args->segments + 1 && args->offsets[known + step - 1] <= at; step *= 2)
        known += step;
    for (step /= 2; step > 0; step /= 2)
        known += known + step <= args->segments + 1 && args->offsets[known + step - 1] <= at ? step : 0;
    return known;
}

/* Where the segment that holds a key starts. A key outside all segments is one by itself. */
DEVICE size_t segment_start(const verify_args *args, size_t at, size_t *known)
{
    if (!args->offsets)
        return row_start(args, at);
    *known = offsets_up_to(args, at, *known);
    return *known == 0 || *known > args->segments ? at : args->offsets[*known - 1];
}

DEVICE void report_inversion(array_totals *totals, size_t position)
{
    const uint64_t slot = atomic_add_64(&totals->inversions, 1);
    if (slot < LISTED_INVERSIONS)
        totals->inversion_positions[slot] = position;
}

/* One atomic for the block, since all blocks add to the same word. */
DEVICE void add_to_total(uint64_t *total, uint64_t part, uint64_t of_warps[WARPS])
{
    for (uint32_t distance = WARP_LANES / 2; distance > 0; distance /= 2)
        part += shuffle_xor_64(part, distance);
    if (lane_index() == 0)
        of_warps[warp_index()] = part;
    sync_block();
    if (thread_index() != 0)
        return;
    for (int i = 1; i < WARPS; i++)
        part += of_warps[i];
    atomic_add_64(total, part);
}

DEVICE void verify_all(const verify_args args, verify_shared *shared)
{
    const uint64_t odd = 0x9E3779B97F4A7C15U;
    const size_t stride = (size_t)grid_blocks() * THREADS * BATCH;
    uint64_t multiset = 0, digest = 0, value_digest = 0;
    const bool is_bare = !args.value_bytes && !args.index_bytes && !args.offsets && !args.row_length;
    size_t known = 0;
    for (size_t first = (size_t)block_index() * THREADS * BATCH + thread_index(); first < args.count; first += stride) {
        item own[BATCH], left[BATCH];
        UNROLL
        for (int i = 0; i < BATCH; i++) {
            const size_t at = LESSER(first + (size_t)i * THREADS, args.count - 1);
            own[i] = load_item(&args, at);
            left[i] = args.expected != EXPECT_ANY_ORDER && at > 0 ? load_item(&args, at - 1) : own[i];
        }
        UNROLL
        for (int i = 0; i < BATCH; i++) {
            const size_t at = first + (size_t)i * THREADS;
            if (at >= args.count)
                break;
            const size_t start = segment_start(&args, at, &known);
            const uint64_t hash = mix_64(own[i].key + odd);
            multiset += is_bare ? hash : mix_64(hash + own[i].value + start * odd);
            digest += hash * (2 * at + 1);
            if (args.value_bytes && !values_are_positions(args.value_bytes))
                value_digest += mix_64(carried_value(&args, own[i]) + odd) * (2 * at + 1);
            if (args.expected != EXPECT_ANY_ORDER && at != start && !in_order(left[i], own[i], &args))
                report_inversion(args.totals, at);
        }
    }
    add_to_total(&args.totals->multiset, multiset, shared->multiset);
    add_to_total(&args.totals->digest, digest, shared->digest);
    if (args.value_bytes)
        add_to_total(&args.totals->value_digest, value_digest, shared->value_digest);
}

/* Stating what is known lets the compiler drop the tests for it. */
DEVICE verify_args as_plain_words(verify_args args)
{
    args.key_bytes = 4;
    args.value_bytes = args.index_bytes = 0;
    args.offsets = NULL;
    args.input_keys = NULL;
    args.row_length = 0;
    args.nans = GPUSORT_NANS_SIGN;
    args.sign = (uint32_t)args.sign;
    args.mask = (uint32_t)args.mask;
    return args;
}

/* 32-bit keys sort fastest, so it is beside them that the verifier's own time shows. */
KERNEL(verify_array, THREADS, BLOCKS_PER_SM, verify_args, verify_shared)
{
    if (args.key_bytes == 4 && !args.value_bytes && !args.index_bytes && !args.offsets && !args.row_length &&
        args.nans == GPUSORT_NANS_SIGN)
        verify_all(as_plain_words(args), shared);
    else
        verify_all(args, shared);
}

static uint64_t sign_of(const gpusort_job *job)
{
    return (uint64_t)type_is_signed(job->type) << (job_key_bits(job) - 1);
}

static uint64_t infinity_of(const gpusort_job *job)
{
    return sign_of(job) - ((uint64_t)1 << type_mantissa_bits(job->type));
}

void verify_items(device_queue *queue, array_totals *totals, const gpusort_job *job, int buffer,
                  expected_order expected)
{
    const unsigned width = job_end_bit(job) - job->skip_low_bits;
    const verify_args args = {totals,
                              job->keys[buffer],
                              job->values[buffer],
                              job->indices,
                              job->keys[buffer] ? NULL : job->input_keys,
                              job->input_values,
                              job->count,
                              job->offsets,
                              job->segments,
                              job->row_length,
                              gpusort_key_bytes(job->type),
                              job->value_bytes,
                              job->index_bytes,
                              infinity_of(job),
                              sign_of(job),
                              width ? UINT64_MAX >> (64 - width) << job->skip_low_bits : 0,
                              type_is_float(job->type),
                              job->descending != 0,
                              type_is_float(job->type) ? job->nans : GPUSORT_NANS_SIGN,
                              expected};
    device_fill(queue, totals, 0, sizeof *totals);
    launch_verify_array(queue, grid_of(divide_up(job->count, (size_t)THREADS * BATCH), GRID_RESIDENT), args);
}

typedef struct {
    nan_chunk *chunks;
    const void *keys;
    size_t count, chunk_count, chunk_keys;
    unsigned key_bytes;
    uint64_t sign, infinity;
} nan_args;

/* A thread for each chunk. */
KERNEL(hash_nans, THREADS, BLOCKS_PER_SM, nan_args, no_shared)
{
    const size_t own = (size_t)block_index() * THREADS + thread_index();
    const size_t end = LESSER((own + 1) * args.chunk_keys, args.count);
    nan_chunk sums = {0, 0, 0};
    for (size_t at = own * args.chunk_keys; at < end; at++) {
        const uint64_t key = load_word(args.keys, at, args.key_bytes);
        if (!is_nan(key, args.sign, args.infinity))
            continue;
        sums.hashes += mix_64(key);
        sums.weighted_hashes += mix_64(key) * (2 * sums.nans++ + 1);
    }
    if (own < args.chunk_count)
        args.chunks[own] = sums;
}

size_t nan_chunk_count(const gpusort_job *job)
{
    const bool is_needed =
        type_is_float(job->type) && job->nans != GPUSORT_NANS_SIGN && !job->value_bytes && !job->index_bytes;
    return is_needed ? LESSER(divide_up(job->count, FEWEST_CHUNK_KEYS), (size_t)MOST_CHUNKS) : 0;
}

void hash_nan_chunks(device_queue *queue, nan_chunk *chunks, const gpusort_job *job, int buffer)
{
    const size_t count = nan_chunk_count(job), chunk_keys = divide_up(job->count, GREATER(count, 1));
    const nan_args args = {chunks,       job->keys[buffer], job->count, count, chunk_keys, gpusort_key_bytes(job->type),
                           sign_of(job), infinity_of(job)};
    launch_hash_nans(queue, grid_of(divide_up(count, THREADS), GRID_EXACT), args);
}
