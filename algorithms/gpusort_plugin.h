/* A plug-in is a shared library that gives sortbench further sorts: sortbench bench --plugin mine.so
 *
 *     static const gpusort_algorithm sorts[] = {{"mine", "what it does", 0, 0, refusal, scratch_bytes, sort, NULL}};
 *     GPUSORT_PLUGIN(sorts);
 *
 * In a plug-in, a `bench_limit` of 0 means no limit. */
#ifndef GPUSORT_PLUGIN_H
#define GPUSORT_PLUGIN_H

#include "gpusort.h"

enum {
    GPUSORT_UNSTABLE = 1,       /* may reorder ties */
    GPUSORT_COPIES = 2,         /* a yardstick whose output is its input */
    GPUSORT_BASELINE = 4,       /* speed-ups are given over the fastest of these */
    GPUSORT_SEGMENTS = 8,       /* takes jobs with segments */
    GPUSORT_ONLY_SEGMENTS = 16, /* and no others */
    GPUSORT_NAN_ORDER = 32,     /* takes float jobs with GPUSORT_NANS_LAST and GPUSORT_NANS_FIRST */
    GPUSORT_NARROW_KEYS = 64,   /* takes 8- and 16-bit keys */
    /* Takes jobs with `input_keys`, and jobs without keys[1] or keys[0], for which it finds room in its scratch. For
     * any other sort the library supplies a missing second buffer. */
    GPUSORT_KEEPS_INPUT = 128,
    GPUSORT_INDICES = 256,       /* takes jobs with `indices`; they have no values */
    GPUSORT_ROWS = 512,          /* takes `row_length`, for which `segments` is set too, and `offsets32` */
    GPUSORT_SEGMENT_ENDS = 1024, /* takes `segment_ends` */
    GPUSORT_DEVICE_COUNT = 2048, /* takes `device_count` */
};

/* One sort. The methods see only checked jobs of at least two keys and one bit, with scratch aligned to 256 bytes
 * and values of 0, 4 or 8 bytes. Other values reach a sort as an argsort, which the library follows with a gather.
 * Plug-ins export arrays of these, so the layout is fixed. */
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
    /* The counts at which it changes its path for such jobs, then 0. Checks try both sides of those that fit. May be
     * NULL. */
    size_t (*threshold)(const gpusort_job *job, unsigned index);
};

/* Rises when gpusort_job grows, so that an older program refuses a plug-in that would read past its job. A program
 * loads every ABI from the oldest to its own: a plug-in is offered a new kind of job only if it sets that kind's flag.
 */
#define GPUSORT_PLUGIN_ABI 3
#define GPUSORT_PLUGIN_OLDEST_ABI 1

/* Define this as 1 for a plug-in of sortbench-cpu, whose jobs are in host memory and have no stream. */
#ifndef GPUSORT_PLUGIN_EMULATED
#define GPUSORT_PLUGIN_EMULATED 0
#endif

typedef struct {
    uint32_t abi; /* first in every version */
    uint32_t emulated;
    const gpusort_algorithm *algorithms;
    size_t count;
} gpusort_plugin;

#ifdef __cplusplus
extern "C" {
#endif
extern GPUSORT_API const gpusort_plugin gpusort_plugin_entry;
#ifdef __cplusplus
}
#endif

/* Exports an array of descriptors. Write it once in a plug-in, outside any function or namespace. */
#define GPUSORT_PLUGIN(array)                                                                        \
    const gpusort_plugin gpusort_plugin_entry = {GPUSORT_PLUGIN_ABI, GPUSORT_PLUGIN_EMULATED, array, \
                                                 sizeof(array) / sizeof((array)[0])}

#endif
