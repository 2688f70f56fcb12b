/* What hybrid's phases tell each other. It all lives in scratch and is written on the device. */
#pragma once

#include "algorithms/hybrid/shape.h"
#include "algorithms/primitives/extremes.h"
#include "algorithms/primitives/nan_order.h"
#include "algorithms/primitives/range.h"

/* Keys that are to lie side by side in the output. */
typedef struct {
    key_range bounds; /* of the compared keys */
    uint32_t start, size;
} bucket;

/* A bucket that a level partitions into smaller ones. */
typedef struct {
    alignas(16) bucket keys;
    uint32_t buckets;
    uint32_t tree_depth; /* of its splitters; 0 if `map` gives the buckets */
    linear_map map;
    uint32_t first_bucket; /* in the level's `splitters` and `offsets` */
    uint32_t first_run;    /* in the level's `run_starts` */
    uint32_t tiles;
} parent;

/* The work of one block: a stretch of neighbouring buckets. It lies in the partitioned tiles of their parent, as one
 * run in each. With no runs it lies in one stretch from `source` on. */
typedef struct {
    uint32_t run_starts, run_ends; /* where in the level's `run_starts` the first run's two ends stand */
    uint32_t runs;
    uint32_t source; /* the start of the first run's tile */
    uint32_t skip;   /* keys in the runs before this piece's first */
    uint32_t size;
    uint32_t target;
} piece;

typedef struct {
    alignas(16) piece keys;
    uint32_t parent;
} tile_work;

typedef struct {
    piece keys;
    uint32_t needs_sort; /* else it is only moved: its keys tie, or their bucket gets a further level */
    key_range range;     /* that its keys spread evenly over, or the one value that they have; else empty */
} leaf;

/* One level's tables. A row of `run_starts` says where one bucket starts in each tile of a parent. A last row holds
 * the tiles' sizes, so each row also says where the bucket before it ends. */
typedef struct {
    parent *parents;
    sort_key *splitters; /* the least key that each bucket may hold */
    uint32_t *offsets;   /* the sums of the rows: where each bucket starts in its parent */
    uint16_t *run_starts;
    uint32_t tile_keys;
} level_tables;

/* Where pieces lie: in *raw* arrays, as the caller has them, or as radix keys in partitioned tiles. */
typedef struct {
    job_arrays arrays;
    const uint16_t *run_starts;
    uint32_t tile_keys;
} piece_source;

HOST_DEVICE piece_source raw_source(job_arrays arrays)
{
    const piece_source source = {arrays, NULL, 0};
    return source;
}

HOST_DEVICE piece_source partitioned_source(sort_arrays arrays, const level_tables *tables)
{
    const piece_source source = {as_job_arrays(arrays), tables->run_starts, tables->tile_keys};
    return source;
}

HOST_DEVICE sort_arrays partitioned_arrays(const piece_source *source)
{
    const sort_arrays arrays = {(sort_key *)source->arrays.keys, (sort_value *)source->arrays.values};
    return arrays;
}

DEVICE key_range all_keys(key_order order)
{
    const key_range all = {0, order.mask};
    return all;
}

HOST_DEVICE piece whole_piece(uint32_t start, uint32_t size)
{
    const piece whole = {0, 0, 0, start, 0, size, start};
    return whole;
}

DEVICE leaf unsorted_stretch(uint32_t start, uint32_t size)
{
    const leaf made = {whole_piece(start, size), true, empty_range()};
    return made;
}

DEVICE uint32_t row_of(const parent *owner, uint32_t index)
{
    return owner->first_run + index * owner->tiles;
}

/* The buckets from `first` to before `end`. */
DEVICE piece piece_of_buckets(const parent *owner, uint32_t first, uint32_t end, uint32_t target, uint32_t size)
{
    const piece runs = {row_of(owner, first), row_of(owner, end), owner->tiles, owner->keys.start, 0, size, target};
    return owner->buckets > 1 ? runs : whole_piece(target, size);
}

DEVICE uint32_t bucket_offset(const level_tables *tables, const parent *owner, uint32_t index)
{
    return index >= owner->buckets ? owner->keys.size : index ? tables->offsets[owner->first_bucket + index] : 0;
}

/* The least key that a bucket after the first may hold. False if none can reach it. */
DEVICE bool least_key_of(const parent *owner, const sort_key *splitters, uint32_t index, sort_key *least)
{
    if (index >= owner->buckets)
        return false;
    if (!owner->tree_depth)
        return first_key_at(index, &owner->map, least);
    *least = splitters[index];
    return true;
}

/* Of the buckets from `first` to before `end`, if they hold any keys. */
DEVICE key_range bounds_of_buckets(const parent *owner, const sort_key *splitters, uint32_t first, uint32_t end)
{
    key_range bounds = owner->keys.bounds;
    sort_key least;
    if (first > 0 && least_key_of(owner, splitters, first, &least))
        bounds.low = least;
    if (least_key_of(owner, splitters, end, &least))
        bounds.high = least - 1;
    return bounds;
}

DEVICE bool holds_one_value(key_range bounds)
{
    return bounds.low == bounds.high;
}

/* Whether the bounds say all about their keys, which can then be written afresh instead of moved. */
DEVICE bool fixes_every_bit(key_range bounds, key_order order)
{
    return !NEEDS_STABLE && holds_one_value(bounds) && !(order.ties_nans && is_nan(bounds.low, order));
}
