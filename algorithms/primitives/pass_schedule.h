/* Which digit positions of an LSD sort get a pass, and which arrays each pass reads and writes.
 *
 * Every pass moves the keys to the other buffer, and the job alone must decide where they end. A position on which all
 * keys agree needs no pass, but only the device knows of it. So the passes are counted back from the output:
 *
 *     passes left       4        3         2        1
 *     reads             home     other     home     other
 *     writes            other    home      other    the output, which lies in home
 *
 * A kept input takes the place of whichever the first pass would read. Any other input lies in one of the two. If it
 * was copied, the passes may start from either; if not, positions are skipped only in pairs. */
#pragma once

#include "algorithms/primitives/histogram.h"
#include "algorithms/primitives/scatter.h"

typedef struct {
    job_arrays home, other; /* keys of the job's width, and sort_values */
    uint32_t positions;
    bool keeps_input;
    bool copies_input; /* to the second buffer, since all passes from the first would end in the wrong one */
} pass_schedule;

static inline uint32_t positions_of(const gpusort_job *job)
{
    return digit_positions(job->skip_low_bits, job_end_bit(job));
}

/* The buffer that the job asks for, or else the one that needs no copy. */
static inline int result_of_passes(const gpusort_job *job)
{
    return job_result(job, (int)positions_of(job) % 2);
}

/* The job's buffers of that index, with scratch for any array that it lacks and that some pass uses. */
static inline job_arrays take_buffer(const gpusort_job *job, int index, scratch_arena *arena)
{
    const bool is_home = index == result_of_passes(job), lies_between_passes = positions_of(job) > 1U + is_home;
    const bool may_hold_input = !job->input_keys;
    job_arrays buffer = {(char *)job->keys[index], (char *)job->values[index], gpusort_key_bytes(job->type),
                         VALUE_BITS / 8, 0};
    if (!buffer.keys && (lies_between_passes || may_hold_input))
        buffer.keys = (char *)arena_take(arena, job->count * buffer.key_bytes);
    if (is_home && job->index_bytes)
        buffer.values = (char *)job->indices;
    else if (!buffer.values && (lies_between_passes || (may_hold_input && job->value_bytes)))
        buffer.values = (char *)arena_take(arena, job->count * buffer.value_bytes);
    return buffer;
}

static inline pass_schedule schedule_of(const gpusort_job *job, scratch_arena *arena)
{
    const int result = result_of_passes(job);
    pass_schedule schedule;
    schedule.home = take_buffer(job, result, arena);
    schedule.other = take_buffer(job, !result, arena);
    schedule.positions = positions_of(job);
    schedule.keeps_input = job->input_keys != NULL;
    schedule.copies_input = !schedule.keeps_input && (int)schedule.positions % 2 != result;
    return schedule;
}

HOST_DEVICE job_arrays buffer_read_with(const pass_schedule *schedule, uint32_t passes_left)
{
    return passes_left % 2 ? schedule->other : schedule->home;
}

HOST_DEVICE uint32_t all_positions(const pass_schedule *schedule)
{
    return (1U << schedule->positions) - 1;
}

DEVICE uint32_t passes_before(uint32_t sorted_positions, uint32_t position)
{
    return count_ones(sorted_positions & ((1U << position) - 1));
}

/* The compiler loses sight of where a chosen array lies, and would use slower instructions that serve any memory. */
DEVICE job_arrays in_global_memory(job_arrays arrays)
{
    arrays.keys = (char *)opaque_pointer(arrays.keys);
    arrays.values = (char *)opaque_pointer(arrays.values);
    return arrays;
}

/* The pass on one of the `sorted_positions`, which has a bit for each. */
DEVICE radix_pass scheduled_pass(const sort_task *task, const pass_schedule *schedule, uint32_t sorted_positions,
                                 uint32_t position)
{
    const uint32_t done = passes_before(sorted_positions, position), left = count_ones(sorted_positions) - done;
    const bool reads_kept = done == 0 && schedule->keeps_input;
    radix_pass pass = {in_global_memory(reads_kept ? task->input : buffer_read_with(schedule, left)),
                       in_global_memory(left == 1 ? task->output : buffer_read_with(schedule, left - 1)),
                       rule_for_position(task->order, task->begin_bit, task->end_bit, position),
                       done == 0,
                       left == 1,
                       task->count > WIDE_COUNT};
    pass.from.key_bytes = task->input.key_bytes;
    pass.from.value_bytes = done == 0 ? task->input.value_bytes : VALUE_BITS / 8;
    pass.from.first_number = 0;
    return pass;
}

/* For a sort that skips no position, and so has no kernel before its first pass to make the copy. */
static inline void enqueue_input_copy(device_queue *queue, const sort_task *task, const pass_schedule *schedule)
{
    const job_arrays copy = buffer_read_with(schedule, schedule->positions);
    const size_t count = schedule->copies_input ? task->count : 0;
    device_copy(queue, copy.keys, task->input.keys, count * task->input.key_bytes);
    device_copy(queue, copy.values, task->input.values, count * task->input.value_bytes);
}

/* The rest is for a sort that has the histograms of all positions before its first pass. */

/* Loads a tile's keys, and makes its part of any copy. */
DEVICE void load_input_tile(sort_key *keys, const sort_task *task, const pass_schedule *schedule, tile_span tile)
{
    const job_arrays from = job_arrays_from(task->input, tile.first);
    load_keys(keys, from, tile.size, from_radix_key(0, task->order));
    if (!schedule->copies_input)
        return;
    const job_arrays copy =
        job_arrays_from(in_global_memory(buffer_read_with(schedule, schedule->positions)), tile.first);
    store_keys(copy, keys, tile.size);
    if (HAS_VALUES && from.value_bytes) {
        sort_value values[TILE_ITEMS];
        load_values(values, from, tile.size);
        store_values((sort_value *)copy.values, values, tile.size);
    }
}

/* The set of positions that get a pass, one bit each. `constant` is shared memory. Holds barriers. */
DEVICE uint32_t positions_to_sort(const sort_task *task, const pass_schedule *schedule, const uint64_t *histograms,
                                  size_t count, uint32_t *constant)
{
    if (thread_index() == 0)
        *constant = 0;
    sync_block();
    uint32_t own = 0;
    UNROLL
    for (uint32_t position = 0; position < DIGIT_POSITIONS; position++) {
        FOR_OWN_DIGITS (i)
            own |= (uint32_t)(position < schedule->positions && histograms[position * DIGITS + own_digit(i)] == count)
                   << position;
    }
    if (own)
        atomic_or(constant, own);
    sync_block();
    uint32_t skipped = *constant;
    /* Only a pass reads a kept input, or writes indices. */
    if (skipped == all_positions(schedule) && (schedule->keeps_input || is_numbered(task->input)))
        skipped &= skipped - 1;
    if (!schedule->keeps_input && !schedule->copies_input && count_ones(skipped) % 2)
        skipped &= skipped - 1;
    return all_positions(schedule) & ~skipped;
}
