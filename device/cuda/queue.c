/* Stream work through the CUDA runtime. */
#include "device/queue.h"

#include "device/cuda/check.h"
#include <limits.h>

/* A kernel must opt in to more dynamic shared memory than this. */
enum { DEFAULT_SHARED_BYTES = 48 * 1024 };

/* What the runtime has told this thread. It follows from the device and the kernel's code, so it holds after a
 * cudaDeviceReset too, and a copy for each thread needs no lock. */
typedef struct {
    const void *entry; /* NULL in a free slot */
    int device;
    unsigned resident_blocks;
    bool fills_an_sm;
    bool can_overlap;
} kernel_facts;

enum { KNOWN_KERNELS = 256, PROBES = 8 };
static _Thread_local kernel_facts known_kernels[KNOWN_KERNELS];
static _Thread_local struct {
    int device, multiprocessors;
} known_device;

static int current_device(device_queue *queue)
{
    int device = 0;
    CHECKED(queue, cudaGetDevice(&device));
    return device;
}

static unsigned multiprocessors_of(device_queue *queue, int device)
{
    if (!known_device.multiprocessors || known_device.device != device) {
        int count = 0;
        CHECKED(queue, cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, device));
        known_device.device = device;
        known_device.multiprocessors = queue->error ? 0 : count;
    }
    return queue->error ? 1 : (unsigned)known_device.multiprocessors;
}

size_t device_multiprocessors(device_queue *queue)
{
    return multiprocessors_of(queue, current_device(queue));
}

static unsigned ask_resident_blocks(device_queue *queue, const device_kernel *kernel, int device)
{
    int each = 0;
    CHECKED(queue, cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, (const void *)kernel->entry,
                                                                 (int)kernel->threads, kernel->shared_bytes));
    return (unsigned)each * multiprocessors_of(queue, device);
}

/* A programmatic dependent launch. Only code that was compiled for sm_90 or later holds the wait that it needs, and
 * graphs have had edges for such launches only since CUDA 12.3. */
static bool ask_can_overlap(device_queue *queue, const void *entry)
{
    struct cudaFuncAttributes attributes = {0};
    CHECKED(queue, cudaFuncGetAttributes(&attributes, entry));
    return attributes.ptxVersion >= 90 && CUDART_VERSION >= 12030;
}

/* Looks the kernel up by linear probing. If all its slots are taken, it replaces the last. */
static kernel_facts facts_of(device_queue *queue, const device_kernel *kernel)
{
    const void *entry = (const void *)kernel->entry;
    const int device = current_device(queue);
    const uint64_t hash = ((uintptr_t)entry + (uint64_t)device) * 0x9E3779B97F4A7C15 >> 32;
    kernel_facts *slot = NULL;
    for (size_t i = 0; i < PROBES && (!slot || slot->entry); i++) {
        slot = &known_kernels[(hash + i) % KNOWN_KERNELS];
        if (slot->entry == entry && slot->device == device)
            return *slot;
    }
    kernel_facts facts = {entry, device, ask_resident_blocks(queue, kernel, device), false, false};
    facts.fills_an_sm = facts.resident_blocks == multiprocessors_of(queue, device);
    facts.can_overlap = ask_can_overlap(queue, entry);
    if (!queue->error)
        *slot = facts;
    return facts;
}

/* A cooperative launch fails if it has a block too many, and cudaDeviceSetCacheConfig can lower that limit at any
 * time. So the runtime is asked again, unless one block for each SM is enough. */
static size_t cooperative_blocks(device_queue *queue, const device_kernel *kernel, size_t wanted)
{
    const int device = current_device(queue);
    return wanted <= multiprocessors_of(queue, device) ? wanted : ask_resident_blocks(queue, kernel, device);
}

void device_launch(device_queue *queue, const device_kernel *kernel, device_grid grid, void *args)
{
    if (queue->error || grid.blocks == 0)
        return;
    const void *entry = (const void *)kernel->entry;
    /* This is set every time: it belongs to the context, and the runtime does not tell when that has changed. */
    if (kernel->shared_bytes > DEFAULT_SHARED_BYTES)
        CHECKED(queue,
                cudaFuncSetAttribute(entry, cudaFuncAttributeMaxDynamicSharedMemorySize, (int)kernel->shared_bytes));
    const bool may_be_resident = grid.kind == GRID_RESIDENT || grid.kind == GRID_BALANCED;
    const kernel_facts facts = may_be_resident || grid.overlaps ? facts_of(queue, kernel) : (kernel_facts){0};
    const bool is_resident = grid.kind == GRID_RESIDENT || (grid.kind == GRID_BALANCED && facts.fills_an_sm);
    const size_t most = is_resident                     ? facts.resident_blocks
                        : grid.kind == GRID_COOPERATIVE ? cooperative_blocks(queue, kernel, grid.blocks)
                                                        : grid.blocks;
    grid.blocks = LESSER(grid.blocks, most);
    CHECKED(queue, grid.blocks > INT_MAX ? cudaErrorInvalidConfiguration : cudaSuccess);
    const dim3 blocks = {(unsigned)grid.blocks, 1, 1}, threads = {kernel->threads, 1, 1};
    cudaLaunchAttribute attributes[2];
    cudaLaunchConfig_t config = {blocks, threads, kernel->shared_bytes, queue->stream, attributes, 0};
    if (grid.kind == GRID_COOPERATIVE)
        attributes[config.numAttrs++] =
            (cudaLaunchAttribute){.id = cudaLaunchAttributeCooperative, .val.cooperative = 1};
    if (grid.overlaps && facts.can_overlap)
        attributes[config.numAttrs++] = (cudaLaunchAttribute){.id = cudaLaunchAttributeProgrammaticStreamSerialization,
                                                              .val.programmaticStreamSerializationAllowed = 1};
    CHECKED(queue, cudaLaunchKernelExC(&config, entry, &args));
}

void device_fill(device_queue *queue, void *to, int byte, size_t bytes)
{
    if (!queue->error && bytes)
        queue->error = (int)cudaMemsetAsync(to, byte, bytes, queue->stream);
}

void device_copy(device_queue *queue, void *to, const void *from, size_t bytes)
{
    if (!queue->error && bytes)
        queue->error = (int)cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, queue->stream);
}

void device_read(device_queue *queue, void *to, const void *from, size_t bytes)
{
    device_copy(queue, to, from, bytes);
    CHECKED(queue, cudaStreamSynchronize(queue->stream));
}

const char *device_error_text(int error)
{
    return cudaGetErrorString((cudaError_t)error);
}
