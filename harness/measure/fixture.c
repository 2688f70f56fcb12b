/* Allocates a case's buffers, fills them with its input, and calls the library. */
#include "harness/measure/fixture.h"

#include "algorithms/baselines/baselines.h"
#include "harness/cases/plugin.h"
#include "harness/keyfiles/key_file.h"
#include "harness/measure/totals.h"
#include "harness/support/signals.h"
#include "prng/words.h"
#include <stdlib.h>

static void *allocate(fixture *self, size_t bytes, size_t available)
{
    void *memory = device_allocate(&self->device->queue, bytes);
    if (self->device->queue.error)
        fail_allocation(self->device, &self->spec, available);
    return memory;
}

static void *upload(fixture *self, const void *from, size_t bytes, size_t available)
{
    void *on_device = allocate(self, bytes, available);
    device_copy(&self->device->queue, on_device, from, bytes);
    gpu_wait(self->device, "uploading offsets and counts");
    return on_device;
}

/* The offsets in the case's width: `count` of them, from number `first` on, in steps of 1 or -1. */
static void *upload_some_offsets(fixture *self, size_t first, size_t step, size_t count, size_t available)
{
    const unsigned bytes = offset_bytes(&self->spec);
    void *picked = resize(NULL, count, bytes);
    for (size_t i = 0; i < count; i++)
        store_word(picked, i, bytes, self->host_offsets[first + i * step]);
    void *on_device = upload(self, picked, count * bytes, available);
    free(picked);
    return on_device;
}

static void upload_offsets(fixture *self, uint32_t seed, size_t available)
{
    const sort_case *spec = &self->spec;
    gpusort_job *job = &self->job;
    if (spec->offsets) {
        self->host_offsets = read_offsets(spec->offsets, spec->count);
    } else {
        job->segments = generate_offsets(NULL, spec->segments, spec->count, seed);
        self->host_offsets = resize(NULL, job->segments + 1, sizeof *self->host_offsets);
        generate_offsets(self->host_offsets, spec->segments, spec->count, seed);
    }
    set_host_offsets(self->host_offsets);
    const size_t segments = job->segments;
    self->offsets = upload(self, self->host_offsets, (segments + 1) * sizeof *self->offsets, available);
    /* Separate starts and ends list the segments from last to first, so that a sort must read both. */
    void *starts = job->segment_ends ? upload_some_offsets(self, segments - 1, SIZE_MAX, segments, available)
                                     : upload_some_offsets(self, 0, 1, segments + 1, available);
    if (job->segment_ends)
        job->segment_ends = upload_some_offsets(self, segments, SIZE_MAX, segments, available);
    job->offsets = job->offsets ? starts : NULL;
    job->offsets32 = job->offsets32 ? starts : NULL;
}

void fixture_open(fixture *self, gpu *device, const grid_cell *cell, uint32_t seed)
{
    const sort_case *spec = &cell->spec;
    device_queue *queue = &device->queue;
    *self = (fixture){.device = device,
                      .spec = *spec,
                      .label = sized_label(spec),
                      .job = job_of(spec, NULL),
                      .brings_keys = cell->brings_keys};
    gpusort_job *job = &self->job;
    set_current_case(self->label.text);
    const size_t available = gpu_free_bytes(device);
    const array_list arrays = arrays_of(job);
    for (size_t i = 0; i < arrays.count; i++) /* a NULL pointer would make an empty job one of another kind */
        *arrays.items[i].start = allocate(self, GREATER(arrays.items[i].bytes, 1), available);
    if (needs_reference(spec))
        self->positions = allocate(self, GREATER(spec->count, 1) * reference_case(spec).index_bytes, available);
    if (has_offsets(spec))
        upload_offsets(self, seed, available);
    if (spec->capacity) /* either width reads the low bytes */
        job->device_count = upload(self, &(uint64_t){spec->count}, job->count_bytes, available);
    if (spec->input && !cell->brings_keys) {
        self->file_keys = allocate(self, spec->count * gpusort_key_bytes(spec->type), available);
        upload_keys(spec->input, device, self->file_keys, spec->count);
    }
    job->stream = queue->stream;
    job->scratch_bytes = scratch_of_cell(cell, *job);
    job->scratch = allocate(self, job->scratch_bytes, available);
    self->totals = allocate(self, sizeof *self->totals, available);
    self->nan_chunks = allocate(self, nan_chunk_count(job) * sizeof *self->nan_chunks, available);
    device_fill(queue, job->scratch, POISON, job->scratch_bytes);
    gpu_wait(device, "allocating memory");
}

void fixture_close(fixture *self)
{
    const gpusort_job *job = &self->job;
    const array_list arrays = arrays_of(&self->job);
    for (size_t i = 0; i < arrays.count; i++)
        device_release(*arrays.items[i].start);
    const void *const others[] = {job->scratch,  job->offsets,    job->offsets32,  job->segment_ends, job->device_count,
                                  self->offsets, self->positions, self->file_keys, self->totals,      self->nan_chunks};
    for (size_t i = 0; i < LENGTH_OF(others); i++)
        device_release((void *)others[i]);
    set_host_offsets(NULL);
    free(self->host_offsets);
    set_current_case(NULL);
}

static void make_keys(fixture *self, void *keys, uint32_t seed)
{
    const sort_case *spec = &self->spec;
    device_queue *queue = &self->device->queue;
    const input_recipe recipe = {spec->dist, spec->type, seed, spec->count};
    if (!spec->input)
        generate_keys(queue, keys, recipe);
    else if (spec->shuffled)
        shuffle_keys(queue, keys, self->file_keys, recipe);
    else
        device_copy(queue, keys, self->file_keys, spec->count * gpusort_key_bytes(spec->type));
}

void fixture_make_input(fixture *self, uint32_t seed)
{
    const gpusort_job *job = &self->job;
    const item_arrays input = input_arrays(job);
    const size_t key_bytes = gpusort_key_bytes(job->type), count = self->spec.count;
    device_queue *queue = &self->device->queue;
    self->job.seed = seed; /* so that the sample's path can be repeated */
    if (!self->brings_keys)
        make_keys(self, input.keys, seed);
    /* Behind a count on the device lie more such keys, which show if a sort takes them in. */
    generate_keys(queue, (char *)input.keys + count * key_bytes,
                  (input_recipe){self->spec.dist, job->type, ~seed, job->count - count});
    generate_values(queue, input.values, job->value_bytes, job->count);
}

void fixture_poison(fixture *self)
{
    const array_list arrays = arrays_of(&self->job);
    for (const job_array *array = arrays.items; array < arrays.items + arrays.count; array++)
        if (!array->is_input)
            device_fill(&self->device->queue, *array->start, POISON, array->bytes);
}

/* A sort need not write a separate output where there is no segment, so that starts as the input. */
static void fill_gaps(fixture *self, const gpusort_job *job)
{
    device_queue *queue = &self->device->queue;
    const size_t count = self->spec.count;
    if (!has_gaps(&self->spec))
        return;
    if (job->input_keys && job->keys[0])
        device_copy(queue, job->keys[0], job->input_keys, count * gpusort_key_bytes(job->type));
    if (job->input_values)
        device_copy(queue, job->values[0], job->input_values, count * job->value_bytes);
    generate_values(queue, job->indices, job->index_bytes, count);
}

/* The totals that the case's output has in the order of a verified argsort. It leaves the input as it is. */
static array_totals reference_totals(fixture *self)
{
    const char *const doing = "the reference sort";
    gpusort_job job = reference_job(&self->spec, self->job);
    job.input_keys = input_arrays(&self->job).keys;
    job.indices = self->positions;
    job.offsets = self->offsets;
    fill_gaps(self, &job);
    const gpusort_status status = gpusort_sort(&job, NULL);
    const array_totals input = input_totals(self, &job, doing);
    job.input_values = input_arrays(&self->job).values;
    job.value_bytes = self->job.value_bytes;
    const array_totals output = output_totals(self, &job, 0, EXPECT_STABLE, doing);
    if (status != GPUSORT_OK)
        die(EXIT_WRONG_OR_FAILED, "the reference sort of %s failed: %s", self->label.text, gpusort_status_text(status));
    if (output.inversions || output.multiset != input.multiset)
        die(EXIT_WRONG_OR_FAILED, "the reference sort of %s is itself wrong", self->label.text);
    return output;
}

void fixture_load(fixture *self, uint32_t seed)
{
    const char *const doing = "making the input";
    fixture_poison(self); /* or a sort that does nothing would find the last sort's output there */
    fixture_make_input(self, seed);
    fill_gaps(self, &self->job);
    /* The seed fixes the input. Were it ever to differ, its output would fail against these totals. */
    if (!self->has_input_totals || seed != self->seed) {
        self->input = input_totals(self, &self->job, doing);
        self->kept_digest = digest_of_kept_input(self, doing);
        if (self->positions)
            self->reference = reference_totals(self);
    }
    self->seed = seed;
    self->has_input_totals = true;
    gpu_wait(self->device, doing); /* so that every sort starts alike */
}

gpusort_job fixture_job(const fixture *self, const gpusort_algorithm *algorithm)
{
    gpusort_job job = self->job;
    job.algorithm = algorithm;
    /* Only the end of the scratch, so that a sort which uses more than it asked for leaves the allocation. */
    const size_t asked = scratch_of(job, algorithm);
    job.scratch_bytes = LESSER(asked, self->job.scratch_bytes);
    job.scratch = job.scratch_bytes ? (char *)job.scratch + (self->job.scratch_bytes - job.scratch_bytes) : NULL;
    return job;
}

static const char *failure_text(const gpusort_algorithm *algorithm, gpusort_status status, int error)
{
    if (status == GPUSORT_NO_SCRATCH || status == GPUSORT_SHORT_SCRATCH)
        return "it asks for more scratch than it first did; scratch_bytes must depend on the job alone";
    if (status != GPUSORT_DEVICE_ERROR)
        return gpusort_status_text(status);
    return plugin_of(algorithm) ? plugin_failure() : device_error_text(error);
}

int fixture_enqueue(fixture *self, const gpusort_algorithm *algorithm)
{
    gpusort_job job = fixture_job(self, algorithm);
    int buffer = 0, error = 0;
    job.device_error = &error;
    const gpusort_status status = gpusort_sort(&job, &buffer);
    if (status == GPUSORT_OK)
        return buffer;
    note("%s failed on %s: %s", algorithm->name, self->label.text, failure_text(algorithm, status, error));
    device_clear_error();
    return SORT_FAILED;
}

int fixture_sort(fixture *self, const gpusort_algorithm *algorithm)
{
    if (!plugin_of(algorithm))
        return fixture_enqueue(self, algorithm);
    gpu_wait(self->device, "making the input");
    const int buffer = fixture_enqueue(self, algorithm);
    device_wait_for_all(&self->device->queue);
    return buffer;
}

const char *fixture_path(fixture *self, const gpusort_algorithm *algorithm)
{
    gpusort_job job = fixture_job(self, algorithm);
    job.device_error = &self->device->queue.error;
    const char *path = "";
    const gpusort_status status = gpusort_path(&job, &path);
    gpu_wait(self->device, "reading the path");
    return status == GPUSORT_OK ? path : "";
}
