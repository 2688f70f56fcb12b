/* Event timing as nvbench does it: flush L2, hold the stream until the work is enqueued, then let it run. */
#include "device/stopwatch.h"

#include "device/cuda/check.h"
#include <stdlib.h>

enum {
    HOLD_LIMIT_NS = 250 * 1000 * 1000, /* far above any launch sequence; frees a stream whose host is stuck */
    PROBE_NS = 20 * 1000,              /* long beside the timer's step, which is up to a microsecond */
};

/* Lives in pinned host memory. */
typedef struct {
    uint32_t released;
    uint32_t timed_out;
    uint64_t cycles, nanoseconds;
} mailbox;

struct stopwatch {
    cudaEvent_t started, stopped;
    volatile mailbox *mail;
    void *flush;
    size_t flush_bytes;
    bool holding;
};

static __device__ uint64_t global_nanoseconds(void)
{
    uint64_t now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

static __global__ void hold_stream(volatile mailbox *mail)
{
    const uint64_t start = global_nanoseconds();
    while (!mail->released)
        if (global_nanoseconds() - start > HOLD_LIMIT_NS) {
            mail->timed_out = 1;
            return;
        }
}

/* Starts and ends on a tick of the timer, so its coarse step costs no precision. */
static __global__ void probe_clock(volatile mailbox *mail)
{
    const uint64_t before = global_nanoseconds();
    uint64_t start, now;
    while ((start = global_nanoseconds()) == before) {
    }
    const long long first_cycle = clock64();
    while ((now = global_nanoseconds()) - start < PROBE_NS) {
    }
    mail->cycles = clock64() - first_cycle;
    mail->nanoseconds = now - start;
}

static void launch_alone(device_queue *queue, void (*entry)(volatile mailbox *), volatile mailbox *mail)
{
    const device_kernel kernel = {"", (void (*)(void))entry, 1, 0};
    device_launch(queue, &kernel, grid_of(1, GRID_EXACT), &mail);
}

stopwatch *stopwatch_create(device_queue *queue, const device_info *info)
{
    stopwatch *watch = (stopwatch *)calloc(1, sizeof *watch);
    CHECKED(queue, watch ? cudaSuccess : cudaErrorMemoryAllocation);
    if (!watch)
        return NULL;
    CHECKED(queue, cudaEventCreate(&watch->started));
    CHECKED(queue, cudaEventCreate(&watch->stopped));
    watch->mail = (mailbox *)device_allocate_pinned(queue, sizeof(mailbox));
    watch->flush_bytes = info->l2_bytes;
    watch->flush = device_allocate(queue, watch->flush_bytes);
    if (!queue->error) /* loads the kernel now, since loading waits for a held stream */
        launch_alone(queue, probe_clock, watch->mail);
    device_wait(queue);
    return watch;
}

void stopwatch_destroy(stopwatch *watch)
{
    if (!watch)
        return;
    cudaEventDestroy(watch->started);
    cudaEventDestroy(watch->stopped);
    device_release_pinned((void *)watch->mail);
    device_release(watch->flush);
    free(watch);
}

void stopwatch_flush_cache(stopwatch *watch, device_queue *queue)
{
    device_fill(queue, watch->flush, 0, watch->flush_bytes);
}

void stopwatch_start(stopwatch *watch, device_queue *queue, bool hold)
{
    watch->mail->released = watch->mail->timed_out = 0;
    watch->holding = hold;
    if (hold)
        launch_alone(queue, hold_stream, watch->mail);
    CHECKED(queue, cudaEventRecord(watch->started, (cudaStream_t)queue->stream));
}

stopwatch_reading stopwatch_stop(stopwatch *watch, device_queue *queue)
{
    float ms = 0;
    CHECKED(queue, cudaEventRecord(watch->stopped, (cudaStream_t)queue->stream));
    launch_alone(queue, probe_clock, watch->mail);
    watch->mail->released = 1;
    device_wait(queue);
    CHECKED(queue, cudaEventElapsedTime(&ms, watch->started, watch->stopped));
    const stopwatch_reading reading = {ms, 1e3 * (double)watch->mail->cycles / (double)watch->mail->nanoseconds,
                                       watch->holding && !watch->mail->timed_out};
    return reading;
}
