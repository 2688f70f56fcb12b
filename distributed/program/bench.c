/* bench across ranks. Rank 0 runs the harness's bench, with its table, result files and --resume, and tells the others
 * which cell to measure next. */
#include "distributed/program/commands.h"

#include "distributed/program/cells.h"
#include "harness/cases/catalog.h"
#include "harness/commands/commands.h"
#include <stdio.h>
#include <stdlib.h>

/* A cell without its pointers. Its algorithms follow, as their places in the catalogue. */
typedef struct {
    sort_case spec;
    size_t input;      /* its place among the --input options */
    size_t algorithms; /* 0 when the run is over */
} cell_order;

static const options *asked;

static measurement_list order_and_measure(bench_setup *setup, const grid_cell *cell)
{
    cell_order order = {cell->spec, 0, cell->algorithms.count};
    while (cell->spec.input && asked->inputs.items[order.input] != cell->spec.input->path)
        order.input++;
    copy_from_rank_0(&order, sizeof order);
    for (size_t i = 0; i < order.algorithms; i++) {
        size_t place = 0;
        while (catalog_at(place) != cell->algorithms.items[i])
            place++;
        copy_from_rank_0(&place, sizeof place);
    }
    return measure_on_ranks(setup, cell);
}

static void follow_orders(const options *given)
{
    bench_setup setup = bench_setup_of(&world.device, given);
    for (cell_order order = {0}; copy_from_rank_0(&order, sizeof order), order.algorithms;) {
        grid_cell cell = {.spec = order.spec};
        cell.spec.input = order.spec.input ? &given->grid.inputs.items[order.input] : NULL;
        for (size_t i = 0, place = 0; i < order.algorithms; i++) {
            copy_from_rank_0(&place, sizeof place);
            APPEND(cell.algorithms, catalog_at(place)); /* NOLINT(bugprone-sizeof-expression): the items are pointers */
        }
        measurement_list all = measure_on_ranks(&setup, &cell);
        free_measurements(&all);
        free(cell.algorithms.items);
    }
    stopwatch_destroy(setup.watch);
}

int bench_on_ranks(options *given)
{
    if (given->timing.graph || given->timing.transfers)
        die(EXIT_BAD_INPUT, "--graph and --transfers are only for one GPU; leave them out, or use sortbench");
    if (world.rank > 0) {
        follow_orders(given);
        return EXIT_SUCCESS;
    }
    asked = given;
    printf("Ranks: %d (%s)\n", world.count, engine_text());
    const int status =
        bench_with(&world.device, given, &(bench_methods){expand_rank_grid, require_rank_memory, order_and_measure});
    copy_from_rank_0(&(cell_order){0}, sizeof(cell_order));
    return status;
}
