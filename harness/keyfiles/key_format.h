/* The three formats of key files: raw, NumPy's .npy and SOSD. */
#pragma once

#include "harness/keyfiles/npy.h"

typedef enum { FORMAT_RAW, FORMAT_NPY, FORMAT_SOSD } key_format;

/* Goes by the ending of the name, in any letter case. */
key_format format_of_path(const char *path);

/* Whether a file of this name can hold such keys. */
bool path_suits_dtype(const char *path, item_dtype dtype, message *error);

/* Returns the length of the header that goes before keys of the dtype, shape and count that `like` has. */
size_t make_key_header(char header[LONGEST_WRITTEN_HEADER], key_format format, const key_file *like);

/* NumPy itself refuses a header of more than 10,000 bytes. */
enum { LONGEST_READ_HEADER = 10240 };

/* Where the type that the caller passes comes from. */
typedef enum {
    TYPE_UNKNOWN,    /* nowhere: the file must tell */
    TYPE_ASKED,      /* --type: a file that tells another is refused */
    TYPE_OF_OFFSETS, /* the rule for raw offsets: a file may tell another */
} type_source;

/* Fills in the type, dtype, shape, count and start of `file`, whose path is set, from its size and first bytes. On
 * entry `file->type` is the type from `source`. */
bool parse_key_header(key_file *file, const char *head, size_t head_bytes, uint64_t file_bytes, type_source source,
                      message *error);

/* Widens the integers of `file`, which lie at the start of `offsets`, and checks that they rise within `key_count`. */
bool parse_offsets(uint64_t *offsets, const key_file *file, size_t key_count, message *error);
