/* Finds the bucket of each key in a tile: by arithmetic, or by a search in a tree of splitters. */
#pragma once

#include "algorithms/hybrid/level.h"
#include "algorithms/primitives/compare.h"

typedef struct {
    sort_key keys[TILE_ITEMS];
    sort_value values[LENGTH_IF(HAS_VALUES, TILE_ITEMS)];
    uint32_t buckets[(TILE_ITEMS + 1) / 2]; /* two to a register */
} partition_items;

/* For the items in order. */
DEVICE void set_bucket(partition_items *items, int i, uint32_t index)
{
    items->buckets[i / 2] = i % 2 ? join_halves(items->buckets[i / 2], index) : index;
}

DEVICE uint32_t bucket_of(const partition_items *items, int i)
{
    return half_of_word(items->buckets[i / 2], i % 2);
}

DEVICE void replace_bucket(partition_items *items, int i, uint32_t index)
{
    items->buckets[i / 2] =
        i % 2 ? join_halves(items->buckets[i / 2], index) : join_halves(index, items->buckets[i / 2] >> 16);
}

/* The tree lies level by level, so that the upper ones, where many lanes read few nodes, have no bank conflicts. A
 * level of 2^k nodes starts at 2^k, and within it a node's index has a bit for each left turn on the way there, the
 * first in the lowest: left, left, right is 0b011. A step then only sets a bit. The bucket is the reverse of the
 * complement, here 0b001. */
DEVICE void load_tree(sort_key *tree, const sort_key *splitters, uint32_t depth)
{
    for (uint32_t node = thread_index() + 1; node < 1U << depth; node += BLOCK_THREADS) {
        const uint32_t above = bit_length(node) - 1;
        tree[node] = splitters[(2 * (reverse_bits(~node) >> 1 >> (31 - above)) + 1) << (depth - 1 - above)];
    }
}

/* Replaces each compared key's entry in `found` by its bucket. The searches of a batch overlap in time. */
DEVICE void search_tree(uint32_t *found, const sort_key *compared, int batch, const sort_key *tree, uint32_t depth)
{
    enum { NODE_BYTES = sizeof(sort_key) }; /* turns are kept as offsets in bytes */
    UNROLL
    for (int i = 0; i < batch; i++)
        found[i] = compared[i] < tree[1] ? NODE_BYTES : 0;
    UNROLL
    for (uint32_t above = 1; 1U << above < MOST_BUCKETS; above++) {
        if (above >= depth)
            break;
        UNROLL
        for (int i = 0; i < batch; i++) {
            const sort_key splitter = *(const sort_key *)((const char *)&tree[1 << above] + found[i]);
            found[i] = add_if_before(found[i], NODE_BYTES << above, compared[i], splitter);
        }
    }
    UNROLL
    for (int i = 0; i < batch; i++)
        found[i] = ~(reverse_bits(found[i]) >> (32 - depth - (NODE_BYTES == 4 ? 2 : 3))) & ((1U << depth) - 1);
}

DEVICE void classify_by_tree(partition_items *items, const block_rows *rows, const sort_key *tree, uint32_t depth,
                             key_order order)
{
    enum { BATCH = TILE_GROUP * (TILE_ITEMS % (2 * TILE_GROUP) ? 1 : 2) };
    UNROLL
    for (int first = 0; first < TILE_ITEMS; first += BATCH) {
        if (first >= rows->rows)
            continue;
        sort_key compared[BATCH];
        uint32_t found[BATCH];
        UNROLL
        for (int i = 0; i < BATCH; i++)
            compared[i] = compared_key(items->keys[first + i], order);
        search_tree(found, compared, BATCH, tree, depth);
        UNROLL
        for (int i = 0; i < BATCH; i++)
            set_bucket(items, first + i, found[i]);
    }
}

DEVICE void classify_linearly(partition_items *items, const block_rows *rows, linear_map map, key_order order)
{
    FOR_TILE_ROWS (i, rows)
        set_bucket(items, i, map_key(clamp_to(compared_key(items->keys[i], order), &map), &map));
}

DEVICE bool warp_has_nan(const partition_items *items, const block_rows *rows, key_order order)
{
    if (!order.ties_nans)
        return false;
    bool found = false;
    FOR_TILE_ROWS (i, rows)
        found |= is_nan(items->keys[i], order);
    return warp_ballot(found);
}

/* NaNs that tie all go where the one that stands for them does. */
DEVICE void classify_nans(partition_items *items, const block_rows *rows, const sort_key *tree, const parent *owner,
                          key_order order)
{
    uint32_t index = map_key(clamp_to(order.tied_nan, &owner->map), &owner->map);
    if (owner->tree_depth)
        search_tree(&index, &order.tied_nan, 1, tree, owner->tree_depth);
    FOR_TILE_ROWS (i, rows)
        if (is_nan(items->keys[i], order))
            replace_bucket(items, i, index);
}

/* Padding joins the last bucket, where stable ranking puts it behind every key. */
DEVICE void classify_padding(partition_items *items, const block_rows *rows, uint32_t buckets)
{
    FOR_TILE_ROWS (i, rows)
        if (is_padding(rows, i))
            replace_bucket(items, i, buckets - 1);
}
