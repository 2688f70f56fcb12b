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
    uint32_t slot, first_slot; /* its own, and that of its segment */
    uint32_t first;            /* of its segment in the arrays */
    uint32_t at;               /* its index in the arrays. Padding repeats the segment's last */
    bool is_key;
} slot_place;

DEVICE slot_place place_in_row(const short_round *round, uint32_t row)
{
    const uint32_t slot = row * WARP_LANES + lane_index(), number = slot >> round->segment_bits;
    const uint32_t first_slot = number << round->segment_bits, index = slot - first_slot;
    const segment span = round->segments[number];
    const slot_place place = {slot, first_slot, span.first, span.first + LESSER(index, GREATER(span.size, 1) - 1),
                              index < span.size};
    return place;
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
        sort_key keys[BATCH_ROWS] = {0};
        slot_place places[BATCH_ROWS] = {{0, 0, 0, 0, false}};
        FOR_BATCH_ROWS (i, round)
            places[i] = place_in_row(round, first_row + i);
        WITH_KEY_BYTES (bytes, segments->from) {
            FOR_BATCH_ROWS (i, round)
                keys[i] = load_key(segments->from.keys, bytes, places[i].at);
        }
        FOR_BATCH_ROWS (i, round) {
            const sort_key radix_key = to_radix_key(keys[i], order);
            sort_key key = compared ? compared_key(radix_key, order) : radix_key;
            key = compared && order.ties_nans ? tie_nan(key, order) : key;
            lost |= key ^ radix_key;
            *range = widened(*range, key, key);
            *key_in_slot(memory, places[i].slot) = places[i].is_key ? key : KEY_MAX;
        }
    }
    sync_warp();
    return lost != 0;
}

DEVICE void write_keys(short_warp_memory *memory, const segment_list *segments, const short_round *round, bool in_order)
{
    WITH_KEY_BYTES (bytes, segments->to) {
        FOR_BATCHES (first_row, round) {
            FOR_BATCH_ROWS (i, round) {
                const slot_place place = place_in_row(round, first_row + i);
                const uint32_t from = in_order ? place.slot : place.first_slot + *origin_in_slot(memory, place.slot);
                const sort_key key = from_radix_key(*key_in_slot(memory, from), segments->order);
                if (place.is_key)
                    store_key(segments->to.keys, bytes, place.at, key);
            }
        }
    }
}

/* Values pass through the memory that held the keys, since the output may be the input. */
DEVICE void stage_values(short_warp_memory *memory, const segment_list *segments, const short_round *round)
{
    sync_warp();
    FOR_BATCHES (first_row, round) {
        sort_value values[BATCH_ROWS] = {0};
        FOR_BATCH_ROWS (i, round)
            values[i] = ((const sort_value *)segments->from.values)[place_in_row(round, first_row + i).at];
        FOR_BATCH_ROWS (i, round)
            memory->values[(first_row + i) * WARP_LANES + lane_index()] = values[i];
    }
    sync_warp();
}

DEVICE void write_short_values(short_warp_memory *memory, const segment_list *segments, const short_round *round)
{
    const bool numbered = VALUE_BITS == 32 && !segments->from.value_bytes;
    if (!numbered)
        stage_values(memory, segments, round);
    WITH_VALUE_BYTES (bytes, segments->to) {
        FOR_BATCHES (first_row, round) {
            FOR_BATCH_ROWS (i, round) {
                const slot_place place = place_in_row(round, first_row + i);
                const uint32_t origin = *origin_in_slot(memory, place.slot);
                const sort_value value = numbered ? origin + (segments->row_length ? 0 : place.first)
                                                  : memory->values[place.first_slot + origin];
                if (place.is_key)
                    store_value(segments->to.values, bytes, place.at, value);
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
    write_keys(memory, segments, &round, by_whole_keys);
    if (HAS_VALUES)
        write_short_values(memory, segments, &round);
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
    short_warp_memory *of_warp = &memory->of_warp[warp_index()];
    const bool in_place = segments->from.keys == segments->to.keys && segments->from.values == segments->to.values;
    const size_t warp = (size_t)block_index() * BLOCK_WARPS + warp_index(), warps = (size_t)grid_blocks() * BLOCK_WARPS;
    for (size_t first = warp * per_warp; first < segments->count; first += warps * per_warp) {
        bool bad;
        segment own = segment_at(segments, LESSER(first + lane_index(), segments->count - 1), &bad);
        own.size = lane_index() < per_warp && first + lane_index() < segments->count ? own.size : 0;
        const uint32_t count = line_up(of_warp->waiting, own, in_place ? 2 : 1);
        NO_UNROLL
        for (uint32_t done = 0; done < count;) {
            const short_round round = plan_round(&of_warp->waiting[done]);
            sort_round(of_warp, segments, round, MOST_REGISTER_BITS);
            done += 1U << (WARP_LANE_BITS + round.register_bits - round.segment_bits);
            sync_warp(); /* the next round writes where this one read */
        }
    }
}
