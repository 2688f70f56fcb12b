/* Moves keys between files and the device, a piece at a time, so that the host never holds them all. */
#pragma once

#include "harness/keyfiles/key_format.h"
#include "harness/support/gpu.h"
#include "harness/support/output_file.h"

/* The file that is read for `path`, where "-" is standard input. NULL stays NULL. */
const char *input_name(const char *path);

/* Reads the header, or ends the program. The file stays open. */
void open_key_file(key_file *file, const char *path, gpusort_type type, type_source source);
/* Of the keys alone, so it is the same in any format, shape and byte order. */
uint64_t digest_keys(const key_file *file);
/* Uploads the file's first `count` keys. */
void upload_keys(const key_file *file, gpu *device, void *keys, size_t count);
void upload_key_slice(const key_file *file, gpu *device, void *keys, size_t first, size_t count);
/* Uploads one column of all its items, for a dtype that has columns. */
void upload_column(const key_file *file, gpu *device, void *keys, unsigned column);

/* Opens a file of integers: u64, unless it tells otherwise. Ends the program if it holds none. */
void open_offsets(key_file *file, const char *path);
/* The caller frees them. Ends the program if they fall or pass `key_count`. */
uint64_t *read_offsets(const key_file *file, size_t key_count);

/* Opens `path` for items of the dtype, or ends the program. */
void open_array_output(output_file *file, const char *path, item_dtype dtype);
/* Writes the header that the file's name calls for, then the items, with the dtype, shape and count of `like`. The
 * caller commits the file. */
void write_array(output_file *file, gpu *device, const void *items, const key_file *like);
/* The same without the header. */
void write_items(output_file *file, gpu *device, const void *items, const key_file *like);
