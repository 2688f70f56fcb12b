/* Parses and writes the header of a .npy file. */
#include "harness/keyfiles/npy.h"

#include "harness/keyfiles/key_format.h"
#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char magic[] = "\x93NUMPY";

enum { MAGIC_BYTES = sizeof magic - 1, VERSION_BYTES = 2 };

bool has_npy_magic(const char *head, size_t head_bytes)
{
    return head_bytes >= MAGIC_BYTES && memcmp(head, magic, MAGIC_BYTES) == 0;
}

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t\r\n");
}

static bool is_quote(char letter)
{
    return letter == '\'' || letter == '"';
}

/* The text of a key's value in the header's Python dictionary, or "". */
static const char *value_of(const char *dictionary, const char *key)
{
    const char *at = strstr(dictionary, key);
    if (!at || at == dictionary || !is_quote(at[-1]) || at[strlen(key)] != at[-1])
        return "";
    at = skip_blanks(at + strlen(key) + 1);
    return *at == ':' ? skip_blanks(at + 1) : "";
}

static bool parse_descr(key_file *file, const char *value, message *error)
{
    if (*value == '[')
        return set_error(error, "it holds records; save the one field to sort by");
    if (!is_quote(*value))
        return set_error(error, "its header names no dtype; save it again with numpy.save");
    if (!parse_dtype(&file->dtype, value + 1, error))
        return false;
    type_of_dtype(file->dtype, &file->type);
    return true;
}

static bool parse_shape(array_shape *shape, const char *value, message *error)
{
    const char *at = *value == '(' ? skip_blanks(value + 1) : "";
    for (shape->axes = 0; isdigit((unsigned char)*at) && shape->axes < MOST_AXES;) {
        char *end;
        shape->lengths[shape->axes++] = strtoull(at, &end, 10);
        at = skip_blanks(end + (*end == 'L')); /* as Python 2 wrote it */
        at = *at == ',' ? skip_blanks(at + 1) : at;
    }
    return *at == ')' || set_error(error, "its header has no readable shape; save it again with numpy.save");
}

static bool measure_shape(key_file *file, bool is_fortran, message *error)
{
    const array_shape *shape = &file->shape;
    unsigned long_axes = 0;
    file->count = 1;
    for (unsigned i = 0; i < shape->axes; i++) {
        long_axes += shape->lengths[i] > 1;
        if (__builtin_mul_overflow(file->count, shape->lengths[i], &file->count))
            return set_error(error, "its shape spans more than 2^64 keys; save it again with numpy.save");
    }
    const uint64_t last = shape->axes ? shape->lengths[shape->axes - 1] : 1;
    file->row_length = file->count > last ? last : 0;
    file->fortran_order = is_fortran && file->count && long_axes > 1;
    return true;
}

bool parse_npy_header(key_file *file, const char *head, size_t head_bytes, message *error)
{
    if (!has_npy_magic(head, head_bytes))
        return set_error(error, "it does not start as a .npy file does; give a raw file another ending");
    const int version = head_bytes > MAGIC_BYTES ? (unsigned char)head[MAGIC_BYTES] : 1;
    if (version < 1 || version > 3)
        return set_error(error, "it has .npy version %d; save it as version 1, 2 or 3", version);
    const size_t length_bytes = version == 1 ? 2 : 4, preamble = MAGIC_BYTES + VERSION_BYTES + length_bytes;
    uint32_t length = 0;
    if (head_bytes >= preamble)
        memcpy(&length, head + MAGIC_BYTES + VERSION_BYTES, length_bytes);
    file->start = preamble + length;
    if (file->start > LONGEST_READ_HEADER)
        return set_error(error, "its header claims %" PRIu32 " bytes, far more than a plain array's; save it again",
                         length);
    if (file->start > head_bytes)
        return set_error(error, "it is truncated within its header; copy or save it again");

    char dictionary[LONGEST_READ_HEADER];
    memcpy(dictionary, head + preamble, length);
    dictionary[length] = '\0';
    const bool is_fortran = strncmp(value_of(dictionary, "fortran_order"), "True", strlen("True")) == 0;
    return parse_descr(file, value_of(dictionary, "descr"), error) &&
           parse_shape(&file->shape, value_of(dictionary, "shape"), error) && measure_shape(file, is_fortran, error);
}

size_t make_npy_header(char header[LONGEST_WRITTEN_HEADER], item_dtype dtype, const array_shape *shape)
{
    enum { PREAMBLE = MAGIC_BYTES + VERSION_BYTES + sizeof(uint16_t), ALIGNMENT = 64 };
    char *text = header + PREAMBLE;
    text += sprintf(text, "{'descr': '%s', 'fortran_order': False, 'shape': (", dtype_text(dtype).text);
    for (unsigned i = 0; i < shape->axes; i++)
        text += sprintf(text, "%s%" PRIu64 "%s", i ? ", " : "", shape->lengths[i], shape->axes == 1 ? "," : "");
    text += sprintf(text, "), }");
    const size_t used = (size_t)(text - header), bytes = round_up(used + 1, ALIGNMENT);
    memset(text, ' ', bytes - used);
    header[bytes - 1] = '\n';
    memcpy(header, magic, MAGIC_BYTES);
    memcpy(header + MAGIC_BYTES, (const char[]){1, 0}, VERSION_BYTES);
    memcpy(header + MAGIC_BYTES + VERSION_BYTES, &(uint16_t){(uint16_t)(bytes - PREAMBLE)}, sizeof(uint16_t));
    return bytes;
}
