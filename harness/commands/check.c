/* sortbench check: verifies without timing. It holds the grid of edge cases. */
#include "harness/cases/catalog.h"
#include "harness/commands/commands.h"
#include "harness/measure/verify.h"
#include "harness/support/progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EVERY_TYPE "u32,i32,f32,u64,i64,f64"
#define NARROW_TYPES "u8,i8,u16,i16,f16,bf16"
#define EVERY_DISTRIBUTION                                                                                     \
    "uniform,taus28,java,entropy:3,entropy:5,sorted,reversed,equal,bits:9,unit,gaussian,zipf,few:16,root-dup," \
    "two-dup,eight-dup,almost-sorted,permutation"
#define EVERY_SEGMENTATION "fixed:7,uniform:70,uniform:1500,fixed:4478,fixed:5474,fixed:8961,lognormal:40,lognormal:1"

enum { GRID_WORDS = 15, EMULATOR_MAX_COUNT = (1 << 22) + 4096 };

/* What a check with no axes covers: one grid a row, as pairs of an option and its list. A grid with no sizes gets both
 * sides of every threshold. */
/* NOLINTBEGIN(bugprone-suspicious-missing-comma): a long list is written in two parts */
static const char *const edge_grids[][GRID_WORDS] = {
    {"type", "f32,i64", "values", "none,u32,u64", "dist", "special"},
    {"type", "u32,f64", "bits", "5:22", "order", "desc", "dist", "special"},
    {"type", EVERY_TYPE, "values", "none,u32,u64", "order", "asc,desc", "dist", "special", "n", "777,20011"},
    {"type", "u32,f32,u64", "values", "none,u32", "n", "50021", "dist", EVERY_DISTRIBUTION},
    {"type", "i32,f32,u64", "values", "none,u32", "bits", "0:0,0:1,0:31,8:32", "dist", "special", "n", "777,20011"},
    {"type", "u32,u64", "values", "none,u64", "result", "first,second", "dist", "uniform,bits:16", "n", "1,777,20011"},
    {"type", "u32,f64", "values", "none,u32", "dist", "special", "n", "70001", "segments", EVERY_SEGMENTATION},
    {"type", "i32,u64", "values", "none,u64", "order", "desc", "bits", "3:29", "n", "70001", "segments",
     "lognormal:40"},
    {"type", "u32,u64", "values", "none,u32", "dist", "uniform"},
    {"type", "f32,f64", "values", "none,u32", "order", "asc,desc", "nans", "last,first", "dist", "special", "n",
     "777,20011"},
    {"type", "f32", "values", "none,u64", "nans", "last", "dist", "special", "n", "70001", "segments", "lognormal:40"},
    {"type", NARROW_TYPES, "values", "none,u32,index32", "order", "asc,desc", "dist", "special", "n", "777,20011"},
    {"type", "u8", "dist", "special"},
    {"type", "f16", "values", "index32", "dist", "special", "nans", "last"},
    {"type", "f32,i64", "values", "none,u32,index32,index64,bytes:3", "buffers", "double,single,kept,no-keys", "dist",
     "special", "n", "1,777,20011"},
    {"type", "f32,bf16", "values", "none,index64", "order", "desc", "buffers", "kept", "dist", "gaussian", "n", "40009",
     "segments", "rows:1,rows:32,rows:1000,rows:17000"},
    {"type", "i32", "values", "index32,bytes:12", "dist", "special", "n", "20011", "segments", "lognormal:40",
     "offset-type", "u32,u64-ends,u32-ends"},
    {"type", "u32,i16", "values", "none,index32", "capacity", "1x,3x", "n", "1,777,20011", "segments", "none,rows:300"},
};

/* For the sorts that change their path at such a size, and so may choose one from the data: keys that spread evenly,
 * over few bits, with many copies, in clusters, and nearly in order. */
enum { LARGE_THRESHOLD = 1 << 22 };
static const char *const large_grids[][GRID_WORDS] = {
    {"n", "2^22+77", "dist", "bits:28,few:3000,gaussian,almost-sorted,entropy:3"},
    {"n", "2^22+77", "type", "f64", "values", "none,u32", "dist", "uniform,gaussian"},
    {"n", "2^22+77", "values", "index32", "buffers", "kept"},
};
/* NOLINTEND(bugprone-suspicious-missing-comma) */

static void expand_row(cell_list *cells, const char *const *row, const axes *asked, bool quiet)
{
    axes grid = {0};
    message error;
    for (const char *const *pair = row; *pair; pair += 2)
        if (!parse_axis(&grid, pair[0], pair[1], &error))
            die(EXIT_WRONG_OR_FAILED, "%s", error.text);
    axes borrowed = grid;
    borrowed.algorithms = asked->algorithms;
    borrowed.groups = asked->groups;
    expand_grid(cells, &borrowed, quiet);
    free_axes(&grid);
}

static bool has_large_threshold(const gpusort_algorithm *algorithm)
{
    const gpusort_job job = offered_job(&(sort_case){.bits = {0, WHOLE_KEY}}, algorithm);
    size_t threshold = 0;
    for (unsigned i = 0; algorithm->threshold && (threshold = algorithm->threshold(&job, i)); i++)
        if (threshold >= LARGE_THRESHOLD / 2 && threshold <= LARGE_THRESHOLD)
            return true;
    return false;
}

static void expand_edge_grids(cell_list *cells, const axes *asked)
{
    for (size_t i = 0; i < LENGTH_OF(edge_grids); i++)
        expand_row(cells, edge_grids[i], asked, i > 0);
    algorithm_ref algorithm;
    for (size_t i = 0; (algorithm = catalog_at(i)); i++)
        if (is_asked_for(asked, algorithm) && has_large_threshold(algorithm))
            for (size_t j = 0; j < LENGTH_OF(large_grids); j++)
                expand_row(cells, large_grids[j], &(axes){.algorithms = {&algorithm, 1}}, true);
}

typedef struct {
    size_t count, bytes;
} size_limit;

static bool is_too_large(const grid_cell *cell, const void *argument)
{
    const size_limit *limit = argument;
    return cell->spec.count > limit->count || (cell->is_optional && !cell_fits(cell, limit->bytes));
}

/* Thresholds reach sizes that a device cannot hold, or that the emulator would take hours on. */
static void drop_large_cells(cell_list *cells, gpu *device, const options *given)
{
    const size_t usual = device->info.emulated ? EMULATOR_MAX_COUNT : SIZE_MAX;
    const size_limit limit = {given->max_count ? given->max_count : usual, gpu_free_bytes(device)};
    const size_t dropped = drop_cells(cells, is_too_large, &limit);
    if (dropped && limit.count == SIZE_MAX)
        note("skipping %zu cells at thresholds that the %s of free memory cannot hold", dropped,
             bytes_text((double)limit.bytes).text);
    else if (dropped)
        note("skipping %zu cells that pass --max-n %zu or the free memory", dropped, limit.count);
}

static double weight_of(const grid_cell *cell)
{
    return (double)cell->algorithms.count * (double)(cell->spec.count + 4096);
}

typedef struct {
    size_t passed, failed;
    word_list paths; /* the distinct ones */
} tally;

static void add_path(tally *count, const char *path)
{
    for (size_t i = 0; i < count->paths.count; i++)
        if (strcmp(count->paths.items[i], path) == 0)
            return;
    if (*path)
        APPEND(count->paths, path);
}

static void check_cell(gpu *device, const grid_cell *cell, const axes *grid, tally *count)
{
    fixture buffers;
    fixture_open(&buffers, device, cell, first_seed(grid));
    for (size_t seed = 0; seed < GREATER(grid->seeds.count, 1); seed++)
        for (size_t i = 0; i < cell->algorithms.count; i++) {
            const gpusort_algorithm *algorithm = cell->algorithms.items[i];
            fixture_load(&buffers, seed ? grid->seeds.items[seed] : first_seed(grid));
            const int buffer = fixture_sort(&buffers, algorithm);
            gpu_wait(device, algorithm->name);
            add_path(count, buffer == SORT_FAILED ? "" : fixture_path(&buffers, algorithm));
            ++*(verify_output(&buffers, algorithm, buffer) ? &count->passed : &count->failed);
        }
    fixture_close(&buffers);
}

static void print_tally(const tally *count, const device_info *info)
{
    printf("Device: %s\n", info->name);
    for (size_t i = 0; i < count->paths.count; i++)
        printf("%s%s%s", i ? ", " : "Paths: ", count->paths.items[i], i + 1 == count->paths.count ? "\n" : "");
    printf("%zu passed, %zu failed\n", count->passed, count->failed);
}

int run_check(options *given)
{
    gpu device;
    gpu_open(&device);
    cell_list cells = {0};
    if (names_cases(&given->grid))
        expand_grid(&cells, &given->grid, false);
    else
        expand_edge_grids(&cells, &given->grid);
    if (given->grid.counts.count == 0 && given->grid.inputs.count == 0)
        drop_large_cells(&cells, &device, given);
    require_cells(&cells);
    require_memory(&device, &cells);

    double total_weight = 0;
    for (size_t i = 0; i < cells.count; i++)
        total_weight += weight_of(&cells.items[i]);
    progress_start(cells.count, total_weight);
    tally count = {0};
    for (size_t i = 0; i < cells.count; i++) {
        progress_step(case_label(&cells.items[i].spec).text, weight_of(&cells.items[i]));
        check_cell(&device, &cells.items[i], &given->grid, &count);
    }
    progress_clear();
    print_tally(&count, &device.info);

    free(count.paths.items);
    free_cells(&cells);
    device_close(&device.queue);
    return count.failed ? EXIT_WRONG_OR_FAILED : EXIT_SUCCESS;
}
