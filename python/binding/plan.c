/* Turns a plan into the library's jobs and gathers. */
#include "python/binding/plan.h"

#include "algorithms/gpusort.h"
#include "python/binding/copies.h"

typedef struct {
    void *const *keys, *const *values, *const *sorted_values;
    void *offsets, *sorted_keys, *indices;
    char *scratch;
} named_buffers;

static named_buffers name_buffers(const sort_plan *plan, void *const *buffers)
{
    named_buffers named = {.keys = buffers, .values = buffers + plan->key_arrays};
    void *const *next = named.values + plan->value_arrays;
    named.offsets = plan->offset_bytes ? *next++ : NULL;
    named.sorted_keys = plan->keeps_keys ? *next++ : NULL;
    named.indices = plan->index_bytes ? *next++ : NULL;
    named.sorted_values = next;
    named.scratch = next[plan->value_arrays];
    return named;
}

/* Of the indices that were asked for, or else of those that the gathers need. */
static unsigned index_width(const sort_plan *plan)
{
    if (plan->index_bytes || !plan->gathers)
        return (unsigned)plan->index_bytes;
    return plan->row_length <= UINT32_MAX ? 4 : 8;
}

/* The scratch starts with an array of the plan's own: a lexsort's gathered keys, or indices that nobody asked for. */
static size_t own_scratch_bytes(const sort_plan *plan)
{
    size_t item_bytes = plan->index_bytes ? 0 : index_width(plan);
    for (size_t i = 1; i < plan->key_arrays; i++)
        item_bytes = GREATER(item_bytes, gpusort_key_bytes((gpusort_type)plan->formats[i]));
    return plan->count * item_bytes;
}

/* A single row is a whole array, which the library sorts faster and at any length. */
static size_t library_row_length(const sort_plan *plan)
{
    return plan->row_length < plan->count ? plan->row_length : 0;
}

/* The first key array is read where it lies. Each later one has been gathered into the order so far, which it refines:
 * that is a lexsort because the sort is stable. */
static gpusort_job job_of(const sort_plan *plan, const named_buffers *named, size_t key_array)
{
    gpusort_job job = {.count = plan->count,
                       .type = (gpusort_type)plan->formats[key_array],
                       .descending = (int)plan->descending,
                       .nans = (gpusort_nans)plan->nans,
                       .row_length = library_row_length(plan),
                       .segments = plan->segments,
                       .offsets = plan->offset_bytes == 8 ? named->offsets : NULL,
                       .offsets32 = plan->offset_bytes == 4 ? named->offsets : NULL};
    if (key_array > 0) {
        job.keys[0] = named->scratch;
        job.values[0] = named->indices;
        job.value_bytes = index_width(plan);
        return job;
    }
    job.input_keys = named->keys[0];
    job.keys[0] = named->sorted_keys;
    job.index_bytes = index_width(plan);
    if (job.index_bytes) {
        job.indices = plan->index_bytes ? named->indices : named->scratch;
    } else if (plan->value_arrays) {
        job.input_values = named->values[0];
        job.values[0] = named->sorted_values[0];
        job.value_bytes = (unsigned)plan->formats[1];
    }
    return job;
}

/* A device error has reached the queue already. */
static void note_status(call_state *call, gpusort_status status, const gpusort_job *job)
{
    if (status != GPUSORT_OK && status != GPUSORT_DEVICE_ERROR)
        call->refusal = status == GPUSORT_UNSUPPORTED && job ? gpusort_refusal(job) : gpusort_status_text(status);
}

size_t plan_scratch_bytes(call_state *call, const sort_plan *plan)
{
    /* The library asks only which pointers are NULL. */
    char somewhere = 0;
    void *const any = &somewhere;
    const named_buffers named = {&any, &any, &any, any, plan->keeps_keys ? any : NULL, any, any};
    size_t most = 0;
    for (size_t i = 0; i < plan->key_arrays; i++) {
        const gpusort_job job = job_of(plan, &named, i);
        size_t bytes = 0;
        note_status(call, gpusort_scratch_bytes(&job, &bytes), &job);
        most = GREATER(most, bytes);
    }
    return own_scratch_bytes(plan) + most;
}

static void sort(call_state *call, gpusort_job job, void *scratch)
{
    if (has_failed(call))
        return;
    job.scratch = scratch;
    job.stream = call->queue.stream;
    job.device_error = &call->queue.error;
    const gpusort_status sized = gpusort_scratch_bytes(&job, &job.scratch_bytes);
    note_status(call, sized == GPUSORT_OK ? gpusort_sort(&job, NULL) : sized, &job);
}

static void gather(call_state *call, const gpusort_job *by, void *to, const void *from, size_t item_bytes)
{
    if (has_failed(call) || item_bytes == 0)
        return;
    const gpusort_status status = gpusort_gather(to, from, item_bytes, by->indices, by->index_bytes, by->count,
                                                 by->row_length, call->queue.stream, &call->queue.error);
    note_status(call, status, NULL);
}

void run_plan(call_state *call, const sort_plan *plan, void *const *buffers)
{
    const named_buffers named = name_buffers(plan, buffers);
    void *const scratch = named.scratch + own_scratch_bytes(plan);
    const gpusort_job first = job_of(plan, &named, 0);
    sort(call, first, scratch);
    if (plan->offset_bytes && !has_failed(call))
        copy_outside_segments(&call->queue, &first);
    for (size_t i = 1; i < plan->key_arrays; i++) {
        const gpusort_job later = job_of(plan, &named, i);
        gather(call, &first, later.keys[0], named.keys[i], gpusort_key_bytes(later.type));
        sort(call, later, scratch);
    }
    for (size_t i = 0; plan->gathers && i < plan->value_arrays; i++)
        gather(call, &first, named.sorted_values[i], named.values[i], plan->formats[plan->key_arrays + i]);
}
