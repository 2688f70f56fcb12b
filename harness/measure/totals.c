/* Runs the kernels of verify_kernel.cu on a fixture's arrays. */
#include "harness/measure/totals.h"

#include <stdlib.h>

/* The NaNs of the earlier chunks raise the rank of each NaN in a later one. */
nan_chunk join_nan_chunks(const nan_chunk *chunks, size_t count)
{
    nan_chunk all = {0, 0, 0};
    for (size_t i = 0; i < count; i++) {
        all.weighted_hashes += chunks[i].weighted_hashes + 2 * all.nans * chunks[i].hashes;
        all.hashes += chunks[i].hashes;
        all.nans += chunks[i].nans;
    }
    return all;
}

static nan_chunk nan_totals(fixture *self, const gpusort_job *job, int buffer, const char *doing)
{
    const size_t count = nan_chunk_count(job);
    if (count == 0)
        return (nan_chunk){0, 0, 0};
    nan_chunk *chunks = resize(NULL, count, sizeof *chunks);
    hash_nan_chunks(&self->device->queue, self->nan_chunks, job, buffer);
    gpu_read(self->device, chunks, self->nan_chunks, count * sizeof *chunks, doing);
    const nan_chunk all = join_nan_chunks(chunks, count);
    free(chunks);
    return all;
}

static array_totals read_totals(fixture *self, const gpusort_job *job, int buffer, expected_order expected,
                                const char *doing)
{
    array_totals found;
    verify_items(&self->device->queue, self->totals, job, buffer, expected);
    gpu_read(self->device, &found, self->totals, sizeof found, doing);
    found.nans = nan_totals(self, job, buffer, doing);
    return found;
}

array_totals output_totals(fixture *self, const gpusort_job *job, int buffer, expected_order expected,
                           const char *doing)
{
    gpusort_job plain = *job;
    plain.count = self->spec.count;
    plain.offsets = self->offsets;
    return read_totals(self, &plain, buffer, expected, doing);
}

array_totals input_totals(fixture *self, const gpusort_job *job, const char *doing)
{
    gpusort_job unsorted = *job;
    unsorted.keys[0] = input_arrays(job).keys;
    unsorted.values[0] = input_arrays(job).values;
    unsorted.indices = NULL;
    return output_totals(self, &unsorted, 0, EXPECT_ANY_ORDER, doing);
}

uint64_t digest_of_array(fixture *self, void *array, size_t bytes, const char *doing)
{
    const size_t spare = bytes % sizeof(uint32_t);
    const gpusort_job words = {.keys = {array}, .count = bytes / sizeof(uint32_t)};
    const uint64_t digest = read_totals(self, &words, 0, EXPECT_ANY_ORDER, doing).digest;
    if (spare == 0)
        return digest;
    const gpusort_job rest = {.keys = {(char *)array + bytes - spare}, .count = spare, .type = GPUSORT_U8};
    return 3 * digest + read_totals(self, &rest, 0, EXPECT_ANY_ORDER, doing).digest;
}

uint64_t digest_of_kept_input(fixture *self, const char *doing)
{
    const array_list arrays = arrays_of(&self->job);
    uint64_t digest = 0;
    for (const job_array *array = arrays.items; self->job.input_keys && array < arrays.items + arrays.count; array++)
        if (array->is_input)
            digest = 3 * digest + digest_of_array(self, *array->start, array->bytes, doing);
    return digest;
}
