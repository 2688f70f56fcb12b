/* Segment lengths, generated on the host. docs/inputs.md defines them. */
#pragma once

#include "prng/distribution.h"

typedef enum {
    SEGMENTS_NONE,
    SEGMENTS_FIXED,
    SEGMENTS_UNIFORM,
    SEGMENTS_LOGNORMAL,
    SEGMENTS_ROWS, /* has no offsets, so it is not for the calls below */
    SEGMENT_KINDS
} segment_kind;

typedef struct {
    segment_kind kind;
    uint32_t parameter;
} segment_shape;

extern const generator_name segment_names[SEGMENT_KINDS + 1]; /* ends in a NULL name */

/* Cuts `count` keys into segments and returns their number, which is at least 1. `offsets` gets one more entry than
 * that, unless it is NULL. */
size_t generate_offsets(uint64_t *offsets, segment_shape shape, size_t count, uint32_t seed);
/* About that number, without the work. */
size_t expected_segments(segment_shape shape, size_t count);
