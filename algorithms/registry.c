/* The table of the library's sorts. The first row is the default. */
#include "algorithms/variants.h"

#include <string.h>

#define DECLARE(variant) extern const sort_variant variant;
#define ADDRESS(variant) &(variant),

#define DISPATCH(id)                                                                \
    EACH_VARIANT(DECLARE, id)                                                       \
    static const sort_variant *const id##_variants[] = {EACH_VARIANT(ADDRESS, id)}; \
    DEFINE_METHODS(id, id##_variants[variant_index(job)])

DISPATCH(hybrid)
DISPATCH(onesweep)
DISPATCH(prefix)
DISPATCH(bitonic)
DISPATCH(block)
extern const sort_variant prefix_128, prefix_256;
DEFINE_METHODS(prefix_128, &prefix_128)
DEFINE_METHODS(prefix_256, &prefix_256)

/* An LSD sort takes a pass per digit of a bit range. Two cost less than hybrid does, and three once it needs two
 * levels. On many 32-bit keys alone it takes any range, as hybrid's stable scratch would pass 15% of so little data. */
static unsigned widest_range_for_lsd(const gpusort_job *job)
{
    enum { ONE_LEVEL_KEYS = 1 << 20, MANY_KEYS = 1 << 24 };
    if (job->count >= MANY_KEYS && job_key_bits(job) == 32 && !job->value_bytes)
        return 31;
    return job->count <= ONE_LEVEL_KEYS ? 16 : 24;
}

/* One block gets through a tile or two sooner than onesweep gets through its launches. */
static bool suits_one_block(const gpusort_job *job)
{
    return job->count * GREATER(job_key_bits(job) / 8 + job->value_bytes, 8) <= (size_t)80 * 1024;
}

static const gpusort_algorithm *fastest_for(const gpusort_job *job)
{
    if (job_has_segments(job) || job_end_bit(job) - job->skip_low_bits > widest_range_for_lsd(job))
        return gpusort_find("hybrid");
    return gpusort_find(suits_one_block(job) ? "block" : "onesweep");
}

static size_t auto_scratch_bytes(const gpusort_job *job)
{
    return fastest_for(job)->scratch_bytes(job);
}

static int auto_sort(const gpusort_job *job, int *result)
{
    return fastest_for(job)->sort(job, result);
}

static size_t auto_threshold(const gpusort_job *job, unsigned index)
{
    return fastest_for(job)->threshold(job, index);
}

static const char *refuse_wide_counts(const gpusort_job *job)
{
    return job->count > UINT32_MAX ? "it counts in 32 bits, so it takes fewer than 2^32 keys" : NULL;
}

static const char *refuse_wide_positions(const gpusort_job *job)
{
    return job_shows_ties(job) && job->count > INT32_MAX ? "with values or a bit range it takes fewer than 2^31 keys"
                                                         : NULL;
}

static const char *refuse_long_segmented(const gpusort_job *job)
{
    return job_has_segments(job) && job->count > INT32_MAX ? "with segments it takes fewer than 2^31 keys in a call"
                                                           : NULL;
}

static const char *refuse_other_variants(const gpusort_job *job)
{
    return variant_index(job) ? "it is built only for whole 32-bit keys alone" : NULL;
}

static const gpusort_algorithm algorithms[] = {
    {"auto", "the default: whichever of the others is fastest for the job", GPUSORT_SEGMENTS, SIZE_MAX,
     refuse_long_segmented, METHODS(auto)},
    {"hybrid", "partitions from the top, then finishes each bucket on chip", GPUSORT_SEGMENTS, SIZE_MAX,
     refuse_long_segmented, METHODS(hybrid)},
    {"onesweep", "LSD radix sort, one read per pass through decoupled look-back", 0, SIZE_MAX, NULL, METHODS(onesweep)},
    {"prefix", "LSD radix sort, reduce then scan", 0, SIZE_MAX, NULL, METHODS(prefix)},
    {"bitonic", "Batcher's network, from warp shuffles up to whole arrays", 0, SIZE_MAX, refuse_wide_positions,
     METHODS(bitonic)},
    {"block", "LSD radix sort in a single thread block", 0, 1 << 20, refuse_wide_counts, METHODS(block)},
    {"prefix-128", "prefix with blocks of 128 threads; runs only when named", 0, 0, refuse_other_variants,
     METHODS(prefix_128)},
    {"prefix-256", "prefix with blocks of 256 threads; runs only when named", 0, 0, refuse_other_variants,
     METHODS(prefix_256)},
};

const gpusort_algorithm *gpusort_algorithm_at(size_t index)
{
    return index < LENGTH_OF(algorithms) ? &algorithms[index] : NULL;
}

const gpusort_algorithm *gpusort_find(const char *name)
{
    for (size_t i = 0; name && i < LENGTH_OF(algorithms); i++)
        if (strcmp(algorithms[i].name, name) == 0)
            return &algorithms[i];
    return NULL;
}
