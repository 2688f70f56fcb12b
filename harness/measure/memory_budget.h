/* How much device memory a cell needs. */
#pragma once

#include "harness/cases/grid.h"
#include "harness/support/gpu.h"

size_t scratch_of(gpusort_job job, const gpusort_algorithm *algorithm);
/* Enough for any of the cell's algorithms, and for the reference sort. */
size_t scratch_of_cell(const grid_cell *cell, gpusort_job job);

/* Keys alone under a bit range, and values of random bytes, carry no positions by which to check stability. They are
 * compared with a reference instead: an argsort of the same keys, which is verified in turn. */
bool needs_reference(const sort_case *spec);
sort_case reference_case(const sort_case *spec);
/* Its job, with the segments' number, the scratch and the stream of the case's own. */
gpusort_job reference_job(const sort_case *spec, gpusort_job own);

/* All but the scratch. */
double bytes_of_arrays(const grid_cell *cell);
bool cell_fits(const grid_cell *cell, size_t available);
/* Ends the program, before any work is done, if a cell does not fit in the device's memory. */
void require_memory(gpu *device, const cell_list *cells);
/* The same for sorting a whole file, with `other_bytes` more for each key. It names the largest file that fits. */
void require_memory_for_file(gpu *device, const grid_cell *cell, size_t other_bytes);
/* Ends the program after an allocation for `spec` has failed all the same. `available` is from before it. */
_Noreturn void fail_allocation(const gpu *device, const sort_case *spec, size_t available);
