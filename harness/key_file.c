#include "harness/key_file.h"

enum { PIECE_BYTES = 16 << 20 };

void open_key_output(output_file *file, const char *path, gpusort_type type)
{
    problem trouble;
    if (!path_suits_type(path, type, &trouble))
        die(EXIT_BAD_INPUT, "%s", trouble.text);
    output_open(file, path);
}

void write_keys(output_file *file, const char *path, gpu *device, const void *keys, gpusort_type type, size_t count)
{
    char header[LONGEST_WRITTEN_HEADER];
    output_write(file, header, make_key_header(header, format_of_path(path), type, count));

    const size_t bytes = count * gpusort_key_bytes(type);
    void *piece = device_allocate_pinned(&device->queue, LESSER(bytes, PIECE_BYTES));
    for (size_t done = 0; done < bytes; done += PIECE_BYTES) {
        const size_t size = LESSER(bytes - done, PIECE_BYTES);
        gpu_read(device, piece, (const char *)keys + done, size, "downloading keys");
        output_write(file, piece, size);
    }
    device_release_pinned(piece);
}
