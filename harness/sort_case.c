#include "harness/sort_case.h"

#include <stdio.h>
#include <string.h>

const char *const type_names[] = {"u32", "i32", "f32", "u64", "i64", "f64", NULL};
const char *const value_names[] = {"none", "u32", "u64", NULL};
const char *const order_names[] = {"asc", "desc", NULL};
const char *const result_names[] = {"any", "first", "second", NULL};

static unsigned key_bits(const sort_case *subject)
{
    return 8 * gpusort_key_bytes(subject->type);
}

static unsigned end_bit(const sort_case *subject)
{
    return subject->bits.end == WHOLE_KEY ? key_bits(subject) : subject->bits.end;
}

gpusort_job job_of(const sort_case *subject, const gpusort_algorithm *algorithm)
{
    return (gpusort_job){.count = subject->count,
                         .type = subject->type,
                         .value_bytes = subject->value_bytes,
                         .descending = subject->descending,
                         .skip_low_bits = subject->bits.begin,
                         .skip_high_bits = key_bits(subject) - end_bit(subject),
                         .segments = subject->offsets ? subject->offsets->count - 1
                                                      : expected_segments(subject->segments, subject->count),
                         .result = subject->result,
                         .algorithm = algorithm};
}

const char *case_refusal(const sort_case *subject)
{
    if (end_bit(subject) > key_bits(subject))
        return "the bit range ends past the key";
    if (subject->value_bytes == 4 && subject->count > (size_t)1 << 32)
        return "u32 values cannot number more than 2^32 keys; use --values u64";
    if (subject->input)
        return subject->count > subject->input->count ? "--n is more than the file holds" : NULL;
    return distribution_refusal(subject->dist, subject->type);
}

short_text bits_text(const sort_case *subject)
{
    short_text made;
    snprintf(made.text, sizeof made.text, "%u:%u", subject->bits.begin, end_bit(subject));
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

static case_text file_text(const char *kind, const key_file *file)
{
    case_text made;
    snprintf(made.text, sizeof made.text, "%s:%s", kind, basename(file->path));
    return made;
}

case_text dist_text(const sort_case *subject)
{
    return subject->input ? file_text(subject->shuffled ? "shuffled" : "file", subject->input)
                          : generator_text(&distribution_names[subject->dist.kind], subject->dist.parameter);
}

case_text segments_text(const sort_case *subject)
{
    return subject->offsets ? file_text("file", subject->offsets)
                            : generator_text(&segment_names[subject->segments.kind], subject->segments.parameter);
}

case_text case_label(const sort_case *subject)
{
    case_text made = {""};
    FILE *label = fmemopen(made.text, sizeof made.text - 1, "w");
    if (!label)
        return made;
    fputs(type_names[subject->type], label);
    if (subject->value_bytes)
        fprintf(label, "+%s", value_names[subject->value_bytes / 4]);
    fprintf(label, "%s %s", subject->descending ? " desc" : "", dist_text(subject).text);
    if (subject->bits.begin != 0 || end_bit(subject) != key_bits(subject))
        fprintf(label, " bits=%s", bits_text(subject).text);
    if (subject->segments.kind || subject->offsets)
        fprintf(label, " %s", segments_text(subject).text);
    if (subject->result != GPUSORT_ANY)
        fprintf(label, " result=%s", result_names[subject->result]);
    fclose(label);
    return made;
}

case_text sized_label(const sort_case *subject)
{
    case_text made;
    snprintf(made.text, sizeof made.text, "%s %.280s", count_text(subject->count).text, case_label(subject).text);
    return made;
}
