/* The header of NumPy's .npy format, versions 1 to 3, for numeric arrays of any shape. */
#pragma once

#include "harness/keyfiles/key_header.h"

enum { LONGEST_WRITTEN_HEADER = 2048 }; /* a length takes at most 22 bytes of it */

bool has_npy_magic(const char *head, size_t head_bytes);
/* Sets all that the header tells: from the type to `fortran_order`. */
bool parse_npy_header(key_file *file, const char *head, size_t head_bytes, message *error);
/* For an array in C order. Returns the header's length. */
size_t make_npy_header(char header[LONGEST_WRITTEN_HEADER], item_dtype dtype, const array_shape *shape);
