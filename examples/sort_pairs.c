/* Sorts scores from high to low, each with its id. */
#include <cuda_runtime_api.h>
#include <gpusort.h>
#include <stdio.h>
#include <stdlib.h>

static void check_cuda(cudaError_t error)
{
    if (error != cudaSuccess) {
        fprintf(stderr, "%s\n", cudaGetErrorString(error));
        exit(1);
    }
}

static void check_sort(gpusort_status status)
{
    if (status != GPUSORT_OK) {
        fprintf(stderr, "%s\n", gpusort_status_text(status));
        exit(1);
    }
}

int main(void)
{
    float scores[] = {3, -1, 9.5F, 0.25F, 3};
    uint32_t ids[] = {0, 1, 2, 3, 4};

    gpusort_job job = {.count = 5, .type = GPUSORT_F32, .value_bytes = sizeof *ids, .descending = 1};
    check_sort(gpusort_scratch_bytes(&job, &job.scratch_bytes));
    check_cuda(cudaMalloc(&job.scratch, job.scratch_bytes));
    for (int i = 0; i < 2; i++) {
        check_cuda(cudaMalloc(&job.keys[i], sizeof scores));
        check_cuda(cudaMalloc(&job.values[i], sizeof ids));
    }
    check_cuda(cudaMemcpy(job.keys[0], scores, sizeof scores, cudaMemcpyHostToDevice));
    check_cuda(cudaMemcpy(job.values[0], ids, sizeof ids, cudaMemcpyHostToDevice));

    int result;
    check_sort(gpusort_sort(&job, &result));

    check_cuda(cudaMemcpy(scores, job.keys[result], sizeof scores, cudaMemcpyDeviceToHost));
    check_cuda(cudaMemcpy(ids, job.values[result], sizeof ids, cudaMemcpyDeviceToHost));
    for (size_t i = 0; i < job.count; i++)
        printf("%g:%u%c", scores[i], ids[i], i + 1 < job.count ? ' ' : '\n');

    for (int i = 0; i < 2; i++) {
        cudaFree(job.keys[i]);
        cudaFree(job.values[i]);
    }
    cudaFree(job.scratch);
    return 0;
}
