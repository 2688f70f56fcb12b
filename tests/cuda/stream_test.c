/* The parts of the library's contract that only a CUDA runtime can show: graphs, streams and pending errors, with the
 * tiles that ship. It is a plain program, since a GPU host may have no Criterion. */
#include "tests/oracle.h"

#include "device/base.h"
#include "tests/cuda/require.h"
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* CUB waits for its stream above 500 segments, and hybrid changes its path above 512. The last segment is long. */
enum { FEW_SEGMENTS = 501, SEGMENTS = 601, SEGMENT_KEYS = 100, COUNT = 70000, WIDEST_ITEM = 8 };

enum { KEPT = 2, BUFFERS };

/* Every array that a job may have. One copy is on the device, and its twin in pinned host memory. */
typedef struct {
    char keys[BUFFERS][COUNT * WIDEST_ITEM], values[BUFFERS][COUNT * WIDEST_ITEM], indices[COUNT * WIDEST_ITEM];
    uint64_t offsets[SEGMENTS + 1], count;
    uint32_t starts[SEGMENTS], ends[SEGMENTS];
} job_memory;

static job_memory *host, *device;

static void *on_device(const void *in_host)
{
    return in_host ? (char *)device + ((const char *)in_host - (char *)host) : NULL;
}

/* `job` has its offsets and its count in the host's memory, and placeholders for its other arrays. */
static gpusort_job device_job(gpusort_job job)
{
    for (int i = 0; i < 2; i++) {
        job.keys[i] = job.keys[i] ? device->keys[i] : NULL;
        job.values[i] = job.values[i] ? device->values[i] : NULL;
    }
    job.input_keys = job.input_keys ? device->keys[KEPT] : NULL;
    job.input_values = job.input_values ? device->values[KEPT] : NULL;
    job.indices = job.indices ? device->indices : NULL;
    job.offsets = on_device(job.offsets);
    job.offsets32 = on_device(job.offsets32);
    job.segment_ends = on_device(job.segment_ends);
    job.device_count = on_device(job.device_count);
    return job;
}

/* Each value is the low bytes of its position. */
static bool output_is_right(const gpusort_job *job, int result, const uint64_t *keys, const uint64_t *order)
{
    const size_t key_bytes = gpusort_key_bytes(job->type), width = job->value_bytes;
    bool right = true;
    for (size_t s = 0; s < stretches_of(job); s++) {
        const stretch part = stretch_at(job, s);
        for (size_t i = part.start; i < part.end; i++) {
            right &= !job->keys[0] || item_at(host->keys[result], i, key_bytes) == keys[order[i]];
            right &= item_at(host->values[result], i, width) == item_at(&order[i], 0, width);
            right &= !job->indices ||
                     item_at(host->indices, i, job->index_bytes) == order[i] - (job->row_length ? part.start : 0);
        }
    }
    for (size_t i = 0; job->input_keys && i < job->count; i++)
        right &= item_at(host->keys[KEPT], i, key_bytes) == keys[i];
    return right;
}

/* The upload, the sort and the download are ordered by nothing but their non-blocking stream. */
static bool replays_on_new_data(const gpusort_job *job, cudaGraphExec_t graph, int result, uint64_t mask,
                                uint64_t device_count)
{
    static uint64_t keys[COUNT];
    const size_t key_bytes = gpusort_key_bytes(job->type), input = job->input_keys ? KEPT : 0;
    uint64_t random = mask;
    memset(host, 0x5B, offsetof(job_memory, offsets));
    for (uint64_t i = 0; i < job->count; i++) {
        const uint64_t key = random_below(&random, UINT64_MAX) & mask & (2 * sign_of(job->type) - 1);
        keys[i] = key == sign_of(job->type) ? 0 : key; /* no -0, which keys alone may swap with +0 */
        memcpy(host->keys[input] + i * key_bytes, &keys[i], key_bytes);
        memcpy(host->values[input] + i * job->value_bytes, &i, job->value_bytes);
    }
    host->count = device_count;
    uint64_t *order = stable_order(job, keys);

    cudaMemcpyAsync(device, host, sizeof *host, cudaMemcpyDefault, job->stream);
    cudaGraphLaunch(graph, job->stream);
    cudaMemcpyAsync(host, device, sizeof *host, cudaMemcpyDefault, job->stream);
    const bool right = cudaStreamSynchronize(job->stream) == cudaSuccess && output_is_right(job, result, keys, order);
    free(order);
    return right;
}

static bool can_be_captured(const gpusort_job *on_host)
{
    int result;
    cudaGraph_t graph;
    cudaGraphExec_t replay;
    gpusort_job job = device_job(*on_host);
    REQUIRE(gpusort_scratch_bytes(&job, &job.scratch_bytes) == GPUSORT_OK);
    REQUIRE(cudaMalloc(&job.scratch, job.scratch_bytes) == cudaSuccess);
    REQUIRE(cudaStreamBeginCapture(job.stream, cudaStreamCaptureModeGlobal) == cudaSuccess);
    REQUIRE(gpusort_sort(&job, &result) == GPUSORT_OK);
    REQUIRE(cudaStreamEndCapture(job.stream, &graph) == cudaSuccess);
    REQUIRE(cudaGraphInstantiate(&replay, graph, 0) == cudaSuccess);
    bool right = replays_on_new_data(on_host, replay, result, UINT64_MAX, job.count + 1) &&
                 replays_on_new_data(on_host, replay, result, 0x80F0FE01, job.count / 3);
    for (uint64_t count = 0; job.device_count && count < 2; count++)
        right &= replays_on_new_data(on_host, replay, result, UINT32_MAX, count);

    for (job.count = 0; job.count < 2; job.count++)
        right &= gpusort_sort(&job, &result) == GPUSORT_OK && cudaGetLastError() == cudaSuccess;
    REQUIRE(cudaStreamSynchronize(job.stream) == cudaSuccess);
    cudaGraphExecDestroy(replay);
    cudaGraphDestroy(graph);
    cudaFree(job.scratch);
    return right;
}

static bool scratch_never_shrinks(gpusort_job job)
{
    size_t before = 0, bytes = 0;
    for (job.count = 0; job.count < (size_t)1 << 33 && bytes >= before; job.count += 1 + job.count / 1000) {
        before = bytes;
        if (gpusort_scratch_bytes(&job, &bytes) != GPUSORT_OK)
            return job.count > INT32_MAX;
    }
    return bytes >= before;
}

/* With ends of their own, the segments come last to first, and each leaves out its last key. */
static void set_up_memory(void)
{
    REQUIRE(cudaMallocHost((void **)&host, sizeof *host) == cudaSuccess);
    REQUIRE(cudaMalloc((void **)&device, sizeof *device) == cudaSuccess);
    for (size_t i = 0; i <= SEGMENTS; i++)
        host->offsets[i] = i < SEGMENTS ? i * SEGMENT_KEYS : COUNT;
    for (size_t i = 0; i < SEGMENTS; i++) {
        host->starts[i] = (uint32_t)host->offsets[SEGMENTS - 1 - i];
        host->ends[i] = (uint32_t)host->offsets[SEGMENTS - i] - 1;
    }
}

int main(void)
{
    for (unsigned i = 0; i < 12; i++)
        REQUIRE(scratch_never_shrinks((gpusort_job){
            .type = i % 2 ? GPUSORT_U64 : GPUSORT_U32, .value_bytes = i % 3 * 4, .skip_low_bits = i / 6}));

    cudaStream_t stream;
    REQUIRE(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess);
    set_up_memory();
    const void *count = &host->count;
    const buffer_plan two = {0}, one = {.one_buffer = true}, kept = {.keeps_input = true, .one_buffer = true};
    const buffer_plan no_keys = {.keeps_input = true, .drops_keys = true, .one_buffer = true};
    const struct {
        gpusort_job job; /* of COUNT keys, unless it says otherwise */
        buffer_plan plan;
    } kinds[] = {
        {{.type = GPUSORT_U32}, two},
        {{.offsets = host->offsets + SEGMENTS - FEW_SEGMENTS, .segments = FEW_SEGMENTS}, two},
        {{.offsets = host->offsets, .segments = SEGMENTS}, two},
        {{.type = GPUSORT_F16, .nans = GPUSORT_NANS_FIRST, .value_bytes = 4}, two},
        {{.type = GPUSORT_I8, .device_count = count, .count_bytes = 4}, kept},
        {{.type = GPUSORT_F16, .nans = GPUSORT_NANS_LAST, .device_count = count, .count_bytes = 8}, one},
        {{.type = GPUSORT_BF16, .descending = 1, .index_bytes = 8}, kept},
        {{.type = GPUSORT_F32, .index_bytes = 4, .device_count = count, .count_bytes = 4}, no_keys},
        {{.count = 3000, .type = GPUSORT_U8, .index_bytes = 8, .device_count = count, .count_bytes = 8}, one},
        {{.count = 20000, .type = GPUSORT_I64, .value_bytes = 3}, one},
        {{.type = GPUSORT_F32, .index_bytes = 8, .row_length = 300, .device_count = count, .count_bytes = 4}, kept},
        {{.type = GPUSORT_BF16, .index_bytes = 8, .row_length = 1500, .device_count = count, .count_bytes = 4}, kept},
        {{.type = GPUSORT_I16, .index_bytes = 4, .row_length = 8000}, no_keys},
        {{.value_bytes = 8, .offsets32 = host->starts, .segment_ends = host->ends, .segments = SEGMENTS}, kept},
    };

    int passed = 0, failed = 0;
    for (size_t i = 0; gpusort_algorithm_at(i / LENGTH_OF(kinds)); i++) {
        const size_t kind = i % LENGTH_OF(kinds);
        gpusort_job job = job_with_plan(kinds[kind].job, kinds[kind].plan);
        job.algorithm = gpusort_algorithm_at(i / LENGTH_OF(kinds));
        job.count = job.count ? job.count : COUNT;
        job.stream = stream;
        if (gpusort_refusal(&job))
            continue;
        const bool right = can_be_captured(&job), grows = scratch_never_shrinks(job);
        if (!right || !grows)
            fprintf(stderr, "%s %s, on job %zu\n", gpusort_name(job.algorithm),
                    right ? "needs less scratch for more keys" : "is wrong when replayed", kind);
        ++*(right && grows ? &passed : &failed);
    }
    printf("%d passed, %d failed\n", passed, failed);
    return failed > 0;
}
