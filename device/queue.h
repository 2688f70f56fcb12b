/* Enqueues work on a stream. This is all that the library asks of a back end. */
#pragma once

#include "device/base.h"

BEGIN_C

/* The first error sticks and turns later calls into no-ops, so a sequence of launches is checked once. */
typedef struct {
    void *stream;
    int error; /* a cudaError_t */
} device_queue;

typedef enum {
    GRID_EXACT,
    GRID_RESIDENT,    /* at most as many blocks as run at once; the kernel loops over its work */
    GRID_BALANCED,    /* exact, so that the GPU deals out the work, unless an SM holds only one block; then resident */
    GRID_COOPERATIVE, /* resident, and free to call sync_grid */
} grid_kind;

typedef struct {
    size_t blocks;
    grid_kind kind;
    bool overlaps; /* its blocks may be set up while the kernel before it ends; they still see all that it wrote */
} device_grid;

typedef struct {
    const char *name;
    void (*entry)(void);
    unsigned threads;
    size_t shared_bytes;
} device_kernel;

static inline device_grid grid_of(size_t blocks, grid_kind kind)
{
    const device_grid grid = {blocks, kind, false};
    return grid;
}

/* For a launch that directly follows another of the same sort. */
static inline device_grid dependent_grid(size_t blocks, grid_kind kind)
{
    const device_grid grid = {blocks, kind, true};
    return grid;
}

/* The number of SMs of the current device. After an error it is 1. */
size_t device_multiprocessors(device_queue *queue);
void device_launch(device_queue *queue, const device_kernel *kernel, device_grid grid, void *args);
void device_fill(device_queue *queue, void *to, int byte, size_t bytes);
/* Either side may be host memory. */
void device_copy(device_queue *queue, void *to, const void *from, size_t bytes);
/* Copies to the host, and waits for that. No sort calls it. */
void device_read(device_queue *queue, void *to, const void *from, size_t bytes);
const char *device_error_text(int error);

END_C
