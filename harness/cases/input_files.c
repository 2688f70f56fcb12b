/* Opens --offsets and each --input, and tells apart files that share a name. */
#include "harness/cases/input_files.h"

#include "harness/keyfiles/columns.h"
#include "harness/keyfiles/key_file.h"
#include "harness/support/digest.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Marks the namesakes. Files of one name and the same keys are one case to the result files, so one runs. */
static bool repeats_a_case(axes *grid, key_file *added, bool has_digests)
{
    for (key_file *earlier = grid->inputs.items; earlier < grid->inputs.items + grid->inputs.count; earlier++) {
        if (strcmp(basename(earlier->path), basename(added->path)) != 0)
            continue;
        if (has_digests && earlier->digest == added->digest && earlier->type == added->type &&
            earlier->row_length == added->row_length) {
            note("%s holds the same keys as %s, so they run once", added->path, earlier->path);
            return true;
        }
        earlier->has_namesake = added->has_namesake = true;
    }
    return false;
}

/* The most keys that any case has, or if the offsets decide that, the most that --n takes. */
static size_t largest_count(const axes *grid)
{
    size_t most = grid->counts.count || grid->inputs.count ? 0 : (size_t)1 << 48;
    for (size_t i = 0; i < grid->counts.count; i++)
        most = GREATER(most, grid->counts.items[i]);
    for (size_t i = 0; !grid->counts.count && i < grid->inputs.count; i++)
        most = GREATER(most, grid->inputs.items[i].count);
    return most;
}

static void open_offsets_file(options *given)
{
    axes *grid = &given->grid;
    key_file *file = &grid->offsets;
    open_offsets(file, given->offsets);
    if (file->count < 2 && given->command != COMMAND_SORT)
        die(EXIT_BAD_INPUT, "%s holds no segment; give one offset more than there are segments", file->path);
    uint64_t *offsets = read_offsets(file, largest_count(grid));
    file->first_offset = offsets[0];
    file->last_offset = offsets[file->count - 1];
    file->digest = digest_bytes(0, offsets, file->count * sizeof *offsets);
    free(offsets);
    if (!grid->counts.count && !grid->inputs.count)
        APPEND(grid->counts, file->last_offset);
}

/* The rows of a file are its segments, unless an option gives others. To time rows of one key would tell nothing, so
 * there a column is one array. */
static void suit_to_command(key_file *file, const options *given)
{
    const bool is_sort = given->command == COMMAND_SORT;
    if (!is_sort && column_count(file->dtype))
        die(EXIT_BAD_INPUT,
            "%s holds complex or long double keys, which take several sorts; only sortbench sort does that, so give "
            "one part as floats, such as x.real.astype(float)",
            file->path);
    if (given->grid.segments.count || given->offsets || (!is_sort && file->row_length == 1)) {
        file->is_flattened = true;
        file->row_length = 0;
    }
    if (file->row_length > UINT32_MAX)
        die(EXIT_BAD_INPUT, "the rows of %s have 2^32 keys or more; save each to a file of its own", file->path);
    if (file->row_length == 1)
        note("the last axis of %s has length 1, so nothing moves; give --segments none to sort all its keys as one",
             file->path);
}

/* Keeps those that are cases of their own. */
static void drop_repeats(axes *grid, bool takes_digests)
{
    const size_t given = grid->inputs.count;
    grid->inputs.count = 0;
    for (size_t i = 0; i < given; i++) {
        key_file file = grid->inputs.items[i];
        file.digest = takes_digests ? digest_keys(&file) : 0;
        file.has_namesake = false;
        if (repeats_a_case(grid, &file, takes_digests))
            close(file.descriptor);
        else
            grid->inputs.items[grid->inputs.count++] = file;
    }
}

void open_input_files(options *given)
{
    axes *grid = &given->grid;
    for (size_t i = 0; i < given->inputs.count; i++) {
        key_file file;
        if (grid->types.count)
            open_key_file(&file, given->inputs.items[i], (gpusort_type)grid->types.items[0], TYPE_ASKED);
        else
            open_key_file(&file, given->inputs.items[i], GPUSORT_U32, TYPE_UNKNOWN);
        APPEND(grid->inputs, file);
    }
    drop_repeats(grid, false);
    if (given->offsets)
        open_offsets_file(given);
    for (size_t i = 0; i < grid->inputs.count; i++)
        suit_to_command(&grid->inputs.items[i], given);
}

void digest_input_files(axes *grid)
{
    drop_repeats(grid, true);
}
