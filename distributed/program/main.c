/* sortbench-mpi: bench, check and sort across MPI ranks, on the harness's options, files and verifier. */
#include "distributed/program/cells.h"
#include "distributed/program/commands.h"
#include "harness/commands/commands.h"
#include "harness/support/digest.h"
#include <stdio.h>
#include <stdlib.h>

static const char rank_usage[] =
    "usage: mpirun -n RANKS sortbench-mpi bench [AXES] [TIMING]   verify, time, and write CSV files\n"
    "       mpirun -n RANKS sortbench-mpi check [AXES]            verify only; with no axes, edge cases\n"
    "       mpirun -n RANKS sortbench-mpi sort  [AXES] IN OUT [--index-out FILE]\n"
    "\n"
    "  --engine NAME     what carries the items: auto (default), nccl, direct (CUDA-aware MPI),\n"
    "                    pinned (MPI through host buffers)\n"
    "  --algo NAME       each rank's local sort; default: auto, and in bench and check cub too\n"
    "  --n SIZE          the keys of all ranks together\n"
    "\n"
    "The other axes and timing options are those of sortbench --help, less segments, --capacity,\n"
    "--shuffle, --graph and --transfers.\n";

/* Ranks with other options or files would wait for each other for ever, or sort slices that do not belong together. */
static void require_same_work(const options *given)
{
    uint64_t own = 0;
    for (int i = 1; i < given->argc; i++)
        own = digest_text(own, given->argv[i]);
    for (size_t i = 0; i < given->grid.inputs.count; i++) {
        const key_file *file = &given->grid.inputs.items[i];
        own = digest_bytes(digest_text(own, dtype_text(file->dtype).text), &file->count, sizeof file->count);
    }
    uint64_t of_rank_0 = own;
    copy_from_rank_0(&of_rank_0, sizeof of_rank_0);
    if (own != of_rank_0)
        die(EXIT_BAD_INPUT, "its options or its input files are not those of rank 0; give every rank the same");
}

static int run(options *given)
{
    const command asked = given->command;
    if (asked == COMMAND_HELP || asked == COMMAND_VERSION) {
        if (world.rank == 0 && asked == COMMAND_HELP)
            fputs(rank_usage, stdout);
        else if (world.rank == 0)
            print_version();
        return EXIT_SUCCESS;
    }
    if (asked != COMMAND_BENCH && asked != COMMAND_CHECK && asked != COMMAND_SORT)
        die(EXIT_BAD_INPUT, "the commands across ranks are bench, check and sort; use sortbench for the others");
    open_devices(given->engine);
    survey_memory();
    return asked == COMMAND_BENCH   ? bench_on_ranks(given)
           : asked == COMMAND_CHECK ? check_on_ranks(given)
                                    : sort_on_ranks(given);
}

int main(int argc, char **argv)
{
    guard_process();
    start_ranks(&argc, &argv);
    options given;
    read_command_line(&given, argc, argv);
    require_same_work(&given);
    const int status = run(&given);
    free_options(&given);
    require_stdout_written();
    return end_ranks(status);
}
