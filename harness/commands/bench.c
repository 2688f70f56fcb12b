/* sortbench bench: verifies and times each cell of the grid, prints the table and writes the result files. */
#include "harness/cases/input_files.h"
#include "harness/commands/commands.h"
#include "harness/measure/summary.h"
#include "harness/measure/timing.h"
#include "harness/results/run_folder.h"
#include "harness/results/table.h"
#include "harness/support/progress.h"
#include "harness/support/signals.h"

#include <stdlib.h>

/* A small cell takes about as long as one of 2^24 keys, because it needs more samples. */
static double weight_of(const grid_cell *cell, const device_info *info)
{
    return (double)cell->algorithms.count * ((double)cell->spec.count + (info->emulated ? 1 << 16 : 1 << 24));
}

typedef struct {
    double sorting_ms;
    bool any_wrong;
} outcome;

/* A sort that ends the program must hide its older rate as a wrong one does, so each has a `failed` row ready. */
static struct {
    bench_setup *setup;
    const algorithm_list *algorithms;
    cell_rows *rows;
} failures;

static void record_failure(void)
{
    const algorithm_ref running = failures.setup->running;
    failures.setup->running = NULL; /* several threads may crash */
    for (size_t i = 0; i < failures.algorithms->count; i++)
        if (failures.algorithms->items[i] == running)
            append_together(failures.rows[i].files, CELL_FILES);
}

static measurement_list measure_or_record_failure(const bench_methods *methods, bench_setup *setup,
                                                  const results *files, const grid_cell *cell)
{
    failures.setup = setup;
    failures.algorithms = &cell->algorithms;
    failures.rows = resize(NULL, cell->algorithms.count, sizeof *failures.rows);
    for (size_t i = 0; i < cell->algorithms.count; i++) {
        measurement failed = {.algorithm = cell->algorithms.items[i], .wrong = true, .failed = true};
        failures.rows[i] = format_cell(files, &cell->spec, &(measurement_list){&failed, 1}, &(summary){0});
    }
    set_failure_handler(record_failure);
    const measurement_list all = methods->measure_cell(setup, cell);
    set_failure_handler(NULL);
    for (size_t i = 0; i < cell->algorithms.count; i++)
        free_cell_rows(&failures.rows[i]);
    free(failures.rows);
    return all;
}

static void bench_cell(const bench_methods *methods, bench_setup *setup, const results *files,
                       const table_layout *layout, const grid_cell *cell, outcome *so_far)
{
    const device_info *info = &setup->device->info;
    measurement_list all = measure_or_record_failure(methods, setup, files, cell);
    summary *figures = resize(NULL, all.count, sizeof *figures);
    for (size_t i = 0; i < all.count; i++)
        figures[i] = summarise(&cell->spec, &all.items[i], &all, setup->baseline, info->emulated);
    results_add(files, &cell->spec, &all, figures);
    for (size_t i = 0; i < all.count; i++) {
        const measurement *entry = &all.items[i];
        so_far->any_wrong |= entry->wrong;
        so_far->sorting_ms += (double)entry->runs * figures[i].ms.median;
        print_table_row(layout, &cell->spec, entry, &figures[i]);
        if (figures[i].throttled)
            note("every sample of %s ran below 75%% of the nominal %d MHz; check the GPU's cooling and power limit",
                 entry->algorithm->name, info->sm_mhz);
    }
    flush_stdout();
    free(figures);
    free_measurements(&all);
}

static int bench_cells(const bench_methods *methods, gpu *device, const options *given, results *files,
                       const cell_list *cells)
{
    bench_setup setup = bench_setup_of(device, given);
    methods->require_memory(device, cells);
    results_open(files, given);

    double total_weight = 0;
    for (size_t i = 0; i < cells->count; i++)
        total_weight += weight_of(&cells->items[i], &device->info);
    const table_layout layout = print_table_header(&device->info, cells, given->baseline);
    progress_start(cells->count, total_weight);
    const double started = seconds_now();
    outcome so_far = {0};
    for (const grid_cell *cell = cells->items; cell < cells->items + cells->count; cell++) {
        progress_step(sized_label(&cell->spec).text, weight_of(cell, &device->info));
        bench_cell(methods, &setup, files, &layout, cell, &so_far);
    }
    print_table_footer(seconds_now() - started, so_far.sorting_ms / 1e3, files->folder);

    free(setup.warned.items);
    stopwatch_destroy(setup.watch);
    return so_far.any_wrong ? EXIT_WRONG_OR_FAILED : EXIT_SUCCESS;
}

/* A file that is too large is refused before it is read. */
static void read_files_that_fit(const bench_methods *methods, gpu *device, axes *grid)
{
    cell_list cells = {0};
    methods->expand_grid(&cells, grid, true);
    methods->require_memory(device, &cells);
    free_cells(&cells);
    digest_input_files(grid);
}

int bench_with(gpu *device, options *given, const bench_methods *methods)
{
    if (given->grid.seeds.count > 1)
        die(EXIT_BAD_INPUT, "bench takes one --seed, and sample k adds k to it; use --samples for more inputs");
    if (given->timing.graph && device_is_emulated)
        die(EXIT_BAD_INPUT, "the emulator has no graphs; leave out --graph, or use sortbench on a GPU");
    message error;
    if (given->grid.counts.count == 0 && given->grid.inputs.count == 0)
        parse_axis(&given->grid, "n", device->info.emulated ? "2^12..2^16" : "2^15..2^28", &error);
    if (given->grid.inputs.count)
        read_files_that_fit(methods, device, &given->grid);
    cell_list cells = {0};
    methods->expand_grid(&cells, &given->grid, false);
    require_cells(&cells);
    results files;
    results_plan(&files, given, &device->info);
    if (given->resume)
        drop_finished_cells(&cells, files.identity, files.parent);

    int status = EXIT_SUCCESS;
    if (cells.count)
        status = bench_cells(methods, device, given, &files, &cells);
    else
        printf("Nothing is left to run in %s\n", files.parent);
    results_close(&files);
    free_cells(&cells);
    return status;
}

int run_bench(options *given)
{
    gpu device;
    gpu_open(&device);
    const int status = bench_with(&device, given, &(bench_methods){expand_grid, require_memory, measure_cell});
    device_close(&device.queue);
    return status;
}
