/* The records that measure/ fills in, and that the result files and the table show. */
#pragma once

#include "device/trace.h"
#include "harness/cases/sort_case.h"

typedef struct {
    double q1, median, q3;
} quartiles;

typedef struct {
    double low, high;
} interval;

/* Welford's running mean and variance. */
typedef struct {
    size_t count;
    double mean, squares;
} running_mean;

typedef struct {
    uint32_t seed;
    uint64_t input_digest;
    double ms, sm_mhz;
    bool throttled, held;
    const char *path;    /* constant text */
    uint64_t bytes_sent; /* from one MPI rank to another, in all */
} sample;

/* Sample k of every measurement in a cell is from round k, and so from the same input. */
typedef struct {
    const gpusort_algorithm *algorithm;
    LIST(sample) samples;
    LIST(trace_log) traces;
    running_mean ms;
    size_t scratch_bytes, second_buffer_bytes, allocated_bytes;
    size_t runs; /* timed or not */
    bool holds_stream;
    bool wrong, failed; /* a sort that failed gave no result at all, which counts as wrong too */
} measurement;

typedef LIST(measurement) measurement_list;

/* Over rounds, of another sort's time divided by this one's. */
typedef struct {
    double median;
    interval range;
} paired_speedup;

/* NaN stands for a figure that does not exist. A wrong result has none. */
typedef struct {
    size_t samples;
    bool throttled; /* every sample was, so they are used all the same */
    bool unblocked; /* on a GPU, a sample was timed without holding the stream, so launch gaps are in it */
    quartiles ms;
    double gkeys_per_s;
    paired_speedup over_cub, over_baseline;
    const gpusort_algorithm *baseline; /* that of --baseline, or NULL */
    size_t scratch_bytes;
    double memory_bytes; /* the peak on the device, beyond the input */
    double bytes_sent;   /* the median */
    char paths[256];     /* the distinct ones, most frequent first, joined by '|' */
} summary;
