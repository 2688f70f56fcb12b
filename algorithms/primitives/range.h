/* Cuts a range of radix keys into any number of equal parts, with one multiplication per radix key. */
#pragma once

#include "algorithms/primitives/types.h"

/* A radix key's offset from `base` is shifted to the top of a word and scaled. That maps it to the number of
 * its part, and below it `fraction` more bits, which the user picks so that a mask turns the result into an address. */
typedef struct {
    sort_key base, span;
    uint32_t shift, scale;
    uint32_t stretch, lift; /* for 32-bit radix keys, the subtraction and the shift as one multiply-add */
} linear_map;

DEVICE uint32_t key_bit_length(sort_key radix_key)
{
    const uint32_t high = (uint32_t)((uint64_t)radix_key >> 32);
    return high ? 32 + bit_length(high) : bit_length((uint32_t)radix_key);
}

DEVICE uint32_t top_word(sort_key offset, uint32_t shift)
{
    return (uint32_t)(offset << shift >> (KEY_BITS - 32));
}

/* A range of fewer radix keys than parts gives each radix key its own part. With just as many, rounding may join
 * two. */
DEVICE linear_map map_over(sort_key low, sort_key high, uint32_t parts, uint32_t fraction)
{
    const sort_key span = high - low, nonzero = GREATER(span, 1);
    const uint32_t shift = KEY_BITS - key_bit_length(nonzero);
    const uint32_t top = top_word(nonzero, shift), mapped_end = parts << fraction;
    const float width = (float)top + (float)GREATER(top_word(1, shift), 1);
    uint32_t scale = (uint32_t)fast_divide((float)mapped_end * 0x1p32F, width);
    if (multiply_high(top, scale) >= mapped_end) /* rounding must not push `high` past the last part */
        scale -= 1 + (scale >> 20);
    const uint32_t stretch = 1U << shift % 32;
    const linear_map map = {low, span, shift, scale, stretch, (0 - (uint32_t)low) * stretch};
    return map;
}

DEVICE uint32_t map_key(sort_key radix_key, const linear_map *map)
{
    const uint32_t word =
        KEY_BITS == 32 ? (uint32_t)radix_key * map->stretch + map->lift : top_word(radix_key - map->base, map->shift);
    return multiply_high(word, map->scale);
}

DEVICE sort_key clamp_to(sort_key radix_key, const linear_map *map)
{
    return LESSER(GREATER(radix_key, map->base), (sort_key)(map->base + map->span));
}

/* The least radix key that maps to `mapped` or beyond. False if the range has none. */
DEVICE bool first_key_at(uint32_t mapped, const linear_map *map, sort_key *radix_key)
{
    const uint64_t word = (((uint64_t)mapped << 32) + map->scale - 1) / map->scale;
    const sort_key shifted = (sort_key)(word << (KEY_BITS - 32)), offset = shifted >> map->shift;
    *radix_key = map->base + offset + (sort_key)(offset << map->shift != shifted);
    return word <= top_word(map->span, map->shift);
}
