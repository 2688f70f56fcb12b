/* Does what a user of CUB does for a job that it has no call for: finds second buffers, numbers the keys for an
 * argsort, and fetches a device count. All of that is inside the baseline's time. */
#include "algorithms/baselines/calls.h"

plain_job plain_job_of(const gpusort_job *job)
{
    return (plain_job){.keys = {job->keys[0], job->keys[1]},
                       .values = {job->values[0], job->values[1]},
                       .count = job->count,
                       .key_bytes = gpusort_key_bytes(job->type),
                       .value_bytes = job->value_bytes,
                       .is_signed = type_is_signed(job->type),
                       .is_float = type_is_float(job->type),
                       .descending = job->descending,
                       .keeps_input = job->result == GPUSORT_SECOND && !is_in_place(job),
                       .begin_bit = (int)job->skip_low_bits,
                       .end_bit = (int)job_end_bit(job),
                       .segments = job->segments,
                       .row_length = LESSER(job->row_length, job->count),
                       .starts = job->offsets32 ? (const void *)job->offsets32 : job->offsets,
                       .ends = job->segment_ends,
                       .offset_bytes = job->offsets32 ? 4 : 8,
                       .scratch = job->scratch,
                       .stream = job->stream};
}

size_t read_count(device_queue *queue, const gpusort_job *job)
{
    if (!job->device_count || !job->scratch)
        return job->count;
    uint64_t count = 0; /* little-endian, so four bytes fill its low half */
    device_read(queue, &count, job->device_count, job->count_bytes);
    return LESSER(count, job->count);
}

static void choose_buffers(plain_job *plain, const gpusort_job *job, scratch_arena *arena)
{
    const size_t key_bytes = job->count * gpusort_key_bytes(job->type);
    if (job->input_keys) {
        plain->keys[0] = (void *)job->input_keys;
        plain->keys[1] = job->keys[0] ? job->keys[0] : arena_take(arena, key_bytes);
        plain->values[0] = (void *)job->input_values;
        plain->values[1] = job->values[0];
        plain->keeps_input = true;
    } else if (is_in_place(job)) {
        plain->keys[1] = arena_take(arena, key_bytes);
        plain->values[1] = arena_take(arena, job->count * job->value_bytes);
    }
}

/* Only the pointer form tells beforehand which buffer gets the output. So wherever the job allows it, that form writes
 * straight into `indices`, and no copy follows. */
static void choose_index_buffers(plain_job *plain, const gpusort_job *job, unsigned index_bytes, scratch_arena *arena)
{
    const bool is_final_width = index_bytes == job->index_bytes;
    plain->keeps_input |= is_final_width && job->result == GPUSORT_ANY && !is_in_place(job);
    plain->value_bytes = index_bytes;
    for (int i = 0; i < 2; i++)
        plain->values[i] =
            is_final_width && i == plain->keeps_input ? job->indices : arena_take(arena, job->count * index_bytes);
}

int call_as_plain(plain_call *call, unsigned index_bytes, const gpusort_job *job, size_t *scratch_bytes, int *result)
{
    scratch_arena arena = arena_of(job);
    plain_job plain = plain_job_of(job);
    choose_buffers(&plain, job, &arena);
    if (job->index_bytes)
        choose_index_buffers(&plain, job, index_bytes, &arena);
    int holder = 0;
    if (!job->scratch) {
        const int error = call(&plain, scratch_bytes, &holder);
        *scratch_bytes += arena.used;
        return error;
    }

    device_queue queue = {job->stream, 0};
    const size_t count = plain.count = read_count(&queue, job);
    if (job->index_bytes)
        number_items(&queue, plain.values[0], index_bytes, count, job->row_length ? job->row_length : count, 0);
    size_t bytes_left = *scratch_bytes - arena.used;
    plain.scratch = arena_take(&arena, 0);
    if (!queue.error)
        queue.error = call(&plain, &bytes_left, &holder);

    if (job->index_bytes > index_bytes)
        store_indices(&queue, job->indices, job->index_bytes, plain.values[holder], count, UINT32_MAX);
    else if (job->index_bytes && plain.values[holder] != job->indices)
        device_copy(&queue, job->indices, plain.values[holder], count * index_bytes);
    if (is_in_place(job) && holder) {
        device_copy(&queue, job->keys[0], plain.keys[1], count * gpusort_key_bytes(job->type));
        device_copy(&queue, job->values[0], plain.values[1], count * job->value_bytes);
    }
    *result = job->input_keys || is_in_place(job) ? 0 : holder;
    return queue.error;
}
