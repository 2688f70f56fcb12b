/* The input and the output as the caller has them. A variant's first pass reads the one and its last writes the other,
 * so narrow keys, argsort and a kept input need neither a variant nor a pass of their own. */
#pragma once

#include "algorithms/primitives/order.h"

typedef struct {
    char *keys, *values;
    uint32_t key_bytes;      /* 0 in an output that takes no keys */
    uint32_t value_bytes;    /* 0 in an input whose items are numbered instead; indices may be wider than sort_value */
    sort_value first_number; /* of such an input */
} job_arrays;

HOST_DEVICE job_arrays job_arrays_from(job_arrays arrays, size_t first)
{
    arrays.keys += first * arrays.key_bytes;
    if (HAS_VALUES) {
        arrays.values += first * arrays.value_bytes;
        arrays.first_number += (sort_value)first;
    }
    return arrays;
}

HOST_DEVICE bool is_numbered(job_arrays input)
{
    return HAS_VALUES && !input.value_bytes;
}

HOST_DEVICE job_arrays as_job_arrays(sort_arrays arrays)
{
    const job_arrays made = {(char *)arrays.keys, (char *)arrays.values, sizeof(sort_key), VALUE_BITS / 8, 0};
    return made;
}

static inline job_arrays input_of(const gpusort_job *job)
{
    const job_arrays input = {(char *)(job->input_keys ? job->input_keys : job->keys[0]),
                              (char *)(job->input_keys ? job->input_values : job->values[0]),
                              gpusort_key_bytes(job->type), job->value_bytes, 0};
    return input;
}

static inline job_arrays output_of(const gpusort_job *job, uint32_t result)
{
    const job_arrays output = {
        (char *)job->keys[result], (char *)(job->index_bytes ? job->indices : job->values[result]),
        job->keys[result] ? gpusort_key_bytes(job->type) : 0, job->index_bytes + job->value_bytes, 0};
    return output;
}

/* Arrays for whole sort_keys and sort_values: the job's buffers of that index where those serve, and else scratch. */
static inline sort_arrays take_working_arrays(const gpusort_job *job, uint32_t index, scratch_arena *arena)
{
    sort_arrays arrays = {(sort_key *)job->keys[index], (sort_value *)job->values[index]};
    if (!arrays.keys || job_has_narrow_keys(job))
        arrays.keys = ARENA_ARRAY(arena, sort_key, job->count);
    if (HAS_VALUES && !arrays.values)
        arrays.values = ARENA_ARRAY(arena, sort_value, job->count);
    return arrays;
}

enum { NARROWEST_KEY_BYTES = KEY_BITS == 32 ? 1 : 8 };

/* Run the statement after them with `bytes` as a constant for the arrays' width, or not at all if that is 0. After a
 * test for equality the compiler would use the width in place of the constant. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name */
#define WITH_WIDTH(bytes, width, least, most)                   \
    UNROLL                                                      \
    for (uint32_t bytes = (least); bytes <= (most); bytes *= 2) \
        if (bytes & (width))
#define WITH_KEY_BYTES(bytes, arrays) WITH_WIDTH (bytes, (arrays).key_bytes, NARROWEST_KEY_BYTES, sizeof(sort_key))
#define WITH_VALUE_BYTES(bytes, arrays) WITH_WIDTH (bytes, (arrays).value_bytes, sizeof(sort_value), sizeof(uint64_t))
/* The same for a call that loads keys. The compiler sees that it always runs, and so sets all that it loads into. */
#define CALL_WITH_KEY_BYTES(function, arrays, ...)                         \
    (KEY_BITS == 32 && (arrays).key_bytes & 1   ? function(__VA_ARGS__, 1) \
     : KEY_BITS == 32 && (arrays).key_bytes & 2 ? function(__VA_ARGS__, 2) \
                                                : function(__VA_ARGS__, sizeof(sort_key)))
/* NOLINTEND(bugprone-macro-parentheses) */

DEVICE sort_key load_key(const void *keys, uint32_t bytes, size_t index)
{
    if (KEY_BITS == 32 && bytes == 1)
        return (sort_key)((const uint8_t *)keys)[index] << 24;
    if (KEY_BITS == 32 && bytes == 2)
        return (sort_key)((const uint16_t *)keys)[index] << 16;
    return ((const sort_key *)keys)[index];
}

DEVICE void store_key(void *keys, uint32_t bytes, size_t index, sort_key key)
{
    if (KEY_BITS == 32 && bytes == 1)
        ((uint8_t *)keys)[index] = (uint8_t)(key >> 24);
    else if (KEY_BITS == 32 && bytes == 2)
        ((uint16_t *)keys)[index] = (uint16_t)(key >> 16);
    else
        ((sort_key *)keys)[index] = key;
}

/* Of a wider index it reads the low half, which a GPU stores first. */
DEVICE sort_value load_value(const void *values, uint32_t bytes, size_t index)
{
    return *(const sort_value *)((const char *)values + index * bytes);
}

DEVICE void store_value(void *values, uint32_t bytes, size_t index, sort_value value)
{
    if (bytes == sizeof(sort_value))
        ((sort_value *)values)[index] = value;
    else
        ((uint64_t *)values)[index] = value;
}
