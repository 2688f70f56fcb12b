/* Chooses for each job the CUB code that was compiled for its keys, and the width in which its indices are sorted. */
#include "algorithms/baselines/calls.h"

static plain_call *of_width(unsigned key_bytes, plain_call *of_16, plain_call *of_32, plain_call *of_64)
{
    return key_bytes == 2 ? of_16 : key_bytes == 4 ? of_32 : of_64;
}

int plain_radix(const plain_job *job, size_t *scratch_bytes, int *result)
{
    plain_call *call = job->key_bytes == 1 ? radix_8 : of_width(job->key_bytes, radix_16, radix_32, radix_64);
    return call(job, scratch_bytes, result);
}

/* CUB can sort 64-bit indices as they are, or as 32-bit values that a further kernel widens. The second moves fewer
 * bytes in each pass. The first saves that kernel and halves CUB's tiles, which wins while the tiles are too few to
 * fill the GPU or too large for the segments. These limits are where the two cross in a model of an H100. */
enum { LEAST_WIDENED_COUNT = 1 << 20, WIDE_SEGMENT_TILE = 256 * 11 };

static size_t mean_length(const gpusort_job *job)
{
    return job->count / GREATER(job->segments, 1);
}

static unsigned radix_index_bytes(const gpusort_job *job)
{
    const bool widens = job_key_bits(job) > 8 && mean_length(job) >= LEAST_WIDENED_COUNT && job->count <= UINT32_MAX;
    return widens ? 4 : job->index_bytes;
}

/* With 64-bit keys the tiles are halved already. */
static unsigned segmented_index_bytes(const gpusort_job *job)
{
    return job_key_bits(job) == 64 || mean_length(job) > WIDE_SEGMENT_TILE ? 4 : job->index_bytes;
}

int cub_default(const gpusort_job *job, size_t *scratch_bytes, int *result)
{
    if (!job_has_segments(job))
        return call_as_plain(plain_radix, radix_index_bytes(job), job, scratch_bytes, result);
    plain_call *call = of_width(gpusort_key_bytes(job->type), segmented_16, segmented_32, segmented_64);
    return call_as_plain(call, segmented_index_bytes(job), job, scratch_bytes, result);
}

int cub_segmented_radix(const gpusort_job *job, size_t *scratch_bytes, int *result)
{
    plain_call *call =
        of_width(gpusort_key_bytes(job->type), segmented_radix_16, segmented_radix_32, segmented_radix_64);
    return call_as_plain(call, segmented_index_bytes(job), job, scratch_bytes, result);
}

int cub_per_segment(const gpusort_job *job, size_t *scratch_bytes, int *result)
{
    return call_as_plain(plain_per_segment, radix_index_bytes(job), job, scratch_bytes, result);
}
