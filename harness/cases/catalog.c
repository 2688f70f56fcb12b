/* Joins the lists of algorithms. A new sort needs nothing here: it is a row of algorithms/registry.c, or a plug-in. */
#include "harness/cases/catalog.h"

#include "algorithms/baselines/baselines.h"
#include "harness/cases/plugin.h"
#include <strings.h>

static const char *const group_names[] = {"default", "plugins", "baselines"};

static bool has_yielded(const gpusort_algorithm *baseline)
{
    for (size_t i = 0; plugin_algorithm_at(i); i++)
        if (strcasecmp(plugin_algorithm_at(i)->name, baseline->name) == 0)
            return true;
    return false;
}

static const gpusort_algorithm *remaining_baseline_at(size_t index)
{
    for (size_t i = 0; baseline_at(i); i++)
        if (!has_yielded(baseline_at(i)) && index-- == 0)
            return baseline_at(i);
    return NULL;
}

/* Past the last algorithm, `*index` is left as the distance from the end. */
static const gpusort_algorithm *find(size_t *index)
{
    const gpusort_algorithm *(*const parts[])(size_t) = {gpusort_algorithm_at, remaining_baseline_at,
                                                         plugin_algorithm_at};
    for (size_t part = 0; part < LENGTH_OF(parts); part++) {
        if (parts[part](*index))
            return parts[part](*index);
        for (size_t i = 0; parts[part](i); i++)
            --*index;
    }
    return NULL;
}

const gpusort_algorithm *catalog_at(size_t index)
{
    return find(&index);
}

const char *catalog_name_at(size_t index)
{
    const gpusort_algorithm *algorithm = find(&index);
    return algorithm ? algorithm->name : index < LENGTH_OF(group_names) ? group_names[index] : NULL;
}

unsigned catalog_group_at(size_t index)
{
    return find(&index) || index >= LENGTH_OF(group_names) ? 0 : 1U << index;
}
