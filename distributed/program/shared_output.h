/* A key file that all ranks write at once, and that takes its name only when it is whole. These are collective. */
#pragma once

#include "harness/keyfiles/key_file.h"

/* A program has at most two. */
void open_shared_output(output_file *file, const char *path, item_dtype dtype);
/* `whole` describes the file, and this rank has its items from `first` on. They are on disk when it returns. */
void write_slice(output_file *file, const key_file *whole, const void *items, size_t first, size_t count);
void commit_shared_output(output_file *file);
