/* Sorts keys that are spread over MPI ranks, and prints each rank's part with where its keys came from.
 *
 *     mpicc sort_ranks.c -lgpusort_mpi $(pkg-config --cflags --libs gpusort) -o sort_ranks
 *     mpirun -n 2 ./sort_ranks
 */
#include <cuda_runtime_api.h>
#include <gpusort_mpi.h>
#include <stdio.h>

enum { COUNT = 3 };

int main(int argc, char **argv)
{
    int rank, gpus = 1;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    cudaGetDeviceCount(&gpus);
    cudaSetDevice(gpus ? rank % gpus : 0);

    gpusort_mpi_group *group;
    gpusort_status status = gpusort_mpi_open(MPI_COMM_WORLD, GPUSORT_MPI_AUTO, &group);

    /* An allocation that fails leaves a null pointer, which the sort reports on every rank. */
    float keys[COUNT] = {5.0F - (float)rank, 0.5F, 2.0F * (float)rank};
    uint32_t indices[COUNT];
    gpusort_job job = {.count = COUNT, .type = GPUSORT_F32, .index_bytes = sizeof *indices};
    if (status == GPUSORT_OK) {
        cudaMalloc(&job.keys[0], sizeof keys);
        cudaMalloc(&job.indices, sizeof indices);
        cudaMemcpy(job.keys[0], keys, sizeof keys, cudaMemcpyHostToDevice);
        gpusort_mpi_scratch_bytes(group, &job, &job.scratch_bytes);
        cudaMalloc(&job.scratch, job.scratch_bytes);
        status = gpusort_mpi_sort(group, &job, NULL);
    }

    if (status == GPUSORT_OK) {
        cudaMemcpy(keys, job.keys[0], sizeof keys, cudaMemcpyDeviceToHost);
        cudaMemcpy(indices, job.indices, sizeof indices, cudaMemcpyDeviceToHost);
        printf("rank %d: %g:%u %g:%u %g:%u\n", rank, keys[0], indices[0], keys[1], indices[1], keys[2], indices[2]);
    } else if (rank == 0) {
        fprintf(stderr, "%s\n", gpusort_mpi_error());
    }
    cudaFree(job.keys[0]);
    cudaFree(job.indices);
    cudaFree(job.scratch);
    gpusort_mpi_close(group);
    MPI_Finalize();
    return status != GPUSORT_OK;
}
