/* Allocates a rank's buffers, fills them with its slice of the input, and calls the library. */
#include "distributed/program/share.h"

#include "harness/keyfiles/key_file.h"

size_t slice_start(size_t count, int rank)
{
    const size_t ranks = (size_t)world.count;
    return count / ranks * (size_t)rank + LESSER(count % ranks, (size_t)rank);
}

size_t rank_scratch_of(gpusort_job job, const gpusort_algorithm *algorithm)
{
    job.algorithm = algorithm;
    size_t bytes = 0;
    gpusort_mpi_scratch_bytes(world.group, &job, &bytes);
    return bytes;
}

void share_open(share *self, const grid_cell *cell)
{
    *self = (share){.whole = cell->spec, .first = slice_start(cell->spec.count, world.rank)};
    grid_cell slice = {.spec = cell->spec, .brings_keys = true};
    slice.spec.count = slice_start(cell->spec.count, world.rank + 1) - self->first;
    fixture *own = &self->own;
    fixture_open(own, &world.device, &slice, 0);
    own->label = sized_label(&self->whole);

    device_queue *queue = &world.device.queue;
    const size_t available = gpu_free_bytes(&world.device);
    for (size_t i = 0; i < cell->algorithms.count; i++) {
        const size_t bytes = rank_scratch_of(own->job, cell->algorithms.items[i]);
        own->job.scratch_bytes = GREATER(own->job.scratch_bytes, bytes);
    }
    own->job.scratch = device_allocate(queue, own->job.scratch_bytes);
    self->edge = device_allocate_pinned(queue, 4 * sizeof(uint64_t));
    if (cell->spec.input && !cell->brings_keys)
        own->file_keys = device_allocate(queue, slice.spec.count * gpusort_key_bytes(slice.spec.type));
    if (queue->error)
        fail_allocation(&world.device, &self->whole, available);
    if (own->file_keys)
        upload_key_slice(cell->spec.input, &world.device, own->file_keys, self->first, slice.spec.count);
    device_fill(queue, own->job.scratch, POISON, own->job.scratch_bytes);
}

void share_close(share *self)
{
    device_release_pinned(self->edge);
    fixture_close(&self->own);
}

void share_load(share *self, uint32_t seed)
{
    fixture *own = &self->own;
    const sort_case *whole = &self->whole;
    const item_arrays input = input_arrays(&own->job);
    const size_t count = own->job.count;
    device_queue *queue = &world.device.queue;
    own->seed = own->job.seed = seed;
    if (own->file_keys)
        device_copy(queue, input.keys, own->file_keys, count * gpusort_key_bytes(whole->type));
    else if (whole->input)
        upload_key_slice(whole->input, &world.device, input.keys, self->first, count);
    else
        generate_key_slice(queue, input.keys, (input_recipe){whole->dist, whole->type, seed, whole->count}, self->first,
                           count);
    generate_positions(queue, input.values, whole->value_bytes, self->first, count);
    take_input_totals(self);
    fixture_poison(own);
    gpu_wait(&world.device, "making the input");
}

int share_sort(share *self, const gpusort_algorithm *algorithm)
{
    gpusort_job job = self->own.job;
    job.algorithm = algorithm;
    int buffer = 0;
    if (gpusort_mpi_sort(world.group, &job, &buffer) == GPUSORT_OK)
        return buffer;
    note("%s failed on %s: %s", algorithm->name, self->own.label.text, gpusort_mpi_error());
    device_clear_error();
    return SORT_FAILED;
}
