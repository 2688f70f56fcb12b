/* The exchange by NCCL: one group of sends and receives in the job's stream. */
#include "distributed/exchange.h"

#ifndef HAVE_NCCL
const nccl_methods nccl_engine = {0};
#else

#include <nccl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* NCCL tells GPUs apart by their host and PCI address, and refuses two ranks on one. */
static bool has_own_gpu(MPI_Comm comm)
{
    char own[32] = "", other[sizeof own];
    int device = 0, place, neighbours;
    bool suits = cudaGetDevice(&device) == cudaSuccess && cudaDeviceGetPCIBusId(own, sizeof own, device) == cudaSuccess;
    MPI_Comm host;
    MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Comm_rank(host, &place);
    MPI_Comm_size(host, &neighbours);
    for (int i = 0; i < neighbours; i++) {
        memcpy(other, own, sizeof other);
        MPI_Bcast(other, sizeof other, MPI_CHAR, i, host);
        suits &= i == place || strcmp(other, own) != 0;
    }
    MPI_Comm_free(&host);
    return suits;
}

static bool all_started(MPI_Comm comm, ncclResult_t result, verdict *outcome)
{
    if (result != ncclSuccess)
        fail(outcome, GPUSORT_DEVICE_ERROR,
             "NCCL cannot start: %s; give each rank a GPU of its own, or choose another engine",
             ncclGetErrorString(result));
    return agree(comm, outcome);
}

static bool open_nccl(gpusort_mpi_group *group, verdict *outcome)
{
    ncclUniqueId id = {0};
    if (!all_started(group->comm, group->rank == 0 ? ncclGetUniqueId(&id) : ncclSuccess, outcome))
        return false;
    MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, group->comm);
    ncclComm_t nccl = NULL;
    const ncclResult_t result = ncclCommInitRank(&nccl, group->ranks, id, group->rank);
    if (all_started(group->comm, result, outcome))
        group->nccl = nccl;
    else if (result == ncclSuccess)
        ncclCommAbort(nccl);
    return group->nccl != NULL;
}

static void close_nccl(gpusort_mpi_group *group)
{
    ncclCommDestroy(group->nccl);
}

/* The other ranks may be waiting inside NCCL for this one, where no status can reach them. */
static void end_job(const gpusort_mpi_group *group, const char *cause)
{
    fprintf(stderr, "gpusort_mpi: rank %d: the exchange by NCCL failed: %s\n", group->rank, cause);
    MPI_Abort(group->comm, EXIT_FAILURE);
}

static void require(const gpusort_mpi_group *group, ncclResult_t result)
{
    if (result != ncclSuccess)
        end_job(group, ncclGetErrorString(result));
}

static void exchange_by_nccl(gpusort_mpi_group *group, device_queue *queue, message_list sends, message_list receives)
{
    run_message next;
    require(group, ncclGroupStart());
    while (next_message(&sends, &next))
        require(group, ncclSend(next.memory, next.bytes, ncclUint8, next.peer, group->nccl, queue->stream));
    while (next_message(&receives, &next))
        require(group, ncclRecv(next.memory, next.bytes, ncclUint8, next.peer, group->nccl, queue->stream));
    require(group, ncclGroupEnd());

    /* After a failure of the network the stream never gets idle, and only the communicator tells. */
    cudaError_t state;
    do {
        ncclResult_t network = ncclSuccess;
        state = cudaStreamQuery(queue->stream);
        require(group, ncclCommGetAsyncError(group->nccl, &network));
        require(group, network);
    } while (state == cudaErrorNotReady);
    if (state != cudaSuccess)
        end_job(group, cudaGetErrorString(state));
}

const nccl_methods nccl_engine = {has_own_gpu, open_nccl, exchange_by_nccl, close_nccl};
#endif
