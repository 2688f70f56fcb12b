/* Complex numbers and long doubles have no key type. Each is cut into columns that do, so that stable sorts by column
 * 0, 1 and so on leave the items in NumPy's order. */
#pragma once

#include "harness/keyfiles/dtype.h"

/* 0 for a dtype that has a key type. The last column tells which parts are NaN: it is 0 for none, and rises in the
 * order in which NumPy puts them behind the numbers. */
unsigned column_count(item_dtype dtype);
gpusort_type column_type(item_dtype dtype, unsigned column);
/* The items are in the host's byte order. */
void extract_column(void *keys, const void *items, size_t count, item_dtype dtype, unsigned column);
