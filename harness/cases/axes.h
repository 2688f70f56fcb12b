/* The lists of values that span a grid of cases, and how they are read from text. */
#pragma once

#include "harness/cases/sort_case.h"

typedef const gpusort_algorithm *algorithm_ref;
typedef LIST(algorithm_ref) algorithm_list;
typedef LIST(unsigned) choice_list; /* indices into a list of names */
typedef LIST(size_t) count_list;

typedef struct {
    unsigned value_bytes, index_bytes;
} payload;

bool lists_algorithm(const algorithm_list *list, const gpusort_algorithm *algorithm);

/* An empty list stands for its default. */
typedef struct {
    algorithm_list algorithms;
    unsigned groups; /* of further algorithms */
    choice_list types, orders, nans, results, buffers, offset_types;
    LIST(payload) values;
    LIST(unsigned) capacities;
    LIST(bit_range) bits;
    LIST(distribution) dists;
    LIST(segment_shape) segments;
    LIST(key_file) inputs; /* instead of `dists`; each also sets the type, and the default count */
    bool shuffled;
    key_file offsets; /* instead of `segments`, if it has a path; it also sets the default count */
    count_list counts;
    LIST(uint32_t) seeds;
    size_t listed; /* values on all axes, counting repeats and each size of a range */
} axes;

/* Adds a comma-separated list to the axis that `option` names, such as "type". Letter case and blanks do not matter,
 * and a repeated value counts once. */
bool parse_axis(axes *grid, const char *option, const char *text, message *error);
/* The number of cases that the lists span, sizes aside. */
double count_cases(const axes *grid);
/* Whether any list but those of algorithms and seeds has a value. */
bool names_cases(const axes *grid);
void free_axes(axes *grid);

/* Digits, 2^E, or either plus or minus digits. */
bool parse_number(const char *text, uint64_t largest, uint64_t *number);
