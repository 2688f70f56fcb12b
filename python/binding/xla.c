/* Runs a plan inside a program that JAX has compiled. It never touches Python. */
#include "python/binding/xla.h"

#include "python/binding/plan.h"
#include <stdlib.h>

/* XLA calls a handler once without any work, to ask this. */
static bool answer_metadata(const xla_frame *frame, uint32_t traits)
{
    const xla_extension *extension = frame->header.extension;
    if (!extension || extension->type != XLA_METADATA_EXTENSION)
        return false;
    extension->metadata->version = (xla_version){{sizeof(xla_version), NULL}, XLA_MAJOR, XLA_MINOR};
    extension->metadata->traits = traits;
    return true;
}

static xla_error *error_of(const xla_frame *frame, const call_state *call)
{
    static const int codes[] = {[FAILURE_OF_ARGUMENTS] = XLA_INVALID_ARGUMENT,
                                [FAILURE_OF_MEMORY] = XLA_RESOURCE_EXHAUSTED,
                                [FAILURE_OF_DEVICE] = XLA_INTERNAL};
    const failure found = describe_failure(call);
    xla_error_request request = {{sizeof request, NULL}, found.text, codes[found.kind]};
    return frame->api->create_error(&request);
}

static xla_error *run_frame(const xla_frame *frame, void *stream,
                            void (*run)(call_state *, const sort_plan *, void *const *))
{
    call_state call = {.queue.stream = stream};
    const size_t inputs = (size_t)frame->arguments.count, all = inputs + (size_t)frame->results.count;
    const xla_array *words = frame->attributes.count == 1 ? frame->attributes.values[0] : NULL;
    void **buffers = calloc(all, sizeof *buffers);
    if (!buffers) {
        call.refusal = "the host has no memory to list them";
    } else if (!words || !is_whole_plan(words->data, words->count) || count_buffers(words->data) != all) {
        call.refusal = "the program was compiled with another version of gpusort; compile it again";
    } else {
        for (size_t i = 0; i < all; i++)
            buffers[i] = (i < inputs ? frame->arguments.buffers[i] : frame->results.buffers[i - inputs])->data;
        run(&call, words->data, buffers);
    }
    free(buffers);
    return has_failed(&call) ? error_of(frame, &call) : NULL;
}

xla_error *xla_sort_on_host(xla_frame *frame)
{
    return answer_metadata(frame, 0) ? NULL : run_frame(frame, NULL, run_plan_from_host);
}

/* XLA has made the stream's device current. */
xla_error *xla_sort_on_device(xla_frame *frame)
{
    if (answer_metadata(frame, XLA_CAPTURABLE))
        return NULL;
    xla_stream_request request = {{sizeof request, NULL}, frame->context, NULL};
    xla_error *error = frame->api->get_stream(&request);
    return error ? error : run_frame(frame, request.stream, run_plan);
}
