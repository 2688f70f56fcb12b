/* One right sort. Definitions change its descriptor, or spoil the plug-in around it. */
#include "tests/plugins/host_sort.h"

#ifndef NAME
#define NAME "mine"
#endif
#ifndef MORE_FIELDS
#define MORE_FIELDS
#endif
#ifndef ENTRY
#define ENTRY GPUSORT_PLUGIN(sorts)
#endif

static const gpusort_algorithm sorts[] = {{.name = NAME,
                                           .summary = "qsort \033[31m\xff",
                                           .refusal = only_plain_keys,
                                           .scratch_bytes = no_scratch,
                                           .sort = host_sort,
                                           MORE_FIELDS}};
ENTRY;
