/* The program's ranks: their devices, the library's group, and how they end together.
 *
 * A rank may call `die` anywhere outside the library. It then waits in `meet`, where the others learn of it, and all
 * exit with its status. So `meet` must come before every other collective, as it does in those below. */
#pragma once

#include "distributed/gpusort_mpi.h"
#include "harness/support/gpu.h"

typedef struct {
    int rank, count;
    gpu device;
    int device_sharers; /* the ranks on this one's device, itself included */
    gpusort_mpi_group *group;
} rank_world;

extern rank_world world;

/* Starts MPI. From then on only rank 0 prints notes. */
void start_ranks(int *argc, char ***argv);
/* Gives the ranks of a host its GPUs in turn, and opens the group. `engine` is as on the command line, or NULL. */
void open_devices(const char *engine);
/* Returns rank 0's status. */
int end_ranks(int status);

const char *engine_text(void);

/* A barrier, at which the program ends if any rank has failed. */
void meet(void);
void copy_from_rank_0(void *bytes, size_t count);
void sum_over_ranks(uint64_t *numbers, int count);
void most_over_ranks(double *numbers, int count);
/* The caller frees the array, which has every rank's bytes. */
void *gather_from_ranks(const void *bytes, size_t count);
