/* The hybrid Tausworthe generator (Howes and Thomas, GPU Gems 3, chapter 37), and how its lanes are seeded. */
#pragma once

#include "device/base.h"

/* Key i comes from lane i mod TAUS_LANES, whatever the launch shape. */
enum { TAUS_LANE_BITS = 18, TAUS_LANES = 1 << TAUS_LANE_BITS };

typedef struct {
    uint32_t z1, z2, z3, z4;
} taus_state;

/* `least` is the smallest state that does not collapse to zero. */
HOST_DEVICE uint32_t taus_component(uint32_t z, uint32_t least, int p, int q, int r)
{
    return ((z & (0 - least)) << p) ^ (((z << q) ^ z) >> r);
}

HOST_DEVICE uint32_t taus_next(taus_state *state)
{
    state->z1 = taus_component(state->z1, 2, 12, 13, 19);
    state->z2 = taus_component(state->z2, 8, 4, 2, 25);
    state->z3 = taus_component(state->z3, 16, 17, 3, 11);
    state->z4 = 1664525 * state->z4 + 1013904223;
    return state->z1 ^ state->z2 ^ state->z3 ^ state->z4;
}

/* SplitMix64's output function (Steele, Lea and Flood), a bijection that also serves as a hash. */
HOST_DEVICE uint64_t mix_64(uint64_t z)
{
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9U;
    z = (z ^ z >> 27) * 0x94D049BB133111EBU;
    return z ^ z >> 31;
}

HOST_DEVICE uint64_t splitmix_next(uint64_t *state)
{
    return mix_64(*state += 0x9E3779B97F4A7C15U);
}

HOST_DEVICE uint32_t taus_alive(uint32_t z, uint32_t least)
{
    return z < least ? z + least : z;
}

HOST_DEVICE taus_state taus_seed(uint32_t seed, uint32_t lane)
{
    uint64_t splitmix = (uint64_t)seed << 32 | lane;
    const uint64_t a = splitmix_next(&splitmix), b = splitmix_next(&splitmix);
    const taus_state state = {taus_alive((uint32_t)a, 2), taus_alive((uint32_t)(a >> 32), 8),
                              taus_alive((uint32_t)b, 16), (uint32_t)(b >> 32)};
    return state;
}

/* ShaderOneSweep's seeding. Its lanes are correlated; it is here to reproduce published figures. */
HOST_DEVICE taus_state taus_seed_linear(uint32_t seed, uint32_t lane)
{
    const taus_state state = {4 * lane * seed, (4 * lane + 1) * seed, (4 * lane + 2) * seed, (4 * lane + 3) * seed};
    return state;
}
