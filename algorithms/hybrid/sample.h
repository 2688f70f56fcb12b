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
    SECTORS = 16,     /* of the range, whose shares tell even from uneven */
    TEXTURE_BITS = 4, /* the bits just below a cell's, which smooth keys use evenly */
    TEXTURES = 1 << TEXTURE_BITS,
};

typedef struct {
    alignas(16) uint32_t counts[TABLE_CELLS];
    uint32_t is_mixed[TABLE_CELLS]; /* the cell's samples differ */
    uint32_t sectors[SECTORS], textures[TEXTURES];
} sample_tallies;

typedef struct {
    sample_tallies tallies;
    sort_key members[TABLE_CELLS]; /* any one sample of each cell */
    extremes_memory extremes;
    scan_memory scan;
} sample_memory;

/* One key from each of as many equal stretches, at a scattered place so that periodic input does not alias. */
DEVICE void draw_sample(sort_key *codes, uint32_t rows, const sort_task *task)
{
    const uint32_t count = (uint32_t)task->count, step = UINT32_MAX / (rows * BLOCK_THREADS);
    UNROLL
    for (uint32_t i = 0; i < SAMPLE_ROWS; i++) {
        const uint32_t stretch = i * BLOCK_THREADS + thread_index(), once = (stretch + 1) * 0x9E3779B1U;
        const uint32_t jitter = multiply_high((once ^ once >> 15) * 0x85EBCA6BU, step);
        codes[i] = i < rows ? task->first.keys[multiply_high(stretch * step + jitter, count)] : 0;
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

/* Cells that hold one value only do not count towards the texture: such a cell is finished as soon as it is isolated.
 */
DEVICE void tally_sample(sample_memory *memory, const sort_key *codes, uint32_t rows, code_range range)
{
    const linear_map map = map_over(range.low, range.high, TABLE_CELLS, DIGIT_FRACTION);
    const uint32_t below_cell =
        KEY_BITS - map.shift - LESSER(KEY_BITS - map.shift, bit_length(TABLE_CELLS) + TEXTURE_BITS - 1);
    sample_tallies *tallies = &memory->tallies;
    uint32_t cells[SAMPLE_ROWS];
    UNROLL
    for (uint32_t i = 0; i < SAMPLE_ROWS; i++) {
        cells[i] = position_of(codes[i], &map) >> DIGIT_FRACTION;
        if (i < rows && atomic_add(&tallies->counts[cells[i]], 1) == 0)
            memory->members[cells[i]] = codes[i];
    }
    sync_block();
    UNROLL
    for (uint32_t i = 0; i < SAMPLE_ROWS; i++)
        if (i < rows && memory->members[cells[i]] != codes[i])
            atomic_or(&tallies->is_mixed[cells[i]], 1);
    sync_block();
    UNROLL
    for (uint32_t i = 0; i < SAMPLE_ROWS; i++) {
        if (i < rows)
            atomic_add(&tallies->sectors[cells[i] / (TABLE_CELLS / SECTORS)], 1);
        if (i < rows && below_cell > 0 && tallies->is_mixed[cells[i]])
            atomic_add(&tallies->textures[codes[i] >> below_cell & (TEXTURES - 1)], 1);
    }
    sync_block();
}

/* A cell's digit goes by the middle of its samples, so a heavy cell gets a digit to itself. Returns the most samples in
 * any of this thread's cells. */
DEVICE uint32_t write_table(uint8_t *table, sample_memory *memory, uint32_t samples)
{
    const uint32_t *counts = &memory->tallies.counts[thread_index() * CELLS_EACH];
    uint32_t sum = 0, most = 0;
    UNROLL
    for (int i = 0; i < CELLS_EACH; i++) {
        sum += counts[i];
        most = GREATER(most, counts[i]);
    }
    uint32_t before = block_scan(&memory->scan, sum).before;
    uint64_t digits = 0;
    UNROLL
    for (int i = 0; i < CELLS_EACH; i++) {
        const uint32_t digit = (2 * before + counts[i]) * (DIGITS / 2) >> (bit_length(samples) - 1);
        digits |= (uint64_t)LESSER(digit, (uint32_t)DIGITS - 1) << 8 * i;
        before += counts[i];
    }
    static_assert(CELLS_EACH == sizeof digits, "a thread's digits fill one store");
    ((uint64_t *)table)[thread_index()] = digits;
    return most;
}

DEVICE parent plan_root(const hybrid_args *args, code_range range, bool even)
{
    const uint32_t count = (uint32_t)args->task.count;
    const bucket keys = {range, 0, 0, count, 0, true};
    if (!even) {
        parent root = counted_parent(keys, DIGITS);
        root.map = map_over(range.low, range.high, TABLE_CELLS, DIGIT_FRACTION);
        return root;
    }
    parent root = counted_parent(keys, root_parts_for(count, args->leaf_target));
    /* The first room starts where the end of the buffer will fall between two rooms. */
    const uint32_t room = root_room_for(count, root.parts);
    if (args->second_spare_keys && root.map.span / LEAST_GUESSED_WIDTH >= root.parts)
        guess_rooms(&root, count % room, room);
    return root;
}

DEVICE void sample_and_plan(sample_memory *memory, const hybrid_args *args)
{
    const uint32_t count = (uint32_t)args->task.count;
    const uint32_t rows = count < SMALL_SAMPLE_BELOW ? GREATER(SAMPLE_ROWS / 4, 1) : SAMPLE_ROWS,
                   samples = rows * BLOCK_THREADS;
    sort_key codes[SAMPLE_ROWS];
    draw_sample(codes, rows, &args->task);
    clear_quads(&memory->tallies, sizeof memory->tallies);
    code_range own = empty_range();
    UNROLL
    for (uint32_t i = 0; i < SAMPLE_ROWS; i++)
        own = widened(own, codes[i], codes[i]);
    const code_range range = with_margins(block_extremes(&memory->extremes, own), samples, args->task.order.mask);
    tally_sample(memory, codes, rows, range);

    const uint32_t fullest_cell = write_table(args->plan->table, memory, samples);
    const float fair = (float)samples / SECTORS, in_sector = (float)memory->tallies.sectors[thread_index() % SECTORS];
    const bool even = !sync_block_any(fabsf(in_sector - fair) > leeway(fair, 4) || fullest_cell > FULLEST_EVEN_CELL);
    const bool rough = sync_block_any(memory->tallies.textures[thread_index() % TEXTURES] > samples / ROUGH_SHARE);

    const level_sizes none = {0, 0, 0, 0}, root_level = {1, tiles_in(count), 0, 0};
    if (thread_index() <= MOST_LEVELS)
        args->plan->levels[thread_index()] = thread_index() == 0 && (even || !rough) ? root_level : none;
    if (thread_index() == 0) {
        *parent_at(args, 0, 0) = plan_root(args, range, even);
        args->plan->uses_table = !even;
        args->plan->hands_over = !even && rough;
    }
}
