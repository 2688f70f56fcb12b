/* The device memory of one case: it makes the input, runs a sort on it, and verifies the output. */
#pragma once

#include "harness/gpu.h"
#include "harness/grid.h"
#include "harness/survey.h"

typedef struct {
    gpu *device;
    sort_case subject;
    gpusort_job job;    /* the buffers, and scratch enough for any of the cell's algorithms */
    void *positions[2]; /* values for the reference sort, where one is needed */
    void *file_keys;    /* the input file's */
    survey *totals;
    survey input;
    uint64_t reference_digest;
    bool has_reference;
    uint32_t seed;
} rig;

/* Ends the program, before any work is done, if a cell does not fit in the device's memory. */
void require_room(gpu *device, const cell_list *cells);

/* `seed` cuts the segments, which are the same for all inputs. */
void rig_open(rig *self, gpu *device, const grid_cell *cell, uint32_t seed);
void rig_close(rig *self);

/* Puts fresh input in the first buffers and junk in the second, and surveys the input. */
void rig_load(rig *self, uint32_t seed);
/* Enqueues the sort, and returns the index of the buffers that will hold its output. */
int rig_sort(rig *self, const gpusort_algorithm *algorithm);
/* Says on stderr what is wrong, if anything. May overwrite the buffers. */
bool rig_verify(rig *self, const gpusort_algorithm *algorithm, int buffer);

size_t scratch_of(gpusort_job job, const gpusort_algorithm *algorithm);
