/* Starts and ends the ranks, and holds their collectives. */
#include "distributed/program/ranks.h"

#include "harness/support/error.h"
#include "harness/support/list.h"
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

rank_world world;

static const struct {
    const char *option, *text;
} engines[] = {[GPUSORT_MPI_AUTO] = {"auto", ""},
               [GPUSORT_MPI_NCCL] = {"nccl", "NCCL"},
               [GPUSORT_MPI_DIRECT] = {"direct", "direct MPI"},
               [GPUSORT_MPI_PINNED] = {"pinned", "pinned MPI"}};

/* Once one rank has left with a failure, the launcher terminates the others, which are leaving too. */
static void leave_mpi(void)
{
    signal(SIGTERM, SIG_IGN);
    MPI_Finalize();
}

/* `status` is 0 on a rank that is well. The lowest failed rank speaks for all. */
static void meet_with(int status, const char *cause)
{
    int speaker = status ? world.rank : INT_MAX;
    MPI_Allreduce(MPI_IN_PLACE, &speaker, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    if (speaker == INT_MAX)
        return;
    divert_messages(world.rank != speaker, NULL);
    if (speaker == 0)
        note("%s", cause);
    else
        note("rank %d: %s", speaker, cause);
    MPI_Bcast(&status, 1, MPI_INT, speaker, MPI_COMM_WORLD);
    leave_mpi();
    exit(status);
}

void meet(void)
{
    meet_with(0, "");
}

void start_ranks(int *argc, char ***argv)
{
    int provided;
    MPI_Init_thread(argc, argv, MPI_THREAD_FUNNELED, &provided); /* CUDA and the emulator start threads */
    MPI_Comm_rank(MPI_COMM_WORLD, &world.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world.count);
    divert_messages(world.rank > 0, meet_with);
    if (world.rank > 0) /* or each would say that it was terminated */
        signal(SIGTERM, SIG_DFL);
}

static gpusort_mpi_engine parse_engine(const char *name)
{
    for (size_t i = 0; i < LENGTH_OF(engines); i++)
        if (!name || strcasecmp(name, engines[i].option) == 0)
            return (gpusort_mpi_engine)i;
    die(EXIT_BAD_INPUT, "--engine '%.80s': write auto, nccl, direct or pinned", name);
}

void open_devices(const char *engine)
{
    const gpusort_mpi_engine chosen = parse_engine(engine);
    meet();
    MPI_Comm host;
    int place, neighbours;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Comm_rank(host, &place);
    MPI_Comm_size(host, &neighbours);
    device_choose(place);
    gpu_open(&world.device);

    /* A launcher may show each rank only its own GPU, so those who share one are told by its UUID. */
    meet();
    const device_info *own = &world.device.info;
    for (int i = 0; i < neighbours; i++) {
        device_info other = *own;
        MPI_Bcast(other.uuid, sizeof other.uuid, MPI_BYTE, i, host);
        world.device_sharers += memcmp(other.uuid, own->uuid, sizeof other.uuid) == 0;
    }
    MPI_Comm_free(&host);
    const gpusort_status status = gpusort_mpi_open(MPI_COMM_WORLD, chosen, &world.group);
    if (status != GPUSORT_OK)
        die(status == GPUSORT_DEVICE_ERROR ? EXIT_WRONG_OR_FAILED : EXIT_BAD_INPUT, "%s", gpusort_mpi_error());
}

int end_ranks(int status)
{
    copy_from_rank_0(&status, sizeof status);
    gpusort_mpi_close(world.group);
    device_close(&world.device.queue);
    leave_mpi();
    return status;
}

const char *engine_text(void)
{
    return world.count == 1 ? "no exchange" : engines[gpusort_mpi_last_sort(world.group)->engine].text;
}

void copy_from_rank_0(void *bytes, size_t count)
{
    meet();
    MPI_Bcast(bytes, (int)count, MPI_BYTE, 0, MPI_COMM_WORLD);
}

void sum_over_ranks(uint64_t *numbers, int count)
{
    meet();
    MPI_Allreduce(MPI_IN_PLACE, numbers, count, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
}

void most_over_ranks(double *numbers, int count)
{
    meet();
    MPI_Allreduce(MPI_IN_PLACE, numbers, count, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
}

void *gather_from_ranks(const void *bytes, size_t count)
{
    void *all = resize(NULL, (size_t)world.count, count);
    meet();
    MPI_Allgather(bytes, (int)count, MPI_BYTE, all, (int)count, MPI_BYTE, MPI_COMM_WORLD);
    return all;
}
