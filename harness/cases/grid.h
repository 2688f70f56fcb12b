/* Expands axes into the cases to run, each with the algorithms that can run it. */
#pragma once

#include "harness/cases/axes.h"

typedef struct {
    sort_case spec;
    algorithm_list algorithms;
    bool is_optional; /* nobody asked for this size, so it may be left out if it is too large */
    bool brings_keys; /* the caller puts the keys in the fixture, for one sort, so it holds no copy of the file */
} grid_cell;

typedef LIST(grid_cell) cell_list;

/* Whether --algo includes the algorithm, by name, through a group or by default. */
bool is_asked_for(const axes *grid, const gpusort_algorithm *algorithm);

/* Refuses a grid that would take long to expand, let alone to run. */
bool check_grid_size(const axes *grid, message *error);

/* Appends the cells, and says on stderr what is skipped, unless `quiet`. With no sizes or files, each algorithm gets
 * the sizes on both sides of its thresholds. */
void expand_grid(cell_list *cells, const axes *grid, bool quiet);
/* Ends the program if there is nothing to run. */
void require_cells(const cell_list *cells);
/* Returns how many it removed. */
size_t drop_cells(cell_list *cells, bool (*is_unwanted)(const grid_cell *, const void *), const void *argument);
void free_cells(cell_list *cells);

/* The one case of a command that takes no lists. Ends the program if an axis has several values. */
sort_case single_case(const axes *grid);

uint32_t first_seed(const axes *grid);
