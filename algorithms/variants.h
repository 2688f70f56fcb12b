/* Each sort is compiled once per variant: a key width, and what rides with the key. */
#pragma once

#include "algorithms/job.h"
#include "device/queue.h"

/* The one list of variants, which cmake/sources.cmake reads too. The columns become VARIANT_SUFFIX, KEY_BITS,
 * VALUE_BITS and NEEDS_STABLE. "ties" is for keys alone whose ties differ in their bits, as under a bit range.
 * Narrow keys share the 32-bit variants, and indices those with the narrowest values that hold them. */
/* clang-format off */
#define EACH_VARIANT(apply, sort)    \
    apply(sort, 32_keys, 32,  0, 0)  \
    apply(sort, 32_ties, 32,  0, 1)  \
    apply(sort, 32_v32,  32, 32, 1)  \
    apply(sort, 32_v64,  32, 64, 1)  \
    apply(sort, 64_keys, 64,  0, 0)  \
    apply(sort, 64_ties, 64,  0, 1)  \
    apply(sort, 64_v32,  64, 32, 1)  \
    apply(sort, 64_v64,  64, 64, 1)
/* clang-format on */

/* The name of something in the variant being compiled. */
#define PASTE_EXPANDED(a, b) a##_##b
#define PASTE(a, b) PASTE_EXPANDED(a, b)
#define VARIANT(name) PASTE(name, VARIANT_SUFFIX)

/* The tests build with SMALL_TILES, to reach every path on few keys. */
#ifdef SMALL_TILES
#define TUNED(shipping, small) (small)
#else
#define TUNED(shipping, small) (shipping)
#endif

/* Counts beside which a sort changes its path, in no order. */
typedef struct {
    size_t counts[32]; /* ends in 0 */
    unsigned length;
} threshold_list;

/* Leaves out 0, and any that it has already. */
static inline void add_threshold(threshold_list *list, size_t count)
{
    for (unsigned i = 0; i < list->length; i++)
        if (list->counts[i] == count)
            return;
    if (count && list->length + 1 < LENGTH_OF(list->counts))
        list->counts[list->length++] = count;
}

typedef struct {
    unsigned key_bits, value_bits;
    bool stable;
    size_t (*scratch_bytes)(const gpusort_job *job);
    int (*sort)(const gpusort_job *job, int *result);
    const char *(*path)(const gpusort_job *job, device_queue *queue); /* for gpusort_path */
    void (*list_thresholds)(threshold_list *list);
} sort_variant;

static inline bool job_numbers_keys(const gpusort_job *job)
{
    return job->index_bytes || job_gathers_values(job);
}

static inline bool variant_fits(const sort_variant *variant, const gpusort_job *job)
{
    const unsigned index_bits = job->count > UINT32_MAX ? 64 : 32;
    return variant->key_bits == GREATER(job_key_bits(job), 32) &&
           variant->value_bits == (job_numbers_keys(job) ? index_bits : 8 * job->value_bytes) &&
           variant->stable == job_needs_stable(job);
}

static inline threshold_list thresholds_of(const sort_variant *variant)
{
    threshold_list list = {{0}, 0};
    variant->list_thresholds(&list);
    return list;
}

static inline size_t threshold_at(threshold_list list, unsigned index)
{
    return list.counts[LESSER(index, list.length)];
}

/* Defines the methods of a descriptor, which pass each job to a variant. */
#define DEFINE_METHODS(id, variant)                                      \
    static size_t id##_scratch_bytes(const gpusort_job *job)             \
    {                                                                    \
        return (variant)->scratch_bytes(job);                            \
    }                                                                    \
    static int id##_sort(const gpusort_job *job, int *result)            \
    {                                                                    \
        return (variant)->sort(job, result);                             \
    }                                                                    \
    static size_t id##_threshold(const gpusort_job *job, unsigned index) \
    {                                                                    \
        (void)job;                                                       \
        return threshold_at(thresholds_of(variant), index);              \
    }
#define METHODS(id) id##_scratch_bytes, id##_sort, id##_threshold
