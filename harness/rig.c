#include "harness/rig.h"

#include "algorithms/job.h"
#include "harness/key_file.h"
#include "harness/plugin.h"
#include <inttypes.h>
#include <stdlib.h>

enum { JUNK = 0xA5 };

size_t scratch_of(gpusort_job job, const gpusort_algorithm *algorithm)
{
    job.algorithm = algorithm;
    size_t bytes = 0;
    gpusort_scratch_bytes(&job, &bytes);
    return bytes;
}

/* Keys alone under a bit range carry no values by which to check stability. They are compared with a reference
 * instead: the same keys sorted with values, and verified in turn. */
static sort_case reference_case(const sort_case *subject)
{
    const gpusort_job job = job_of(subject, NULL);
    sort_case reference = *subject;
    if (!subject->value_bytes && job_has_bit_range(&job))
        reference.value_bytes = subject->count >> 32 ? 8 : 4;
    return reference;
}

static size_t scratch_of_cell(const grid_cell *cell, gpusort_job job)
{
    gpusort_job reference = job;
    reference.value_bytes = reference_case(&cell->subject).value_bytes;
    size_t most = reference.value_bytes == job.value_bytes ? 0 : scratch_of(reference, NULL);
    for (size_t i = 0; i < cell->algorithms.count; i++) {
        const size_t bytes = scratch_of(job, cell->algorithms.items[i]);
        most = GREATER(most, bytes);
    }
    return most;
}

static double bytes_of_cell(const grid_cell *cell, size_t available)
{
    const gpusort_job job = job_of(&cell->subject, NULL);
    const size_t key_copies = cell->subject.input ? 3 : 2;
    const size_t item_bytes = key_copies * gpusort_key_bytes(job.type) + 2 * reference_case(&cell->subject).value_bytes;
    const double arrays = (double)job.count * (double)item_bytes + (double)job.segments * sizeof(uint64_t);
    return arrays > (double)available ? arrays : arrays + (double)scratch_of_cell(cell, job);
}

void require_room(gpu *device, const cell_list *cells)
{
    const size_t available = device_free_bytes(&device->queue);
    gpu_wait(device, "reporting its free memory");
    for (size_t i = 0; i < cells->count; i++) {
        const grid_cell *cell = &cells->items[i];
        const double needed = bytes_of_cell(cell, available);
        if (needed <= (double)available)
            continue;
        grid_cell smaller = *cell;
        smaller.subject.count = (size_t)1 << (63 - __builtin_clzll(cell->subject.count | 1));
        while (smaller.subject.count && bytes_of_cell(&smaller, available) > (double)available)
            smaller.subject.count /= 2;
        die(EXIT_BAD_INPUT, "%s %s keys need %s, and the %s has %s free; the largest power of two that fits is --n %s",
            count_text(cell->subject.count).text, type_names[cell->subject.type], bytes_text(needed).text,
            device->info.emulated ? "emulator" : "GPU", bytes_text((double)available).text,
            count_text(smaller.subject.count).text);
    }
}

static void upload_offsets(rig *self, uint32_t seed)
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
    void *on_device = device_allocate(&self->device->queue, bytes);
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
    *self = (rig){.device = device, .subject = *subject, .job = job_of(subject, NULL)};
    for (int i = 0; i < 2; i++) {
        self->job.keys[i] = device_allocate(queue, subject->count * gpusort_key_bytes(subject->type));
        self->job.values[i] = device_allocate(queue, subject->count * subject->value_bytes);
        self->positions[i] = device_allocate(queue, subject->count * position_bytes);
    }
    if (subject->segments.kind || subject->offsets)
        upload_offsets(self, seed);
    if (subject->input) {
        self->file_keys = device_allocate(queue, subject->count * gpusort_key_bytes(subject->type));
        upload_keys(subject->input, device, self->file_keys, subject->count);
    }
    self->job.stream = queue->stream;
    self->job.scratch_bytes = scratch_of_cell(cell, self->job);
    self->job.scratch = device_allocate(queue, self->job.scratch_bytes);
    self->totals = device_allocate(queue, sizeof *self->totals);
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
}

static survey take_survey(rig *self, int buffer, survey_order expected, const char *doing)
{
    survey found;
    survey_items(&self->device->queue, self->totals, &self->job, buffer, expected);
    gpu_read(self->device, &found, self->totals, sizeof found, doing);
    return found;
}

void rig_load(rig *self, uint32_t seed)
{
    const gpusort_job *job = &self->job;
    device_queue *queue = &self->device->queue;
    self->has_reference &= seed == self->seed;
    self->seed = seed;
    /* Or a sort that does nothing would find the last sort's output there. */
    device_fill(queue, job->keys[1], JUNK, job->count * gpusort_key_bytes(job->type));
    device_fill(queue, job->values[1], JUNK, job->count * job->value_bytes);
    const input_recipe recipe = {self->subject.dist, job->type, seed, job->count};
    if (!self->subject.input)
        generate_keys(queue, job->keys[0], recipe);
    else if (self->subject.shuffled)
        shuffle_keys(queue, job->keys[0], self->file_keys, recipe);
    else
        device_copy(queue, job->keys[0], self->file_keys, job->count * gpusort_key_bytes(job->type));
    generate_values(queue, job->values[0], job->value_bytes, job->count);
    self->input = take_survey(self, 0, SURVEY_ANY_ORDER, "making the input");
}

int rig_sort(rig *self, const gpusort_algorithm *algorithm)
{
    gpusort_job job = self->job;
    job.algorithm = algorithm;
    /* Only the end of the scratch, so that a sort which uses more than it asked for leaves the allocation. */
    job.scratch_bytes = scratch_of(job, algorithm);
    job.scratch = job.scratch_bytes ? (char *)job.scratch + (self->job.scratch_bytes - job.scratch_bytes) : NULL;
    int buffer = 0;
    const gpusort_status status = gpusort_sort(&job, &buffer);
    if (status != GPUSORT_OK)
        die(EXIT_WRONG_OR_FAILED, "%s failed on %s %s: %s", algorithm->name, count_text(job.count).text,
            case_label(&self->subject).text,
            status != GPUSORT_DEVICE_ERROR ? gpusort_status_text(status)
            : plugin_of(algorithm)         ? plugin_failure()
                                           : device_last_error_text());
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
    rig_load(&pairs, self->seed);
    const survey output = take_survey(&pairs, rig_sort(&pairs, gpusort_algorithm_at(0)), SURVEY_STABLE, "verifying");
    if (output.faults || output.multiset != pairs.input.multiset)
        die(EXIT_WRONG_OR_FAILED, "the reference sort of %s is itself wrong", case_label(&pairs.subject).text);
    self->has_reference = true;
    return self->reference_digest = output.digest;
}

bool rig_verify(rig *self, const gpusort_algorithm *algorithm, int buffer)
{
    const bool copies = algorithm->flags & GPUSORT_COPIES, stable = !(algorithm->flags & GPUSORT_UNSTABLE);
    survey output = take_survey(self, buffer,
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
    note("WRONG RESULT from %s on %s %s, seed %" PRIu32 ": %s", algorithm->name, count_text(self->job.count).text,
         case_label(&self->subject).text, self->seed, fault.text);
    list_faults(self, &output, buffer);
    return false;
}
