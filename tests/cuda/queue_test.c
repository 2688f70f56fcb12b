/* What device/cuda/queue.c remembers between launches, against a mock runtime with two unlike devices. */
#include "device/queue.h"

#include "tests/cuda/require.h"
#include <cuda_runtime_api.h>

enum { MANY_BLOCKS = 100000, LARGE_SHARED = 60000, KERNELS = 1000 };

static const struct {
    int multiprocessors, ptx_version;
} devices[] = {{132, 90}, {14, 75}};

static struct {
    int device, blocks_each, failure;
    unsigned questions;
    size_t shared_limit; /* a reset takes it back to 0 */
    unsigned launched_blocks;
    bool overlapped, cooperative;
} runtime = {.blocks_each = 2};

static char code[KERNELS];

static cudaError_t answer(void)
{
    runtime.questions++;
    return runtime.failure;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
cudaError_t cudaGetDevice(int *device)
{
    *device = runtime.device;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device)
{
    REQUIRE(attribute == cudaDevAttrMultiProcessorCount);
    *value = devices[device].multiprocessors;
    return answer();
}

/* Kernel i has i % 3 blocks more on each SM than the first. */
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *entry, int threads, size_t shared)
{
    *blocks =
        threads && shared <= runtime.shared_limit ? runtime.blocks_each + (int)((const char *)entry - code) % 3 : 0;
    return answer();
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *entry)
{
    attributes->ptxVersion = entry ? devices[runtime.device].ptx_version : 0;
    return answer();
}

cudaError_t cudaFuncSetAttribute(const void *entry, enum cudaFuncAttribute attribute, int value)
{
    REQUIRE(entry && attribute == cudaFuncAttributeMaxDynamicSharedMemorySize);
    runtime.shared_limit = (size_t)value;
    return cudaSuccess;
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *entry, void **args)
{
    REQUIRE(entry && config->blockDim.x && args && !config->stream);
    runtime.launched_blocks = config->gridDim.x;
    runtime.overlapped = runtime.cooperative = false;
    for (const cudaLaunchAttribute *set = config->attrs; set < config->attrs + config->numAttrs; set++) {
        runtime.cooperative |= set->id == cudaLaunchAttributeCooperative && set->val.cooperative;
        runtime.overlapped |= set->id == cudaLaunchAttributeProgrammaticStreamSerialization &&
                              set->val.programmaticStreamSerializationAllowed;
    }
    return config->dynamicSmemBytes <= runtime.shared_limit ? cudaSuccess : cudaErrorInvalidValue;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

/* The number of blocks that it launched, or 0 after an error. */
static unsigned launch(size_t index, device_grid grid)
{
    const device_kernel kernel = {"mock", (void (*)(void)) & code[index], 256, LARGE_SHARED};
    device_queue queue = {NULL, 0};
    device_launch(&queue, &kernel, grid, &queue);
    return queue.error ? 0 : runtime.launched_blocks;
}

int main(void)
{
    const device_grid resident = dependent_grid(MANY_BLOCKS, GRID_RESIDENT);

    /* A failed question leaves nothing behind. */
    runtime.failure = cudaErrorNoKernelImageForDevice;
    REQUIRE(launch(0, resident) == 0);
    runtime.failure = cudaSuccess;

    /* Each device has its own answers, and the second round asks for none, even after a reset. */
    for (int round = 0; round < 2; round++) {
        runtime.questions = 0;
        for (runtime.device = 1; runtime.device >= 0; runtime.device--) {
            runtime.shared_limit = 0;
            REQUIRE(launch(0, resident) == 2U * devices[runtime.device].multiprocessors);
            REQUIRE(runtime.overlapped == (runtime.device == 0 && CUDART_VERSION >= 12030));
        }
        REQUIRE((runtime.questions == 0) == (round == 1));
    }
    runtime.device = 0;

    /* More kernels than it can remember still get their own. */
    for (size_t i = 0; i < (size_t)2 * KERNELS; i++)
        REQUIRE(launch(i % KERNELS, resident) == (2 + i % KERNELS % 3) * 132);

    /* A cooperative launch follows a limit that has fallen. */
    REQUIRE(launch(0, grid_of(MANY_BLOCKS, GRID_COOPERATIVE)) == 2 * 132);
    runtime.blocks_each = 1;
    REQUIRE(launch(0, grid_of(MANY_BLOCKS, GRID_COOPERATIVE)) == 132);

    /* Overlapping and cooperating are each asked for on their own. */
    REQUIRE(runtime.cooperative && !runtime.overlapped);
    REQUIRE(launch(0, dependent_grid(7, GRID_COOPERATIVE)) == 7);
    REQUIRE(runtime.cooperative && runtime.overlapped == (CUDART_VERSION >= 12030));
    REQUIRE(launch(0, grid_of(7, GRID_EXACT)) == 7 && !runtime.cooperative && !runtime.overlapped);
    return 0;
}
