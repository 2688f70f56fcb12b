// DeviceRadixSort on a plain job, with a 32-bit count where that fits. Compiled once for each KEY_BITS.
#include "algorithms/baselines/forms.cuh"

#include <cub/device/device_radix_sort.cuh>

namespace
{
template <class Key, class Value, class Count> cudaError_t sort(const plain_job *job, size_t &bytes, int &result)
{
    const auto count = static_cast<Count>(job->count);
    return call_with_arrays<Key, Value>(job, result,
                                        SORT_OF(cub::DeviceRadixSort::Sort, count, job->begin_bit, job->end_bit));
}

template <class Key, class Value> cudaError_t sort(const plain_job *job, size_t &bytes, int &result)
{
    if constexpr (KEY_BITS >= 32 || std::is_void_v<Value>)
        if (job->count > UINT32_MAX)
            return sort<Key, Value, uint64_t>(job, bytes, result);
    return sort<Key, Value, uint32_t>(job, bytes, result);
}

template <class Key> cudaError_t sort(const plain_job *job, size_t &bytes, int &result)
{
    if constexpr (std::is_same_v<Key, uint32_t>)
        if (job->value_bytes == 2) // only in cub_full_sort, whose second sort carries the keys as values
            return sort<Key, uint16_t, uint32_t>(job, bytes, result);
    switch (job->value_bytes) {
    case 0: return sort<Key, void>(job, bytes, result);
    case 4: return sort<Key, uint32_t>(job, bytes, result);
    default: return sort<Key, uint64_t>(job, bytes, result);
    }
}
} // namespace

int OF_WIDTH(radix)(const plain_job *job, size_t *scratch_bytes, int *result)
{
#if KEY_BITS > 8
    if (job->is_float)
        return sort<float_key>(job, *scratch_bytes, *result);
#endif
    return job->is_signed ? sort<std::make_signed_t<unsigned_key>>(job, *scratch_bytes, *result)
                          : sort<unsigned_key>(job, *scratch_bytes, *result);
}
