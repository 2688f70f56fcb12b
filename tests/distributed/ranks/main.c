/* mpirun -n RANKS sortbench-mpi-tests JOBS MOST_KEYS SEED ALGORITHM
 *
 * Sorts that many random jobs on the first 1, 2, ... RANKS ranks with each engine that works here, and tries faults. */
#include "tests/distributed/ranks/trial.h"

#include "device/host.h"
#include <stdio.h>
#include <stdlib.h>

static void test_group(MPI_Comm comm, gpusort_mpi_engine engine, char **words)
{
    gpusort_mpi_group *group;
    const gpusort_status status = gpusort_mpi_open(comm, engine, &group);
    expect(status == GPUSORT_OK, gpusort_mpi_error(), __FILE__, __LINE__);
    uint64_t state = strtoull(words[3], NULL, 10) * 1000 + (uint64_t)group->ranks * 10 + engine;
    sort_random_jobs(group, gpusort_find(words[4]), &state, (unsigned)strtoul(words[1], NULL, 10),
                     strtoull(words[2], NULL, 10));
    if (group->ranks == 3 && engine == GPUSORT_MPI_AUTO) {
        refuse_bad_jobs(group);
        survive_bad_local_sorts(group);
        budget_memory_and_indices(group);
    }
    if (group->rank == 0)
        printf("passed on %d ranks with engine %d\n", group->ranks, gpusort_mpi_last_sort(group)->engine);
    gpusort_mpi_close(group);
}

int main(int argc, char **argv)
{
    int rank, ranks, provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    EXPECT(argc == 5 && ranks <= MOST_RANKS);
    device_choose(rank);
    /* From the most, so that a rank that is done has left. */
    for (int used = ranks; used > rank; used--) {
        MPI_Group all, first;
        MPI_Comm comm;
        MPI_Comm_group(MPI_COMM_WORLD, &all);
        MPI_Group_range_incl(all, 1, (int[][3]){{0, used - 1, 1}}, &first);
        MPI_Comm_create_group(MPI_COMM_WORLD, first, used, &comm);
        test_group(comm, GPUSORT_MPI_AUTO, argv);
        test_group(comm, GPUSORT_MPI_PINNED, argv);
        MPI_Comm_free(&comm);
        MPI_Group_free(&first);
        MPI_Group_free(&all);
    }
    MPI_Finalize();
    return EXIT_SUCCESS;
}
