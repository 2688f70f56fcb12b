/* Messages for the user: one line on stderr that names the cause and the way out. */
#pragma once

#include "device/base.h"

enum { EXIT_WRONG_OR_FAILED = 1, EXIT_BAD_INPUT = 2 };

typedef struct {
    char text[1024];
} message;

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Fills in the message and returns false, so that a parser can fail in one statement. */
PRINTF_LIKE(2) bool set_error(message *error, const char *format, ...);
PRINTF_LIKE(1) void note(const char *format, ...);
PRINTF_LIKE(2) _Noreturn void die(int status, const char *format, ...);

/* For a program of several processes, which speak as one: `note` prints nothing while it is quiet, and `die` hands its
 * message to `ending`, which does not return. NULL is the usual ending. */
void divert_messages(bool quiet, void (*ending)(int status, const char *cause));

/* fflush, but the cause of a failure is kept for the call below. */
void flush_stdout(void);
/* Ends the program if anything that it printed was lost. */
void require_stdout_written(void);
