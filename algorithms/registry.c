/* The table of the library's sorts. The first row is the default. */
#include "algorithms/registry.h"

#include <string.h>

static const sort_variant *first_that_fits(const sort_variant *const *variants, const gpusort_job *job)
{
    while (!variant_fits(*variants, job))
        variants++;
    return *variants;
}

#define DECLARE(sort, suffix, ...) extern const sort_variant sort##_##suffix;
#define ADDRESS(sort, suffix, ...) &sort##_##suffix,

/* Defines id_variant, which picks the job's among the variants of a .cu file. */
#define DISPATCH(id)                                                                           \
    EACH_VARIANT(DECLARE, id)                                                                  \
    const sort_variant *id##_variant(const gpusort_job *job)                                   \
    {                                                                                          \
        return first_that_fits((const sort_variant *const[]){EACH_VARIANT(ADDRESS, id)}, job); \
    }

DISPATCH(hybrid)
DISPATCH(segmented)
DISPATCH(onesweep)
DISPATCH(prefix)
DISPATCH(bitonic)
DISPATCH(block)

extern const sort_variant prefix_128, prefix_256;

static const sort_variant *prefix_128_variant(const gpusort_job *job)
{
    (void)job;
    return &prefix_128;
}

static const sort_variant *prefix_256_variant(const gpusort_job *job)
{
    (void)job;
    return &prefix_256;
}

const sort_variant *hybrid_or_segmented_variant(const gpusort_job *job)
{
    return job->row_length ? &in_batches_of_rows : job_has_segments(job) ? segmented_variant(job) : hybrid_variant(job);
}

#define DECLARE_SIZE(name, suffix, ...) extern const size_t name##_##suffix;
#define RETURN_IF_CHOSEN(name, suffix, ...) \
    if (chosen == &hybrid_##suffix)         \
        return name##_##suffix;
EACH_VARIANT(DECLARE_SIZE, hybrid_leaf_keys)

size_t hybrid_leaf_keys(const gpusort_job *job)
{
    const sort_variant *chosen = hybrid_variant(job);
    EACH_VARIANT(RETURN_IF_CHOSEN, hybrid_leaf_keys)
    return 0;
}

DEFINE_METHODS(hybrid_or_segmented, hybrid_or_segmented_variant(job))
DEFINE_METHODS(onesweep, onesweep_variant(job))
DEFINE_METHODS(prefix, prefix_variant(job))
DEFINE_METHODS(bitonic, bitonic_variant(job))
DEFINE_METHODS(block, block_variant(job))
DEFINE_METHODS(prefix_128, prefix_128_variant(job))
DEFINE_METHODS(prefix_256, prefix_256_variant(job))

static const char *refuse_wide_counts(const gpusort_job *job)
{
    return job->count > UINT32_MAX ? "it counts in 32 bits, so it takes fewer than 2^32 keys" : NULL;
}

static const char *refuse_wide_positions(const gpusort_job *job)
{
    return job_needs_stable(job) && job->count > INT32_MAX ? "with values or a bit range it takes fewer than 2^31 keys"
                                                           : NULL;
}

static const char *refuse_long_segmented(const gpusort_job *job)
{
    return (job_has_offsets(job) || (job->row_length && job->device_count)) && job->count > INT32_MAX
               ? "with offsets, or rows and a count on the device, it takes fewer than 2^31 keys in a call"
               : NULL;
}

static const char *refuse_other_variants(const gpusort_job *job)
{
    return variant_fits(&prefix_128, job) ? NULL : "it is built only for whole 32-bit keys alone";
}

enum {
    EVERY_ARRAY = GPUSORT_NARROW_KEYS | GPUSORT_KEEPS_INPUT | GPUSORT_INDICES,
    EVERY_JOB = EVERY_ARRAY | GPUSORT_SEGMENTS | GPUSORT_ROWS | GPUSORT_SEGMENT_ENDS | GPUSORT_DEVICE_COUNT,
};

#define ROW(id, name, summary, flags, bench_limit, refusal)                                           \
    {                                                                                                 \
        {name, summary, (flags) | GPUSORT_NAN_ORDER, bench_limit, refusal, METHODS(id)}, id##_variant \
    }

static const struct {
    gpusort_algorithm descriptor;
    const sort_variant *(*variant)(const gpusort_job *job);
} sorts[] = {
    ROW(auto, "auto", "the default: whichever of the others is fastest for the job", EVERY_JOB, SIZE_MAX,
        refuse_long_segmented),
    ROW(hybrid_or_segmented, "hybrid", "partitions from the top, then sorts each bucket on chip", EVERY_JOB, SIZE_MAX,
        refuse_long_segmented),
    ROW(onesweep, "onesweep", "LSD radix sort, one read per pass through decoupled look-back",
        EVERY_ARRAY | GPUSORT_DEVICE_COUNT, SIZE_MAX, NULL),
    ROW(prefix, "prefix", "LSD radix sort, reduce then scan", EVERY_ARRAY, SIZE_MAX, NULL),
    ROW(bitonic, "bitonic", "Batcher's network, from warp shuffles up to whole arrays", GPUSORT_NARROW_KEYS, SIZE_MAX,
        refuse_wide_positions),
    ROW(block, "block", "LSD radix sort in a single thread block", EVERY_ARRAY | GPUSORT_DEVICE_COUNT, 1 << 20,
        refuse_wide_counts),
    ROW(prefix_128, "prefix-128", "prefix with blocks of 128 threads; runs only when named", 0, 0,
        refuse_other_variants),
    ROW(prefix_256, "prefix-256", "prefix with blocks of 256 threads; runs only when named", 0, 0,
        refuse_other_variants),
};

const gpusort_algorithm *gpusort_algorithm_at(size_t index)
{
    return index < LENGTH_OF(sorts) ? &sorts[index].descriptor : NULL;
}

const gpusort_algorithm *gpusort_find(const char *name)
{
    for (size_t i = 0; name && i < LENGTH_OF(sorts); i++)
        if (strcmp(sorts[i].descriptor.name, name) == 0)
            return &sorts[i].descriptor;
    return NULL;
}

const sort_variant *variant_for(const gpusort_job *job)
{
    for (size_t i = 0; i < LENGTH_OF(sorts); i++)
        if (!job->algorithm || job->algorithm == &sorts[i].descriptor)
            return sorts[i].variant(job);
    return NULL;
}
