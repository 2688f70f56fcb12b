/* As numpy.lexsort does: each column, gathered into the order so far, gives a stable argsort that refines that order.
 */
#include "harness/commands/sort_by_columns.h"

#include "harness/keyfiles/columns.h"
#include "harness/keyfiles/key_file.h"
#include "harness/measure/verify.h"

enum { INDEX_BYTES = sizeof(uint64_t) };

grid_cell column_cell(const grid_cell *cell, unsigned column)
{
    const item_dtype dtype = cell->spec.input->dtype;
    grid_cell made = *cell;
    made.spec.type = column_type(dtype, column);
    made.spec.index_bytes = INDEX_BYTES;
    made.spec.buffers = BUFFERS_NO_KEYS;
    made.spec.result = GPUSORT_ANY;
    made.spec.nans = GPUSORT_NANS_SIGN;
    if (column + 1 == column_count(dtype))
        made.spec.descending = cell->spec.nans == GPUSORT_NANS_FIRST;
    return made;
}

void require_memory_for_columns(gpu *device, const grid_cell *cell)
{
    /* Column 0 is the widest. Beside its fixture are the order, and two arrays that can each hold the items. */
    const grid_cell widest = column_cell(cell, 0);
    require_memory_for_file(device, &widest, INDEX_BYTES + 2 * (size_t)cell->spec.input->dtype.bytes);
}

static void gather(gpu *device, void *to, const void *from, size_t item_bytes, const void *indices,
                   const sort_case *spec)
{
    const gpusort_status status =
        gpusort_gather(to, from, item_bytes, indices, INDEX_BYTES, spec->count, job_of(spec, NULL).row_length,
                       device->queue.stream, &device->queue.error);
    gpu_wait(device, "gathering");
    if (status != GPUSORT_OK)
        die(EXIT_WRONG_OR_FAILED, "the gather failed: %s; nothing was written", gpusort_status_text(status));
}

/* Before column 0 there is no order. `spare` holds the column, and then the new order. */
static void refine_order(gpu *device, const grid_cell *whole, unsigned column, void *order, void *spare, uint32_t seed)
{
    const grid_cell cell = column_cell(whole, column);
    const sort_case *spec = &cell.spec;
    const algorithm_ref algorithm = cell.algorithms.items[0];
    fixture sorter;
    fixture_open(&sorter, device, &cell, seed);
    void *keys = input_arrays(&sorter.job).keys;
    upload_column(spec->input, device, column ? spare : keys, column);
    if (column)
        gather(device, keys, spare, gpusort_key_bytes(spec->type), order, spec);
    fixture_load(&sorter, seed);
    if (!verify_output(&sorter, algorithm, fixture_sort(&sorter, algorithm)))
        die(EXIT_WRONG_OR_FAILED, "nothing was written");
    if (column)
        gather(device, spare, order, INDEX_BYTES, sorter.job.indices, spec);
    device_copy(&device->queue, order, column ? spare : sorter.job.indices, spec->count * INDEX_BYTES);
    gpu_wait(device, "gathering");
    fixture_close(&sorter);
}

item_arrays sort_by_columns(gpu *device, const grid_cell *cell, uint32_t seed)
{
    const key_file *file = cell->spec.input;
    const size_t bytes = file->count * file->dtype.bytes;
    const item_arrays sorted = {.keys = device_allocate(&device->queue, bytes),
                                .indices = device_allocate(&device->queue, file->count * INDEX_BYTES)};
    void *spare = device_allocate(&device->queue, bytes);
    gpu_wait(device, "allocating memory");
    for (unsigned column = 0; column < column_count(file->dtype); column++)
        refine_order(device, cell, column, sorted.indices, spare, seed);
    upload_keys(file, device, spare, file->count);
    gather(device, sorted.keys, spare, file->dtype.bytes, sorted.indices, &cell->spec);
    device_release(spare);
    return sorted;
}
