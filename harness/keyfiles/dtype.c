/* Reads and writes the names of dtypes, and maps them to key types. */
#include "harness/keyfiles/dtype.h"

#include "algorithms/job.h"
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const type_names[] = {"u32", "i32", "f32", "u64", "i64",  "f64", "u8",
                                  "i8",  "u16", "i16", "f16", "bf16", NULL};

/* NumPy has no bfloat16. The one of ml_dtypes is saved as two bytes of no type. */
item_dtype dtype_of_type(gpusort_type type)
{
    const char *kind = type == GPUSORT_BF16 ? "V" : type_is_float(type) ? "f" : type_is_signed(type) ? "i" : "u";
    return (item_dtype){.kind = *kind, .bytes = gpusort_key_bytes(type)};
}

bool is_integer(item_dtype dtype)
{
    return dtype.kind == 'u' || dtype.kind == 'i';
}

bool is_time(item_dtype dtype)
{
    return (dtype.kind == 'M' || dtype.kind == 'm') && dtype.bytes == sizeof(int64_t);
}

bool type_of_dtype(item_dtype dtype, gpusort_type *type)
{
    const int kind = is_time(dtype) ? 'i' : dtype.kind == 'b' && dtype.bytes == 1 ? 'u' : dtype.kind;
    for (gpusort_type each = 0; type_names[each]; each++)
        if (dtype_of_type(each).kind == kind && gpusort_key_bytes(each) == dtype.bytes) {
            *type = each;
            return true;
        }
    return false;
}

static bool is_numeric(item_dtype dtype)
{
    gpusort_type type;
    if (dtype.kind == 'c')
        return dtype.bytes == 2 * sizeof(float) || dtype.bytes == 2 * sizeof(double) ||
               dtype.bytes == 2 * sizeof(long double);
    return type_of_dtype(dtype, &type) || (dtype.kind == 'f' && dtype.bytes == sizeof(long double));
}

/* Nothing, or such as [ns] or [25s]. */
static bool is_unit(const char *text, size_t length)
{
    size_t letters = 0;
    while (letters + 2 < length && isalnum((unsigned char)text[1 + letters]))
        letters++;
    return length == 0 || (letters > 0 && text[0] == '[' && text[1 + letters] == ']' && letters + 2 == length);
}

bool parse_dtype(item_dtype *dtype, const char *text, message *error)
{
    const size_t length = strcspn(text, "'\"");
    const char *kind = text + (length > 0 && strchr("<>=|", *text));
    if (kind < text + length && isdigit((unsigned char)kind[1])) {
        char *unit;
        const unsigned long bytes = strtoul(kind + 1, &unit, 10);
        const size_t unit_length = (size_t)(text + length - unit);
        *dtype = (item_dtype){*kind, (unsigned)LESSER(bytes, 999), *text == '>', ""};
        if (is_numeric(*dtype) && unit_length < (is_time(*dtype) ? sizeof dtype->unit : 1) &&
            is_unit(unit, unit_length)) {
            memcpy(dtype->unit, unit, unit_length);
            return true;
        }
    }
    return set_error(error, "its dtype is '%.*s', which is not a number, a bool or a time; convert it with astype",
                     (int)LESSER(length, 20), text);
}

short_text dtype_text(item_dtype dtype)
{
    short_text made;
    const char *order = dtype.bytes == 1 ? "|" : dtype.big_endian ? ">" : "<";
    snprintf(made.text, sizeof made.text, "%s%c%u%s", order, dtype.kind, dtype.bytes % 100, dtype.unit);
    return made;
}

void swap_byte_order(void *items, size_t count, item_dtype dtype)
{
    const size_t width = dtype.kind == 'c' ? dtype.bytes / 2 : dtype.bytes;
    for (char *number = items; dtype.big_endian && number < (char *)items + count * dtype.bytes; number += width)
        for (size_t i = 0; i < width / 2; i++) {
            const char byte = number[i];
            number[i] = number[width - 1 - i];
            number[width - 1 - i] = byte;
        }
}
