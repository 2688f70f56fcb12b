/* Local sorts that go wrong in ways that only show across ranks, for the emulator. With FILE_LIMIT, a rank cannot write
 * past that byte of a file from the moment that it loads this, which is after MPI has made its own files. */
#include "algorithms/gpusort_plugin.h"

#include <signal.h>
#include <sys/resource.h>

#ifdef FILE_LIMIT
__attribute__((constructor)) static void limit_files(void)
{
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){FILE_LIMIT, FILE_LIMIT});
}
#endif

static gpusort_job by_library(const gpusort_job *job)
{
    gpusort_job own = *job;
    own.algorithm = NULL;
    return own;
}

static size_t scratch_bytes(const gpusort_job *job)
{
    const gpusort_job own = by_library(job);
    size_t bytes = 0;
    gpusort_scratch_bytes(&own, &bytes);
    return bytes;
}

static int sort(const gpusort_job *job, int *result)
{
    const gpusort_job own = by_library(job);
    return (int)gpusort_sort(&own, result);
}

static int lose_a_key(const gpusort_job *job, int *result)
{
    const int error = sort(job, result);
    uint32_t *keys = job->keys[*result];
    keys[1] = keys[0];
    return error;
}

static void reverse(uint32_t *items, size_t count)
{
    for (size_t i = 0; items && i < count / 2; i++) {
        const uint32_t held = items[i];
        items[i] = items[count - 1 - i];
        items[count - 1 - i] = held;
    }
}

static int reverse_ties(const gpusort_job *job, int *result)
{
    reverse(job->keys[0], job->count);
    reverse(job->values[0], job->count);
    return sort(job, result);
}

/* Two ranks with two equal keys each trade their values, so that each is in order on its own. */
static int trade_values(const gpusort_job *job, int *result)
{
    for (size_t i = 0; i < job->count; i++)
        ((uint32_t *)job->values[0])[i] ^= 2;
    return *result = 0;
}

static int die_on_1001(const gpusort_job *job, int *result)
{
    if (job->count == 1001)
        raise(SIGKILL);
    return sort(job, result);
}

static const gpusort_algorithm sorts[] = {
    {"loses-a-key", "", 0, 0, NULL, scratch_bytes, lose_a_key, NULL},
    {"reverses", "", GPUSORT_NAN_ORDER, 0, NULL, scratch_bytes, reverse_ties, NULL},
    {"trades", "", 0, 0, NULL, scratch_bytes, trade_values, NULL},
    {"dies-on-1001", "", 0, 0, NULL, scratch_bytes, die_on_1001, NULL},
};
GPUSORT_PLUGIN(sorts);
