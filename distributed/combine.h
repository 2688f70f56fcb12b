/* Makes one sorted array of the runs that a rank has received. */
#pragma once

#include "distributed/group.h"
#include "distributed/workspace.h"

/* Each step leaves the items in `space->here`. */

/* Before the exchange: the local sort's indices count within the rank. */
void prepare_indices(const gpusort_mpi_group *group, device_queue *queue, const gpusort_job *job, workspace *space);
void combine_runs(const gpusort_mpi_group *group, device_queue *queue, const gpusort_job *job, workspace *space,
                  verdict *outcome);
