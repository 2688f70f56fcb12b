/* Facts that follow from a job. */
#pragma once

#include "algorithms/gpusort_plugin.h"
#include "device/base.h"

enum {
    SCRATCH_ALIGNMENT = 256,
    FIRST_JOB_BYTES = offsetof(gpusort_job, nans), /* the layout of version 0.1 */
};

static inline unsigned job_key_bits(const gpusort_job *job)
{
    return 8 * gpusort_key_bytes(job->type);
}

static inline unsigned job_end_bit(const gpusort_job *job)
{
    return job_key_bits(job) - job->skip_high_bits;
}

static inline bool job_has_bit_range(const gpusort_job *job)
{
    return job->skip_low_bits || job->skip_high_bits;
}

static inline bool job_has_segments(const gpusort_job *job)
{
    return job->segments || job->offsets || job->offsets32 || job->row_length;
}

/* The most keys that may be sorted together, as far as the host knows. */
static inline size_t job_longest_segment(const gpusort_job *job)
{
    return job->row_length ? LESSER(job->row_length, job->count) : job->count;
}

static inline bool job_has_narrow_keys(const gpusort_job *job)
{
    return job_key_bits(job) < 32;
}

/* Whether its values follow an argsort, instead of moving with the keys. */
static inline bool job_gathers_values(const gpusort_job *job)
{
    return job->value_bytes && (job->index_bytes || (job->value_bytes != 4 && job->value_bytes != 8));
}

static inline bool job_has_offsets(const gpusort_job *job)
{
    return job_has_segments(job) && !job->row_length;
}

/* Whether the output shows the order of tied keys. */
static inline bool job_needs_stable(const gpusort_job *job)
{
    return job->value_bytes || job->index_bytes || job_has_bit_range(job);
}

static inline bool type_is_float(gpusort_type type)
{
    return type == GPUSORT_F32 || type == GPUSORT_F64 || type == GPUSORT_F16 || type == GPUSORT_BF16;
}

static inline bool type_is_signed(gpusort_type type)
{
    return type != GPUSORT_U8 && type != GPUSORT_U16 && type != GPUSORT_U32 && type != GPUSORT_U64;
}

/* 0 for an integer type. */
static inline unsigned type_mantissa_bits(gpusort_type type)
{
    return type == GPUSORT_BF16  ? 7
           : type == GPUSORT_F16 ? 10
           : type == GPUSORT_F32 ? 23
           : type == GPUSORT_F64 ? 52
                                 : 0;
}

/* Whether NaNs tie, and go to one end. */
static inline bool job_ties_nans(const gpusort_job *job)
{
    return type_is_float(job->type) && job->nans != GPUSORT_NANS_SIGN;
}

/* The index of the buffer that the job asks for, or `cheapest` if it leaves that open. */
static inline int job_result(const gpusort_job *job, int cheapest)
{
    return job->result == GPUSORT_ANY ? cheapest : job->result == GPUSORT_SECOND;
}

/* Cuts scratch into arrays. A sort lays its arrays out once, and gets the size by doing so with no scratch. */
typedef struct {
    uintptr_t base;
    size_t used;
} scratch_arena;

static inline scratch_arena arena_of(const gpusort_job *job)
{
    const scratch_arena arena = {(uintptr_t)job->scratch, 0};
    return arena;
}

static inline void *arena_take(scratch_arena *arena, size_t bytes)
{
    const uintptr_t start = arena->base + arena->used;
    arena->used += round_up(bytes, SCRATCH_ALIGNMENT);
    return (void *)start;
}

#define ARENA_ARRAY(arena, type, count) ((type *)arena_take(arena, (count) * sizeof(type)))
