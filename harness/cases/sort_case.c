/* Turns a case into a library job, and into the text of labels and case columns. */
#include "harness/cases/sort_case.h"

#include "algorithms/baselines/baselines.h"
#include <stdio.h>
#include <string.h>

const generator_name value_names[VALUE_KINDS + 1] = {
    [VALUES_NONE] = {"none", NULL, 0, "keys alone"},
    [VALUES_U32] = {"u32", NULL, 0, "value i is i"},
    [VALUES_U64] = {"u64", NULL, 0, "the same in 64 bits"},
    [VALUES_INDEX32] = {"index32", NULL, 0, "argsort: the sort numbers the keys itself"},
    [VALUES_INDEX64] = {"index64", NULL, 0, "the same in 64 bits"},
    [VALUES_BYTES] = {"bytes", "W", 1024, "W random bytes"},
};
const char *const order_names[] = {"asc", "desc", NULL};
const char *const nan_names[] = {"sign", "last", "first", NULL};
const char *const result_names[] = {"any", "first", "second", NULL};
const char *const buffer_names[] = {"double", "single", "kept", "no-keys", NULL};
const char *const offset_type_names[] = {"u64", "u32", "u64-ends", "u32-ends", NULL};

static unsigned key_bits(const sort_case *spec)
{
    return 8 * gpusort_key_bytes(spec->type);
}

static unsigned end_bit(const sort_case *spec)
{
    return spec->bits.end == WHOLE_KEY ? key_bits(spec) : spec->bits.end;
}

bool has_bit_range(const sort_case *spec)
{
    return spec->bits.begin != 0 || end_bit(spec) != key_bits(spec);
}

bool has_random_values(const sort_case *spec)
{
    return spec->value_bytes && !values_are_positions(spec->value_bytes);
}

bool has_offsets(const sort_case *spec)
{
    return spec->offsets || (spec->segments.kind != SEGMENTS_NONE && spec->segments.kind != SEGMENTS_ROWS);
}

bool has_gaps(const sort_case *spec)
{
    return spec->offsets && (spec->offsets->first_offset || spec->offsets->last_offset < spec->count);
}

bool keeps_input(const sort_case *spec)
{
    return spec->buffers == BUFFERS_KEPT || spec->buffers == BUFFERS_NO_KEYS;
}

unsigned offset_bytes(const sort_case *spec)
{
    return spec->offset_type == OFFSETS_U32 || spec->offset_type == OFFSETS_U32_ENDS ? 4 : 8;
}

/* The library tells the kind of a job by which pointers are NULL. */
static void *pointer_if(bool is_present)
{
    static uint64_t nowhere;
    return is_present ? &nowhere : NULL;
}

gpusort_job job_of(const sort_case *spec, const gpusort_algorithm *algorithm)
{
    const bool has_second = spec->buffers == BUFFERS_DOUBLE, has_values = spec->value_bytes != 0;
    const size_t capacity = spec->count * GREATER(spec->capacity, 1);
    return (gpusort_job){.keys = {pointer_if(spec->buffers != BUFFERS_NO_KEYS), pointer_if(has_second)},
                         .values = {pointer_if(has_values), pointer_if(has_values && has_second)},
                         .count = capacity,
                         .type = spec->type,
                         .value_bytes = spec->value_bytes,
                         .descending = spec->descending,
                         .nans = spec->nans,
                         .skip_low_bits = spec->bits.begin,
                         .skip_high_bits = key_bits(spec) - end_bit(spec),
                         .offsets = pointer_if(has_offsets(spec) && offset_bytes(spec) == 8),
                         .offsets32 = pointer_if(has_offsets(spec) && offset_bytes(spec) == 4),
                         .segment_ends = pointer_if(spec->offset_type >= OFFSETS_U64_ENDS),
                         .segments =
                             spec->offsets ? spec->offsets->count - 1 : expected_segments(spec->segments, spec->count),
                         .row_length = spec->segments.kind == SEGMENTS_ROWS ? spec->segments.parameter : 0,
                         .result = spec->result,
                         .algorithm = algorithm,
                         .input_keys = pointer_if(keeps_input(spec)),
                         .input_values = pointer_if(keeps_input(spec) && has_values),
                         .indices = pointer_if(spec->index_bytes),
                         .index_bytes = spec->index_bytes,
                         .device_count = pointer_if(spec->capacity),
                         .count_bytes = !spec->capacity         ? 0
                                        : capacity > UINT32_MAX ? 8
                                                                : 4};
}

gpusort_job offered_job(const sort_case *spec, const gpusort_algorithm *algorithm)
{
    sort_case offered = *spec;
    if (has_random_values(spec))
        offered.value_bytes = 0, offered.index_bytes = 4;
    gpusort_job job = job_of(&offered, algorithm);
    if (job.row_length)
        job.segments = GREATER(divide_up(job.count, job.row_length), 1);
    return job;
}

const char *case_refusal(const sort_case *spec)
{
    if (end_bit(spec) > key_bits(spec))
        return "the bit range ends past the key";
    if (spec->nans != GPUSORT_NANS_SIGN && has_bit_range(spec))
        return "a bit range compares bits and knows no NaNs; use --nans sign";
    if (spec->value_bytes == 4 && spec->count > (size_t)1 << 32)
        return "u32 values cannot number more than 2^32 keys; use --values u64";
    if (spec->index_bytes == 4 && spec->segments.kind != SEGMENTS_ROWS && job_of(spec, NULL).count > UINT32_MAX)
        return "index32 numbers fewer than 2^32 keys; use --values index64";
    if (offset_bytes(spec) == 4 && spec->count > UINT32_MAX)
        return "u32 offsets cannot reach 2^32 keys; use --offset-type u64";
    if (spec->buffers == BUFFERS_NO_KEYS && !spec->value_bytes && !spec->index_bytes)
        return "it would put out nothing; give --values, such as index32";
    if (spec->buffers != BUFFERS_DOUBLE && spec->result == GPUSORT_SECOND)
        return "only --buffers double has a second buffer for the result";
    if (spec->offsets && spec->offsets->last_offset > spec->count)
        return "the offsets pass the last key";
    if (spec->input)
        return spec->count > spec->input->count ? "--n is more than the file holds" : NULL;
    return distribution_refusal(spec->dist, spec->type);
}

const char *algorithm_refusal(const sort_case *spec, const gpusort_algorithm *algorithm)
{
    const gpusort_job job = job_of(spec, algorithm);
    const char *refusal = gpusort_refusal(&job);
    const bool shows_no_position = spec->buffers == BUFFERS_NO_KEYS && has_random_values(spec);
    if (!refusal && shows_no_position && algorithm->flags & (GPUSORT_UNSTABLE | GPUSORT_COPIES))
        return "such values without their keys can be verified only in the stable order";
    if (!refusal && has_gaps(spec) && loses_keys_outside_segments(algorithm))
        return "CUB leaves out the keys that are in no segment; give offsets from 0 to the number of keys";
    if (!refusal && !spec->input && spec->dist.kind == DIST_SPECIAL && misorders_nans(algorithm, &job))
        return "DeviceSegmentedSort gives NaNs no order; take keys without them, or cub-segmented-radix";
    return refusal;
}

short_text bits_text(const sort_case *spec)
{
    short_text made;
    snprintf(made.text, sizeof made.text, "%u:%u", spec->bits.begin, end_bit(spec));
    return made;
}

static case_text generator_text(const generator_name *name, uint32_t parameter)
{
    case_text made;
    if (name->parameter)
        snprintf(made.text, sizeof made.text, "%s:%u", name->name, parameter);
    else
        snprintf(made.text, sizeof made.text, "%s", name->name);
    return made;
}

case_text values_text(const sort_case *spec)
{
    const unsigned kind = has_random_values(spec) ? VALUES_BYTES
                          : spec->index_bytes     ? VALUES_INDEX32 + spec->index_bytes / 8
                                                  : spec->value_bytes / 4;
    return generator_text(&value_names[kind], spec->value_bytes);
}

short_text capacity_text(const sort_case *spec)
{
    short_text made = {"none"};
    if (spec->capacity)
        snprintf(made.text, sizeof made.text, "%ux", spec->capacity);
    return made;
}

static case_text file_text(const char *kind, const char *name)
{
    case_text made;
    snprintf(made.text, sizeof made.text, "%s:%s", kind, name);
    return made;
}

static case_text input_text(const sort_case *spec, const char *name)
{
    return file_text(spec->shuffled ? "shuffled" : "file", name);
}

case_text dist_text(const sort_case *spec)
{
    return spec->input ? input_text(spec, basename(spec->input->path))
                       : generator_text(&distribution_names[spec->dist.kind], spec->dist.parameter);
}

case_text segments_text(const sort_case *spec)
{
    return spec->offsets ? file_text("file", basename(spec->offsets->path))
                         : generator_text(&segment_names[spec->segments.kind], spec->segments.parameter);
}

case_text case_label(const sort_case *spec)
{
    case_text made = {""};
    FILE *label = fmemopen(made.text, sizeof made.text - 1, "w");
    if (!label)
        return made;
    fputs(type_names[spec->type], label);
    if (spec->value_bytes || spec->index_bytes)
        fprintf(label, "+%s", values_text(spec).text);
    const case_text keys =
        spec->input && spec->input->has_namesake ? input_text(spec, spec->input->path) : dist_text(spec);
    fprintf(label, "%s %s", spec->descending ? " desc" : "", keys.text);
    if (spec->nans != GPUSORT_NANS_SIGN)
        fprintf(label, " nans=%s", nan_names[spec->nans]);
    if (has_bit_range(spec))
        fprintf(label, " bits=%s", bits_text(spec).text);
    if (spec->segments.kind || spec->offsets)
        fprintf(label, " %s", segments_text(spec).text);
    if (spec->offset_type != OFFSETS_U64)
        fprintf(label, " offsets=%s", offset_type_names[spec->offset_type]);
    if (spec->buffers != BUFFERS_DOUBLE)
        fprintf(label, " %s", buffer_names[spec->buffers]);
    if (spec->capacity)
        fprintf(label, " capacity=%s", capacity_text(spec).text);
    if (spec->result != GPUSORT_ANY)
        fprintf(label, " result=%s", result_names[spec->result]);
    fclose(label);
    return made;
}

case_text sized_label(const sort_case *spec)
{
    case_text made;
    snprintf(made.text, sizeof made.text, "%s %.280s", count_text(spec->count).text, case_label(spec).text);
    return made;
}
