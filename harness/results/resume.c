/* Digests all that a case's times depend on, and drops the cells whose digests are in a journal. */
#include "harness/results/resume.h"

#include "harness/cases/plugin.h"
#include "harness/results/csv.h"
#include "harness/support/digest.h"
#include "harness/support/files.h"
#include <stdlib.h>

run_identity identify_run(const options *given, const device_info *info)
{
    const timing_options *timing = &given->timing;
    const uint64_t setup[] = {digest_file("/proc/self/exe"),
                              digest_bytes(0, info->uuid, sizeof info->uuid),
                              (uint64_t)info->multiprocessors,
                              (uint64_t)info->sm_mhz,
                              (uint64_t)info->memory_mhz,
                              (uint64_t)info->driver_version,
                              (uint64_t)info->runtime_version,
                              info->l2_bytes,
                              first_seed(&given->grid),
                              timing->samples,
                              timing->warmup,
                              timing->limit_ms,
                              timing->same_seed,
                              timing->no_passes,
                              digest_text(0, given->engine ? given->engine : ""),
                              digest_text(0, given->baseline ? given->baseline->name : "")};
    return (run_identity){info, timing, digest_bytes(0, setup, sizeof setup)};
}

journal_entry identify_case(run_identity run, const sort_case *spec, const measurement *entry)
{
    text_buffer columns;
    write_case_columns(&(csv_writer){.rows = open_text(&columns)},
                       &(case_result){.info = run.info, .timing = run.timing, .spec = spec, .entry = entry});
    const uint64_t code = plugin_of(entry->algorithm) ? plugin_of(entry->algorithm)->digest : 0;
    const journal_entry made = {.case_digest = digest_text(0, close_text(&columns)),
                                .setup_digest = entry->wrong ? 0 : digest_bytes(run.setup_digest, &code, sizeof code)};
    free(columns.text);
    return made;
}

typedef struct {
    run_identity run;
    journal newest;
} history;

static bool is_finished(const grid_cell *cell, const void *argument)
{
    const history *past = argument;
    const journal_entry *previous = NULL;
    for (size_t i = 0; i < cell->algorithms.count; i++) {
        const journal_entry wanted =
            identify_case(past->run, &cell->spec, &(measurement){.algorithm = cell->algorithms.items[i]});
        const journal_entry *found = find_in_journal(&past->newest, wanted.case_digest);
        if (!found || found->setup_digest != wanted.setup_digest || (previous && found->run != previous->run))
            return false;
        previous = found;
    }
    return true;
}

void drop_finished_cells(cell_list *cells, run_identity run, const char *parent)
{
    const history past = {run, read_journals(parent)};
    const size_t finished = drop_cells(cells, is_finished, &past);
    if (past.newest.count)
        note("%zu of %zu cells in %s are finished by this build, on this device, with these settings", finished,
             finished + cells->count, parent);
    free(past.newest.items);
}
