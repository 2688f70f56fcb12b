/* A regular file is written without a name, and renamed over its destination once it is on disk. Anything else is
 * written as it is. */
#include "harness/support/output_file.h"

#include "harness/support/files.h"
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

static char *folder_of(const char *path)
{
    char *copy = format_text("%s", path), *folder = format_text("%s", dirname(copy));
    free(copy);
    return folder;
}

static const char *name_in_folder(const char *path)
{
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

static bool is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

typedef struct {
    char *path, *folder;
    bool is_descriptor; /* an entry of /proc/PID/fd, where /dev/stdout and /dev/fd/N lead */
} destination;

/* Follows symbolic links, to a target that need not exist. It stops at a descriptor, whose target is no name to
 * replace: the shell may have opened it for appending. A loop stays a link, which stat then refuses. */
static destination resolve(const char *given)
{
    enum { MOST_LINKS = 40 }; /* as in the kernel */
    destination found = {.path = format_text("%s", strcmp(given, "-") == 0 ? "/proc/self/fd/1" : given)};
    for (int links = 0;; links++) {
        char target[PATH_MAX];
        struct statfs system;
        found.folder = folder_of(found.path);
        const ssize_t length = readlink(found.path, target, sizeof target);
        found.is_descriptor = length > 0 && statfs(found.folder, &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
        if (length <= 0 || found.is_descriptor || links == MOST_LINKS)
            return found;
        free(found.path);
        found.path = *target == '/' ? format_text("%.*s", (int)length, target)
                                    : format_text("%s/%.*s", found.folder, (int)length, target);
        free(found.folder);
    }
}

bool is_same_destination(const char *a, const char *b)
{
    const destination first = resolve(a), second = resolve(b);
    const bool same = is_same_file(first.path, second.path) ||
                      (strcmp(name_in_folder(first.path), name_in_folder(second.path)) == 0 &&
                       is_same_file(first.folder, second.folder));
    const bool is_discarded = is_same_file(first.path, "/dev/null");
    free(first.path), free(first.folder), free(second.path), free(second.folder);
    return same && !is_discarded;
}

/* A copy of one of our descriptors shares its position and its O_APPEND, which opening it anew would not. */
static int open_in_place(const destination *found)
{
    if (!found->is_descriptor || !is_same_file(found->folder, "/proc/self/fd"))
        return open(found->path, O_WRONLY | O_CLOEXEC | (found->is_descriptor ? O_APPEND : 0));
    const int descriptor = (int)strtol(name_in_folder(found->path), NULL, 10);
    const bool is_inherited = fcntl(descriptor, F_GETFD) == 0; /* the program's own files close on exec */
    if (is_inherited && (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY)
        return fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    errno = EBADF;
    return -1;
}

static _Noreturn void fail_output(const output_file *self, int status)
{
    const int cause = errno;
    if (self->temporary_path)
        unlink(self->temporary_path);
    die(status, "cannot write %s: %s; %s", self->name, strerror(cause),
        cause == ENOSPC || cause == EDQUOT || cause == EFBIG ? "free some space or write elsewhere"
                                                             : "choose another path");
}

static void name_temporary(output_file *self)
{
    self->temporary_path = format_text("%s.%ld.partial", self->path, (long)getpid());
}

void output_open(output_file *self, const char *path)
{
    const destination found = resolve(path);
    struct stat earlier;
    const bool exists = stat(found.path, &earlier) == 0;
    *self = (output_file){.name = strcmp(path, "-") == 0 ? "standard output" : path,
                          .path = found.path,
                          .in_place = found.is_descriptor || (exists && !S_ISREG(earlier.st_mode))};
    if (exists ? !self->in_place && access(found.path, W_OK) != 0 : errno != ENOENT)
        fail_output(self, EXIT_BAD_INPUT);

    self->descriptor =
        self->in_place ? open_in_place(&found) : open(found.folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    free(found.folder);
    if (self->descriptor < 0 && !self->in_place && errno == EOPNOTSUPP) {
        name_temporary(self);
        self->descriptor = open(self->temporary_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    }
    if (self->descriptor < 0 || (exists && !self->in_place && fchmod(self->descriptor, earlier.st_mode & 0777) != 0))
        fail_output(self, EXIT_BAD_INPUT);
}

void output_write(output_file *self, const void *bytes, size_t count)
{
    if (!write_all(self->descriptor, bytes, count))
        fail_output(self, EXIT_WRONG_OR_FAILED);
}

void output_flush(output_file *self)
{
    if (!self->in_place && fsync(self->descriptor) != 0)
        fail_output(self, EXIT_WRONG_OR_FAILED);
}

const char *output_name_partial(output_file *self)
{
    if (!self->in_place && !self->temporary_path) {
        char *unnamed = format_text("/proc/self/fd/%d", self->descriptor);
        name_temporary(self);
        if (linkat(AT_FDCWD, unnamed, AT_FDCWD, self->temporary_path, AT_SYMLINK_FOLLOW) != 0)
            fail_output(self, EXIT_WRONG_OR_FAILED);
        free(unnamed);
    }
    return self->temporary_path;
}

void output_commit(output_file *self)
{
    output_flush(self);
    output_name_partial(self);
    if (close(self->descriptor) != 0 || (!self->in_place && rename(self->temporary_path, self->path) != 0))
        fail_output(self, EXIT_WRONG_OR_FAILED);
    free(self->temporary_path);
    free(self->path);
}
