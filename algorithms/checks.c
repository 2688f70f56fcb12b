/* The checks of a job's fields, its kind and its memory. */
#include "algorithms/checks.h"

#include <string.h>

static bool has_one_kind_of_segments(const gpusort_job *job)
{
    if (job->row_length)
        return !job->segments && !job->offsets && !job->offsets32 && !job->segment_ends;
    return !(job->offsets && job->offsets32) && (job_has_segments(job) || !job->segment_ends);
}

/* A field that is set without the one that gives it a meaning would be ignored in silence. */
static bool has_consistent_fields(const gpusort_job *job)
{
    return has_one_kind_of_segments(job) && (job->index_bytes ? is_integer_width(job->index_bytes) : !job->indices) &&
           (!job->device_count || is_integer_width(job->count_bytes)) && (job->input_keys || !job->input_values);
}

static gpusort_status check_fields(const gpusort_job *job)
{
    if ((unsigned)job->type > GPUSORT_BF16 || (unsigned)job->nans > GPUSORT_NANS_FIRST ||
        (unsigned)job->result > GPUSORT_SECOND || !is_sane_count(job->count, job->value_bytes / 8) ||
        !is_sane_count(job->segments, 1) || !has_consistent_fields(job))
        return GPUSORT_BAD_ARGUMENT;
    if (job->index_bytes == sizeof(uint32_t) && job_longest_segment(job) > UINT32_MAX)
        return GPUSORT_BAD_ARGUMENT;
    if ((uint64_t)job->skip_low_bits + job->skip_high_bits > job_key_bits(job))
        return GPUSORT_BAD_BITS;
    return GPUSORT_OK;
}

gpusort_status read_job(gpusort_job *job, const void *given, size_t given_bytes)
{
    if (!given)
        return GPUSORT_BAD_ARGUMENT;
    if (given_bytes < FIRST_JOB_BYTES || given_bytes % alignof(gpusort_job) != 0)
        return GPUSORT_BAD_LAYOUT;
    for (size_t i = sizeof *job; i < given_bytes; i++)
        if (((const char *)given)[i])
            return GPUSORT_BAD_LAYOUT;
    memset(job, 0, sizeof *job);
    memcpy(job, given, LESSER(given_bytes, sizeof *job));
    const gpusort_status status = check_fields(job);
    if (job->row_length)
        job->segments = job->count / job->row_length + (job->count % job->row_length > 0);
    if (!job->value_bytes)
        job->input_values = job->values[0] = job->values[1] = NULL;
    if (job->input_keys || (job->keys[0] && !job->keys[1])) {
        if (job->result == GPUSORT_SECOND)
            return GPUSORT_BAD_ARGUMENT;
        job->result = GPUSORT_FIRST;
    }
    return status;
}

const char *refusal_of(const gpusort_job *job, const gpusort_algorithm *algorithm)
{
    const struct {
        bool applies;
        unsigned flag;
        const char *reason;
    } kinds[] = {
        {job_has_segments(job), GPUSORT_SEGMENTS, "it sorts whole arrays, not segments"},
        {job_ties_nans(job), GPUSORT_NAN_ORDER, "it orders NaNs by their sign, and cannot put them all first or last"},
        {job_has_narrow_keys(job), GPUSORT_NARROW_KEYS, "it takes no 8- or 16-bit keys"},
        {job->input_keys != NULL, GPUSORT_KEEPS_INPUT, "it overwrites its input"},
        {job->index_bytes > 0, GPUSORT_INDICES, "it gives no indices, and moves only values of 4 or 8 bytes"},
        {job->row_length || job->offsets32, GPUSORT_ROWS, "it takes segments only as 64-bit offsets"},
        {job->segment_ends != NULL, GPUSORT_SEGMENT_ENDS, "it takes no separate ends of segments"},
        {job->device_count != NULL, GPUSORT_DEVICE_COUNT, "it takes no count from the device"},
    };
    for (size_t i = 0; i < LENGTH_OF(kinds); i++)
        if (kinds[i].applies && !(algorithm->flags & kinds[i].flag))
            return kinds[i].reason;
    if (!job_has_segments(job) && algorithm->flags & GPUSORT_ONLY_SEGMENTS)
        return "it sorts only segments";
    if (job_ties_nans(job) && job_has_bit_range(job))
        return "a bit range compares bits, not numbers, so it cannot put NaNs first or last; order them by sign";
    return algorithm->refusal ? algorithm->refusal(job) : NULL;
}

static bool spans_clash(memory_span a, memory_span b)
{
    const uintptr_t start_a = (uintptr_t)a.start, start_b = (uintptr_t)b.start;
    return (a.is_written || b.is_written) && b.bytes && start_a < start_b + b.bytes && start_b < start_a + a.bytes;
}

gpusort_status check_spans(const memory_span *spans, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (spans[i].bytes == 0)
            continue;
        if (!spans[i].start || (uintptr_t)spans[i].start % spans[i].alignment != 0)
            return GPUSORT_BAD_BUFFER;
        for (size_t j = 0; j < i; j++)
            if (spans_clash(spans[i], spans[j]))
                return GPUSORT_OVERLAP;
    }
    return GPUSORT_OK;
}

static memory_span span_if(bool needed, const void *start, size_t count, size_t item_bytes, bool is_written)
{
    const memory_span span = {start, needed ? count * item_bytes : 0, item_bytes, is_written};
    return span;
}

static memory_span values_if(bool needed, const void *start, const gpusort_job *job, bool is_written)
{
    memory_span span = span_if(needed, start, job->count, job->value_bytes, is_written);
    span.alignment = job_gathers_values(job) ? 1 : span.alignment;
    return span;
}

gpusort_status check_memory(const gpusort_job *job, size_t scratch_bytes)
{
    const size_t key_bytes = gpusort_key_bytes(job->type), offset_bytes = job->offsets32 ? 4 : 8;
    const bool kept = job->input_keys != NULL, has_second = job->keys[1] || job->values[1];
    const bool writes_keys = job->keys[0] || !kept || (!job->value_bytes && !job->index_bytes);
    const bool has_offsets = job->segments && !job->row_length;
    const void *offsets = job->offsets32 ? (const void *)job->offsets32 : job->offsets;
    const memory_span spans[] = {
        span_if(writes_keys, job->keys[0], job->count, key_bytes, true),
        span_if(has_second, job->keys[1], job->count, key_bytes, true),
        span_if(kept, job->input_keys, job->count, key_bytes, false),
        values_if(true, job->values[0], job, true),
        values_if(has_second, job->values[1], job, true),
        values_if(kept, job->input_values, job, false),
        span_if(true, job->indices, job->count, job->index_bytes, true),
        span_if(has_offsets, offsets, job->segments + !job->segment_ends, offset_bytes, false),
        span_if(job->segment_ends != NULL, job->segment_ends, job->segments, offset_bytes, false),
        span_if(job->device_count != NULL, job->device_count, 1, job->count_bytes, false),
        span_if(true, job->scratch, scratch_bytes, 1, true),
    };
    const gpusort_status of_arrays = check_spans(spans, LENGTH_OF(spans) - 1);
    if (of_arrays != GPUSORT_OK)
        return of_arrays;
    if (scratch_bytes && !job->scratch)
        return GPUSORT_NO_SCRATCH;
    return job->scratch_bytes < scratch_bytes ? GPUSORT_SHORT_SCRATCH : check_spans(spans, LENGTH_OF(spans));
}
