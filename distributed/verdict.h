/* How a failure on one rank becomes the same failure on all. */
#pragma once

#include "device/queue.h"
#include "distributed/gpusort_mpi.h"

/* Zero is success. The first failure sticks. */
typedef struct {
    gpusort_status status;
    int device_error;
    char text[400];
} verdict;

__attribute__((format(printf, 3, 4))) void fail(verdict *self, gpusort_status status, const char *format, ...);
void fail_if_queue_did(verdict *self, const device_queue *queue);

/* One collective if all is well, and then it returns true. Otherwise every rank takes the lowest failed rank's. */
bool agree(MPI_Comm ranks, verdict *own);

/* Returns the status, and keeps a failure's text for gpusort_mpi_error. */
gpusort_status announce(const verdict *self);
