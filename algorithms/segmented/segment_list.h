/* The segments of a job, as kernels see them. */
#pragma once

#include "algorithms/item_count.h"
#include "algorithms/primitives/job_arrays.h"

typedef struct {
    job_arrays from, to;
    key_order order;
    item_count items;
    size_t count;
    const void *starts, *ends; /* NULL for rows */
    uint32_t offset_bytes, row_length;
    uint32_t must_rise; /* the job gave no ends */
} segment_list;

/* Keys in no segment stay in the first buffer, so the rest must too. */
static inline uint32_t segmented_result(const gpusort_job *job)
{
    return job->row_length ? (uint32_t)job_result(job, 0) : 0;
}

static inline segment_list segments_of(const gpusort_job *job)
{
    const uint32_t bytes = job->offsets32 ? sizeof *job->offsets32 : sizeof *job->offsets;
    const char *starts = job->offsets32 ? (const char *)job->offsets32 : (const char *)job->offsets;
    const segment_list segments = {input_of(job),
                                   output_of(job, segmented_result(job)),
                                   order_of(job),
                                   count_of(job),
                                   job->segments,
                                   starts,
                                   job->segment_ends || !starts ? job->segment_ends : starts + bytes,
                                   bytes,
                                   (uint32_t)LESSER(job->row_length, job->count),
                                   !job->segment_ends};
    return segments;
}

typedef struct {
    alignas(8) uint32_t first;
    uint32_t size;
} segment;

/* A segment whose offsets fall or pass the capacity counts as empty. With ends of their own, as in CUB, those that fall
 * are not even wrong. */
DEVICE segment segment_at(const segment_list *segments, size_t index, bool *bad)
{
    uint64_t first = index * segments->row_length, end = first + segments->row_length;
    *bad = false;
    if (!segments->row_length) {
        first = load_integer(segments->starts, segments->offset_bytes, index);
        end = load_integer(segments->ends, segments->offset_bytes, index);
        *bad = first > end ? segments->must_rise : end > segments->items.capacity;
    }
    const size_t items = load_count(segments->items);
    end = LESSER(end, items);
    const bool empty = *bad || first >= end;
    const segment span = {empty ? 0 : (uint32_t)first, empty ? 0 : (uint32_t)(end - first)};
    return span;
}

/* Indices count within a row, but across other segments. */
DEVICE job_arrays input_for(const segment_list *segments, segment span)
{
    job_arrays from = segments->from;
    from.first_number = segments->row_length ? 0 - (sort_value)span.first : 0;
    return from;
}
