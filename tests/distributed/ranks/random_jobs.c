/* Seeded jobs of every kind, on slices of every shape. */
#include "tests/distributed/ranks/trial.h"

#include "prng/taus.h"
#include <stdlib.h>

static void draw_kind(trial *self, uint64_t *state)
{
    static const unsigned value_widths[] = {4, 8, 4, 8, 3, 12, 140};
    gpusort_job *kind = &self->kind;
    kind->type = (gpusort_type)random_below(state, KEY_TYPES);
    kind->descending = (int)random_below(state, 2);
    if (random_below(state, 5) == 0) {
        kind->skip_low_bits = (unsigned)random_below(state, job_key_bits(kind));
        kind->skip_high_bits = (unsigned)random_below(state, job_key_bits(kind) - kind->skip_low_bits + 1);
    }
    kind->nans = job_has_bit_range(kind) ? GPUSORT_NANS_SIGN : (gpusort_nans)random_below(state, 3);
    const uint64_t carried = random_below(state, 3);
    kind->value_bytes = carried == 1 ? value_widths[random_below(state, LENGTH_OF(value_widths))] : 0;
    kind->index_bytes = carried == 2 ? 4U << random_below(state, 2) : 0;

    buffer_plan *plan = &self->plan;
    plan->keeps_input = random_below(state, 3) == 0;
    plan->drops_keys = plan->keeps_input && carried && random_below(state, 2);
    plan->one_buffer = plan->drops_keys || random_below(state, 3) == 0;
    kind->result = (gpusort_buffer)random_below(state, plan->keeps_input || plan->one_buffer ? 2 : 3);
}

/* Even, uneven, with some ranks empty, or with nearly all on one. */
static void draw_slices(trial *self, uint64_t *state, int ranks, size_t most_keys)
{
    const uint64_t shape = random_below(state, 5), heavy = random_below(state, (uint64_t)ranks);
    const size_t usual = random_below(state, (random_below(state, 3) ? most_keys : 40) / (size_t)ranks + 1);
    for (int r = 0; r < ranks; r++) {
        const size_t drawn = random_below(state, 2 * usual + 1);
        const size_t counts[] = {usual, drawn, drawn, drawn % 2 ? 0 : drawn,
                                 (uint64_t)r == heavy ? usual * (size_t)ranks : drawn % 3};
        self->starts[r + 1] = self->starts[r] + counts[shape];
    }
    self->kind.count = self->starts[ranks];
}

/* Both ends of the order, the zeros, the infinities and NaNs. */
static uint64_t edge_key(gpusort_type type, uint64_t word)
{
    const uint64_t sign = (uint64_t)1 << (8 * gpusort_key_bytes(type) - 1), infinity = infinity_of(type);
    const uint64_t magnitudes[] = {0, 1, sign - 1, infinity, infinity + 1 + (word >> 8) % 5};
    return magnitudes[word % LENGTH_OF(magnitudes)] | (word >> 32 & 1 ? sign : 0);
}

static void draw_keys(trial *self, uint64_t *state)
{
    const size_t count = self->kind.count;
    const uint64_t shape = random_below(state, 8), constant = splitmix_next(state);
    self->keys = malloc((count + 1) * sizeof *self->keys);
    for (size_t i = 0; i < count; i++) {
        const uint64_t word = splitmix_next(state), edge = edge_key(self->kind.type, word);
        const uint64_t keys[] = {word,
                                 edge_key(self->kind.type, constant),
                                 i / 2,
                                 count - i,
                                 mix_64(constant + word % 7),
                                 edge,
                                 word % 9 ? mix_64(word) : edge,
                                 constant ^ (word & mix_64(word) & 0x1FF)};
        self->keys[i] = keys[shape] & UINT64_MAX >> (64 - job_key_bits(&self->kind));
    }
}

/* Small limits stand in for counts past 2^31 and for many ranks. */
void sort_random_jobs(gpusort_mpi_group *group, const gpusort_algorithm *algorithm, uint64_t *state, unsigned jobs,
                      size_t most_keys)
{
    const gpusort_mpi_group usual = *group;
    for (unsigned i = 0; i < jobs; i++) {
        trial drawn = {.kind.algorithm = algorithm};
        draw_kind(&drawn, state);
        draw_slices(&drawn, state, group->ranks, drawn.kind.value_bytes > 16 ? most_keys / 10 : most_keys);
        draw_keys(&drawn, state);
        group->message_bytes = random_below(state, 2) ? usual.message_bytes : 301 + random_below(state, 2000);
        group->most_merged_ranks = random_below(state, 4) ? usual.most_merged_ranks : 2;
        expect_sorted_across(&drawn, group);
        free(drawn.keys);
    }
    *group = usual;
}
