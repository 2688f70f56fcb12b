/* Reads and writes key files and offsets files. */
#include "harness/keyfiles/key_file.h"

#include "harness/keyfiles/columns.h"
#include "harness/keyfiles/read_items.h"
#include "harness/support/digest.h"
#include "harness/support/list.h"
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIECE_BYTES = 16 << 20 };

const char *input_name(const char *path)
{
    return path && strcmp(path, "-") == 0 ? "/dev/stdin" : path;
}

void open_key_file(key_file *file, const char *path, gpusort_type type, type_source source)
{
    *file =
        (key_file){.path = path, .descriptor = open(input_name(path), O_RDONLY | O_NONBLOCK | O_CLOEXEC), .type = type};
    struct stat status;
    if (file->descriptor < 0 || fstat(file->descriptor, &status) != 0)
        refuse_file(path, strerror(errno));
    if (!S_ISREG(status.st_mode))
        refuse_file(path, "it is a folder, a pipe or a device; name a file");
    char head[LONGEST_READ_HEADER];
    const size_t head_bytes = LESSER((size_t)status.st_size, sizeof head);
    read_bytes(file, head, 0, head_bytes);
    message error;
    if (!parse_key_header(file, head, head_bytes, (uint64_t)status.st_size, source, &error))
        refuse_file(path, error.text);
}

uint64_t digest_keys(const key_file *file)
{
    enum { DIGESTED_BYTES = 1 << 16 }; /* at a time; every stored digest depends on it */
    const size_t key_bytes = file->dtype.bytes, piece_keys = LESSER(file->count, PIECE_BYTES / key_bytes);
    char *piece = resize(NULL, piece_keys, key_bytes);
    uint64_t digest = 0;
    for (size_t done = 0; done < file->count; done += piece_keys) {
        const size_t size = LESSER(file->count - done, piece_keys);
        read_items(file, piece, done, size);
        for (size_t at = 0; at < size * key_bytes; at += DIGESTED_BYTES)
            digest = digest_bytes(digest, piece + at, LESSER(size * key_bytes - at, DIGESTED_BYTES));
    }
    free(piece);
    return digest;
}

/* Whole items, or one column of them. */
static void upload_pieces(const key_file *file, gpu *device, char *to, size_t first, size_t count,
                          const unsigned *column)
{
    const size_t piece_keys = LESSER(count, PIECE_BYTES / file->dtype.bytes);
    const size_t key_bytes = column ? gpusort_key_bytes(column_type(file->dtype, *column)) : file->dtype.bytes;
    void *piece = device_allocate_pinned(&device->queue, piece_keys * key_bytes);
    void *items = column ? resize(NULL, piece_keys, file->dtype.bytes) : NULL;
    gpu_wait(device, "allocating memory");
    for (size_t done = 0; done < count; done += piece_keys) {
        const size_t size = LESSER(count - done, piece_keys);
        read_items(file, column ? items : piece, first + done, size);
        if (column)
            extract_column(piece, items, size, file->dtype, *column);
        device_copy(&device->queue, to + done * key_bytes, piece, size * key_bytes);
        gpu_wait(device, "uploading keys");
    }
    free(items);
    device_release_pinned(piece);
}

void upload_keys(const key_file *file, gpu *device, void *keys, size_t count)
{
    upload_key_slice(file, device, keys, 0, count);
}

void upload_key_slice(const key_file *file, gpu *device, void *keys, size_t first, size_t count)
{
    upload_pieces(file, device, keys, first, count, NULL);
}

void upload_column(const key_file *file, gpu *device, void *keys, unsigned column)
{
    upload_pieces(file, device, keys, 0, file->count, &column);
}

void open_offsets(key_file *file, const char *path)
{
    open_key_file(file, path, GPUSORT_U64, TYPE_OF_OFFSETS);
    if (!is_integer(file->dtype))
        refuse_file(path, file->dtype.kind == 'f' ? "it holds floats, and offsets are integers; convert it with astype"
                                                  : "it holds no integers, as offsets are; convert it with astype");
    if (file->row_length > 1)
        refuse_file(path, "it holds several rows, and offsets are one; flatten it with ravel");
    if (file->count == 0)
        refuse_file(path, "it is empty; give one offset more than there are segments");
}

uint64_t *read_offsets(const key_file *file, size_t key_count)
{
    uint64_t *offsets = resize(NULL, file->count, sizeof *offsets);
    read_items(file, offsets, 0, file->count);
    message error;
    if (!parse_offsets(offsets, file, key_count, &error))
        die(EXIT_BAD_INPUT, "%s: %s", file->path, error.text);
    return offsets;
}

void open_array_output(output_file *file, const char *path, item_dtype dtype)
{
    message error;
    if (!path_suits_dtype(path, dtype, &error))
        die(EXIT_BAD_INPUT, "cannot write %s: %s", path, error.text);
    output_open(file, path);
}

void write_items(output_file *file, gpu *device, const void *items, const key_file *like)
{
    const size_t item_bytes = like->dtype.bytes, piece_items = LESSER(like->count, PIECE_BYTES / item_bytes);
    void *piece = device_allocate_pinned(&device->queue, piece_items * item_bytes);
    for (size_t done = 0; done < like->count; done += piece_items) {
        const size_t size = LESSER(like->count - done, piece_items);
        gpu_read(device, piece, (const char *)items + done * item_bytes, size * item_bytes, "downloading keys");
        shift_times(piece, size, like, 1);
        if (format_of_path(file->name) == FORMAT_NPY) /* the others cannot tell their byte order */
            swap_byte_order(piece, size, like->dtype);
        output_write(file, piece, size * item_bytes);
    }
    device_release_pinned(piece);
}

void write_array(output_file *file, gpu *device, const void *items, const key_file *like)
{
    char header[LONGEST_WRITTEN_HEADER];
    output_write(file, header, make_key_header(header, format_of_path(file->name), like));
    write_items(file, device, items, like);
}
