/* Reduces the samples of a case to its median, rate and paired speed-up. */
#include "harness/measure/summary.h"

#include "algorithms/baselines/baselines.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool always_throttled(const measurement *entry)
{
    bool always = true;
    for (size_t i = 0; i < entry->samples.count; i++)
        always &= entry->samples.items[i].throttled;
    return always;
}

static double median_ms(const measurement *entry)
{
    double *values = resize(NULL, entry->samples.count, sizeof *values);
    for (size_t i = 0; i < entry->samples.count; i++)
        values[i] = entry->samples.items[i].ms;
    const double median = quartiles_of(values, entry->samples.count).median;
    free(values);
    return median;
}

/* The measurement of `named`, or without it the fastest of CUB's. NULL if there is no right one. */
static const measurement *fastest_of(const measurement_list *all, const gpusort_algorithm *named)
{
    const measurement *fastest = NULL;
    for (const measurement *entry = all->items; entry < all->items + all->count; entry++)
        if ((named ? entry->algorithm == named : entry->algorithm->flags & GPUSORT_BASELINE) && !entry->wrong &&
            (!fastest || median_ms(entry) < median_ms(fastest)))
            fastest = entry;
    return fastest;
}

/* A round counts when both sides ran at the same kind of clock. */
static paired_speedup speedup_over(const measurement *baseline, const measurement *entry, bool throttled)
{
    double *ratios = resize(NULL, entry->samples.count, sizeof *ratios);
    size_t pairs = 0;
    for (size_t i = 0; baseline && i < entry->samples.count; i++) {
        const sample *own = &entry->samples.items[i], *other = &baseline->samples.items[i];
        if (own->throttled == throttled && other->throttled == throttled && own->ms > 0)
            ratios[pairs++] = other->ms / own->ms;
    }
    paired_speedup made = {.median = quartiles_of(ratios, pairs).median};
    made.range = median_interval(ratios, pairs);
    free(ratios);
    return made;
}

typedef struct {
    const char *path;
    size_t samples;
} path_tally;

static int by_frequency(const void *a, const void *b)
{
    const path_tally *left = a, *right = b;
    return left->samples == right->samples ? strcmp(left->path, right->path) : left->samples > right->samples ? -1 : 1;
}

static void join_paths(char *text, size_t bytes, const measurement *entry)
{
    path_tally *tallies = resize(NULL, entry->samples.count, sizeof *tallies);
    size_t distinct = 0;
    for (const sample *taken = entry->samples.items; taken < entry->samples.items + entry->samples.count; taken++) {
        size_t at = 0;
        while (at < distinct && strcmp(tallies[at].path, taken->path) != 0)
            at++;
        if (at == distinct)
            tallies[distinct++] = (path_tally){taken->path, 0};
        tallies[at].samples++;
    }
    qsort(tallies, distinct, sizeof *tallies, by_frequency);
    for (size_t i = 0, used = 0; i < distinct && used < bytes; i++)
        used += (size_t)snprintf(text + used, bytes - used, "%s%s", i ? "|" : "", tallies[i].path);
    free(tallies);
}

summary summarise(const sort_case *spec, const measurement *entry, const measurement_list *all,
                  const gpusort_algorithm *baseline, bool emulated)
{
    if (entry->wrong)
        return (summary){0};
    const sample *own = entry->samples.items;
    double *values = resize(NULL, entry->samples.count, sizeof *values);
    summary made = {.throttled = always_throttled(entry), .scratch_bytes = entry->scratch_bytes, .baseline = baseline};
    for (size_t i = 0; i < entry->samples.count; i++)
        if (own[i].throttled == made.throttled)
            values[made.samples++] = own[i].ms;
    for (size_t i = 0; i < entry->samples.count; i++)
        made.unblocked |= !emulated && !own[i].held && !runs_on_host(entry->algorithm);
    join_paths(made.paths, sizeof made.paths, entry);
    made.memory_bytes = runs_on_host(entry->algorithm)
                            ? NAN
                            : (double)(entry->scratch_bytes + entry->second_buffer_bytes + entry->allocated_bytes);
    made.ms = quartiles_of(values, made.samples);
    made.gkeys_per_s = made.ms.median > 0 ? (double)spec->count / made.ms.median / 1e6 : NAN;
    made.over_cub = speedup_over(fastest_of(all, NULL), entry, made.throttled);
    made.over_baseline = speedup_over(baseline ? fastest_of(all, baseline) : NULL, entry, made.throttled);
    for (size_t i = 0; i < entry->samples.count; i++)
        values[i] = (double)own[i].bytes_sent;
    made.bytes_sent = spec->ranks ? quartiles_of(values, entry->samples.count).median : NAN;
    free(values);
    return made;
}
