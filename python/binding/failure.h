/* What can go wrong in a call, and the words for it. Python raises them, and XLA returns them. */
#pragma once

#include "device/queue.h"

/* Carries one call's stream and its first failure. */
typedef struct {
    device_queue queue;
    const char *refusal; /* why the arguments cannot be sorted, or NULL */
    size_t wanted_bytes; /* of the latest allocation */
} call_state;

typedef enum { FAILURE_OF_ARGUMENTS, FAILURE_OF_MEMORY, FAILURE_OF_DEVICE } failure_kind;

typedef struct {
    failure_kind kind;
    char text[400];
} failure;

static inline bool has_failed(const call_state *call)
{
    return call->queue.error || call->refusal;
}

/* Also clears the runtime's last error, which a framework that shares the runtime would take for its own. */
failure describe_failure(const call_state *call);
