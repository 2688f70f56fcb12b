/* What a contender's samples come to. */
#pragma once

#include "harness/measure.h"

/* NaN stands for a figure that does not exist. */
typedef struct {
    size_t samples;
    bool throttled; /* every sample was, so they are used all the same */
    quartiles ms;
    double gkeys_per_s, speedup;
    interval speedup_range;
    size_t scratch_bytes;
} summary;

summary summarise(const sort_case *subject, const contender *entry, const contender_list *all);
