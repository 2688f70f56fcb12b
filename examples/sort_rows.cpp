// Sorts the scores of two rows from high to low, each with its id. With cub:: for gpusort::, this is a program for CUB.
#include <cstdio>
#include <cstdlib>
#include <gpusort.hpp>

static void check(cudaError_t error)
{
    if (error != cudaSuccess) {
        std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
        std::exit(1);
    }
}

template <class T, size_t count> static T *upload(const T (&items)[count])
{
    void *copy;
    check(cudaMalloc(&copy, sizeof items));
    check(cudaMemcpy(copy, items, sizeof items, cudaMemcpyHostToDevice));
    return static_cast<T *>(copy);
}

int main()
{
    float scores[] = {3, -1, 9.5F, 0.25F, 3};
    int ids[] = {0, 1, 2, 3, 4}, starts[] = {0, 3, 5};
    float *scores_in = upload(scores), *scores_out = upload(scores);
    int *ids_in = upload(ids), *ids_out = upload(ids), *offsets = upload(starts);

    // The first call, with no storage, only gives its size.
    using Sort = gpusort::DeviceSegmentedSort;
    void *storage = nullptr;
    size_t bytes = 0;
    check(
        Sort::SortPairsDescending(storage, bytes, scores_in, scores_out, ids_in, ids_out, 5, 2, offsets, offsets + 1));
    check(cudaMalloc(&storage, bytes));
    check(
        Sort::SortPairsDescending(storage, bytes, scores_in, scores_out, ids_in, ids_out, 5, 2, offsets, offsets + 1));

    check(cudaMemcpy(scores, scores_out, sizeof scores, cudaMemcpyDeviceToHost));
    check(cudaMemcpy(ids, ids_out, sizeof ids, cudaMemcpyDeviceToHost));
    for (int i = 0; i < 5; i++)
        std::printf("%g:%d%s", scores[i], ids[i], i == 4 ? "\n" : i == 2 ? " | " : " ");
}
