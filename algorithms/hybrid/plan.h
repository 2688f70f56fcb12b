/* What hybrid's phases tell each other. It all lives in scratch and is written on the device. */
#pragma once

#include "algorithms/block/digit.h"
#include "algorithms/block/extremes.h"
#include "algorithms/block/task.h"
#include <math.h>

enum {
    /* From the third level on, a bucket's range shrinks by 7 bits or more each time. */
    MOST_LEVELS = 4 + KEY_BITS / 7,
    FIRST_FINISH = MOST_LEVELS, /* stands for a level in the plan, and lists the leaves of the finish's own launch */
    TABLE_CELLS = 2048,
    LINE_KEYS = TUNED(128 / sizeof(sort_key), 2), /* rooms start on a cache line */

    /* A child no wider than this is stored narrow: its codes keep only their low halves. */
    CAN_NARROW = KEY_BITS == 32 && !SHOWS_TIES,
    NARROW_CODES = 1 << 16,
    NARROW_GROUP = 4, /* narrow codes per load; their rooms start on a group */
    NARROW_LEAF_THREADS = LEAF_KEYS / LEAF_ITEMS,
};

/* Each buffer goes on in a stretch of scratch, its spare room. A bucket lies wholly in one or the other. */
enum { IN_SECOND = 1, IN_SPARE = 2 };

/* Keys that are to lie side by side in the output. */
typedef struct {
    alignas(16) code_range range; /* holds every ranked code; empty if unknown */
    uint32_t slot, target, size;
    uint8_t home;    /* IN_SECOND and IN_SPARE */
    bool raw;        /* keys, not yet codes */
    uint16_t pieces; /* of a narrow leaf; else 0 */
    uint32_t first_piece;
} bucket;

/* A child that is stored narrow. Its leaf gives it as many threads as its keys need. */
typedef struct {
    alignas(16) uint32_t low;
    uint32_t offset; /* in narrow codes, from the leaf's slot */
    uint32_t size;
    uint32_t threads_before; /* in the parent */
} narrow_piece;

/* A bucket too large for the finish, which a level splits into children in the other buffer. */
typedef struct {
    bucket keys;
    linear_map map;
    uint32_t parts;
    uint32_t region;           /* the first slot of the children, when their sizes are known */
    uint32_t first_room, room; /* or else child d gets `room` slots from first_room + d * room on; 0 for no guess */
    uint32_t spare_from;       /* rooms and regions from this slot on lie in the spare room */
    uint32_t narrow;           /* the rooms hold narrow codes, counted from the region on */
    uint32_t first_tile, first_scatter;
    uint32_t *cursors;           /* [digit]: a count, and after settling the next free slot */
    uint64_t inverted_low, high; /* the extremes seen so far, in a form that atomic_max keeps */
} parent;

/* The lengths of a level's lists. */
typedef struct {
    uint32_t parents, tiles, scatters, leaves;
    uint32_t unsplit;      /* set by the attempt if it counted a parent, or a room overflowed */
    uint32_t leaves_taken; /* beyond each block's first */
} level_sizes;

typedef struct {
    level_sizes levels[MOST_LEVELS + 1];
    union {
        uint32_t hands_over;
        uint16_t verdicts[2]; /* on clusters and on repeats */
    };
    uint32_t uses_table, bad_offsets;
    alignas(16) uint8_t table[TABLE_CELLS]; /* the root's digit for each cell of its range */
} hybrid_plan;

typedef struct {
    sort_task task;
    hybrid_plan *plan;
    parent *parents;                        /* [level % 2][most_parents] */
    uint32_t *tile_owners;                  /* [tile]: the parent that each tile of this level belongs to */
    uint32_t *scatter_owners;               /* the same, for the parents that have yet to be scattered */
    uint32_t *early_cursors, *late_cursors; /* [parent][digit], for the first two levels and for the others */
    uint32_t *status;                       /* [tile][digit], where ties show */
    uint32_t *guess_status;                 /* the same, for a guess at the root */
    bucket *leaves;
    narrow_piece *pieces; /* [parent of the second level][child]; NULL where nothing is stored narrow */
    sort_arrays first_spare, second_spare;
    uint32_t first_spare_keys, second_spare_keys; /* 0 where the job allows no guess */
    uint32_t most_parents, most_early_parents, most_leaves;
    uint32_t leaf_target; /* the mean size that a split aims at */
    uint32_t merge_limit; /* small children merge up to this size */
    uint32_t result;
    bool staged;             /* the first two levels have launches of their own, and share one finish */
    const uint64_t *offsets; /* with segments, the first level has a parent for each long one */
    size_t segments;
    uint32_t segments_per_warp;
} hybrid_args;

DEVICE parent *parent_at(const hybrid_args *args, uint32_t level, uint32_t index)
{
    return &args->parents[level % 2 * args->most_parents + index];
}

/* Empties every level's lists. A root, if there is one, has `root_tiles` tiles. */
DEVICE void start_levels(hybrid_plan *plan, uint32_t root_tiles)
{
    const level_sizes none = {0, 0, 0, 0, 0, 0}, first = {root_tiles > 0, root_tiles, 0, 0, 0, 0};
    if (thread_index() <= MOST_LEVELS)
        plan->levels[thread_index()] = thread_index() == 0 ? first : none;
}

DEVICE uint32_t *cursors_of(const parent *owner)
{
    return (uint32_t *)anchored(owner->cursors);
}

DEVICE bool has_early_cursors(const hybrid_args *args, uint32_t level)
{
    return level < 2 && !args->segments;
}

HOST_DEVICE bool has_few_segments(const hybrid_args *args)
{
    return args->segments && args->segments <= FEW_SEGMENTS;
}

DEVICE bool is_lone_root(const hybrid_args *args, uint32_t level)
{
    return level == 0 && !args->segments;
}

DEVICE uint32_t *cursors_for(const hybrid_args *args, uint32_t level, uint32_t index)
{
    return (has_early_cursors(args, level) ? args->early_cursors + level * DIGITS : args->late_cursors) +
           (size_t)index * DIGITS;
}

DEVICE level_sizes *leaf_level(const hybrid_args *args, uint32_t level)
{
    return &args->plan->levels[args->staged && level < 2 ? (uint32_t)FIRST_FINISH : level];
}

DEVICE sort_arrays arrays_at(const hybrid_args *args, uint32_t home, uint32_t slot)
{
    sort_arrays arrays = task_buffer(&args->task, home & IN_SECOND);
    if (home & IN_SPARE)
        arrays = home & IN_SECOND ? args->second_spare : args->first_spare;
    arrays = arrays_from(arrays, slot);
    arrays.keys = (sort_key *)anchored(arrays.keys);
    return arrays;
}

/* The spare room of a parent's children, indexed by the parent's slots. */
DEVICE sort_arrays spilled_arrays(const hybrid_args *args, const parent *owner)
{
    const sort_arrays spare = arrays_at(args, (~owner->keys.home & IN_SECOND) | IN_SPARE, 0);
    const size_t from = owner->spare_from;
    const sort_arrays shifted = {(sort_key *)anchored((void *)((uintptr_t)spare.keys - from * sizeof(sort_key))),
                                 (sort_value *)anchored((void *)((uintptr_t)spare.values - from * sizeof(sort_value)))};
    return shifted;
}

DEVICE sort_arrays arrays_of(const hybrid_args *args, const bucket *keys)
{
    return arrays_at(args, keys->home, keys->slot);
}

/* Gives a child the place that one of its parent's slots stands for. */
DEVICE void place_child(bucket *child, const parent *owner, uint32_t slot, bool spills)
{
    child->home = (uint8_t)((~owner->keys.home & IN_SECOND) | (spills ? IN_SPARE : 0));
    child->slot = spills ? slot - owner->spare_from : slot;
}

/* A stretch of the input. */
DEVICE bucket raw_keys(code_range range, uint32_t first, uint32_t size)
{
    const bucket keys = {range, first, first, size, 0, true, 0, 0};
    return keys;
}

HOST_DEVICE uint32_t whole_lines(uint32_t keys)
{
    return (keys + LINE_KEYS - 1) / LINE_KEYS * LINE_KEYS;
}

/* Where a guessed layout leaves the buffer. */
HOST_DEVICE uint32_t last_line_end(size_t count)
{
    return (uint32_t)count / LINE_KEYS * LINE_KEYS;
}

DEVICE uint32_t tiles_in(uint32_t keys)
{
    return (keys + TILE_KEYS - 1) / TILE_KEYS;
}

/* How far a count with this mean may stray: `sigmas` deviations of a random one, and a little for a gentle slope. */
HOST_DEVICE float leeway(float mean, float sigmas)
{
    return sigmas * sqrtf(mean) + mean / 200;
}

/* The room for one of `parts` even children. One in 300,000 is larger, and then only its parent is split again. */
HOST_DEVICE uint32_t room_for(uint32_t size, uint32_t parts)
{
    const float mean = (float)size / (float)parts;
    return whole_lines((uint32_t)(mean + leeway(mean, 4.5F)));
}

/* The root's children get more: its range has empty margins, and a failure costs a whole pass. */
HOST_DEVICE uint32_t root_room_for(uint32_t size, uint32_t parts)
{
    return room_for(size, parts) + whole_lines((uint32_t)((float)size / (float)parts / 100));
}

/* For even keys: one level if that is enough, else two of about the same fan-out. */
HOST_DEVICE uint32_t root_parts_for(uint32_t size, uint32_t leaf_target)
{
    const uint32_t leaves = (size + leaf_target - 1) / leaf_target, root = (uint32_t)sqrtf((float)leaves) + 1;
    return leaves <= ONE_LEVEL_PARTS ? GREATER(leaves, 2)
                                     : LESSER(GREATER(root, (uint32_t)LEAST_ROOT_PARTS), (uint32_t)DIGITS);
}

/* At least so many that a leaf has no more pieces than a warp has lanes. */
DEVICE uint32_t threads_for_piece(uint32_t size)
{
    return size ? GREATER((size + LEAF_ITEMS - 1) / LEAF_ITEMS, (uint32_t)BLOCK_THREADS / WARP_LANES) : 0;
}

/* Whether even keys are dense enough to be stored narrow. */
DEVICE bool pays_to_narrow(const hybrid_args *args, const bucket *keys)
{
    const bool aligned = (uintptr_t)args->task.first.keys % (NARROW_GROUP * sizeof(uint16_t)) == 0;
    return CAN_NARROW && args->pieces && aligned &&
           keys->size / LEAST_NARROW_KEYS > (keys->range.high - keys->range.low) / NARROW_CODES;
}

/* A parent that is to be counted before it is split. */
DEVICE parent counted_parent(bucket keys, uint32_t parts)
{
    const linear_map map = map_over(keys.range.low, keys.range.high, parts, DIGIT_FRACTION);
    const parent made = {keys, map, parts, keys.target, 0, 0, UINT32_MAX, false, 0, 0, NULL, 0, 0};
    return made;
}

/* A guess skips the count, and with it the search for the extremes. */
DEVICE void guess_rooms(parent *made, uint32_t first_room, uint32_t room)
{
    made->first_room = first_room;
    made->room = room;
    made->inverted_low = (sort_key)~made->keys.range.low;
    made->high = made->keys.range.high;
}
