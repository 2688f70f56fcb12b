/* The three formats of key files: raw, NumPy's .npy and SOSD. */
#pragma once

#include "harness/sort_case.h"

typedef enum { FORMAT_RAW, FORMAT_NPY, FORMAT_SOSD } key_format;

/* Goes by the ending of the name, in any letter case. */
key_format format_of_path(const char *path);

/* Whether a file of this name can hold the type. */
bool path_suits_type(const char *path, gpusort_type type, problem *trouble);

enum { LONGEST_WRITTEN_HEADER = 128 };

/* Returns the length of the header that goes before `count` little-endian keys. */
size_t make_key_header(char header[LONGEST_WRITTEN_HEADER], key_format format, gpusort_type type, uint64_t count);
