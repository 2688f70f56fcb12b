/* libgpusort: sorts on a CUDA device, callable from C, C++ and ctypes.
 *
 * A sort only enqueues work on the job's stream. It never allocates, waits or prints, and keeps no state, so it can be
 * captured in a CUDA graph and called from several threads. */
#ifndef GPUSORT_H
#define GPUSORT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GPUSORT_API __attribute__((visibility("default")))

#define GPUSORT_VERSION_MAJOR 0
#define GPUSORT_VERSION_MINOR 3
#define GPUSORT_VERSION_PATCH 0
/* Such as 10203 for 1.2.3. */
#define GPUSORT_VERSION (GPUSORT_VERSION_MAJOR * 10000 + GPUSORT_VERSION_MINOR * 100 + GPUSORT_VERSION_PATCH)

/* The two zeros of a float type tie, and keep their bits. */
typedef enum {
    GPUSORT_U32,
    GPUSORT_I32,
    GPUSORT_F32,
    GPUSORT_U64,
    GPUSORT_I64,
    GPUSORT_F64,
    GPUSORT_U8,
    GPUSORT_I8,
    GPUSORT_U16,
    GPUSORT_I16,
    GPUSORT_F16, /* IEEE binary16 */
    GPUSORT_BF16,
} gpusort_type;

/* Where NaNs go. Under LAST and FIRST all NaNs tie, whatever their sign and payload: they stay in input order, keep
 * their bits, and go to that end of the output in both directions. Those two take whole keys, not a bit range. */
typedef enum {
    GPUSORT_NANS_SIGN, /* CUB's order; ascending, it is negative NaNs, -inf, numbers, +inf, positive NaNs */
    GPUSORT_NANS_LAST,
    GPUSORT_NANS_FIRST,
} gpusort_nans;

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
    GPUSORT_BAD_LAYOUT,
} gpusort_status;

typedef struct gpusort_algorithm gpusort_algorithm;

/* Zero is the default for every field, so start from a zeroed job. All pointers but `algorithm` and `device_error` are
 * to device memory. A later version only appends fields, and leaves no padding among or behind them. */
typedef struct { /* NOLINT(clang-analyzer-optin.performance.Padding): the layout is fixed */
    /* `count` keys each. The input is in the first, and both are overwritten. The second may be NULL: it then comes
     * from scratch, and the first gets the output. */
    void *keys[2];
    void *values[2]; /* likewise, when `value_bytes` is not 0; give a second buffer for both arrays or for neither */
    size_t count;
    gpusort_type type;
    unsigned value_bytes; /* 0 for none. 4 and 8 move with the keys; any other width is gathered afterwards */
    int descending;
    /* Bits left out of the comparison, counted after the transform that makes signed and float keys unsigned. */
    unsigned skip_low_bits, skip_high_bits;
    /* With these, segment s is keys offsets[s] to offsets[s + 1] - 1, and is sorted on its own. Keys in no segment stay
     * where they are, and are not copied from `input_keys`. If offsets fall or pass `count`, the order is unspecified,
     * but no access is out of bounds. */
    const uint64_t *offsets;
    size_t segments;
    gpusort_buffer result;
    const gpusort_algorithm *algorithm; /* NULL for "auto" */
    void *scratch;                      /* needs no alignment and no clearing */
    size_t scratch_bytes;
    void *stream; /* a cudaStream_t */

    /* Since 0.2. */
    gpusort_nans nans; /* integer keys ignore it */
    uint32_t seed;     /* of the sample that steers a sort; it may change the path and the time, never the order */
    int *device_error; /* if not NULL, receives the cudaError_t behind GPUSORT_DEVICE_ERROR */

    /* Since 0.3. */
    /* If not NULL, the input, which is only read. The first buffers then get the output, and the second ones, if given,
     * only spare scratch. keys[0] may be NULL if the sorted keys are not wanted. */
    const void *input_keys, *input_values;
    /* Argsort: receives each output key's position in the input, or with rows, in its row. It is unspecified
     * for keys in no segment. */
    void *indices;
    /* If not NULL, an integer that the sort reads when it runs. Only that many keys are sorted, or `count` if that is
     * less; rows and segments are cut off there. The output behind them is unspecified. */
    const void *device_count;
    /* If not 0, each row of this many keys is sorted on its own. The last may be shorter. It takes the place of
     * `offsets` and `segments`. */
    size_t row_length;
    const uint32_t *offsets32; /* in place of `offsets` */
    /* If not NULL, where each segment ends, in the offsets' width. Those then hold only the starts, and segments may
     * have gaps and come in any order. They must not overlap. */
    const void *segment_ends;
    unsigned index_bytes; /* of `indices`: 4 or 8, or 0 for none */
    unsigned count_bytes; /* of `device_count`: 4 or 8 */
} gpusort_job;

/* The GPUSORT_VERSION of the library that is loaded. */
GPUSORT_API int gpusort_version(void);

GPUSORT_API const char *gpusort_status_text(gpusort_status status);

/* The library's algorithms, by name or by position. Both give NULL when there is none. */
GPUSORT_API const gpusort_algorithm *gpusort_find(const char *name);
GPUSORT_API const gpusort_algorithm *gpusort_algorithm_at(size_t index);
/* NULL stands for the default, as in a job. */
GPUSORT_API const char *gpusort_name(const gpusort_algorithm *algorithm);

/* What the calls below, and bindings from other languages, go through. `job_bytes` is the size of the caller's
 * gpusort_job. Fields that it lacks are zero. If it sets one that the library lacks, it gets GPUSORT_BAD_LAYOUT. */
GPUSORT_API gpusort_status gpusort_scratch_bytes_sized(const gpusort_job *job, size_t job_bytes, size_t *bytes);
GPUSORT_API gpusort_status gpusort_sort_sized(const gpusort_job *job, size_t job_bytes, int *result);
GPUSORT_API gpusort_status gpusort_check_sized(const gpusort_job *job, size_t job_bytes);
GPUSORT_API const char *gpusort_refusal_sized(const gpusort_job *job, size_t job_bytes);
GPUSORT_API gpusort_status gpusort_path_sized(const gpusort_job *job, size_t job_bytes, const char **path);

/* The library also exports these three names, for a job that ends at `stream`. */
#ifndef GPUSORT_DEFINES_PLAIN_SYMBOLS

/* The scratch that the job needs, which may be 0. It depends on which pointers are NULL, and not on where the others
 * point. A job with no keys[0] and no input_keys is sized as if it had both buffers. */
static inline gpusort_status gpusort_scratch_bytes(const gpusort_job *job, size_t *bytes)
{
    return gpusort_scratch_bytes_sized(job, sizeof *job, bytes);
}

/* Enqueues a stable sort and sets `*result` to the index, 0 or 1, of the buffers that will hold the output.
 * `result` may be NULL when the job names a buffer, has `input_keys`, or has no second buffer. */
static inline gpusort_status gpusort_sort(const gpusort_job *job, int *result)
{
    return gpusort_sort_sized(job, sizeof *job, result);
}

/* Why the job gets GPUSORT_UNSUPPORTED, or NULL. */
static inline const char *gpusort_refusal(const gpusort_job *job)
{
    return gpusort_refusal_sized(job, sizeof *job);
}

#endif

/* The status that gpusort_sort would give if the device does not fail. It enqueues nothing. */
static inline gpusort_status gpusort_check(const gpusort_job *job)
{
    return gpusort_check_sized(job, sizeof *job);
}

/* Sets `*path` to a constant phrase, with no comma, for the path that the last sort of this job took. It is empty for
 * an algorithm that is not the library's. The scratch must be as that sort left it. This call may wait for the stream,
 * so it cannot be captured. */
static inline gpusort_status gpusort_path(const gpusort_job *job, const char **path)
{
    return gpusort_path_sized(job, sizeof *job, path);
}

/* Enqueues to[i] = from[indices[i]] for `count` items of any width. With a `row_length`, an index counts within the row
 * of i. An index of `count` or more, or past its row, leaves to[i] as it is. `device_error` is as in a job. */
GPUSORT_API gpusort_status gpusort_gather(void *to, const void *from, size_t item_bytes, const void *indices,
                                          unsigned index_bytes, size_t count, size_t row_length, void *stream,
                                          int *device_error);

static inline unsigned gpusort_key_bytes(gpusort_type type)
{
    return type < GPUSORT_U64 ? 4 : type < GPUSORT_U8 ? 8 : type < GPUSORT_U16 ? 1 : 2;
}

#ifdef __cplusplus
}
#endif
#endif
