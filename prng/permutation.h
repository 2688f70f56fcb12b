/* Seeded bijections, computed for one index at a time. */
#pragma once

#include "prng/taus.h"

/* A bijection of the numbers below 2^bits, 1 <= bits <= 64: each of its steps can be undone. */
HOST_DEVICE uint64_t scramble(uint64_t x, unsigned bits, uint32_t seed)
{
    enum { ROUNDS = 3 };
    const uint64_t mask = UINT64_MAX >> (64 - bits);
    uint64_t splitmix = seed;
    for (int round = 0; round < ROUNDS; round++) {
        x = (x + splitmix_next(&splitmix)) * 0xD6E8FEB86659FD93U & mask;
        x ^= x >> (bits + 1) / 2;
    }
    return x;
}

/* The least number of bits, at least 1, that holds every index below `count`. */
HOST_DEVICE unsigned index_bits(uint64_t count)
{
    unsigned bits = 1;
    while (bits < 64 && (uint64_t)1 << bits < count)
        bits++;
    return bits;
}

/* Walks the scramble's cycle until it is back below `count`, which takes under two steps on average. */
HOST_DEVICE uint64_t permute(uint64_t index, uint64_t count, unsigned bits, uint32_t seed)
{
    do
        index = scramble(index, bits, seed);
    while (index >= count);
    return index;
}
