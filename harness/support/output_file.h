/* Writes a file so that a failure or an interruption never leaves half of it. */
#pragma once

#include "device/base.h"

/* A file that takes its name only when it is complete. Until then it has none, or on some file systems a passing one.
 */
typedef struct {
    int descriptor;
    const char *name; /* as the user gave it */
    char *path, *temporary_path;
    bool in_place; /* a descriptor, pipe or device, which is written as it is */
} output_file;

/* Whether two names, which need not exist yet, lead to the same file or pipe. */
bool is_same_destination(const char *a, const char *b);

/* "-" is standard output, and a symbolic link stands for its target. These end the program on failure, leaving any
 * earlier file of that name whole. */
void output_open(output_file *self, const char *path);
void output_write(output_file *self, const void *bytes, size_t count);
/* Once this has returned, the file is safe on disk and only its name is missing. */
void output_flush(output_file *self);
/* Gives the file its passing name now, so that other processes can open it. NULL for one that is written in place. */
const char *output_name_partial(output_file *self);
void output_commit(output_file *self);
