/* The names of the distributions, and the types that each has. */
#include "prng/distribution.h"

#include "algorithms/job.h"

const generator_name distribution_names[DIST_KINDS + 1] = {
    [DIST_UNIFORM] = {"uniform", NULL, 0, "every bit random"},
    [DIST_TAUS28] = {"taus28", NULL, 0, "ShaderOneSweep's 28-bit input"},
    [DIST_JAVA] = {"java", NULL, 0, "java.util.Random, 31 bits"},
    [DIST_ENTROPY] = {"entropy", "Q", 16, "the AND of Q uniform words"},
    [DIST_SORTED] = {"sorted", NULL, 0, "1 to n"},
    [DIST_REVERSED] = {"reversed", NULL, 0, "n to 1"},
    [DIST_EQUAL] = {"equal", NULL, 0, "all 42"},
    [DIST_BITS] = {"bits", "B", 64, "uniform below 2^B"},
    [DIST_UNIT] = {"unit", NULL, 0, "floats uniform by value in [0, 1)"},
    [DIST_GAUSSIAN] = {"gaussian", NULL, 0, "the mean of four uniform values"},
    [DIST_ZIPF] = {"zipf", NULL, 0, "a million ranks, exponent 0.75"},
    [DIST_FEW] = {"few", "K", 1 << 30, "K distinct uniform keys"},
    [DIST_ROOT_DUP] = {"root-dup", NULL, 0, "i mod sqrt(n)"},
    [DIST_TWO_DUP] = {"two-dup", NULL, 0, "i^2 modulo a power of two"},
    [DIST_EIGHT_DUP] = {"eight-dup", NULL, 0, "i^8 modulo a power of two"},
    [DIST_ALMOST_SORTED] = {"almost-sorted", NULL, 0, "sorted, with about sqrt(n) distant swaps"},
    [DIST_PERMUTATION] = {"permutation", NULL, 0, "0 to n - 1, shuffled"},
    [DIST_SPECIAL] = {"special", NULL, 0, "uniform mixed with extremes, zeros, infinities and NaNs"},
};

const char *distribution_refusal(distribution dist, gpusort_type type)
{
    if ((dist.kind == DIST_TAUS28 || dist.kind == DIST_JAVA) && type != GPUSORT_U32 && type != GPUSORT_I32)
        return "it is defined only for u32 and i32";
    if (dist.kind == DIST_UNIT && !type_is_float(type))
        return "it is defined only for floats";
    if (dist.kind == DIST_BITS && dist.parameter > 8 * gpusort_key_bytes(type))
        return "the key has fewer bits";
    /* For floats, the patterns that few_key may start from: those without the exponent's top bit. */
    const unsigned distinct_bits = 8 * gpusort_key_bytes(type) - (type_is_float(type) ? 2 : 0);
    if (dist.kind == DIST_FEW && distinct_bits < 32 && dist.parameter > 1U << distinct_bits)
        return "it draws at most 256 keys of 8 bits, 65536 integers of 16 bits, or 16384 floats of 16 bits";
    return NULL;
}
