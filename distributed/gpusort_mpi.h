/* libgpusort_mpi: sorts items that are spread over MPI ranks, each with a GPU.
 *
 * The ranks' arrays, laid end to end in the order of the ranks, are sorted as one. The sort is stable, and every rank
 * ends with as many items as it began with. */
#ifndef GPUSORT_MPI_H
#define GPUSORT_MPI_H

#include <gpusort.h>
#include <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What carries the items. MPI always carries the plan. */
typedef enum {
    GPUSORT_MPI_AUTO,   /* the first of the next three that can be had */
    GPUSORT_MPI_NCCL,   /* for ranks that each have a GPU of their own */
    GPUSORT_MPI_DIRECT, /* MPI on device memory, for a CUDA-aware MPI */
    GPUSORT_MPI_PINNED, /* MPI through pinned host buffers */
} gpusort_mpi_engine;

/* The ranks that sort together. It serves one thread at a time. */
typedef struct gpusort_mpi_group gpusort_mpi_group;

/* Collective. Each rank's current device is the one that it sorts on. On failure `*group` is NULL on every rank. */
GPUSORT_API gpusort_status gpusort_mpi_open(MPI_Comm ranks, gpusort_mpi_engine engine, gpusort_mpi_group **group);
/* Collective. Takes NULL too. */
GPUSORT_API void gpusort_mpi_close(gpusort_mpi_group *group);

/* Why this thread's last failed call failed, with the rank at fault. After a collective call, all have the same text.
 */
GPUSORT_API const char *gpusort_mpi_error(void);

/* What the next two go through, as in gpusort.h. */
GPUSORT_API gpusort_status gpusort_mpi_scratch_bytes_sized(const gpusort_mpi_group *group, const gpusort_job *job,
                                                           size_t job_bytes, size_t *bytes);
GPUSORT_API gpusort_status gpusort_mpi_sort_sized(gpusort_mpi_group *group, const gpusort_job *job, size_t job_bytes,
                                                  int *result);

/* The scratch that this rank needs for its job. Not collective. */
static inline gpusort_status gpusort_mpi_scratch_bytes(const gpusort_mpi_group *group, const gpusort_job *job,
                                                       size_t *bytes)
{
    return gpusort_mpi_scratch_bytes_sized(group, job, sizeof *job, bytes);
}

/* Collective: gpusort_sort across the group. Each rank's job describes its own items, and may have none. The jobs must
 * agree in the type, the order and the widths of values and indices. An index is a position in the whole input. A job
 * cannot have segments, rows, a device count, or both values and indices.
 *
 * Every rank gets the same status, but `*result` may differ between ranks and inputs. Work that follows in the job's
 * stream sees the output. The call waits for that stream, so it cannot be captured in a graph. A failure of MPI, or of
 * NCCL in the exchange, ends the MPI job. */
static inline gpusort_status gpusort_mpi_sort(gpusort_mpi_group *group, const gpusort_job *job, int *result)
{
    return gpusort_mpi_sort_sized(group, job, sizeof *job, result);
}

/* This rank's part in the group's last sort. A later version only appends fields. */
typedef struct {
    gpusort_mpi_engine engine; /* never GPUSORT_MPI_AUTO */
    unsigned collectives;      /* MPI's, from the first check to the last */
    uint64_t bytes_sent;       /* of items, to other ranks */
} gpusort_mpi_report;

GPUSORT_API const gpusort_mpi_report *gpusort_mpi_last_sort(const gpusort_mpi_group *group);

/* Has `observer` called as each phase of a sort begins, with "local sort", "plan", "exchange" or "merge". All ranks
 * go through the same phases. NULL stands for no observer. */
GPUSORT_API void gpusort_mpi_observe(gpusort_mpi_group *group, void (*observer)(void *context, const char *phase),
                                     void *context);

#ifdef __cplusplus
}
#endif
#endif
