/* check across ranks: verifies without timing. */
#include "distributed/program/commands.h"

#include "distributed/program/cells.h"
#include "distributed/program/share.h"
#include "harness/support/progress.h"
#include <stdio.h>
#include <stdlib.h>

/* Every width of key and of what moves with it; ties across ranks, runs that all go one way, and empty ranks. */
static const char *const edge_axes[][2] = {{"type", "u32,f32,i64,u8,bf16"},
                                           {"values", "none,u64,index32"},
                                           {"nans", "last"},
                                           {"dist", "special,equal,reversed,few:16"}};
static const char edge_sizes[] = "0,3,1000,40009";

static bool is_larger(const grid_cell *cell, const void *most)
{
    return cell->spec.count > *(const uint64_t *)most;
}

static cell_list cells_to_check(options *given)
{
    axes *grid = &given->grid;
    message error;
    const bool takes_edges = !names_cases(grid);
    for (size_t i = 0; takes_edges && i < LENGTH_OF(edge_axes); i++)
        parse_axis(grid, edge_axes[i][0], edge_axes[i][1], &error);
    if (!grid->counts.count && !grid->inputs.count)
        parse_axis(grid, "n", edge_sizes, &error);
    cell_list cells = {0};
    expand_rank_grid(&cells, grid, false);
    if (given->max_count)
        drop_cells(&cells, is_larger, &given->max_count);
    require_cells(&cells);
    require_rank_memory(&world.device, &cells);
    return cells;
}

/* Adds to the numbers of sorts that failed and that passed. */
static void check_cell(const grid_cell *cell, const axes *grid, size_t outcomes[2])
{
    share input;
    share_open(&input, cell);
    for (size_t run = 0; run < GREATER(grid->seeds.count, 1) * cell->algorithms.count; run++) {
        const gpusort_algorithm *algorithm = cell->algorithms.items[run % cell->algorithms.count];
        share_load(&input, grid->seeds.count ? grid->seeds.items[run / cell->algorithms.count] : first_seed(grid));
        meet();
        outcomes[share_verify(&input, algorithm, share_sort(&input, algorithm))]++;
    }
    share_close(&input);
}

int check_on_ranks(options *given)
{
    cell_list cells = cells_to_check(given);
    size_t outcomes[2] = {0, 0};
    if (world.rank == 0)
        progress_start(cells.count, (double)cells.count);
    for (size_t i = 0; i < cells.count; i++) {
        if (world.rank == 0)
            progress_step(sized_label(&cells.items[i].spec).text, 1);
        check_cell(&cells.items[i], &given->grid, outcomes);
    }
    progress_clear();
    if (world.rank == 0)
        printf("Ranks: %d (%s)\nDevice: %s\n%zu passed, %zu failed\n", world.count, engine_text(),
               world.device.info.name, outcomes[true], outcomes[false]);
    free_cells(&cells);
    return outcomes[false] ? EXIT_WRONG_OR_FAILED : EXIT_SUCCESS;
}
