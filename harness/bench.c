#include "harness/commands.h"
#include "harness/progress.h"
#include "harness/results.h"
#include "harness/table.h"

#include <stdlib.h>

/* A small cell takes about as long as one of 2^24 keys, because it needs more samples. */
static double weight_of(const grid_cell *cell, const device_info *info)
{
    return (double)cell->algorithms.count * ((double)cell->subject.count + (info->emulated ? 1 << 16 : 1 << 24));
}

static void announce(const grid_cell *cell, const device_info *info)
{
    problem line;
    complain(&line, "%s %s", count_text(cell->subject.count).text, case_label(&cell->subject).text);
    progress_step(line.text, weight_of(cell, info));
}

/* Returns whether every result was right. */
static bool bench_cell(bench_setup *setup, const results *files, const grid_cell *cell)
{
    const device_info *info = &setup->device->info;
    contender_list all = measure_cell(setup, cell);
    bool right = true;
    for (size_t i = 0; i < all.count; i++) {
        const contender *entry = &all.items[i];
        right &= !entry->wrong;
        if (entry->wrong) {
            print_table_row(info, &cell->subject, entry, NULL);
            continue;
        }
        const summary figures = summarise(&cell->subject, entry, &all);
        results_add(files, &cell->subject, entry, &figures);
        print_table_row(info, &cell->subject, entry, &figures);
        if (figures.throttled)
            note("every sample of %s ran below 75%% of the nominal %d MHz; check the GPU's cooling and power limit",
                 entry->algorithm->name, info->sm_mhz);
    }
    fflush(stdout);
    free_contenders(&all);
    return right;
}

int run_bench(options *given)
{
    if (given->grid.seeds.count > 1)
        die(EXIT_BAD_INPUT, "bench takes one --seed, and sample k adds k to it; use --samples for more inputs");
    gpu device;
    gpu_open(&device);
    problem trouble;
    if (given->grid.counts.count == 0)
        parse_axis(&given->grid, "n", device.info.emulated ? "2^12..2^16" : "2^15..2^28", &trouble);
    cell_list cells = {0};
    expand_grid(&cells, &given->grid, false);
    require_cells(&cells);
    bench_setup setup = {&device, stopwatch_create(&device.queue, &device.info), given->timing,
                         first_seed(&given->grid)};
    require_room(&device, &cells);
    results files;
    results_open(&files, given, &device.info);

    double total_weight = 0;
    for (size_t i = 0; i < cells.count; i++)
        total_weight += weight_of(&cells.items[i], &device.info);
    print_table_header(&device.info);
    progress_start(cells.count, total_weight);
    bool right = true;
    for (size_t i = 0; i < cells.count; i++) {
        announce(&cells.items[i], &device.info);
        right &= bench_cell(&setup, &files, &cells.items[i]);
    }
    printf("\nResults: %s\n", files.folder);

    results_close(&files);
    stopwatch_destroy(setup.watch);
    free_cells(&cells);
    device_close(&device.queue);
    return right ? EXIT_SUCCESS : EXIT_WRONG_OR_FAILED;
}
