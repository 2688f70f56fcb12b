#include "harness/problem.h"

#include "harness/progress.h"
#include "harness/text.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool complain(problem *trouble, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(trouble->text, sizeof trouble->text, format, arguments);
    va_end(arguments);
    return false;
}

static void print_line(const char *format, va_list arguments)
{
    progress_clear();
    fflush(stdout);
    char line[4 * sizeof(problem)];
    vsnprintf(line, sizeof line, format, arguments);
    fprintf(stderr, "sortbench: %s\n", make_printable(line));
}

void note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
}

void die(int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
    exit(status);
}

void *resize(void *items, size_t count, size_t item_bytes)
{
    void *resized = reallocarray(items, GREATER(count, 1), item_bytes);
    if (!resized)
        die(EXIT_WRONG_OR_FAILED, "the host is out of memory; close other programs or ask for less");
    return resized;
}

void *make_room(void *items, size_t count, size_t item_bytes)
{
    return count & (count - 1) ? items : resize(items, 2 * count, item_bytes);
}

short_text count_text(size_t count)
{
    short_text made;
    if (count >= 1024 && (count & (count - 1)) == 0)
        snprintf(made.text, sizeof made.text, "2^%d", __builtin_ctzll(count));
    else
        snprintf(made.text, sizeof made.text, "%zu", count);
    return made;
}

short_text bytes_text(double bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    size_t unit = 0;
    for (; bytes >= 1000 && unit + 1 < LENGTH_OF(units); unit++)
        bytes /= 1024;
    short_text made;
    snprintf(made.text, sizeof made.text, "%.3g %s", bytes, units[unit]);
    return made;
}
