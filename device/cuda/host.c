/* Device, memory and waiting through the CUDA runtime. */
#include "device/host.h"

#include "device/cuda/check.h"
#include <stdio.h>
#include <string.h>

const bool device_is_emulated = false;
const char device_architectures[] = BUILD_ARCHITECTURES;

void device_choose(int number)
{
    int devices = 0;
    if (cudaGetDeviceCount(&devices) == cudaSuccess && devices > 0)
        cudaSetDevice(number % devices);
}

void device_open(device_queue *queue, device_info *info)
{
    *queue = (device_queue){0};
    *info = (device_info){0};
    int devices = 0, device = 0, sm_khz = 0, memory_khz = 0;
    struct cudaDeviceProp properties = {0};
    cudaStream_t stream = NULL;
    CHECKED(queue, cudaGetDeviceCount(&devices));
    CHECKED(queue, cudaGetDevice(&device));
    CHECKED(queue, cudaGetDeviceProperties(&properties, device));
    CHECKED(queue, cudaDeviceGetAttribute(&sm_khz, cudaDevAttrClockRate, device));
    CHECKED(queue, cudaDeviceGetAttribute(&memory_khz, cudaDevAttrMemoryClockRate, device));
    CHECKED(queue, cudaDriverGetVersion(&info->driver_version));
    CHECKED(queue, cudaRuntimeGetVersion(&info->runtime_version));
    CHECKED(queue, cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    queue->stream = stream;
    snprintf(info->name, sizeof info->name, "%s", properties.name);
    memcpy(info->uuid, properties.uuid.bytes, sizeof info->uuid);
    info->architecture = properties.major * 10 + properties.minor;
    info->multiprocessors = properties.multiProcessorCount;
    info->sm_mhz = sm_khz / 1000;
    info->memory_mhz = memory_khz / 1000;
    info->bus_bits = properties.memoryBusWidth;
    info->l2_bytes = (size_t)properties.l2CacheSize;
    info->memory_bytes = properties.totalGlobalMem;
}

void device_close(device_queue *queue)
{
    if (queue->stream)
        cudaStreamDestroy(queue->stream);
    queue->stream = NULL;
}

int device_wait(device_queue *queue)
{
    return CHECKED(queue, cudaStreamSynchronize(queue->stream));
}

int device_wait_for_all(device_queue *queue)
{
    return CHECKED(queue, cudaDeviceSynchronize());
}

/* NULL if the call or its capture failed. */
static cudaGraph_t record(device_queue *queue, bool (*enqueue)(void *), void *argument)
{
    if (CHECKED(queue, cudaStreamBeginCapture(queue->stream, cudaStreamCaptureModeRelaxed)))
        return NULL;
    const bool enqueued = enqueue(argument);
    cudaGraph_t graph = NULL;
    const bool whole = cudaStreamEndCapture(queue->stream, &graph) == cudaSuccess && enqueued;
    if (graph && !whole)
        cudaGraphDestroy(graph);
    cudaGetLastError();
    return whole ? graph : NULL;
}

bool device_discard_work(device_queue *queue, bool (*enqueue)(void *), void *argument)
{
    cudaGraph_t graph = record(queue, enqueue, argument);
    if (graph)
        cudaGraphDestroy(graph);
    return graph != NULL;
}

void *device_capture(device_queue *queue, bool (*enqueue)(void *), void *argument)
{
    cudaGraph_t graph = record(queue, enqueue, argument);
    if (!graph)
        return NULL;
    cudaGraphExec_t ready = NULL;
    const bool made = cudaGraphInstantiateWithFlags(&ready, graph, 0) == cudaSuccess;
    cudaGraphDestroy(graph);
    cudaGetLastError();
    return made ? ready : NULL;
}

void device_replay(device_queue *queue, void *graph)
{
    CHECKED(queue, cudaGraphLaunch(graph, queue->stream));
}

void device_release_graph(void *graph)
{
    if (graph)
        cudaGraphExecDestroy(graph);
}

size_t device_free_bytes(device_queue *queue)
{
    size_t available = 0, total = 0;
    CHECKED(queue, cudaMemGetInfo(&available, &total));
    return available;
}

void *device_allocate(device_queue *queue, size_t bytes)
{
    void *memory = NULL;
    if (bytes)
        CHECKED(queue, cudaMalloc(&memory, bytes));
    return memory;
}

void device_release(void *memory)
{
    cudaFree(memory);
}

void *device_allocate_pinned(device_queue *queue, size_t bytes)
{
    void *memory = NULL;
    if (bytes)
        CHECKED(queue, cudaHostAlloc(&memory, bytes, cudaHostAllocMapped));
    return memory;
}

void device_release_pinned(void *memory)
{
    cudaFreeHost(memory);
}

void device_clear_error(void)
{
    cudaGetLastError();
}

/* The last two are of a GPU that has only PTX to go by, and a driver that cannot compile it. */
bool device_lacks_code(int error)
{
    return error == cudaErrorNoKernelImageForDevice || error == cudaErrorInvalidDeviceFunction ||
           error == cudaErrorUnsupportedPtxVersion || error == cudaErrorJitCompilerNotFound;
}
