/* Runs a trial, and checks the output, the traffic and the memory around the arrays. */
#include "tests/distributed/ranks/trial.h"

#include "device/host.h"
#include "prng/taus.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { JUNK = 0x5B, GUARD_BYTES = 64 };

static device_queue queue;

void expect(bool holds, const char *condition, const char *file, int line)
{
    if (holds)
        return;
    fprintf(stderr, "%s:%d: expected %s\n", file, line, condition);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    abort();
}

/* Junk, with a guard behind it. An empty rank has no arrays. */
static void *allocate(size_t bytes)
{
    void *memory = device_allocate(&queue, bytes ? bytes + GUARD_BYTES : 0);
    device_fill(&queue, memory, JUNK, bytes ? bytes + GUARD_BYTES : 0);
    return memory;
}

static void expect_bytes(const void *array, const char *wanted, size_t bytes)
{
    char *found = malloc(bytes + 1);
    device_read(&queue, found, array, bytes);
    EXPECT(queue.error == 0 && memcmp(found, wanted, bytes) == 0);
    free(found);
}

static void expect_guard(const void *array, size_t bytes)
{
    char guard[GUARD_BYTES];
    if (array)
        expect_bytes((const char *)array + bytes, memset(guard, JUNK, sizeof guard), sizeof guard);
}

typedef enum { KEYS, VALUES, INDICES } column;

static size_t width_of(const trial *self, column which)
{
    const gpusort_job *kind = &self->kind;
    return which == KEYS ? gpusort_key_bytes(kind->type) : which == VALUES ? kind->value_bytes : kind->index_bytes;
}

/* This rank's slice of a column, in the given order or in the input's. The caller frees it. */
static char *slice_of(const trial *self, int rank, column which, const uint64_t *order)
{
    const size_t width = width_of(self, which), first = self->starts[rank], count = self->starts[rank + 1] - first;
    char *bytes = malloc(count * width + 1);
    for (size_t at = 0; at < count * width; at++) {
        const uint64_t position = order ? order[first + at / width] : first + at / width, byte = at % width;
        const uint64_t word = which == KEYS     ? self->keys[position]
                              : which == VALUES ? mix_64(position * 64 + byte / 8)
                                                : position;
        bytes[at] = (char)(word >> byte % 8 * 8);
    }
    return bytes;
}

static void upload_column(const trial *self, int rank, column which, const void *to, size_t count)
{
    char *bytes = slice_of(self, rank, which, NULL);
    device_copy(&queue, (void *)to, bytes, count * width_of(self, which));
    EXPECT(device_wait(&queue) == 0);
    free(bytes);
}

static void expect_column(const trial *self, int rank, column which, const void *array, const uint64_t *order)
{
    char *wanted = slice_of(self, rank, which, order);
    expect_bytes(array, wanted, (self->starts[rank + 1] - self->starts[rank]) * width_of(self, which));
    free(wanted);
}

gpusort_job upload_slice(const trial *self, const gpusort_mpi_group *group)
{
    gpusort_job job = self->kind;
    const buffer_plan plan = self->plan;
    job.count = self->starts[group->rank + 1] - self->starts[group->rank];
    const size_t key_bytes = job.count * width_of(self, KEYS), value_bytes = job.count * job.value_bytes;
    job.keys[0] = allocate(plan.drops_keys ? 0 : key_bytes);
    job.values[0] = allocate(value_bytes);
    job.keys[1] = allocate(plan.one_buffer ? 0 : key_bytes);
    job.values[1] = allocate(plan.one_buffer ? 0 : value_bytes);
    job.input_keys = allocate(plan.keeps_input ? key_bytes : 0);
    job.input_values = allocate(plan.keeps_input ? value_bytes : 0);
    job.indices = allocate(job.count * job.index_bytes);
    upload_column(self, group->rank, KEYS, plan.keeps_input ? job.input_keys : job.keys[0], job.count);
    upload_column(self, group->rank, VALUES, plan.keeps_input ? job.input_values : job.values[0], job.count);
    EXPECT(gpusort_mpi_scratch_bytes(group, &job, &job.scratch_bytes) == GPUSORT_OK);
    job.scratch = (char *)allocate(job.scratch_bytes + 1) + 1;
    return job;
}

void release_job(const gpusort_job *job)
{
    const size_t key_bytes = job->count * gpusort_key_bytes(job->type), value_bytes = job->count * job->value_bytes;
    const struct {
        const void *start;
        size_t bytes;
    } arrays[] = {{job->keys[0], key_bytes},
                  {job->keys[1], key_bytes},
                  {job->input_keys, key_bytes},
                  {job->values[0], value_bytes},
                  {job->values[1], value_bytes},
                  {job->input_values, value_bytes},
                  {job->indices, job->count * job->index_bytes},
                  {(char *)job->scratch - 1, job->scratch_bytes + 1}};
    for (size_t i = 0; i < LENGTH_OF(arrays); i++) {
        expect_guard(arrays[i].start, arrays[i].bytes);
        device_release((void *)arrays[i].start);
    }
}

void expect_input_kept(const trial *self, const gpusort_mpi_group *group, const gpusort_job *job)
{
    expect_column(self, group->rank, KEYS, self->plan.keeps_input ? job->input_keys : job->keys[0], NULL);
    expect_column(self, group->rank, VALUES, self->plan.keeps_input ? job->input_values : job->values[0], NULL);
}

/* Keys alone may have their two zeros in either order. */
static void expect_keys(const trial *self, int rank, const void *keys, const uint64_t *order)
{
    const gpusort_job *kind = &self->kind;
    if (job_needs_stable(kind)) {
        expect_column(self, rank, KEYS, keys, order);
        return;
    }
    const size_t width = width_of(self, KEYS), first = self->starts[rank], count = self->starts[rank + 1] - first;
    char *found = malloc(count * width + 1);
    device_read(&queue, found, keys, count * width);
    for (size_t i = 0; i < count; i++) {
        const uint64_t key = item_at(found, i, width), wanted = self->keys[order[first + i]];
        EXPECT(key == wanted || (type_is_float(kind->type) && (key | wanted) == sign_of(kind->type)));
    }
    free(found);
}

/* Exactly the items that end on another rank are sent, in as many collectives as any other count would take. */
static void expect_traffic(const trial *self, const gpusort_mpi_group *group, const uint64_t *order)
{
    const size_t first = self->starts[group->rank], end = self->starts[group->rank + 1];
    size_t leaving = end - first;
    for (size_t i = first; i < end; i++)
        leaving -= order[i] >= first && order[i] < end;
    const gpusort_mpi_report *report = gpusort_mpi_last_sort(group);
    const size_t carried = self->kind.index_bytes && always_merges(group) ? 4 : carried_bytes(&self->kind);
    EXPECT(report->bytes_sent == leaving * (width_of(self, KEYS) + carried));
    EXPECT(traffic.bytes_sent == report->bytes_sent || report->engine == GPUSORT_MPI_NCCL);
    EXPECT(traffic.largest_message <= group->message_bytes);
    EXPECT(traffic.collectives == report->collectives);
    EXPECT(report->collectives == (group->ranks == 1 ? 2 : 6 + width_of(self, KEYS)));
}

void expect_sorted_across(const trial *self, gpusort_mpi_group *group)
{
    const gpusort_job job = upload_slice(self, group);
    int result = -1;
    traffic = (struct mpi_traffic){0};
    const gpusort_status status = gpusort_mpi_sort(group, &job, &result);
    expect(status == GPUSORT_OK, gpusort_mpi_error(), __FILE__, __LINE__);
    EXPECT(result == (job.result == GPUSORT_SECOND) || (result == 1 && job.result == GPUSORT_ANY));

    uint64_t *order = stable_order(&self->kind, self->keys);
    expect_traffic(self, group, order);
    if (!self->plan.drops_keys)
        expect_keys(self, group->rank, job.keys[result], order);
    expect_column(self, group->rank, VALUES, job.values[result], order);
    expect_column(self, group->rank, INDICES, job.indices, order);
    if (self->plan.keeps_input)
        expect_input_kept(self, group, &job);
    free(order);
    release_job(&job);
}
