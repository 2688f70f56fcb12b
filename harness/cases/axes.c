/* Parses the values of each axis, such as 2^15..2^28 or entropy:3. A new distribution needs nothing here: its name
 * comes from the table in prng/distribution.c. */
#include "harness/cases/axes.h"

#include "harness/cases/catalog.h"
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LARGEST_EXPONENT = 48, MOST_LISTED = 1 << 14 }; /* each value is compared with all before it */

/* The items have no padding, so their bytes can be compared. */
static bool contains(const void *items, size_t count, const void *item, size_t item_bytes)
{
    for (size_t i = 0; i < count; i++)
        if (memcmp((const char *)items + i * item_bytes, item, item_bytes) == 0)
            return true;
    return false;
}

bool lists_algorithm(const algorithm_list *list, const gpusort_algorithm *algorithm)
{
    return contains(list->items, list->count, &algorithm, sizeof(algorithm_ref));
}

#define ADD_ONCE(list, item)                                              \
    do {                                                                  \
        if (!contains((list).items, (list).count, &(item), sizeof(item))) \
            APPEND(list, item);                                           \
    } while (0)

/* A leading zero is refused: in "1,000,000" it shows that the commas were not meant as a list. */
static bool take_digits(const char **text, uint64_t *number)
{
    const char *start = *text;
    for (*number = 0; isdigit((unsigned char)**text) && *number >> LARGEST_EXPONENT == 0; ++*text)
        *number = *number * 10 + (uint64_t)(**text - '0');
    return *text > start && (*start != '0' || *text == start + 1);
}

bool parse_number(const char *text, uint64_t largest, uint64_t *number)
{
    uint64_t part;
    if (!take_digits(&text, number))
        return false;
    if (*text == '^') {
        text++;
        if (*number != 2 || !take_digits(&text, &part) || part > LARGEST_EXPONENT)
            return false;
        *number = (uint64_t)1 << part;
    }
    if (*text == '+' || *text == '-') {
        const bool adds = *text++ == '+';
        if (!take_digits(&text, &part) || (!adds && part > *number))
            return false;
        *number = adds ? *number + part : *number - part;
    }
    return *text == '\0' && *number <= largest;
}

/* Cuts `text` at the separator and returns what follows it, or NULL. */
static char *split(char *text, const char *separator)
{
    char *at = strstr(text, separator);
    if (!at)
        return NULL;
    *at = '\0';
    return at + strlen(separator);
}

static bool refuse_name(message *error, const char *item, const char *(*name_at)(const void *, size_t),
                        const void *names)
{
    size_t used = (size_t)snprintf(error->text, sizeof error->text, "'%.80s' is unknown; choose from", item);
    for (size_t i = 0; name_at(names, i) && used < sizeof error->text; i++)
        used +=
            (size_t)snprintf(error->text + used, sizeof error->text - used, "%s %s", i ? "," : "", name_at(names, i));
    return false;
}

static bool find_name(const char *item, const char *(*name_at)(const void *, size_t), const void *names,
                      unsigned *index, message *error)
{
    for (*index = 0; name_at(names, *index); ++*index)
        if (strcasecmp(item, name_at(names, *index)) == 0)
            return true;
    return refuse_name(error, item, name_at, names);
}

static const char *listed_name(const void *names, size_t index)
{
    return ((const char *const *)names)[index];
}

static const char *algorithm_name(const void *unused, size_t index)
{
    (void)unused;
    return catalog_name_at(index);
}

static const char *generator_name_at(const void *names, size_t index)
{
    return ((const generator_name *)names)[index].name;
}

static bool add_choice(choice_list *list, const char *const *names, const char *item, message *error)
{
    unsigned index;
    if (!find_name(item, listed_name, names, &index, error))
        return false;
    ADD_ONCE(*list, index);
    return true;
}

static bool add_algorithm(axes *grid, const char *item, message *error)
{
    unsigned index;
    if (!find_name(item, algorithm_name, NULL, &index, error))
        return false;
    const algorithm_ref algorithm = catalog_at(index);
    grid->groups |= catalog_group_at(index);
    if (algorithm)
        ADD_ONCE(grid->algorithms, algorithm); /* NOLINT(bugprone-sizeof-expression): the items are pointers */
    return true;
}

static bool parse_generator(char *item, const generator_name *names, unsigned *kind, uint32_t *parameter,
                            message *error)
{
    const char *digits = split(item, ":");
    if (!find_name(item, generator_name_at, names, kind, error))
        return false;
    const generator_name *name = &names[*kind];
    uint64_t number = 0;
    if (!name->parameter && digits)
        return set_error(error, "%s takes no parameter", name->name);
    if (name->parameter && (!digits || !parse_number(digits, name->largest, &number) || number == 0))
        return set_error(error, "write %s:%s, with %s from 1 to %u", name->name, name->parameter, name->parameter,
                         name->largest);
    *parameter = (uint32_t)number;
    return true;
}

static bool add_distribution(axes *grid, char *item, message *error)
{
    unsigned kind;
    uint32_t parameter = 0;
    if (!parse_generator(item, distribution_names, &kind, &parameter, error))
        return false;
    const distribution dist = {(distribution_kind)kind, parameter};
    ADD_ONCE(grid->dists, dist);
    return true;
}

static bool add_segments(axes *grid, char *item, message *error)
{
    unsigned kind;
    uint32_t parameter = 0;
    if (!parse_generator(item, segment_names, &kind, &parameter, error))
        return false;
    const segment_shape shape = {(segment_kind)kind, parameter};
    ADD_ONCE(grid->segments, shape);
    return true;
}

static bool add_values(axes *grid, char *item, message *error)
{
    static const payload named[VALUE_KINDS] = {
        [VALUES_U32] = {4, 0}, [VALUES_U64] = {8, 0}, [VALUES_INDEX32] = {0, 4}, [VALUES_INDEX64] = {0, 8}};
    unsigned kind;
    uint32_t bytes = 0;
    if (!parse_generator(item, value_names, &kind, &bytes, error))
        return false;
    const payload values = kind == VALUES_BYTES ? (payload){bytes, 0} : named[kind];
    ADD_ONCE(grid->values, values);
    return true;
}

static bool add_capacity(axes *grid, char *item, message *error)
{
    enum { LARGEST = 256 }; /* times the largest count, it is still a count that a job may have */
    uint64_t number = 0;
    char *last = item + strlen(item) - 1;
    if (strcasecmp(item, "none") != 0) {
        const bool is_multiple = tolower((unsigned char)*last) == 'x';
        *last = '\0';
        if (!is_multiple || !parse_number(item, LARGEST, &number) || number == 0)
            return set_error(error, "write none, or a multiple of --n from 1x to %dx", LARGEST);
    }
    const unsigned capacity = (unsigned)number;
    ADD_ONCE(grid->capacities, capacity);
    return true;
}

static bool add_counts(axes *grid, char *item, message *error)
{
    const uint64_t largest = (uint64_t)1 << LARGEST_EXPONENT;
    const char *end = split(item, "..");
    uint64_t first, last;
    if (!parse_number(item, largest, &first) || !parse_number(end ? end : item, largest, &last))
        return set_error(error, "write a size up to 2^%d as 1000000, 2^20, 2^20+1 or 2^15..2^28; commas separate sizes",
                         LARGEST_EXPONENT);
    if (end && (first == 0 || first > last))
        return set_error(error, "a range doubles from its first size to its last, so write it as 2^15..2^28");
    for (size_t count = first; count < last; count *= 2, grid->listed++)
        ADD_ONCE(grid->counts, count);
    const size_t count = last;
    ADD_ONCE(grid->counts, count);
    return true;
}

static bool add_bits(axes *grid, char *item, message *error)
{
    const char *end_text = split(item, ":");
    uint64_t begin, end;
    if (!end_text || !parse_number(end_text, 64, &end) || !parse_number(item, end, &begin))
        return set_error(error, "write BEGIN:END, with 0 <= BEGIN <= END <= 64");
    const bit_range bits = {(unsigned)begin, (unsigned)end};
    ADD_ONCE(grid->bits, bits);
    return true;
}

static bool add_seed(axes *grid, const char *item, message *error)
{
    uint64_t number;
    if (!parse_number(item, UINT32_MAX, &number))
        return set_error(error, "write a seed from 0 to 4294967295");
    const uint32_t seed = (uint32_t)number;
    ADD_ONCE(grid->seeds, seed);
    return true;
}

static bool add_item(axes *grid, const char *option, char *item, message *error)
{
    if (++grid->listed > MOST_LISTED)
        return set_error(error, "the lists hold more than %d values; split them over several runs", MOST_LISTED);
    const struct {
        const char *option;
        choice_list *list;
        const char *const *names;
    } choices[] = {{"type", &grid->types, type_names},
                   {"buffers", &grid->buffers, buffer_names},
                   {"offset-type", &grid->offset_types, offset_type_names},
                   {"order", &grid->orders, order_names},
                   {"nans", &grid->nans, nan_names},
                   {"result", &grid->results, result_names}};
    for (size_t i = 0; i < LENGTH_OF(choices); i++)
        if (strcmp(option, choices[i].option) == 0)
            return add_choice(choices[i].list, choices[i].names, item, error);
    if (strcmp(option, "algo") == 0 || strcmp(option, "baseline") == 0)
        return add_algorithm(grid, item, error);
    if (strcmp(option, "values") == 0)
        return add_values(grid, item, error);
    if (strcmp(option, "capacity") == 0)
        return add_capacity(grid, item, error);
    if (strcmp(option, "dist") == 0)
        return add_distribution(grid, item, error);
    if (strcmp(option, "segments") == 0)
        return add_segments(grid, item, error);
    if (strcmp(option, "bits") == 0)
        return add_bits(grid, item, error);
    return strcmp(option, "seed") == 0 ? add_seed(grid, item, error) : add_counts(grid, item, error);
}

static char *trim(char *text)
{
    text += strspn(text, " \t\r\n");
    for (char *end = text + strlen(text); end > text && isspace((unsigned char)end[-1]);)
        *--end = '\0';
    return text;
}

bool parse_axis(axes *grid, const char *option, const char *text, message *error)
{
    char *copy = memcpy(resize(NULL, strlen(text) + 1, 1), text, strlen(text) + 1), *rest = copy;
    message cause = {"the list is empty"};
    bool any = false, fine = true;
    while (rest && fine) {
        char *item = trim(strsep(&rest, ","));
        any |= *item != '\0';
        fine = *item == '\0' || add_item(grid, option, item, &cause);
    }
    free(copy);
    return (any && fine) || set_error(error, "--%s '%.80s': %s", option, text, cause.text);
}

/* The lists whose product is the cases. */
#define EACH_CASE_LIST(apply)                                                                                     \
    apply(types), apply(values), apply(orders), apply(nans), apply(results), apply(buffers), apply(offset_types), \
        apply(capacities), apply(bits), apply(dists), apply(segments), apply(inputs)
#define COUNT_OF(list) grid->list.count
#define ITEMS_OF(list) grid->list.items

double count_cases(const axes *grid)
{
    const size_t lengths[] = {EACH_CASE_LIST(COUNT_OF)};
    double cases = 1;
    for (size_t i = 0; i < LENGTH_OF(lengths); i++)
        cases *= (double)GREATER(lengths[i], 1);
    return cases;
}

bool names_cases(const axes *grid)
{
    const size_t lengths[] = {EACH_CASE_LIST(COUNT_OF), grid->counts.count};
    size_t listed = 0;
    for (size_t i = 0; i < LENGTH_OF(lengths); i++)
        listed += lengths[i];
    return listed > 0;
}

void free_axes(axes *grid)
{
    void *lists[] = {EACH_CASE_LIST(ITEMS_OF), grid->algorithms.items, grid->counts.items, grid->seeds.items};
    for (size_t i = 0; i < LENGTH_OF(lists); i++)
        free(lists[i]);
    *grid = (axes){0};
}
