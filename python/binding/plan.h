/* A plan describes one call from Python without its addresses, so that JAX can compile it into a program.
 *
 * The call's buffers are contiguous, and come in this order. Those that the plan does not ask for are left out.
 *
 *     inputs:   key arrays, value arrays, offsets
 *     outputs:  sorted keys, indices, sorted value arrays
 *     scratch */
#pragma once

#include "python/binding/failure.h"

/* gpusort/_plan.py writes these words, after it has checked the arrays. */
typedef struct {
    uint64_t count, row_length;
    uint64_t segments, offset_bytes; /* 0 bytes for no offsets */
    uint64_t descending, nans;
    uint64_t keeps_keys, index_bytes;
    uint64_t gathers;    /* 1 if the values follow the keys by their indices; 0 if the sort itself moves them */
    uint64_t key_arrays; /* several make a lexsort, whose last array counts most, and which gives only indices */
    uint64_t value_arrays;
    uint64_t formats[]; /* each key array's gpusort_type, then each value array's bytes per key */
} sort_plan;

static inline bool is_whole_plan(const sort_plan *plan, size_t words)
{
    const size_t fixed = sizeof *plan / sizeof(uint64_t);
    return words > fixed && words == fixed + plan->key_arrays + plan->value_arrays;
}

static inline size_t count_inputs(const sort_plan *plan)
{
    return plan->key_arrays + plan->value_arrays + (plan->offset_bytes != 0);
}

/* Scratch among them. */
static inline size_t count_buffers(const sort_plan *plan)
{
    return count_inputs(plan) + plan->keeps_keys + (plan->index_bytes != 0) + plan->value_arrays + 1;
}

size_t plan_scratch_bytes(call_state *call, const sort_plan *plan);

/* Enqueues the plan on buffers of the current device. The scratch is aligned to 8 bytes. */
void run_plan(call_state *call, const sort_plan *plan, void *const *buffers);

/* Runs the plan on buffers of the host, through copies on the current device, and waits. It brings its own scratch. */
void run_plan_from_host(call_state *call, const sort_plan *plan, void *const *buffers);
