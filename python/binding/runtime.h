/* What the binding needs of a back end beyond device/host.h: several devices, and order between streams. */
#pragma once

#include "device/queue.h"

enum { SAME_DEVICE = -1 };

extern const int runtime_major_version; /* of CUDA */

/* Makes the device current, and returns what leave_device needs to undo that. */
int enter_device(device_queue *queue, int device);
void leave_device(int previous);

/* Neither waits: the memory is valid between the two calls in the order of the stream. */
void *allocate_in_stream(device_queue *queue, size_t bytes);
void release_in_stream(device_queue *queue, void *memory);

/* Later work on `follower` waits for what the queue holds now. The host does not. */
void order_behind(device_queue *queue, void *follower);

bool means_no_gpu(int error);
bool means_no_memory(int error);
