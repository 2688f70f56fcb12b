/* The command line. */
#pragma once

#include "harness/cases/axes.h"

typedef enum {
    COMMAND_LIST,
    COMMAND_BENCH,
    COMMAND_CHECK,
    COMMAND_GEN,
    COMMAND_SORT,
    COMMAND_PROBE,
    COMMAND_HELP,
    COMMAND_VERSION,
} command;

typedef struct {
    uint64_t samples; /* 0: until the mean has converged */
    uint64_t warmup;
    uint64_t limit_ms; /* of sampling, for each algorithm in a cell */
    bool same_seed, no_passes, transfers, warm_cache, graph;
} timing_options;

typedef const char *word;
typedef LIST(word) word_list;

typedef struct {
    command command;
    axes grid;
    timing_options timing;
    const char *out; /* bench's folder, or the file to write */
    const char *index_out, *offsets;
    uint64_t max_count; /* of the sizes that check chooses itself; 0 for the default */
    const char *baseline_name;
    algorithm_ref baseline; /* NULL for CUB */
    const char *engine;     /* of sortbench-mpi */
    bool resume, keep_input;
    word_list inputs, plugins, algorithm_lists;
    int argc;
    char **argv;
} options;

extern const char usage_text[];

/* Touches no file. The caller frees the options, whatever the outcome. */
bool parse_options(options *parsed, int argc, char **argv, message *error);
/* Reads --algo and --baseline, which may name the sorts of plug-ins, and so must wait until those are loaded. */
bool resolve_algorithms(options *parsed, message *error);
void free_options(options *parsed);
