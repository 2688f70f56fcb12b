/* Opens and closes a group: chooses its engine, and allocates its host memory. */
#include "distributed/exchange.h"

#include "device/host.h"
#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

static bool mpi_reads_device_memory(void)
{
    int is_aware = 0;
#if defined MPIX_CUDA_AWARE_SUPPORT /* Open MPI */
    is_aware = MPIX_Query_cuda_support();
#elif defined MPIX_GPU_SUPPORT_CUDA /* MPICH */
    MPIX_GPU_query_support(MPIX_GPU_SUPPORT_CUDA, &is_aware);
#endif
    return is_aware || device_is_emulated;
}

static bool on_every_rank(MPI_Comm comm, int holds)
{
    MPI_Allreduce(MPI_IN_PLACE, &holds, 1, MPI_INT, MPI_LAND, comm);
    return holds;
}

static gpusort_mpi_engine best_engine(MPI_Comm comm)
{
    if (on_every_rank(comm, nccl_engine.open != NULL) && on_every_rank(comm, nccl_engine.has_own_gpu(comm)))
        return GPUSORT_MPI_NCCL;
    return on_every_rank(comm, mpi_reads_device_memory()) ? GPUSORT_MPI_DIRECT : GPUSORT_MPI_PINNED;
}

static void check_engine(MPI_Comm comm, gpusort_mpi_engine engine, verdict *outcome)
{
    int of_first = (int)engine;
    MPI_Bcast(&of_first, 1, MPI_INT, 0, comm);
    if ((unsigned)engine > GPUSORT_MPI_PINNED || of_first != (int)engine)
        fail(outcome, GPUSORT_BAD_ARGUMENT, "the engine is out of range, or is not the one that rank 0 asks for");
    if (engine == GPUSORT_MPI_NCCL && !nccl_engine.open)
        fail(outcome, GPUSORT_UNSUPPORTED, "this build has no NCCL; choose another engine");
}

/* Returns the size of the block that starts with the group. */
static size_t lay_out(gpusort_mpi_group *self, void *block)
{
    const size_t ranks = (size_t)self->ranks;
    const bool is_pinned = self->report.engine == GPUSORT_MPI_PINNED && ranks > 1;
    scratch_arena arena = {(uintptr_t)block, 0};
    arena_take(&arena, sizeof *self);
    self->outlines = ARENA_ARRAY(&arena, job_outline, ranks);
    self->input_starts = ARENA_ARRAY(&arena, uint64_t, ranks + 1);
    self->send_starts = ARENA_ARRAY(&arena, uint64_t, ranks + 1);
    self->receive_starts = ARENA_ARRAY(&arena, uint64_t, ranks + 1);
    self->splitters = ARENA_ARRAY(&arena, splitter, ranks);
    self->windows = ARENA_ARRAY(&arena, key_window, ranks);
    self->positions = ARENA_ARRAY(&arena, uint64_t, ranks * WINDOW_DIGITS);
    self->totals = ARENA_ARRAY(&arena, uint64_t, ranks * WINDOW_DIGITS);
    self->pinned_messages = arena_take(&arena, is_pinned ? 2 * MESSAGE_SLOTS * PINNED_MESSAGE_BYTES : 0);
    self->message_bytes = is_pinned ? PINNED_MESSAGE_BYTES : LARGEST_MESSAGE_BYTES;
    return arena.used;
}

static gpusort_mpi_group *create(MPI_Comm comm, gpusort_mpi_engine engine, verdict *outcome)
{
    gpusort_mpi_group draft = {.comm = comm, .most_merged_ranks = MOST_MERGED_RANKS};
    MPI_Comm_rank(comm, &draft.rank);
    MPI_Comm_size(comm, &draft.ranks);
    draft.report.engine = engine == GPUSORT_MPI_AUTO ? best_engine(comm) : engine;
    device_queue queue = {0};
    gpusort_mpi_group *group = device_allocate_pinned(&queue, lay_out(&draft, NULL));
    fail_if_queue_did(outcome, &queue);
    const bool needs_nccl = draft.report.engine == GPUSORT_MPI_NCCL && draft.ranks > 1;
    if (!agree(comm, outcome) || (needs_nccl && !nccl_engine.open(&draft, outcome))) {
        device_release_pinned(group);
        return NULL;
    }
    lay_out(&draft, group);
    *group = draft;
    return group;
}

gpusort_status gpusort_mpi_open(MPI_Comm ranks, gpusort_mpi_engine engine, gpusort_mpi_group **group)
{
    verdict outcome = {0};
    if (group)
        *group = NULL;
    else
        fail(&outcome, GPUSORT_BAD_ARGUMENT, "the pointer for the group is null");

    /* A copy keeps our messages apart from the caller's. */
    MPI_Comm comm;
    if (ranks == MPI_COMM_NULL || MPI_Comm_dup(ranks, &comm) != MPI_SUCCESS) {
        fail(&outcome, GPUSORT_BAD_ARGUMENT, "the communicator is null, or MPI cannot duplicate it");
        return announce(&outcome);
    }
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_ARE_FATAL);
    check_engine(comm, engine, &outcome);
    if (!agree(comm, &outcome) || !group || !(*group = create(comm, engine, &outcome)))
        MPI_Comm_free(&comm);
    return announce(&outcome);
}

void gpusort_mpi_close(gpusort_mpi_group *group)
{
    if (!group)
        return;
    if (group->nccl)
        nccl_engine.close(group);
    MPI_Comm_free(&group->comm);
    device_release_pinned(group);
}

const gpusort_mpi_report *gpusort_mpi_last_sort(const gpusort_mpi_group *group)
{
    return &group->report;
}

void gpusort_mpi_observe(gpusort_mpi_group *group, void (*observer)(void *, const char *), void *context)
{
    group->observer = observer;
    group->observer_context = context;
}
