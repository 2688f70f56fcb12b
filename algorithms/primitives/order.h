/* Turns any key type, direction and NaN order into radix keys, and back. A radix key is an unsigned number whose
 * ascending order is the order that the job asks for. The transform is a bijection, so every key keeps its bits.
 *
 * For ascending f32 keys, with NaNs by sign, and then rotated down by 0x7FFFFF to put them all last:
 *
 *     key         -NaN      -inf      -1        -0        +0        +1        +inf      +NaN
 *     bits        FFC00000  FF800000  BF800000  80000000  00000000  3F800000  7F800000  7FC00000
 *     by sign     003FFFFF  007FFFFF  407FFFFF  7FFFFFFF  80000000  BF800000  FF800000  FFC00000
 *     last        FFC00000  00000000  40000000  7F800000  7F800001  BF000001  FF000001  FF400001
 *
 * A narrow key, of 8 or 16 bits, lies at the top of a 32-bit one, and the bits below it are 0 in its radix key too.
 */
#pragma once

#include "algorithms/primitives/types.h"

typedef struct {
    sort_key flip_negative;         /* negative floats turn their magnitude round */
    sort_key direction, offset;     /* then a key is multiplied by 1 or -1, and moved */
    sort_key minus_zero, plus_zero; /* the radix keys of a float's two zeros; both 0 for integers */
    sort_key mask;                  /* the bits that are compared */
    /* If it `ties_nans`, their radix keys lie in the `nan_span` from `first_nan` on, and all count as `tied_nan`,
     * which is 0 or the greatest. nan_order.h has what keeps them in input order. */
    sort_key first_nan, nan_span, tied_nan;
    bool ties_nans;
    uint8_t lowest_bit; /* of the mask */
} key_order;

HOST_DEVICE sort_key flip_if_negative(sort_key key, key_order order)
{
    return key ^ (((sort_key)0 - (key >> (KEY_BITS - 1))) & order.flip_negative);
}

HOST_DEVICE sort_key to_radix_key(sort_key key, key_order order)
{
    return flip_if_negative(key, order) * order.direction + order.offset;
}

HOST_DEVICE sort_key from_radix_key(sort_key radix_key, key_order order)
{
    return flip_if_negative(radix_key * order.direction - order.offset * order.direction, order);
}

/* False when radix keys equal keys, so that a kernel can skip the transform. */
HOST_DEVICE bool transforms_keys(key_order order)
{
    return order.offset != 0;
}

/* Where stability is needed, -0 counts as +0. */
HOST_DEVICE sort_key tie_zeros(sort_key radix_key, key_order order)
{
    return NEEDS_STABLE && radix_key == order.minus_zero ? order.plus_zero : radix_key;
}

/* The number by which a key is ranked, unless it is a NaN that ties. */
HOST_DEVICE sort_key compared_key(sort_key radix_key, key_order order)
{
    return NEEDS_STABLE ? tie_zeros(radix_key, order) & order.mask : radix_key;
}

/* Whether some radix key differs from what it is compared by. */
HOST_DEVICE bool loses_bits(key_order order)
{
    return order.ties_nans || (NEEDS_STABLE && (order.mask != KEY_MAX || order.minus_zero != order.plus_zero));
}

/* How far a key is shifted to lie at the top of a sort_key. */
static inline unsigned bits_below_key(const gpusort_job *job)
{
    return KEY_BITS - job_key_bits(job);
}

static inline sort_key bits_from(unsigned lowest)
{
    return lowest < KEY_BITS ? KEY_MAX << lowest : 0;
}

static inline key_order order_of(const gpusort_job *job)
{
    const unsigned below = bits_below_key(job);
    const sort_key used = bits_from(below), sign = type_is_signed(job->type) ? KEY_SIGN : 0;
    const sort_key nans_per_sign = used ^ bits_from(below + type_mantissa_bits(job->type)); /* every mantissa but 0 */
    key_order order = {0,
                       job->descending ? KEY_MAX : 1,
                       job->descending ? used - sign : sign,
                       0,
                       0,
                       bits_from(below + job->skip_low_bits) ^ bits_from(below + job_end_bit(job)),
                       0,
                       2 * nans_per_sign,
                       0,
                       job_ties_nans(job),
                       (uint8_t)((below + job->skip_low_bits) % KEY_BITS)};
    if (order.ties_nans && job->nans == GPUSORT_NANS_FIRST) {
        order.offset += nans_per_sign;
    } else if (order.ties_nans) {
        order.offset -= nans_per_sign;
        order.first_nan = 0 - order.nan_span;
        order.tied_nan = used;
    }
    if (type_is_float(job->type)) {
        order.flip_negative = used ^ KEY_SIGN;
        order.minus_zero = to_radix_key(KEY_SIGN, order);
        order.plus_zero = to_radix_key(0, order);
    }
    return order;
}
