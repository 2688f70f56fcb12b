/* All that is checked before any rank touches its items. */
#pragma once

#include "distributed/workspace.h"

/* Copies the caller's job, in whichever layout it has, if it is of a kind that ranks can sort. */
bool read_rank_job(gpusort_job *job, const void *given, size_t given_bytes, verdict *outcome);
void check_rank_memory(const gpusort_job *job, const workspace *space, size_t scratch_bytes, verdict *outcome);
/* Collective, and all ranks get the same outcome. Fills in the group's input_starts. */
bool compare_jobs(gpusort_mpi_group *group, const gpusort_job *job, verdict *outcome);
