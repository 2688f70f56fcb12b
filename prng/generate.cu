/* Generates inputs on the device. Thread t is lane t of the generator, so a key never depends on the launch or the GPU.
 * The little floating point here is correctly rounded IEEE arithmetic, and is built with fused multiply-add off. */
#include "prng/distribution.h"

#include "algorithms/job.h"
#include "device/kernel.h"
#include "prng/java.h"
#include "prng/permutation.h"
#include "prng/words.h"
#include <math.h>
#include <string.h>

enum { THREADS = 256, ZIPF_RANKS = 1000 * 1000 };

typedef struct {
    void *keys;
    size_t first, end; /* of those that are stored */
    input_recipe recipe;
    unsigned bits;          /* of a key */
    unsigned mantissa_bits; /* for an integer, those of a float of its width */
    unsigned dropped_bits;  /* the low bits that a pattern loses, so that it keeps its shape in a narrow key */
    bool is_float, is_signed;
    unsigned index_bits;
    uint64_t root, power; /* of the count: its square root, and the largest power of two not above it */
    double zipf_high;     /* the fourth root of the last rank + 0.5 */
    java_jump java_stride;
} generate_args;

typedef struct {
    taus_state taus;
    uint64_t java;
} lane_state;

DEVICE uint64_t next_bits(lane_state *lane, unsigned bits)
{
    const uint64_t first = taus_next(&lane->taus);
    return bits == 64 ? first << 32 | taus_next(&lane->taus) : first & UINT32_MAX >> (32 - bits);
}

DEVICE uint64_t next_word(lane_state *lane, const generate_args *args)
{
    return next_bits(lane, args->bits);
}

DEVICE uint64_t sign_bit(const generate_args *args)
{
    return (uint64_t)1 << (args->bits - 1);
}

DEVICE uint64_t infinity_bits(const generate_args *args)
{
    return sign_bit(args) - ((uint64_t)1 << args->mantissa_bits);
}

DEVICE bool is_finite(uint64_t word, const generate_args *args)
{
    return !args->is_float || (word & infinity_bits(args)) != infinity_bits(args);
}

DEVICE uint64_t key_from_bits(uint64_t word, const generate_args *args)
{
    return is_finite(word, args) ? word : word ^ sign_bit(args) / 2;
}

/* The 16-bit float next to an f32, towards zero. So it is never infinite, and what is below 1 stays so. */
DEVICE uint64_t truncate_to_16_bits(uint32_t single, const generate_args *args)
{
    const int bias = (1 << (14 - args->mantissa_bits)) - 1, exponent = (int)(single >> 23 & 0xFF) - 127 + bias;
    const int shift = 23 - (int)args->mantissa_bits + GREATER(1 - exponent, 0); /* a denormal moves further */
    const bool vanishes = shift >= 32 || (single & INT32_MAX) == 0;
    const uint32_t significand = vanishes ? 0 : ((single & 0x7FFFFF) | 0x800000) >> shift;
    /* The significand's leading one, which a denormal lacks, adds 1 to the exponent. */
    const uint64_t magnitude = ((uint64_t)GREATER(exponent - 1, 0) << args->mantissa_bits) + significand;
    return single >> 31 << 15 | LESSER(magnitude, infinity_bits(args) - 1);
}

DEVICE uint64_t key_from_real(double real, const generate_args *args)
{
    const float single = (float)real;
    uint32_t narrow;
    uint64_t wide;
    memcpy(&narrow, &single, sizeof narrow);
    memcpy(&wide, &real, sizeof wide);
    return args->bits == 64 ? wide : args->bits == 32 ? narrow : truncate_to_16_bits(narrow, args);
}

DEVICE uint64_t key_from_number(uint64_t number, const generate_args *args)
{
    return args->is_float ? key_from_real((double)number, args) : number;
}

DEVICE uint64_t key_from_pattern(uint64_t number, const generate_args *args)
{
    return key_from_number(number >> args->dropped_bits, args);
}

DEVICE uint64_t entropy_key(lane_state *lane, const generate_args *args)
{
    uint64_t word = UINT64_MAX;
    for (uint32_t i = 0; i < args->recipe.dist.parameter; i++)
        word &= next_word(lane, args);
    return key_from_bits(word, args);
}

DEVICE uint64_t unit_key(lane_state *lane, const generate_args *args)
{
    const uint64_t word = next_bits(lane, GREATER(args->bits, 32));
    return key_from_real(args->bits <= 32 ? (double)(word >> 8) * 0x1p-24 : (double)(word >> 11) * 0x1p-53, args);
}

DEVICE uint64_t gaussian_key(lane_state *lane, const generate_args *args)
{
    const unsigned bits = args->is_float ? GREATER(args->bits, 32) : args->bits;
    uint64_t quarters = 0, remainders = 0;
    for (int i = 0; i < 4; i++) {
        const uint64_t word = next_bits(lane, bits);
        quarters += word / 4;
        remainders += word % 4;
    }
    const uint64_t mean = quarters + remainders / 4, centred = mean - ((uint64_t)1 << (bits - 1));
    if (args->is_float)
        return key_from_real((double)(int64_t)centred * (bits == 32 ? 0x1p-31 : 0x1p-63), args);
    return args->is_signed ? centred : mean;
}

HOST_DEVICE double fourth_root(double x)
{
    return sqrt(sqrt(x));
}

/* Rejection-inversion (Hoermann and Derflinger, 1996). The fourth root of a density x^-0.75 is uniform; rank k owns
 * k - 0.5 to k + 0.5, and gives back what that holds beyond k^-0.75. Past rank 256 that is under one in a million. */
DEVICE uint64_t zipf_rank(lane_state *lane, double high)
{
    enum { EXACT_RANKS = 256, TRIES = 8 };
    const double low = 0.8408964152537145; /* of 0.5 */
    uint32_t rank = 1;
    for (int i = 0; i < TRIES; i++) {
        const double y = low + (high - low) * ((taus_next(&lane->taus) + 0.5) * 0x1p-32);
        rank = (uint32_t)(int32_t)floor(y * y * (y * y) + 0.5);
        if (rank > EXACT_RANKS || y >= fourth_root(rank + 0.5) - fourth_root(rank) / (4.0 * rank))
            break;
    }
    return rank;
}

/* The numbers below K are finite as floats, so walking on to the next finite one keeps the keys distinct. */
DEVICE uint64_t few_key(lane_state *lane, const generate_args *args)
{
    uint64_t key = multiply_high(taus_next(&lane->taus), args->recipe.dist.parameter);
    do
        key = scramble(key, args->bits, args->recipe.seed);
    while (!is_finite(key, args));
    return key;
}

DEVICE uint64_t power_pattern(uint64_t i, int squarings, const generate_args *args)
{
    for (; squarings > 0; squarings--)
        i *= i;
    return (i + args->power / 2) & (args->power - 1);
}

/* Position p of the first half trades with position p of the second, with a chance of root / half. */
DEVICE uint64_t almost_sorted_number(uint64_t i, const generate_args *args)
{
    const uint64_t half = args->recipe.count / 2, pair = i < half ? i : i - half;
    const uint64_t draw = mix_64(mix_64(args->recipe.seed) + pair) >> 32;
    if (pair >= half || (double)draw * (double)half >= (double)args->root * 0x1p32)
        return i + 1;
    return (i < half ? i + half : pair) + 1;
}

/* Half of the keys are an edge pattern, with either sign bit. */
DEVICE uint64_t special_key(lane_state *lane, const generate_args *args)
{
    const uint32_t choice = taus_next(&lane->taus);
    const uint64_t word = next_word(lane, args), sign = choice & 16 ? sign_bit(args) : 0;
    const uint64_t infinity = infinity_bits(args), least_normal = infinity & (0 - infinity);
    switch (choice % 16) {
    case 0: return sign;
    case 1: return sign | 1;
    case 2: return sign | (least_normal - 1);
    case 3: return sign | (infinity - 1);
    case 4: return sign | infinity;
    case 5: return sign | (infinity + 1);
    case 6: return sign | infinity | least_normal / 2;
    case 7: return sign | (sign_bit(args) - 1);
    default: return word;
    }
}

DEVICE uint64_t next_key(lane_state *lane, uint64_t i, const generate_args *args)
{
    const input_recipe *recipe = &args->recipe;
    switch (recipe->dist.kind) {
    case DIST_TAUS28: return taus_next(&lane->taus) & 0x0FFFFFFF;
    case DIST_JAVA: {
        const uint32_t key = java_output(lane->java);
        lane->java = java_apply(args->java_stride, lane->java);
        return key;
    }
    case DIST_ENTROPY: return entropy_key(lane, args);
    case DIST_SORTED: return key_from_pattern(i + 1, args);
    case DIST_REVERSED: return key_from_pattern(recipe->count - i, args);
    case DIST_EQUAL: return key_from_number(42, args);
    case DIST_BITS: return key_from_number(next_word(lane, args) & UINT64_MAX >> (64 - recipe->dist.parameter), args);
    case DIST_UNIT: return unit_key(lane, args);
    case DIST_GAUSSIAN: return gaussian_key(lane, args);
    case DIST_ZIPF: return key_from_number(zipf_rank(lane, args->zipf_high), args);
    case DIST_FEW: return few_key(lane, args);
    case DIST_ROOT_DUP: return key_from_pattern(i % args->root, args);
    case DIST_TWO_DUP: return key_from_pattern(power_pattern(i, 1, args), args);
    case DIST_EIGHT_DUP: return key_from_pattern(power_pattern(i, 3, args), args);
    case DIST_ALMOST_SORTED: return key_from_pattern(almost_sorted_number(i, args), args);
    case DIST_PERMUTATION: return key_from_pattern(permute(i, recipe->count, args->index_bits, recipe->seed), args);
    case DIST_SPECIAL: return special_key(lane, args);
    default: return key_from_bits(next_word(lane, args), args);
    }
}

KERNEL(generate, THREADS, 1, generate_args, no_shared)
{
    const uint32_t index = block_index() * THREADS + thread_index(), seed = args.recipe.seed;
    const distribution_kind kind = args.recipe.dist.kind;
    lane_state lane = {kind == DIST_TAUS28 ? taus_seed_linear(seed, index) : taus_seed(seed, index),
                       kind == DIST_JAVA ? java_state_at(seed, index) : 0};
    for (size_t i = index; i < args.end; i += TAUS_LANES) {
        const uint64_t key = next_key(&lane, i, &args);
        if (i >= args.first)
            store_word(args.keys, i - args.first, args.bits / 8, key);
    }
}

typedef struct {
    void *values;
    unsigned bytes;
    size_t count, first;
} number_args;

KERNEL(number_values, THREADS, 1, number_args, no_shared)
{
    for (size_t i = block_index() * THREADS + thread_index(); i < args.count; i += TAUS_LANES)
        store_word(args.values, i, args.bytes, args.first + i);
}

/* Its items are bytes. */
KERNEL(random_values, THREADS, 1, number_args, no_shared)
{
    for (size_t i = block_index() * THREADS + thread_index(); i < args.count; i += TAUS_LANES)
        store_word(args.values, i, 1, mix_64(i + 1));
}

typedef struct {
    void *to;
    const void *from;
    input_recipe recipe;
    unsigned bytes, index_bits;
} shuffle_args;

KERNEL(gather_shuffled, THREADS, 1, shuffle_args, no_shared)
{
    for (size_t i = block_index() * THREADS + thread_index(); i < args.recipe.count; i += TAUS_LANES) {
        const size_t at = permute(i, args.recipe.count, args.index_bits, args.recipe.seed);
        store_word(args.to, i, args.bytes, load_word(args.from, at, args.bytes));
    }
}

static device_grid lane_grid(size_t count)
{
    return grid_of(divide_up(LESSER(count, (size_t)TAUS_LANES), THREADS), GRID_EXACT);
}

/* The numbers below 2 to this power are in the type's range. Patterns wrap round in a 32-bit integer instead. */
static unsigned range_bits(gpusort_type type)
{
    const unsigned bits = 8 * gpusort_key_bytes(type);
    return bits >= 32 || type == GPUSORT_BF16 ? 63 : bits - type_is_signed(type);
}

/* A bound on the numbers of the recipe's pattern. */
static uint64_t pattern_limit(const generate_args *args)
{
    switch (args->recipe.dist.kind) {
    case DIST_ROOT_DUP: return args->root;
    case DIST_TWO_DUP:
    case DIST_EIGHT_DUP: return args->power;
    case DIST_PERMUTATION: return args->recipe.count;
    default: return args->recipe.count + 1;
    }
}

void generate_key_slice(device_queue *queue, void *keys, input_recipe recipe, size_t first, size_t count)
{
    const unsigned bits = 8 * gpusort_key_bytes(recipe.type), range = range_bits(recipe.type);
    const unsigned usual_mantissa_bits = bits == 8 ? 3 : bits == 16 ? 10 : bits == 32 ? 23 : 52;
    generate_args args = {keys,
                          first,
                          first + count,
                          recipe,
                          bits,
                          type_is_float(recipe.type) ? type_mantissa_bits(recipe.type) : usual_mantissa_bits,
                          0,
                          type_is_float(recipe.type),
                          type_is_signed(recipe.type),
                          index_bits(recipe.count),
                          (uint64_t)sqrt((double)recipe.count),
                          (uint64_t)1 << (index_bits(recipe.count + 1) - 1),
                          fourth_root((double)LESSER(((uint64_t)1 << range) - 1, (uint64_t)ZIPF_RANKS) + 0.5),
                          java_jump_by(TAUS_LANES)};
    args.dropped_bits = GREATER(index_bits(pattern_limit(&args)), range) - range;
    launch_generate(queue, lane_grid(count ? args.end : 0), args);
}

void generate_keys(device_queue *queue, void *keys, input_recipe recipe)
{
    generate_key_slice(queue, keys, recipe, 0, recipe.count);
}

void generate_positions(device_queue *queue, void *values, unsigned value_bytes, size_t first, size_t count)
{
    const number_args args = {values, value_bytes, count, first};
    if (value_bytes)
        launch_number_values(queue, lane_grid(count), args);
}

void generate_values(device_queue *queue, void *values, unsigned value_bytes, size_t count)
{
    const number_args bytes = {values, 1, count * value_bytes, 0};
    if (values_are_positions(value_bytes))
        generate_positions(queue, values, value_bytes, 0, count);
    else if (value_bytes)
        launch_random_values(queue, lane_grid(bytes.count), bytes);
}

void shuffle_keys(device_queue *queue, void *to, const void *from, input_recipe recipe)
{
    const shuffle_args args = {to, from, recipe, gpusort_key_bytes(recipe.type), index_bits(recipe.count)};
    launch_gather_shuffled(queue, lane_grid(recipe.count), args);
}
