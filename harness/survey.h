/* One read of an array on the device, which gathers all that verification needs. */
#pragma once

#include "algorithms/gpusort.h"
#include "device/queue.h"

BEGIN_C

enum { LISTED_FAULTS = 8 };

typedef struct {
    uint64_t multiset; /* a sum of hashes of (key, value, segment): equal for any two orders of the same items */
    uint64_t digest;   /* a sum of hashes of the keys, weighted by position */
    uint64_t faults;   /* items that should have come before their left neighbour */
    uint64_t fault_positions[LISTED_FAULTS]; /* of some of them */
} survey;

typedef enum {
    SURVEY_ANY_ORDER,
    SURVEY_SORTED,
    SURVEY_STABLE, /* sorted, and the values of tied keys rise */
} survey_order;

/* Surveys the job's buffer `buffer` into `totals`, which is device memory. */
void survey_items(device_queue *queue, survey *totals, const gpusort_job *job, int buffer, survey_order expected);

END_C
