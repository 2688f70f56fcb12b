/* Rows, in as many calls as it takes. A row that fills the GPU is sorted as a whole array, one after the other. Shorter
 * ones go to the segmented sort, in batches that its 32-bit indices can count. */
#include "algorithms/policy.h"
#include "algorithms/registry.h"

/* A count on the device holds for the whole job, so that is never cut up. */
static size_t batch_keys(const gpusort_job *job)
{
    if (job->device_count)
        return job->count;
    return job->row_length > LONGEST_BATCHED_ROW ? job->row_length
                                                 : MOST_BATCHED_KEYS / job->row_length * job->row_length;
}

static void *advanced(const void *array, size_t bytes)
{
    return array ? (char *)array + bytes : NULL;
}

/* The job of the `count` keys from `first` on. If those are one row, it is a whole array. */
static gpusort_job batch_of(const gpusort_job *job, size_t first, size_t count)
{
    gpusort_job batch = *job;
    const size_t key_bytes = first * gpusort_key_bytes(job->type), value_bytes = first * job->value_bytes;
    for (int i = 0; i < 2; i++) {
        batch.keys[i] = advanced(job->keys[i], key_bytes);
        batch.values[i] = advanced(job->values[i], value_bytes);
    }
    batch.input_keys = advanced(job->input_keys, key_bytes);
    batch.input_values = advanced(job->input_values, value_bytes);
    batch.indices = advanced(job->indices, first * job->index_bytes);
    batch.count = LESSER(count, job->count - first);
    batch.row_length = batch.count > job->row_length ? job->row_length : 0;
    batch.segments = batch.row_length ? divide_up(batch.count, batch.row_length) : 0;
    if (job->result == GPUSORT_ANY && count < job->count)
        batch.result = GPUSORT_FIRST;
    return batch;
}

/* Of a batch, which has rows only if it needs no more cutting. */
static const sort_variant *batch_variant(const gpusort_job *batch)
{
    return batch->row_length ? segmented_variant(batch) : variant_for(batch);
}

/* A single row, as the last batch or a smaller job may be, can need more than a batch does. */
static size_t scratch_bytes(const gpusort_job *job)
{
    gpusort_job row = batch_of(job, 0, job->row_length);
    const gpusort_job batch = batch_of(job, 0, batch_keys(job));
    size_t most = batch.row_length ? segmented_variant(&batch)->scratch_bytes(&batch) : 0;
    for (int i = 0; i < 2; i++) {
        const size_t bytes = job->algorithm->scratch_bytes(&row);
        most = GREATER(most, bytes);
        row.result = job->result;
    }
    return most;
}

static int sort(const gpusort_job *job, int *result)
{
    device_queue queue = {job->stream, 0};
    for (size_t first = 0, each = batch_keys(job); first < job->count && !queue.error; first += each) {
        const gpusort_job batch = batch_of(job, first, each);
        queue.error = batch_variant(&batch)->sort(&batch, result);
        *result = put_result(&queue, &batch, *result);
    }
    return queue.error;
}

static const char *path(const gpusort_job *job, device_queue *queue)
{
    const gpusort_job batch = batch_of(job, 0, batch_keys(job));
    return batch.count < job->count && !batch.row_length ? "row by row" : batch_variant(&batch)->path(&batch, queue);
}

static void list_thresholds(threshold_list *list)
{
    (void)list; /* the length of its rows chooses the path */
}

const sort_variant in_batches_of_rows = {0, 0, false, scratch_bytes, sort, path, list_thresholds};
