/* Plans the exchange. */
#pragma once

#include "distributed/group.h"

/* Fills in the group's send_starts and receive_starts, from its input_starts and every rank's sorted keys. Leaves the
 * stream idle. After a device error it still takes part in every collective, and the plan is void. */
void plan_exchange(gpusort_mpi_group *group, device_queue *queue, const gpusort_job *job, const void *sorted_keys);
