/* sortbench gen: writes the input that bench would sort to a key file. */
#include "harness/commands/commands.h"
#include "harness/keyfiles/key_file.h"
#include "harness/measure/fixture.h"

int run_gen(const options *given)
{
    if (given->grid.counts.count == 0 && given->inputs.count == 0)
        die(EXIT_BAD_INPUT, "gen needs the number of keys, such as --n 2^20");
    grid_cell cell = {.spec = single_case(&given->grid)};
    gpu device;
    gpu_open(&device);
    require_memory(&device, &(cell_list){&cell, 1});
    output_file file;
    const size_t count = cell.spec.count;
    const key_file like = {.dtype = dtype_of_type(cell.spec.type), .shape = flat_shape(count), .count = count};
    open_array_output(&file, given->out, like.dtype);

    fixture input;
    fixture_open(&input, &device, &cell, first_seed(&given->grid));
    fixture_load(&input, first_seed(&given->grid));
    write_array(&file, &device, input.job.keys[0], &like);
    output_commit(&file);
    fixture_close(&input);
    device_close(&device.queue);
    return 0;
}
