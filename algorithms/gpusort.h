/* libgpusort: sorts on a CUDA device, callable from C, C++ and ctypes.
 *
 * A call only enqueues work on the job's stream. It never allocates, waits or prints, and keeps no state, so it can be
 * captured in a CUDA graph and made from several threads. */
#ifndef GPUSORT_H
#define GPUSORT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GPUSORT_API __attribute__((visibility("default")))

/* Floats are ordered: negative NaNs, -inf, numbers, +inf, positive NaNs. The two zeros tie and keep their bits. */
typedef enum { GPUSORT_U32, GPUSORT_I32, GPUSORT_F32, GPUSORT_U64, GPUSORT_I64, GPUSORT_F64 } gpusort_type;

typedef enum {
    GPUSORT_ANY, /* whichever is faster; the job alone decides which, never the data */
    GPUSORT_FIRST,
    GPUSORT_SECOND,
} gpusort_buffer;

typedef enum {
    GPUSORT_OK,
    GPUSORT_BAD_ARGUMENT,
    GPUSORT_BAD_BUFFER,
    GPUSORT_OVERLAP,
    GPUSORT_BAD_BITS,
    GPUSORT_NO_SCRATCH,
    GPUSORT_SHORT_SCRATCH,
    GPUSORT_UNSUPPORTED,
    GPUSORT_DEVICE_ERROR, /* the only status after which the buffers may have changed */
} gpusort_status;

typedef struct gpusort_algorithm gpusort_algorithm;

/* Zero is the default for every field. All pointers but `algorithm` are to device memory. */
typedef struct {
    void *keys[2];   /* `count` keys each; the input is in the first, and both are overwritten */
    void *values[2]; /* likewise, when `value_bytes` is not 0 */
    size_t count;
    gpusort_type type;
    unsigned value_bytes; /* 0, 4 or 8 */
    int descending;
    /* Bits left out of the comparison, counted after the transform that makes signed and float keys unsigned. */
    unsigned skip_low_bits, skip_high_bits;
    /* With these, segment s is keys offsets[s] to offsets[s + 1] - 1, and is sorted on its own. Keys in no segment stay
     * where they are. If offsets fall or pass `count`, the order is unspecified, but no access is out of bounds. */
    const uint64_t *offsets;
    size_t segments;
    gpusort_buffer result;
    const gpusort_algorithm *algorithm; /* NULL for "auto" */
    void *scratch;                      /* needs no alignment and no clearing */
    size_t scratch_bytes;
    void *stream; /* a cudaStream_t */
} gpusort_job;

/* The scratch that the job needs, which may be 0. Reads none of the job's device pointers. */
GPUSORT_API gpusort_status gpusort_scratch_bytes(const gpusort_job *job, size_t *bytes);

/* Enqueues a stable sort and sets `*result` to the index, 0 or 1, of the buffers that will hold the output.
 * `result` may be NULL when the job names a buffer. */
GPUSORT_API gpusort_status gpusort_sort(const gpusort_job *job, int *result);

GPUSORT_API const char *gpusort_status_text(gpusort_status status);

/* Why the job gets GPUSORT_UNSUPPORTED, or NULL. */
GPUSORT_API const char *gpusort_refusal(const gpusort_job *job);

/* The library's algorithms, by name or by position. Both give NULL when there is none. */
GPUSORT_API const gpusort_algorithm *gpusort_find(const char *name);
GPUSORT_API const gpusort_algorithm *gpusort_algorithm_at(size_t index);

static inline unsigned gpusort_key_bytes(gpusort_type type)
{
    return type < GPUSORT_U64 ? 4 : 8;
}

enum {
    GPUSORT_UNSTABLE = 1,       /* may reorder ties */
    GPUSORT_COPIES = 2,         /* a yardstick whose output is its input */
    GPUSORT_BASELINE = 4,       /* speed-ups are given over the fastest of these */
    GPUSORT_SEGMENTS = 8,       /* takes jobs with segments */
    GPUSORT_ONLY_SEGMENTS = 16, /* and no others */
};

/* One sort. The methods see only checked jobs of at least two keys and one bit, with scratch aligned to 256 bytes. */
struct gpusort_algorithm {
    const char *name;
    const char *summary;
    unsigned flags;
    size_t bench_limit; /* the largest count at which benchmarks run it unasked */
    /* Why it cannot do the job, or NULL. May itself be NULL. */
    const char *(*refusal)(const gpusort_job *job);
    size_t (*scratch_bytes)(const gpusort_job *job);
    /* Returns a cudaError_t. If `*result` is not the buffer that the job asks for, the library adds a copy. */
    int (*sort)(const gpusort_job *job, int *result);
    /* The counts at which it changes its path for such jobs, then 0. Checks try both sides of each. May be NULL. */
    size_t (*threshold)(const gpusort_job *job, unsigned index);
};

#ifdef __cplusplus
}
#endif
#endif
