// Turns a plain job into the arguments that CUB's sorts share: temporary storage, then keys and values.
#pragma once

#include "algorithms/baselines/plain_job.h"

#include <cub/util_type.cuh>
#include <cuda_bf16.h>
#include <tuple>
#include <type_traits>

#define PASTE_EXPANDED(name, bits) name##_##bits
#define PASTE(name, bits) PASTE_EXPANDED(name, bits)
#define OF_WIDTH(name) PASTE(name, KEY_BITS)

template <class Of8, class Of16, class Of32, class Of64>
using by_width =
    std::tuple_element_t<(KEY_BITS > 8) + (KEY_BITS > 16) + (KEY_BITS > 32), std::tuple<Of8, Of16, Of32, Of64>>;

using unsigned_key = by_width<uint8_t, uint16_t, uint32_t, uint64_t>;
// Both 16-bit formats are a sign and a magnitude, and whatever is a NaN as bf16 is one as f16 too. So CUB's code for
// bf16 orders f16 keys as its code for f16 does.
using float_key = by_width<void, __nv_bfloat16, float, double>;

// Calls `sort` with a tag that says whether there are values, and with the arrays in the form that the job asks for.
template <class Key, class Value, class Sort> cudaError_t call_with_arrays(const plain_job *job, int &result, Sort sort)
{
    cub::DoubleBuffer<Key> keys(static_cast<Key *>(job->keys[0]), static_cast<Key *>(job->keys[1]));
    const Key *keys_in = keys.Current();
    cudaError_t error;
    if constexpr (std::is_void_v<Value>) {
        error = job->keeps_input ? sort(std::false_type(), keys_in, keys.Alternate()) : sort(std::false_type(), keys);
    } else {
        cub::DoubleBuffer<Value> values(static_cast<Value *>(job->values[0]), static_cast<Value *>(job->values[1]));
        const Value *values_in = values.Current();
        error = job->keeps_input ? sort(std::true_type(), keys_in, keys.Alternate(), values_in, values.Alternate())
                                 : sort(std::true_type(), keys, values);
    }
    result = job->keeps_input ? 1 : keys.selector;
    return error;
}

// A `sort` for call_with_arrays, from the four functions whose names start with `prefix`. It uses `job` and `bytes`.
#define SORT_OF(prefix, ...)                                                                                      \
    [&](auto has_values, auto &&...arrays) {                                                                      \
        const auto stream = static_cast<cudaStream_t>(job->stream);                                               \
        if constexpr (decltype(has_values)::value)                                                                \
            return job->descending ? prefix##PairsDescending(job->scratch, bytes, arrays..., __VA_ARGS__, stream) \
                                   : prefix##Pairs(job->scratch, bytes, arrays..., __VA_ARGS__, stream);          \
        else                                                                                                      \
            return job->descending ? prefix##KeysDescending(job->scratch, bytes, arrays..., __VA_ARGS__, stream)  \
                                   : prefix##Keys(job->scratch, bytes, arrays..., __VA_ARGS__, stream);           \
    }
