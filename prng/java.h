/* The sequence of java.util.Random, with jump-ahead. */
#pragma once

#include "device/base.h"

/* state -> multiplier * state + increment. Only the low 48 bits matter. */
typedef struct {
    uint64_t multiplier, increment;
} java_jump;

#define JAVA_MULTIPLIER 0x5DEECE66DU

HOST_DEVICE uint64_t java_apply(java_jump jump, uint64_t state)
{
    return jump.multiplier * state + jump.increment;
}

HOST_DEVICE java_jump java_jump_by(uint64_t draws)
{
    java_jump jump = {1, 0}, power = {JAVA_MULTIPLIER, 11};
    for (; draws; draws /= 2) {
        if (draws % 2) {
            jump.increment = java_apply(power, jump.increment);
            jump.multiplier *= power.multiplier;
        }
        power.increment = java_apply(power, power.increment);
        power.multiplier *= power.multiplier;
    }
    return jump;
}

/* The state that gives draw number `index`, counted from 0. */
HOST_DEVICE uint64_t java_state_at(uint32_t seed, uint64_t index)
{
    return java_apply(java_jump_by(index + 1), seed ^ JAVA_MULTIPLIER);
}

HOST_DEVICE uint32_t java_output(uint64_t state)
{
    return (uint32_t)(state >> 17) & INT32_MAX;
}
