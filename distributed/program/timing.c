/* The sampling loop across ranks. A sample starts at a barrier, and lasts as long as on its slowest rank. */
#include "distributed/program/commands.h"

#include "distributed/program/share.h"
#include "harness/support/progress.h"

enum { MOST_PHASES = 8 };

typedef struct {
    bench_setup *setup;
    share input;
} rank_bench;

static void prepare(rank_bench *self, size_t round)
{
    const bench_setup *setup = self->setup;
    share_load(&self->input, setup->seed + (setup->timing.same_seed ? 0 : (uint32_t)round));
    if (!setup->timing.warm_cache)
        stopwatch_flush_cache(setup->watch, &world.device.queue);
    gpu_wait(&world.device, "flushing L2");
    meet();
}

static int run(rank_bench *self, measurement *entry)
{
    self->setup->running = entry->algorithm;
    entry->runs++;
    return share_sort(&self->input, entry->algorithm);
}

static void judge_run(rank_bench *self, measurement *entry, int buffer)
{
    gpu_wait(&world.device, entry->algorithm->name);
    self->setup->running = NULL;
    entry->failed = buffer == SORT_FAILED;
    entry->wrong = !share_verify(&self->input, entry->algorithm, buffer);
}

/* The stream cannot be held, since the sort waits for it. */
static void take_sample(rank_bench *self, measurement *entry, size_t round)
{
    prepare(self, round);
    stopwatch_start(self->setup->watch, &world.device.queue, false);
    const int buffer = run(self, entry);
    const stopwatch_reading reading = stopwatch_stop(self->setup->watch, &world.device.queue);
    judge_run(self, entry, buffer);

    double worst[] = {reading.ms, -reading.sm_mhz, is_throttled(reading.sm_mhz, &world.device.info)};
    most_over_ranks(worst, LENGTH_OF(worst));
    uint64_t bytes_sent = gpusort_mpi_last_sort(world.group)->bytes_sent;
    sum_over_ranks(&bytes_sent, 1);
    APPEND(entry->samples, ((sample){.seed = self->input.own.seed,
                                     .input_digest = self->input.input_digest,
                                     .ms = worst[0],
                                     .sm_mhz = -worst[1],
                                     .throttled = worst[2] > 0,
                                     .path = engine_text(),
                                     .bytes_sent = bytes_sent}));
    add_to_mean(&entry->ms, worst[0]);
}

typedef struct {
    stopwatch *watch;
    const char *names[MOST_PHASES];
    double ms[MOST_PHASES];
    int count;
} phase_times;

static void end_phase(phase_times *phases)
{
    if (phases->count)
        phases->ms[phases->count - 1] = stopwatch_stop(phases->watch, &world.device.queue).ms;
}

/* The barrier keeps the wait for a slower rank out of the next phase. It runs inside the library, so it must not die.
 */
static void begin_phase(void *context, const char *name)
{
    phase_times *phases = context;
    end_phase(phases);
    assert(phases->count < MOST_PHASES);
    phases->names[phases->count++] = name;
    MPI_Barrier(MPI_COMM_WORLD);
    stopwatch_start(phases->watch, &world.device.queue, false);
}

static void time_phases(rank_bench *self, measurement *entry, size_t round)
{
    prepare(self, round);
    phase_times phases = {.watch = self->setup->watch};
    gpusort_mpi_observe(world.group, begin_phase, &phases);
    const int buffer = run(self, entry);
    end_phase(&phases);
    gpusort_mpi_observe(world.group, NULL, NULL);
    judge_run(self, entry, buffer);

    most_over_ranks(phases.ms, phases.count);
    trace_log log = {0};
    uint64_t now_ns = 1; /* 0 stands for no time */
    for (int i = 0; i < phases.count; i++) {
        const uint64_t start_ns = now_ns;
        now_ns += (uint64_t)(phases.ms[i] * 1e6);
        trace_append(&log, phases.names[i], start_ns, now_ns);
    }
    APPEND(entry->traces, log);
}

static void warm_up(rank_bench *self, measurement *entry)
{
    for (unsigned round = 0; round < self->setup->timing.warmup && !entry->wrong; round++) {
        prepare(self, 0);
        judge_run(self, entry, run(self, entry));
    }
}

/* By rank 0's clock. */
static bool all_go_on(const timing_options *timing, const measurement_list *all, size_t rounds, double started)
{
    bool goes_on = needs_another_round(timing, all, rounds, seconds_now() - started);
    copy_from_rank_0(&goes_on, sizeof goes_on);
    return goes_on;
}

/* Memory is that of all ranks, as the count is. */
static measurement begin_measurement(const gpusort_job *job, const gpusort_algorithm *algorithm)
{
    const size_t item_bytes = gpusort_key_bytes(job->type) + job->value_bytes;
    uint64_t bytes[] = {rank_scratch_of(*job, algorithm), job->keys[1] ? job->count * item_bytes : 0};
    sum_over_ranks(bytes, LENGTH_OF(bytes));
    return (measurement){.algorithm = algorithm, .scratch_bytes = bytes[0], .second_buffer_bytes = bytes[1]};
}

measurement_list measure_on_ranks(bench_setup *setup, const grid_cell *cell)
{
    rank_bench self = {.setup = setup};
    share_open(&self.input, cell);
    measurement_list all = {0};
    for (size_t i = 0; i < cell->algorithms.count; i++) {
        APPEND(all, begin_measurement(&self.input.own.job, cell->algorithms.items[i]));
        warm_up(&self, &all.items[i]);
    }
    size_t rounds = 0;
    for (const double started = seconds_now(); all_go_on(&setup->timing, &all, rounds, started); rounds++)
        for (size_t turn = rounds; turn < rounds + all.count; turn++)
            if (!all.items[turn % all.count].wrong)
                take_sample(&self, &all.items[turn % all.count], rounds);
    for (size_t round = 0; !setup->timing.no_passes && round < LESSER(rounds, TRACED_ROUNDS); round++)
        for (measurement *entry = all.items; entry < all.items + all.count; entry++)
            if (!entry->wrong)
                time_phases(&self, entry, round);
    share_close(&self.input);
    return all;
}
