/* The descriptors of the baselines. The emulator lists CUB's sorts, but cannot run them. */
#include "algorithms/baselines/baselines.h"

#include "algorithms/baselines/calls.h"
#include "device/host.h"
#include <math.h>
#include <string.h>

#ifdef HAVE_CUB
#define DEFINE_METHODS(call)                                    \
    static size_t call##_scratch_bytes(const gpusort_job *job)  \
    {                                                           \
        gpusort_job query = *job;                               \
        size_t bytes = 0;                                       \
        int result;                                             \
        query.scratch = NULL;                                   \
        call(&query, &bytes, &result);                          \
        return GREATER(bytes, 1);                               \
    }                                                           \
    static int call##_sort(const gpusort_job *job, int *result) \
    {                                                           \
        size_t bytes = job->scratch_bytes;                      \
        return call(job, &bytes, result);                       \
    }
DEFINE_METHODS(cub_default)
DEFINE_METHODS(cub_full_sort)
DEFINE_METHODS(cub_per_segment)
DEFINE_METHODS(cub_merge)
DEFINE_METHODS(thrust_call)
DEFINE_METHODS(cub_segmented_radix)
#define METHODS(call, refusal) refusal, call##_scratch_bytes, call##_sort, NULL

/* CUB is slow to compile, so only its radix sort is built for every job. */
static const char *refuse_unusual(const gpusort_job *job)
{
    const bool usual = !type_is_signed(job->type) && !job->descending && job->value_bytes != 8 &&
                       !job_has_bit_range(job) && job->count <= INT32_MAX;
    return usual ? NULL : "it is built only for under 2^31 whole u32 or u64 keys, ascending, alone or with u32 values";
}

/* All the segmented baselines refuse alike, so that a speed-up is never over only some of CUB's ways. */
static const char *refuse_unusual_segments(const gpusort_job *job)
{
    if (job->count > INT32_MAX || job->segments > INT32_MAX)
        return "it takes under 2^31 keys and segments";
    const bool usual_keys = type_is_float(job->type) || job->type == GPUSORT_U32 || job->type == GPUSORT_U64;
    if (!usual_keys || job_has_bit_range(job))
        return "with segments it is built only for whole keys that are floats, u32 or u64";
    return job_key_bits(job) == 64 && job->value_bytes == 8
               ? "with segments it is not built for u64 values on 64-bit keys"
               : NULL;
}

static const char *refuse_for_default(const gpusort_job *job)
{
    if (job_has_segments(job))
        return refuse_unusual_segments(job);
    if (type_is_float(job->type) && job->descending && job_has_bit_range(job))
        return "where it puts zeros in a descending bit range of floats depends on the size, so it cannot be verified";
    if (job_has_narrow_keys(job) && (job->value_bytes || job->index_bytes) && job->count > UINT32_MAX)
        return "from 2^32 up it is built for 8- and 16-bit keys only when they are alone";
    return NULL;
}

static const char *refuse_for_full_sort(const gpusort_job *job)
{
    return !job->row_length               ? "it sorts only rows"
           : full_sort_tag_bits(job) > 32 ? "a key's row and its position in the row must fit in 32 bits"
                                          : refuse_unusual_segments(job);
}

static const char *refuse_for_thrust(const gpusort_job *job)
{
    return job->descending || job->value_bytes == 8 || job_has_bit_range(job)
               ? "it is built only for whole keys, ascending, alone or with u32 values"
               : NULL;
}
#else
static const char *refuse_all(const gpusort_job *job)
{
    (void)job;
    return "CUB and Thrust run only on a GPU";
}
#define METHODS(call, refusal) refuse_all, NULL, NULL, NULL

int cub_version(void)
{
    return 0;
}
#endif

#ifdef HAVE_HOST_SORT
static const char *refuse_for_host(const gpusort_job *job)
{
    return job->value_bytes == 8 || job_has_bit_range(job) || (job->value_bytes && job->count > UINT32_MAX)
               ? "it is built only for whole keys, alone or under 2^32 with u32 values"
               : NULL;
}
#define HOST_SORT host_sort
#else
static const char *refuse_for_host(const gpusort_job *job)
{
    (void)job;
    return device_is_emulated
               ? "the emulator's times cannot be compared with it; use sortbench, on a GPU"
               : "this build found no libstdc++ with OpenMP; build in a new folder, with g++ as nvcc's host compiler";
}
#define HOST_SORT NULL

double host_sort_ms(void)
{
    return NAN;
}
#endif

static size_t no_scratch(const gpusort_job *job)
{
    (void)job;
    return 0;
}

static int copy_items(const gpusort_job *job, int *result)
{
    device_queue queue = {job->stream, 0};
    const int to = !job->input_keys;
    device_copy(&queue, job->keys[to], to ? job->keys[0] : job->input_keys, job->count * gpusort_key_bytes(job->type));
    device_copy(&queue, job->values[to], to ? job->values[0] : job->input_values, job->count * job->value_bytes);
    *result = to ? job_result(job, 1) : 0;
    return queue.error;
}

static const char *refuse_for_copy(const gpusort_job *job)
{
    return is_in_place(job) || (job->input_keys && !job->keys[0]) ? "it needs a buffer to copy the keys to" : NULL;
}

enum {
    ANY_SEGMENTS = GPUSORT_SEGMENTS | GPUSORT_ROWS | GPUSORT_SEGMENT_ENDS,
    CUB_JOBS = ANY_SEGMENTS | GPUSORT_NARROW_KEYS | GPUSORT_KEEPS_INPUT | GPUSORT_INDICES | GPUSORT_DEVICE_COUNT,
    SEGMENTED_BASELINE = CUB_JOBS | GPUSORT_BASELINE | GPUSORT_ONLY_SEGMENTS,
};

static const gpusort_algorithm baselines[] = {
    {"cub", "CUB's DeviceRadixSort, or with segments its DeviceSegmentedSort", CUB_JOBS | GPUSORT_BASELINE, SIZE_MAX,
     METHODS(cub_default, refuse_for_default)},
    {"cub-segmented-radix", "CUB's DeviceSegmentedRadixSort", SEGMENTED_BASELINE, SIZE_MAX,
     METHODS(cub_segmented_radix, refuse_unusual_segments)},
    {"cub-per-segment", "CUB's DeviceRadixSort, called once for each segment", SEGMENTED_BASELINE, SIZE_MAX,
     METHODS(cub_per_segment, refuse_unusual_segments)},
    {"cub-full-sort", "CUB's DeviceRadixSort on all rows at once: by key, and then by row", SEGMENTED_BASELINE,
     SIZE_MAX, METHODS(cub_full_sort, refuse_for_full_sort)},
    {"cub-merge", "CUB's DeviceMergeSort", 0, SIZE_MAX, METHODS(cub_merge, refuse_unusual)},
    {"cub-control", "the same call as cub: its speed-up shows what the method makes of no difference", CUB_JOBS, 0,
     METHODS(cub_default, refuse_for_default)},
    {"thrust", "thrust::stable_sort, which sorts in place; runs only when named", 0, 0,
     METHODS(thrust_call, refuse_for_thrust)},
    {"cpu", "libstdc++'s parallel merge sort, on the host's cores; runs only when named", 0, 0, refuse_for_host,
     no_scratch, HOST_SORT, NULL},
    {"copy", "a device-to-device copy: the bandwidth ceiling",
     GPUSORT_COPIES | ANY_SEGMENTS | GPUSORT_NAN_ORDER | GPUSORT_NARROW_KEYS | GPUSORT_KEEPS_INPUT, SIZE_MAX,
     refuse_for_copy, no_scratch, copy_items, NULL},
};

const gpusort_algorithm *baseline_at(size_t index)
{
    return index < LENGTH_OF(baselines) ? &baselines[index] : NULL;
}

bool runs_on_host(const gpusort_algorithm *algorithm)
{
    return algorithm->refusal == refuse_for_host;
}

bool baseline_yields_name(const gpusort_algorithm *algorithm)
{
    return algorithm && !algorithm->bench_limit && (runs_on_host(algorithm) || strcmp(algorithm->name, "thrust") == 0);
}

/* With a block for each, more segments than this keep every SM busy, and a call for each costs tens of microseconds. */
enum { MOST_SEPARATE_CALLS = 256 };

bool baseline_suits_segments(const gpusort_algorithm *algorithm, const gpusort_job *job)
{
    if (strcmp(algorithm->name, "cub-full-sort") == 0)
        return job->row_length != 0;
    return job->segments <= MOST_SEPARATE_CALLS || strcmp(algorithm->name, "cub-per-segment") != 0;
}

static bool calls_cub(const gpusort_algorithm *algorithm)
{
    for (size_t i = 0; i < LENGTH_OF(baselines); i++)
        if (algorithm == &baselines[i])
            return !(algorithm->flags & GPUSORT_COPIES);
    return false;
}

bool loses_keys_outside_segments(const gpusort_algorithm *algorithm)
{
    return calls_cub(algorithm);
}

bool misorders_nans(const gpusort_algorithm *algorithm, const gpusort_job *job)
{
    return calls_cub(algorithm) && !(algorithm->flags & GPUSORT_ONLY_SEGMENTS) && job_has_segments(job) &&
           type_is_float(job->type);
}
