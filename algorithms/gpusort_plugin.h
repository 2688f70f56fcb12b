/* A plug-in is a shared library that gives sortbench further sorts: sortbench bench --plugin mine.so
 *
 *     static const gpusort_algorithm sorts[] = {{"mine", "what it does", 0, 0, refusal, scratch_bytes, sort, NULL}};
 *     GPUSORT_PLUGIN(sorts);
 *
 * gpusort.h describes the descriptor. In a plug-in, a `bench_limit` of 0 means no limit. */
#ifndef GPUSORT_PLUGIN_H
#define GPUSORT_PLUGIN_H

#include "gpusort.h"

/* Rises with any change to the layout or meaning of gpusort_plugin, gpusort_algorithm or gpusort_job. */
#define GPUSORT_PLUGIN_ABI 1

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
