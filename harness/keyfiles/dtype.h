/* NumPy's numeric dtypes, and the library's key types that stand for them. */
#pragma once

#include "algorithms/gpusort.h"
#include "harness/support/error.h"
#include "harness/support/units.h"

/* Such as >M8[ns]. */
typedef struct {
    char kind; /* NumPy's letter: u, i, f, b (bool), M (datetime), m (timedelta), c (complex) or V, which is bf16 */
    unsigned bytes;
    bool big_endian;
    char unit[20]; /* of a time, with its brackets */
} item_dtype;

/* In the order of gpusort_type, then NULL. */
extern const char *const type_names[];

/* `text` is the `descr` of a .npy file, and ends at a quote. */
bool parse_dtype(item_dtype *dtype, const char *text, message *error);
short_text dtype_text(item_dtype dtype);

item_dtype dtype_of_type(gpusort_type type);
/* The type that has the items' order, with NaT as the least time. False if there is none. */
bool type_of_dtype(item_dtype dtype, gpusort_type *type);

bool is_integer(item_dtype dtype);
bool is_time(item_dtype dtype);

/* Between the dtype's byte order and the host's, which is little-endian. */
void swap_byte_order(void *items, size_t count, item_dtype dtype);
