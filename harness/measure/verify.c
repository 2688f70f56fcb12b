/* Judges a sort's output from the totals of verify_kernel.cu, and reports what is wrong. */
#include "harness/measure/verify.h"

#include "harness/measure/totals.h"
#include "harness/support/files.h"
#include <inttypes.h>
#include <stdlib.h>

static uint64_t read_word(fixture *self, const void *words, size_t index, size_t bytes)
{
    uint64_t word = 0;
    gpu_read(self->device, &word, (const char *)words + index * bytes, bytes, "verifying");
    return word;
}

static int by_position(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* Such as "key 0x2a (value 7)", as far as the output has them. The caller frees the text. */
static char *item_text(fixture *self, item_arrays output, size_t at)
{
    const sort_case *spec = &self->spec;
    text_buffer buffer;
    FILE *text = open_text(&buffer);
    fputs("key", text);
    if (output.keys)
        fprintf(text, " 0x%" PRIx64, read_word(self, output.keys, at, gpusort_key_bytes(spec->type)));
    if (values_are_positions(spec->value_bytes))
        fprintf(text, " (value %" PRIu64 ")", read_word(self, output.values, at, spec->value_bytes));
    if (output.indices)
        fprintf(text, " (index %" PRIu64 ")", read_word(self, output.indices, at, spec->index_bytes));
    return close_text(&buffer);
}

static void list_inversions(fixture *self, array_totals *totals, item_arrays output)
{
    const size_t listed = LESSER(totals->inversions, LISTED_INVERSIONS);
    qsort(totals->inversion_positions, listed, sizeof *totals->inversion_positions, by_position);
    for (size_t i = 0; i < listed; i++) {
        const size_t at = totals->inversion_positions[i];
        char *left = item_text(self, output, at - 1), *right = item_text(self, output, at);
        note("  at %zu: %s follows %s", at, right, left);
        free(left);
        free(right);
    }
}

/* Random values without their keys tell no positions, so only the reference can judge them. */
static bool shows_keys(const sort_case *spec)
{
    return spec->buffers != BUFFERS_NO_KEYS || !has_random_values(spec);
}

static expected_order order_to_expect(const sort_case *spec, const gpusort_algorithm *algorithm)
{
    if (algorithm->flags & GPUSORT_COPIES || !shows_keys(spec))
        return EXPECT_ANY_ORDER;
    return algorithm->flags & GPUSORT_UNSTABLE || has_random_values(spec) ? EXPECT_SORTED : EXPECT_STABLE;
}

static bool judge(fixture *self, const gpusort_algorithm *algorithm, const array_totals *output, message *fault)
{
    const bool copies = algorithm->flags & GPUSORT_COPIES, stable = !(algorithm->flags & GPUSORT_UNSTABLE);
    const bool has_reference = self->positions && stable && !copies;
    if (digest_of_kept_input(self, algorithm->name) != self->kept_digest)
        return set_error(fault, "the input has changed, and was only to be read");
    if (!shows_keys(&self->spec))
        return output->value_digest == self->reference.value_digest ||
               set_error(fault, "the values are not in the order of their keys");
    if (output->multiset != self->input.multiset)
        return set_error(fault, "keys were lost, changed or parted from their %s",
                         self->spec.index_bytes ? "indices" : "values");
    if (output->inversions)
        return set_error(fault, "%" PRIu64 " items are out of order", output->inversions);
    if (copies && output->digest != self->input.digest)
        return set_error(fault, "the copy is in another order");
    if (stable && output->nans.weighted_hashes != self->input.nans.weighted_hashes)
        return set_error(fault, "the NaNs are not in their input order");
    if (has_reference &&
        (output->digest != self->reference.digest || output->value_digest != self->reference.value_digest))
        return set_error(fault, "tied keys are not in their input order");
    return true;
}

bool verify_output(fixture *self, const gpusort_algorithm *algorithm, int buffer)
{
    if (buffer == SORT_FAILED) {
        gpu_wait(self->device, algorithm->name);
        return false;
    }
    array_totals output =
        output_totals(self, &self->job, buffer, order_to_expect(&self->spec, algorithm), algorithm->name);
    message fault;
    if (judge(self, algorithm, &output, &fault))
        return true;
    note("WRONG RESULT from %s on %s, seed %" PRIu32 ": %s", algorithm->name, self->label.text, self->seed, fault.text);
    list_inversions(self, &output, output_arrays(&self->job, buffer));
    return false;
}
