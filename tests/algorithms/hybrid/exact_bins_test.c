/* Keys alone are not compared if each value has a bin of its own. This has the library's number of bins, which unlike
 * that of the small tiles is no power of two, so that the division by it is rounded. */
#define SHAPED_SORT hybrid
#define KEY_BITS 32
#define VALUE_BITS 0
#define NEEDS_STABLE 0
#define VARIANT_SUFFIX 32_keys
#include "algorithms/hybrid/sort_on_chip.h"

#include <criterion/criterion.h>

static uint32_t sorted[LEAF_KEYS];

KERNEL(sort_falling_keys, BLOCK_THREADS, 1, uint32_t, leaf_memory)
{
    const block_rows rows = rows_of(args, LEAF_GROUP);
    bin_items items = {{0}, {0}};
    FOR_LEAF_ROWS (i, &rows)
        items.keys[i] = args - 1 - clamped_slot(&rows, i);
    sort_on_chip(shared, &items, &rows, empty_range(), 0, 0);
    for (uint32_t slot = thread_index(); slot < args; slot += BLOCK_THREADS)
        sorted[slot] = shared->keys[slot];
}

Test(exact_bins, about_as_many_values_as_bins_are_sorted_however_the_division_rounds)
{
    for (uint64_t seed = 0; seed < 24; seed++)
        for (uint32_t count = BINS - 2; count <= BINS + 1; count++) {
            emulator_set_schedule((emulator_schedule){.seed = seed});
            device_queue queue = {NULL, 0};
            launch_sort_falling_keys(&queue, grid_of(1, GRID_EXACT), count);
            for (uint32_t slot = 0; slot < count; slot++)
                cr_assert_eq(sorted[slot], slot, "%u keys, seed %u", count, (unsigned)seed);
        }
}
