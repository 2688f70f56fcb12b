// Thrust's stable sort at its best: on the job's stream, with the job's scratch, never waiting.
#include "algorithms/baselines/calls.h"

#include <thrust/execution_policy.h>
#include <thrust/sort.h>
#include <thrust/system_error.h>

namespace
{
struct too_little_scratch {
    size_t needed;
};

// Thrust makes one allocation for a sort, before it touches the keys. So a call with no scratch tells the size.
struct scratch_allocator {
    using value_type = char;
    char *scratch;
    size_t scratch_bytes;

    char *allocate(std::ptrdiff_t bytes)
    {
        if (static_cast<size_t>(bytes) > scratch_bytes)
            throw too_little_scratch{static_cast<size_t>(bytes)};
        return scratch;
    }

    void deallocate(char *, size_t)
    {
    }
};

template <class Key> void sort_as(const gpusort_job *job, size_t scratch_bytes)
{
    scratch_allocator allocator{static_cast<char *>(job->scratch), scratch_bytes};
    const auto policy = thrust::cuda::par_nosync(allocator).on(static_cast<cudaStream_t>(job->stream));
    Key *keys = static_cast<Key *>(job->keys[0]);
    if (job->value_bytes)
        thrust::stable_sort_by_key(policy, keys, keys + job->count, static_cast<uint32_t *>(job->values[0]));
    else
        thrust::stable_sort(policy, keys, keys + job->count);
}
} // namespace

// No exception may leave: the caller is C.
int thrust_call(const gpusort_job *job, size_t *scratch_bytes, int *result)
{
    static void (*const by_type[])(const gpusort_job *, size_t) = {
        sort_as<uint32_t>, sort_as<int32_t>, sort_as<float>, sort_as<uint64_t>, sort_as<int64_t>, sort_as<double>};
    *result = 0;
    try {
        by_type[job->type](job, *scratch_bytes);
        return cudaSuccess;
    } catch (const too_little_scratch &refused) {
        *scratch_bytes = refused.needed;
        return job->scratch ? cudaErrorMemoryAllocation : cudaSuccess;
    } catch (const thrust::system_error &error) {
        return error.code().value();
    }
}
