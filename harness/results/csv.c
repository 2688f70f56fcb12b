/* Every column of the CSV files. A new one is one line here, a field in records.h and a row in docs/results.md. */
#include "harness/results/csv.h"

#include "harness/support/text.h"
#include <inttypes.h>
#include <math.h>

static FILE *start_column(csv_writer *csv, const char *name)
{
    const char *separator = csv->columns++ ? "," : "";
    if (csv->header)
        fprintf(csv->header, "%s%s", separator, name);
    fputs(separator, csv->rows);
    return csv->rows;
}

static void text_column(csv_writer *csv, const char *name, const char *text)
{
    write_csv_text(start_column(csv, name), text);
}

/* NaN gives an empty field, here and below. */
static void integer_column(csv_writer *csv, const char *name, double number)
{
    FILE *field = start_column(csv, name);
    if (isfinite(number))
        fprintf(field, "%.0f", number);
}

static void real_column(csv_writer *csv, const char *name, double number)
{
    FILE *field = start_column(csv, name);
    if (isfinite(number))
        fprintf(field, "%.7g", number);
}

/* The letter keeps readers from taking it for a number. NULL gives an empty field. */
static void digest_column(csv_writer *csv, const char *name, const uint64_t *digest)
{
    FILE *field = start_column(csv, name);
    if (digest)
        fprintf(field, "h%016" PRIx64, *digest);
}

void write_case_columns(csv_writer *csv, const case_result *result)
{
    const sort_case *spec = result->spec;
    text_column(csv, "device", result->info->name);
    text_column(csv, "timer", result->info->emulated ? "emulator" : "gpu");
    text_column(csv, "algorithm", result->entry->algorithm->name);
    text_column(csv, "type", type_names[spec->type]);
    text_column(csv, "values", values_text(spec).text);
    text_column(csv, "order", order_names[spec->descending]);
    text_column(csv, "nans", nan_names[spec->nans]);
    text_column(csv, "bits", bits_text(spec).text);
    text_column(csv, "dist", dist_text(spec).text);
    digest_column(csv, "file_digest", spec->input ? &spec->input->digest : NULL);
    text_column(csv, "segments", segments_text(spec).text);
    digest_column(csv, "offsets_digest", spec->offsets ? &spec->offsets->digest : NULL);
    text_column(csv, "offset_type", offset_type_names[spec->offset_type]);
    text_column(csv, "buffers", buffer_names[spec->buffers]);
    text_column(csv, "capacity", capacity_text(spec).text);
    text_column(csv, "cache", result->timing->warm_cache ? "warm" : "cold");
    text_column(csv, "transfers", result->timing->transfers ? "yes" : "no");
    text_column(csv, "launch", spec->ranks ? "mpi" : result->timing->graph ? "graph" : "stream");
    integer_column(csv, "ranks", GREATER(spec->ranks, 1));
    integer_column(csv, "n", (double)spec->count);
    text_column(csv, "result", result_names[spec->result]);
}

static void start_row(csv_writer *csv, const case_result *result)
{
    text_column(csv, "run", result->run);
    write_case_columns(csv, result);
}

static void end_row(csv_writer *csv)
{
    if (csv->header)
        fputc('\n', csv->header);
    fputc('\n', csv->rows);
    *csv = (csv_writer){.rows = csv->rows};
}

void write_sample_rows(csv_writer *csv, const case_result *result)
{
    for (size_t i = 0; !result->entry->wrong && i < result->entry->samples.count; i++) {
        const sample *taken = &result->entry->samples.items[i];
        start_row(csv, result);
        integer_column(csv, "sample", (double)i);
        integer_column(csv, "seed", taken->seed);
        digest_column(csv, "input_digest", &taken->input_digest);
        real_column(csv, "ms", taken->ms);
        integer_column(csv, "sm_mhz", taken->sm_mhz > 0 ? taken->sm_mhz : NAN);
        integer_column(csv, "throttled", taken->throttled);
        integer_column(csv, "held", taken->held);
        integer_column(csv, "bytes_sent", result->spec->ranks ? (double)taken->bytes_sent : NAN);
        text_column(csv, "path", taken->path);
        end_row(csv);
    }
}

void write_pass_rows(csv_writer *csv, const case_result *result)
{
    for (size_t i = 0; !result->entry->wrong && i < result->entry->traces.count; i++) {
        const trace_log *log = &result->entry->traces.items[i];
        for (size_t j = 0; j < log->count; j++) {
            const trace_step *step = &log->steps[j];
            start_row(csv, result);
            integer_column(csv, "sample", (double)i);
            integer_column(csv, "step", (double)j);
            text_column(csv, "name", step->name);
            real_column(csv, "ms", (double)trace_own_ns(log, j) / 1e6);
            real_column(csv, "start_ms", (double)(step->start_ns - log->steps[0].start_ns) / 1e6);
            real_column(csv, "duration_ms", (double)(step->end_ns - step->start_ns) / 1e6);
            end_row(csv);
        }
    }
}

static double if_right(const case_result *result, double figure)
{
    return result->entry->wrong ? NAN : figure;
}

void write_summary_row(csv_writer *csv, const case_result *result)
{
    const summary *figures = result->figures;
    start_row(csv, result);
    text_column(csv, "status", result->entry->failed ? "failed" : result->entry->wrong ? "wrong" : "ok");
    integer_column(csv, "samples", (double)figures->samples);
    real_column(csv, "median_ms", if_right(result, figures->ms.median));
    real_column(csv, "q1_ms", if_right(result, figures->ms.q1));
    real_column(csv, "q3_ms", if_right(result, figures->ms.q3));
    real_column(csv, "gkeys_per_s", if_right(result, figures->gkeys_per_s));
    real_column(csv, "speedup_vs_cub", if_right(result, figures->over_cub.median));
    real_column(csv, "speedup_low", if_right(result, figures->over_cub.range.low));
    real_column(csv, "speedup_high", if_right(result, figures->over_cub.range.high));
    text_column(csv, "baseline", figures->baseline ? figures->baseline->name : "");
    real_column(csv, "speedup_vs_baseline", if_right(result, figures->over_baseline.median));
    real_column(csv, "speedup_vs_baseline_low", if_right(result, figures->over_baseline.range.low));
    real_column(csv, "speedup_vs_baseline_high", if_right(result, figures->over_baseline.range.high));
    integer_column(csv, "scratch_bytes", if_right(result, (double)figures->scratch_bytes));
    integer_column(csv, "memory_bytes", if_right(result, figures->memory_bytes));
    integer_column(csv, "throttled", if_right(result, figures->throttled));
    integer_column(csv, "unblocked", if_right(result, figures->unblocked));
    integer_column(csv, "bytes_sent", if_right(result, figures->bytes_sent));
    text_column(csv, "path", figures->paths);
    text_column(csv, "file_path", result->spec->input ? result->spec->input->path : "");
    end_row(csv);
}
