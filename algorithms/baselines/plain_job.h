/* A job as CUB takes it: two buffers for each array, and a count that the host knows. This header includes none of the
 * library's, so that a change there does not compile CUB again. */
#pragma once

#include "device/base.h"

BEGIN_C

typedef struct {
    void *keys[2], *values[2];
    size_t count;
    unsigned key_bytes, value_bytes;
    bool is_signed, is_float, descending;
    bool keeps_input; /* CUB's pointer form, from the first buffers to the second; otherwise its DoubleBuffer form */
    int begin_bit, end_bit;
    size_t segments, row_length;
    const void *starts, *ends; /* without `ends`, each segment ends where the next starts */
    unsigned offset_bytes;
    void *scratch, *stream;
} plain_job;

/* CUB's calling convention: with no scratch in the job, a call only sets `*scratch_bytes`. */
typedef int plain_call(const plain_job *job, size_t *scratch_bytes, int *result);

/* CUB's three sorts, for each width of key. */
plain_call radix_8, radix_16, radix_32, radix_64;
plain_call segmented_16, segmented_32, segmented_64;
plain_call segmented_radix_16, segmented_radix_32, segmented_radix_64;

END_C
