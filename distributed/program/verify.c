/* Verifies an output across the ranks. Each runs the harness's verifier on its own items, and on the two that meet at
 * its start; the hashes are summed. Values and indices are positions in the whole input, so they show stability. */
#include "distributed/program/share.h"

#include "harness/measure/totals.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The arrays as the first buffers of a job of pairs, since the verifier takes an index for one into its own rank. */
static gpusort_job as_pairs(const share *self, item_arrays arrays)
{
    gpusort_job job = self->own.job;
    job.keys[0] = arrays.keys;
    job.values[0] = job.index_bytes ? job.indices : arrays.values;
    job.value_bytes += job.index_bytes;
    job.index_bytes = 0;
    job.indices = NULL;
    return job;
}

/* Whether this rank's first item comes before the last one of the rank before it. */
static uint64_t inversions_at_start(share *self, const gpusort_job *job, expected_order expected)
{
    const size_t widths[2] = {gpusort_key_bytes(job->type), job->value_bytes};
    const char *const arrays[2] = {job->keys[0], job->values[0]};
    uint64_t last[2] = {0, 0};
    for (int i = 0; i < 2 && job->count && widths[i]; i++)
        gpu_read(&world.device, &last[i], arrays[i] + (job->count - 1) * widths[i], widths[i], "verifying");
    uint64_t(*lasts)[2] = gather_from_ranks(last, sizeof last);

    array_totals found = {0};
    if (world.rank > 0 && job->count) {
        char *const both[2] = {self->edge, (char *)self->edge + 2 * sizeof(uint64_t)};
        for (int i = 0; i < 2 && widths[i]; i++) {
            memcpy(both[i], &lasts[world.rank - 1][i], widths[i]);
            gpu_read(&world.device, both[i] + widths[i], arrays[i], widths[i], "verifying");
        }
        gpusort_job pair = *job;
        pair.keys[0] = both[0], pair.values[0] = both[1], pair.count = 2;
        verify_items(&world.device.queue, self->own.totals, &pair, 0, expected);
        gpu_read(&world.device, &found, self->own.totals, sizeof found, "verifying");
    }
    free(lasts);
    return found.inversions;
}

static whole_totals totals_of(share *self, const gpusort_job *job, expected_order expected, const char *doing)
{
    const array_totals own = output_totals(&self->own, job, 0, expected, doing);
    uint64_t sums[2] = {own.multiset, own.inversions};
    if (expected != EXPECT_ANY_ORDER)
        sums[1] += inversions_at_start(self, job, expected);
    sum_over_ranks(sums, 2);
    nan_chunk *nans = gather_from_ranks(&own.nans, sizeof own.nans);
    const whole_totals made = {sums[0], sums[1], join_nan_chunks(nans, (size_t)world.count).weighted_hashes};
    free(nans);
    return made;
}

void take_input_totals(share *self)
{
    const char *const doing = "making the input";
    const gpusort_job *own = &self->own.job;
    generate_positions(&world.device.queue, own->indices, own->index_bytes, self->first, own->count);
    gpusort_job job = as_pairs(self, input_arrays(own));
    self->input = totals_of(self, &job, EXPECT_ANY_ORDER, doing);
    self->kept_digest = digest_of_kept_input(&self->own, doing);

    /* A digest weighs the hash of key i by 2i + 1, and the multiset of keys alone is the plain sum. */
    job.value_bytes = 0;
    job.nans = GPUSORT_NANS_SIGN;
    const array_totals keys = output_totals(&self->own, &job, 0, EXPECT_ANY_ORDER, doing);
    self->input_digest = keys.digest + 2 * self->first * keys.multiset;
    sum_over_ranks(&self->input_digest, 1);
}

static bool judge(share *self, const gpusort_algorithm *algorithm, int buffer, message *fault)
{
    const bool stable = !(algorithm->flags & GPUSORT_UNSTABLE);
    const gpusort_job job = as_pairs(self, output_arrays(&self->own.job, buffer));
    const whole_totals output = totals_of(self, &job, stable ? EXPECT_STABLE : EXPECT_SORTED, algorithm->name);
    uint64_t changed = digest_of_kept_input(&self->own, algorithm->name) != self->kept_digest;
    sum_over_ranks(&changed, 1);
    if (changed)
        return set_error(fault, "the input has changed on %" PRIu64 " ranks, and was only to be read", changed);
    if (output.multiset != self->input.multiset)
        return set_error(fault, "keys were lost, changed or parted from their positions");
    if (output.inversions)
        return set_error(fault, "%" PRIu64 " items are out of order", output.inversions);
    return !stable || output.nan_digest == self->input.nan_digest ||
           set_error(fault, "the NaNs are not in their input order");
}

bool share_verify(share *self, const gpusort_algorithm *algorithm, int buffer)
{
    message fault;
    if (buffer == SORT_FAILED) {
        gpu_wait(&world.device, algorithm->name);
        return false;
    }
    if (judge(self, algorithm, buffer, &fault))
        return true;
    note("WRONG RESULT from %s on %s, seed %" PRIu32 ", on %d ranks: %s", algorithm->name, self->own.label.text,
         self->own.seed, world.count, fault.text);
    return false;
}
