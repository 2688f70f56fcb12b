/* The open device. Any failure on it ends the program, with the cause. */
#pragma once

#include "device/host.h"

typedef struct {
    device_queue queue;
    device_info info;
} gpu;

void gpu_open(gpu *device);
/* Waits for the stream. `doing` names the step, or the algorithm that is running. */
void gpu_wait(gpu *device, const char *doing);
/* Copies to the host and waits. */
void gpu_read(gpu *device, void *to, const void *from, size_t bytes, const char *doing);
