/* What a program does before its command: it guards the process, reads the command line, and loads plug-ins and the
 * headers of key files. */
#include "harness/cases/grid.h"
#include "harness/cases/input_files.h"
#include "harness/cases/plugin.h"
#include "harness/commands/commands.h"
#include "harness/results/run_json.h"
#include "harness/support/signals.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

/* The next file to be opened would take a closed stream's number, and receive what is printed. Writes to these fail. */
static void plug_closed_streams(void)
{
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            open("/dev/null", O_RDONLY);
}

void guard_process(void)
{
    plug_closed_streams();
    install_signal_handlers();
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size then reads as a full disk */
}

void read_command_line(options *given, int argc, char **argv)
{
    message error;
    if (!parse_options(given, argc, argv, &error))
        die(EXIT_BAD_INPUT, "%s", error.text);
    for (size_t i = 0; i < given->plugins.count; i++)
        load_plugin(given->plugins.items[i]);
    open_input_files(given);
    if (!resolve_algorithms(given, &error) || !check_grid_size(&given->grid, &error))
        die(EXIT_BAD_INPUT, "%s", error.text);
}

void print_version(void)
{
    printf("sortbench %s\ncommit: %s\nbuild: %s\nresult format: %d\n", version_text().text,
           *build_commit ? build_commit : "unknown", build_flags, RESULT_FORMAT_VERSION);
}
