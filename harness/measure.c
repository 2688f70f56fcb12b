#include "harness/measure.h"

#include "harness/progress.h"
#include <stdlib.h>

enum { FEWEST_ROUNDS = 3, USUAL_ROUNDS = 20, TRACED_ROUNDS = 3 };
static const double settled_error = 0.005, seconds_per_contender = 1, throttled_below = 0.75;

typedef struct {
    bench_setup *setup;
    rig rig;
    void *host_keys, *host_values; /* with --transfers */
} bench;

static void transfer(bench *self, int buffer, bool upload)
{
    if (!self->setup->timing.transfers)
        return;
    const gpusort_job *job = &self->rig.job;
    void *const on_host[] = {self->host_keys, self->host_values};
    void *const on_device[] = {job->keys[buffer], job->values[buffer]};
    const size_t item_bytes[] = {gpusort_key_bytes(job->type), job->value_bytes};
    for (int i = 0; i < 2; i++)
        device_copy(&self->setup->device->queue, upload ? on_device[i] : on_host[i], upload ? on_host[i] : on_device[i],
                    job->count * item_bytes[i]);
}

static void prepare(bench *self, size_t round)
{
    const bench_setup *setup = self->setup;
    rig_load(&self->rig, setup->seed + (setup->timing.same_seed ? 0 : (uint32_t)round));
    transfer(self, 0, false);
    if (!setup->timing.warm_cache)
        stopwatch_flush_cache(setup->watch, &setup->device->queue);
}

/* The timed region. */
static int run(bench *self, const gpusort_algorithm *algorithm)
{
    transfer(self, 0, true);
    const int buffer = rig_sort(&self->rig, algorithm);
    transfer(self, buffer, false);
    return buffer;
}

static void take_sample(bench *self, contender *entry, size_t round)
{
    gpu *device = self->setup->device;
    stopwatch_reading reading;
    int buffer;
    for (;;) {
        prepare(self, round);
        stopwatch_start(self->setup->watch, &device->queue, entry->holds_stream);
        buffer = run(self, entry->algorithm);
        reading = stopwatch_stop(self->setup->watch, &device->queue);
        gpu_wait(device, entry->algorithm->name);
        if (reading.held == entry->holds_stream)
            break;
        entry->holds_stream = false; /* the sort waited for its own stream, so this time is void */
    }
    entry->wrong = !rig_verify(&self->rig, entry->algorithm, buffer);
    const bool throttled = reading.sm_mhz < throttled_below * device->info.sm_mhz;
    APPEND(entry->samples,
           ((sample){self->rig.seed, self->rig.input.digest, reading.ms, reading.sm_mhz, throttled, reading.held}));
    add_to_mean(&entry->ms, reading.ms);
}

static bool needs_another_round(const timing_options *timing, const contender_list *all, size_t rounds, double seconds)
{
    if (timing->samples)
        return rounds < timing->samples;
    if (rounds >= FEWEST_ROUNDS && seconds > seconds_per_contender * (double)all->count)
        return false;
    bool settled = rounds >= USUAL_ROUNDS;
    for (size_t i = 0; i < all->count; i++)
        settled &= all->items[i].wrong || relative_error(&all->items[i].ms) < settled_error;
    return !settled;
}

static void trace_passes(bench *self, contender *entry)
{
    bench_setup *setup = self->setup;
    const size_t rounds = LESSER(entry->samples.count, TRACED_ROUNDS);
    for (size_t round = 0; round < rounds && !setup->timing.no_passes && !entry->wrong; round++) {
        prepare(self, round);
        gpu_wait(setup->device, "flushing L2");
        trace_log log;
        const char *refusal = trace_begin(&log);
        if (!refusal) {
            const int buffer = run(self, entry->algorithm);
            gpu_wait(setup->device, entry->algorithm->name);
            refusal = trace_end();
            entry->wrong = !rig_verify(&self->rig, entry->algorithm, buffer);
        }
        if (refusal) {
            note("carrying on without per-pass times: %s", refusal);
            setup->timing.no_passes = true;
            free(log.steps);
        } else {
            APPEND(entry->traces, log);
        }
    }
}

contender_list measure_cell(bench_setup *setup, const grid_cell *cell)
{
    bench self = {.setup = setup};
    const timing_options *timing = &setup->timing;
    rig_open(&self.rig, setup->device, cell, setup->seed);
    if (timing->transfers) {
        const sort_case *subject = &cell->subject;
        self.host_keys =
            device_allocate_pinned(&setup->device->queue, subject->count * gpusort_key_bytes(subject->type));
        self.host_values = device_allocate_pinned(&setup->device->queue, subject->count * subject->value_bytes);
        gpu_wait(setup->device, "allocating page-locked host memory");
    }

    contender_list all = {0};
    for (size_t i = 0; i < cell->algorithms.count; i++) {
        const gpusort_algorithm *algorithm = cell->algorithms.items[i];
        /* A kernel is loaded on its first launch, which would wait for ever behind a held stream. */
        APPEND(all, ((contender){.algorithm = algorithm,
                                 .scratch_bytes = scratch_of(self.rig.job, algorithm),
                                 .holds_stream = timing->warmup > 0}));
        for (unsigned round = 0; round < timing->warmup; round++) {
            prepare(&self, round);
            run(&self, algorithm);
            gpu_wait(setup->device, algorithm->name);
        }
    }

    const double started = seconds_now();
    for (size_t round = 0; needs_another_round(timing, &all, round, seconds_now() - started); round++)
        for (size_t i = 0; i < all.count; i++) {
            contender *entry = &all.items[(round + i) % all.count];
            if (!entry->wrong)
                take_sample(&self, entry, round);
        }
    for (size_t i = 0; i < all.count; i++)
        trace_passes(&self, &all.items[i]);

    device_release_pinned(self.host_keys);
    device_release_pinned(self.host_values);
    rig_close(&self.rig);
    return all;
}

void free_contenders(contender_list *contenders)
{
    for (size_t i = 0; i < contenders->count; i++) {
        contender *entry = &contenders->items[i];
        for (size_t j = 0; j < entry->traces.count; j++)
            free(entry->traces.items[j].steps);
        free(entry->traces.items);
        free(entry->samples.items);
    }
    free(contenders->items);
}
