/* Sorts short segments, a few neighbours in each warp. It lines them up from the longest to the shortest. In each round
 * it stages as many as fit at the first one's size, sorts them side by side, and writes them out. */
#pragma once

#include "algorithms/primitives/nan_order.h"
#include "algorithms/segmented/warp_sort.h"

typedef struct {
    short_warp_memory of_warp[BLOCK_WARPS];
} short_memory;

/* The warp has 32 * 2^register_bits slots, and each segment 2^segment_bits of them. */
typedef struct {
    const segment *segments;
    int segment_bits, register_bits;
} short_round;

/* What a lane does in one row of slots. */
typedef struct {
    uint32_t index; /* in its segment */
    uint32_t first; /* of that segment in the arrays */
    bool is_key;    /* else it is padding */
} slot_place;

DEVICE uint32_t slot_in_row(uint32_t row)
{
    return row * WARP_LANES + lane_index();
}

DEVICE slot_place place_of(const short_round *round, uint32_t slot)
{
    const segment span = round->segments[slot >> round->segment_bits];
    const uint32_t index = slot & ((1U << round->segment_bits) - 1);
    const slot_place place = {index, span.first, index < span.size};
    return place;
}

/* Padding repeats its segment's first item. */
DEVICE uint32_t source_of(slot_place place)
{
    return place.first + (place.is_key ? place.index : 0);
}

/* Rows go in batches whose loads overlap. */
enum { BATCH_BITS = LESSER(3, (int)MOST_REGISTER_BITS), BATCH_ROWS = 1 << BATCH_BITS };

/* NOLINTBEGIN(bugprone-macro-parentheses): the first arguments are names */
#define FOR_BATCHES(first_row, round) \
    NO_UNROLL                         \
    for (uint32_t first_row = 0; first_row < 1U << (round)->register_bits; first_row += BATCH_ROWS)
#define FOR_BATCH_ROWS(i, round) \
    UNROLL                       \
    for (uint32_t i = 0; i < BATCH_ROWS && (i % 2 || i < 1U << (round)->register_bits); i++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Stages radix keys, or if `compared`, what they are compared by. Returns whether this thread's have lost any bits. */
DEVICE bool stage_keys(short_warp_memory *memory, key_range *range, const segment_list *segments,
                       const short_round *round, bool compared)
{
    const key_order order = segments->order;
    sort_key lost = 0;
    FOR_BATCHES (first_row, round) {
        const uint32_t slot = slot_in_row(first_row);
        sort_key keys[BATCH_ROWS] = {0}, padding[BATCH_ROWS] = {0};
        WITH_KEY_BYTES (bytes, segments->from) {
            FOR_BATCH_ROWS (i, round) {
                const slot_place place = place_of(round, slot + i * WARP_LANES);
                keys[i] = load_key(segments->from.keys, bytes, source_of(place));
                padding[i] = place.is_key ? 0 : KEY_MAX;
            }
        }
        to_radix_keys(keys, BATCH_ROWS, true, order);
        if (compared && loses_bits(order)) {
            FOR_BATCH_ROWS (i, round) {
                const sort_key radix_key = keys[i];
                keys[i] = compared_key_or_nan(radix_key, order);
                lost |= keys[i] ^ radix_key;
            }
        }
        FOR_BATCH_ROWS (i, round) {
            *range = widened(*range, keys[i], keys[i]);
            key_in_slot(memory, slot)[i * PADDED_ROW] = keys[i] | padding[i];
        }
    }
    sync_warp();
    return lost != 0;
}

/* Values pass through the memory that held the keys, since the output may be the input. */
DEVICE void stage_values(short_warp_memory *memory, const segment_list *segments, const short_round *round)
{
    sync_warp();
    FOR_BATCHES (first_row, round) {
        const uint32_t slot = slot_in_row(first_row);
        sort_value values[BATCH_ROWS] = {0};
        FOR_BATCH_ROWS (i, round)
            values[i] = ((const sort_value *)segments->from.values)[source_of(place_of(round, slot + i * WARP_LANES))];
        FOR_BATCH_ROWS (i, round)
            memory->values[slot + i * WARP_LANES] = values[i];
    }
    sync_warp();
}

/* Writes what is staged, by the origins unless it is `in_order`. That is the keys, and with them any indices, or else
 * the `values`, which is a constant. */
DEVICE void write_round(short_warp_memory *memory, const segment_list *segments, const short_round *round,
                        bool in_order, bool values)
{
    const job_arrays to = segments->to;
    FOR_BATCHES (first_row, round) {
        const uint32_t slot = slot_in_row(first_row);
        uint32_t targets[BATCH_ROWS] = {0}, sources[BATCH_ROWS] = {0}, numbers[BATCH_ROWS] = {0};
        FOR_BATCH_ROWS (i, round) {
            const slot_place place = place_of(round, slot + i * WARP_LANES);
            const uint32_t origin = in_order ? place.index : origin_in_slot(memory, slot)[i * WARP_LANES + i / 2 * 2];
            targets[i] = place.is_key ? place.first + place.index : UINT32_MAX;
            sources[i] = slot + i * WARP_LANES - place.index + origin;
            numbers[i] = origin + (segments->row_length ? 0 : place.first);
        }
        if (!values) {
            WITH_KEY_BYTES (bytes, to) {
                FOR_BATCH_ROWS (i, round) {
                    const sort_key key = from_radix_key(*key_in_slot(memory, sources[i]), segments->order);
                    if (targets[i] != UINT32_MAX)
                        store_key(to.keys, bytes, targets[i], key);
                }
            }
        }
        if (values || is_numbered(segments->from)) {
            WITH_VALUE_BYTES (bytes, to) {
                FOR_BATCH_ROWS (i, round) {
                    const sort_value value = values ? memory->values[sources[i]] : numbers[i];
                    if (targets[i] != UINT32_MAX)
                        store_value(to.values, bytes, targets[i], value);
                }
            }
        }
    }
}

/* `most_register_bits` is a constant. */
DEVICE void sort_round(short_warp_memory *memory, const segment_list *segments, short_round round,
                       int most_register_bits)
{
    key_range range = empty_range();
    const bool lost_bits = warp_ballot(stage_keys(memory, &range, segments, &round, true));
    const bool by_whole_keys = KEY_BITS == 32 && !NEEDS_STABLE && !lost_bits;
    range = warp_extremes(range);
    static_assert(MOST_REGISTER_BITS <= 5, "each number of registers needs a line");
#define SORT_IN_REGISTERS(bits)                                                                    \
    if ((bits) <= most_register_bits && (bits) == round.register_bits)                             \
    sort_staged_segments(memory, lane_run_of(bits, round.segment_bits, range), round.segment_bits, \
                         segments->order.mask, by_whole_keys)
    SORT_IN_REGISTERS(1);
    SORT_IN_REGISTERS(2);
    SORT_IN_REGISTERS(3);
    SORT_IN_REGISTERS(4);
    SORT_IN_REGISTERS(5);
    sync_warp();
    if (lost_bits && segments->to.key_bytes)
        stage_keys(memory, &range, segments, &round, false);
    write_round(memory, segments, &round, by_whole_keys, false);
    if (HAS_VALUES && !is_numbered(segments->from)) {
        stage_values(memory, segments, &round);
        write_round(memory, segments, &round, false, true);
    }
}

/* A segment needs 2^this slots. */
DEVICE int size_class(uint32_t size)
{
    return (int)bit_length(GREATER(size, 2) - 1);
}

/* Returns how many of the warp's segments have work for it. The rest become empty, and lie where one of those does. */
DEVICE uint32_t line_up(segment *waiting, segment own, uint32_t least_size)
{
    const int own_class = own.size < least_size || own.size > WARP_SLOTS ? 0 : size_class(own.size);
    uint32_t ahead = 0, alike = UINT32_MAX;
    UNROLL
    for (int bit = 3; bit >= 0; bit--) {
        const uint32_t set = warp_ballot(own_class >> bit & 1);
        ahead |= own_class >> bit & 1 ? 0 : alike & set;
        alike &= own_class >> bit & 1 ? set : ~set;
    }
    const segment none = {warp_max(own_class ? own.first : 0), 0};
    waiting[count_ones(ahead | (alike & lanes_before()))] = own_class ? own : none;
    waiting[WARP_LANES + lane_index()] = none;
    sync_warp();
    return count_ones(warp_ballot(own_class > 0));
}

/* A round takes a power of two of segments: as many as fit, if over half of them need that many slots. */
DEVICE short_round plan_round(const segment *waiting)
{
    const uint32_t size = waiting[lane_index()].size;
    const int bits = size_class(warp_max(size));
    const uint32_t alike = count_ones(warp_ballot(size > 0 && size_class(size) == bits));
    const int register_bits = bits + (int)bit_length(alike - 1) - WARP_LANE_BITS;
    const short_round round = {waiting, bits, LESSER(GREATER(register_bits, 1), (int)MOST_REGISTER_BITS)};
    return round;
}

DEVICE void sort_short_segments(short_memory *memory, const segment_list *segments, uint32_t per_warp)
{
    const bool in_place = segments->from.keys == segments->to.keys && segments->from.values == segments->to.values;
    for (uint32_t turn = 0;; turn++) {
        const size_t first = (((size_t)turn * grid_blocks() + block_index()) * BLOCK_WARPS + warp_index()) * per_warp;
        if (first >= segments->count)
            return;
        bool bad;
        segment own = segment_at(segments, LESSER(first + lane_index(), segments->count - 1), &bad);
        own.size = lane_index() < per_warp && first + lane_index() < segments->count ? own.size : 0;
        const uint32_t count = line_up(memory->of_warp[warp_index()].waiting, own, in_place ? 2 : 1);
        NO_UNROLL
        for (uint32_t done = 0; done < count;) {
            short_warp_memory *of_warp = &memory->of_warp[warp_index()];
            const short_round round = plan_round(&of_warp->waiting[done]);
            sort_round(of_warp, segments, round, MOST_REGISTER_BITS);
            done += 1U << (WARP_LANE_BITS + round.register_bits - round.segment_bits);
            sync_warp(); /* the next round writes where this one read */
        }
    }
}
