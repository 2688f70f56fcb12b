/* A CUDA plug-in whose sorts all run the library's, each treating the job's stream in its own way. */
#include <cuda_runtime_api.h>
#include <gpusort_plugin.h>

enum { FAITHFUL, ELSEWHERE, CLEARS_ELSEWHERE, WAITS, KINDS };

static const gpusort_algorithm sorts[KINDS];

static gpusort_job library_job(const gpusort_job *job)
{
    gpusort_job inner = *job;
    inner.algorithm = gpusort_find("onesweep");
    return inner;
}

static size_t scratch_bytes(const gpusort_job *job)
{
    const gpusort_job inner = library_job(job);
    size_t bytes = 0;
    gpusort_scratch_bytes(&inner, &bytes);
    return bytes + 1024;
}

static int sort(const gpusort_job *job, int *result)
{
    gpusort_job inner = library_job(job);
    const ptrdiff_t kind = job->algorithm - sorts;
    if (kind == ELSEWHERE)
        inner.stream = NULL;
    if (kind == CLEARS_ELSEWHERE)
        cudaMemsetAsync((char *)job->scratch + job->scratch_bytes - 512, 0, 256, NULL);
    if (kind == WAITS)
        cudaStreamSynchronize(job->stream);
    return gpusort_sort(&inner, result) == GPUSORT_OK ? cudaSuccess : cudaErrorUnknown;
}

static const gpusort_algorithm sorts[KINDS] = {
    [FAITHFUL] = {.name = "faithful", .scratch_bytes = scratch_bytes, .sort = sort},
    [ELSEWHERE] = {.name = "elsewhere", .scratch_bytes = scratch_bytes, .sort = sort},
    [CLEARS_ELSEWHERE] = {.name = "clears-elsewhere", .scratch_bytes = scratch_bytes, .sort = sort},
    [WAITS] = {.name = "waits", .scratch_bytes = scratch_bytes, .sort = sort},
};
GPUSORT_PLUGIN(sorts);
