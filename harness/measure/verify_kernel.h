/* One read of an array on the device, which gathers all that verification needs. */
#pragma once

#include "algorithms/gpusort_plugin.h"
#include "device/queue.h"

BEGIN_C

enum { LISTED_INVERSIONS = 8 };

/* NaNs that tie must stay in input order. Keys alone carry no values to show that, but the NaNs' own bits do: their
 * sequence must be the same before and after the sort. Each chunk sums up a contiguous part of the array. */
typedef struct {
    uint64_t nans, hashes;
    uint64_t weighted_hashes; /* each times 2r + 1, where r NaNs come before it in the chunk */
} nan_chunk;

typedef struct {
    uint64_t multiset;     /* a sum of hashes of (key, value, segment): equal for any two orders of the same items */
    uint64_t digest;       /* a sum of hashes of the keys, weighted by position */
    uint64_t value_digest; /* likewise of the values, unless they are positions */
    uint64_t inversions;   /* items that should have come before their left neighbour */
    uint64_t inversion_positions[LISTED_INVERSIONS]; /* of some of them */
    nan_chunk nans;                                  /* of the whole array; the host joins them from the chunks */
} array_totals;

typedef enum {
    EXPECT_ANY_ORDER,
    EXPECT_SORTED,
    EXPECT_STABLE, /* sorted, and the values of tied keys rise */
} expected_order;

/* Adds up the job's buffer `buffer` into `totals`, which is device memory. It knows rows, and rising 64-bit offsets.
 *
 * With `index_bytes`, an index stands for the value; with no `indices`, key i has index i, as in the input. A key or a
 * value that the buffer lacks is fetched from the job's input, by its position. */
void verify_items(device_queue *queue, array_totals *totals, const gpusort_job *job, int buffer,
                  expected_order expected);

/* 0 for a job that needs no such check. */
size_t nan_chunk_count(const gpusort_job *job);
void hash_nan_chunks(device_queue *queue, nan_chunk *chunks, const gpusort_job *job, int buffer);

END_C
