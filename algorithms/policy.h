/* Every threshold that steers a choice between paths, with its evidence. None can change a sort's output.
 *
 * "Modelled" is a time from a simulated H100, as in docs/performance.md; no value has been measured on a GPU yet.
 * "Derived" follows from the arithmetic beside it. TUNED gives the tests a second, smaller value. */
#pragma once

#include "algorithms/variants.h"

/* auto */
enum {
    /* An LSD sort takes a pass per 8 bits. Modelled: three passes of onesweep are within 15% of hybrid on even
     * keys, from 2^14 to 2^22 of them. Unlike hybrid, it does the same work on uneven ones. */
    LSD_BITS = 24,
    /* Modelled: up to here such passes in one block take no longer than hybrid's single launch. */
    SMALL_BLOCK_KEYS = 1024,
    /* Rows of two passes at the most may get a block each. */
    LSD_ROW_BITS = 16,
    /* Modelled: on chip, LSD passes are 12 to 30% quicker than the local sort between these lengths,
     * if ties must keep their order. */
    LSD_ROWS_ABOVE = 1024,
    LSD_LEAF_ROWS_UP_TO = 3072,
    /* Modelled: a block takes as long over a row of several tiles as partitioning takes over this many rows, less its
     * launches, which cost as much as this many keys. */
    BUSY_ROWS = 120,
    PARTITION_START_KEYS = 1 << 20,
};

/* Rows */
enum {
    /* Derived: one level of partitioning holds about this many keys, and from here on a row fills the GPU. */
    LONGEST_BATCHED_ROW = TUNED(3 << 19, 9000),
    MOST_BATCHED_KEYS = TUNED(INT32_MAX, 50000),
};

/* The counting sort */
enum {
    /* Modelled: a group of blocks counts this many 8- or 16-bit keys in about the time that its histogram costs. */
    GROUP_KEYS_8 = TUNED(32768, 700),
    GROUP_KEYS_16 = TUNED(65536, 1500),
    /* Only this many SMs get a block, which bounds the scratch. */
    MOST_COUNTING_BLOCKS = 192,
};

/* The rest may depend on the variant being compiled. */
#ifdef KEY_BITS

/* Primitives */
enum {
    /* Polls of one status word before a block counts that tile itself. Derived: about 100 microseconds, far longer
     * than a running block takes to publish. */
    LOOK_BACK_PATIENCE = TUNED(256, 8),
    /* Lanes of a row that may share a digit in the unstable ranking. Derived: their atomics take turns, and beyond
     * this cost about as much as the stable ranking's eight ballots. */
    MOST_PEERS = 6,
    /* Of a tile of onesweep that is cut short to give more SMs one. Derived: tiles that start together look back over
     * each other, and below this the longer walks cost more than the shorter tiles save. */
    LEAST_TILE_ROWS = TUNED(8, 1),
};

/* hybrid: the levels, from the count alone */
enum {
    /* Modelled: up to here, the whole GPU gets through n^2 comparisons about as soon as one block sorts even keys,
     * and two or three times sooner than it sorts crowded ones. */
    RANKED_UP_TO = TUNED(KEY_BITS == 32 ? 5120 : 2560, 256),
    /* One level is enough while its 512 buckets come to this many for each leaf. Derived: with fewer, the sample that
     * keeps them from overflowing takes one block longer to sort than a second level takes. */
    ONE_LEVEL_BUCKETS_PER_LEAF = 3,
    /* Buckets are what leaves are made of, so a small input needs this many to give each SM one. */
    LEAST_ONE_LEVEL_BUCKETS = 128,
    LEAST_ROOT_DEPTH = 4,
    /* Samples for each of the root's children. Few do, since a large child just gets more buckets. */
    ROOT_OVERSAMPLING = TUNED(8, 128),
    /* Tiles are sized so that every SM gets equally many. Only this many SMs count, which bounds the scratch. */
    MOST_SPREAD = 256,
};

/* hybrid: a parent's buckets */
enum {
    LEAST_BUCKETS = 16,
    /* Splitters make a power of two of buckets, from this many for each leaf up to twice that. */
    TREE_BUCKETS_PER_LEAF = 3,
    MOST_BUCKETS_PER_LEAF = 2 * TREE_BUCKETS_PER_LEAF,
    /* A whole number of equal parts fills a leaf. That is up to the safe one, so that a slope which the sample misses
     * does not overflow them, but only as far as CHEAP_BUCKETS go. */
    LEAST_BUCKETS_PER_LEAF = 2,
    SAFE_BUCKETS_PER_LEAF = 4,
    CHEAP_BUCKETS = 255,
    /* A sample is even unless this many neighbours, or an eighth of all, lie too close together. */
    SHORT_WINDOW = 24,
    SAMPLED_LEVELS = TUNED(3, 1), /* of the overflow */
};
/* Derived: equal parts fill this much of a leaf, which leaves 3 or more standard deviations for their random sizes. */
#define LINEAR_FILL 0.95F
/* Derived: samples are so many that splitters overflow in about one sort of 250 if one block sorts the whole sample,
 * and one of 2000 if the root's children share it. That is on keys that all differ. */
#define SAMPLE_SAFETY 2.5F
#define SHARED_SAMPLE_SAFETY 4.5F
/* Derived: even keys fail the test for one parent in 10^4. They may be this much denser in places. */
#define EVEN_SIGMAS 5.0F
#define EVEN_DENSITY 1.2F

/* hybrid: the leaves */
enum {
    /* A bucket of one value stays out of a leaf if it would fill this share of it. */
    LEAST_TIED_SHARE = 8,
    /* Of odd-even transposition. Derived: even keys fill a bin beyond this in about one leaf of 40. */
    MOST_ROUNDS = 12,
    /* Modelled: listing a key for the enumeration sort takes as long as comparing it with this many. */
    LISTING_COST = 24,
    /* Modelled: an enumeration sort of this much crowding takes as long as spreading the keys out once more, and one of
     * the second as long as a merge sort. A probe sees about half of the crowding. */
    TOLERATED_CROWDING = TUNED(1 << 14, 1 << 10),
    MOST_ENUMERATED_CROWDING = TUNED(1 << 18, 1 << 12),
    /* A probe looks at one row in this many. */
    PROBE_STEP = TUNED(8, 2),
    /* Derived: a zoom about halves the bins of the worst keys, so this many bring a leaf down to what is tolerated. */
    MOST_SPREADS = TUNED(7, 3),
    /* Derived: keys that are this many bits closer than the leaf is wide are seldom parted by equalizing. */
    TIGHT_BITS = 18,
    /* Gaps between fields are closed if one lies within this many leading bits, which is what two counts resolve. */
    GAP_SEARCH_BITS = 24,
};

/* Segments. All modelled. */
enum {
    /* A warp takes segments of up to 2^SHORT_BITS keys, which is what its shared memory and registers hold. */
    SHORT_BITS = TUNED(KEY_BITS == 32 && VALUE_BITS < 64 ? 10 : 9, 7),
    /* With up to this many segments, launches cost more than the sorting. So each gets a block in a single launch, or
     * a warp if it is tiny. */
    FEW_SEGMENTS = TUNED(512, 12),
    TINY_KEYS = TUNED(64, 8),
    /* Long segments get four more launches, which pay from this count on if their mean is this share of a leaf. */
    LONG_ROUTE_FROM = TUNED(1 << 20, 4000),
    LONG_ROUTE_SHARE = 3,
};

#endif
