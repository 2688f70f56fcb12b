/* Finds exact splitters by a radix select across the ranks.
 *
 * Rank r's output starts at the point of the sorted order where its input started. The key at that point is found a
 * byte at a time, from the top: each rank looks up where the byte's 256 values begin among its sorted keys, and the
 * sums over all ranks show which value holds the point. The copies of that key are then shared out by rank, which
 * keeps the sort stable. All splitters are sought at once, so the collectives depend on the key's width alone. */
#include "distributed/plan.h"

#include "device/host.h"
#include <string.h>

/* Lists the windows of the open searches. Those that have found the same bytes so far share one. */
static size_t list_windows(gpusort_mpi_group *group)
{
    size_t count = 0;
    for (splitter *search = group->splitters; search < group->splitters + group->ranks; search++) {
        if (search->missing == 0)
            continue;
        if (count == 0 || group->windows[count - 1].prefix != search->window.prefix)
            group->windows[count++] = search->window;
        search->row = count - 1;
    }
    return count;
}

static void look_up_digits(gpusort_mpi_group *group, device_queue *queue, const gpusort_job *job, const void *keys,
                           size_t windows, unsigned shift)
{
    bool has_keys = false;
    for (size_t i = 0; i < windows; i++)
        has_keys |= group->windows[i].begin < group->windows[i].end;
    if (has_keys)
        kernels_for(job)->find_digits(queue, job, keys, group->windows, windows, shift, group->positions);
    if (device_wait(queue) || !has_keys)
        memset(group->positions, 0, windows * WINDOW_DIGITS * sizeof *group->positions);
}

/* Keeps the last digit that begins at or before the point. Positions and totals count from the windows' starts. */
static void narrow(splitter *search, const uint64_t *positions, const uint64_t *totals, unsigned shift)
{
    uint64_t digit = WINDOW_DIGITS - 1;
    while (digit > 0 && totals[digit] > search->missing)
        digit--;
    key_window *window = &search->window;
    if (digit + 1 < WINDOW_DIGITS)
        window->end = window->begin + positions[digit + 1];
    window->begin += positions[digit];
    window->prefix |= digit << shift;
    search->missing -= totals[digit];
}

static void select_digit(gpusort_mpi_group *group, device_queue *queue, const gpusort_job *job, const void *keys,
                         unsigned shift)
{
    const size_t windows = list_windows(group);
    look_up_digits(group, queue, job, keys, windows, shift);
    MPI_Allreduce(group->positions, group->totals, (int)(windows * WINDOW_DIGITS), MPI_UINT64_T, MPI_SUM,
                  counted(group));
    for (splitter *search = group->splitters; search < group->splitters + group->ranks; search++)
        if (search->missing)
            narrow(search, group->positions + search->row * WINDOW_DIGITS, group->totals + search->row * WINDOW_DIGITS,
                   shift);
}

/* Each open window now holds copies of one key. Those of lower ranks go first. */
static void share_out_ties(gpusort_mpi_group *group)
{
    uint64_t *own = group->positions, *of_lower_ranks = group->totals;
    for (int r = 0; r < group->ranks; r++)
        own[r] = group->splitters[r].window.end - group->splitters[r].window.begin;
    MPI_Exscan(own, of_lower_ranks, group->ranks, MPI_UINT64_T, MPI_SUM, counted(group));
    for (int r = 0; r < group->ranks; r++) {
        const splitter *search = &group->splitters[r];
        const uint64_t earlier = group->rank ? of_lower_ranks[r] : 0; /* MPI leaves rank 0's undefined */
        group->send_starts[r] =
            search->window.begin + LESSER(own[r], search->missing - LESSER(earlier, search->missing));
    }
}

static void tell_run_sizes(gpusort_mpi_group *group)
{
    uint64_t *sent = group->positions, *received = group->totals;
    for (int r = 0; r < group->ranks; r++)
        sent[r] = group->send_starts[r + 1] - group->send_starts[r];
    MPI_Alltoall(sent, 1, MPI_UINT64_T, received, 1, MPI_UINT64_T, counted(group));
    group->receive_starts[0] = 0;
    for (int r = 0; r < group->ranks; r++)
        group->receive_starts[r + 1] = group->receive_starts[r] + received[r];
}

void plan_exchange(gpusort_mpi_group *group, device_queue *queue, const gpusort_job *job, const void *sorted_keys)
{
    for (int r = 0; r < group->ranks; r++)
        group->splitters[r] = (splitter){.window.end = job->count, .missing = group->input_starts[r]};
    for (unsigned byte = 1; byte <= gpusort_key_bytes(job->type); byte++)
        select_digit(group, queue, job, sorted_keys, 64 - 8 * byte);
    share_out_ties(group);
    group->send_starts[group->ranks] = job->count;
    tell_run_sizes(group);
}
