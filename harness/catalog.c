#include "harness/catalog.h"

#include "algorithms/cub/baselines.h"

const gpusort_algorithm *catalog_at(size_t index)
{
    size_t in_library = 0;
    while (gpusort_algorithm_at(in_library))
        in_library++;
    return index < in_library ? gpusort_algorithm_at(index) : baseline_at(index - in_library);
}
