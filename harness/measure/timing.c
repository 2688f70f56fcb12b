/* The sampling loop: warm-up, rounds until the means converge, then traced runs for per-pass times. */
#include "harness/measure/timing.h"

#include "algorithms/baselines/baselines.h"
#include "harness/cases/plugin.h"
#include "harness/measure/capture.h"
#include "harness/measure/second_buffers.h"
#include "harness/measure/verify.h"
#include "harness/support/progress.h"
#include <stdlib.h>

enum { FEWEST_ROUNDS = 3, USUAL_ROUNDS = 20, MOST_ROUNDS = 10000 };
static const double converged_error = 0.005, throttled_below = 0.75;

typedef struct {
    bench_setup *setup;
    fixture fixture;
    item_arrays on_host;    /* with --transfers */
    captured_sort captured; /* with --graph, during a sample */
} bench;

bench_setup bench_setup_of(gpu *device, const options *given)
{
    return (bench_setup){.device = device,
                         .watch = stopwatch_create(&device->queue, &device->info),
                         .timing = given->timing,
                         .baseline = given->baseline,
                         .seed = first_seed(&given->grid)};
}

bool is_throttled(double sm_mhz, const device_info *info)
{
    return sm_mhz < throttled_below * info->sm_mhz;
}

static void transfer(bench *self, item_arrays arrays, bool upload)
{
    const sort_case *spec = &self->fixture.spec;
    void *const on_host[] = {self->on_host.keys, self->on_host.values, self->on_host.indices};
    void *const on_device[] = {arrays.keys, arrays.values, arrays.indices};
    const size_t item_bytes[] = {gpusort_key_bytes(spec->type), spec->value_bytes, spec->index_bytes};
    for (size_t i = 0; self->setup->timing.transfers && i < LENGTH_OF(item_bytes); i++)
        if (on_device[i])
            device_copy(&self->setup->device->queue, upload ? on_device[i] : on_host[i],
                        upload ? on_host[i] : on_device[i], spec->count * item_bytes[i]);
}

static void prepare(bench *self, size_t round)
{
    const bench_setup *setup = self->setup;
    fixture_load(&self->fixture, setup->seed + (setup->timing.same_seed ? 0 : (uint32_t)round));
    transfer(self, input_arrays(&self->fixture.job), false);
    if (!setup->timing.warm_cache)
        stopwatch_flush_cache(setup->watch, &setup->device->queue);
}

/* The timed region. */
static int run(bench *self, measurement *entry, bool held)
{
    self->setup->running = entry->algorithm;
    transfer(self, input_arrays(&self->fixture.job), true);
    int buffer = self->captured.buffer;
    if (self->captured.graph)
        device_replay(&self->setup->device->queue, self->captured.graph);
    else
        buffer = (held ? fixture_enqueue : fixture_sort)(&self->fixture, entry->algorithm);
    if (buffer != SORT_FAILED)
        transfer(self, output_arrays(&self->fixture.job, buffer), false);
    entry->runs++;
    entry->failed = entry->wrong = buffer == SORT_FAILED;
    return buffer;
}

static void wait_for_sort(bench *self)
{
    gpu_wait(self->setup->device, self->setup->running->name);
    self->setup->running = NULL;
}

static stopwatch_reading time_run(bench *self, measurement *entry, size_t round, int *buffer)
{
    gpu *device = self->setup->device;
    prepare(self, round);
    stopwatch_start(self->setup->watch, &device->queue, entry->holds_stream);
    *buffer = run(self, entry, entry->holds_stream);
    const stopwatch_reading reading = stopwatch_stop(self->setup->watch, &device->queue);
    device_wait_for_all(&device->queue);
    wait_for_sort(self);
    return runs_on_host(entry->algorithm) ? (stopwatch_reading){.ms = host_sort_ms()} : reading;
}

/* Whether the user has yet to hear about this sort's timing. */
static bool is_news(bench_setup *setup, algorithm_ref algorithm)
{
    if (lists_algorithm(&setup->warned, algorithm))
        return false;
    APPEND(setup->warned, algorithm); /* NOLINT(bugprone-sizeof-expression): the items are pointers */
    return true;
}

/* Each round has its own graph, which holds its seed. The first launch uploads a graph, so it is not the timed one. */
static void capture_round(bench *self, measurement *entry, size_t round)
{
    bench_setup *setup = self->setup;
    prepare(self, round);
    setup->running = entry->algorithm;
    if (entry->holds_stream)
        self->captured = capture_sort(&self->fixture, entry->algorithm);
    entry->holds_stream = self->captured.graph != NULL;
    if (entry->holds_stream)
        run(self, entry, true);
    else if (is_news(setup, entry->algorithm))
        note("%s cannot be captured on %s; where that is so, it is launched as usual and timed unblocked",
             entry->algorithm->name, self->fixture.label.text);
    wait_for_sort(self);
}

static void take_sample(bench *self, measurement *entry, size_t round)
{
    if (self->setup->timing.graph && !runs_on_host(entry->algorithm))
        capture_round(self, entry, round);
    int buffer;
    stopwatch_reading reading = time_run(self, entry, round, &buffer);
    if (reading.held != entry->holds_stream && !entry->failed) {
        entry->holds_stream = false; /* the sort waited for its own stream, so that time is void */
        reading = time_run(self, entry, round, &buffer);
    }
    device_release_graph(self->captured.graph);
    self->captured.graph = NULL;
    const char *path = entry->failed ? "" : fixture_path(&self->fixture, entry->algorithm);
    const second_buffers after_sort = round == 0 ? digest_second_buffers(&self->fixture) : (second_buffers){0};
    entry->wrong = !verify_output(&self->fixture, entry->algorithm, buffer);
    if (round == 0)
        entry->second_buffer_bytes = second_buffer_bytes(&self->fixture, entry->algorithm, after_sort);
    const bool throttled = !runs_on_host(entry->algorithm) && is_throttled(reading.sm_mhz, &self->setup->device->info);
    APPEND(entry->samples, ((sample){self->fixture.seed, self->fixture.input.digest, reading.ms, reading.sm_mhz,
                                     throttled, reading.held, path, 0}));
    add_to_mean(&entry->ms, reading.ms);
}

/* A plug-in is timed behind a held stream only once it has shown that all its work is in that stream. */
static void check_plugin_stream(bench *self, measurement *entry)
{
    int buffer;
    entry->holds_stream = time_run(self, entry, 0, &buffer).held;
    if (entry->failed || !entry->holds_stream || stays_in_stream(&self->fixture, entry->algorithm))
        return;
    entry->holds_stream = false;
    if (is_news(self->setup, entry->algorithm))
        note(
            "%s works outside the job's stream, or cannot be captured, so it is timed unblocked until the whole GPU is "
            "idle; enqueue everything on job->stream to keep launch gaps out of its time",
            entry->algorithm->name);
}

/* A kernel is loaded on its first launch, which would wait for ever behind a held stream. */
static void warm_up(bench *self, measurement *entry)
{
    const bench_setup *setup = self->setup;
    for (unsigned round = 0; round < setup->timing.warmup && !entry->failed; round++) {
        fixture_make_input(&self->fixture, setup->seed);
        transfer(self, input_arrays(&self->fixture.job), false);
        run(self, entry, false);
        wait_for_sort(self);
    }
    entry->holds_stream = setup->timing.warmup > 0 && !runs_on_host(entry->algorithm);
    if (entry->holds_stream && !entry->failed && plugin_of(entry->algorithm))
        check_plugin_stream(self, entry);
}

bool needs_another_round(const timing_options *timing, const measurement_list *all, size_t rounds, double seconds)
{
    if (timing->samples)
        return rounds < timing->samples;
    if (rounds >= MOST_ROUNDS || (rounds >= FEWEST_ROUNDS && 1e3 * seconds > (double)(timing->limit_ms * all->count)))
        return false;
    bool converged = rounds >= USUAL_ROUNDS;
    for (size_t i = 0; i < all->count; i++)
        converged &= all->items[i].wrong || relative_error(&all->items[i].ms) < converged_error;
    return !converged;
}

static void trace_passes(bench *self, measurement *entry, size_t round)
{
    bench_setup *setup = self->setup;
    prepare(self, round);
    gpu_wait(setup->device, "flushing L2");
    trace_log log;
    const char *refusal = trace_begin(&log);
    if (!refusal) {
        const int buffer = run(self, entry, false);
        wait_for_sort(self);
        refusal = trace_end();
        entry->wrong = !verify_output(&self->fixture, entry->algorithm, buffer);
    }
    if (refusal) {
        note("carrying on without per-pass times: %s", refusal);
        setup->timing.no_passes = true;
        free(log.steps);
    } else {
        APPEND(entry->traces, log);
    }
}

static void run_rounds(bench *self, measurement_list *all)
{
    const timing_options *timing = &self->setup->timing;
    gpu *device = self->setup->device;
    for (size_t i = 0; i < all->count; i++) {
        const size_t available = gpu_free_bytes(device);
        warm_up(self, &all->items[i]);
        if (plugin_of(all->items[i].algorithm))
            gpu_note_leak(device, all->items[i].algorithm->name, available);
    }
    const double started = seconds_now();
    size_t rounds = 0;
    for (; needs_another_round(timing, all, rounds, seconds_now() - started); rounds++)
        for (size_t i = 0; i < all->count; i++) {
            measurement *entry = &all->items[(rounds + i) % all->count];
            if (!entry->wrong)
                take_sample(self, entry, rounds);
        }
    for (size_t round = 0; round < LESSER(rounds, TRACED_ROUNDS); round++)
        for (size_t i = 0; i < all->count && !timing->no_passes; i++)
            if (!all->items[i].wrong && !runs_on_host(all->items[i].algorithm))
                trace_passes(self, &all->items[i], round);
    trace_detach(); /* before the next cell is timed */
}

measurement_list measure_cell(bench_setup *setup, const grid_cell *cell)
{
    bench self = {.setup = setup};
    fixture_open(&self.fixture, setup->device, cell, setup->seed);
    if (setup->timing.transfers) {
        const sort_case *spec = &cell->spec;
        self.on_host.keys = device_allocate_pinned(&setup->device->queue, spec->count * gpusort_key_bytes(spec->type));
        self.on_host.values = device_allocate_pinned(&setup->device->queue, spec->count * spec->value_bytes);
        self.on_host.indices = device_allocate_pinned(&setup->device->queue, spec->count * spec->index_bytes);
        gpu_wait(setup->device, "allocating page-locked host memory");
    }

    measurement_list all = {0};
    for (size_t i = 0; i < cell->algorithms.count; i++) {
        const gpusort_algorithm *algorithm = cell->algorithms.items[i];
        take_allocation_peak(algorithm); /* forgets that of the cell before */
        APPEND(all, ((measurement){.algorithm = algorithm, .scratch_bytes = scratch_of(self.fixture.job, algorithm)}));
    }
    run_rounds(&self, &all);
    for (size_t i = 0; i < all.count; i++)
        all.items[i].allocated_bytes = take_allocation_peak(all.items[i].algorithm);

    device_release_pinned(self.on_host.keys);
    device_release_pinned(self.on_host.values);
    device_release_pinned(self.on_host.indices);
    fixture_close(&self.fixture);
    return all;
}

void free_measurements(measurement_list *measurements)
{
    for (size_t i = 0; i < measurements->count; i++) {
        measurement *entry = &measurements->items[i];
        for (size_t j = 0; j < entry->traces.count; j++)
            free(entry->traces.items[j].steps);
        free(entry->traces.items);
        free(entry->samples.items);
    }
    free(measurements->items);
}
