/* Which cases the ranks can run, and whether their memory holds them. */
#pragma once

#include "distributed/program/ranks.h"
#include "harness/cases/grid.h"

/* Why the program cannot run the case across ranks, or NULL. */
const char *rank_case_refusal(const sort_case *spec);
const char *local_sort_refusal(const gpusort_algorithm *algorithm);

/* As expand_grid, less what those two refuse. Without --algo the sorts are auto, CUB and the plug-ins'. */
void expand_rank_grid(cell_list *cells, const axes *grid, bool quiet);

/* Collective: finds the rank with the least free memory. */
void survey_memory(void);
/* Then any rank can end the program, before any work is done, if a cell does not fit there. */
void require_rank_memory(gpu *device, const cell_list *cells);
