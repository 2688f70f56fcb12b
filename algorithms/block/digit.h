/* How a code becomes a digit. */
#pragma once

#include "algorithms/block/order.h"
#include "algorithms/tuning.h"

typedef struct {
    key_order order;
    uint32_t shift, mask;
} digit_rule;

DEVICE uint32_t digit_of(sort_key code, const digit_rule *rule)
{
    return (uint32_t)(tied_code(code, rule->order) >> rule->shift) & rule->mask;
}

/* The same rule, but digits are worked out again: one kept per key across a barrier would halve the tile. */
DEVICE digit_rule fresh_rule(const digit_rule *rule)
{
    digit_rule fresh = *rule;
    const uint32_t zero = opaque_zero();
    fresh.shift ^= zero;
    fresh.order.minus_zero ^= zero;
    return fresh;
}

HOST_DEVICE uint32_t digit_places(uint32_t begin_bit, uint32_t end_bit)
{
    return (end_bit - begin_bit + DIGIT_BITS - 1) / DIGIT_BITS;
}

HOST_DEVICE digit_rule rule_for_place(key_order order, uint32_t begin_bit, uint32_t end_bit, uint32_t place)
{
    const uint32_t shift = begin_bit + place * DIGIT_BITS;
    const digit_rule rule = {order, shift, (1U << LESSER(end_bit - shift, (uint32_t)DIGIT_BITS)) - 1};
    return rule;
}
