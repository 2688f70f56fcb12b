/* The host calls that programs need around a sort: opening the device, memory and waiting. */
#pragma once

#include "device/queue.h"

BEGIN_C

typedef struct {
    char name[256];
    char uuid[16];
    bool emulated;
    int architecture; /* 90 for sm_90 */
    int multiprocessors;
    int sm_mhz; /* nominal */
    int memory_mhz;
    int bus_bits;
    size_t l2_bytes;
    size_t memory_bytes;
    int driver_version; /* 13000 for 13.0 */
    int runtime_version;
} device_info;

extern const bool device_is_emulated;
/* Those that the kernels are compiled for, as CMake spells them, such as "80,90". */
extern const char device_architectures[];

/* Whether the error means that the program holds no code that this GPU can run. */
bool device_lacks_code(int error);

/* Makes that device current, counting round if there are fewer. A failure shows in device_open. */
void device_choose(int number);
/* Describes the current device and creates a stream on it. */
void device_open(device_queue *queue, device_info *info);
void device_close(device_queue *queue);
/* Returns once the stream is idle, with the queue's error. */
int device_wait(device_queue *queue);

/* The same for every stream of the device. */
int device_wait_for_all(device_queue *queue);

/* Calls `enqueue` while the stream throws its work away. Returns whether that call succeeded, and every stream that it
 * forked was joined again. The emulator, where no work can be elsewhere, makes no call and returns true. */
bool device_discard_work(device_queue *queue, bool (*enqueue)(void *), void *argument);

/* Captures what `enqueue` puts in the stream as a graph that is ready to launch. NULL if that fails, and on the
 * emulator. */
void *device_capture(device_queue *queue, bool (*enqueue)(void *), void *argument);
void device_replay(device_queue *queue, void *graph);
/* Takes NULL too. */
void device_release_graph(void *graph);

/* Forgets the latest failed call, which the next sort would otherwise take for its own. */
void device_clear_error(void);

size_t device_free_bytes(device_queue *queue);
void *device_allocate(device_queue *queue, size_t bytes);
void device_release(void *memory);
/* Page-locked host memory, which kernels can also address. */
void *device_allocate_pinned(device_queue *queue, size_t bytes);
void device_release_pinned(void *memory);

END_C
