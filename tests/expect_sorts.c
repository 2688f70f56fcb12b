/* Runs one job in guarded arrays, and compares all that it leaves behind with the oracle's answer. */
#include "tests/oracle.h"

#include "algorithms/job.h"
#include "prng/taus.h"
#include "tests/guarded.h"
#include <stdio.h>

alignas(16) char last_scratch[4096];
const char *last_path;

/* The input, if it is kept, follows the two buffers. */
enum { KEPT = 2, BUFFERS };

typedef struct {
    guarded_array keys[BUFFERS], values[BUFFERS], indices, scratch;
} job_memory;

/* A value's bytes all differ by position, so that a narrowed or shifted one shows. */
static char value_byte(uint64_t position, size_t byte)
{
    return (char)(mix_64(position + 1 + (byte / 8 << 40)) >> byte % 8 * 8);
}

static bool value_is(const gpusort_job *job, const char *values, size_t at, uint64_t position)
{
    for (size_t byte = 0; byte < job->value_bytes; byte++)
        if (!values || values[at * job->value_bytes + byte] != value_byte(position, byte))
            return false;
    return true;
}

/* Replaces the job's placeholders with arrays. */
static job_memory allocate(gpusort_job *job, size_t skew)
{
    const size_t key_bytes = gpusort_key_bytes(job->type), width = job->value_bytes;
    const size_t value_skew = width == 4 || width == 8 ? skew * width : skew;
    job_memory memory;
    for (int i = 0; i < 2; i++) {
        job->keys[i] = (memory.keys[i] = guarded(job->keys[i], job->count * key_bytes, (skew << i) * key_bytes)).items;
        job->values[i] = (memory.values[i] = guarded(job->values[i], job->count * width, value_skew << i)).items;
    }
    job->input_keys =
        (memory.keys[KEPT] = guarded(job->input_keys, job->count * key_bytes, 3 * skew * key_bytes)).items;
    job->input_values = (memory.values[KEPT] = guarded(job->input_values, job->count * width, 3 * value_skew)).items;
    job->indices =
        (memory.indices = guarded(job->indices, job->count * job->index_bytes, skew * job->index_bytes)).items;
    job->scratch = (memory.scratch = guarded(true, job->scratch_bytes, 1)).items;
    return memory;
}

static bool release(const job_memory *memory)
{
    bool whole = release_guarded(memory->indices);
    whole &= release_guarded(memory->scratch);
    for (int i = 0; i < BUFFERS; i++) {
        whole &= release_guarded(memory->keys[i]);
        whole &= release_guarded(memory->values[i]);
    }
    return whole;
}

static void fill_input(const gpusort_job *job, const job_memory *memory, const uint64_t *keys)
{
    const size_t key_bytes = gpusort_key_bytes(job->type), input = job->input_keys ? KEPT : 0;
    if (!memory->keys[input].items || (job->value_bytes && !memory->values[input].items))
        abort(); /* a plan that drops the keys must keep the input */
    for (size_t i = 0; i < job->count; i++) {
        memcpy(memory->keys[input].items + i * key_bytes, &keys[i], key_bytes);
        for (size_t byte = 0; byte < job->value_bytes; byte++)
            memory->values[input].items[i * job->value_bytes + byte] = value_byte(i, byte);
    }
}

/* The checks below return what is wrong at the position that they leave in `*at`, or NULL. */

static const char *check_kept_input(const gpusort_job *job, const uint64_t *keys, size_t *at)
{
    for (*at = 0; job->input_keys && *at < job->count; ++*at)
        if (item_at(job->input_keys, *at, gpusort_key_bytes(job->type)) != keys[*at] ||
            !value_is(job, job->input_values, *at, *at))
            return "the kept input";
    return NULL;
}

/* Whole keys alone may order the two zeros either way, but must keep both. */
static const char *check_stretch(const gpusort_job *job, int result, const uint64_t *keys, const uint64_t *order,
                                 stretch part, size_t *at)
{
    const bool zeros_may_swap = !job->value_bytes && !job->index_bytes && !job->skip_low_bits && !job->skip_high_bits;
    uint64_t balance = 0;
    for (*at = part.start; *at < part.end; ++*at) {
        const uint64_t position = order[*at], wanted = keys[position];
        const uint64_t key = job->keys[0] ? item_at(job->keys[result], *at, gpusort_key_bytes(job->type)) : wanted;
        balance += (key == 0) - (wanted == 0);
        if (zeros_may_swap ? rank_of(job, key) != rank_of(job, wanted) : key != wanted)
            return "the key";
        if (!value_is(job, job->values[result], *at, position))
            return "the value";
        if (job->indices &&
            item_at(job->indices, *at, job->index_bytes) != position - (job->row_length ? part.start : 0))
            return "the index";
    }
    return balance ? "a zero's sign" : NULL;
}

/* An item in no segment stays where it is. One that is kept never reaches the output. */
static bool gap_is_intact(const gpusort_job *job, int result, const uint64_t *keys, size_t at)
{
    const size_t key_bytes = gpusort_key_bytes(job->type), width = job->value_bytes;
    if (!job->input_keys)
        return item_at(job->keys[result], at, key_bytes) == keys[at] && value_is(job, job->values[result], at, at);
    return (!job->keys[0] || is_junk((char *)job->keys[0] + at * key_bytes, key_bytes)) &&
           (!width || is_junk((char *)job->values[0] + at * width, width));
}

static const char *check_output(const gpusort_job *job, int result, const uint64_t *keys, const uint64_t *order,
                                size_t *at)
{
    const char *wrong = check_kept_input(job, keys, at);
    bool *covered = calloc(job->count + 1, sizeof *covered);
    for (size_t i = 0; !wrong && i < stretches_of(job); i++) {
        const stretch part = stretch_at(job, i);
        memset(covered + part.start, true, part.end - part.start);
        wrong = check_stretch(job, result, keys, order, part, at);
    }
    for (size_t i = 0; !wrong && i < keys_in_use(job); *at = i++)
        wrong = covered[i] || gap_is_intact(job, result, keys, i) ? NULL : "an item in no segment";
    free(covered);
    return wrong;
}

static const char *describe(const gpusort_job *job, buffer_plan plan)
{
    static char text[512];
    snprintf(text, sizeof text,
             "%s, seed %u: %zu keys, %zu in use by a %u-byte count, type %d, descending %d, skips %u and %u, NaNs %d, "
             "%u-byte values, %u-byte indices, result %d, keeps input %d, drops keys %d, one buffer %d, skew %u, "
             "rows of %zu, %zu segments, 32-bit offsets %d, ends %d",
             gpusort_name(job->algorithm), job->seed, job->count, keys_in_use(job), job->count_bytes, job->type,
             job->descending, job->skip_low_bits, job->skip_high_bits, job->nans, job->value_bytes, job->index_bytes,
             job->result, plan.keeps_input, plan.drops_keys, plan.one_buffer, plan.skew, job->row_length, job->segments,
             job->offsets32 != NULL, job->segment_ends != NULL);
    return text;
}

static bool result_is_allowed(const gpusort_job *job, int result)
{
    if (job->input_keys || !job->keys[1])
        return result == 0;
    return job->result == GPUSORT_ANY ? result == 0 || result == 1 : result == (job->result == GPUSORT_SECOND);
}

static void note_path_and_scratch(const gpusort_job *job)
{
    cr_assert_eq(gpusort_path(job, &last_path), GPUSORT_OK);
    if (job->scratch_bytes)
        memcpy(last_scratch, (void *)round_up((uintptr_t)job->scratch, SCRATCH_ALIGNMENT),
               LESSER(job->scratch_bytes - (SCRATCH_ALIGNMENT - 1), sizeof last_scratch));
}

void expect_order(gpusort_job job, buffer_plan plan, const uint64_t *keys, const uint64_t *order)
{
    const char *name = describe(&job, plan);
    job = job_with_plan(job, plan);
    gpusort_status status = gpusort_scratch_bytes(&job, &job.scratch_bytes);
    cr_assert_eq(status, GPUSORT_OK, "%s: %s", name, gpusort_status_text(status));
    const job_memory memory = allocate(&job, plan.skew);
    fill_input(&job, &memory, keys);

    int result = -1;
    status = gpusort_sort(&job, &result);
    cr_assert_eq(status, GPUSORT_OK, "%s: %s", name, gpusort_status_text(status));
    cr_assert(result_is_allowed(&job, result), "%s: the result is in buffer %d", name, result);
    note_path_and_scratch(&job);

    size_t at;
    const char *wrong = check_output(&job, result, keys, order, &at);
    cr_assert_null(wrong, "%s: %s is wrong at %zu, after %s", name, wrong, at, last_path);
    cr_assert(release(&memory), "%s: a guard is overwritten, after %s", name, last_path);
}

void expect_sorts_in(gpusort_job job, buffer_plan plan, const uint64_t *keys)
{
    uint64_t *order = stable_order(&job, keys);
    expect_order(job, plan, keys, order);
    free(order);
}

void expect_sorts(gpusort_job job, const uint64_t *keys)
{
    expect_sorts_in(job, (buffer_plan){0}, keys);
}

uint64_t *keys_of(input_recipe recipe)
{
    uint64_t *keys = calloc(recipe.count + 1, sizeof *keys), *packed = calloc(recipe.count + 1, sizeof *packed);
    generate_keys(&(device_queue){0}, packed, recipe);
    for (size_t i = 0; i < recipe.count; i++)
        keys[i] = item_at(packed, i, gpusort_key_bytes(recipe.type));
    free(packed);
    return keys;
}

void expect_sorts_generated(gpusort_job job, distribution dist, uint32_t seed)
{
    uint64_t *keys = keys_of((input_recipe){dist, job.type, seed, job.count});
    expect_sorts(job, keys);
    free(keys);
}
