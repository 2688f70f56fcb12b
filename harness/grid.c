#include "harness/grid.h"

#include "harness/catalog.h"
#include "harness/plugin.h"
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_SEED = 1, MOST_CELLS = 1 << 17, USUAL_SIZES = 32, MOST_SAID = 50 };

typedef struct {
    cell_list *cells;
    const axes *grid;
    algorithm_list candidates;
    bool quiet;
    LIST(problem) said;
} expansion;

static void say_skipped(expansion *state, const char *what, const char *reason)
{
    if (state->quiet || state->said.count > MOST_SAID)
        return;
    problem line;
    complain(&line, "skipping %s: %s", what, reason);
    for (size_t i = 0; i < state->said.count; i++)
        if (strcmp(state->said.items[i].text, line.text) == 0)
            return;
    APPEND(state->said, line);
    note("%s", state->said.count > MOST_SAID ? "skipping more, without naming them" : line.text);
}

bool is_asked_for(const axes *grid, const gpusort_algorithm *algorithm)
{
    const unsigned groups = grid->algorithms.count || grid->groups ? grid->groups : GROUP_DEFAULT;
    const unsigned own = (algorithm->bench_limit ? GROUP_DEFAULT : 0) | (plugin_of(algorithm) ? GROUP_PLUGINS : 0);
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

static bool takes_part(expansion *state, const sort_case *subject, const gpusort_algorithm *algorithm)
{
    const bool named = lists_algorithm(&state->grid->algorithms, algorithm);
    if (!named && subject->count > algorithm->bench_limit)
        return false;
    const gpusort_job job = job_of(subject, algorithm);
    const char *refusal = gpusort_refusal(&job);
    /* That a sort is only for segments, or only for whole arrays, is no news unless it was asked for. */
    const bool out_of_place =
        job.segments ? !(algorithm->flags & GPUSORT_SEGMENTS) : algorithm->flags & GPUSORT_ONLY_SEGMENTS;
    if (refusal && (named || !out_of_place))
        say_skipped(state, algorithm->name, refusal);
    return !refusal;
}

/* With `only`, no other algorithm joins the cell. */
static void add_cell(expansion *state, sort_case subject, size_t count, const gpusort_algorithm *only)
{
    subject.count = count;
    if (case_refusal(&subject)) {
        say_skipped(state, case_label(&subject).text, case_refusal(&subject));
        return;
    }
    grid_cell cell = {.subject = subject};
    const gpusort_algorithm *algorithm;
    for (size_t i = 0; (algorithm = candidate(state, i)); i++)
        if ((!only || algorithm == only) && takes_part(state, &subject, algorithm))
            APPEND(cell.algorithms, algorithm); /* NOLINT(bugprone-sizeof-expression): the items are pointers */
    if (cell.algorithms.count)
        APPEND(*state->cells, cell);
}

static void add_edge_sizes(expansion *state, sort_case subject)
{
    static const size_t for_all[] = {0, 1, 2, 33, 1000, 20011};
    for (size_t i = 0; i < LENGTH_OF(for_all); i++)
        add_cell(state, subject, for_all[i], NULL);
    const gpusort_algorithm *algorithm;
    for (size_t i = 0; !case_refusal(&subject) && (algorithm = candidate(state, i)); i++) {
        const gpusort_job job = job_of(&subject, algorithm);
        size_t threshold;
        for (unsigned j = 0; algorithm->threshold && (threshold = algorithm->threshold(&job, j)); j++)
            for (size_t count = threshold - 1; count <= threshold + 1; count++)
                add_cell(state, subject, count, algorithm);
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

/* Case number `index` of the grid, without its count. False past the last. */
static bool case_at(const axes *grid, size_t index, sort_case *subject)
{
    *subject = (sort_case){.input = grid->input, .shuffled = grid->shuffled};
    subject->result = (gpusort_buffer)PICK(grid->results, &index, GPUSORT_ANY);
    subject->segments = PICK(grid->segments, &index, ((segment_shape){SEGMENTS_NONE, 0}));
    subject->dist = PICK(grid->dists, &index, ((distribution){DIST_UNIFORM, 0}));
    subject->bits = PICK(grid->bits, &index, ((bit_range){0, WHOLE_KEY}));
    subject->descending = PICK(grid->orders, &index, 0);
    subject->value_bytes = 4 * PICK(grid->values, &index, 0);
    subject->type = (gpusort_type)PICK(grid->types, &index, grid->input ? grid->input->type : GPUSORT_U32);
    return index == 0;
}

bool check_grid_size(const axes *grid, problem *trouble)
{
    const size_t lengths[] = {grid->results.count, grid->segments.count, grid->dists.count, grid->bits.count,
                              grid->orders.count,  grid->values.count,   grid->types.count};
    double cells = grid->counts.count ? (double)grid->counts.count : USUAL_SIZES;
    for (size_t i = 0; i < LENGTH_OF(lengths); i++)
        cells *= (double)GREATER(lengths[i], 1);
    return cells <= MOST_CELLS ||
           complain(trouble, "the lists span about %.0f cells, and a run takes %d; split them over several runs", cells,
                    MOST_CELLS);
}

void expand_grid(cell_list *cells, const axes *grid, bool quiet)
{
    expansion state = {.cells = cells, .grid = grid, .candidates = candidates_of(grid), .quiet = quiet};
    sort_case subject;
    for (size_t index = 0; case_at(grid, index, &subject); index++) {
        for (size_t i = 0; i < grid->counts.count; i++)
            add_cell(&state, subject, grid->counts.items[i], NULL);
        if (grid->counts.count == 0)
            add_edge_sizes(&state, subject);
    }
    free(state.candidates.items);
    free(state.said.items);
}

void require_cells(const cell_list *cells)
{
    if (cells->count == 0)
        die(EXIT_BAD_INPUT, "nothing is left to run; change the axes, or see sortbench list");
}

void free_cells(cell_list *cells)
{
    for (size_t i = 0; i < cells->count; i++)
        free(cells->items[i].algorithms.items);
    free(cells->items);
}

sort_case single_case(const axes *grid)
{
    sort_case subject;
    if (case_at(grid, 1, &subject) || grid->counts.count > 1 || grid->algorithms.count > 1 || grid->groups ||
        grid->seeds.count > 1)
        die(EXIT_BAD_INPUT, "only bench and check take lists; give one value for each option");
    case_at(grid, 0, &subject);
    subject.count = grid->counts.count ? grid->counts.items[0] : 0;
    if (case_refusal(&subject))
        die(EXIT_BAD_INPUT, "%s: %s", case_label(&subject).text, case_refusal(&subject));
    return subject;
}

uint32_t first_seed(const axes *grid)
{
    return grid->seeds.count ? grid->seeds.items[0] : DEFAULT_SEED;
}
