/* Opens and checks plug-ins, and wraps their methods so that a crash or a bad answer is laid to the right one. */
#include "harness/cases/plugin.h"

#include "algorithms/baselines/baselines.h"
#include "device/allocations.h"
#include "device/host.h"
#include "harness/cases/catalog.h"
#include "harness/support/digest.h"
#include "harness/support/files.h"
#include "harness/support/list.h"
#include "harness/support/signals.h"
#include "harness/support/text.h"
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { LONGEST_NAME = 64, MOST_THRESHOLDS = 64 };
static const unsigned open_flags = GPUSORT_UNSTABLE | GPUSORT_SEGMENTS | GPUSORT_ONLY_SEGMENTS | GPUSORT_NAN_ORDER |
                                   GPUSORT_NARROW_KEYS | GPUSORT_KEEPS_INPUT | GPUSORT_INDICES | GPUSORT_ROWS |
                                   GPUSORT_SEGMENT_ENDS | GPUSORT_DEVICE_COUNT;

/* The program sees `guarded`, whose methods call those of `own`. */
typedef struct {
    gpusort_algorithm guarded;
    const gpusort_algorithm *own;
    size_t source;
    allocation_account allocations;
} guarded_sort;

typedef guarded_sort *guarded_ref;

static LIST(plugin) plugins;
static LIST(guarded_ref) sorts;
static message failure;

/* Returns the job as the plug-in sees it, which names the plug-in's own descriptor. */
static gpusort_job enter(const gpusort_job *job)
{
    guarded_sort *sort = (guarded_sort *)job->algorithm;
    charge_allocations_to(&sort->allocations);
    set_current_plugin(plugins.items[sort->source].path, sort->guarded.name);
    gpusort_job own = *job;
    own.algorithm = sort->own;
    return own;
}

static void leave(void)
{
    set_current_plugin(NULL, NULL);
    charge_allocations_to(NULL);
}

static const char *guarded_refusal(const gpusort_job *job)
{
    const gpusort_job own = enter(job);
    const char *reason = own.algorithm->refusal ? own.algorithm->refusal(&own) : NULL;
    leave();
    return reason;
}

static size_t guarded_scratch_bytes(const gpusort_job *job)
{
    const gpusort_job own = enter(job);
    const size_t bytes = own.algorithm->scratch_bytes(&own);
    leave();
    return LESSER(bytes, SIZE_MAX / 2); /* so that adding to it cannot wrap round to a size that fits */
}

static int guarded_call(const gpusort_job *job, int *result)
{
    const gpusort_job own = enter(job);
    int holder = *result;
    const int code = own.algorithm->sort(&own, &holder);
    leave();
    device_clear_error();
    if (code)
        return !set_error(&failure, "it returned error %d, %s", code, device_error_text(code));
    if (holder != 0 && holder != 1)
        return !set_error(&failure, "it set *result to %d; set it to 0 or 1, the buffer that holds the output", holder);
    if (holder == 1 && !job->keys[1])
        return !set_error(&failure,
                          "it set *result to 1, and the job has no second buffer; put the output in the first");
    *result = holder;
    return 0;
}

static size_t guarded_threshold(const gpusort_job *job, unsigned index)
{
    const gpusort_job own = enter(job);
    const size_t count =
        own.algorithm->threshold && index < MOST_THRESHOLDS ? own.algorithm->threshold(&own, index) : 0;
    leave();
    return LESSER(count, SIZE_MAX / 128); /* a count that no device holds, but that a job can */
}

/* A name must survive --algo, which splits at commas, trims blanks and ignores letter case. */
static bool check_name(const char *name, message *error)
{
    const size_t length = name ? strnlen(name, LONGEST_NAME + 1) : 0;
    if (length == 0)
        return set_error(error, "one of its sorts has no name; set `name`");
    if (length > LONGEST_NAME || !is_printable(name) || strchr(name, ',') || name[0] == ' ' || name[length - 1] == ' ')
        return set_error(
            error,
            "'%.*s' cannot be a name; use up to %d bytes of printable UTF-8, with no comma and no blank at "
            "either end",
            LONGEST_NAME, name, LONGEST_NAME);
    for (size_t i = 0; catalog_name_at(i); i++)
        if (strcasecmp(name, catalog_name_at(i)) == 0 && !baseline_yields_name(catalog_at(i))) {
            const plugin *owner = plugin_of(catalog_at(i));
            return set_error(error, "the name '%s' is taken by %s; rename the sort", name,
                             owner ? owner->path : "sortbench");
        }
    return true;
}

static bool add_sort(const gpusort_algorithm *own, message *error)
{
    if (!check_name(own->name, error))
        return false;
    if (!own->scratch_bytes || !own->sort)
        return set_error(error, "the `%s` method of %s is NULL; only `refusal` and `threshold` may be",
                         own->sort ? "scratch_bytes" : "sort", own->name);
    if (own->flags & ~open_flags)
        return set_error(error,
                         "%s has the flags %u; use only those of gpusort_plugin.h, and neither GPUSORT_COPIES nor "
                         "GPUSORT_BASELINE",
                         own->name, own->flags);
    guarded_ref added = resize(NULL, 1, sizeof *added);
    *added = (guarded_sort){{own->name, own->summary ? own->summary : "", own->flags,
                             own->bench_limit ? own->bench_limit : SIZE_MAX, guarded_refusal, guarded_scratch_bytes,
                             guarded_call, guarded_threshold},
                            own,
                            plugins.count - 1,
                            {0, 0}};
    APPEND(sorts, added); /* NOLINT(bugprone-sizeof-expression): the items are pointers */
    return true;
}

static bool check_entry(const gpusort_plugin *entry, message *error)
{
    if (!entry)
        return set_error(error, "it has no symbol gpusort_plugin_entry; end its source with GPUSORT_PLUGIN(sorts), "
                                "outside any namespace");
    if (entry->abi < GPUSORT_PLUGIN_OLDEST_ABI || entry->abi > GPUSORT_PLUGIN_ABI)
        return set_error(
            error, "it has ABI version %u, and this program has %d; rebuild it with this version's gpusort_plugin.h",
            entry->abi, GPUSORT_PLUGIN_ABI);
    if (entry->emulated && !device_is_emulated)
        return set_error(error, "it is built for the emulator; use sortbench-cpu");
    if (!entry->emulated && device_is_emulated)
        return set_error(error, "it is built for CUDA, and this program runs the emulator; use sortbench, or if it "
                                "sorts host memory, rebuild it with -DGPUSORT_PLUGIN_EMULATED=1");
    return (entry->algorithms && entry->count) || set_error(error, "it lists no sorts");
}

static bool add_plugin(const char *path, const char *file, message *error)
{
    struct stat status;
    if (stat(file, &status) == 0 && !S_ISREG(status.st_mode))
        return set_error(error, "it is a folder, a pipe or a device; name a shared library");
    void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return set_error(error, "%s; name a shared library for this machine, and see that ldd -r finds all it needs",
                         dlerror());
    const gpusort_plugin *entry = dlsym(library, "gpusort_plugin_entry");
    if (!check_entry(entry, error))
        return false;
    for (size_t i = 0; i < plugins.count; i++)
        if (plugins.items[i].entry == entry)
            return true;
    APPEND(plugins, ((plugin){path, digest_file(file), entry}));
    for (size_t i = 0; i < entry->count; i++)
        if (!add_sort(&entry->algorithms[i], error))
            return false;
    return true;
}

void load_plugin(const char *path)
{
    char *file = format_text("%s%s", strchr(path, '/') ? "" : "./", path); /* or dlopen would search the system */
    message error;
    set_current_plugin(path, NULL);
    const bool added = add_plugin(path, file, &error);
    leave();
    if (!added)
        die(EXIT_BAD_INPUT, "cannot load the plug-in %s: %s", path, error.text);
    free(file);
}

const plugin *plugin_at(size_t index)
{
    return index < plugins.count ? &plugins.items[index] : NULL;
}

const gpusort_algorithm *plugin_algorithm_at(size_t index)
{
    return index < sorts.count ? &sorts.items[index]->guarded : NULL;
}

const plugin *plugin_of(const gpusort_algorithm *algorithm)
{
    return algorithm && algorithm->sort == guarded_call ? plugin_at(((const guarded_sort *)algorithm)->source) : NULL;
}

size_t take_allocation_peak(const gpusort_algorithm *algorithm)
{
    if (!plugin_of(algorithm))
        return 0;
    allocation_account *account = &((guarded_sort *)algorithm)->allocations;
    const size_t peak = account->peak_bytes;
    account->peak_bytes = account->live_bytes;
    return peak;
}

const char *plugin_failure(void)
{
    return failure.text;
}
