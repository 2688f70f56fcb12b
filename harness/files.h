/* Writing files so that a failure or an interruption never leaves half of something. Failures set errno. */
#pragma once

#include "harness/problem.h"
#include <stdio.h>

/* The caller frees the text. */
PRINTF_LIKE(1) char *format_text(const char *format, ...);

/* Like mkdir -p. */
bool make_folders(char *path);

typedef struct {
    FILE *stream;
    char *text;
    size_t bytes;
} text_buffer;

FILE *open_text(text_buffer *buffer);
/* The caller frees the text. */
char *close_text(text_buffer *buffer);

bool write_all(int descriptor, const char *bytes, size_t count);

/* A file that takes its name only when it is complete. Until then it has none, or on some file systems a passing one.
 */
typedef struct {
    int descriptor;
    char *path, *draft_path;
    bool in_place; /* a pipe or a device, which cannot be replaced */
} output_file;

/* These end the program on failure, leaving any earlier file of that name whole. */
void output_open(output_file *self, const char *path);
void output_write(output_file *self, const void *bytes, size_t count);
/* Once this has returned, the file is safe on disk and only its name is missing. */
void output_flush(output_file *self);
void output_commit(output_file *self);
