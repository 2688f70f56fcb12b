/* Counts with comparisons of radix keys, in fewer instructions than the compiler takes. */
#pragma once

#include "algorithms/primitives/types.h"

DEVICE uint32_t add_if_before(uint32_t sum, uint32_t amount, sort_key a, sort_key b)
{
    return KEY_BITS == 32 ? add_if_less(sum, amount, (uint32_t)a, (uint32_t)b) : add_if_less_64(sum, amount, a, b);
}
