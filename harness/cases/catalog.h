/* Every algorithm that the program can run: the library's, then the baselines, then the plug-ins'. */
#pragma once

#include "algorithms/gpusort_plugin.h"

/* Words for several algorithms, each of which then runs only up to its bench_limit. */
enum { GROUP_DEFAULT = 1, GROUP_PLUGINS = 2, GROUP_BASELINES = 4 };

/* NULL past the last. */
const gpusort_algorithm *catalog_at(size_t index);
/* The words that --algo takes: the algorithms' names, then the groups', then NULL. */
const char *catalog_name_at(size_t index);
/* The group that has the name at `index`, or 0. */
unsigned catalog_group_at(size_t index);
