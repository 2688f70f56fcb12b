/* Finds what is wrong with a job, before any data is touched. */
#pragma once

#include "algorithms/job.h"

/* Copies the caller's job, in whichever layout it has, into the library's, checks its fields, and fills in those that
 * follow from others. */
gpusort_status read_job(gpusort_job *job, const void *given, size_t given_bytes);

/* Why the job's algorithm cannot do it, or NULL. */
const char *refusal_of(const gpusort_job *job, const gpusort_algorithm *algorithm);

typedef struct {
    const void *start;
    size_t bytes, alignment;
    bool is_written;
} memory_span;

/* Spans of no bytes do not count, and those that are only read may overlap each other. */
gpusort_status check_spans(const memory_span *spans, size_t count);
gpusort_status check_memory(const gpusort_job *job, size_t scratch_bytes);

static inline bool is_integer_width(size_t bytes)
{
    return bytes == sizeof(uint32_t) || bytes == sizeof(uint64_t);
}

/* Keeps every size in bytes from overflowing. */
static inline bool is_sane_count(size_t count, size_t item_bytes)
{
    return count <= SIZE_MAX / 64 / GREATER(item_bytes, 1);
}
