/* runtime.h through the CUDA runtime. */
#include "python/binding/runtime.h"

#include "device/cuda/check.h"

const int runtime_major_version = CUDART_VERSION / 1000;

/* The current device is the driver's, so a framework on another CUDA runtime sees it change too. */
int enter_device(device_queue *queue, int device)
{
    int previous = device;
    if (CHECKED(queue, cudaGetDevice(&previous)) || previous == device)
        return SAME_DEVICE;
    return CHECKED(queue, cudaSetDevice(device)) ? SAME_DEVICE : previous;
}

void leave_device(int previous)
{
    if (previous != SAME_DEVICE)
        cudaSetDevice(previous);
}

void *allocate_in_stream(device_queue *queue, size_t bytes)
{
    void *memory = NULL;
    if (bytes)
        CHECKED(queue, cudaMallocAsync(&memory, bytes, queue->stream));
    return memory;
}

void release_in_stream(device_queue *queue, void *memory)
{
    if (memory)
        CHECKED(queue, cudaFreeAsync(memory, queue->stream));
}

void order_behind(device_queue *queue, void *follower)
{
    cudaEvent_t event = NULL;
    if (CHECKED(queue, cudaEventCreateWithFlags(&event, cudaEventDisableTiming)))
        return;
    CHECKED(queue, cudaEventRecord(event, queue->stream));
    CHECKED(queue, cudaStreamWaitEvent(follower, event, 0));
    cudaEventDestroy(event);
}

bool means_no_gpu(int error)
{
    return error == cudaErrorNoDevice || error == cudaErrorInsufficientDriver || error == cudaErrorStubLibrary ||
           error == cudaErrorSystemDriverMismatch;
}

bool means_no_memory(int error)
{
    return error == cudaErrorMemoryAllocation;
}
