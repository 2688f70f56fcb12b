/* Reads a key file's bytes and items into host memory. These end the program on failure. */
#pragma once

#include "harness/keyfiles/key_header.h"

_Noreturn void refuse_file(const char *path, const char *cause);
void read_bytes(const key_file *file, char *to, uint64_t at, size_t bytes);
/* Items `first` on, in C order and the host's byte order. */
void read_items(const key_file *file, void *to, size_t first, size_t count);
/* Adds to each time, as `nat_is_greatest` calls for. */
void shift_times(void *times, size_t count, const key_file *file, int step);
