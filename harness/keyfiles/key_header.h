/* What a key file holds. */
#pragma once

#include "algorithms/gpusort_plugin.h"
#include "harness/keyfiles/dtype.h"

enum { MOST_AXES = 64 }; /* as in NumPy */

typedef struct {
    unsigned axes;
    uint64_t lengths[MOST_AXES];
} array_shape;

/* A file of keys whose header has been read. Its keys are numbered in C order, where the last axis varies fastest. */
typedef struct {
    const char *path;
    int descriptor;
    gpusort_type type; /* unless the dtype has none, and is sorted by columns */
    item_dtype dtype;
    array_shape shape;
    uint64_t count, start;              /* `start` is in bytes */
    uint64_t row_length;                /* that of the last axis, or 0 if all keys are in one row */
    bool fortran_order;                 /* it is stored with the first axis varying fastest, which makes a difference */
    bool is_flattened;                  /* it counts as one row, and is written so, whatever its shape */
    bool nat_is_greatest;               /* times are 1 less on the device, so that NaT wraps round from the least */
    bool has_namesake;                  /* another input of the run, in another folder */
    uint64_t digest;                    /* of the keys; only bench takes it */
    uint64_t first_offset, last_offset; /* in a file of offsets */
} key_file;

static inline array_shape flat_shape(uint64_t count)
{
    return (array_shape){1, {count}};
}
