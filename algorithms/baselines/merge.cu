// DeviceMergeSort, the comparison sort that `bitonic` is measured against.
#include "algorithms/baselines/baselines.h"
#include "algorithms/baselines/calls.h"

#include <cub/device/device_merge_sort.cuh>
#include <cub/version.cuh>
#include <cuda/std/functional>

namespace
{
template <class Key> cudaError_t sort(const gpusort_job *job, size_t &bytes)
{
    using Sort = cub::DeviceMergeSort;
    auto *keys = static_cast<Key *>(job->keys[0]);
    auto *values = static_cast<uint32_t *>(job->values[0]);
    const auto count = static_cast<uint32_t>(job->count);
    const auto stream = static_cast<cudaStream_t>(job->stream);
    const cuda::std::less<Key> less;
    return job->value_bytes ? Sort::StableSortPairs(job->scratch, bytes, keys, values, count, less, stream)
                            : Sort::StableSortKeys(job->scratch, bytes, keys, count, less, stream);
}
} // namespace

int cub_merge(const gpusort_job *job, size_t *scratch_bytes, int *result)
{
    *result = 0;
    return job->type == GPUSORT_U32 ? sort<uint32_t>(job, *scratch_bytes) : sort<uint64_t>(job, *scratch_bytes);
}

int cub_version(void)
{
    return CUB_VERSION;
}
