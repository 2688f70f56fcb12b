/* A run's folder of result files. docs/results.md describes them. */
#pragma once

#include "harness/summary.h"
#include <stdio.h>

typedef struct {
    char *folder;
    char run[48];
    const device_info *info;
    timing_options timing;
} results;

/* Makes a new folder with run.json in it, or ends the program. */
void results_open(results *self, const options *given, const device_info *info);
/* Adds one finished case to each file: all of its rows, or none. */
void results_add(const results *self, const sort_case *subject, const contender *entry, const summary *figures);
void results_close(results *self);
