/* What host C, CUDA C and emulated kernels all need. */
#pragma once

#include <assert.h>
#include <stdalign.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __CUDACC__
#define BEGIN_C extern "C" {
#define END_C }
#define EXTERN_C extern "C"
#define HOST_DEVICE static __host__ __device__ __forceinline__
#else
#define BEGIN_C
#define END_C
#define EXTERN_C
#define HOST_DEVICE static inline
#endif

#define LENGTH_OF(array) (sizeof(array) / sizeof((array)[0]))
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))

HOST_DEVICE size_t divide_up(size_t count, size_t unit)
{
    return (count + unit - 1) / unit;
}

HOST_DEVICE size_t round_up(size_t count, size_t unit)
{
    return divide_up(count, unit) * unit;
}
