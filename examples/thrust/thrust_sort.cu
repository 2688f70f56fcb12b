// Thrust's stable sort as a sortbench plug-in, at its best: on the job's stream, with the job's scratch, never waiting.
#include <gpusort_plugin.h>
#include <thrust/execution_policy.h>
#include <thrust/sort.h>
#include <thrust/system_error.h>

namespace
{
struct too_little_scratch {
    size_t needed;
};

// Thrust makes one allocation for a sort, before it touches the keys. So a call with no scratch tells the size.
struct scratch_allocator {
    using value_type = char;
    const gpusort_job *job;

    char *allocate(std::ptrdiff_t bytes)
    {
        if (static_cast<size_t>(bytes) > job->scratch_bytes)
            throw too_little_scratch{static_cast<size_t>(bytes)};
        return static_cast<char *>(job->scratch);
    }

    void deallocate(char *, size_t)
    {
    }
};

template <class Key> void sort_as(const gpusort_job *job)
{
    scratch_allocator allocator{job};
    const auto policy = thrust::cuda::par_nosync(allocator).on(static_cast<cudaStream_t>(job->stream));
    Key *keys = static_cast<Key *>(job->keys[0]);
    if (job->value_bytes)
        thrust::stable_sort_by_key(policy, keys, keys + job->count, static_cast<uint32_t *>(job->values[0]));
    else
        thrust::stable_sort(policy, keys, keys + job->count);
}

// No exception may leave a method: the caller is C.
int call_thrust(const gpusort_job *job, size_t *needed)
{
    try {
        job->type == GPUSORT_U32 ? sort_as<uint32_t>(job) : sort_as<uint64_t>(job);
        return cudaSuccess;
    } catch (const too_little_scratch &refused) {
        *needed = refused.needed;
        return cudaErrorMemoryAllocation;
    } catch (const thrust::system_error &error) {
        return error.code().value();
    }
}

// Each further kind of job adds to the time that it takes to compile.
const char *refusal(const gpusort_job *job)
{
    const bool built = (job->type == GPUSORT_U32 || job->type == GPUSORT_U64) && job->value_bytes != 8 &&
                       !job->descending && !job->skip_low_bits && !job->skip_high_bits;
    return built ? nullptr : "it is built only for whole u32 or u64 keys, ascending, alone or with u32 values";
}

size_t scratch_bytes(const gpusort_job *job)
{
    gpusort_job query = *job;
    query.scratch_bytes = 0;
    size_t needed = 0;
    call_thrust(&query, &needed);
    return needed;
}

int sort(const gpusort_job *job, int *result)
{
    size_t needed;
    *result = 0;
    return call_thrust(job, &needed);
}

const gpusort_algorithm sorts[] = {
    {"thrust", "thrust::stable_sort, which sorts in place", 0, 0, refusal, scratch_bytes, sort, nullptr},
};
} // namespace

GPUSORT_PLUGIN(sorts);
