/* Prints notes and fatal errors, and sees that standard output arrived. */
#include "harness/support/error.h"

#include "harness/support/progress.h"
#include "harness/support/text.h"
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool set_error(message *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
    return false;
}

static int stdout_error;

void flush_stdout(void)
{
    if (fflush(stdout) != 0 && !stdout_error)
        stdout_error = errno;
}

void require_stdout_written(void)
{
    flush_stdout();
    if (ferror(stdout))
        die(EXIT_WRONG_OR_FAILED, "cannot write to standard output: %s; send it elsewhere",
            strerror(stdout_error ? stdout_error : EIO));
}

static struct {
    bool quiet;
    void (*ending)(int, const char *);
} diversion;

void divert_messages(bool quiet, void (*ending)(int, const char *))
{
    diversion.quiet = quiet;
    diversion.ending = ending;
}

enum { LINE_BYTES = 4 * sizeof(message) };

void note(const char *format, ...)
{
    if (diversion.quiet)
        return;
    char line[LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    progress_clear();
    flush_stdout();
    fprintf(stderr, "sortbench: %s\n", make_printable(line));
}

void die(int status, const char *format, ...)
{
    char line[LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (diversion.ending)
        diversion.ending(status, line);
    note("%s", line);
    exit(status);
}
