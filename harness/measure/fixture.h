/* The device memory of one case: it makes the input and runs a sort on it. */
#pragma once

#include "harness/measure/array_list.h"
#include "harness/measure/memory_budget.h"
#include "harness/measure/verify_kernel.h"

enum { POISON = 0xA5, SORT_FAILED = -1 };

typedef struct {
    gpu *device;
    sort_case spec;
    case_text label;
    gpusort_job job;                  /* the buffers, and scratch enough for any of the cell's algorithms */
    void *positions;                  /* the indices of the reference sort, where one is needed */
    void *file_keys;                  /* the input file's */
    bool brings_keys;                 /* as in the cell */
    uint64_t *host_offsets, *offsets; /* rising, in 64 bits, whatever form the job has them in */
    array_totals *totals;
    nan_chunk *nan_chunks;
    array_totals input, reference;
    uint64_t kept_digest;  /* of an input that is only to be read */
    bool has_input_totals; /* those three, for `seed` */
    uint32_t seed;
} fixture;

/* `seed` draws the segments, which are the same for all inputs. */
void fixture_open(fixture *self, gpu *device, const grid_cell *cell, uint32_t seed);
void fixture_close(fixture *self);

/* Makes fresh input, for a sort whose output nobody reads. */
void fixture_make_input(fixture *self, uint32_t seed);
/* Fills the buffers that do not hold the input with POISON. */
void fixture_poison(fixture *self);
/* Does both. Unless the last load had the same seed, it takes the input's totals, and does any reference sort. */
void fixture_load(fixture *self, uint32_t seed);

gpusort_job fixture_job(const fixture *self, const gpusort_algorithm *algorithm);
/* Enqueues the sort, and returns the index of the buffers that will hold its output, or says why it failed and returns
 * SORT_FAILED. */
int fixture_enqueue(fixture *self, const gpusort_algorithm *algorithm);
/* The same, but a plug-in starts on an idle stream and is waited for on all, so that it may work on any. */
int fixture_sort(fixture *self, const gpusort_algorithm *algorithm);
/* The library's name for the path that the sort just took, or "". Call it before anything else uses the scratch. */
const char *fixture_path(fixture *self, const gpusort_algorithm *algorithm);
