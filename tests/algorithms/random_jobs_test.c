/* Jobs whose every field is drawn at random, on a random schedule, against the host's sort. */
#include "tests/oracle.h"

#include "device/cpu/emulator.h"
#include "prng/segments.h"
#include <criterion/criterion.h>
#include <string.h>

static bool one_in(uint64_t *random, uint64_t cases)
{
    return random_below(random, cases) == 0;
}

/* Below 2^bits, and as often short as long. */
static size_t random_size(uint64_t *random, unsigned least_bits, unsigned bits)
{
    return random_below(random, (uint64_t)1 << (least_bits + random_below(random, bits - least_bits + 1)));
}

static void draw_order(gpusort_job *job, uint64_t *random)
{
    job->type = (gpusort_type)random_below(random, KEY_TYPES);
    job->descending = one_in(random, 2);
    if (one_in(random, 4)) {
        const unsigned bits = 8 * gpusort_key_bytes(job->type);
        job->skip_low_bits = (unsigned)random_below(random, bits + 1);
        job->skip_high_bits = (unsigned)random_below(random, GREATER(bits - job->skip_low_bits, 1));
    } else {
        job->nans = (gpusort_nans)random_below(random, 3);
    }
}

static buffer_plan draw_arrays(gpusort_job *job, uint64_t *random)
{
    static const unsigned widths[] = {4, 4, 4, 4, 8, 8, 8, 1, 2, 3, 6, 12, 16, 33};
    job->value_bytes = one_in(random, 2) ? 0 : widths[random_below(random, LENGTH_OF(widths))];
    job->index_bytes = one_in(random, 3) ? 4U << random_below(random, 2) : 0;
    buffer_plan plan = {.keeps_input = one_in(random, 3)};
    plan.drops_keys = plan.keeps_input && (job->value_bytes || job->index_bytes) && one_in(random, 2);
    plan.one_buffer = one_in(random, plan.keeps_input ? 2 : 4);
    plan.skew = one_in(random, 2) ? 0 : (unsigned)random_below(random, 16);
    job->result = (gpusort_buffer)random_below(random, plan.keeps_input || plan.one_buffer ? 2 : 3);
    return plan;
}

/* What a job's pointers point to, apart from its items. */
typedef struct {
    void *starts, *ends, *count;
} job_bounds;

/* Takes `items`, and gives an array of the exact size. */
static void *packed(uint64_t *items, size_t count, size_t bytes)
{
    char *narrow = malloc(GREATER(count * bytes, 1));
    for (size_t i = 0; i < count; i++)
        memcpy(narrow + i * bytes, &items[i], bytes);
    free(items);
    return narrow;
}

/* Cuts some segments short, down to one key or none, and shuffles them. Returns their ends. */
static uint64_t *open_gaps(uint64_t *offsets, size_t segments, uint64_t *random)
{
    uint64_t *ends = calloc(segments + 1, sizeof *ends);
    for (size_t i = 0; i < segments; i++) {
        const size_t other = random_below(random, i + 1), start = offsets[i], length = offsets[i + 1] - start;
        const size_t shorter = random_size(random, 1, 12);
        offsets[i] = offsets[other];
        ends[i] = ends[other];
        offsets[other] = start;
        ends[other] = start + (one_in(random, 2) ? length : LESSER(length, shorter));
    }
    return ends;
}

static void draw_segments(gpusort_job *job, job_bounds *bounds, uint64_t *random)
{
    const segment_kind kind = (segment_kind)(SEGMENTS_FIXED + random_below(random, 3));
    const segment_shape shape = {kind, 1 + (uint32_t)random_size(random, 2, 12)};
    const size_t margin = one_in(random, 4) ? random_below(random, job->count / 4 + 1) : 0;
    job->segments = generate_offsets(NULL, shape, job->count - 2 * margin, 1);
    uint64_t *offsets = calloc(job->segments + 1, sizeof *offsets);
    generate_offsets(offsets, shape, job->count - 2 * margin, 1);
    for (size_t i = 0; i <= job->segments; i++)
        offsets[i] += margin;

    const size_t bytes = 4U << random_below(random, 2);
    if (one_in(random, 3))
        job->segment_ends = bounds->ends = packed(open_gaps(offsets, job->segments, random), job->segments, bytes);
    bounds->starts = packed(offsets, job->segments + !bounds->ends, bytes);
    job->offsets = bytes == 8 ? bounds->starts : NULL;
    job->offsets32 = bytes == 4 ? bounds->starts : NULL;
}

static void draw_device_count(gpusort_job *job, job_bounds *bounds, uint64_t *random)
{
    /* The last is 1 if its high half is lost. */
    const uint64_t edges[] = {0, 1, job->count, job->count + 1, ((uint64_t)1 << 32) + 1};
    uint64_t *count = malloc(sizeof *count);
    *count = one_in(random, 3) ? edges[random_below(random, LENGTH_OF(edges))] : random_below(random, job->count + 1);
    job->count_bytes = 4U << random_below(random, 2);
    job->device_count = bounds->count = packed(count, 1, job->count_bytes);
}

static job_bounds draw_bounds(gpusort_job *job, uint64_t *random)
{
    job_bounds bounds = {0};
    job->count = one_in(random, 25) ? random_below(random, 3) : random_size(random, 6, 14);
    if (one_in(random, 3))
        draw_segments(job, &bounds, random);
    else if (one_in(random, 3))
        job->row_length = 1 + random_size(random, 2, 12);
    if (one_in(random, 4))
        draw_device_count(job, &bounds, random);
    return bounds;
}

static distribution draw_distribution(gpusort_type type, uint64_t *random)
{
    distribution dist;
    do {
        dist.kind = (distribution_kind)random_below(random, DIST_KINDS);
        dist.parameter = 1 + (uint32_t)random_below(random, dist.kind == DIST_ENTROPY ? 6 : 64);
    } while (distribution_refusal(dist, type));
    return dist;
}

/* Returns false if the algorithm refuses the job that it draws, which auto and hybrid never may. */
static bool run_random_job(const gpusort_algorithm *algorithm, uint32_t seed, uint64_t *random)
{
    gpusort_job job = {.algorithm = algorithm, .seed = seed};
    draw_order(&job, random);
    const buffer_plan plan = draw_arrays(&job, random);
    const job_bounds bounds = draw_bounds(&job, random);
    const gpusort_job planned = job_with_plan(job, plan);
    const char *refusal = gpusort_refusal(&planned);
    cr_assert(!refusal || !(algorithm->flags & GPUSORT_SEGMENTS), "%s, seed %u: %s", algorithm->name, seed, refusal);
    if (!refusal) {
        uint64_t *keys = keys_of((input_recipe){draw_distribution(job.type, random), job.type, seed, job.count});
        expect_sorts_in(job, plan, keys);
        free(keys);
    }
    free(bounds.starts);
    free(bounds.ends);
    free(bounds.count);
    return !refusal;
}

/* SORTBENCH_CASES asks for a longer run. The two halves are apart so that they run side by side. Every other job goes
 * to auto, which takes the most kinds. */
static void run_random_jobs(uint32_t half)
{
    const char *asked = getenv("SORTBENCH_CASES");
    const uint64_t cases = asked ? strtoull(asked, NULL, 10) : 1600;
    size_t others = 1;
    while (general_algorithm_at(1 + others))
        others++;
    for (uint32_t seed = half; seed < cases; seed += 2) {
        uint64_t random = seed;
        const gpusort_algorithm *algorithm = gpusort_algorithm_at(seed / 2 % 2 ? 1 + seed / 4 % others : 0);
        emulator_set_schedule((emulator_schedule){.seed = seed,
                                                  .starve_first_block = one_in(&random, 4),
                                                  .multiprocessors = 1 + (unsigned)random_below(&random, 20)});
        for (int tries = 0; !run_random_job(algorithm, seed, &random); tries++)
            cr_assert_lt(tries, 1000, "%s refuses every job", algorithm->name);
    }
}

Test(random_jobs, with_even_seeds)
{
    run_random_jobs(0);
}

Test(random_jobs, with_odd_seeds)
{
    run_random_jobs(1);
}
