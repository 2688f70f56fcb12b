/* How the values of the axes are read. */
#include "harness/cases/axes.h"

#include <criterion/criterion.h>
#include <string.h>

Test(axes, sizes_take_every_documented_form)
{
    axes grid = {0};
    message error;
    cr_assert(parse_axis(&grid, "n", "0, 1000,2^20+1 ,2^4-1,2^2..2^4,8,5..12,", &error), "%s", error.text);
    const size_t wanted[] = {0, 1000, 1048577, 15, 4, 8, 16, 5, 10, 12};
    cr_assert_eq(grid.counts.count, LENGTH_OF(wanted));
    cr_assert_arr_eq(grid.counts.items, wanted, sizeof wanted);
    free_axes(&grid);
}

Test(axes, letter_case_does_not_matter)
{
    axes grid = {0};
    message error;
    cr_assert(parse_axis(&grid, "algo", "OneSweep", &error) && parse_axis(&grid, "dist", "Entropy:3", &error));
    cr_assert_eq(grid.algorithms.items[0], gpusort_find("onesweep"));
    cr_assert(grid.dists.items[0].kind == DIST_ENTROPY && grid.dists.items[0].parameter == 3);
    free_axes(&grid);
}

Test(axes, bad_values_are_refused_with_the_way_out)
{
    static const char *const cases[][3] = {
        {"n", "1,000,000", "commas separate"},
        {"n", "1e6", "2^20"},
        {"n", "-5", "2^20"},
        {"n", "2^64", "up to 2^48"},
        {"n", "99999999999999999999", "up to"},
        {"n", "2^9..2^3", "doubles"},
        {"n", "0..8", "doubles"},
        {"n", " , ", "empty"},
        {"type", "u24", "u32, i32"},
        {"values", "bytes:0", "from 1"},
        {"values", "index", "index32"},
        {"capacity", "4096", "multiple of --n"},
        {"capacity", "0x", "from 1x"},
        {"algo", "quick", "onesweep"},
        {"dist", "entropy", "entropy:Q"},
        {"dist", "few:0", "from 1"},
        {"dist", "zipf:2", "no parameter"},
        {"bits", "9:3", "BEGIN <= END"},
        {"seed", "2^32", "4294967295"},
    };
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        axes grid = {0};
        message error = {""};
        cr_expect_not(parse_axis(&grid, cases[i][0], cases[i][1], &error), "%s", cases[i][1]);
        cr_expect(strstr(error.text, cases[i][2]), "%s", error.text);
        free_axes(&grid);
    }
}
