/* The command line. */
#pragma once

#include "harness/axes.h"

typedef enum { COMMAND_LIST, COMMAND_BENCH, COMMAND_CHECK, COMMAND_GEN, COMMAND_SORT, COMMAND_HELP } command;

typedef struct {
    unsigned samples; /* 0: until the mean has settled */
    unsigned warmup;
    bool same_seed, no_passes, transfers, warm_cache;
} timing_options;

typedef struct {
    command command;
    axes grid;
    timing_options timing;
    const char *out; /* bench's folder, or the file to write */
    const char *input, *index_out, *offsets;
    int argc;
    char **argv;
} options;

extern const char usage_text[];

/* The caller frees `parsed->grid`, whatever the outcome. */
bool parse_options(options *parsed, int argc, char **argv, problem *trouble);
