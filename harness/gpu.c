#include "harness/gpu.h"

#include "harness/problem.h"

void gpu_open(gpu *device)
{
    device_open(&device->queue, &device->info);
    if (device->queue.error)
        die(EXIT_WRONG_OR_FAILED,
            "no usable GPU (%s); install or update the NVIDIA driver, or run sortbench-cpu, which uses the emulator",
            device_error_text(device->queue.error));
}

void gpu_wait(gpu *device, const char *doing)
{
    if (device_wait(&device->queue))
        die(EXIT_WRONG_OR_FAILED, "the GPU failed (%s): %s", doing, device_error_text(device->queue.error));
}

void gpu_read(gpu *device, void *to, const void *from, size_t bytes, const char *doing)
{
    device_copy(&device->queue, to, from, bytes);
    gpu_wait(device, doing);
}
