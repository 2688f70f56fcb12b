/* One block plans the root from a sample. The sample only steers: whatever it gets wrong costs time, not the answer.
 *
 *   even     equal parts of the sample's range, and on a large input no count first
 *   uneven   a table that gives each digit the same share of the sample
 *   rough    skewed at every scale, so that partitioning would take many levels: hand over to onesweep */
#pragma once

#include "algorithms/block/scan.h"
#include "algorithms/hybrid/plan.h"

enum {
    CELLS_EACH = TABLE_CELLS / BLOCK_THREADS,
    TEXTURE_BITS = 4, /* the bits just below a cell's, which smooth keys use evenly */
    TEXTURES = 1 << TEXTURE_BITS,
};

typedef struct {
    alignas(16) uint32_t counts[TABLE_CELLS];
    uint32_t is_mixed[TABLE_CELLS]; /* the cell's samples differ */
    uint32_t members[TABLE_CELLS];  /* the fingerprint of one of them */
    uint32_t textures[TEXTURES];
} sample_tallies;

typedef struct {
    sample_tallies tallies;
    extremes_memory extremes;
    scan_memory scan;
} sample_memory;

DEVICE uint32_t sample_rows(uint32_t count)
{
    return count < SMALL_SAMPLE_BELOW ? GREATER(SAMPLE_ROWS / 4, 1) : SAMPLE_ROWS;
}

/* One key from each of as many equal stretches, at a scattered place so that periodic input does not alias. */
DEVICE uint32_t sample_position(uint32_t stretch, uint32_t samples, uint32_t count)
{
    const uint32_t step = UINT32_MAX / samples, once = (stretch + 1) * 0x9E3779B1U;
    return multiply_high(stretch * step + multiply_high((once ^ once >> 15) * 0x85EBCA6BU, step), count);
}

DEVICE void draw_sample(sort_key *codes, uint32_t rows, const sort_task *task)
{
    UNROLL
    for (uint32_t i = 0; i < SAMPLE_ROWS; i++) {
        const uint32_t at =
            sample_position(i * BLOCK_THREADS + thread_index(), rows * BLOCK_THREADS, (uint32_t)task->count);
        codes[i] = i < rows ? task->first.keys[at] : 0;
    }
    UNROLL
    for (uint32_t i = 0; i < SAMPLE_ROWS; i++)
        codes[i] = i < rows ? ranked_code(encode_key(codes[i], task->order), task->order) : codes[0];
}

/* Even keys reach about one gap between samples beyond the sample. Eight gaps leave one input in 1500 an outlier. */
DEVICE code_range with_margins(code_range range, uint32_t samples, sort_key greatest)
{
    const sort_key margin = (range.high - range.low) >> (bit_length(samples) - 4);
    const code_range wider = {range.low - LESSER(margin, range.low),
                              range.high + LESSER(margin, greatest - range.high)};
    return wider;
}

DEVICE uint32_t cell_of(sort_key code, const linear_map *map)
{
    return position_of(code, map) >> DIGIT_FRACTION;
}

DEVICE void count_cells(sample_memory *memory, const sort_key *codes, uint32_t rows, const linear_map *map)
{
    UNROLL
    for (uint32_t i = 0; i < SAMPLE_ROWS; i++)
        if (i < rows)
            atomic_add(&memory->tallies.counts[cell_of(codes[i], map)], 1);
    sync_block();
}

/* No cell may stand out, and no sixteenth of the range, which is half of a warp's cells. */
DEVICE bool is_even(const sample_memory *memory, uint32_t samples)
{
    uint32_t sum = 0, most = 0;
    UNROLL
    for (int i = 0; i < CELLS_EACH; i++) {
        sum += memory->tallies.counts[thread_index() * CELLS_EACH + i];
        most = GREATER(most, memory->tallies.counts[thread_index() * CELLS_EACH + i]);
    }
    const uint32_t both = warp_sum(lane_index() < WARP_LANES / 2 ? sum : sum << 16);
    const float fair = (float)samples / (2 * BLOCK_WARPS), in_sector = (float)half_of_word(both, lane_index() % 2);
    return !sync_block_any(fabsf(in_sector - fair) > leeway(fair, 4) || most > FULLEST_EVEN_CELL);
}

DEVICE uint32_t fingerprint(sort_key code)
{
    return (uint32_t)code + (uint32_t)((uint64_t)code >> 32) * 0x9E3779B1U;
}

/* Cells that hold one value only do not count: such a cell is finished as soon as it is isolated. */
DEVICE bool is_rough(sample_memory *memory, const sort_key *codes, uint32_t rows, const linear_map *map)
{
    const uint32_t bits = KEY_BITS - map->shift, above = bit_length(TABLE_CELLS - 1) + TEXTURE_BITS;
    sample_tallies *tallies = &memory->tallies;
    if (bits <= above)
        return false;
    UNROLL
    for (uint32_t i = 0; i < SAMPLE_ROWS; i++)
        atomic_max(&tallies->members[cell_of(codes[i], map)], fingerprint(codes[i]));
    sync_block();
    UNROLL
    for (uint32_t i = 0; i < SAMPLE_ROWS; i++)
        if (tallies->members[cell_of(codes[i], map)] != fingerprint(codes[i]))
            atomic_or(&tallies->is_mixed[cell_of(codes[i], map)], 1);
    sync_block();
    UNROLL
    for (uint32_t i = 0; i < SAMPLE_ROWS; i++)
        if (i < rows && tallies->is_mixed[cell_of(codes[i], map)])
            atomic_add(&tallies->textures[codes[i] >> (bits - above) & (TEXTURES - 1)], 1);
    sync_block();
    return warp_ballot(tallies->textures[lane_index() % TEXTURES] > rows * BLOCK_THREADS / ROUGH_SHARE) != 0;
}

/* A cell's digit goes by the middle of its samples, so a heavy cell gets a digit to itself. */
DEVICE void write_table(uint8_t *table, sample_memory *memory, uint32_t samples)
{
    const uint32_t *counts = &memory->tallies.counts[thread_index() * CELLS_EACH];
    uint32_t sum = 0;
    UNROLL
    for (int i = 0; i < CELLS_EACH; i++)
        sum += counts[i];
    uint32_t before = block_sum_before(&memory->scan, sum);
    uint64_t digits = 0;
    UNROLL
    for (int i = 0; i < CELLS_EACH; i++) {
        const uint32_t digit = (2 * before + counts[i]) * (DIGITS / 2) >> (bit_length(samples) - 1);
        digits |= (uint64_t)LESSER(digit, (uint32_t)DIGITS - 1) << 8 * i;
        before += counts[i];
    }
    static_assert(CELLS_EACH == sizeof digits, "a thread's digits fill one store");
    ((uint64_t *)table)[thread_index()] = digits;
}

DEVICE parent plan_root(const hybrid_args *args, code_range range, bool even)
{
    const uint32_t count = (uint32_t)args->task.count;
    const bucket keys = raw_keys(range, 0, count);
    if (!even) {
        parent root = counted_parent(keys, DIGITS);
        root.map = map_over(range.low, range.high, TABLE_CELLS, DIGIT_FRACTION);
        return root;
    }
    const uint32_t for_narrow =
        pays_to_narrow(args, &keys) ? (uint32_t)((range.high - range.low) / NARROW_CODES / DIGITS) + 1 : 0;
    parent root = counted_parent(keys, GREATER(root_parts_for(count, args->leaf_target), for_narrow));
    /* The first room starts where the end of the buffer will fall between two rooms. */
    const uint32_t room = root_room_for(count, root.parts), end = last_line_end(count);
    if (end % room + root.parts * room <= end + args->second_spare_keys &&
        root.map.span / LEAST_GUESSED_WIDTH >= root.parts) {
        guess_rooms(&root, end % room, room);
        root.spare_from = end;
    }
    return root;
}

DEVICE void sample_and_plan(sample_memory *memory, const hybrid_args *args)
{
    const uint32_t count = (uint32_t)args->task.count;
    const uint32_t rows = sample_rows(count), samples = rows * BLOCK_THREADS;
    sort_key codes[SAMPLE_ROWS];
    draw_sample(codes, rows, &args->task);
    clear_quads(&memory->tallies, sizeof memory->tallies);
    code_range own = empty_range();
    UNROLL
    for (uint32_t i = 0; i < SAMPLE_ROWS; i++)
        own = widened(own, codes[i], codes[i]);
    const code_range range = with_margins(block_extremes(&memory->extremes, own), samples, args->task.order.mask);
    const linear_map cells = map_over(range.low, range.high, TABLE_CELLS, DIGIT_FRACTION);
    count_cells(memory, codes, rows, &cells);
    const bool even = is_even(memory, samples), rough = !even && is_rough(memory, codes, rows, &cells);
    if (!even)
        write_table(args->plan->table, memory, samples);

    const level_sizes none = {0, 0, 0, 0, 0, 0}, root_level = {1, tiles_in(count), 0, 0, 0, 0};
    if (thread_index() <= MOST_LEVELS)
        args->plan->levels[thread_index()] = thread_index() == 0 && !rough ? root_level : none;
    if (thread_index() == 0) {
        *parent_at(args, 0, 0) = plan_root(args, range, even);
        parent_at(args, 0, 0)->cursors = cursors_for(args, 0, 0);
        args->plan->uses_table = !even;
        args->plan->hands_over = rough;
    }
}
