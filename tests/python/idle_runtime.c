/* For host_time.py: stands before the CUDA runtime, and returns at once from every call that a sort makes.
 * It answers as an H100 would. No argument that is left out of a function here is read. */
#include <stddef.h>
#include <stdint.h>

#define RETURNS_AT_ONCE(name) \
    int name(void)            \
    {                         \
        return 0;             \
    }

RETURNS_AT_ONCE(cudaFreeAsync)
RETURNS_AT_ONCE(cudaFuncGetAttributes)
RETURNS_AT_ONCE(cudaFuncSetAttribute)
RETURNS_AT_ONCE(cudaLaunchKernelExC)
RETURNS_AT_ONCE(cudaMemcpyAsync)
RETURNS_AT_ONCE(cudaMemsetAsync)

int cudaGetDevice(int *device)
{
    *device = 0;
    return 0;
}

int cudaDeviceGetAttribute(int *multiprocessors)
{
    *multiprocessors = 132;
    return 0;
}

int cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks)
{
    *blocks = 2;
    return 0;
}

/* Nothing reads the memory, but the library checks that arrays do not overlap. */
int cudaMallocAsync(uintptr_t *address, size_t bytes)
{
    static uintptr_t next = 256;
    *address = next;
    next += (bytes + 255) / 256 * 256;
    return 0;
}
