/* The device memory of one case: it makes the input, runs a sort on it, and verifies the output. */
#pragma once

#include "harness/room.h"
#include "harness/survey.h"

enum { JUNK = 0xA5, SORT_FAILED = -1 };

typedef struct {
    gpu *device;
    sort_case subject;
    case_text label;
    gpusort_job job;    /* the buffers, and scratch enough for any of the cell's algorithms */
    void *positions[2]; /* values for the reference sort, where one is needed */
    void *file_keys;    /* the input file's */
    survey *totals;
    survey input;
    uint64_t reference_digest;
    bool is_surveyed, has_reference; /* for `seed` */
    uint32_t seed;
} rig;

/* `seed` cuts the segments, which are the same for all inputs. */
void rig_open(rig *self, gpu *device, const grid_cell *cell, uint32_t seed);
void rig_close(rig *self);

/* Puts fresh input in the first buffers, for a sort whose output nobody reads. */
void rig_make_input(rig *self, uint32_t seed);
/* Also puts junk in the second buffers, and surveys the input unless the last load had the same seed. */
void rig_load(rig *self, uint32_t seed);

gpusort_job rig_job(const rig *self, const gpusort_algorithm *algorithm);
/* Enqueues the sort, and returns the index of the buffers that will hold its output, or says why it failed and returns
 * SORT_FAILED. */
int rig_enqueue(rig *self, const gpusort_algorithm *algorithm);
/* The same, but a plug-in starts on an idle stream and is waited for on all, so that it may work on any. */
int rig_sort(rig *self, const gpusort_algorithm *algorithm);

/* `doing` is as for gpu_wait. */
survey rig_survey(rig *self, const gpusort_job *job, int buffer, survey_order expected, const char *doing);
/* Says on stderr what is wrong, if anything. `buffer` may be SORT_FAILED. May overwrite the buffers. */
bool rig_verify(rig *self, const gpusort_algorithm *algorithm, int buffer);
