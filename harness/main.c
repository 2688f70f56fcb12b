#include "harness/commands.h"

#include <signal.h>
#include <stdio.h>

static int run(options *given)
{
    switch (given->command) {
    case COMMAND_LIST: return run_list();
    case COMMAND_BENCH: return run_bench(given);
    case COMMAND_CHECK: return run_check(given);
    case COMMAND_GEN: return run_gen(given);
    default: return fputs(usage_text, stdout) < 0;
    }
}

int main(int argc, char **argv)
{
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size then reads as a full disk */
    options given;
    problem trouble;
    if (!parse_options(&given, argc, argv, &trouble))
        die(EXIT_BAD_INPUT, "%s", trouble.text);
    const int status = run(&given);
    free_axes(&given.grid);
    return status;
}
