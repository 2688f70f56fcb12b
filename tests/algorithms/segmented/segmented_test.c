/* Segments of every kind, and offsets that are wrong. */
#include "tests/oracle.h"

#include <criterion/criterion.h>

static void expect_sorts_segments(const uint64_t *offsets, size_t segments, size_t count)
{
    for (unsigned value_bytes = 0; value_bytes <= 4; value_bytes += 4)
        expect_sorts_generated((gpusort_job){.count = count,
                                             .type = GPUSORT_F32,
                                             .value_bytes = value_bytes,
                                             .offsets = offsets,
                                             .segments = segments},
                               (distribution){DIST_SPECIAL, 0}, 1);
}

Test(segmented, empty_segments_and_none_at_all_are_fine)
{
    expect_sorts_segments((uint64_t[]){0, 0, 3, 3}, 3, 3);
    expect_sorts_segments((uint64_t[]){0}, 0, 5);
    expect_sorts_segments((uint64_t[]){0, 0}, 1, 0);
}

Test(segmented, keys_outside_all_segments_stay_where_they_are)
{
    expect_sorts_segments((uint64_t[]){5, 30, 300, 2000}, 3, 2500);
}

/* With small tiles the warp sort ends at 128 keys, and a leaf at 768. */
Test(segmented, every_length_around_every_limit_in_one_call)
{
    uint64_t offsets[140] = {0};
    size_t segments = 0;
    for (size_t length = 0; length <= 1025; length = length < 130    ? length + 1
                                                     : length == 130 ? 767
                                                     : length == 769 ? 1023
                                                                     : length + 1) {
        offsets[segments + 1] = offsets[segments] + length;
        segments++;
    }
    expect_sorts_segments(offsets, segments, offsets[segments]);
}

/* With small tiles, up to 12 segments take a single launch, and a warp sorts those of up to 8 keys. */
Test(segmented, few_and_many_segments_of_each_kind)
{
    static const size_t lengths[] = {8, 0, 9, 1, 768, 2, 128, 5, 129, 33, 769, 17, 32};
    uint64_t offsets[LENGTH_OF(lengths) + 1] = {3};
    for (size_t i = 0; i < LENGTH_OF(lengths); i++) {
        offsets[i + 1] = offsets[i] + lengths[i];
        expect_sorts_segments(offsets, i + 1, offsets[i + 1] + 1);
    }
}

Test(segmented, long_segments_on_average_get_launches_of_their_own)
{
    expect_sorts_segments((uint64_t[]){1, 3, 40, 700, 1469, 3999}, 5, 3999);
    cr_assert_str_eq(last_path, "few segments");
    expect_sorts_segments((uint64_t[]){1, 3, 40, 700, 1469, 3999}, 5, 4000);
    cr_assert_str_eq(last_path, "long segments");
}

/* The buffers are of the exact size, so the sanitizer sees any stray access. */
Test(segmented, bad_offsets_stay_in_bounds_and_lose_no_key_of_a_long_segment)
{
    enum { COUNT = 4000, SEGMENTS = 400 };
    uint64_t offsets[SEGMENTS + 1];
    for (int kind = 0; kind < 9; kind++) {
        for (size_t i = 0; i <= SEGMENTS; i++)
            offsets[i] = i % 2 == 0 ? 0 : kind % 3 == 0 ? COUNT - 1 : kind % 3 == 1 ? 300 : UINT64_MAX - i;
        gpusort_job job = {.count = COUNT - (kind >= 6),
                           .offsets = offsets,
                           .segments = kind < 3 ? SEGMENTS : 4,
                           .result = GPUSORT_FIRST};
        cr_assert_eq(gpusort_scratch_bytes(&job, &job.scratch_bytes), GPUSORT_OK);
        uint32_t *keys = job.keys[0] = malloc(COUNT * sizeof *keys), unmoved = 0;
        job.keys[1] = malloc(COUNT * sizeof *keys);
        job.scratch = malloc(job.scratch_bytes);
        for (uint32_t i = 0; i < COUNT; i++)
            keys[i] = COUNT - i;
        cr_assert_eq(gpusort_sort(&job, NULL), GPUSORT_OK);
        for (uint32_t i = 0; i < COUNT; i++)
            unmoved += keys[i] == COUNT - i;
        cr_assert_eq(unmoved, COUNT);
        free(keys);
        free(job.keys[1]);
        free(job.scratch);
    }
}
