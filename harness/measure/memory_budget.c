/* Adds up a cell's buffers and scratch, and explains a shortage of device memory. */
#include "harness/measure/memory_budget.h"

#include "algorithms/job.h"
#include "harness/measure/array_list.h"

size_t scratch_of(gpusort_job job, const gpusort_algorithm *algorithm)
{
    job.algorithm = algorithm;
    size_t bytes = 0;
    gpusort_scratch_bytes(&job, &bytes);
    return bytes;
}

bool needs_reference(const sort_case *spec)
{
    return has_random_values(spec) || (has_bit_range(spec) && !spec->value_bytes && !spec->index_bytes);
}

sort_case reference_case(const sort_case *spec)
{
    sort_case reference = *spec;
    reference.value_bytes = reference.capacity = 0;
    reference.index_bytes = spec->count >> 32 ? 8 : 4;
    reference.buffers = BUFFERS_NO_KEYS;
    reference.offset_type = OFFSETS_U64;
    reference.result = GPUSORT_ANY;
    return reference;
}

gpusort_job reference_job(const sort_case *spec, gpusort_job own)
{
    const sort_case reference = reference_case(spec);
    gpusort_job job = job_of(&reference, NULL);
    job.segments = own.segments;
    job.scratch = own.scratch;
    job.scratch_bytes = own.scratch_bytes;
    job.stream = own.stream;
    return job;
}

size_t scratch_of_cell(const grid_cell *cell, gpusort_job job)
{
    size_t most = needs_reference(&cell->spec) ? scratch_of(reference_job(&cell->spec, job), NULL) : 0;
    for (size_t i = 0; i < cell->algorithms.count; i++) {
        const size_t bytes = scratch_of(job, cell->algorithms.items[i]);
        most = GREATER(most, bytes);
    }
    return most;
}

double bytes_of_arrays(const grid_cell *cell)
{
    const sort_case *spec = &cell->spec;
    const size_t file_bytes = spec->input && !cell->brings_keys ? gpusort_key_bytes(spec->type) : 0;
    const size_t position_bytes = needs_reference(spec) ? reference_case(spec).index_bytes : 0;
    sort_case one_key = *spec; /* so that no product overflows */
    one_key.count = 1;
    gpusort_job job = job_of(&one_key, NULL);
    const array_list arrays = arrays_of(&job);
    size_t key_bytes = file_bytes + position_bytes;
    for (size_t i = 0; i < arrays.count; i++)
        key_bytes += arrays.items[i].bytes;
    /* The verifier's offsets, and the job's starts and ends. */
    const size_t segment_bytes = sizeof(uint64_t) + (job.segment_ends ? 2 : 1) * (size_t)offset_bytes(spec);
    return (double)spec->count * (double)key_bytes + (double)job_of(spec, NULL).segments * (double)segment_bytes;
}

static double bytes_of_cell(const grid_cell *cell, size_t available)
{
    const double arrays = bytes_of_arrays(cell);
    return arrays > (double)available ? arrays : arrays + (double)scratch_of_cell(cell, job_of(&cell->spec, NULL));
}

bool cell_fits(const grid_cell *cell, size_t available)
{
    return bytes_of_cell(cell, available) <= (double)available;
}

static const char *device_noun(const gpu *device)
{
    return device->info.emulated ? "emulator" : "GPU";
}

/* Scratch that is larger than the data is the cause, and not the count. */
static void refuse_excess_scratch(const gpu *device, const grid_cell *cell, size_t available)
{
    const double arrays = bytes_of_arrays(cell);
    for (size_t i = 0; arrays <= (double)available && i < cell->algorithms.count; i++) {
        const gpusort_algorithm *algorithm = cell->algorithms.items[i];
        const double scratch = (double)scratch_of(job_of(&cell->spec, NULL), algorithm);
        if (scratch > arrays && arrays + scratch > (double)available)
            die(EXIT_BAD_INPUT,
                "%s asks for %s of scratch for %s, and the %s has %s free; check its scratch_bytes, or leave it out",
                algorithm->name, bytes_text(scratch).text, sized_label(&cell->spec).text, device_noun(device),
                bytes_text((double)available).text);
    }
}

void require_memory(gpu *device, const cell_list *cells)
{
    const size_t available = device->free_at_start = gpu_free_bytes(device);
    for (size_t i = 0; i < cells->count; i++) {
        const grid_cell *cell = &cells->items[i];
        const double needed = bytes_of_cell(cell, available);
        if (needed <= (double)available)
            continue;
        refuse_excess_scratch(device, cell, available);
        grid_cell smaller = *cell;
        smaller.spec.count = (size_t)1 << (63 - __builtin_clzll(cell->spec.count | 1));
        while (smaller.spec.count && !cell_fits(&smaller, available))
            smaller.spec.count /= 2;
        die(EXIT_BAD_INPUT, "%s %s keys need %s, and the %s has %s free; the largest power of two that fits is --n %s",
            count_text(cell->spec.count).text, type_names[cell->spec.type], bytes_text(needed).text,
            device_noun(device), bytes_text((double)available).text, count_text(smaller.spec.count).text);
    }
}

static double bytes_of_prefix(grid_cell cell, size_t count, size_t other_bytes, size_t available)
{
    cell.spec.count = count;
    return bytes_of_cell(&cell, available) + (double)count * (double)other_bytes;
}

void require_memory_for_file(gpu *device, const grid_cell *cell, size_t other_bytes)
{
    const size_t available = device->free_at_start = gpu_free_bytes(device);
    const key_file *file = cell->spec.input;
    const double needed = bytes_of_prefix(*cell, file->count, other_bytes, available);
    if (needed <= (double)available)
        return;
    refuse_excess_scratch(device, cell, available);
    size_t fitting = 0;
    for (size_t step = (size_t)1 << 48; step > 0; step /= 2)
        if (fitting + step < file->count &&
            bytes_of_prefix(*cell, fitting + step, other_bytes, available) <= (double)available)
            fitting += step;
    die(EXIT_BAD_INPUT,
        "%s holds %s of keys, whose sort needs %s, and the %s has %s free; split it into files of at most %zu keys "
        "(%s)",
        file->path, bytes_text((double)file->count * file->dtype.bytes).text, bytes_text(needed).text,
        device_noun(device), bytes_text((double)available).text, fitting,
        bytes_text((double)fitting * file->dtype.bytes).text);
}

void fail_allocation(const gpu *device, const sort_case *spec, size_t available)
{
    message change = {""}, advice = {"close other programs or ask for fewer keys"};
    if (available < device->free_at_start)
        set_error(&change, "; its free memory has fallen from %s to %s during the run",
                  bytes_text((double)device->free_at_start).text, bytes_text((double)available).text);
    if (device->leaking_sort)
        set_error(&advice, "%s went while %s ran, so see that it frees what it allocates",
                  bytes_text((double)device->leaked_bytes).text, device->leaking_sort);
    die(EXIT_WRONG_OR_FAILED, "the %s cannot allocate memory for %s (%s)%s; %s", device_noun(device),
        sized_label(spec).text, device_error_text(device->queue.error), change.text, advice.text);
}
