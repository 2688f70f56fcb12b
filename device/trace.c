/* The step list that both back ends fill. */
#include "device/trace.h"

#include <stdio.h>
#include <stdlib.h>

void trace_append(trace_log *log, const char *name, uint64_t start_ns, uint64_t end_ns)
{
    trace_step *steps = realloc(log->steps, (log->count + 1) * sizeof *steps);
    if (!steps) {
        log->incomplete = true;
        return;
    }
    log->steps = steps;
    size_t at = log->count++;
    for (; at > 0 && steps[at - 1].start_ns > start_ns; at--)
        steps[at] = steps[at - 1];
    snprintf(steps[at].name, sizeof steps[at].name, "%s", name);
    steps[at].start_ns = start_ns;
    steps[at].end_ns = end_ns;
}
