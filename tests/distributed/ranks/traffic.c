/* Counts the library's calls of MPI on their way there. */
#include "tests/distributed/ranks/trial.h"

struct mpi_traffic traffic;

int MPI_Isend(const void *from, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm, MPI_Request *request)
{
    EXPECT(type == MPI_BYTE);
    traffic.bytes_sent += (size_t)count;
    traffic.largest_message = GREATER(traffic.largest_message, (size_t)count);
    return PMPI_Isend(from, count, type, peer, tag, comm, request);
}

#define COUNT_REDUCTION(name)                                                                    \
    int name(const void *from, void *to, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm) \
    {                                                                                            \
        traffic.collectives++;                                                                   \
        return P##name(from, to, count, type, op, comm);                                         \
    }
COUNT_REDUCTION(MPI_Allreduce)
COUNT_REDUCTION(MPI_Exscan)

#define COUNT_TRANSFER(name)                                                                               \
    int name(const void *from, int sent, MPI_Datatype sent_type, void *to, int got, MPI_Datatype got_type, \
             MPI_Comm comm)                                                                                \
    {                                                                                                      \
        traffic.collectives++;                                                                             \
        return P##name(from, sent, sent_type, to, got, got_type, comm);                                    \
    }
COUNT_TRANSFER(MPI_Allgather)
COUNT_TRANSFER(MPI_Alltoall)
