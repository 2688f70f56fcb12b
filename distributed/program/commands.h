/* The commands across ranks. Each returns the program's exit status on rank 0. */
#pragma once

#include "harness/measure/timing.h"

int bench_on_ranks(options *given);
int check_on_ranks(options *given);
int sort_on_ranks(const options *given);

/* Collective: measure_cell across the ranks. Every rank gets the same figures. */
measurement_list measure_on_ranks(bench_setup *setup, const grid_cell *cell);
