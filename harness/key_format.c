#include "harness/key_format.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

static const char npy_magic[] = "\x93NUMPY";
static const char *const npy_types[] = {"u4", "i4", "f4", "u8", "i8", "f8"};

static bool ends_in(const char *path, const char *ending)
{
    return strlen(path) >= strlen(ending) && strcasecmp(path + strlen(path) - strlen(ending), ending) == 0;
}

/* SOSD's data sets carry their type in their names. */
static bool type_in_name(const char *path, gpusort_type *type)
{
    *type = ends_in(path, "_uint32") ? GPUSORT_U32 : GPUSORT_U64;
    return ends_in(path, "_uint32") || ends_in(path, "_uint64");
}

key_format format_of_path(const char *path)
{
    gpusort_type type;
    if (ends_in(path, ".npy"))
        return FORMAT_NPY;
    return ends_in(path, ".sosd") || type_in_name(path, &type) ? FORMAT_SOSD : FORMAT_RAW;
}

bool path_suits_type(const char *path, gpusort_type type, problem *trouble)
{
    gpusort_type named;
    return !type_in_name(path, &named) || named == type ||
           complain(trouble, "the name %s promises %s keys, but they are %s; choose another name", path,
                    type_names[named], type_names[type]);
}

size_t make_key_header(char header[LONGEST_WRITTEN_HEADER], key_format format, gpusort_type type, uint64_t count)
{
    if (format != FORMAT_NPY) {
        memcpy(header, &count, sizeof count);
        return format == FORMAT_SOSD ? sizeof count : 0;
    }
    enum { PREAMBLE = 10, TEXT = LONGEST_WRITTEN_HEADER - PREAMBLE };
    char dictionary[TEXT];
    snprintf(dictionary, sizeof dictionary, "{'descr': '<%s', 'fortran_order': False, 'shape': (%" PRIu64 ",), }",
             npy_types[type], count);
    snprintf(header, LONGEST_WRITTEN_HEADER, "%s%c%c%c%c%-*s", npy_magic, 1, 0, TEXT, 0, TEXT - 1, dictionary);
    header[LONGEST_WRITTEN_HEADER - 1] = '\n';
    return LONGEST_WRITTEN_HEADER;
}
