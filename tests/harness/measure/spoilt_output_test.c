/* For every form of a job, the verifier passes a right output and fails it once it is spoilt. */
#include "harness/measure/verify.h"

#include "prng/words.h"
#include <criterion/criterion.h>
#include <criterion/redirect.h>
#include <string.h>

enum { COUNT = 301, ROW = 100 };

typedef enum {
    NOTHING,
    LAST_KEY_BYTE,
    LAST_VALUE_BYTE,
    LAST_INDEX_BYTE, /* which sends it far past the input */
    INDEX_REPEATS,
    INDEX_IGNORES_ROW,
    TIES_SWAP,
    ENDS_SWAP,
    INPUT_KEY_BYTE,
    INPUT_VALUE_BYTE,
    SPOILS
} spoil;

static bool flip_last_byte(void *array, size_t item_bytes)
{
    if (array)
        ((char *)array)[COUNT * item_bytes - 1] ^= 0x40;
    return array != NULL;
}

static void swap(void *array, size_t item_bytes, size_t a, size_t b)
{
    char item[16];
    if (!array)
        return;
    memcpy(item, (char *)array + a * item_bytes, item_bytes);
    memcpy((char *)array + a * item_bytes, (char *)array + b * item_bytes, item_bytes);
    memcpy((char *)array + b * item_bytes, item, item_bytes);
}

static bool swap_items(const gpusort_job *job, item_arrays output, size_t a, size_t b)
{
    swap(output.keys, gpusort_key_bytes(job->type), a, b);
    swap(output.values, job->value_bytes, a, b);
    swap(output.indices, job->index_bytes, a, b);
    return true;
}

static bool set_index(const gpusort_job *job, size_t at, size_t from, uint64_t more)
{
    if (job->indices)
        store_word(job->indices, at, job->index_bytes, load_word(job->indices, from, job->index_bytes) + more);
    return job->indices != NULL;
}

/* Returns whether the job has what it spoils. The keys are few, so the first two tie, and the ends of a row differ. */
static bool apply(spoil kind, const gpusort_job *job, item_arrays output)
{
    switch (kind) {
    case LAST_KEY_BYTE: return flip_last_byte(output.keys, gpusort_key_bytes(job->type));
    case LAST_VALUE_BYTE: return flip_last_byte(output.values, job->value_bytes);
    case LAST_INDEX_BYTE: return flip_last_byte(output.indices, job->index_bytes);
    case INDEX_REPEATS: return set_index(job, 1, 0, 0);
    case INDEX_IGNORES_ROW: return job->row_length && set_index(job, COUNT - 1, COUNT - 1, COUNT - 1);
    case TIES_SWAP: return (output.values || output.indices) && swap_items(job, output, 0, 1);
    case ENDS_SWAP: return swap_items(job, output, 0, ROW - 1);
    case INPUT_KEY_BYTE: return flip_last_byte((void *)job->input_keys, gpusort_key_bytes(job->type));
    case INPUT_VALUE_BYTE: return flip_last_byte((void *)job->input_values, job->value_bytes);
    default: return false;
    }
}

static void expect_every_spoil_fails(sort_case spec)
{
    algorithm_ref algorithm = gpusort_find("auto");
    gpu device;
    gpu_open(&device);
    fixture buffers;
    fixture_open(&buffers, &device, &(grid_cell){.spec = spec, .algorithms = {&algorithm, 1}}, 1);
    for (spoil kind = NOTHING; kind < SPOILS; kind++) {
        fixture_load(&buffers, 1);
        const int buffer = fixture_sort(&buffers, algorithm);
        cr_assert_neq(buffer, SORT_FAILED, "%s", buffers.label.text);
        if (kind == NOTHING || apply(kind, &buffers.job, output_arrays(&buffers.job, buffer)))
            cr_expect_eq(verify_output(&buffers, algorithm, buffer), kind == NOTHING, "spoil %d of %s", kind,
                         buffers.label.text);
    }
    fixture_close(&buffers);
}

Test(verify, a_spoilt_output_or_input_fails_in_every_form_of_job, .init = cr_redirect_stderr)
{
    static const payload payloads[] = {{0, 0}, {4, 0}, {8, 0}, {0, 4}, {0, 8}, {1, 0}, {13, 0}};
    static const gpusort_type types[] = {GPUSORT_I8, GPUSORT_BF16, GPUSORT_U32, GPUSORT_F16, GPUSORT_F64};
    static const segment_shape shapes[] = {{SEGMENTS_NONE, 0}, {SEGMENTS_ROWS, ROW}, {SEGMENTS_FIXED, ROW}};
    unsigned turn = 0; /* the remaining axes take their values in turn */
    for (size_t i = 0; i < LENGTH_OF(payloads) * LENGTH_OF(shapes); i++)
        for (buffer_form form = BUFFERS_DOUBLE; form <= BUFFERS_NO_KEYS; form++, turn++) {
            sort_case spec = {.type = types[turn % LENGTH_OF(types)],
                              .value_bytes = payloads[i / LENGTH_OF(shapes)].value_bytes,
                              .index_bytes = payloads[i / LENGTH_OF(shapes)].index_bytes,
                              .descending = turn % 7 % 2,
                              .bits = {0, WHOLE_KEY},
                              .dist = {DIST_FEW, 5},
                              .segments = shapes[i % LENGTH_OF(shapes)],
                              .count = COUNT,
                              .buffers = form,
                              .capacity = turn % 11 % 3};
            spec.offset_type = has_offsets(&spec) ? (offset_form)(turn % 13 % 4) : OFFSETS_U64;
            if (!case_refusal(&spec))
                expect_every_spoil_fails(spec);
        }
}

static size_t scratch_of_auto(const gpusort_job *job)
{
    return scratch_of(*job, NULL);
}

static int sort_whole_capacity(const gpusort_job *job, int *result)
{
    gpusort_job whole = *job;
    whole.algorithm = NULL;
    whole.device_count = NULL;
    whole.count_bytes = 0;
    return gpusort_sort(&whole, result);
}

Test(verify, a_sort_that_ignores_the_device_count_fails, .init = cr_redirect_stderr)
{
    const gpusort_algorithm careless = {.name = "careless",
                                        .flags = GPUSORT_DEVICE_COUNT,
                                        .scratch_bytes = scratch_of_auto,
                                        .sort = sort_whole_capacity};
    algorithm_ref algorithm = &careless;
    gpu device;
    gpu_open(&device);
    for (unsigned capacity = 1; capacity <= 2; capacity++) {
        const sort_case spec = {.bits = {0, WHOLE_KEY}, .count = COUNT, .capacity = capacity};
        fixture buffers;
        fixture_open(&buffers, &device, &(grid_cell){.spec = spec, .algorithms = {&algorithm, 1}}, 1);
        fixture_load(&buffers, 1);
        cr_expect_eq(verify_output(&buffers, algorithm, fixture_sort(&buffers, algorithm)), capacity == 1);
        fixture_close(&buffers);
    }
}
