/* auto: chooses among the library's sorts from the job alone. policy.h has the evidence for each threshold. */
#include "algorithms/policy.h"
#include "algorithms/registry.h"

static unsigned compared_bits(const gpusort_job *job)
{
    return job_end_bit(job) - job->skip_low_bits;
}

static const sort_variant *variant_for_few_bits(const gpusort_job *job)
{
    if (job->count <= SMALL_BLOCK_KEYS)
        return block_variant(job);
    if (job->count <= hybrid_leaf_keys(job))
        return hybrid_variant(job);
    return job_has_narrow_keys(job) && !job_needs_stable(job) ? &counting_32_keys : onesweep_variant(job);
}

static const sort_variant *variant_for_array(const gpusort_job *job)
{
    return compared_bits(job) <= LSD_BITS ? variant_for_few_bits(job) : hybrid_variant(job);
}

/* The count above which the job's rows are so many that a block for each is quickest, or 0 if it never is. */
static size_t most_keys_for_few_rows(const gpusort_job *job)
{
    const size_t length = job->row_length;
    if (compared_bits(job) > LSD_ROW_BITS || length <= LSD_ROWS_ABOVE || length > LONGEST_BATCHED_ROW)
        return 0;
    if (length <= hybrid_leaf_keys(job))
        return job_needs_stable(job) && length <= LSD_LEAF_ROWS_UP_TO ? length : 0;
    return GREATER(length * BUSY_ROWS, length + PARTITION_START_KEYS) - PARTITION_START_KEYS;
}

const sort_variant *auto_variant(const gpusort_job *job)
{
    if (!job_has_segments(job))
        return variant_for_array(job);
    const size_t few = most_keys_for_few_rows(job);
    return few && job->count > few && job->count <= UINT32_MAX ? block_variant(job) : hybrid_or_segmented_variant(job);
}

/* The counts after which auto may choose another sort. */
static threshold_list switches_of(const gpusort_job *job)
{
    const threshold_list of_rows = {{UINT32_MAX, most_keys_for_few_rows(job)}, 2};
    const threshold_list of_arrays = {{SMALL_BLOCK_KEYS, hybrid_leaf_keys(job)}, 2};
    return job_has_segments(job) ? of_rows : of_arrays;
}

static gpusort_job with_count(const gpusort_job *job, size_t count)
{
    gpusort_job other = *job;
    other.count = count;
    return other;
}

static const sort_variant *variant_at(const gpusort_job *job, size_t count)
{
    const gpusort_job other = with_count(job, count);
    return auto_variant(&other);
}

static bool switches_after(const gpusort_job *job, size_t count)
{
    return variant_at(job, count) != variant_at(job, count + 1);
}

/* No less than any smaller job needs, though that may go to another sort. */
size_t auto_scratch_bytes(const gpusort_job *job)
{
    size_t most = auto_variant(job)->scratch_bytes(job);
    const threshold_list switches = switches_of(job);
    for (const size_t *count = switches.counts; *count; count++)
        if (*count < job->count && switches_after(job, *count)) {
            gpusort_job smaller = with_count(job, *count);
            smaller.segments = job->row_length ? divide_up(*count, job->row_length) : job->segments;
            const size_t bytes = auto_variant(&smaller)->scratch_bytes(&smaller);
            most = GREATER(most, bytes);
        }
    return most;
}

int auto_sort(const gpusort_job *job, int *result)
{
    return auto_variant(job)->sort(job, result);
}

/* Adds the thresholds of the sort that takes this count, as far as auto chooses that sort there too. */
static void add_chosen_thresholds(threshold_list *list, const gpusort_job *job, size_t count)
{
    const sort_variant *chosen = variant_at(job, count);
    const threshold_list own = thresholds_of(chosen);
    for (const size_t *threshold = own.counts; *threshold; threshold++)
        if (variant_at(job, *threshold) == chosen)
            add_threshold(list, *threshold);
}

size_t auto_threshold(const gpusort_job *job, unsigned index)
{
    threshold_list list = {{0}, 0};
    const threshold_list switches = switches_of(job);
    add_chosen_thresholds(&list, job, 2);
    for (const size_t *count = switches.counts; *count; count++)
        if (switches_after(job, *count)) {
            add_threshold(&list, *count);
            add_chosen_thresholds(&list, job, *count + 1);
        }
    return threshold_at(list, index);
}
