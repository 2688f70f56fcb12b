/* Records each kernel, memset and copy that the device runs, with no help from the code that enqueues them. */
#pragma once

#include "device/base.h"

enum { TRACE_NAME_BYTES = 96 };

typedef struct {
    char name[TRACE_NAME_BYTES];
    uint64_t start_ns, end_ns;
} trace_step;

typedef struct {
    trace_step *steps; /* the caller frees this */
    size_t count;
    bool incomplete;
} trace_log;

/* Both return NULL, or why there is no trace. The device must be idle at each. Steps come in order of start. */
const char *trace_begin(trace_log *log);
const char *trace_end(void);

/* For back ends. */
void trace_append(trace_log *log, const char *name, uint64_t start_ns, uint64_t end_ns);
