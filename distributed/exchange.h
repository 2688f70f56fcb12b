/* The exchange, in which each rank sends every other its run, and the engines that carry it. */
#pragma once

#include "distributed/group.h"

/* Follows the group's plan, on an idle stream. The received runs lie in the order of their ranks. After a device error
 * it still sends and receives every message, so that no rank is left waiting. */
void exchange_runs(gpusort_mpi_group *group, device_queue *queue, const gpusort_job *job, run_arrays to,
                   run_arrays from);

/* For engines. */

typedef struct {
    int peer;
    char *memory; /* on the device */
    size_t bytes;
} run_message;

/* The messages that a rank sends, or those that it receives. Each rank starts with its neighbour, so that they do not
 * all send to one at once. Both ends of a message reach it at the same distance, array and byte. */
typedef struct {
    const gpusort_mpi_group *group;
    bool sends;
    char *arrays[2];
    size_t item_bytes[2];
    int distance, array;
    size_t bytes_done;
} message_list;

bool next_message(message_list *list, run_message *message);

void exchange_by_mpi(gpusort_mpi_group *group, device_queue *queue, message_list sends, message_list receives);

/* All are collective. */
typedef struct {
    bool (*has_own_gpu)(MPI_Comm comm);
    bool (*open)(gpusort_mpi_group *group, verdict *outcome); /* the ranks agree on the outcome */
    void (*exchange)(gpusort_mpi_group *group, device_queue *queue, message_list sends, message_list receives);
    void (*close)(gpusort_mpi_group *group);
} nccl_methods;

/* They are NULL in a build without NCCL. */
extern const nccl_methods nccl_engine;
