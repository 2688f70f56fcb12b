/* Undoes the ways in which a file may store its items: Fortran order and big-endian bytes. */
#include "harness/keyfiles/read_items.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

void refuse_file(const char *path, const char *cause)
{
    die(EXIT_BAD_INPUT, "cannot read %s: %s", path, cause);
}

void read_bytes(const key_file *file, char *to, uint64_t at, size_t bytes)
{
    while (bytes > 0) {
        const ssize_t got = pread(file->descriptor, to, bytes, (off_t)at);
        if (got <= 0)
            refuse_file(file->path, got < 0 ? strerror(errno) : "it shrank while it was being read");
        to += got, at += (uint64_t)got, bytes -= (size_t)got;
    }
}

/* Where item `index` lies in Fortran order: its digits, in the bases of the axes, are read the other way round. */
static uint64_t fortran_position(const array_shape *shape, uint64_t index)
{
    uint64_t position = 0;
    for (unsigned axis = shape->axes; axis-- > 0; index /= shape->lengths[axis])
        position = position * shape->lengths[axis] + index % shape->lengths[axis];
    return position;
}

/* Neighbours in a row lie far apart, so the file is mapped. */
static void read_transposed(const key_file *file, char *to, size_t first, size_t count)
{
    const size_t bytes = file->dtype.bytes, mapped = file->start + file->count * bytes;
    const size_t row_length = file->shape.lengths[file->shape.axes - 1], stride = file->count / row_length * bytes;
    char *whole = mmap(NULL, mapped, PROT_READ, MAP_PRIVATE, file->descriptor, 0);
    if (whole == MAP_FAILED)
        refuse_file(file->path, strerror(errno));
    for (size_t done = 0; done < count;) {
        const char *from = whole + file->start + fortran_position(&file->shape, first + done) * bytes;
        const size_t in_row = LESSER(count - done, row_length - (first + done) % row_length);
        for (size_t i = 0; i < in_row; i++)
            memcpy(to + done++ * bytes, from + i * stride, bytes);
    }
    munmap(whole, mapped);
}

void shift_times(void *times, size_t count, const key_file *file, int step)
{
    for (size_t i = 0; file->nat_is_greatest && i < count; i++)
        ((uint64_t *)times)[i] += (uint64_t)step;
}

void read_items(const key_file *file, void *to, size_t first, size_t count)
{
    if (file->fortran_order)
        read_transposed(file, to, first, count);
    else
        read_bytes(file, to, file->start + first * file->dtype.bytes, count * file->dtype.bytes);
    swap_byte_order(to, count, file->dtype);
    shift_times(to, count, file, -1);
}
