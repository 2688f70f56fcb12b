/* The generators against known answers. The Java ones come from OpenJDK 17. */
#include "tests/oracle.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

/* Key i has weight i + 1. */
static uint64_t weighted_sum(input_recipe recipe)
{
    uint64_t *keys = keys_of(recipe), sum = 0;
    for (size_t i = 0; i < recipe.count; i++)
        sum += keys[i] * (i + 1);
    free(keys);
    return sum;
}

/* The large seeds start a lane in a state that would collapse. */
Test(prng, single_keys_match)
{
    static const struct {
        distribution_kind kind;
        gpusort_type type;
        uint32_t seed;
        size_t index;
        uint64_t key;
    } known[] = {
        {DIST_UNIFORM, GPUSORT_U32, 0U, 0, 1428344680U},
        {DIST_UNIFORM, GPUSORT_U32, 0U, 262144, 682702140U},
        {DIST_UNIFORM, GPUSORT_U32, 42U, 0, 623244046U},
        {DIST_UNIFORM, GPUSORT_U32, 42U, 262144, 1700196434U},
        {DIST_UNIFORM, GPUSORT_U32, 4294967295U, 0, 23079616U},
        {DIST_UNIFORM, GPUSORT_U32, 4294967295U, 262144, 2748381809U},
        {DIST_UNIFORM, GPUSORT_U64, 0U, 0, 6134693688698287420U},
        {DIST_UNIFORM, GPUSORT_U64, 0U, 262144, 4580261570194588396U},
        {DIST_UNIFORM, GPUSORT_U64, 42U, 0, 2676812796696916050U},
        {DIST_UNIFORM, GPUSORT_U64, 42U, 262144, 15645132854883419584U},
        {DIST_UNIFORM, GPUSORT_U64, 4294967295U, 0, 99126198672620145U},
        {DIST_UNIFORM, GPUSORT_U64, 4294967295U, 262144, 11096184411032953712U},
        {DIST_UNIFORM, GPUSORT_U32, 2230739353U, 78087, 1603684301U},
        {DIST_UNIFORM, GPUSORT_U32, 526714158U, 189060, 4243246264U},
        {DIST_UNIFORM, GPUSORT_U32, 3015198091U, 189728, 3635569139U},
        {DIST_UNIFORM, GPUSORT_U64, 2230739353U, 78087, 6887771627782973185U},
        {DIST_UNIFORM, GPUSORT_U64, 526714158U, 189060, 18224603935043593287U},
        {DIST_UNIFORM, GPUSORT_U64, 3015198091U, 189728, 15614650558052141273U},
        {DIST_TAUS28, GPUSORT_U32, 0U, 0, 208597855U},
        {DIST_TAUS28, GPUSORT_U32, 0U, 262144, 122693938U},
        {DIST_TAUS28, GPUSORT_U32, 42U, 0, 139407173U},
        {DIST_TAUS28, GPUSORT_U32, 42U, 262144, 84760672U},
        {DIST_TAUS28, GPUSORT_U32, 4294967295U, 0, 205340344U},
        {DIST_TAUS28, GPUSORT_U32, 4294967295U, 262144, 240711479U},
        {DIST_JAVA, GPUSORT_U32, 42U, 0, 1562431130U},
        {DIST_JAVA, GPUSORT_U32, 42U, 262144, 1551928764U},
    };
    for (size_t i = 0; i < LENGTH_OF(known); i++) {
        uint64_t *keys = keys_of((input_recipe){{known[i].kind, 0}, known[i].type, known[i].seed, known[i].index + 1});
        cr_expect_eq(keys[known[i].index], known[i].key, "row %zu", i);
        free(keys);
    }
}

Test(prng, checksums_of_a_million_keys_match)
{
    static const struct {
        distribution_kind kind;
        gpusort_type type;
        uint32_t seed;
        uint64_t sum;
    } known[] = {
        {DIST_TAUS28, GPUSORT_U32, 1U, 2758876304506880U},
        {DIST_TAUS28, GPUSORT_U32, 42U, 18440776010700588533U},
        {DIST_TAUS28, GPUSORT_U32, 4294967295U, 18445124935428459469U},
        {DIST_UNIFORM, GPUSORT_U32, 1U, 1142585002335533480U},
        {DIST_UNIFORM, GPUSORT_U32, 42U, 18096884693180790571U},
        {DIST_UNIFORM, GPUSORT_U32, 4294967295U, 218125374708458564U},
        {DIST_UNIFORM, GPUSORT_U64, 1U, 3463775583402084510U},
        {DIST_UNIFORM, GPUSORT_U64, 42U, 7976656581088928957U},
        {DIST_UNIFORM, GPUSORT_U64, 4294967295U, 9886794506109790487U},
        {DIST_JAVA, GPUSORT_U32, 42U, 10607818112876264U},
    };
    for (size_t i = 0; i < LENGTH_OF(known); i++)
        cr_expect_eq(weighted_sum((input_recipe){{known[i].kind, 0}, known[i].type, known[i].seed, 1 << 20}),
                     known[i].sum, "row %zu", i);
}

static void expect_keys(distribution_kind kind, gpusort_type type, const uint64_t *wanted, size_t count)
{
    uint64_t *keys = keys_of((input_recipe){{kind, 0}, type, 1, count});
    cr_expect_arr_eq(keys, wanted, count * sizeof *keys, "%s", distribution_names[kind].name);
    free(keys);
}

Test(prng, patterns_follow_their_formulas)
{
    expect_keys(DIST_SORTED, GPUSORT_U64, (uint64_t[]){1, 2, 3}, 3);
    expect_keys(DIST_REVERSED, GPUSORT_F32, (uint64_t[]){0x40400000, 0x40000000, 0x3F800000}, 3);
    expect_keys(DIST_EQUAL, GPUSORT_I32, (uint64_t[]){42, 42}, 2);
    expect_keys(DIST_ROOT_DUP, GPUSORT_U32, (uint64_t[]){0, 1, 2, 0, 1, 2, 0, 1, 2, 0}, 10);
    expect_keys(DIST_TWO_DUP, GPUSORT_U32, (uint64_t[]){4, 5, 0, 5, 4, 5, 0, 5, 4}, 9);
    expect_keys(DIST_EIGHT_DUP, GPUSORT_U32, (uint64_t[]){4, 5, 4, 5, 4, 5, 4, 5}, 8);
}

enum { COUNT = 200003 };

static size_t count_distinct(uint64_t *keys)
{
    uint64_t *order = stable_order(&(gpusort_job){.type = GPUSORT_U64, .count = COUNT}, keys);
    size_t distinct = 1;
    for (size_t i = 1; i < COUNT; i++)
        distinct += keys[order[i]] != keys[order[i - 1]];
    free(order);
    return distinct;
}

Test(prng, shuffles_lose_no_number)
{
    for (int shuffled = 0; shuffled < 2; shuffled++) {
        uint64_t *keys =
            keys_of((input_recipe){{shuffled ? DIST_PERMUTATION : DIST_ALMOST_SORTED, 0}, GPUSORT_U32, 5, COUNT});
        size_t moved = 0, in_range = 0;
        for (size_t i = 0; i < COUNT; i++) {
            moved += keys[i] + shuffled != i + 1;
            in_range += keys[i] + shuffled - 1 < COUNT;
        }
        cr_expect(count_distinct(keys) == COUNT && in_range == COUNT);
        cr_expect(shuffled ? moved > COUNT - 10 : fabs((double)moved / 2 / sqrt(COUNT) - 1) < 0.2);
        free(keys);
    }
}

Test(prng, few_has_exactly_that_many_finite_keys)
{
    uint64_t *keys = keys_of((input_recipe){{DIST_FEW, 3000}, GPUSORT_F32, 5, COUNT});
    size_t finite = 0;
    for (size_t i = 0; i < COUNT; i++)
        finite += (keys[i] >> 23 & 255) != 255;
    cr_expect(count_distinct(keys) == 3000 && finite == COUNT);
    free(keys);
}

/* The share of u32 keys below `limit`, to five standard errors. */
static void expect_share(distribution dist, gpusort_type type, uint64_t limit, double share)
{
    enum { MANY = 2000000 };
    uint64_t *keys = keys_of((input_recipe){dist, type, 9, MANY});
    double below = 0;
    for (size_t i = 0; i < MANY; i++)
        below += keys[i] < limit;
    cr_expect_float_eq(below / MANY, share, 5 * sqrt(share * (1 - share) / MANY) + 1e-12, "%s",
                       distribution_names[dist.kind].name);
    free(keys);
}

Test(prng, random_distributions_have_their_shapes)
{
    double zipf_total = 0;
    for (int rank = 1; rank <= 1000000; rank++)
        zipf_total += pow(rank, -0.75);
    expect_share((distribution){DIST_ZIPF, 0}, GPUSORT_U32, 2, 1 / zipf_total);
    expect_share((distribution){DIST_ZIPF, 0}, GPUSORT_U32, 1000001, 1);
    expect_share((distribution){DIST_ENTROPY, 3}, GPUSORT_U32, 1U << 30, 49.0 / 64);
    expect_share((distribution){DIST_BITS, 20}, GPUSORT_U64, 1 << 18, 0.25);
    expect_share((distribution){DIST_UNIT, 0}, GPUSORT_F32, 0x3E800000, 0.25);
    expect_share((distribution){DIST_GAUSSIAN, 0}, GPUSORT_U32, 1U << 30, 1.0 / 24);
    expect_share((distribution){DIST_GAUSSIAN, 0}, GPUSORT_I32, 1U << 30, 11.0 / 24);
    expect_share((distribution){DIST_GAUSSIAN, 0}, GPUSORT_F32, 0x3F000000, 11.0 / 24);
}

Test(prng, a_slice_is_that_part_of_the_whole)
{
    enum { FIRST = 262000, LENGTH = 300 }; /* across the end of the lanes */
    const input_recipe recipe = {{DIST_ZIPF, 0}, GPUSORT_U64, 3, FIRST + 2 * LENGTH};
    uint64_t *whole = keys_of(recipe), slice[LENGTH];
    generate_key_slice(&(device_queue){0}, slice, recipe, FIRST, LENGTH);
    cr_expect_arr_eq(slice, whole + FIRST, sizeof slice);
    free(whole);
}

/* These are this project's own choices of bytes, pinned so that results stay comparable. */
Test(prng, chosen_distributions_never_change)
{
    uint64_t digest = 0;
    for (distribution_kind kind = DIST_BITS; kind < DIST_KINDS; kind++)
        for (gpusort_type type = GPUSORT_U32; type <= GPUSORT_F64; type++)
            if (!distribution_refusal((distribution){kind, 20}, type))
                digest = digest * 31 + weighted_sum((input_recipe){{kind, 20}, type, 7, 5003});
    cr_expect_eq(digest, 1571803709992325914U, "the digest is %llu", (unsigned long long)digest);
}
