// libgpusort under the names and signatures of CUB's DeviceRadixSort, DeviceSegmentedSort and DeviceSegmentedRadixSort,
// so that a port is a change of namespace. It needs C++11, and nvcc only for offsets that are given as iterators.
#ifndef GPUSORT_HPP
#define GPUSORT_HPP

#include "gpusort.h"

#include <cuda_runtime_api.h>
#include <type_traits>

struct __half;
struct __nv_bfloat16;

namespace gpusort
{
// The sorts also take a cub::DoubleBuffer.
template <class T> struct DoubleBuffer {
    T *d_buffers[2];
    int selector;

    __host__ __device__ DoubleBuffer() : DoubleBuffer(nullptr, nullptr)
    {
    }

    __host__ __device__ DoubleBuffer(T *d_current, T *d_alternate) : d_buffers{d_current, d_alternate}, selector(0)
    {
    }

    __host__ __device__ T *Current() const
    {
        return d_buffers[selector];
    }

    __host__ __device__ T *Alternate() const
    {
        return d_buffers[selector ^ 1];
    }
};

namespace detail
{
template <class Key> gpusort_type type_of()
{
    using std::is_same;
    static_assert((std::is_arithmetic<Key>::value && sizeof(Key) <= 8) || is_same<Key, __half>::value ||
                      is_same<Key, __nv_bfloat16>::value,
                  "gpusort's keys are integers and floats of up to 64 bits");
    const bool is_float = std::is_floating_point<Key>::value, is_signed = std::is_signed<Key>::value;
    if (!std::is_arithmetic<Key>::value)
        return is_same<Key, __half>::value ? GPUSORT_F16 : GPUSORT_BF16;
    switch (sizeof(Key)) {
    case 1: return is_signed ? GPUSORT_I8 : GPUSORT_U8;
    case 2: return is_signed ? GPUSORT_I16 : GPUSORT_U16;
    case 4: return is_float ? GPUSORT_F32 : is_signed ? GPUSORT_I32 : GPUSORT_U32;
    default: return is_float ? GPUSORT_F64 : is_signed ? GPUSORT_I64 : GPUSORT_U64;
    }
}

// Keys or values, in either of CUB's forms. A zeroed one stands for no values.
struct array {
    void *from, *to;
    int *selector; // null in the pointer form
    unsigned item_bytes, alignment;
};

template <class T> array array_of(const T *from, T *to, int *selector = nullptr)
{
    return {const_cast<T *>(from), to, selector, sizeof(T), alignof(T)};
}

template <class Buffer> array array_of(Buffer &buffer)
{
    return array_of(buffer.Current(), buffer.Alternate(), &buffer.selector);
}

// One call. With no temporary storage it is a size query, and its arrays may be null.
class call
{
  public:
    call(void *storage, size_t &storage_bytes, gpusort_type type, bool descending, array keys, array values)
        : storage_(static_cast<char *>(storage)), storage_bytes_(storage_bytes), keys_(keys), values_(values)
    {
        job_.type = type;
        job_.descending = descending;
        job_.value_bytes = values.item_bytes;
    }

    // The library refuses what a negative count or a bit outside the key turns into.
    template <class Count> call &items(Count count, cudaStream_t stream)
    {
        job_.count = static_cast<size_t>(count);
        job_.stream = stream;
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM // the library's own stream 0 is the legacy one
        job_.stream = stream ? stream : cudaStreamPerThread;
#endif
        return *this;
    }

    call &bits(int begin_bit, int end_bit)
    {
        job_.skip_low_bits = static_cast<unsigned>(begin_bit);
        job_.skip_high_bits = 8 * keys_.item_bytes - static_cast<unsigned>(end_bit);
        return *this;
    }

    cudaError_t sort()
    {
        if (storage_ && job_.count && !(keys_.from && keys_.to && (!job_.value_bytes || (values_.from && values_.to))))
            return cudaErrorInvalidValue;
        set_buffers(keys_, job_.keys, job_.input_keys);
        if (job_.value_bytes)
            set_buffers(values_, job_.values, job_.input_values);
        return storage_ ? enqueue() : query();
    }

    template <class Starts, class Ends> cudaError_t sort(int64_t segments, Starts starts, Ends ends)
    {
        if (segments < 0)
            return cudaErrorInvalidValue;
        job_.segments = static_cast<size_t>(segments);
        return sort_segments(starts, ends, are_offset_arrays<Starts, Ends>());
    }

  private:
    template <class Starts, class Ends> struct are_offset_arrays : std::false_type {
    };
    template <class Start, class End>
    struct are_offset_arrays<Start *, End *>
        : std::integral_constant<bool, std::is_integral<Start>::value && std::is_integral<End>::value &&
                                           sizeof(Start) == sizeof(End) && (sizeof(End) == 4 || sizeof(End) == 8)> {
    };

    // The library sizes a job by which of its pointers are null, so a query must have the same ones as the sort.
    template <class T> T *present(T *pointer) const
    {
        return pointer ? pointer : reinterpret_cast<T *>(uintptr_t(256));
    }

    void set_buffers(array items, void *(&buffers)[2], const void *&input)
    {
        if (items.selector)
            buffers[0] = present(items.from);
        else
            input = present(items.from);
        buffers[items.selector ? 1 : 0] = present(items.to);
    }

    // Takes 64-bit words from the front of the temporary storage. The caller checks that they fit.
    uint64_t *reserve(size_t words)
    {
        const uintptr_t start = (reinterpret_cast<uintptr_t>(storage_) + reserved_ + 7) / 8 * 8;
        reserved_ += 8 * words + 7;
        return present(reinterpret_cast<uint64_t *>(start));
    }

    template <class Start, class End> cudaError_t sort_segments(Start *starts, End *ends, std::true_type)
    {
        if (storage_ && job_.segments && job_.count && !(starts && ends))
            return cudaErrorInvalidValue;
        if (sizeof(Start) == 4)
            job_.offsets32 = reinterpret_cast<const uint32_t *>(present(starts));
        else
            job_.offsets = reinterpret_cast<const uint64_t *>(present(starts));
        job_.segment_ends = present(ends);
        return sort();
    }

    template <class Starts, class Ends> cudaError_t sort_segments(Starts starts, Ends ends, std::false_type);

    // Values of 4 and 8 bytes move with the keys, if they are aligned to their size. Asking for indices as well makes
    // the library gather them instead, from any address.
    bool may_need_gather() const
    {
        return (job_.value_bytes == 4 || job_.value_bytes == 8) && values_.alignment < job_.value_bytes;
    }

    void ask_for_gather()
    {
        job_.index_bytes = job_.count > UINT32_MAX ? 8 : 4;
        job_.indices = reserve((job_.count * job_.index_bytes + 7) / 8);
    }

    // Never 0 bytes: their allocation would be null, and would make the next call a query too.
    cudaError_t query()
    {
        size_t bytes = 0, gather_bytes = 0;
        gpusort_status status = gpusort_scratch_bytes(&job_, &bytes);
        if (status == GPUSORT_OK && may_need_gather()) {
            ask_for_gather();
            status = gpusort_scratch_bytes(&job_, &gather_bytes);
        }
        storage_bytes_ = reserved_ + (bytes > gather_bytes ? bytes : gather_bytes) + 1;
        return error_of(status);
    }

    cudaError_t enqueue()
    {
        const uintptr_t addresses = reinterpret_cast<uintptr_t>(values_.from) | reinterpret_cast<uintptr_t>(values_.to);
        if (may_need_gather() && addresses % job_.value_bytes)
            ask_for_gather();
        if (reserved_ > storage_bytes_)
            return cudaErrorInvalidValue;
        if (job_.count == 0)
            return cudaSuccess;
        job_.scratch = storage_ + reserved_;
        job_.scratch_bytes = storage_bytes_ - reserved_;
        job_.device_error = &device_error_;
        int result = 0;
        const gpusort_status status = gpusort_sort(&job_, &result);
        if (status == GPUSORT_OK && keys_.selector)
            *keys_.selector ^= result;
        if (status == GPUSORT_OK && values_.selector)
            *values_.selector ^= result;
        return error_of(status);
    }

    cudaError_t error_of(gpusort_status status) const
    {
        return status == GPUSORT_OK             ? cudaSuccess
               : status == GPUSORT_DEVICE_ERROR ? static_cast<cudaError_t>(device_error_)
               : status == GPUSORT_UNSUPPORTED  ? cudaErrorNotSupported
                                                : cudaErrorInvalidValue;
    }

    char *storage_;
    size_t &storage_bytes_;
    size_t reserved_ = 0;
    array keys_, values_;
    gpusort_job job_ = gpusort_job();
    int device_error_ = 0;
};

#ifdef __CUDACC__
// Writes the starts, and behind them the ends.
template <class Starts, class Ends>
__global__ void write_offsets(uint64_t *to, Starts starts, Ends ends, int64_t segments)
{
    const int64_t i = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i < segments) {
        to[i] = static_cast<uint64_t>(starts[i]);
        to[segments + i] = static_cast<uint64_t>(ends[i]);
    }
}

template <class Starts, class Ends> cudaError_t call::sort_segments(Starts starts, Ends ends, std::false_type)
{
    uint64_t *offsets = reserve(2 * job_.segments);
    int64_t segments = static_cast<int64_t>(job_.segments);
    cudaError_t error = storage_ && reserved_ > storage_bytes_ ? cudaErrorInvalidValue : cudaSuccess;
    if (storage_ && segments && job_.count && !error) {
        const unsigned threads = 256, blocks = static_cast<unsigned>((segments + threads - 1) / threads);
        void *arguments[] = {&offsets, &starts, &ends, &segments};
        void (*kernel)(uint64_t *, Starts, Ends, int64_t) = write_offsets<Starts, Ends>;
        error = cudaLaunchKernel(reinterpret_cast<const void *>(kernel), blocks, threads, arguments, 0,
                                 static_cast<cudaStream_t>(job_.stream));
    }
    return error ? error : sort_segments(offsets, offsets + segments, std::true_type());
}
#else
template <class Starts, class Ends> cudaError_t call::sort_segments(Starts, Ends, std::false_type)
{
    static_assert(sizeof(Starts) == 0, "offsets need nvcc unless they are two arrays of 32-bit or of 64-bit integers");
    return cudaErrorNotSupported;
}
#endif
} // namespace detail

// Declares keys and pairs, each in the pointer form and the DoubleBuffer form. The class defines three macros: its
// further template parameters, the parameters behind the arrays, and what a detail::call does with those.
#define GPUSORT_SORTS(Keys, Pairs, descending)                                                                         \
    template <class KeyT, GPUSORT_TYPES>                                                                               \
    static cudaError_t Keys(void *d_temp_storage, size_t &temp_storage_bytes, const KeyT *d_keys_in, KeyT *d_keys_out, \
                            GPUSORT_PARAMETERS)                                                                        \
    {                                                                                                                  \
        return GPUSORT_CALL(descending, detail::array_of(d_keys_in, d_keys_out), detail::array());                     \
    }                                                                                                                  \
    template <class KeyT, GPUSORT_TYPES, template <class> class Buffer>                                                \
    static cudaError_t Keys(void *d_temp_storage, size_t &temp_storage_bytes, Buffer<KeyT> &d_keys,                    \
                            GPUSORT_PARAMETERS)                                                                        \
    {                                                                                                                  \
        return GPUSORT_CALL(descending, detail::array_of(d_keys), detail::array());                                    \
    }                                                                                                                  \
    template <class KeyT, class ValueT, GPUSORT_TYPES>                                                                 \
    static cudaError_t Pairs(void *d_temp_storage, size_t &temp_storage_bytes, const KeyT *d_keys_in,                  \
                             KeyT *d_keys_out, const ValueT *d_values_in, ValueT *d_values_out, GPUSORT_PARAMETERS)    \
    {                                                                                                                  \
        return GPUSORT_CALL(descending, detail::array_of(d_keys_in, d_keys_out),                                       \
                            detail::array_of(d_values_in, d_values_out));                                              \
    }                                                                                                                  \
    template <class KeyT, class ValueT, GPUSORT_TYPES, template <class> class Buffer,                                  \
              template <class> class ValueBuffer>                                                                      \
    static cudaError_t Pairs(void *d_temp_storage, size_t &temp_storage_bytes, Buffer<KeyT> &d_keys,                   \
                             ValueBuffer<ValueT> &d_values, GPUSORT_PARAMETERS)                                        \
    {                                                                                                                  \
        return GPUSORT_CALL(descending, detail::array_of(d_keys), detail::array_of(d_values));                         \
    }
#define GPUSORT_CALL(descending, keys, values)                                                          \
    detail::call(d_temp_storage, temp_storage_bytes, detail::type_of<KeyT>(), descending, keys, values) \
        .items(num_items, stream)                                                                       \
        .GPUSORT_STEPS

#define GPUSORT_TYPES class NumItemsT
#define GPUSORT_PARAMETERS \
    NumItemsT num_items, int begin_bit = 0, int end_bit = sizeof(KeyT) * 8, cudaStream_t stream = 0
#define GPUSORT_STEPS bits(begin_bit, end_bit).sort()
struct DeviceRadixSort {
    GPUSORT_SORTS(SortKeys, SortPairs, false)
    GPUSORT_SORTS(SortKeysDescending, SortPairsDescending, true)
};
#undef GPUSORT_TYPES
#undef GPUSORT_PARAMETERS
#undef GPUSORT_STEPS

#define GPUSORT_TYPES class BeginOffsetIteratorT, class EndOffsetIteratorT
#define GPUSORT_OFFSETS \
    int64_t num_items, int64_t num_segments, BeginOffsetIteratorT d_begin_offsets, EndOffsetIteratorT d_end_offsets
#define GPUSORT_PARAMETERS GPUSORT_OFFSETS, cudaStream_t stream = 0
#define GPUSORT_STEPS sort(num_segments, d_begin_offsets, d_end_offsets)
struct DeviceSegmentedSort {
    GPUSORT_SORTS(SortKeys, SortPairs, false)
    GPUSORT_SORTS(SortKeysDescending, SortPairsDescending, true)
    GPUSORT_SORTS(StableSortKeys, StableSortPairs, false)
    GPUSORT_SORTS(StableSortKeysDescending, StableSortPairsDescending, true)
};
#undef GPUSORT_PARAMETERS
#undef GPUSORT_STEPS

#define GPUSORT_PARAMETERS GPUSORT_OFFSETS, int begin_bit = 0, int end_bit = sizeof(KeyT) * 8, cudaStream_t stream = 0
#define GPUSORT_STEPS bits(begin_bit, end_bit).sort(num_segments, d_begin_offsets, d_end_offsets)
struct DeviceSegmentedRadixSort {
    GPUSORT_SORTS(SortKeys, SortPairs, false)
    GPUSORT_SORTS(SortKeysDescending, SortPairsDescending, true)
};
#undef GPUSORT_TYPES
#undef GPUSORT_OFFSETS
#undef GPUSORT_PARAMETERS
#undef GPUSORT_STEPS
#undef GPUSORT_CALL
#undef GPUSORT_SORTS
} // namespace gpusort

#endif
