#include "prng/segments.h"

#include "prng/taus.h"
#include <math.h>

const generator_name segment_names[SEGMENT_KINDS + 1] = {
    [SEGMENTS_NONE] = {"none", NULL, 0, "the whole array at once"},
    [SEGMENTS_FIXED] = {"fixed", "L", UINT32_MAX, "L keys each"},
    [SEGMENTS_UNIFORM] = {"uniform", "M", UINT32_MAX, "lengths uniform from 0 to M"},
    [SEGMENTS_LOGNORMAL] = {"lognormal", "C", 1 << 30, "C segments with log-normal lengths"},
    [SEGMENTS_ROWS] = {"rows", "L", UINT32_MAX, "L keys each, with no offsets; indices count within the row"},
};

/* A lane that no key comes from. */
static taus_state lane_for_lengths(uint32_t seed)
{
    return taus_seed(seed, TAUS_LANES);
}

/* By Box and Muller's transform. The mean of the logarithm is left out, since the scaling to n cancels it. */
static double lognormal_weight(taus_state *lane)
{
    const double sigma = 1.2, radius = sqrt(-2 * log((taus_next(lane) + 0.5) * 0x1p-32));
    return exp(sigma * radius * cos(2 * M_PI * taus_next(lane) * 0x1p-32));
}

static void cut_lognormal(uint64_t *offsets, size_t segments, size_t count, uint32_t seed)
{
    taus_state lane = lane_for_lengths(seed), again = lane;
    double total = 0, sum = 0;
    for (size_t i = 0; i < segments; i++)
        total += lognormal_weight(&lane);
    for (size_t i = 0; i < segments; i++) {
        offsets[i] = (uint64_t)(sum / total * (double)count);
        sum += lognormal_weight(&again);
    }
    offsets[segments] = count;
}

size_t generate_offsets(uint64_t *offsets, segment_shape shape, size_t count, uint32_t seed)
{
    if (shape.kind == SEGMENTS_LOGNORMAL) {
        if (offsets)
            cut_lognormal(offsets, shape.parameter, count, seed);
        return shape.parameter;
    }
    taus_state lane = lane_for_lengths(seed);
    size_t segments = 0;
    uint64_t start = 0;
    do {
        if (offsets)
            offsets[segments] = start;
        start += shape.kind == SEGMENTS_FIXED ? shape.parameter : taus_next(&lane) * (shape.parameter + 1ULL) >> 32;
        segments++;
    } while (start < count);
    if (offsets)
        offsets[segments] = count;
    return segments;
}

size_t expected_segments(segment_shape shape, size_t count)
{
    switch (shape.kind) {
    case SEGMENTS_FIXED: return GREATER(divide_up(count, shape.parameter), 1);
    case SEGMENTS_UNIFORM: return 2 * count / shape.parameter + 1;
    case SEGMENTS_LOGNORMAL: return shape.parameter;
    default: return 0;
    }
}
