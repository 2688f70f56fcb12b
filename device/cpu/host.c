/* The emulated device, whose memory is the host's. Its errors are errno values. */
#include "device/host.h"

#include "device/allocations.h"
#include "device/cpu/emulator.h"
#include "device/trace.h"
#include <stdlib.h>
#include <unistd.h>

enum { ALLOCATION_ALIGNMENT = 256 }; /* as cudaMalloc's */

const bool device_is_emulated = true;
const char device_architectures[] = "";

static size_t physical_bytes(void)
{
    return (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
}

void device_choose(int number)
{
    (void)number;
}

void device_open(device_queue *queue, device_info *info)
{
    *queue = (device_queue){0};
    *info = (device_info){.name = "emulator",
                          .emulated = true,
                          .multiprocessors = EMULATOR_RESIDENT_BLOCKS,
                          .memory_bytes = physical_bytes()};
}

void device_close(device_queue *queue)
{
    (void)queue;
}

int device_wait(device_queue *queue)
{
    return queue->error;
}

int device_wait_for_all(device_queue *queue)
{
    return device_wait(queue);
}

bool device_discard_work(device_queue *queue, bool (*enqueue)(void *), void *argument)
{
    (void)queue, (void)enqueue, (void)argument;
    return true;
}

void *device_capture(device_queue *queue, bool (*enqueue)(void *), void *argument)
{
    (void)queue, (void)enqueue, (void)argument;
    return NULL;
}

void device_replay(device_queue *queue, void *graph)
{
    (void)queue, (void)graph;
}

void device_release_graph(void *graph)
{
    (void)graph;
}

/* Half, because Linux grants more than it has and then kills the process. */
size_t device_free_bytes(device_queue *queue)
{
    (void)queue;
    return physical_bytes() / 2;
}

void *device_allocate(device_queue *queue, size_t bytes)
{
    void *memory = NULL;
    if (!queue->error && bytes)
        queue->error = posix_memalign(&memory, ALLOCATION_ALIGNMENT, bytes);
    return memory;
}

void device_release(void *memory)
{
    free(memory);
}

void *device_allocate_pinned(device_queue *queue, size_t bytes)
{
    return device_allocate(queue, bytes);
}

void device_release_pinned(void *memory)
{
    free(memory);
}

void device_clear_error(void)
{
}

bool device_lacks_code(int error)
{
    (void)error;
    return false;
}

/* A plug-in has no allocator of the emulator's to call. */
void charge_allocations_to(allocation_account *account)
{
    (void)account;
}

/* The emulator's tracer is a clock read, which leaves nothing behind. */
void trace_detach(void)
{
}
