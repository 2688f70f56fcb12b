/* Narrows the harness's grid to what ranks can do, and budgets their memory. */
#include "distributed/program/cells.h"

#include "algorithms/baselines/baselines.h"
#include "distributed/program/share.h"
#include "harness/cases/catalog.h"
#include <stdlib.h>
#include <string.h>

const char *rank_case_refusal(const sort_case *spec)
{
    if (spec->input && spec->input->row_length)
        return "ranks sort one array, not rows; give --segments none to sort all its keys as one";
    if (spec->segments.kind || spec->offsets || spec->capacity)
        return "ranks sort one whole array; leave out --segments, --offsets and --capacity";
    if (spec->shuffled)
        return "each rank reads only its slice of a file; write a shuffled one with sortbench gen";
    if (needs_reference(spec) || spec->buffers == BUFFERS_NO_KEYS)
        return "across ranks this is verified by keys and their positions; keep the keys, and give --values u32, u64, "
               "index32 or index64";
    return NULL;
}

const char *local_sort_refusal(const gpusort_algorithm *algorithm)
{
    return algorithm->flags & GPUSORT_COPIES || runs_on_host(algorithm) ? "it does not sort on the GPU" : NULL;
}

static void note_once(const char **said, const char *what, const char *reason)
{
    if (said && *said != reason)
        note("skipping %s: %s", what, reason);
    if (said)
        *said = reason;
}

static bool has_no_algorithm(const grid_cell *cell, const void *unused)
{
    (void)unused;
    return cell->algorithms.count == 0;
}

static void keep_what_ranks_can_run(grid_cell *cell, const char **said)
{
    const char *refusal = rank_case_refusal(&cell->spec);
    if (refusal)
        note_once(said, case_label(&cell->spec).text, refusal);
    algorithm_list *list = &cell->algorithms;
    const size_t offered = refusal ? 0 : list->count;
    list->count = 0;
    for (size_t i = 0; i < offered; i++)
        if (local_sort_refusal(list->items[i]))
            note_once(said, list->items[i]->name, local_sort_refusal(list->items[i]));
        else
            list->items[list->count++] = list->items[i];
    cell->spec.ranks = (unsigned)world.count;
}

void expand_rank_grid(cell_list *cells, const axes *grid, bool quiet)
{
    algorithm_ref usual[2] = {gpusort_algorithm_at(0)};
    axes chosen = *grid;
    if (!grid->algorithms.count && !grid->groups) {
        chosen.algorithms = (algorithm_list){usual, 1};
        chosen.groups = GROUP_PLUGINS;
        for (size_t i = 0; !device_is_emulated && catalog_at(i); i++)
            if (strcmp(catalog_at(i)->name, "cub") == 0)
                usual[chosen.algorithms.count++] = catalog_at(i);
    }
    expand_grid(cells, &chosen, quiet);
    const char *said = NULL;
    for (size_t i = 0; i < cells->count; i++)
        keep_what_ranks_can_run(&cells->items[i], quiet ? NULL : &said);
    drop_cells(cells, has_no_algorithm, NULL);
}

static struct {
    int rank;
    size_t free_bytes;
} poorest;

void survey_memory(void)
{
    const size_t own = gpu_free_bytes(&world.device) / (size_t)world.device_sharers;
    size_t *all = gather_from_ranks(&own, sizeof own);
    for (int rank = 0; rank < world.count; rank++)
        if (all[rank] < all[poorest.rank])
            poorest.rank = rank;
    poorest.free_bytes = all[poorest.rank];
    free(all);
}

/* For the largest slice of `count` keys. */
static double bytes_of_share(grid_cell cell, size_t count)
{
    cell.spec.count = slice_start(count, 1);
    const double arrays = bytes_of_arrays(&cell);
    size_t scratch = 0;
    for (size_t i = 0; arrays <= (double)poorest.free_bytes && i < cell.algorithms.count; i++) {
        const size_t bytes = rank_scratch_of(job_of(&cell.spec, NULL), cell.algorithms.items[i]);
        scratch = GREATER(scratch, bytes);
    }
    return arrays + (double)scratch;
}

void require_rank_memory(gpu *device, const cell_list *cells)
{
    (void)device;
    const double available = (double)poorest.free_bytes;
    for (const grid_cell *cell = cells->items; cell < cells->items + cells->count; cell++) {
        const double needed = bytes_of_share(*cell, cell->spec.count);
        if (needed <= available)
            continue;
        size_t fitting = (size_t)1 << 48;
        while (fitting && (fitting > cell->spec.count || bytes_of_share(*cell, fitting) > available))
            fitting /= 2;
        die(EXIT_BAD_INPUT,
            "%s %s keys need %s on each of %d ranks, and rank %d has %s free; use more GPUs, or at most %s keys",
            count_text(cell->spec.count).text, type_names[cell->spec.type], bytes_text(needed).text, world.count,
            poorest.rank, bytes_text(available).text, count_text(fitting).text);
    }
}
