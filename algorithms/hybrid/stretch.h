/* Loads a piece that lies in one stretch of raw arrays into registers. Padding repeats its last item. `items` and
 * `group` are constants, as for FOR_GROUPED_ROWS. */
#pragma once

#include "algorithms/hybrid/level.h"

DEVICE uint32_t clamped_slot(const block_rows *rows, int i)
{
    return LESSER(slot_of(rows, i), rows->size - 1);
}

DEVICE void load_stretch_keys(sort_key *keys, job_arrays from, const block_rows *rows, int items, int group)
{
    if (from.key_bytes == sizeof(sort_key) && !rows->padded) {
        FOR_GROUPED_ROWS (i, rows, items, group)
            keys[i] = ((const sort_key *)from.keys + rows->slot)[i * WARP_LANES];
        return;
    }
    WITH_KEY_BYTES (bytes, from) {
        FOR_GROUPED_ROWS (i, rows, items, group)
            keys[i] = load_key(from.keys, bytes, clamped_slot(rows, i));
    }
}

DEVICE void load_stretch_values(sort_value *values, job_arrays from, const block_rows *rows, int items, int group)
{
    if (VALUE_BITS == 32 && is_numbered(from)) {
        FOR_GROUPED_ROWS (i, rows, items, group)
            values[i] = from.first_number + slot_of(rows, i);
    } else if (from.value_bytes == sizeof(sort_value) && !rows->padded) {
        FOR_GROUPED_ROWS (i, rows, items, group)
            values[i] = ((const sort_value *)from.values + rows->slot)[i * WARP_LANES];
    } else {
        FOR_GROUPED_ROWS (i, rows, items, group)
            values[i] = load_value(from.values, from.value_bytes, clamped_slot(rows, i));
    }
}
