/* The program's entry: reads the command line, and runs one of commands/.
 *
 * Each folder uses only those after it: commands, measure, results, cases, keyfiles, support. */
#include "harness/commands/commands.h"

#include <stdio.h>

static int run(options *given)
{
    switch (given->command) {
    case COMMAND_LIST: return run_list();
    case COMMAND_BENCH: return run_bench(given);
    case COMMAND_CHECK: return run_check(given);
    case COMMAND_GEN: return run_gen(given);
    case COMMAND_SORT: return run_sort(given);
    case COMMAND_PROBE: return run_probe(given);
    case COMMAND_HELP: fputs(usage_text, stdout); break;
    case COMMAND_VERSION: print_version(); break;
    }
    return 0;
}

int main(int argc, char **argv)
{
    guard_process();
    options given;
    read_command_line(&given, argc, argv);
    if (given.engine)
        die(EXIT_BAD_INPUT, "--engine is only for sortbench-mpi; leave it out");
    const int status = run(&given);
    free_options(&given);
    require_stdout_written();
    return status;
}
