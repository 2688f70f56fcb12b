/* Finds exact splitters by a radix select across the ranks.
 *
 * Rank r's output starts at the point of the sorted order where its input started. The key at that point is found a
 * byte at a time, from the top: each rank looks up where the byte's 256 values begin among its sorted keys, and the
 * sums over all ranks show which value holds the point. The copies of that key are then shared out by rank, which
 * keeps the sort stable. All splitters are sought at once, so the collectives depend on the key's width alone. */
#include "distributed/plan.h"

#include "device/host.h"
#include <string.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name */
#define FOR_OPEN_SEARCHES(search, group)                                                                \
    for (splitter *search = (group)->splitters; search < (group)->splitters + (group)->ranks; search++) \
        if (search->missing)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Searches that have found the same bytes so far share a window. Returns how many there are. */
static size_t collect_windows(gpusort_mpi_group *group)
{
    size_t count = 0;
    FOR_OPEN_SEARCHES (search, group) {
        if (count == 0 || group->windows[count - 1].prefix != search->window.prefix)
            group->windows[count++] = search->window;
        search->row = count - 1;
    }
    return count;
}

static void count_listed_digits(uint64_t *positions, const splitter *search, unsigned shift)
{
    uint64_t counts[WINDOW_DIGITS] = {0};
    for (uint64_t at = search->window.begin; at < search->window.end; at++)
        counts[(search->listed[at - search->first_listed] >> shift) % WINDOW_DIGITS]++;
    positions[0] = 0;
    for (int digit = 1; digit < WINDOW_DIGITS; digit++)
        positions[digit] = positions[digit - 1] + counts[digit - 1];
}

static uint64_t *positions_of(const gpusort_mpi_group *group, const splitter *search)
{
    return group->positions + search->row * WINDOW_DIGITS;
}

/* A round costs no launch once every window is listed or empty. */
static void look_up_digits(gpusort_mpi_group *group, device_queue *queue, const gpusort_job *job, const void *keys,
                           size_t windows, unsigned shift)
{
    bool needs_device = false;
    FOR_OPEN_SEARCHES (search, group)
        needs_device |= !search->is_listed && search->window.begin < search->window.end;
    if (needs_device)
        kernels_for(job)->find_digits(queue, job, keys, group->windows, windows, shift, group->positions);
    if (device_wait(queue))
        memset(group->positions, 0, windows * WINDOW_DIGITS * sizeof *group->positions);
    FOR_OPEN_SEARCHES (search, group)
        if (!search->is_listed && is_small_window(search->window)) {
            search->is_listed = true;
            search->first_listed = search->window.begin;
            memcpy(search->listed, positions_of(group, search), sizeof search->listed);
        }
    FOR_OPEN_SEARCHES (search, group)
        if (search->is_listed)
            count_listed_digits(positions_of(group, search), search, shift);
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
    const size_t windows = collect_windows(group);
    look_up_digits(group, queue, job, keys, windows, shift);
    MPI_Allreduce(group->positions, group->totals, (int)(windows * WINDOW_DIGITS), MPI_UINT64_T, MPI_SUM,
                  counted(group));
    FOR_OPEN_SEARCHES (search, group)
        narrow(search, positions_of(group, search), group->totals + search->row * WINDOW_DIGITS, shift);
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
