/* A rank's share of one case: its slice of the input, and its part in sorting and verifying the whole.
 * But for the first two, these are collective, and give every rank the same answer. */
#pragma once

#include "distributed/program/ranks.h"
#include "harness/measure/fixture.h"

/* Where a rank's slice starts. The first ranks have one key more, so only the last ones can be empty. */
size_t slice_start(size_t count, int rank);
/* The scratch for the job with this local sort. */
size_t rank_scratch_of(gpusort_job job, const gpusort_algorithm *algorithm);

/* Of all ranks' items. */
typedef struct {
    uint64_t multiset, inversions, nan_digest;
} whole_totals;

typedef struct {
    fixture own; /* its case is the slice */
    sort_case whole;
    size_t first;
    whole_totals input;
    uint64_t input_digest; /* as one GPU would find it */
    uint64_t kept_digest;
    void *edge; /* pinned memory for the two items that meet at this rank's start */
} share;

void share_open(share *self, const grid_cell *cell);
void share_close(share *self);
/* Makes fresh input. A cell that `brings_keys` reads its file now, and holds no copy. */
void share_load(share *self, uint32_t seed);
/* The caller meets first. Returns the index of this rank's output buffers, or says why and returns SORT_FAILED. */
int share_sort(share *self, const gpusort_algorithm *algorithm);

void take_input_totals(share *self);
/* Says what is wrong, if anything is. */
bool share_verify(share *self, const gpusort_algorithm *algorithm, int buffer);
