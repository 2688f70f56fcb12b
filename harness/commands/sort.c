/* sortbench sort: sorts a key file, and writes the output once it is verified. */
#include "algorithms/job.h"
#include "harness/cases/plugin.h"
#include "harness/commands/commands.h"
#include "harness/commands/sort_by_columns.h"
#include "harness/keyfiles/columns.h"
#include "harness/keyfiles/key_file.h"
#include "harness/measure/verify.h"

/* OUT may replace IN. Any other overlap would lose a file. */
static void refuse_overlaps(const options *given)
{
    const char *const pairs[][2] = {{given->index_out, given->out},
                                    {given->index_out, input_name(given->inputs.items[0])},
                                    {given->index_out, input_name(given->offsets)},
                                    {given->out, input_name(given->offsets)}};
    for (size_t i = 0; i < LENGTH_OF(pairs); i++)
        if (pairs[i][0] && pairs[i][1] && is_same_destination(pairs[i][0], pairs[i][1]))
            die(EXIT_BAD_INPUT, "writing %s would overwrite %s; choose another name", pairs[i][0], pairs[i][1]);
}

static const gpusort_algorithm *chosen_algorithm(const axes *grid)
{
    if (grid->algorithms.count)
        return grid->algorithms.items[0];
    if (plugin_algorithm_at(1))
        die(EXIT_BAD_INPUT, "the plug-ins hold several sorts; choose one with --algo");
    return plugin_algorithm_at(0) ? plugin_algorithm_at(0) : gpusort_algorithm_at(0);
}

/* Last, as in NumPy, wherever that can be had. */
static gpusort_nans default_nans(const sort_case *spec, const gpusort_algorithm *algorithm)
{
    if (!type_is_float(spec->type) || has_bit_range(spec))
        return GPUSORT_NANS_SIGN;
    if (algorithm->flags & GPUSORT_NAN_ORDER)
        return GPUSORT_NANS_LAST;
    note("%s cannot put NaNs last, so any go to the end that their sign bit names, as with --nans sign",
         algorithm->name);
    return GPUSORT_NANS_SIGN;
}

static void require_support(sort_case spec, const gpusort_algorithm *algorithm)
{
    const char *refusal = algorithm->flags & GPUSORT_COPIES ? "it does not sort" : algorithm_refusal(&spec, algorithm);
    if (refusal)
        die(EXIT_BAD_INPUT, "cannot use %s: %s", algorithm->name, refusal);
}

/* The library knows only the NaNs of floats. NaT is the least time, unless the file's times are shifted. */
static void choose_nans(sort_case *spec, key_file *file, const axes *grid, const gpusort_algorithm *algorithm)
{
    const gpusort_nans wanted = grid->nans.count ? (gpusort_nans)grid->nans.items[0] : GPUSORT_NANS_LAST;
    if (column_count(file->dtype)) {
        if (wanted == GPUSORT_NANS_SIGN || grid->bits.count)
            die(EXIT_BAD_INPUT, "complex and long double keys are sorted by value; leave out --bits and --nans sign");
        spec->nans = wanted;
    } else if (is_time(file->dtype)) {
        file->nat_is_greatest =
            !has_bit_range(spec) && wanted == (spec->descending ? GPUSORT_NANS_FIRST : GPUSORT_NANS_LAST);
    } else if (grid->nans.count == 0) {
        spec->nans = default_nans(spec, algorithm);
    }
}

/* An argsort, or for a sort that has none, values that number the keys. Those cannot count within rows. */
static void ask_for_index(sort_case *spec, const gpusort_algorithm *algorithm)
{
    if (algorithm->flags & GPUSORT_INDICES || spec->segments.kind == SEGMENTS_ROWS)
        spec->index_bytes = sizeof(uint64_t);
    else
        spec->value_bytes = sizeof(uint64_t);
}

typedef struct {
    output_file keys, index;
    bool has_index;
} outputs;

key_file index_file_of(const key_file *input)
{
    key_file index = *input;
    index.dtype = dtype_of_type(GPUSORT_U64);
    index.nat_is_greatest = false;
    return index;
}

/* Neither file gets its name until both are on disk. The keys go last, as they may replace the input. */
static void write_outputs(outputs *files, gpu *device, item_arrays sorted, const key_file *input)
{
    const key_file index = index_file_of(input);
    write_array(&files->keys, device, sorted.keys, input);
    if (files->has_index)
        write_array(&files->index, device, sorted.indices ? sorted.indices : sorted.values, &index);
    output_flush(&files->keys);
    if (files->has_index)
        output_commit(&files->index);
    output_commit(&files->keys);
}

static void sort_keys(outputs *files, gpu *device, const grid_cell *cell, uint32_t seed)
{
    const algorithm_ref algorithm = cell->algorithms.items[0];
    fixture sorter;
    fixture_open(&sorter, device, cell, seed);
    upload_keys(cell->spec.input, device, input_arrays(&sorter.job).keys, cell->spec.count);
    fixture_load(&sorter, seed);
    const int buffer = fixture_sort(&sorter, algorithm);
    if (!verify_output(&sorter, algorithm, buffer)) /* first, since a pipe cannot take anything back */
        die(EXIT_WRONG_OR_FAILED, "nothing was written");
    write_outputs(files, device, output_arrays(&sorter.job, buffer), cell->spec.input);
    fixture_close(&sorter);
}

static void sort_columns(outputs *files, gpu *device, const grid_cell *cell, uint32_t seed)
{
    const item_arrays sorted = sort_by_columns(device, cell, seed);
    write_outputs(files, device, sorted, cell->spec.input);
    device_release(sorted.keys);
    device_release(sorted.indices);
}

void plan_file_sort(file_sort *plan, const options *given)
{
    refuse_overlaps(given);
    grid_cell *cell = &plan->cell;
    *cell = (grid_cell){single_case(&given->grid), {&plan->algorithm, 1}, .brings_keys = true};
    const algorithm_ref algorithm = plan->algorithm = chosen_algorithm(&given->grid);
    plan->input = *cell->spec.input;
    cell->spec.input = &plan->input;
    choose_nans(&cell->spec, &plan->input, &given->grid, algorithm);
    const unsigned columns = column_count(plan->input.dtype);
    if (columns && algorithm->flags & GPUSORT_UNSTABLE)
        die(EXIT_BAD_INPUT, "cannot use %s: complex and long double keys need a stable sort", algorithm->name);
    for (unsigned i = 0; i < columns; i++)
        require_support(column_cell(cell, i).spec, algorithm);
    if (!columns && given->index_out)
        ask_for_index(&cell->spec, algorithm);
    if (!columns)
        require_support(cell->spec, algorithm);
}

int run_sort(const options *given)
{
    file_sort plan;
    plan_file_sort(&plan, given);
    const unsigned columns = column_count(plan.input.dtype);
    gpu device;
    gpu_open(&device);
    if (columns)
        require_memory_for_columns(&device, &plan.cell);
    else
        require_memory_for_file(&device, &plan.cell, 0);
    outputs files = {.has_index = given->index_out != NULL};
    open_array_output(&files.keys, given->out, plan.input.dtype);
    if (files.has_index)
        open_array_output(&files.index, given->index_out, dtype_of_type(GPUSORT_U64));
    (columns ? sort_columns : sort_keys)(&files, &device, &plan.cell, first_seed(&given->grid));
    device_close(&device.queue);
    return 0;
}
