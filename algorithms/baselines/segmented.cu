// CUB's two segmented sorts on a plain job. Compiled once for each KEY_BITS from 16.
#define __CUDA_NO_BFLOAT16_OPERATORS__
#include "algorithms/baselines/forms.cuh"

#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

// CUB sorts short segments by comparison. Comparing 16-bit floats as floats costs that one kernel about a tenth more
// instructions, and lets it run on simulators that have no bf16 arithmetic.
#define COMPARE_AS_FLOATS(symbol)                                            \
    inline __device__ bool operator symbol(__nv_bfloat16 a, __nv_bfloat16 b) \
    {                                                                        \
        return __uint_as_float(uint32_t(__nv_bfloat16_raw(a).x) << 16)       \
            symbol __uint_as_float(uint32_t(__nv_bfloat16_raw(b).x) << 16);  \
    }
#if KEY_BITS == 16
COMPARE_AS_FLOATS(<)
COMPARE_AS_FLOATS(>)
COMPARE_AS_FLOATS(==)
#endif

namespace
{
// Where each segment starts, or ends. One type serves every way to give segments, so that CUB is compiled once for
// them all. It costs a uniform branch for each segment, and gives CUB the 32-bit offsets with which it is fastest.
struct boundary {
    const void *array; // NULL for rows
    bool is_wide;
    unsigned ahead; // 1 for ends that are the next segment's start
    size_t row_length, count;

    __host__ __device__ int operator()(int segment) const
    {
        const size_t i = static_cast<size_t>(segment) + ahead;
        const size_t offset = !array    ? i * row_length
                              : is_wide ? static_cast<const uint64_t *>(array)[i]
                                        : static_cast<const uint32_t *>(array)[i];
        return static_cast<int>(LESSER(offset, count));
    }
};

auto boundaries(const plain_job *job, bool ends)
{
    const bool own_array = ends && job->ends;
    const boundary each = {own_array ? job->ends : job->starts, job->offset_bytes == 8, ends && !own_array,
                           job->row_length, job->count};
    return thrust::make_transform_iterator(thrust::counting_iterator<int>(0), each);
}

template <bool radix, class Key, class Value> cudaError_t sort(const plain_job *job, size_t &bytes, int &result)
{
    const int count = static_cast<int>(job->count), segments = static_cast<int>(job->segments);
    const auto starts = boundaries(job, false), ends = boundaries(job, true);
    if constexpr (radix)
        return call_with_arrays<Key, Value>(
            job, result, SORT_OF(cub::DeviceSegmentedRadixSort::Sort, count, segments, starts, ends, 0, KEY_BITS));
    else
        return call_with_arrays<Key, Value>(
            job, result, SORT_OF(cub::DeviceSegmentedSort::StableSort, count, segments, starts, ends));
}

template <bool radix, class Key> cudaError_t sort(const plain_job *job, size_t &bytes, int &result)
{
    if constexpr (KEY_BITS < 64)
        if (job->value_bytes == 8)
            return sort<radix, Key, uint64_t>(job, bytes, result);
    return job->value_bytes ? sort<radix, Key, uint32_t>(job, bytes, result)
                            : sort<radix, Key, void>(job, bytes, result);
}

template <bool radix> int sort(const plain_job *job, size_t &bytes, int &result)
{
#if KEY_BITS > 16
    if (!job->is_float)
        return sort<radix, unsigned_key>(job, bytes, result);
#endif
    return sort<radix, float_key>(job, bytes, result);
}
} // namespace

int OF_WIDTH(segmented)(const plain_job *job, size_t *scratch_bytes, int *result)
{
    return sort<false>(job, *scratch_bytes, *result);
}

int OF_WIDTH(segmented_radix)(const plain_job *job, size_t *scratch_bytes, int *result)
{
    return sort<true>(job, *scratch_bytes, *result);
}
