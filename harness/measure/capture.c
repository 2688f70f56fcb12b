/* Runs a sort under stream capture: for a graph to replay, or to see whether its memory changes all the same. */
#include "harness/measure/capture.h"

#include "harness/measure/totals.h"

static uint64_t digest_of_memory(fixture *self, const char *doing)
{
    const array_list arrays = arrays_of(&self->job);
    uint64_t digest = digest_of_array(self, self->job.scratch, self->job.scratch_bytes, doing);
    for (size_t i = 0; i < arrays.count; i++)
        digest = 3 * digest + digest_of_array(self, *arrays.items[i].start, arrays.items[i].bytes, doing);
    return digest;
}

typedef struct {
    gpusort_job job;
    int buffer;
} sort_call;

static bool enqueue_sort(void *argument)
{
    sort_call *call = argument;
    return gpusort_sort(&call->job, &call->buffer) == GPUSORT_OK;
}

captured_sort capture_sort(fixture *self, const gpusort_algorithm *algorithm)
{
    sort_call call = {.job = fixture_job(self, algorithm)};
    void *graph = device_capture(&self->device->queue, enqueue_sort, &call);
    return (captured_sort){graph, call.buffer};
}

bool stays_in_stream(fixture *self, const gpusort_algorithm *algorithm)
{
    device_queue *queue = &self->device->queue;
    const gpusort_job job = fixture_job(self, algorithm);
    /* Random keys, since sorting the case's own might change nothing. */
    fixture_load(self, self->seed);
    generate_keys(queue, input_arrays(&job).keys, (input_recipe){{DIST_UNIFORM, 0}, job.type, self->seed, job.count});
    device_fill(queue, job.scratch, POISON, job.scratch_bytes);
    const uint64_t before = digest_of_memory(self, "making the input");
    const bool recorded = device_discard_work(queue, enqueue_sort, &(sort_call){.job = job});
    device_wait_for_all(queue);
    return digest_of_memory(self, algorithm->name) == before && recorded;
}
