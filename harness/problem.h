/* Messages for the user: one line on stderr that names the cause and the way out. */
#pragma once

#include "device/base.h"

enum { EXIT_WRONG_OR_FAILED = 1, EXIT_BAD_INPUT = 2 };

typedef struct {
    char text[1024];
} problem;

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Fills in the problem and returns false, for parsers. */
PRINTF_LIKE(2) bool complain(problem *trouble, const char *format, ...);
PRINTF_LIKE(1) void note(const char *format, ...);
PRINTF_LIKE(2) _Noreturn void die(int status, const char *format, ...);

/* realloc for `count` items, which ends the program when the host is out of memory. */
void *resize(void *items, size_t count, size_t item_bytes);

#define LIST(type)    \
    struct {          \
        type *items;  \
        size_t count; \
    }
#define APPEND(list, item)                                                                                            \
    ((list).items = make_room((list).items, (list).count, sizeof *(list).items), (list).items[(list).count] = (item), \
     (list).count++)
/* Doubles a list's memory whenever its count reaches a power of two. */
void *make_room(void *items, size_t count, size_t item_bytes);

typedef struct {
    char text[32];
} short_text;

/* "2^20" for a power of two from 1024 up, else the digits. */
short_text count_text(size_t count);
short_text bytes_text(double bytes);
