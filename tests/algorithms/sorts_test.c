/* Every algorithm against the host's sort. */
#include "tests/oracle.h"

#include "device/base.h"
#include <criterion/criterion.h>
#include <string.h>

Test(sorts, both_sides_of_every_threshold)
{
    static const gpusort_job jobs[] = {
        {.type = GPUSORT_U32}, {.type = GPUSORT_F64, .value_bytes = 4}, {.type = GPUSORT_U16}};
    FOR_EACH_ALGORITHM (algorithm)
        for (size_t i = 0; i < LENGTH_OF(jobs); i++) {
            gpusort_job job = jobs[i];
            job.algorithm = algorithm;
            size_t threshold;
            for (unsigned index = 0; (threshold = algorithm->threshold(&job, index)); index++)
                for (job.count = threshold - 1; job.count <= threshold + 1 && threshold < 50000; job.count++)
                    expect_sorts_generated(job, (distribution){DIST_REVERSED, 0}, 1);
        }
}

/* Sorted keys are even, and all differ, so only the count can change their path. */
Test(sorts, auto_lists_every_count_at_which_its_path_changes)
{
    gpusort_job job = {.algorithm = gpusort_find("auto")};
    size_t listed[64] = {0}, changes = 0;
    for (unsigned i = 0; i + 1 < LENGTH_OF(listed); i++)
        listed[i] = job.algorithm->threshold(&job, i);
    const char *before = NULL;
    for (size_t count = 100; count < 3300; count += 100) {
        job.count = count + 1;
        expect_sorts_generated(job, (distribution){DIST_SORTED, 0}, 1);
        bool explained = !before || strcmp(before, last_path) == 0;
        changes += !explained;
        for (size_t i = 0; listed[i]; i++)
            explained |= listed[i] > count - 100 && listed[i] <= count;
        cr_assert(explained, "%s becomes %s by %zu", before, last_path, job.count);
        before = last_path;
    }
    cr_assert_geq(changes, 3);
}

/* With small tiles, 4096 keys stand for 2^32, 60000 for 2^31, and 2560 for what a status word can count. */
Test(sorts, one_digit_may_hold_more_keys_than_a_narrow_count)
{
    static uint64_t keys[60005];
    for (size_t count = 4101; count <= LENGTH_OF(keys); count += 60000 - 4096) {
        for (size_t i = 0; i < count; i++)
            keys[i] = i + 1 < count ? 0x07070707 : 3;
        FOR_EACH_ALGORITHM (algorithm)
            for (unsigned value_bytes = 0; value_bytes <= 4; value_bytes += 4)
                expect_sorts((gpusort_job){.algorithm = algorithm, .count = count, .value_bytes = value_bytes}, keys);
    }
}

Test(sorts, hybrid_hands_on_every_kind_of_job_past_its_limit)
{
    static const gpusort_job jobs[] = {{.type = GPUSORT_BF16, .index_bytes = 8, .descending = 1},
                                       {.type = GPUSORT_I32, .index_bytes = 4},
                                       {.type = GPUSORT_U8, .value_bytes = 8}};
    for (size_t i = 0; i < LENGTH_OF(jobs); i++) {
        gpusort_job job = jobs[i];
        job.algorithm = gpusort_find("hybrid");
        job.count = 60001;
        uint64_t *keys = keys_of((input_recipe){{DIST_SPECIAL, 0}, job.type, 1, job.count});
        expect_sorts_in(job, (buffer_plan){.keeps_input = i < 2, .drops_keys = i == 1, .one_buffer = true}, keys);
        cr_assert_str_eq(last_path, "onesweep");
        free(keys);
    }
}

Test(sorts, nothing_to_do_still_ends_in_the_buffer_asked_for)
{
    FOR_EACH_ALGORITHM (algorithm)
        for (size_t count = 0; count < 3; count++)
            expect_sorts(
                (gpusort_job){.algorithm = algorithm, .count = count, .value_bytes = 4, .result = GPUSORT_SECOND},
                (uint64_t[]){7, 3});
}

Test(sorts, prefix_at_either_block_size_takes_32_bit_keys_alone)
{
    for (uint32_t seed = 0; seed < 12; seed++) {
        gpusort_job job = {.algorithm = gpusort_find(seed % 2 ? "prefix-128" : "prefix-256"),
                           .count = 255 + seed * seed * 97,
                           .type = (gpusort_type)(seed / 2 % 3),
                           .descending = seed > 5};
        expect_sorts_generated(job, (distribution){DIST_SPECIAL, 0}, seed);
        job.value_bytes = 4;
        cr_assert_not_null(gpusort_refusal(&job));
    }
}
