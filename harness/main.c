#include "harness/commands.h"
#include "harness/key_file.h"
#include "harness/last_words.h"
#include "harness/plugin.h"

#include <signal.h>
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
    default: return fputs(usage_text, stdout) < 0;
    }
}

int main(int argc, char **argv)
{
    prepare_last_words();
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size then reads as a full disk */
    options given;
    problem trouble;
    if (!parse_options(&given, argc, argv, &trouble))
        die(EXIT_BAD_INPUT, "%s", trouble.text);
    for (size_t i = 0; i < given.plugins.count; i++)
        load_plugin(given.plugins.items[i]);
    if (!resolve_algorithms(&given, &trouble))
        die(EXIT_BAD_INPUT, "%s", trouble.text);
    key_file input;
    if (given.input) {
        axes *grid = &given.grid;
        const gpusort_type asked = grid->types.count ? (gpusort_type)grid->types.items[0] : GPUSORT_U32;
        open_key_file(&input, given.input, asked, grid->types.count > 0);
        grid->input = &input;
        if (grid->counts.count == 0)
            APPEND(grid->counts, input.count);
    }
    const int status = run(&given);
    free_options(&given);
    return status;
}
