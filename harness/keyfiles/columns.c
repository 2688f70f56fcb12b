/* The columns are those of the imaginary part, if any, then those of the real part, then the NaNs. A float or a double
 * is a column as it is. A long double is the words of its significand, then its exponent, whatever its format. */
#include "harness/keyfiles/columns.h"

#include "prng/words.h"
#include <float.h>
#include <math.h>

enum { SIGNIFICAND_WORDS = (LDBL_MANT_DIG + 63) / 64 };

static unsigned part_count(item_dtype dtype)
{
    return dtype.kind == 'c' ? 2 : 1;
}

static unsigned part_bytes(item_dtype dtype)
{
    return dtype.bytes / part_count(dtype);
}

static unsigned columns_per_part(item_dtype dtype)
{
    return part_bytes(dtype) <= sizeof(double) ? 1 : SIGNIFICAND_WORDS + 1;
}

unsigned column_count(item_dtype dtype)
{
    gpusort_type type;
    return type_of_dtype(dtype, &type) ? 0 : part_count(dtype) * columns_per_part(dtype) + 1;
}

gpusort_type column_type(item_dtype dtype, unsigned column)
{
    if (column + 1 == column_count(dtype))
        return GPUSORT_U8;
    if (columns_per_part(dtype) == 1)
        return part_bytes(dtype) == sizeof(float) ? GPUSORT_F32 : GPUSORT_F64;
    return column % columns_per_part(dtype) == SIGNIFICAND_WORDS ? GPUSORT_I32 : GPUSORT_U64;
}

/* The real part is part 0. */
static long double part_of(const void *items, size_t i, item_dtype dtype, unsigned part)
{
    const size_t at = i * part_count(dtype) + part;
    return part_bytes(dtype) == sizeof(float)    ? ((const float *)items)[at]
           : part_bytes(dtype) == sizeof(double) ? ((const double *)items)[at]
                                                 : ((const long double *)items)[at];
}

/* Words of the significand count from its low end, and the exponent follows them. It is 0 for either zero, and
 * otherwise grows with the magnitude and has the number's sign. */
static uint64_t long_double_column(long double number, unsigned column)
{
    int exponent = LDBL_MAX_EXP + 1;
    long double fraction = isinf(number) ? 0 : frexpl(fabsl(number), &exponent);
    if (column == SIGNIFICAND_WORDS) {
        const int64_t above_zero = number == 0 ? 0 : exponent - (LDBL_MIN_EXP - LDBL_MANT_DIG);
        return (uint64_t)(number < 0 ? -above_zero : above_zero);
    }
    uint64_t word = 0;
    for (unsigned i = column; i < SIGNIFICAND_WORDS; i++) {
        word = (uint64_t)(fraction *= 0x1p64L);
        fraction -= word;
    }
    return number < 0 ? ~word : word;
}

static uint64_t column_of(const void *items, size_t i, item_dtype dtype, unsigned column)
{
    const unsigned parts = part_count(dtype), columns = columns_per_part(dtype);
    if (column == parts * columns)
        return 2U * !!isnan(part_of(items, i, dtype, 0)) + !!isnan(part_of(items, i, dtype, parts - 1));
    const unsigned part = parts - 1 - column / columns;
    const long double number = part_of(items, i, dtype, part);
    if (isnan(number)) /* all NaNs tie */
        return 0;
    return columns == 1 ? load_word(items, i * parts + part, part_bytes(dtype))
                        : long_double_column(number, column % columns);
}

void extract_column(void *keys, const void *items, size_t count, item_dtype dtype, unsigned column)
{
    const unsigned key_bytes = gpusort_key_bytes(column_type(dtype, column));
    for (size_t i = 0; i < count; i++)
        store_word(keys, i, key_bytes, column_of(items, i, dtype, column));
}
