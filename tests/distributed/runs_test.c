/* The kernels on sorted runs, on their own, where the sanitizers see them. ranks/ tests them as part of the sort. */
#include "distributed/kernels/runs.h"
#include "prng/taus.h"
#include "tests/oracle.h"

#include <criterion/criterion.h>
#include <string.h>

typedef struct {
    gpusort_job job;
    run_group runs;
    uint64_t *keys;
    run_arrays from, to;
} merge_case;

/* Each run is sorted on the host unless `unsorted`, and value i is i. */
static merge_case merge_runs(gpusort_job job, distribution dist, const size_t lengths[MERGE_WAYS], bool unsorted)
{
    merge_case made = {.job = job, .runs.value_bytes = job.value_bytes};
    for (unsigned run = 0; run < MERGE_WAYS && lengths[run]; run++)
        made.runs.starts[++made.runs.count] = made.job.count += lengths[run];
    const size_t count = made.job.count, key_bytes = gpusort_key_bytes(job.type);
    uint64_t *drawn = keys_of((input_recipe){dist, job.type, 1, count});
    gpusort_job by_runs = made.job;
    by_runs.offsets = made.runs.starts, by_runs.segments = made.runs.count;
    uint64_t *order = stable_order(&by_runs, drawn);

    made.keys = malloc(count * sizeof *made.keys);
    made.from = (run_arrays){malloc(count * key_bytes), malloc(count * sizeof(uint32_t))};
    made.to = (run_arrays){malloc(count * key_bytes), malloc(count * sizeof(uint32_t))};
    for (size_t i = 0; i < count; i++) {
        made.keys[i] = drawn[unsorted ? i : order[i]];
        memcpy((char *)made.from.keys + i * key_bytes, &made.keys[i], key_bytes);
        ((uint32_t *)made.from.values)[i] = (uint32_t)i;
    }
    const size_t scratch_bytes = kernels_for(&job)->merge_scratch_bytes(count);
    void *scratch = memset(malloc(scratch_bytes), 0x5B, scratch_bytes);
    device_queue queue = {0};
    kernels_for(&job)->merge(&queue, &made.job, made.to, made.from, &made.runs, scratch);
    cr_assert_eq(queue.error, 0);
    free(scratch), free(order), free(drawn);
    return made;
}

static void release(merge_case *done)
{
    free(done->keys), free(done->from.keys), free(done->from.values), free(done->to.keys), free(done->to.values);
}

static void expect_merges(gpusort_job job, distribution dist, const size_t lengths[MERGE_WAYS])
{
    merge_case done = merge_runs(job, dist, lengths, false);
    uint64_t *order = stable_order(&done.job, done.keys);
    size_t wrong = 0;
    for (size_t i = 0; i < done.job.count; i++)
        wrong += item_at(done.to.keys, i, gpusort_key_bytes(job.type)) != done.keys[order[i]] ||
                 (job.value_bytes && item_at(done.to.values, i, job.value_bytes) != order[i]);
    cr_expect_eq(wrong, 0, "%zu of %zu items of type %d in %u runs", wrong, done.job.count, job.type, done.runs.count);
    free(order);
    release(&done);
}

Test(merge, random_runs_merge_stably)
{
    static const distribution dists[] = {{DIST_UNIFORM, 0}, {DIST_SPECIAL, 0}, {DIST_FEW, 3}, {DIST_REVERSED, 0}};
    uint64_t state = 1;
    for (int i = 0; i < 24; i++) {
        size_t lengths[MERGE_WAYS] = {0};
        for (size_t run = 0, runs = MERGE_WAYS - random_below(&state, 2) * random_below(&state, MERGE_WAYS); run < runs;
             run++)
            lengths[run] = 1 + random_below(&state, random_below(&state, 3) ? 6000 : 130);
        const gpusort_job job = {.type = (gpusort_type)(i % KEY_TYPES),
                                 .descending = (int)random_below(&state, 2),
                                 .nans = (gpusort_nans)random_below(&state, 3),
                                 .value_bytes = 4 * (unsigned)random_below(&state, 2)};
        expect_merges(job, dists[random_below(&state, LENGTH_OF(dists))], lengths);
    }
}

/* In descending order, 0 has the padding's radix key. */
Test(merge, keys_that_tie_with_the_padding_keep_their_order)
{
    static const size_t lengths[MERGE_WAYS] = {1, 32, 3000, 30, 62, 9000, 19, 20};
    expect_merges((gpusort_job){.descending = 1, .value_bytes = 4}, (distribution){DIST_BITS, 1}, lengths);
    expect_merges((gpusort_job){.type = GPUSORT_U64, .descending = 1, .value_bytes = 4}, (distribution){DIST_BITS, 1},
                  lengths);
}

/* Seven runs are too short for a sample, and lie wholly in the eighth's first tile. */
Test(merge, the_fullest_tile_fits)
{
    static const size_t lengths[MERGE_WAYS] = {124, 124, 124, 124, 124, 124, 124, 16000};
    expect_merges((gpusort_job){.value_bytes = 4}, (distribution){DIST_EQUAL, 0}, lengths);
    expect_merges((gpusort_job){.type = GPUSORT_U64, .value_bytes = 4}, (distribution){DIST_EQUAL, 0}, lengths);
}

Test(merge, unsorted_runs_cause_no_access_out_of_bounds)
{
    for (size_t i = 0; i < 6; i++) {
        const size_t lengths[MERGE_WAYS] = {9000 >> i, 5, 9000, 700, 12000 >> 2 * i};
        merge_case done = merge_runs((gpusort_job){.value_bytes = 4}, (distribution){DIST_UNIFORM, 0}, lengths, true);
        release(&done);
    }
}

/* So many windows take several launches. */
Test(search, every_window_gets_its_digits)
{
    enum { WINDOWS = 130, WINDOW_KEYS = 300 };
    static uint16_t keys[WINDOWS * WINDOW_KEYS];
    static uint64_t positions[WINDOWS][WINDOW_DIGITS];
    key_window windows[WINDOWS];
    for (size_t i = 0; i < LENGTH_OF(keys); i++)
        keys[i] = (uint16_t)(i / WINDOW_KEYS * 256 + i % WINDOW_KEYS / 3);
    for (uint64_t i = 0; i < WINDOWS; i++)
        windows[i] = (key_window){i << 56, i * WINDOW_KEYS, (i + 1) * WINDOW_KEYS};
    const gpusort_job job = {.type = GPUSORT_U16};
    kernels_for(&job)->find_digits(&(device_queue){0}, &job, keys, windows, WINDOWS, 48, positions[0]);
    size_t wrong = 0;
    for (size_t i = 0; i < WINDOWS; i++)
        for (size_t digit = 0; digit < WINDOW_DIGITS; digit++)
            wrong += positions[i][digit] != LESSER(3 * digit, WINDOW_KEYS);
    cr_expect_eq(wrong, 0);
}
