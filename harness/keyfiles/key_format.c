/* Tells a key file's format from its name, and checks its header against its size. A new format starts here. */
#include "harness/keyfiles/key_format.h"

#include "algorithms/job.h"
#include "harness/keyfiles/raw.h"
#include "prng/words.h"
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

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

/* These would pass for raw keys, and give nonsense. */
static bool is_binary_name(const char *path, message *error)
{
    static const char *const endings[] = {".csv", ".tsv", ".txt", ".json", ".npz",
                                          ".zip", ".gz",  ".zst", ".xz",   ".bz2"};
    for (size_t i = 0; i < LENGTH_OF(endings); i++)
        if (ends_in(path, endings[i]))
            return set_error(error, "%s is a text or packed format; key files are .npy, SOSD or raw binary",
                             endings[i]);
    return true;
}

/* The key type's name where the dtype is exactly that, and otherwise NumPy's. */
static short_text name_of(item_dtype dtype)
{
    gpusort_type type;
    short_text name = dtype_text(dtype);
    if (type_of_dtype(dtype, &type) && dtype_of_type(type).kind == dtype.kind)
        snprintf(name.text, sizeof name.text, "%s", type_names[type]);
    return name;
}

bool path_suits_dtype(const char *path, item_dtype dtype, message *error)
{
    gpusort_type named;
    if (type_in_name(path, &named) && strcmp(type_names[named], name_of(dtype).text) != 0)
        return set_error(error, "the name promises %s keys, but they are %s; choose another", type_names[named],
                         name_of(dtype).text);
    return is_binary_name(path, error);
}

size_t make_key_header(char header[LONGEST_WRITTEN_HEADER], key_format format, const key_file *like)
{
    const array_shape shape = like->is_flattened ? flat_shape(like->count) : like->shape;
    if (format == FORMAT_NPY)
        return make_npy_header(header, like->dtype, &shape);
    memcpy(header, &like->count, sizeof like->count);
    return format == FORMAT_SOSD ? sizeof like->count : 0;
}

/* SOSD's keys are unsigned, and if neither the name nor the user gives their width, the size does. */
static bool parse_sosd_header(key_file *file, const char *head, uint64_t file_bytes, bool type_is_asked, message *error)
{
    file->start = sizeof file->count;
    if (file_bytes < file->start)
        return set_error(error, "it is truncated within the count that a SOSD file starts with; copy it again");
    memcpy(&file->count, head, sizeof file->count);
    gpusort_type named;
    if (type_in_name(file->path, &named))
        file->type = named;
    else if (!type_is_asked)
        file->type = file->count && (file_bytes - file->start) / file->count > 4 ? GPUSORT_U64 : GPUSORT_U32;
    return true;
}

static bool parse_raw_size(key_file *file, const char *head, size_t head_bytes, uint64_t file_bytes, type_source source,
                           message *error)
{
    const unsigned key_bytes = gpusort_key_bytes(file->type);
    if (!check_raw_contents(head, head_bytes, error))
        return false;
    if (source != TYPE_OF_OFFSETS && !ends_in(file->path, ".raw") &&
        starts_with_its_count(file->path, head, file_bytes))
        return set_error(error, "it starts with its own number of keys, as a SOSD file does; end its name in .sosd, or "
                                "in .raw if that number is a key");
    if (source == TYPE_UNKNOWN)
        return set_error(error, "raw keys do not tell their type; give --type, such as u32, f32 or i64");
    file->count = file_bytes / key_bytes;
    return file_bytes % key_bytes == 0 ||
           set_error(error,
                     "its %" PRIu64
                     " bytes are no multiple of the %u of a %s key; check --type, or whether it is truncated",
                     file_bytes, key_bytes, type_names[file->type]);
}

bool parse_key_header(key_file *file, const char *head, size_t head_bytes, uint64_t file_bytes, type_source source,
                      message *error)
{
    const bool type_is_asked = source == TYPE_ASKED;
    const gpusort_type asked = file->type;
    const key_format format = format_of_path(file->path);
    const bool parsed = format == FORMAT_NPY    ? parse_npy_header(file, head, head_bytes, error)
                        : format == FORMAT_SOSD ? parse_sosd_header(file, head, file_bytes, type_is_asked, error)
                                                : is_binary_name(file->path, error) &&
                                                      parse_raw_size(file, head, head_bytes, file_bytes, source, error);
    if (!parsed)
        return false;
    if (format != FORMAT_NPY) {
        file->dtype = dtype_of_type(file->type);
        file->shape = flat_shape(file->count);
    }
    const short_text name = name_of(file->dtype);
    gpusort_type own;
    if (type_is_asked && (!type_of_dtype(file->dtype, &own) || own != asked))
        return set_error(error, "it holds %s keys, but --type is %s; %s", name.text, type_names[asked],
                         file->dtype.kind == 'V' ? "give --type bf16" : "leave --type out");
    if (file->dtype.kind == 'V' && !type_is_asked)
        return set_error(error, "its dtype is two bytes of no type; if they are bfloat16, give --type bf16");
    const uint64_t bytes = file_bytes - file->start, key_bytes = file->dtype.bytes;
    if (bytes / key_bytes < file->count)
        return set_error(error,
                         "it is truncated: its header promises %" PRIu64 " %s keys, and it holds %" PRIu64
                         "; copy or save it again",
                         file->count, name.text, bytes / key_bytes);
    return bytes == file->count * key_bytes || set_error(error,
                                                         "%" PRIu64 " bytes follow the %" PRIu64
                                                         " %s keys that its header promises; save one array to a file",
                                                         bytes - file->count * key_bytes, file->count, name.text);
}

bool parse_offsets(uint64_t *offsets, const key_file *file, size_t key_count, message *error)
{
    const unsigned bytes = gpusort_key_bytes(file->type);
    const uint64_t sign = (uint64_t)type_is_signed(file->type) << (8 * bytes - 1);
    for (size_t i = file->count; i-- > 0;)
        offsets[i] = (load_word(offsets, i, bytes) ^ sign) - sign;
    for (size_t i = 0; i < file->count; i++) {
        if (offsets[i] > key_count)
            return set_error(error, "offset %zu is %" PRId64 ", outside the %zu keys; a raw offsets file holds u64", i,
                             (int64_t)offsets[i], key_count);
        if (i > 0 && offsets[i] < offsets[i - 1])
            return set_error(error, "offset %zu falls from %" PRIu64 " to %" PRIu64 "; give rising starts, not lengths",
                             i, offsets[i - 1], offsets[i]);
    }
    return true;
}
