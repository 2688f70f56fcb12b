/* The ranks that sort together, and the host memory that a sort needs. */
#pragma once

#include "distributed/kernels/runs.h"
#include "distributed/verdict.h"

enum {
    /* Messages in flight each way. Several keep a link busy while one waits for its peer or its copy. */
    MESSAGE_SLOTS = 8,
    /* MPI counts bytes in an int. */
    LARGEST_MESSAGE_BYTES = 1 << 30,
    /* At 25 GB/s this takes 80 microseconds, several times what it costs to start a copy or a message. */
    PINNED_MESSAGE_BYTES = 2 << 20,
    /* Two passes of merging. Modelled: a third would cost more than sorting afresh. */
    MOST_MERGED_RANKS = MERGE_WAYS * MERGE_WAYS,
};

/* What a rank tells the others of its job. The last fields must agree. */
typedef struct {
    uint64_t count;
    uint32_t can_shorten; /* its indices */
    uint32_t type, descending, nans, skip_low_bits, skip_high_bits, value_bytes, index_bytes;
} job_outline;

/* The search for the point in the sorted order where a rank's output starts. */
typedef struct {
    key_window window; /* this rank's keys that may still lie on either side */
    uint64_t missing;  /* how many keys of all ranks' windows lie before the point; at 0 the search is over */
    size_t row;        /* of its window's positions, in this round */
    /* Once the window is small, the host has its keys, of which the first is at `first_listed`. */
    bool is_listed;
    uint64_t first_listed, listed[WINDOW_DIGITS];
} splitter;

struct gpusort_mpi_group {
    MPI_Comm comm;
    int rank, ranks;
    void *nccl; /* an ncclComm_t */
    size_t message_bytes;
    int most_merged_ranks;
    gpusort_mpi_report report;
    void (*observer)(void *, const char *);
    void *observer_context;

    /* The group and its arrays are one block of pinned memory, so a sort allocates nothing. Each has an entry for
     * every rank, and those of starts one more. */
    job_outline *outlines;
    uint64_t *input_starts;                 /* of each rank's items in the whole input */
    uint64_t *send_starts, *receive_starts; /* of the run for each rank, and of the run from it */
    splitter *splitters;
    key_window *windows;
    uint64_t *positions, *totals; /* WINDOW_DIGITS for each */
    char *pinned_messages;        /* 2 MESSAGE_SLOTS of them, for GPUSORT_MPI_PINNED */
};

/* The communicator, for a collective that the report counts. */
static inline MPI_Comm counted(gpusort_mpi_group *group)
{
    group->report.collectives++;
    return group->comm;
}

/* Whether no rank can receive too many runs to merge. */
static inline bool always_merges(const gpusort_mpi_group *group)
{
    return group->ranks <= group->most_merged_ranks;
}
