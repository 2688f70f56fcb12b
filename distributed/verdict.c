/* Records failures, and spreads them to every rank. */
#include "distributed/verdict.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>

static _Thread_local verdict last_failure;

void fail(verdict *self, gpusort_status status, const char *format, ...)
{
    if (self->status != GPUSORT_OK)
        return;
    self->status = status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(self->text, sizeof self->text, format, arguments);
    va_end(arguments);
}

void fail_if_queue_did(verdict *self, const device_queue *queue)
{
    if (!queue->error || self->status != GPUSORT_OK)
        return;
    self->device_error = queue->error;
    fail(self, GPUSORT_DEVICE_ERROR, "a CUDA call failed: %s", device_error_text(queue->error));
}

bool agree(MPI_Comm ranks, verdict *own)
{
    int at_fault = INT_MAX;
    if (own->status != GPUSORT_OK)
        MPI_Comm_rank(ranks, &at_fault);
    MPI_Allreduce(MPI_IN_PLACE, &at_fault, 1, MPI_INT, MPI_MIN, ranks);
    if (at_fault == INT_MAX)
        return true;
    verdict theirs = *own;
    MPI_Bcast(&theirs, sizeof theirs, MPI_BYTE, at_fault, ranks);
    *own = (verdict){.device_error = theirs.device_error};
    fail(own, theirs.status, "rank %d: %s", at_fault, theirs.text);
    return false;
}

gpusort_status announce(const verdict *self)
{
    if (self->status != GPUSORT_OK)
        last_failure = *self;
    return self->status;
}

const char *gpusort_mpi_error(void)
{
    return last_failure.text;
}
