/* The verifier's view of NaNs, on outputs that are written by hand. */
#include "harness/measure/verify.h"

#include "harness/measure/totals.h"
#include <criterion/criterion.h>
#include <criterion/redirect.h>
#include <math.h>
#include <string.h>

enum { COUNT = 1000 }; /* several chunks of NaNs */

/* Even positions hold rising numbers, and odd ones NaNs of both signs, each with a payload of its own. */
static void set_key(const gpusort_job *job, int buffer, size_t at, size_t from)
{
    const uint64_t sign = from / 2 % 2;
    if (job->type == GPUSORT_F32 && from % 2)
        ((uint32_t *)job->keys[buffer])[at] = (uint32_t)(sign << 31 | 0x7F800000U | from);
    else if (job->type == GPUSORT_F32)
        ((float *)job->keys[buffer])[at] = from == COUNT - 2 ? INFINITY : (float)from - 100;
    else if (from % 2)
        ((uint64_t *)job->keys[buffer])[at] = sign << 63 | 0x7FF0000000000000U | from;
    else
        ((double *)job->keys[buffer])[at] = from == COUNT - 2 ? INFINITY : (double)from - 100;
    if (job->value_bytes)
        ((uint32_t *)job->values[buffer])[at] = (uint32_t)from;
}

/* Judges the output that has its NaNs at `end`, after two of the NaNs, which may be the same, have changed places. */
static bool passes(sort_case spec, gpusort_nans end, size_t nan_a, size_t nan_b)
{
    gpu device;
    gpu_open(&device);
    fixture buffers;
    fixture_open(&buffers, &device, &(grid_cell){.spec = spec}, 1);
    const gpusort_job *job = &buffers.job;
    for (size_t i = 0; i < COUNT; i++)
        set_key(job, 0, i, i);
    buffers.input = input_totals(&buffers, job, "the input");
    const size_t nans = end == GPUSORT_NANS_LAST ? COUNT / 2 : 0, numbers = COUNT / 2 - nans;
    for (size_t i = 0; i < COUNT / 2; i++) {
        set_key(job, 1, numbers + (spec.descending ? COUNT / 2 - 1 - i : i), 2 * i);
        set_key(job, 1, nans + (i == nan_a ? nan_b : i == nan_b ? nan_a : i), 2 * i + 1);
    }
    const bool passed = verify_output(&buffers, gpusort_algorithm_at(0), 1);
    fixture_close(&buffers);
    return passed;
}

/* 0x7C01 is a NaN as f16 and a number as bf16. */
Test(verify, each_16_bit_float_has_its_own_nans, .init = cr_redirect_stderr)
{
    gpu device;
    gpu_open(&device);
    for (gpusort_type type = GPUSORT_F16; type <= GPUSORT_BF16; type++) {
        const sort_case spec = {.type = type, .nans = GPUSORT_NANS_FIRST, .bits = {0, WHOLE_KEY}, .count = 2};
        fixture buffers;
        fixture_open(&buffers, &device, &(grid_cell){.spec = spec}, 1);
        memcpy(buffers.job.keys[0], (uint16_t[]){0x7C01, 0x3C00}, 2 * sizeof(uint16_t));
        buffers.input = input_totals(&buffers, &buffers.job, "the input");
        cr_expect_eq(verify_output(&buffers, gpusort_algorithm_at(0), 0), type == GPUSORT_F16);
        fixture_close(&buffers);
    }
}

Test(verify, nans_must_be_at_their_end_and_in_input_order, .init = cr_redirect_stderr)
{
    for (unsigned kind = 0; kind < 16; kind++) {
        const gpusort_nans end = kind & 8 ? GPUSORT_NANS_FIRST : GPUSORT_NANS_LAST;
        sort_case spec = {.type = kind & 1 ? GPUSORT_F64 : GPUSORT_F32,
                          .value_bytes = kind & 2 ? 4 : 0,
                          .descending = kind & 4,
                          .nans = end,
                          .bits = {0, WHOLE_KEY},
                          .count = COUNT};
        cr_expect(passes(spec, end, 0, 0), "kind %u", kind);
        cr_expect_not(passes(spec, end, 7, 8), "kind %u", kind);
        cr_expect_not(passes(spec, end, 3, 253), "kind %u", kind);
        cr_expect_not(passes(spec, kind & 8 ? GPUSORT_NANS_LAST : GPUSORT_NANS_FIRST, 0, 0), "kind %u", kind);
        spec.nans = GPUSORT_NANS_SIGN;
        cr_expect_not(passes(spec, end, 0, 0), "kind %u", kind);
    }
}
