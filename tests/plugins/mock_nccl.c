/* Stands in front of NCCL, and carries its messages over MPI_COMM_WORLD's ranks. It holds its caller to what nccl.h
 * asks: one id for all, sends and receives in a group, and counts that match. MOCK_NCCL in the environment makes one
 * rank's `init` or `network` fail, and with `shared` leaves all ranks on one GPU. */
#include <mpi.h>
#include <nccl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OPERATIONS = 1 << 14, TAG = 77, ID_BYTE = 0x5A };

typedef struct {
    void *device, *host;
    size_t bytes;
    int peer, sends;
    cudaStream_t stream;
} operation;

static operation operations[MOST_OPERATIONS];
static int pending, in_group;

static int world_rank(void)
{
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

static int is_asked(const char *what)
{
    const char *asked = getenv("MOCK_NCCL");
    return asked && strcmp(asked, what) == 0;
}

cudaError_t cudaDeviceGetPCIBusId(char *text, int bytes, int device)
{
    snprintf(text, (size_t)bytes, "0000:%02x:00.0", is_asked("shared") ? device : world_rank());
    return cudaSuccess;
}

const char *ncclGetErrorString(ncclResult_t result)
{
    return result == ncclSystemError ? "the mock's failure" : "the mock was misused";
}

ncclResult_t ncclGetUniqueId(ncclUniqueId *id)
{
    memset(id, ID_BYTE, sizeof *id);
    return ncclSuccess;
}

ncclResult_t ncclCommInitRank(ncclComm_t *comm, int ranks, ncclUniqueId id, int rank)
{
    if (rank != world_rank() || rank >= ranks || id.internal[sizeof id.internal - 1] != ID_BYTE)
        return ncclInvalidArgument;
    if (rank == 1 && is_asked("init"))
        return ncclSystemError;
    *comm = malloc(1);
    return ncclSuccess;
}

ncclResult_t ncclCommDestroy(ncclComm_t comm)
{
    free(comm);
    return ncclSuccess;
}

ncclResult_t ncclCommAbort(ncclComm_t comm)
{
    return ncclCommDestroy(comm);
}

ncclResult_t ncclCommGetAsyncError(ncclComm_t comm, ncclResult_t *error)
{
    *error = world_rank() == 1 && is_asked("network") ? ncclSystemError : ncclSuccess;
    return comm ? ncclSuccess : ncclInvalidArgument;
}

static ncclResult_t add(operation made, ncclDataType_t type, ncclComm_t comm)
{
    if (!in_group || !comm || type != ncclUint8 || pending == MOST_OPERATIONS)
        return ncclInvalidUsage;
    operations[pending++] = made;
    return ncclSuccess;
}

ncclResult_t ncclSend(const void *from, size_t count, ncclDataType_t type, int peer, ncclComm_t comm,
                      cudaStream_t stream)
{
    return add((operation){(void *)from, NULL, count, peer, 1, stream}, type, comm);
}

ncclResult_t ncclRecv(void *to, size_t count, ncclDataType_t type, int peer, ncclComm_t comm, cudaStream_t stream)
{
    return add((operation){to, NULL, count, peer, 0, stream}, type, comm);
}

ncclResult_t ncclGroupStart(void)
{
    return in_group++ ? ncclInvalidUsage : ncclSuccess;
}

ncclResult_t ncclGroupEnd(void)
{
    static MPI_Request requests[MOST_OPERATIONS];
    static MPI_Status statuses[MOST_OPERATIONS];
    for (int i = 0; i < pending; i++) {
        operation *next = &operations[i];
        next->host = malloc(next->bytes);
        if (next->sends) {
            cudaMemcpyAsync(next->host, next->device, next->bytes, cudaMemcpyDeviceToHost, next->stream);
            cudaStreamSynchronize(next->stream);
            MPI_Isend(next->host, (int)next->bytes, MPI_BYTE, next->peer, TAG, MPI_COMM_WORLD, &requests[i]);
        } else {
            MPI_Irecv(next->host, (int)next->bytes, MPI_BYTE, next->peer, TAG, MPI_COMM_WORLD, &requests[i]);
        }
    }
    MPI_Waitall(pending, requests, statuses);
    ncclResult_t result = in_group-- == 1 ? ncclSuccess : ncclInvalidUsage;
    for (int i = 0; i < pending; i++) {
        const operation *next = &operations[i];
        if (!next->sends) {
            int bytes;
            MPI_Get_count(&statuses[i], MPI_BYTE, &bytes);
            result = (size_t)bytes == next->bytes ? result : ncclInvalidUsage;
            cudaMemcpyAsync(next->device, next->host, next->bytes, cudaMemcpyHostToDevice, next->stream);
            cudaStreamSynchronize(next->stream);
        }
        free(next->host);
    }
    pending = 0;
    return result;
}
