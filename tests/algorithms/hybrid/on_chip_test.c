/* Runs the steps of the local sort in kernels of its own, whose tally shows which were taken and what they achieved. */
#define SMALL_TILES
#define SHAPED_SORT hybrid
#define KEY_BITS 64
#define VALUE_BITS 0
#define NEEDS_STABLE 1
#define VARIANT_SUFFIX 64_ties
#include "algorithms/hybrid/sort_on_chip.h"

#include "prng/taus.h"
#include "tests/oracle.h"
#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

typedef enum { CLOSE_GAPS, EQUALIZE, ZOOM } spreading_step;

static uint64_t keys[LEAF_KEYS];
static struct {
    uint32_t positions[LEAF_KEYS];
    network_element staged[LEAF_KEYS];
    bin_tally tally;
} left;

typedef struct {
    uint32_t size;
    spreading_step step;
    uint32_t times, slack;
} step_args;

DEVICE bin_items load_test_keys(const block_rows *rows)
{
    bin_items items = {{0}, {0}};
    FOR_LEAF_ROWS (i, rows)
        items.keys[i] = keys[clamped_slot(rows, i)];
    return items;
}

KERNEL(spread_keys, BLOCK_THREADS, 1, step_args, leaf_memory)
{
    const block_rows rows = rows_of(args.size, LEAF_GROUP);
    const position_shares shares = shares_of((staged_span){0, args.size});
    bin_items items = load_test_keys(&rows);
    const key_range range = leaf_extremes(shared, &items, &rows);
    position_linearly(&items, &rows, range);
    for (uint32_t done = 0; count_bins(shared, &items, &rows, 0, FULLEST_BIN) && done < args.times; done++) {
        probe_bins(shared, &items, &rows, FULLEST_BIN, 0);
        if (args.step == CLOSE_GAPS)
            close_gaps(shared, &items, &rows, range);
        else if (args.step == ZOOM && shared->tally.mixed)
            zoom(shared, &items, &rows, FULLEST_BIN, shares);
        else
            equalize(shared, &items, &rows, shares);
    }
    FOR_LEAF_ROWS (i, &rows)
        if (!is_padding(&rows, i))
            left.positions[slot_of(&rows, i)] = items.positions[i];
    left.tally = shared->tally;
}

KERNEL(sort_keys, BLOCK_THREADS, 1, step_args, leaf_memory)
{
    const block_rows rows = rows_of(args.size, LEAF_GROUP);
    bin_items items = load_test_keys(&rows);
    if (args.slack)
        sort_roughly(shared, &items, &rows, 0, args.slack);
    else
        sort_on_chip(shared, &items, &rows, empty_range(), 0, 0);
    for (uint32_t slot = thread_index(); slot < args.size; slot += BLOCK_THREADS)
        left.staged[slot] = staged_element(shared, slot, !args.slack);
    left.tally = shared->tally;
}

/* Expects positions that never fall as the keys rise, and returns the crowding that is left. */
static uint32_t crowding_after(spreading_step step, uint32_t times)
{
    device_queue queue = {NULL, 0};
    launch_spread_keys(&queue, grid_of(1, GRID_EXACT), (step_args){LEAF_KEYS, step, times, 0});
    uint64_t *order = stable_order(&(gpusort_job){.type = GPUSORT_U64, .count = LEAF_KEYS}, keys);
    for (size_t i = 1; i < LEAF_KEYS; i++) {
        const uint32_t before = left.positions[order[i - 1]], own = left.positions[order[i]];
        cr_assert(keys[order[i - 1]] == keys[order[i]] ? before == own : before <= own, "key %zu in order", i);
        cr_assert(bin_number(own) < BINS);
    }
    free(order);
    return left.tally.crowding;
}

/* Expects the stable order, or with a slack the same keys, each under that many slots from its place. */
static bin_tally tally_of_sort(uint32_t size, uint32_t slack)
{
    device_queue queue = {NULL, 0};
    launch_sort_keys(&queue, grid_of(1, GRID_EXACT), (step_args){.size = size, .slack = slack});
    uint64_t *order = stable_order(&(gpusort_job){.type = GPUSORT_U64, .count = size}, keys), sum = 0;
    for (size_t i = 0; i < size; i++) {
        const uint64_t key = left.staged[i].radix_key;
        sum += mix_64(key) - mix_64(keys[i]);
        cr_assert(slack || (left.staged[i].origin == order[i] && key == keys[order[i]]), "slot %zu", i);
        for (size_t later = i + slack; slack && later < LESSER(size, i + 2 * slack); later++)
            cr_assert(key <= left.staged[later].radix_key, "slots %zu and %zu", i, later);
    }
    cr_assert_eq(sum, 0);
    free(order);
    return left.tally;
}

static void fill_clusters(size_t clusters, unsigned bits)
{
    for (size_t i = 0; i < LEAF_KEYS; i++)
        keys[i] = mix_64(mix_64(i + 1) % clusters + 1) / 2 + (bits ? mix_64(i + 99) >> (64 - bits) : 0);
}

/* Keys that each have a bin to themselves, but for `bins` of `count` that fall. */
static void fill_crowded_bins(size_t bins, size_t count)
{
    for (size_t i = 0; i < LEAF_KEYS; i++)
        keys[i] = (uint64_t)(i % 97 < count && i / 97 < bins ? i - i % 97 : i) * (1 << 20) + 500 - i % 97;
}

Test(on_chip, equalizing_parts_keys_that_are_denser_in_places)
{
    fill_clusters(5, 55);
    cr_assert_gt(crowding_after(EQUALIZE, 0), 10 * TOLERATED_CROWDING);
    cr_assert_leq(crowding_after(EQUALIZE, 1), TOLERATED_CROWDING);
}

Test(on_chip, closing_gaps_parts_fields_that_equalizing_does_not)
{
    for (size_t i = 0; i < LEAF_KEYS; i++)
        keys[i] = mix_64(i + 1) & 0x70000000000FF;
    cr_assert_lt(crowding_after(CLOSE_GAPS, 1), crowding_after(EQUALIZE, 3) / 10);
}

Test(on_chip, zooming_parts_clusters_of_any_width_that_equalizing_does_not)
{
    for (unsigned bits = 12; bits <= 28; bits += 4) {
        fill_clusters(5, bits);
        cr_assert_gt(crowding_after(EQUALIZE, 3), 10 * TOLERATED_CROWDING);
        cr_assert_leq(crowding_after(ZOOM, 3), TOLERATED_CROWDING, "%u bits", bits);
        cr_assert_leq(tally_of_sort(LEAF_KEYS, 0).listed_crowding, MOST_ENUMERATED_CROWDING, "%u bits", bits);
    }
}

Test(on_chip, a_probe_tells_copies_from_keys_that_differ)
{
    fill_clusters(5, 0);
    const bin_tally tally = tally_of_sort(LEAF_KEYS, 0);
    cr_assert(tally.crowding > TOLERATED_CROWDING && tally.mixed == 0);
}

Test(on_chip, a_few_crowded_bins_go_to_the_enumeration_sort)
{
    for (uint32_t bins = 0; bins <= 3; bins++) {
        fill_crowded_bins(bins, 2 * FULLEST_BIN);
        cr_assert_eq(tally_of_sort(LEAF_KEYS, 0).listed, join_halves(bins * 2 * FULLEST_BIN, bins));
    }
}

/* The probe looks at even rows only. */
static void fill_copies_with_strays(size_t bins, size_t count)
{
    fill_crowded_bins(bins, count);
    for (size_t i = 0; i < LEAF_KEYS; i++)
        keys[i] = keys[i] >> 20 << 20 | (i / WARP_LANES % 2 && i % 97 % 3 == 1 ? 0 : 1);
}

Test(on_chip, the_enumeration_sort_takes_several_turns_and_leaves_more_to_the_merge_sort)
{
    bool took_turns = false, merged = false;
    for (size_t count = 8; count <= 96; count += 4) {
        fill_copies_with_strays(7, count);
        const bin_tally tally = tally_of_sort(512, 0);
        took_turns |= tally.listed_crowding <= MOST_ENUMERATED_CROWDING && half_of_word(tally.listed, false) > 64;
        merged |= tally.listed_crowding > MOST_ENUMERATED_CROWDING;
    }
    cr_assert(took_turns && merged);
}

Test(on_chip, keys_at_any_scales_are_sorted_exactly_or_within_the_slack)
{
    for (uint64_t seed = 1; seed <= 120; seed++) {
        uint64_t state = seed;
        const uint32_t size = 1 + (uint32_t)random_below(&state, LEAF_KEYS);
        memset(keys, 0, sizeof keys);
        for (uint64_t level = random_below(&state, 6); level < 6; level++) {
            const uint64_t values = 2 << random_below(&state, 9), shift = random_below(&state, 64);
            for (size_t i = 0; i < LEAF_KEYS; i++)
                keys[i] += mix_64(seed + random_below(&state, 1 + random_below(&state, values))) >> shift;
        }
        tally_of_sort(size, 0);
        tally_of_sort(size, 1 + seed % (FULLEST_BIN + 1));
        crowding_after(ZOOM, 2);
    }
}
