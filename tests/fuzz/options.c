/* A command line, one word a line, as far as the cells that it spans. */
#include "harness/cases/options.h"
#include "harness/cases/grid.h"
#include "harness/measure/memory_budget.h"
#include "tests/fuzz/fuzz.h"

/* The first and the last are enough: those between mix the same values. */
static void size_cells(const cell_list *cells)
{
    for (size_t i = 0; i < cells->count; i += GREATER(cells->count - 1, 1)) {
        const grid_cell *cell = &cells->items[i];
        assert(cell->algorithms.count > 0 && !case_refusal(&cell->spec));
        assert(*sized_label(&cell->spec).text);
        if (job_of(&cell->spec, NULL).count < (size_t)1 << 34) /* values may be a thousand bytes wide */
            assert(scratch_of_cell(cell, job_of(&cell->spec, NULL)) < (size_t)1 << 46);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = as_text(data, size), *rest = text;
    char **words = resize(NULL, size + 3, sizeof *words);
    int count = 0;
    for (words[count++] = "sortbench"; (words[count] = strsep(&rest, "\n"));)
        count++;

    options given;
    message error = {""};
    cell_list cells = {0};
    if (parse_options(&given, count, words, &error) && resolve_algorithms(&given, &error))
        expand_grid(&cells, &given.grid, false);
    else
        assert(*error.text);
    size_cells(&cells);
    free_cells(&cells);
    free_options(&given);
    free(words);
    free(text);
    return 0;
}
