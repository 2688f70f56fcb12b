/* Plans a parent: one block samples it, chooses its buckets, and cuts it into tiles. */
#pragma once

#include "algorithms/hybrid/sample.h"

typedef struct {
    piece_source from;
    key_order order;
    level_tables tables; /* to fill */
    uint32_t seed;
} plan_args;

enum { SCANNED_EACH = TUNED(8, 1), SCANNED_RUNS = SCANNED_EACH * BLOCK_THREADS };

typedef union {
    leaf_memory sort;
    struct {
        uint32_t sources[LEAF_KEYS];                              /* of the samples */
        uint32_t lengths[SCANNED_RUNS], run_begins[SCANNED_RUNS]; /* within the parent */
        uint16_t run_starts[SCANNED_RUNS];
        scan_memory scan;
    } runs;
} plan_memory;

/* A parent of one bucket. Its tables start where they cannot meet another's, if `number` rises from parent to parent:
 * a parent has at most one tile more than its keys fill. */
DEVICE parent new_parent(bucket keys, uint32_t number, uint32_t first_bucket, uint32_t tile_keys)
{
    const parent made = {keys,
                         1,
                         0,
                         map_over(0, KEY_MAX, 1, 0),
                         first_bucket,
                         (keys.start / tile_keys + number) * (MOST_BUCKETS + 1),
                         (keys.size + tile_keys - 1) / tile_keys};
    return made;
}

DEVICE void write_parent(const level_tables *tables, uint32_t index, const parent *made)
{
    if (thread_index() == 0)
        tables->parents[index] = *made;
    for (uint32_t i = thread_index(); i < made->buckets; i += BLOCK_THREADS)
        tables->offsets[made->first_bucket + i] = 0;
}

/* Samples a parent that lies in one stretch of raw keys. */
DEVICE void sample_stretch(parent *made, plan_memory *memory, const plan_args *args, sample_plan plan)
{
    const block_rows rows = rows_of(plan.samples, LEAF_GROUP);
    const job_arrays from = job_arrays_from(args->from.arrays, made->keys.start);
    bin_items items = {{0}, {0}};
    WITH_KEY_BYTES (bytes, from) {
        FOR_LEAF_ROWS (i, &rows)
            items.keys[i] = load_key(from.keys, bytes,
                                     sample_position(clamped_slot(&rows, i), rows.size, made->keys.size, args->seed));
    }
    to_radix_keys(items.keys, RUN_KEYS, true, args->order);
    choose_buckets(made, &memory->sort, &items, &rows, plan, args->order, &args->tables.splitters[made->first_bucket]);
}

/* Lays a batch of runs end to end from `begin` on, and returns where the last one ends. Ends in a barrier. */
DEVICE uint32_t scan_runs(plan_memory *memory, const piece_source *from, const piece *keys, uint32_t first_run,
                          uint32_t begin)
{
    run_span spans[SCANNED_EACH];
    UNROLL
    for (uint32_t i = 0; i < SCANNED_EACH; i++)
        spans[i] = load_run(from, keys, first_run + i * BLOCK_THREADS + thread_index());
    sync_block();
    UNROLL
    for (uint32_t i = 0; i < SCANNED_EACH; i++) {
        memory->runs.lengths[i * BLOCK_THREADS + thread_index()] = spans[i].end - spans[i].start;
        memory->runs.run_starts[i * BLOCK_THREADS + thread_index()] = (uint16_t)spans[i].start;
    }
    sync_block();
    uint32_t lengths[SCANNED_EACH], sum = 0;
    UNROLL
    for (uint32_t i = 0; i < SCANNED_EACH; i++)
        sum += lengths[i] = memory->runs.lengths[thread_index() * SCANNED_EACH + i];
    uint32_t next = begin + block_exclusive_scan(&memory->runs.scan, sum);
    UNROLL
    for (uint32_t i = 0; i < SCANNED_EACH; i++) {
        memory->runs.run_begins[thread_index() * SCANNED_EACH + i] = next;
        next += lengths[i];
    }
    const uint32_t end = begin + scan_total(&memory->runs.scan);
    sync_block();
    return end;
}

/* The run of the batch that holds the parent's key at `position`. */
DEVICE uint32_t find_run(const plan_memory *memory, uint32_t position)
{
    uint32_t run = 0;
    UNROLL
    for (uint32_t step = SCANNED_RUNS / 2; step > 0; step /= 2)
        run += memory->runs.run_begins[run + step] <= position ? step : 0;
    return run;
}

/* Walks along a parent's runs, to list its tiles and find where its samples lie. Ends in a barrier. */
DEVICE void cut_and_locate(plan_memory *memory, const plan_args *args, const piece *keys, uint32_t index,
                           tile_work *tiles, uint32_t samples)
{
    enum { BATCH = 4 };
    const uint32_t tile_keys = args->tables.tile_keys;
    const float samples_per_key = (float)samples / (float)keys->size;
    NO_UNROLL
    for (uint32_t first_run = 0, begin = 0, end; begin < keys->size; first_run += SCANNED_RUNS, begin = end) {
        end = scan_runs(memory, &args->from, keys, first_run, begin);
        for (uint32_t i = (begin + tile_keys - 1) / tile_keys + thread_index(); i * tile_keys < end;
             i += BLOCK_THREADS) {
            const uint32_t position = i * tile_keys, found = find_run(memory, position), run = first_run + found;
            const tile_work made = {{keys->run_starts + run, keys->run_ends + run, keys->runs - run,
                                     keys->source + run * args->from.tile_keys,
                                     position - memory->runs.run_begins[found],
                                     LESSER(keys->size - position, tile_keys), keys->target + position},
                                    index};
            tiles[i] = made;
        }
        const uint32_t last = LESSER((uint32_t)((float)end * samples_per_key) + 2, samples);
        NO_UNROLL
        for (uint32_t first = GREATER((uint32_t)((float)begin * samples_per_key), 2) - 2; first < last;
             first += BATCH * BLOCK_THREADS) {
            uint32_t sources[BATCH], positions[BATCH];
            UNROLL
            for (uint32_t i = 0; i < BATCH; i++) {
                positions[i] = sample_position(first + i * BLOCK_THREADS + thread_index(), samples, keys->size,
                                               args->seed + index);
                const uint32_t run = find_run(memory, positions[i]);
                sources[i] = keys->source + (first_run + run) * args->from.tile_keys + memory->runs.run_starts[run] +
                             positions[i] - memory->runs.run_begins[run];
            }
            UNROLL
            for (uint32_t i = 0; i < BATCH; i++)
                if (first + i * BLOCK_THREADS + thread_index() < samples && begin <= positions[i] && positions[i] < end)
                    memory->runs.sources[first + i * BLOCK_THREADS + thread_index()] = sources[i];
        }
    }
    sync_block();
}

/* Makes a parent of one of the root's buckets. Its tiles are listed in order, so that neighbouring runs are read at
 * about the same time. The list has a gap of at most one tile behind each parent, which an empty tile fills. */
DEVICE parent plan_child(plan_memory *memory, const plan_args *args, const level_tables *above, uint32_t index,
                         tile_work *all_tiles)
{
    parent known = above->parents[0];
    known.first_bucket = 0, known.buckets = grid_blocks(); /* as they are, but the next loads need not wait for them */
    const parent *root = &known;
    const uint32_t start = bucket_offset(above, root, index), end = bucket_offset(above, root, index + 1);
    const uint32_t tile_keys = args->tables.tile_keys;
    const bucket keys = {bounds_of_buckets(root, above->splitters, index, index + 1), start, end - start};
    const piece runs = piece_of_buckets(root, index, index + 1, start, keys.size);
    parent made = new_parent(keys, index, index * MOST_BUCKETS, tile_keys);

    const bool moves = !fixes_every_bit(keys.bounds, args->order);
    tile_work *tiles = &all_tiles[start / tile_keys + index];
    for (uint32_t i = (moves ? made.tiles : 0) + thread_index(); i <= end / tile_keys - start / tile_keys;
         i += BLOCK_THREADS)
        tiles[i].keys.size = 0;
    sample_plan plan = plan_sample(keys.size, root->keys.size, LEAST_BUCKETS);
    if (keys.size <= LEAF_KEYS || holds_one_value(keys.bounds))
        plan.samples = 0;
    if (moves)
        cut_and_locate(memory, args, &runs, index, tiles, plan.samples);
    if (plan.samples) {
        const block_rows rows = rows_of(plan.samples, LEAF_GROUP);
        bin_items items = {{0}, {0}};
        FOR_LEAF_ROWS (i, &rows)
            items.keys[i] = partitioned_arrays(&args->from).keys[memory->runs.sources[clamped_slot(&rows, i)]];
        choose_buckets(&made, &memory->sort, &items, &rows, plan, args->order,
                       &args->tables.splitters[made.first_bucket]);
    }
    write_parent(&args->tables, index, &made);
    return made;
}
