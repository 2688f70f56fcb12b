/* The inputs that the suite can generate. docs/inputs.md defines each. */
#pragma once

#include "algorithms/gpusort.h"
#include "device/queue.h"

BEGIN_C

typedef enum {
    DIST_UNIFORM,
    DIST_TAUS28,
    DIST_JAVA,
    DIST_ENTROPY,
    DIST_SORTED,
    DIST_REVERSED,
    DIST_EQUAL,
    DIST_BITS,
    DIST_UNIT,
    DIST_GAUSSIAN,
    DIST_ZIPF,
    DIST_FEW,
    DIST_ROOT_DUP,
    DIST_TWO_DUP,
    DIST_EIGHT_DUP,
    DIST_ALMOST_SORTED,
    DIST_PERMUTATION,
    DIST_SPECIAL,
    DIST_KINDS
} distribution_kind;

typedef struct {
    distribution_kind kind;
    uint32_t parameter;
} distribution;

/* How one kind of generator is written on the command line and in result files. */
typedef struct {
    const char *name;
    const char *parameter; /* its letter in "name:P", or NULL */
    uint32_t largest;      /* parameters start at 1 */
    const char *summary;
} generator_name;

extern const generator_name distribution_names[DIST_KINDS + 1]; /* ends in a NULL name */

/* Why the distribution does not exist for the type, or NULL. */
const char *distribution_refusal(distribution dist, gpusort_type type);

typedef struct {
    distribution dist;
    gpusort_type type;
    uint32_t seed;
    size_t count;
} input_recipe;

void generate_keys(device_queue *queue, void *keys, input_recipe recipe);
/* Only the recipe's keys `first` to `first + count - 1`. It takes as long as all keys up to the last of them. */
void generate_key_slice(device_queue *queue, void *keys, input_recipe recipe, size_t first, size_t count);
/* Key i of `to` becomes the key of `from` whose position `permutation` gives at i. */
void shuffle_keys(device_queue *queue, void *to, const void *from, input_recipe recipe);

/* Whether value i of this width is the number i. Those of other widths are random bytes, which depend on i alone. */
HOST_DEVICE bool values_are_positions(unsigned value_bytes)
{
    return value_bytes == 4 || value_bytes == 8;
}

/* Does nothing for a width of 0. */
void generate_values(device_queue *queue, void *values, unsigned value_bytes, size_t count);
/* The same for positions that start at `first`. */
void generate_positions(device_queue *queue, void *values, unsigned value_bytes, size_t first, size_t count);

END_C
