/* gpusort_gather against a loop on the host. */
#include "tests/oracle.h"

#include "device/base.h"
#include "tests/guarded.h"

typedef struct {
    size_t item_bytes, count, row_length, skew;
    unsigned index_bytes;
} gather_case;

/* About one index in eight is out of range: by one, by far, or by a high half alone. */
static void expect_gathers(gather_case shape, uint64_t *random)
{
    const size_t width = shape.item_bytes, bytes = shape.count * width;
    const guarded_array to = guarded(true, bytes, shape.skew), from = guarded(true, bytes, shape.skew * 3 % 16);
    const guarded_array indices = guarded(true, shape.count * shape.index_bytes, shape.skew * shape.index_bytes);
    const guarded_array wanted = guarded(true, bytes, 0);
    for (size_t i = 0; i < bytes; i++)
        from.items[i] = (char)random_below(random, 256);
    for (size_t i = 0; i < shape.count; i++) {
        const size_t start = shape.row_length ? i - i % shape.row_length : 0;
        const size_t limit = shape.row_length ? LESSER(shape.row_length, shape.count - start) : shape.count;
        const uint64_t wrong[] = {limit, UINT64_MAX, shape.index_bytes == 8 ? 1ULL << 32 : 1ULL << 31};
        const uint64_t index = random_below(random, 8) ? random_below(random, limit) : wrong[random_below(random, 3)];
        memcpy(indices.items + i * shape.index_bytes, &index, shape.index_bytes);
        if (index < limit)
            memcpy(wanted.items + i * width, from.items + (start + index) * width, width);
    }
    cr_assert_eq(gpusort_gather(to.items, from.items, width, indices.items, shape.index_bytes, shape.count,
                                shape.row_length, NULL, NULL),
                 GPUSORT_OK);
    cr_assert_eq(memcmp(to.items, wanted.items, bytes), 0, "%zu items of %zu bytes, rows of %zu, skew %zu", shape.count,
                 width, shape.row_length, shape.skew);
    const guarded_array arrays[] = {to, from, indices, wanted};
    for (size_t i = 0; i < LENGTH_OF(arrays); i++) {
        const bool whole = release_guarded(arrays[i]);
        cr_assert(whole, "array %zu", i);
    }
}

Test(gather, takes_items_of_any_width_and_alignment_and_skips_wrong_indices)
{
    static const size_t widths[] = {1, 2, 3, 4, 6, 8, 12, 16, 24, 33, 48, 1040};
    for (uint64_t seed = 0; seed < 20 * LENGTH_OF(widths); seed++) {
        uint64_t random = seed;
        gather_case shape = {.item_bytes = widths[seed % LENGTH_OF(widths)]};
        shape.count = random_below(&random, 2 + (40000 >> random_below(&random, 12)) / (8 + shape.item_bytes));
        shape.row_length = random_below(&random, 2) ? 0 : 1 + random_below(&random, 300);
        shape.skew = 16 >> random_below(&random, 5);
        shape.index_bytes = 4U << random_below(&random, 2);
        expect_gathers(shape, &random);
    }
}

Test(gather, bad_arguments_get_their_status_and_touch_nothing)
{
    uint32_t to[4] = {0}, from[4] = {1, 2, 3, 4}, indices[5] = {3, 2, 1, 0};
    cr_assert_eq(gpusort_gather(to, from, 4, indices, 2, 4, 0, NULL, NULL), GPUSORT_BAD_ARGUMENT);
    cr_assert_eq(gpusort_gather(to, from, SIZE_MAX / 2, indices, 4, 4, 0, NULL, NULL), GPUSORT_BAD_ARGUMENT);
    cr_assert_eq(gpusort_gather(NULL, from, 4, indices, 4, 4, 0, NULL, NULL), GPUSORT_BAD_BUFFER);
    cr_assert_eq(gpusort_gather(to, NULL, 4, indices, 4, 4, 0, NULL, NULL), GPUSORT_BAD_BUFFER);
    cr_assert_eq(gpusort_gather(to, from, 4, NULL, 4, 4, 0, NULL, NULL), GPUSORT_BAD_BUFFER);
    cr_assert_eq(gpusort_gather(to, from, 4, (char *)indices + 2, 4, 4, 0, NULL, NULL), GPUSORT_BAD_BUFFER);
    cr_assert_eq(gpusort_gather(to, &to[1], 4, indices, 4, 3, 0, NULL, NULL), GPUSORT_OVERLAP);
    cr_assert_eq(gpusort_gather(to, from, 4, to, 4, 4, 0, NULL, NULL), GPUSORT_OVERLAP);
    cr_assert_arr_eq(to, (uint32_t[4]){0}, sizeof to);
    cr_assert_eq(gpusort_gather(NULL, NULL, 4, NULL, 4, 0, 0, NULL, NULL), GPUSORT_OK);
}
