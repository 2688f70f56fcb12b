/* The arrays of a job that have an item for each key, whichever of them it has. */
#pragma once

#include "algorithms/gpusort.h"
#include "device/base.h"

enum { MOST_JOB_ARRAYS = 7 };

typedef struct {
    void **start; /* in the job */
    size_t bytes;
    bool is_input; /* it holds the input before the sort */
} job_array;

typedef struct {
    job_array items[MOST_JOB_ARRAYS];
    size_t count;
} array_list;

/* Those whose pointers are not NULL. */
array_list arrays_of(gpusort_job *job);

/* NULL stands for an array that is not there. */
typedef struct {
    void *keys, *values, *indices;
} item_arrays;

item_arrays input_arrays(const gpusort_job *job);
item_arrays output_arrays(const gpusort_job *job, int buffer);
