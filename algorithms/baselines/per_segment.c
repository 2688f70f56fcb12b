/* CUB's plain radix sort, called once for each segment. Its segmented sorts give a segment to one block, so on a few
 * long segments this is what a user of CUB would do. */
#include "algorithms/baselines/baselines.h"
#include "algorithms/baselines/calls.h"

static const uint64_t *host_offsets;

void set_host_offsets(const uint64_t *offsets)
{
    host_offsets = offsets;
}

#ifdef HAVE_CUB
/* Without the offsets, the scratch is being planned, for a first segment that may hold every key. */
static size_t start_of(const plain_job *job, size_t segment)
{
    const size_t start = job->row_length ? segment * job->row_length
                         : host_offsets  ? host_offsets[segment]
                                         : segment * job->count;
    return LESSER(start, job->count);
}

static size_t length_of(const plain_job *job, size_t segment)
{
    return start_of(job, segment + 1) - start_of(job, segment);
}

static plain_job job_of_segment(const plain_job *job, size_t segment)
{
    plain_job part = *job;
    part.count = length_of(job, segment);
    for (int i = 0; i < 2 && job->scratch; i++) {
        part.keys[i] = (char *)job->keys[i] + start_of(job, segment) * job->key_bytes;
        if (job->value_bytes)
            part.values[i] = (char *)job->values[i] + start_of(job, segment) * job->value_bytes;
    }
    return part;
}

/* The buffer that holds a segment's output depends on its length. The longest decides, and others are copied there. */
int plain_per_segment(const plain_job *job, size_t *scratch_bytes, int *result)
{
    size_t longest = 0;
    for (size_t segment = 0; host_offsets && segment < job->segments; segment++)
        longest = length_of(job, segment) > length_of(job, longest) ? segment : longest;
    plain_job part = job_of_segment(job, longest);
    device_queue queue = {job->stream, plain_radix(&part, scratch_bytes, result)};
    for (size_t segment = 0; job->scratch && segment < job->segments && !queue.error; segment++) {
        part = job_of_segment(job, segment);
        if (segment == longest || part.count == 0)
            continue;
        int holder = 0;
        queue.error = plain_radix(&part, scratch_bytes, &holder);
        if (holder == *result)
            continue;
        device_copy(&queue, part.keys[*result], part.keys[holder], part.count * job->key_bytes);
        device_copy(&queue, part.values[*result], part.values[holder], part.count * job->value_bytes);
    }
    return queue.error;
}
#endif
