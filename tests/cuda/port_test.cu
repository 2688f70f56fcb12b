// gpusort.hpp beside CUB: the same call under either namespace must leave the same bytes. CUB is slow to compile, so it
// runs for a few calls. The other signatures are checked against its declarations, and run against a host sort.
#include <gpusort.hpp>

#include "tests/cuda/require.h"
#include <algorithm>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <numeric>
#include <random>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <vector>

namespace
{
using bytes = std::vector<unsigned char>;
cudaStream_t stream;

// Memory lives as long as the program. `skew_bytes` come before the array, to take away its spare alignment.
template <class T> T *upload(const void *items, size_t count, size_t skew_bytes = 0)
{
    char *memory;
    REQUIRE(cudaMalloc(&memory, count * sizeof(T) + skew_bytes) == cudaSuccess);
    REQUIRE(cudaMemcpy(memory + skew_bytes, items, count * sizeof(T), cudaMemcpyDefault) == cudaSuccess);
    return reinterpret_cast<T *>(memory + skew_bytes);
}

template <class T> T *upload(const std::vector<T> &items)
{
    return upload<T>(items.data(), items.size());
}

template <class T> bytes download(const T *items, size_t count)
{
    bytes copy(count * sizeof(T));
    REQUIRE(cudaMemcpyAsync(copy.data(), items, copy.size(), cudaMemcpyDefault, stream) == cudaSuccess);
    REQUIRE(cudaStreamSynchronize(stream) == cudaSuccess);
    return copy;
}

// Random bits, so floats hold NaNs of both signs. One in four is 0 or only a sign bit, which makes ties and both zeros.
template <class T> bytes random_items(size_t count, unsigned seed, bool with_zeros)
{
    std::mt19937_64 random(seed);
    bytes items(count * sizeof(T));
    for (unsigned char &byte : items)
        byte = std::is_same_v<T, bool> ? random() % 2 : random() % 256;
    for (size_t i = 0; i < count && with_zeros; i += 4) {
        std::fill_n(&items[i * sizeof(T)], sizeof(T), 0);
        items[(i + 1) * sizeof(T) - 1] = random() % 2 * 0x80;
    }
    return items;
}

// The values start in their second buffer, since the two selectors need not agree.
template <class Key, class Value> struct arrays {
    int n;
    cub::DoubleBuffer<Key> keys;
    cub::DoubleBuffer<Value> values;
    const Key *keys_in;
    const Value *values_in;
    Key *keys_out;
    Value *values_out;

    arrays(int count, bool with_zeros) : n(count)
    {
        for (unsigned i = 0; i < 2; i++) {
            keys.d_buffers[i] = upload<Key>(random_items<Key>(n, i, with_zeros).data(), n, alignof(Key));
            values.d_buffers[i] = upload<Value>(random_items<Value>(n, 2 + i, false).data(), n, alignof(Value));
        }
        values.selector = 1;
        keys_in = keys.Current(), keys_out = keys.Alternate();
        values_in = values.Current(), values_out = values.Alternate();
    }

    std::vector<bytes> current()
    {
        return {download(keys.Current(), n), download(values.Current(), n)};
    }

    std::vector<bytes> all()
    {
        return {download(keys_in, n), download(values_in, n), download(keys_out, n), download(values_out, n)};
    }
};

// Asks for the size with no arrays, as CUB allows, and then sorts with exactly that much storage, misaligned.
template <class Arrays, class Call> Arrays run(Arrays a, Call call)
{
    Arrays none = a;
    none.keys = {}, none.values = {};
    none.keys_in = none.keys_out = nullptr, none.values_in = none.values_out = nullptr;
    size_t size = 0;
    REQUIRE(call(nullptr, size, none) == cudaSuccess && size > 0);
    char *storage;
    REQUIRE(cudaMalloc(&storage, size + 1) == cudaSuccess);
    REQUIRE(call(storage + 1, size, a) == cudaSuccess);
    return a;
}

#define CALL(function, ...) [&](void *storage, size_t &size, auto &a) { return function(storage, size, __VA_ARGS__); }
#define POINTERS a.keys_in, a.keys_out, a.values_in, a.values_out
// `outputs` is all() for the pointer form, whose input must stay, and current() for the DoubleBuffer form.
#define SAME_AS_CUB(Key, Value, count, with_zeros, outputs, function, ...)                          \
    REQUIRE(run(arrays<Key, Value>(count, with_zeros), CALL(cub::function, __VA_ARGS__)).outputs == \
            run(arrays<Key, Value>(count, with_zeros), CALL(gpusort::function, __VA_ARGS__)).outputs)

struct triple {
    int words[3];
};

// As wide as a value that moves with its key, but less aligned.
struct halves {
    short both[2];
};

void whole_arrays_come_out_as_in_cub(int n)
{
    SAME_AS_CUB(float, int, n, true, all(), DeviceRadixSort::SortPairs, POINTERS, a.n, 0, 32, stream);
    SAME_AS_CUB(float, int, n, true, current(), DeviceRadixSort::SortPairs, a.keys, a.values, a.n, 20, 31, stream);
    SAME_AS_CUB(float, int, n, true, all(), DeviceRadixSort::SortPairs, POINTERS, a.n, 7, 7, stream);
    SAME_AS_CUB(__half, halves, n, true, all(), DeviceRadixSort::SortPairsDescending, POINTERS, a.n, 0, 16, stream);
    SAME_AS_CUB(long long, triple, n, true, current(), DeviceRadixSort::SortPairsDescending, a.keys, a.values, a.n, 0,
                64, stream);
    SAME_AS_CUB(__nv_bfloat16, int, n, true, current(), DeviceRadixSort::SortPairs, a.keys, a.values, a.n, 0, 16,
                stream);
    SAME_AS_CUB(char, int, n, true, current(), DeviceRadixSort::SortKeys, a.keys, a.n, 0, 8, stream);
    SAME_AS_CUB(bool, int, n, false, all(), DeviceRadixSort::SortKeysDescending, a.keys_in, a.keys_out, a.n, 0, 8,
                stream);
}

struct row_start {
    __host__ __device__ int operator()(int row) const
    {
        return row * 700;
    }
};

void segments_come_out_as_in_cub()
{
    // Out of order, with gaps, an empty one, and one that ends before it starts.
    const int *starts = upload<int>({3000, 10, 50, 900, 60, 2000}), *ends = upload<int>({8990, 40, 50, 800, 61, 2900});
    SAME_AS_CUB(int, char, 9000, true, all(), DeviceSegmentedSort::StableSortPairsDescending, POINTERS, a.n, 6, starts,
                ends, stream);
    const int *shared = upload<int>({50, 90, 0, 50});
    SAME_AS_CUB(int, char, 100, true, all(), DeviceSegmentedSort::StableSortPairsDescending, POINTERS, a.n, 3, shared,
                shared + 1, stream);
    const auto rows = thrust::make_transform_iterator(thrust::counting_iterator<int>(0), row_start());
    SAME_AS_CUB(short, int, 2100, true, current(), DeviceSegmentedRadixSort::SortKeys, a.keys, a.n, 3, rows, rows + 1,
                3, 16, stream);
}

using small_arrays = arrays<signed char, unsigned>;
enum { SMALL_COUNT = 90, SPLIT = 35 };

// The keys and values that a stable sort gives, of the whole array or of the two segments beside SPLIT.
std::vector<bytes> sorted_on_host(bool descending, bool segmented)
{
    const std::vector<bytes> input = small_arrays(SMALL_COUNT, true).current();
    std::vector<int> order(SMALL_COUNT);
    std::iota(order.begin(), order.end(), 0);
    const auto rank = [&](int i) {
        return std::make_pair(segmented && i >= SPLIT, static_cast<signed char>(input[0][i]) * (descending ? -1 : 1));
    };
    std::stable_sort(order.begin(), order.end(), [&](int i, int j) { return rank(i) < rank(j); });
    std::vector<bytes> output(2);
    for (int i : order) {
        output[0].push_back(input[0][i]);
        output[1].insert(output[1].end(), input[1].begin() + 4 * i, input[1].begin() + 4 * i + 4);
    }
    return output;
}

// Runs the call if CUB declares one with the same arguments, which decltype checks without compiling CUB's kernels.
#define AS_DECLARED(function, ...)                                                                                 \
    run(small_arrays(SMALL_COUNT, true),                                                                           \
        [&](void *storage, size_t &size, small_arrays &a) -> decltype(cub::function(storage, size, __VA_ARGS__)) { \
            return gpusort::function(storage, size, __VA_ARGS__);                                                  \
        })
#define CHECK_FORMS(Keys, Pairs, descending, segmented, ...)                                  \
    do {                                                                                      \
        const std::vector<bytes> wanted = sorted_on_host(descending, segmented);              \
        REQUIRE(AS_DECLARED(Keys, a.keys_in, a.keys_out, __VA_ARGS__).all()[2] == wanted[0]); \
        REQUIRE(AS_DECLARED(Keys, a.keys, __VA_ARGS__).current()[0] == wanted[0]);            \
        const std::vector<bytes> pairs = AS_DECLARED(Pairs, POINTERS, __VA_ARGS__).all();     \
        REQUIRE(pairs[2] == wanted[0] && pairs[3] == wanted[1]);                              \
        REQUIRE(AS_DECLARED(Pairs, a.keys, a.values, __VA_ARGS__).current() == wanted);       \
    } while (0)
#define CHECK_ORDERS(prefix, segmented, ...)                                 \
    CHECK_FORMS(prefix##Keys, prefix##Pairs, false, segmented, __VA_ARGS__); \
    CHECK_FORMS(prefix##KeysDescending, prefix##PairsDescending, true, segmented, __VA_ARGS__)

void every_signature_sorts()
{
    unsigned *narrow = upload<unsigned>({0, SPLIT, SMALL_COUNT});
    const long long *wide = upload<long long>({0, SPLIT, SMALL_COUNT});
    CHECK_ORDERS(DeviceRadixSort::Sort, false, size_t(a.n), 0, 8, stream);
    CHECK_ORDERS(DeviceSegmentedSort::Sort, true, a.n, 2, narrow, narrow + 1, stream);
    CHECK_ORDERS(DeviceSegmentedSort::StableSort, true, a.n, 2, wide, wide + 1, stream);
    CHECK_ORDERS(DeviceSegmentedRadixSort::Sort, true, a.n, 2, narrow, wide + 1, 0, 8, stream);
}

void bad_calls_are_refused_and_empty_ones_are_not()
{
    using Sort = gpusort::DeviceRadixSort;
    arrays<int, int> a(50000, true);
    const std::vector<bytes> before = a.all();
    size_t size = 0, empty_size = 0, short_size = 1;
    REQUIRE(Sort::SortKeys(nullptr, size, a.keys_in, a.keys_out, a.n) == cudaSuccess);
    void *storage = upload(bytes(size));
    const int *null = nullptr;
    REQUIRE(Sort::SortKeys(storage, short_size, a.keys_in, a.keys_out, a.n) == cudaErrorInvalidValue);
    REQUIRE(Sort::SortKeys(storage, size, a.keys_out, a.keys_out, a.n) == cudaErrorInvalidValue);
    REQUIRE(Sort::SortKeys(storage, size, null, a.keys_out, a.n) == cudaErrorInvalidValue);
    REQUIRE(Sort::SortKeys(storage, size, a.keys_in, a.keys_out, -1) == cudaErrorInvalidValue);
    for (auto bits : {std::pair(-1, 32), std::pair(0, 33), std::pair(9, 8)})
        REQUIRE(Sort::SortKeys(storage, size, a.keys_in, a.keys_out, a.n, bits.first, bits.second) ==
                cudaErrorInvalidValue);
    REQUIRE(gpusort::DeviceSegmentedSort::SortKeys(storage, size, a.keys, a.n, 1, null, null) == cudaErrorInvalidValue);

    gpusort::DoubleBuffer<int> none;
    REQUIRE(Sort::SortKeys(nullptr, empty_size, none, 0) == cudaSuccess && empty_size > 0);
    REQUIRE(Sort::SortKeys(storage, empty_size, none, 0) == cudaSuccess && none.selector == 0);
    REQUIRE(gpusort::DeviceSegmentedSort::SortKeys(storage, size, a.keys_in, a.keys_out, a.n, 0, null, null) ==
            cudaSuccess);
    REQUIRE(cudaDeviceSynchronize() == cudaSuccess && a.all() == before && a.keys.selector == 0);
}
} // namespace

int main()
{
    REQUIRE(cudaStreamCreate(&stream) == cudaSuccess);
    for (int n : {1, 300, 20011})
        whole_arrays_come_out_as_in_cub(n);
    segments_come_out_as_in_cub();
    every_signature_sorts();
    bad_calls_are_refused_and_empty_ones_are_not();
    puts("gpusort.hpp agrees with CUB");
}
