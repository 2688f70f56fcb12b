/* Sorts arrays that lie on the host: uploads them into one allocation, runs the plan, and brings the outputs back. */
#include "python/binding/plan.h"

#include "algorithms/gpusort.h"
#include "device/host.h"
#include <stdlib.h>
#include <string.h>

enum { BUFFER_ALIGNMENT = 256 }; /* as cudaMalloc's */

static void measure_buffers(call_state *call, const sort_plan *plan, size_t *bytes)
{
    const uint64_t *value_bytes = plan->formats + plan->key_arrays;
    for (size_t i = 0; i < plan->key_arrays; i++)
        *bytes++ = plan->count * gpusort_key_bytes((gpusort_type)plan->formats[i]);
    for (size_t i = 0; i < plan->value_arrays; i++)
        *bytes++ = plan->count * value_bytes[i];
    if (plan->offset_bytes)
        *bytes++ = (plan->segments + 1) * plan->offset_bytes;
    if (plan->keeps_keys)
        *bytes++ = plan->count * gpusort_key_bytes((gpusort_type)plan->formats[0]);
    if (plan->index_bytes)
        *bytes++ = plan->count * plan->index_bytes;
    for (size_t i = 0; i < plan->value_arrays; i++)
        *bytes++ = plan->count * value_bytes[i];
    *bytes = plan_scratch_bytes(call, plan);
}

/* On the host they can be read without a wait. A negative one looks too large. */
static bool offsets_rise(const sort_plan *plan, const char *offsets)
{
    uint64_t last = 0;
    for (size_t i = 0; i <= plan->segments; i++) {
        uint64_t offset = 0; /* every host of CUDA's is little-endian */
        memcpy(&offset, offsets + i * plan->offset_bytes, plan->offset_bytes);
        if (offset < last || offset > plan->count)
            return false;
        last = offset;
    }
    return true;
}

static void run_on_copies(call_state *call, const sort_plan *plan, void *const *buffers, size_t *bytes, void **copies)
{
    const size_t inputs = count_inputs(plan), all = count_buffers(plan);
    measure_buffers(call, plan, bytes);
    if (plan->offset_bytes && !offsets_rise(plan, buffers[inputs - 1]))
        call->refusal = "each offset must be at least the one before it, and between 0 and the number of keys";
    if (has_failed(call))
        return;

    for (size_t i = 0; i < all; i++)
        call->wanted_bytes += round_up(bytes[i], BUFFER_ALIGNMENT);
    char *const memory = device_allocate(&call->queue, call->wanted_bytes);
    if (!memory)
        return;
    for (size_t i = 0, start = 0; i < all; start += round_up(bytes[i++], BUFFER_ALIGNMENT))
        copies[i] = memory + start;

    for (size_t i = 0; i < inputs; i++)
        device_copy(&call->queue, copies[i], buffers[i], bytes[i]);
    run_plan(call, plan, copies);
    for (size_t i = inputs; i < all - 1 && !has_failed(call); i++)
        device_copy(&call->queue, buffers[i], copies[i], bytes[i]);
    device_wait(&call->queue);
    device_release(memory);
}

void run_plan_from_host(call_state *call, const sort_plan *plan, void *const *buffers)
{
    size_t *bytes = calloc(count_buffers(plan), sizeof *bytes);
    void **copies = calloc(count_buffers(plan), sizeof *copies);
    if (bytes && copies)
        run_on_copies(call, plan, buffers, bytes, copies);
    else
        call->refusal = "the host has no memory to list them";
    free(bytes);
    free(copies);
}
