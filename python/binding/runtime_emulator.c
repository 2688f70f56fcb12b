/* runtime.h on the emulator, for tests. Every device is the host, and work runs as it is enqueued. */
#include "python/binding/runtime.h"

#include "device/host.h"
#include <errno.h>

const int runtime_major_version = 0;

int enter_device(device_queue *queue, int device)
{
    (void)queue, (void)device;
    return SAME_DEVICE;
}

void leave_device(int previous)
{
    (void)previous;
}

void *allocate_in_stream(device_queue *queue, size_t bytes)
{
    return device_allocate(queue, bytes);
}

void release_in_stream(device_queue *queue, void *memory)
{
    (void)queue;
    device_release(memory);
}

void order_behind(device_queue *queue, void *follower)
{
    (void)queue, (void)follower;
}

bool means_no_gpu(int error)
{
    (void)error;
    return false;
}

bool means_no_memory(int error)
{
    return error == ENOMEM;
}
