/* Sorts a file whose dtype has no key type, by one verified argsort for each of its columns. */
#pragma once

#include "harness/measure/fixture.h"

/* The cell that sorts by one column. `cell`, here and below, is that of the whole file; its `nans` is last or first. */
grid_cell column_cell(const grid_cell *cell, unsigned column);
void require_memory_for_columns(gpu *device, const grid_cell *cell);

/* Returns the sorted items as the keys, and their 64-bit indices. The caller releases both. */
item_arrays sort_by_columns(gpu *device, const grid_cell *cell, uint32_t seed);
