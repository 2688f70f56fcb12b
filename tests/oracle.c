/* The plain stable sort that gives the right answer. It needs neither Criterion nor a device. */
#include "tests/oracle.h"

#include "device/base.h"
#include "prng/taus.h"
#include <stdlib.h>
#include <string.h>

uint64_t random_below(uint64_t *state, uint64_t limit)
{
    return splitmix_next(state) % limit;
}

uint64_t item_at(const void *items, size_t i, size_t bytes)
{
    uint64_t item = 0;
    memcpy(&item, (const char *)items + i * bytes, bytes);
    return item;
}

uint64_t infinity_of(gpusort_type type)
{
    switch (type) {
    case GPUSORT_F16: return 0x7C00;
    case GPUSORT_BF16: return 0x7F80;
    case GPUSORT_F32: return 0x7F800000;
    case GPUSORT_F64: return 0x7FF0000000000000;
    default: return 0;
    }
}

uint64_t sign_of(gpusort_type type)
{
    return (uint64_t)1 << (8 * gpusort_key_bytes(type) - 1);
}

static bool ties_as_nan(const gpusort_job *job, uint64_t key)
{
    return job->nans != GPUSORT_NANS_SIGN && infinity_of(job->type) &&
           key % sign_of(job->type) > infinity_of(job->type);
}

uint64_t rank_of(const gpusort_job *job, uint64_t key)
{
    const unsigned bits = 8 * gpusort_key_bytes(job->type), width = bits - job->skip_low_bits - job->skip_high_bits;
    const uint64_t middle = sign_of(job->type), magnitude = key % middle;
    if (job->type == GPUSORT_I8 || job->type == GPUSORT_I16 || job->type == GPUSORT_I32 || job->type == GPUSORT_I64)
        key = key < middle ? middle + key : magnitude;
    if (infinity_of(job->type))
        key = key < middle || magnitude == 0 ? middle + magnitude : middle - 1 - magnitude;
    return width == 0 ? 0 : key << (64 - bits + job->skip_high_bits) >> (64 - width);
}

size_t keys_in_use(const gpusort_job *job)
{
    return job->device_count ? LESSER(item_at(job->device_count, 0, job->count_bytes), job->count) : job->count;
}

size_t stretches_of(const gpusort_job *job)
{
    return job->row_length                  ? divide_up(job->count, job->row_length)
           : job->offsets || job->offsets32 ? job->segments
                                            : 1;
}

stretch stretch_at(const gpusort_job *job, size_t index)
{
    const void *offsets = job->offsets ? (const void *)job->offsets : job->offsets32;
    const size_t bytes = job->offsets ? 8 : 4, in_use = keys_in_use(job);
    stretch whole = {0, in_use};
    if (job->row_length)
        whole = (stretch){index * job->row_length, (index + 1) * job->row_length};
    else if (offsets)
        whole = (stretch){item_at(offsets, index, bytes), job->segment_ends ? item_at(job->segment_ends, index, bytes)
                                                                            : item_at(offsets, index + 1, bytes)};
    return (stretch){LESSER(whole.start, in_use), LESSER(whole.end, in_use)};
}

typedef struct {
    uint64_t rank, position;
} ranked;

static int by_rank(const void *left, const void *right)
{
    const ranked *a = left, *b = right;
    return a->rank != b->rank ? (a->rank < b->rank ? -1 : 1) : (a->position < b->position ? -1 : 1);
}

uint64_t *stable_order(const gpusort_job *job, const uint64_t *keys)
{
    ranked *items = calloc(job->count + 1, sizeof *items);
    uint64_t *order = calloc(job->count + 1, sizeof *order);
    for (size_t i = 0; i < job->count; i++)
        items[i] = (ranked){job->descending ? ~rank_of(job, keys[i]) : rank_of(job, keys[i]), i};
    for (size_t i = 0; i < job->count; i++)
        if (ties_as_nan(job, keys[i]))
            items[i].rank = job->nans == GPUSORT_NANS_LAST ? UINT64_MAX : 0;
    for (size_t i = 0; i < stretches_of(job); i++) {
        const stretch part = stretch_at(job, i);
        qsort(items + part.start, part.end - part.start, sizeof *items, by_rank);
    }
    for (size_t i = 0; i < job->count; i++)
        order[i] = items[i].position;
    free(items);
    return order;
}

gpusort_job job_with_plan(gpusort_job job, buffer_plan plan)
{
    static uint64_t placeholder;
    void *keys = &placeholder, *values = job.value_bytes ? keys : NULL;
    job.keys[0] = plan.drops_keys ? NULL : keys;
    job.values[0] = values;
    job.keys[1] = plan.one_buffer ? NULL : keys;
    job.values[1] = plan.one_buffer ? NULL : values;
    job.input_keys = plan.keeps_input ? keys : NULL;
    job.input_values = plan.keeps_input ? values : NULL;
    job.indices = job.index_bytes ? keys : NULL;
    return job;
}
