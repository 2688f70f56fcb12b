/* A key file in each format, and then its keys as offsets. */
#include "harness/keyfiles/key_format.h"
#include "tests/fuzz/fuzz.h"

static void read_as_offsets(const key_file *file, const uint8_t *data)
{
    enum { KEYS = 1000 };
    uint64_t *offsets = resize(NULL, file->count, sizeof *offsets);
    memcpy(offsets, data + file->start, file->count * file->dtype.bytes);
    message error;
    if (parse_offsets(offsets, file, KEYS, &error))
        for (size_t i = 0; i < file->count; i++)
            assert(offsets[i] <= (i + 1 < file->count ? offsets[i + 1] : KEYS));
    free(offsets);
}

/* `hidden` bytes follow those that are given. */
static void open_as(key_file file, type_source source, const uint8_t *data, size_t size, uint64_t hidden)
{
    const gpusort_type asked = file.type;
    message error = {""};
    if (!parse_key_header(&file, (const char *)data, LESSER(size, LONGEST_READ_HEADER), size + hidden, source,
                          &error)) {
        assert(*error.text);
        return;
    }
    assert(file.type == asked || source != TYPE_ASKED);
    assert(file.count <= size + hidden && file.start + file.count * file.dtype.bytes == size + hidden);
    if (!hidden && is_integer(file.dtype))
        read_as_offsets(&file, data);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const paths[] = {"keys.npy", "keys.sosd", "keys_uint32", "keys_uint64", "keys.bin"};
    static const gpusort_type types[] = {GPUSORT_I32, GPUSORT_U64};
    for (size_t i = 0; i < LENGTH_OF(paths); i++)
        for (size_t j = 0; j < 3 * LENGTH_OF(types); j++) {
            const key_file file = {.path = paths[i], .type = types[j / 3]};
            open_as(file, (type_source)(j % 3), data, size, 0);
            if (size >= sizeof(uint64_t))
                open_as(file, (type_source)(j % 3), data, size, (uint64_t)1 << 62);
        }
    return 0;
}
