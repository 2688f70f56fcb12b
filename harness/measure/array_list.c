/* Finds a job's input and output among its pointers. */
#include "harness/measure/array_list.h"

array_list arrays_of(gpusort_job *job)
{
    const size_t key_bytes = job->count * gpusort_key_bytes(job->type), value_bytes = job->count * job->value_bytes;
    const job_array all[MOST_JOB_ARRAYS] = {
        {&job->keys[0], key_bytes, !job->input_keys},          {&job->keys[1], key_bytes, false},
        {&job->values[0], value_bytes, !job->input_keys},      {&job->values[1], value_bytes, false},
        {(void **)&job->input_keys, key_bytes, true},          {(void **)&job->input_values, value_bytes, true},
        {&job->indices, job->count * job->index_bytes, false},
    };
    array_list present = {0};
    for (size_t i = 0; i < MOST_JOB_ARRAYS; i++)
        if (*all[i].start)
            present.items[present.count++] = all[i];
    return present;
}

item_arrays input_arrays(const gpusort_job *job)
{
    return job->input_keys ? (item_arrays){(void *)job->input_keys, (void *)job->input_values, NULL}
                           : (item_arrays){job->keys[0], job->values[0], NULL};
}

item_arrays output_arrays(const gpusort_job *job, int buffer)
{
    return (item_arrays){job->keys[buffer], job->values[buffer], job->indices};
}
