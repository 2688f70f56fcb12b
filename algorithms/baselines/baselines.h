/* What the sorts are compared with. They follow the library's contract, but belong to the benchmark. */
#pragma once

#include "algorithms/job.h"

BEGIN_C

const gpusort_algorithm *baseline_at(size_t index);
/* Whether a plug-in's sort may take this one's name, and its place. */
bool baseline_yields_name(const gpusort_algorithm *algorithm);

/* Whether a run that does not name the algorithm should spend time on it, as far as the segments tell. */
bool baseline_suits_segments(const gpusort_algorithm *algorithm, const gpusort_job *job);
/* CUB writes only the segments into the buffer that it chooses. */
bool loses_keys_outside_segments(const gpusort_algorithm *algorithm);
/* DeviceSegmentedSort compares the keys of short segments with <, which gives NaNs no order. */
bool misorders_nans(const gpusort_algorithm *algorithm, const gpusort_job *job);
/* For the sort that calls CUB once for each segment: the host's copy of the coming jobs' offsets, or NULL. */
void set_host_offsets(const uint64_t *offsets);

/* The sort that runs on the host fetches the keys and puts them back, which is no part of its time. So it keeps the
 * time of its latest call itself. */
bool runs_on_host(const gpusort_algorithm *algorithm);
int host_sort(const gpusort_job *job, int *result);
double host_sort_ms(void);

/* Such as 300001 for 3.0.1, or 0 in a build without CUB. */
int cub_version(void);

END_C
