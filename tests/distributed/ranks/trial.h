/* One sort across ranks, which is compared with a plain host sort. Every rank draws the same numbers and knows the
 * whole input. Criterion forks its tests, which MPI's ranks cannot do, so these are a program that pytest launches. */
#pragma once

#include "distributed/group.h"
#include "tests/oracle.h"

enum { MOST_RANKS = 16 };

/* Ends the MPI job unless the condition holds. */
#define EXPECT(condition) expect(condition, #condition, __FILE__, __LINE__)
void expect(bool holds, const char *condition, const char *file, int line);

typedef struct {
    gpusort_job kind; /* without pointers; its count is the whole input's */
    buffer_plan plan;
    size_t starts[MOST_RANKS + 1];
    uint64_t *keys;
} trial;

/* This rank's job, in arrays of their exact sizes. */
gpusort_job upload_slice(const trial *self, const gpusort_mpi_group *group);
void release_job(const gpusort_job *job);
void expect_input_kept(const trial *self, const gpusort_mpi_group *group, const gpusort_job *job);
void expect_sorted_across(const trial *self, gpusort_mpi_group *group);

/* What has really gone through MPI, by its profiling interface. */
extern struct mpi_traffic {
    unsigned collectives;
    size_t bytes_sent, largest_message;
} traffic;

/* The tests. */
void sort_random_jobs(gpusort_mpi_group *group, const gpusort_algorithm *algorithm, uint64_t *state, unsigned jobs,
                      size_t most_keys);
void refuse_bad_jobs(gpusort_mpi_group *group);
void survive_bad_local_sorts(gpusort_mpi_group *group);
void budget_memory_and_indices(gpusort_mpi_group *group);
