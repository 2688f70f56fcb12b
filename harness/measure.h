/* Times the algorithms of one cell side by side. docs/method.md gives the reasons. */
#pragma once

#include "device/stopwatch.h"
#include "device/trace.h"
#include "harness/options.h"
#include "harness/rig.h"
#include "harness/stats.h"

typedef struct {
    uint32_t seed;
    uint64_t input_digest;
    double ms, sm_mhz;
    bool throttled, held;
} sample;

/* Sample k of every contender in a cell is from round k, and so from the same input. */
typedef struct {
    const gpusort_algorithm *algorithm;
    LIST(sample) samples;
    LIST(trace_log) traces;
    running_mean ms;
    size_t scratch_bytes;
    size_t runs; /* timed or not */
    bool holds_stream;
    bool wrong, failed; /* a sort that failed gave no result at all, which counts as wrong too */
} contender;

typedef LIST(contender) contender_list;

typedef struct {
    gpu *device;
    stopwatch *watch;
    timing_options timing; /* no_passes turns on once tracing has failed */
    uint32_t seed;
    algorithm_list escapers; /* plug-ins that the user has been told about */
} bench_setup;

contender_list measure_cell(bench_setup *setup, const grid_cell *cell);
void free_contenders(contender_list *contenders);
