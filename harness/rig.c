#include "harness/rig.h"

#include "harness/key_file.h"
#include "harness/last_words.h"
#include "harness/plugin.h"
#include <inttypes.h>
#include <stdlib.h>

static void *allocate(rig *self, size_t bytes, size_t available)
{
    void *memory = device_allocate(&self->device->queue, bytes);
    if (self->device->queue.error)
        fail_allocation(self->device, &self->subject, available);
    return memory;
}

static void upload_offsets(rig *self, uint32_t seed, size_t available)
{
    const sort_case *subject = &self->subject;
    uint64_t *offsets;
    if (subject->offsets) {
        offsets = read_offsets(subject->offsets, subject->count);
    } else {
        self->job.segments = generate_offsets(NULL, subject->segments, subject->count, seed);
        offsets = resize(NULL, self->job.segments + 1, sizeof *offsets);
        generate_offsets(offsets, subject->segments, subject->count, seed);
    }
    const size_t bytes = (self->job.segments + 1) * sizeof *offsets;
    void *on_device = allocate(self, bytes, available);
    device_copy(&self->device->queue, on_device, offsets, bytes);
    gpu_wait(self->device, "uploading offsets");
    self->job.offsets = on_device;
    free(offsets);
}

void rig_open(rig *self, gpu *device, const grid_cell *cell, uint32_t seed)
{
    const sort_case *subject = &cell->subject;
    const size_t position_bytes = reference_case(subject).value_bytes - subject->value_bytes;
    device_queue *queue = &device->queue;
    *self = (rig){.device = device, .subject = *subject, .label = sized_label(subject), .job = job_of(subject, NULL)};
    set_current_case(self->label.text);
    const size_t available = gpu_free_bytes(device);
    for (int i = 0; i < 2; i++) {
        self->job.keys[i] = allocate(self, subject->count * gpusort_key_bytes(subject->type), available);
        self->job.values[i] = allocate(self, subject->count * subject->value_bytes, available);
        self->positions[i] = allocate(self, subject->count * position_bytes, available);
    }
    if (subject->segments.kind || subject->offsets)
        upload_offsets(self, seed, available);
    if (subject->input) {
        self->file_keys = allocate(self, subject->count * gpusort_key_bytes(subject->type), available);
        upload_keys(subject->input, device, self->file_keys, subject->count);
    }
    self->job.stream = queue->stream;
    self->job.scratch_bytes = scratch_of_cell(cell, self->job);
    self->job.scratch = allocate(self, self->job.scratch_bytes, available);
    self->totals = allocate(self, sizeof *self->totals, available);
    device_fill(queue, self->job.scratch, JUNK, self->job.scratch_bytes);
    gpu_wait(device, "allocating memory");
}

void rig_close(rig *self)
{
    for (int i = 0; i < 2; i++) {
        device_release(self->job.keys[i]);
        device_release(self->job.values[i]);
        device_release(self->positions[i]);
    }
    device_release(self->job.scratch);
    device_release((void *)self->job.offsets);
    device_release(self->file_keys);
    device_release(self->totals);
    set_current_case(NULL);
}

survey rig_survey(rig *self, const gpusort_job *job, int buffer, survey_order expected, const char *doing)
{
    survey found;
    survey_items(&self->device->queue, self->totals, job, buffer, expected);
    gpu_read(self->device, &found, self->totals, sizeof found, doing);
    return found;
}

void rig_make_input(rig *self, uint32_t seed)
{
    const gpusort_job *job = &self->job;
    device_queue *queue = &self->device->queue;
    const input_recipe recipe = {self->subject.dist, job->type, seed, job->count};
    if (!self->subject.input)
        generate_keys(queue, job->keys[0], recipe);
    else if (self->subject.shuffled)
        shuffle_keys(queue, job->keys[0], self->file_keys, recipe);
    else
        device_copy(queue, job->keys[0], self->file_keys, job->count * gpusort_key_bytes(job->type));
    generate_values(queue, job->values[0], job->value_bytes, job->count);
}

void rig_load(rig *self, uint32_t seed)
{
    const gpusort_job *job = &self->job;
    device_queue *queue = &self->device->queue;
    if (seed != self->seed)
        self->is_surveyed = self->has_reference = false;
    self->seed = seed;
    /* Or a sort that does nothing would find the last sort's output there. */
    device_fill(queue, job->keys[1], JUNK, job->count * gpusort_key_bytes(job->type));
    device_fill(queue, job->values[1], JUNK, job->count * job->value_bytes);
    rig_make_input(self, seed);
    /* The seed fixes the input. Were it ever to differ, its output would fail against this survey. */
    if (!self->is_surveyed)
        self->input = rig_survey(self, job, 0, SURVEY_ANY_ORDER, "making the input");
    self->is_surveyed = true;
    gpu_wait(self->device, "making the input"); /* so that every sort starts alike */
}

gpusort_job rig_job(const rig *self, const gpusort_algorithm *algorithm)
{
    gpusort_job job = self->job;
    job.algorithm = algorithm;
    /* Only the end of the scratch, so that a sort which uses more than it asked for leaves the allocation. */
    const size_t asked = scratch_of(job, algorithm);
    job.scratch_bytes = LESSER(asked, self->job.scratch_bytes);
    job.scratch = job.scratch_bytes ? (char *)job.scratch + (self->job.scratch_bytes - job.scratch_bytes) : NULL;
    return job;
}

static const char *failure_text(const gpusort_algorithm *algorithm, gpusort_status status)
{
    if (status == GPUSORT_NO_SCRATCH || status == GPUSORT_SHORT_SCRATCH)
        return "it asks for more scratch than it first did; scratch_bytes must depend on the job alone";
    if (status != GPUSORT_DEVICE_ERROR)
        return gpusort_status_text(status);
    return plugin_of(algorithm) ? plugin_failure() : device_last_error_text();
}

int rig_enqueue(rig *self, const gpusort_algorithm *algorithm)
{
    const gpusort_job job = rig_job(self, algorithm);
    int buffer = 0;
    const gpusort_status status = gpusort_sort(&job, &buffer);
    if (status == GPUSORT_OK)
        return buffer;
    note("%s failed on %s: %s", algorithm->name, self->label.text, failure_text(algorithm, status));
    return SORT_FAILED;
}

int rig_sort(rig *self, const gpusort_algorithm *algorithm)
{
    if (!plugin_of(algorithm))
        return rig_enqueue(self, algorithm);
    gpu_wait(self->device, "making the input");
    const int buffer = rig_enqueue(self, algorithm);
    device_wait_for_all(&self->device->queue);
    return buffer;
}

static uint64_t read_word(rig *self, const void *words, size_t index, size_t bytes)
{
    uint64_t word = 0;
    gpu_read(self->device, &word, bytes ? (const char *)words + index * bytes : NULL, bytes, "verifying");
    return word;
}

static int by_position(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

static void list_faults(rig *self, survey *output, int buffer)
{
    const gpusort_job *job = &self->job;
    const size_t listed = LESSER(output->faults, LISTED_FAULTS), key_bytes = gpusort_key_bytes(job->type);
    qsort(output->fault_positions, listed, sizeof *output->fault_positions, by_position);
    for (size_t i = 0; i < listed; i++) {
        const size_t at = output->fault_positions[i];
        const uint64_t left = read_word(self, job->keys[buffer], at - 1, key_bytes);
        const uint64_t right = read_word(self, job->keys[buffer], at, key_bytes);
        if (job->value_bytes)
            note("  at %zu: key 0x%" PRIx64 " (value %" PRIu64 ") follows key 0x%" PRIx64 " (value %" PRIu64 ")", at,
                 right, read_word(self, job->values[buffer], at, job->value_bytes), left,
                 read_word(self, job->values[buffer], at - 1, job->value_bytes));
        else
            note("  at %zu: key 0x%" PRIx64 " follows key 0x%" PRIx64, at, right, left);
    }
}

static uint64_t reference_digest(rig *self)
{
    if (self->has_reference)
        return self->reference_digest;
    rig pairs = *self;
    pairs.subject = reference_case(&self->subject);
    pairs.job.value_bytes = pairs.subject.value_bytes;
    for (int i = 0; i < 2; i++) {
        pairs.job.values[i] = self->positions[i];
        pairs.positions[i] = NULL;
    }
    pairs.is_surveyed = false;
    rig_load(&pairs, self->seed);
    const int buffer = rig_sort(&pairs, gpusort_algorithm_at(0));
    const survey output = buffer == SORT_FAILED ? (survey){.faults = 1}
                                                : rig_survey(&pairs, &pairs.job, buffer, SURVEY_STABLE, "verifying");
    if (output.faults || output.multiset != pairs.input.multiset)
        die(EXIT_WRONG_OR_FAILED, "the reference sort of %s is itself wrong", case_label(&pairs.subject).text);
    self->has_reference = true;
    return self->reference_digest = output.digest;
}

bool rig_verify(rig *self, const gpusort_algorithm *algorithm, int buffer)
{
    const bool copies = algorithm->flags & GPUSORT_COPIES, stable = !(algorithm->flags & GPUSORT_UNSTABLE);
    if (buffer == SORT_FAILED) {
        gpu_wait(self->device, algorithm->name);
        return false;
    }
    survey output = rig_survey(self, &self->job, buffer,
                               copies   ? SURVEY_ANY_ORDER
                               : stable ? SURVEY_STABLE
                                        : SURVEY_SORTED,
                               algorithm->name);
    problem fault = {""};
    if (output.multiset != self->input.multiset)
        complain(&fault, "keys were lost, changed or parted from their values");
    else if (output.faults)
        complain(&fault, "%" PRIu64 " items are out of order", output.faults);
    else if (copies && output.digest != self->input.digest)
        complain(&fault, "the copy is in another order");
    else if (!copies && stable && self->positions[0] && output.digest != reference_digest(self))
        complain(&fault, "tied keys are not in their input order");
    else
        return true;
    note("WRONG RESULT from %s on %s, seed %" PRIu32 ": %s", algorithm->name, self->label.text, self->seed, fault.text);
    list_faults(self, &output, buffer);
    return false;
}
