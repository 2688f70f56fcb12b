/* What the public calls, auto and the loop over rows ask of the registry, beyond a descriptor's methods. */
#pragma once

#include "algorithms/variants.h"

/* The compiled sort that runs a checked job, or NULL if the job's algorithm is not the library's. */
const sort_variant *variant_for(const gpusort_job *job);

/* Each sort's variant for a job. That of `block` takes rows too, which only auto gives it. */
const sort_variant *hybrid_variant(const gpusort_job *job);
const sort_variant *segmented_variant(const gpusort_job *job);
const sort_variant *hybrid_or_segmented_variant(const gpusort_job *job);
const sort_variant *onesweep_variant(const gpusort_job *job);
const sort_variant *block_variant(const gpusort_job *job);
extern const sort_variant in_batches_of_rows, counting_32_keys;

/* The most keys that hybrid sorts on chip, in one launch. */
size_t hybrid_leaf_keys(const gpusort_job *job);

/* auto.c */
const sort_variant *auto_variant(const gpusort_job *job);
size_t auto_scratch_bytes(const gpusort_job *job);
int auto_sort(const gpusort_job *job, int *result);
size_t auto_threshold(const gpusort_job *job, unsigned index);

/* Copies the output, if buffer `holder` is not the one that the job asks for. Returns where it then is. */
static inline int put_result(device_queue *queue, const gpusort_job *job, int holder)
{
    const int wanted = job_result(job, holder);
    if (wanted != holder) {
        device_copy(queue, job->keys[wanted], job->keys[holder], job->count * gpusort_key_bytes(job->type));
        device_copy(queue, job->values[wanted], job->values[holder], job->count * job->value_bytes);
    }
    return wanted;
}
