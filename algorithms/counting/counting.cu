/* A counting sort of whole 8- and 16-bit keys alone. Equal keys cannot be told apart, so none is moved: the output is
 * written afresh from the counts. That reads and writes each key once, and may do so in place.
 *
 *   1. Histograms. Each group of blocks counts a stretch of the keys.
 *   2. Prefix sum. Their counts are added up and scanned, which gives each possible key its bin in the output.
 *   3. Fill. Warps write the bins, piece by piece.
 *
 * One cooperative launch takes all three. It is compiled once, for either width. */
#define KEY_BITS 32
#define VALUE_BITS 0
#define NEEDS_STABLE 0
#define VARIANT_SUFFIX 32_keys
#define SHAPED_SORT counting
/* One block fills an SM, since each further one is another histogram to add up. It has no tiles or digits. */
#define SHAPE_counting_32_keys 1024, 1, 8
#include "algorithms/counting/pieces.h"
#include "algorithms/item_count.h"
#include "device/grid_sync.h"

typedef struct {
    uint8_t *input, *output;
    item_count count;
    bin_table table;
    /* For NaNs that tie: an array of keys that is not the output, and how many each block has put there. */
    uint16_t *spare;
    uint64_t *nan_counts;
} counting_args;

typedef union {
    counter_memory counters;
    bin_memory bins;
} counting_memory;

DEVICE void sync_all_blocks(void)
{
    if (grid_blocks() > 1)
        sync_grid();
    else
        sync_block();
}

/* One of `parts` stretches of about equal length. They start on cache lines, if the array does. */
typedef struct {
    size_t first, size;
} key_stretch;

DEVICE key_stretch stretch_of(size_t count, uint32_t part, uint32_t parts)
{
    enum { UNIT = 128 };
    const size_t each = round_up(divide_up(count, parts), UNIT), first = LESSER(part * each, count);
    const key_stretch stretch = {first, LESSER(count - first, each)};
    return stretch;
}

DEVICE void write_histograms(counter_memory *memory, const counting_args *args, size_t count, uint32_t key_bytes)
{
    const bin_table *table = &args->table;
    const uint32_t each = blocks_per_group(key_bytes);
    for (uint32_t part = block_index(); part < table->groups * each; part += grid_blocks()) {
        const key_stretch keys = stretch_of(count, part / each, table->groups);
        write_histogram(table->histograms + part / each * bin_count(table), memory,
                        args->input + keys.first * key_bytes, keys.size * key_bytes, key_bytes, part % each);
    }
}

/* NaNs that tie must stay in input order, which their counts do not hold unless all have the same bits. */
DEVICE bool has_unlike_nans(const bin_memory *memory, const bin_table *table)
{
    const uint32_t first_bin = table->order.first_nan >> bits_below_bin(table);
    const size_t start = bin_start(memory, table, first_bin);
    const size_t end = bin_start(memory, table, first_bin + (table->order.nan_span >> bits_below_bin(table)));
    return end - start > 1 && bin_start(memory, table, bin_at(memory, table, start) + 1) < end;
}

/* Each block sets aside the NaNs of a stretch. Once all have, the input is free, and they join them in the output. */
DEVICE void move_nans(bin_memory *memory, const counting_args *args, size_t count)
{
    const key_order order = args->table.order;
    const key_stretch keys = stretch_of(count, block_index(), grid_blocks());
    const key_array aside = {args->spare + keys.first, sizeof *args->spare};
    const key_array input = {(uint16_t *)args->input + keys.first, sizeof *args->spare};
    const size_t own = separate_nans(aside, input, keys.size, order, memory->scan.warp_sums, BLOCK_WARPS);
    if (thread_index() == 0)
        args->nan_counts[block_index()] = own;
    sync_all_blocks();

    const uint32_t block = (uint32_t)from_nan_end(thread_index(), grid_blocks(), order);
    const uint64_t nearer =
        block_exclusive_scan_64(&memory->scan, thread_index() < grid_blocks() ? args->nan_counts[block] : 0);
    if (block == block_index())
        memory->slice_sums[0] = nearer;
    sync_block();
    for (size_t i = thread_index(); i < own; i += BLOCK_THREADS)
        ((uint16_t *)args->output)[from_nan_end(memory->slice_sums[0] + i, count, order)] =
            args->spare[keys.first + from_nan_end(i, keys.size, order)];
}

KERNEL(counting_sort, BLOCK_THREADS, 1, counting_args, counting_memory)
{
    const bin_table *table = &args.table;
    const size_t count = load_count(args.count);

    /* Histograms. */
    if (table->key_bytes == 1)
        write_histograms(&shared->counters, &args, count, 1);
    else
        write_histograms(&shared->counters, &args, count, 2);
    sync_all_blocks();

    /* Prefix sum. */
    for (uint32_t chunk = block_index(); chunk < bin_count(table) >> chunk_bits(table); chunk += grid_blocks())
        scan_chunk(&shared->bins, table, chunk);
    sync_all_blocks();
    find_chunk_starts(&shared->bins, table);

    /* Fill. */
    const bool moves_nans = table->order.ties_nans && has_unlike_nans(&shared->bins, table);
    if (moves_nans)
        move_nans(&shared->bins, &args, count);
    write_pieces(&shared->bins, table, args.output, count, moves_nans);
}

/* With at most `blocks` blocks at once. A group counts in 32 bits. */
static uint32_t groups_for(const gpusort_job *job, size_t blocks)
{
    const uint32_t key_bytes = gpusort_key_bytes(job->type);
    const size_t worthwhile = divide_up(job->count, key_bytes == 1 ? GROUP_KEYS_8 : GROUP_KEYS_16);
    const size_t at_once = LESSER(worthwhile, blocks / blocks_per_group(key_bytes));
    return (uint32_t)GREATER(at_once, divide_up(job->count, INT32_MAX));
}

static counting_args lay_out(const gpusort_job *job, scratch_arena *arena)
{
    const int result = job_result(job, 0);
    counting_args args = {
        (uint8_t *)input_of(job).keys,
        (uint8_t *)job->keys[result],
        count_of(job),
        {order_of(job), gpusort_key_bytes(job->type), groups_for(job, MOST_COUNTING_BLOCKS), NULL, NULL},
        (uint16_t *)job->keys[!result],
        NULL};
    args.table.histograms = ARENA_ARRAY(arena, uint32_t, (size_t)args.table.groups * bin_count(&args.table));
    args.table.ends = ARENA_ARRAY(arena, uint64_t, bin_count(&args.table));
    args.nan_counts = ARENA_ARRAY(arena, uint64_t, MOST_COUNTING_BLOCKS);
    if (job_ties_nans(job) && !args.spare)
        args.spare = ARENA_ARRAY(arena, uint16_t, job->count);
    return args;
}

DEFINE_SCRATCH_BYTES(lay_out)

static int sort(const gpusort_job *job, int *result)
{
    scratch_arena arena = arena_of(job);
    counting_args args = lay_out(job, &arena);
    device_queue queue = {job->stream, 0};
    const size_t sms = device_multiprocessors(&queue), blocks = LESSER(sms, (size_t)MOST_COUNTING_BLOCKS);
    args.table.groups = groups_for(job, blocks);
    /* However few the keys, 65536 bins are work for every SM. */
    const size_t busy = args.table.key_bytes == 1 ? LESSER(args.table.groups, blocks) : blocks;
    launch_counting_sort(&queue, grid_of(busy, GRID_COOPERATIVE), args);
    *result = job_result(job, 0);
    return queue.error;
}

DEFINE_PATH("counting sort")
DEFINE_SORT(counting, scratch_bytes, sort, path, GROUP_KEYS_8, GROUP_KEYS_16);
