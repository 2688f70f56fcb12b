/* Sorts all rows at once with two calls of CUB's radix sort, as PyTorch does: the whole array by key, and then by row.
 * The second sort is stable, so each row keeps the order of the first.
 *
 * Each key carries a tag, which is its row above its position in the row. With rows of 1000 keys, a position takes 10
 * bits, and key 2005 has the tag 2 << 10 | 5. */
#include "algorithms/baselines/calls.h"

/* The bits that tell `count` things apart, and at least one. */
static unsigned bits_for(size_t count)
{
    return count <= 2 ? 1 : 64 - (unsigned)__builtin_clzll(count - 1);
}

static unsigned position_bits(const gpusort_job *job)
{
    return bits_for(LESSER(job->row_length, job->count));
}

unsigned full_sort_tag_bits(const gpusort_job *job)
{
    return position_bits(job) + bits_for(job->segments);
}

static void gather_values(device_queue *queue, const gpusort_job *job, void *to, const uint32_t *positions,
                          size_t count)
{
    const void *from = job->input_keys ? job->input_values : job->values[0];
    if (!queue->error)
        gpusort_gather(to, from, job->value_bytes, positions, sizeof *positions, count, job->row_length, job->stream,
                       &queue->error);
    if (is_in_place(job))
        device_copy(queue, job->values[0], to, count * job->value_bytes);
}

int cub_full_sort(const gpusort_job *job, size_t *scratch_bytes, int *result)
{
    const unsigned key_bytes = gpusort_key_bytes(job->type);
    const uint32_t row_step = 1U << position_bits(job);
    scratch_arena arena = arena_of(job);
    uint32_t *tags = ARENA_ARRAY(&arena, uint32_t, job->count), *moved_tags = ARENA_ARRAY(&arena, uint32_t, job->count);
    void *moved_keys = arena_take(&arena, job->count * key_bytes);
    void *gathered = arena_take(&arena, is_in_place(job) ? job->count * job->value_bytes : 0);
    *result = job->input_keys || is_in_place(job) ? 0 : job->value_bytes ? 1 : job_result(job, 0);

    device_queue queue = {job->stream, 0};
    const size_t count = read_count(&queue, job);
    plain_job by_key = plain_job_of(job);
    by_key.keys[0] = job->input_keys ? (void *)job->input_keys : job->keys[0];
    by_key.keys[1] = moved_keys;
    by_key.values[0] = tags;
    by_key.values[1] = moved_tags;
    by_key.value_bytes = sizeof *tags;
    by_key.count = count;
    by_key.keeps_input = true;
    by_key.scratch = job->scratch ? arena_take(&arena, 0) : NULL;
    const plain_job by_row = {.keys = {moved_tags, tags},
                              .values = {moved_keys, job->keys[*result]},
                              .count = count,
                              .key_bytes = sizeof *tags,
                              .value_bytes = job->input_keys && !job->keys[0] ? 0 : key_bytes,
                              .keeps_input = true,
                              .begin_bit = (int)position_bits(job),
                              .end_bit = (int)full_sort_tag_bits(job),
                              .scratch = by_key.scratch,
                              .stream = job->stream};

    if (job->scratch)
        number_items(&queue, tags, sizeof *tags, count, job->row_length, row_step);
    size_t bytes[2] = {*scratch_bytes - arena.used, *scratch_bytes - arena.used};
    int holder;
    for (int i = 0; i < 2 && !queue.error; i++)
        queue.error = plain_radix(i ? &by_row : &by_key, &bytes[i], &holder);
    if (!job->scratch) {
        *scratch_bytes = queue.error ? 0 : arena.used + GREATER(bytes[0], bytes[1]);
        return queue.error;
    }

    if (job->index_bytes)
        store_indices(&queue, job->indices, job->index_bytes, tags, count, row_step - 1);
    if (job->value_bytes) {
        store_indices(&queue, moved_tags, sizeof *tags, tags, count, row_step - 1);
        gather_values(&queue, job, is_in_place(job) ? gathered : job->values[*result], moved_tags, count);
    }
    return queue.error;
}
