/* Rank 0 makes the file under a passing name, every rank writes its slice there, and rank 0 renames it. */
#include "distributed/program/shared_output.h"

#include "distributed/program/ranks.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Every rank removes these as it leaves, since any other may be the one that was killed. */
static char partial_paths[2][PATH_MAX];
static struct sigaction earlier_actions[NSIG];

static void remove_partial_files(void)
{
    for (size_t i = 0; i < LENGTH_OF(partial_paths); i++)
        if (*partial_paths[i])
            unlink(partial_paths[i]);
}

static void on_ending(int number)
{
    remove_partial_files();
    sigaction(number, &earlier_actions[number], NULL);
    raise(number);
}

static void remove_partial_files_at_end(void)
{
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    atexit(remove_partial_files);
    for (size_t i = 0; i < LENGTH_OF(endings); i++) {
        sigaction(endings[i], NULL, &earlier_actions[endings[i]]);
        if (earlier_actions[endings[i]].sa_handler != SIG_IGN)
            sigaction(endings[i], &(struct sigaction){.sa_handler = on_ending}, NULL);
    }
}

void open_shared_output(output_file *file, const char *path, item_dtype dtype)
{
    static size_t opened;
    char *partial_path = partial_paths[opened++];
    if (opened == 1)
        remove_partial_files_at_end();
    if (world.rank == 0) {
        open_array_output(file, path, dtype);
        if (file->in_place)
            die(EXIT_BAD_INPUT, "cannot write %s: the ranks write at once, so name a file, not a pipe or a device",
                file->name);
        snprintf(partial_path, PATH_MAX, "%s", output_name_partial(file));
    }
    char received[PATH_MAX];
    memcpy(received, partial_path, sizeof received);
    copy_from_rank_0(received, sizeof received);
    if (world.rank == 0)
        return;
    memcpy(partial_path, received, sizeof received);
    *file = (output_file){.descriptor = open(partial_path, O_WRONLY | O_CLOEXEC), .name = path};
    if (file->descriptor < 0)
        die(EXIT_BAD_INPUT, "cannot write %s: %s; choose a folder that all ranks share", path, strerror(errno));
}

void write_slice(output_file *file, const key_file *whole, const void *items, size_t first, size_t count)
{
    char header[LONGEST_WRITTEN_HEADER];
    const size_t header_bytes = make_key_header(header, format_of_path(file->name), whole);
    if (world.rank == 0)
        output_write(file, header, header_bytes);
    lseek(file->descriptor, (off_t)(header_bytes + first * whole->dtype.bytes), SEEK_SET);
    /* Without a lock, an NFS client may write back a whole page, with zeros for another host's part of it. File systems
     * that have no locks do not need one. */
    if (count)
        (void)!lockf(file->descriptor, F_TLOCK, (off_t)(count * whole->dtype.bytes));
    key_file slice = *whole;
    slice.count = count;
    write_items(file, &world.device, items, &slice);
    output_flush(file);
    if (world.rank > 0)
        close(file->descriptor);
    meet();
}

void commit_shared_output(output_file *file)
{
    if (world.rank == 0)
        output_commit(file);
    meet();
}
