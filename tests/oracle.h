/* Runs the library on host arrays, and compares it with a plain stable sort that shares no code with it. */
#pragma once

#include "algorithms/gpusort_plugin.h"
#include "prng/distribution.h"

/* The library's algorithms that take every job; NULL past the last. They come first, and benchmarks run them unasked.
 */
static inline const gpusort_algorithm *general_algorithm_at(size_t index)
{
    const gpusort_algorithm *algorithm = gpusort_algorithm_at(index);
    return algorithm && algorithm->bench_limit ? algorithm : NULL;
}

/* Runs the statement after it for each of them. */
#define FOR_EACH_ALGORITHM(algorithm)                               \
    for (size_t index_ = 0; general_algorithm_at(index_); index_++) \
        for (const gpusort_algorithm *(algorithm) = general_algorithm_at(index_); algorithm; (algorithm) = NULL)

enum { KEY_TYPES = GPUSORT_BF16 + 1 };

/* Which arrays a job gets. Zero stands for two buffers, with the input in the first. */
typedef struct {
    bool keeps_input;
    bool drops_keys; /* no keys[0]; only with `keeps_input` */
    bool one_buffer;
    unsigned skew; /* arrays start this many items past a 16-byte boundary; values of an odd width, this many bytes */
} buffer_plan;

/* Keys are held as 64-bit patterns, whatever their width. The caller frees what stable_order and keys_of return. A job
 * that is given to these has no pointers but its offsets, segment ends and device count, which are in host memory. */

/* oracle.c: the right answer. */

uint64_t random_below(uint64_t *state, uint64_t limit);
uint64_t item_at(const void *items, size_t i, size_t bytes);
uint64_t sign_of(gpusort_type type);
uint64_t infinity_of(gpusort_type type); /* 0 for an integer type */

/* The input position of each key of the sorted output. */
uint64_t *stable_order(const gpusort_job *job, const uint64_t *keys);
/* The key's rank among all keys of its type, cut to the job's bits. */
uint64_t rank_of(const gpusort_job *job, uint64_t key);
/* The job's count, or its device count if that is less. */
size_t keys_in_use(const gpusort_job *job);

/* A stretch that is sorted on its own: a segment, a row, or the whole array. It ends within the keys in use. */
typedef struct {
    size_t start, end;
} stretch;
size_t stretches_of(const gpusort_job *job);
stretch stretch_at(const gpusort_job *job, size_t index);

/* The job with a placeholder for each array that the plan calls for, as is enough to size its scratch. */
gpusort_job job_with_plan(gpusort_job job, buffer_plan plan);

/* expect_sorts.c: runs the library on the emulator. Every array has its exact size and lies between guards, and scratch
 * is misaligned and full of junk. */

uint64_t *keys_of(input_recipe recipe);
void expect_order(gpusort_job job, buffer_plan plan, const uint64_t *keys, const uint64_t *order);
void expect_sorts_in(gpusort_job job, buffer_plan plan, const uint64_t *keys);
void expect_sorts(gpusort_job job, const uint64_t *keys);
void expect_sorts_generated(gpusort_job job, distribution dist, uint32_t seed);

/* The start of the scratch that the last of these sorts left, and its path. */
extern char last_scratch[4096];
extern const char *last_path;
