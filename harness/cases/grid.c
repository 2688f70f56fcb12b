/* Walks the product of the axes, and decides which algorithms join each cell. */
#include "harness/cases/grid.h"

#include "algorithms/baselines/baselines.h"
#include "harness/cases/catalog.h"
#include "harness/cases/plugin.h"
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_SEED = 1, MOST_CELLS = 1 << 17, USUAL_SIZES = 32, MOST_SAID = 50 };

typedef struct {
    cell_list *cells;
    const axes *grid;
    algorithm_list candidates;
    bool quiet;
    LIST(message) said;
} expansion;

static void say_skipped(expansion *state, const char *what, const char *reason)
{
    if (state->quiet || state->said.count > MOST_SAID)
        return;
    message line;
    set_error(&line, "skipping %s: %s", what, reason);
    for (size_t i = 0; i < state->said.count; i++)
        if (strcmp(state->said.items[i].text, line.text) == 0)
            return;
    APPEND(state->said, line);
    note("%s", state->said.count > MOST_SAID ? "skipping more, without naming them" : line.text);
}

bool is_asked_for(const axes *grid, const gpusort_algorithm *algorithm)
{
    const unsigned groups = grid->algorithms.count || grid->groups ? grid->groups : GROUP_DEFAULT;
    const unsigned own = (algorithm->bench_limit ? GROUP_DEFAULT : 0) | (plugin_of(algorithm) ? GROUP_PLUGINS : 0) |
                         (algorithm->flags & GPUSORT_BASELINE ? GROUP_BASELINES : 0);
    return (groups & own) || lists_algorithm(&grid->algorithms, algorithm);
}

/* Those of the groups, then those that were named, in that order. */
static algorithm_list candidates_of(const axes *grid)
{
    algorithm_list all = {0};
    /* NOLINTBEGIN(bugprone-sizeof-expression): the items are pointers */
    for (size_t i = 0; catalog_at(i); i++)
        if (is_asked_for(grid, catalog_at(i)) && !lists_algorithm(&grid->algorithms, catalog_at(i)))
            APPEND(all, catalog_at(i));
    for (size_t i = 0; i < grid->algorithms.count; i++)
        APPEND(all, grid->algorithms.items[i]);
    /* NOLINTEND(bugprone-sizeof-expression) */
    return all;
}

static const gpusort_algorithm *candidate(const expansion *state, size_t index)
{
    return index < state->candidates.count ? state->candidates.items[index] : NULL;
}

static bool takes_part(expansion *state, const sort_case *spec, const gpusort_algorithm *algorithm)
{
    const bool named = lists_algorithm(&state->grid->algorithms, algorithm);
    if (!named && spec->count > algorithm->bench_limit)
        return false;
    const gpusort_job job = offered_job(spec, algorithm);
    if (!named && !baseline_suits_segments(algorithm, &job))
        return false;
    const char *refusal = algorithm_refusal(spec, algorithm);
    /* That a sort is only for segments, or only for whole arrays, is no news unless it was asked for. */
    const bool is_other_kind =
        job.segments ? !(algorithm->flags & GPUSORT_SEGMENTS) : algorithm->flags & GPUSORT_ONLY_SEGMENTS;
    if (refusal && (named || !is_other_kind))
        say_skipped(state, algorithm->name, refusal);
    return !refusal;
}

/* With `only`, the cell is at one of that algorithm's thresholds, and no other joins it. */
static void add_cell(expansion *state, sort_case spec, size_t count, const gpusort_algorithm *only)
{
    spec.count = count;
    if (case_refusal(&spec)) {
        say_skipped(state, case_label(&spec).text, case_refusal(&spec));
        return;
    }
    grid_cell cell = {.spec = spec, .is_optional = only != NULL};
    const gpusort_algorithm *algorithm;
    for (size_t i = 0; (algorithm = candidate(state, i)); i++)
        if ((!only || algorithm == only) && takes_part(state, &spec, algorithm))
            APPEND(cell.algorithms, algorithm); /* NOLINT(bugprone-sizeof-expression): the items are pointers */
    if (cell.algorithms.count)
        APPEND(*state->cells, cell);
}

static void add_edge_sizes(expansion *state, sort_case spec)
{
    static const size_t for_all[] = {0, 1, 2, 33, 1000, 20011};
    for (size_t i = 0; i < LENGTH_OF(for_all); i++)
        add_cell(state, spec, for_all[i], NULL);
    const gpusort_algorithm *algorithm;
    for (size_t i = 0; !case_refusal(&spec) && (algorithm = candidate(state, i)); i++) {
        if (!algorithm->threshold || algorithm_refusal(&spec, algorithm))
            continue;
        const gpusort_job job = offered_job(&spec, algorithm);
        size_t threshold;
        for (unsigned j = 0; (threshold = algorithm->threshold(&job, j)); j++)
            for (size_t count = threshold - 1; count <= threshold + 1; count++)
                add_cell(state, spec, count, algorithm);
    }
}

/* Takes one digit, in the base of the list's length, off `*index`. */
#define PICK(list, index, fallback) ((list).count ? (list).items[next_digit(index, (list).count)] : (fallback))

static size_t next_digit(size_t *index, size_t base)
{
    const size_t digit = *index % base;
    *index /= base;
    return digit;
}

/* Case number `index` of the grid, with the count of its file, or else 0. False past the last. */
static bool case_at(const axes *grid, size_t index, sort_case *spec)
{
    *spec = (sort_case){.shuffled = grid->shuffled, .offsets = grid->offsets.path ? &grid->offsets : NULL};
    spec->result = (gpusort_buffer)PICK(grid->results, &index, GPUSORT_ANY);
    spec->capacity = PICK(grid->capacities, &index, 0);
    spec->buffers = (buffer_form)PICK(grid->buffers, &index, BUFFERS_DOUBLE);
    spec->offset_type = (offset_form)PICK(grid->offset_types, &index, OFFSETS_U64);
    spec->segments = PICK(grid->segments, &index, ((segment_shape){SEGMENTS_NONE, 0}));
    spec->dist = PICK(grid->dists, &index, ((distribution){DIST_UNIFORM, 0}));
    spec->bits = PICK(grid->bits, &index, ((bit_range){0, WHOLE_KEY}));
    spec->nans = (gpusort_nans)PICK(grid->nans, &index, GPUSORT_NANS_SIGN);
    spec->descending = PICK(grid->orders, &index, 0);
    const payload values = PICK(grid->values, &index, ((payload){0, 0}));
    spec->value_bytes = values.value_bytes;
    spec->index_bytes = values.index_bytes;
    spec->input = grid->inputs.count ? &grid->inputs.items[next_digit(&index, grid->inputs.count)] : NULL;
    spec->type = (gpusort_type)PICK(grid->types, &index, spec->input ? spec->input->type : GPUSORT_U32);
    spec->count = spec->input ? spec->input->count : 0;
    if (spec->input && spec->input->row_length)
        spec->segments = (segment_shape){SEGMENTS_ROWS, (uint32_t)spec->input->row_length};
    return index == 0;
}

/* Integer keys have no NaNs, so all values of --nans are one case, and so are those of --offset-type where there are no
 * offsets. Returns false for those after the first. */
static bool merge_idle_axes(const axes *grid, sort_case *spec)
{
    bool is_first = true;
    if (!type_is_float(spec->type) && grid->nans.count) {
        is_first = spec->nans == grid->nans.items[0];
        spec->nans = GPUSORT_NANS_SIGN;
    }
    if (!has_offsets(spec) && grid->offset_types.count) {
        is_first &= spec->offset_type == grid->offset_types.items[0];
        spec->offset_type = OFFSETS_U64;
    }
    return is_first;
}

bool check_grid_size(const axes *grid, message *error)
{
    const size_t sizes = grid->counts.count ? grid->counts.count : grid->inputs.count ? 1 : USUAL_SIZES;
    const double cells = count_cases(grid) * (double)sizes;
    return cells <= MOST_CELLS ||
           set_error(error, "the lists span about %.0f cells, and a run takes %d; split them over several runs", cells,
                     MOST_CELLS);
}

void expand_grid(cell_list *cells, const axes *grid, bool quiet)
{
    expansion state = {.cells = cells, .grid = grid, .candidates = candidates_of(grid), .quiet = quiet};
    sort_case spec;
    for (size_t index = 0; case_at(grid, index, &spec); index++) {
        if (!merge_idle_axes(grid, &spec))
            continue;
        for (size_t i = 0; i < grid->counts.count; i++)
            add_cell(&state, spec, grid->counts.items[i], NULL);
        if (grid->counts.count == 0 && spec.input)
            add_cell(&state, spec, spec.count, NULL);
        else if (grid->counts.count == 0)
            add_edge_sizes(&state, spec);
    }
    free(state.candidates.items);
    free(state.said.items);
}

void require_cells(const cell_list *cells)
{
    if (cells->count == 0)
        die(EXIT_BAD_INPUT, "nothing is left to run; change the axes, or see sortbench list");
}

size_t drop_cells(cell_list *cells, bool (*is_unwanted)(const grid_cell *, const void *), const void *argument)
{
    const size_t before = cells->count;
    cells->count = 0;
    for (size_t i = 0; i < before; i++)
        if (is_unwanted(&cells->items[i], argument))
            free(cells->items[i].algorithms.items);
        else
            cells->items[cells->count++] = cells->items[i];
    return before - cells->count;
}

void free_cells(cell_list *cells)
{
    for (size_t i = 0; i < cells->count; i++)
        free(cells->items[i].algorithms.items);
    free(cells->items);
}

sort_case single_case(const axes *grid)
{
    sort_case spec;
    if (case_at(grid, 1, &spec) || grid->counts.count > 1 || grid->algorithms.count > 1 || grid->groups ||
        grid->seeds.count > 1)
        die(EXIT_BAD_INPUT, "only bench and check take lists; give one value for each option");
    case_at(grid, 0, &spec);
    merge_idle_axes(grid, &spec);
    spec.count = grid->counts.count ? grid->counts.items[0] : spec.count;
    if (case_refusal(&spec))
        die(EXIT_BAD_INPUT, "%s: %s", case_label(&spec).text, case_refusal(&spec));
    return spec;
}

uint32_t first_seed(const axes *grid)
{
    return grid->seeds.count ? grid->seeds.items[0] : DEFAULT_SEED;
}
