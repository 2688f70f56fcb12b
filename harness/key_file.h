/* Moves keys between files and the device, a piece at a time, so that the host never holds them all. */
#pragma once

#include "harness/files.h"
#include "harness/gpu.h"
#include "harness/key_format.h"

/* Opens `path` for keys of the type, or ends the program. */
void open_key_output(output_file *file, const char *path, gpusort_type type);
/* Writes the header that `path` calls for, then the keys. The caller commits the file. */
void write_keys(output_file *file, const char *path, gpu *device, const void *keys, gpusort_type type, size_t count);
