/* Words each failure with its cause and the way out. */
#include "python/binding/failure.h"

#include "device/host.h"
#include "python/binding/runtime.h"
#include <stdio.h>

failure describe_failure(const call_state *call)
{
    const int error = call->queue.error;
    failure found = {.kind = FAILURE_OF_DEVICE};
    if (call->refusal) {
        found.kind = FAILURE_OF_ARGUMENTS;
        snprintf(found.text, sizeof found.text, "gpusort cannot sort these arrays: %s", call->refusal);
    } else if (means_no_memory(error) && call->wanted_bytes) {
        found.kind = FAILURE_OF_MEMORY;
        snprintf(found.text, sizeof found.text,
                 "gpusort could not allocate %zu MiB on the GPU; free other arrays, or sort fewer keys at a time",
                 divide_up(call->wanted_bytes, 1 << 20));
    } else if (means_no_gpu(error)) {
        snprintf(found.text, sizeof found.text,
                 "gpusort finds no usable GPU (%s); it needs an NVIDIA GPU and a driver for CUDA %d",
                 device_error_text(error), runtime_major_version);
    } else if (device_lacks_code(error)) {
        snprintf(found.text, sizeof found.text,
                 "gpusort was built for the architectures %s, and has no code for this GPU (%s); install it again on "
                 "this machine, or with the GPU's architecture in CUDAARCHS",
                 device_architectures, device_error_text(error));
    } else {
        snprintf(found.text, sizeof found.text, "a CUDA call failed in gpusort: %s", device_error_text(error));
    }
    device_clear_error();
    return found;
}
