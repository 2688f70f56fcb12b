/* Times the algorithms of one cell side by side. docs/method.md gives the reasons. */
#pragma once

#include "device/stopwatch.h"
#include "harness/cases/options.h"
#include "harness/measure/fixture.h"
#include "harness/measure/stats.h"

typedef struct {
    gpu *device;
    stopwatch *watch;
    timing_options timing; /* no_passes turns on once tracing has failed */
    uint32_t seed;
    algorithm_ref baseline;         /* NULL for CUB */
    algorithm_list warned;          /* sorts that the user has been told about */
    volatile algorithm_ref running; /* from its call until its work is done, so that a crash is laid to it */
} bench_setup;

enum { TRACED_ROUNDS = 3 };

/* The caller destroys its stopwatch. */
bench_setup bench_setup_of(gpu *device, const options *given);
bool is_throttled(double sm_mhz, const device_info *info);
bool needs_another_round(const timing_options *timing, const measurement_list *all, size_t rounds, double seconds);

measurement_list measure_cell(bench_setup *setup, const grid_cell *cell);
void free_measurements(measurement_list *measurements);
