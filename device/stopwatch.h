/* Times the work enqueued between start and stop. */
#pragma once

#include "device/host.h"

BEGIN_C

typedef struct stopwatch stopwatch;

typedef struct {
    double ms;
    double sm_mhz; /* the SM clock just after the work; 0 on the emulator */
    bool held;     /* the stream waited until all the work was enqueued, so no launch gap is in `ms` */
} stopwatch_reading;

stopwatch *stopwatch_create(device_queue *queue, const device_info *info);
void stopwatch_destroy(stopwatch *watch);
void stopwatch_flush_cache(stopwatch *watch, device_queue *queue);
/* With `hold`, the work's kernels must have run before, and it must not synchronise. */
void stopwatch_start(stopwatch *watch, device_queue *queue, bool hold);
/* Waits for the work. */
stopwatch_reading stopwatch_stop(stopwatch *watch, device_queue *queue);

END_C
