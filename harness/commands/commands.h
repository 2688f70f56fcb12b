/* The commands. Each returns the program's exit status. */
#pragma once

#include "harness/measure/timing.h"

/* A program calls these two first. */
void guard_process(void);
void read_command_line(options *given, int argc, char **argv);
void print_version(void);

int run_list(void);
int run_probe(const options *given);
int run_bench(options *given);
int run_check(options *given);
int run_gen(const options *given);
int run_sort(const options *given);

/* The parts of those that sortbench-mpi shares. */

typedef struct {
    void (*expand_grid)(cell_list *cells, const axes *grid, bool quiet);
    void (*require_memory)(gpu *device, const cell_list *cells);
    measurement_list (*measure_cell)(bench_setup *setup, const grid_cell *cell);
} bench_methods;

int bench_with(gpu *device, options *given, const bench_methods *methods);

/* The one case that `sort` runs. The cell points to the other two. */
typedef struct {
    grid_cell cell;
    algorithm_ref algorithm;
    key_file input;
} file_sort;

/* Ends the program if the options or the algorithm do not suit the file. */
void plan_file_sort(file_sort *plan, const options *given);
/* What --index-out holds. */
key_file index_file_of(const key_file *input);
