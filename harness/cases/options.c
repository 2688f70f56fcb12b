/* The table of options, with the commands that take each, and the usage text. A new option starts here. */
#include "harness/cases/options.h"

#include "harness/cases/catalog.h"
#include "harness/cases/grid.h"
#include "harness/cases/plugin.h"
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char usage_text[] =
    "usage: sortbench list                    algorithms and distributions\n"
    "       sortbench bench [AXES] [TIMING]   verify, time, and write CSV files\n"
    "       sortbench check [AXES]            verify only; with no axes, every edge case\n"
    "       sortbench gen   [AXES] OUT        write the input that bench would sort\n"
    "       sortbench sort  [AXES] IN OUT [--index-out FILE] [--offsets FILE]\n"
    "       sortbench probe [--n SIZE]        time scattered writes; takes --samples and --warmup\n"
    "       sortbench --version\n"
    "\n"
    "  --plugin FILE     load further sorts from a shared library; may be repeated\n"
    "\n"
    "Axes take comma-separated lists in bench and check:\n"
    "  --algo NAME       default: the main ones that apply, and the plug-ins' sorts\n"
    "  --type TYPE       u32 (default), i32, f32, u64, i64, f64, u8, i8, u16, i16, f16, bf16\n"
    "  --values KIND     none (default), u32, u64, bytes:W; index32, index64 for an argsort\n"
    "  --order ORDER     asc (default), desc\n"
    "  --nans WHERE      last, first, sign (CUB's order); default: last in sort, else sign\n"
    "  --n SIZE          1000, 2^20, 2^20+1, 2^15..2^28 (default; less on the emulator)\n"
    "  --dist NAME       default: uniform\n"
    "  --input FILE      keys from a .npy, SOSD or raw file instead; may be repeated\n"
    "  --shuffle         permute the file's keys\n"
    "  --segments SHAPE  none (default), rows:L, fixed:L, uniform:M, lognormal:C\n"
    "  --offsets FILE    segments from a file instead; its last offset is the default size\n"
    "  --offset-type T   u64 (default), u32; u64-ends, u32-ends for starts and ends apart\n"
    "  --buffers FORM    double (default), single, kept (the input is only read), no-keys\n"
    "  --keep-input      short for --buffers kept\n"
    "  --capacity Fx     the count is on the device, in buffers F times as long; default: none\n"
    "  --seed SEED       0 to 2^32-1; default 1; sample k uses SEED + k\n"
    "  --bits BEGIN:END  default: the whole key\n"
    "  --result BUFFER   any (default), first, second\n"
    "\n"
    "check also takes:\n"
    "  --max-n SIZE      the largest size that it chooses itself; default: what fits\n"
    "\n"
    "Timing:\n"
    "  --baseline NAME   the sort that the table's speed-ups are over; default: CUB\n"
    "  --samples N       default: 20, and more until the mean has converged\n"
    "  --warmup N        default: 3\n"
    "  --limit-ms N      stop sampling after this long for each algorithm; default: 1000\n"
    "  --same-seed       every sample sorts the same input\n"
    "  --no-passes       take no per-kernel times\n"
    "  --transfers       include upload and download\n"
    "  --graph           time the replay of a captured CUDA graph\n"
    "  --warm-cache      do not flush L2\n"
    "  --out DIR         default: results/<gpu-name>\n"
    "  --resume          skip what this build has finished there with these settings\n";

enum { DEFAULT_WARMUP = 3, DEFAULT_LIMIT_MS = 1000, MOST_RUNS = 1000 * 1000 };

/* Sets of commands. */
enum {
    IN_LIST = 1 << COMMAND_LIST,
    IN_BENCH = 1 << COMMAND_BENCH,
    IN_CHECK = 1 << COMMAND_CHECK,
    IN_GEN = 1 << COMMAND_GEN,
    IN_SORT = 1 << COMMAND_SORT,
    IN_PROBE = 1 << COMMAND_PROBE,
    IN_GRIDS = IN_BENCH | IN_CHECK,
};

typedef enum {
    OPTION_AXIS,   /* a list for parse_axis */
    OPTION_WORDS,  /* a word_list, to which each use adds */
    OPTION_PATH,   /* one name */
    OPTION_NUMBER, /* a uint64_t from `least` to `most` */
    OPTION_FLAG,   /* a bool */
    OPTION_COMMAND /* stands for the command of its name, whatever else is on the line */
} option_kind;

typedef struct {
    const char *name;
    unsigned commands; /* those that use it; the others refuse it */
    option_kind kind;
    size_t field;
    uint64_t least, most;
} option_rule;

#define FIELD(member) .field = offsetof(options, member)

static const option_rule rules[] = {
    {"plugin", IN_GRIDS | IN_SORT | IN_GEN | IN_LIST, OPTION_WORDS, FIELD(plugins)},
    {"algo", IN_GRIDS | IN_SORT, OPTION_WORDS, FIELD(algorithm_lists)},
    {"type", IN_GRIDS | IN_SORT | IN_GEN, .kind = OPTION_AXIS},
    {"values", IN_GRIDS, .kind = OPTION_AXIS},
    {"order", IN_GRIDS | IN_SORT, .kind = OPTION_AXIS},
    {"nans", IN_GRIDS | IN_SORT, .kind = OPTION_AXIS},
    {"n", IN_GRIDS | IN_GEN | IN_PROBE, .kind = OPTION_AXIS},
    {"dist", IN_GRIDS | IN_GEN, .kind = OPTION_AXIS},
    {"seed", IN_GRIDS | IN_SORT | IN_GEN, .kind = OPTION_AXIS},
    {"bits", IN_GRIDS | IN_SORT, .kind = OPTION_AXIS},
    {"result", IN_GRIDS | IN_SORT, .kind = OPTION_AXIS},
    {"segments", IN_GRIDS | IN_SORT, .kind = OPTION_AXIS},
    {"offset-type", IN_GRIDS, .kind = OPTION_AXIS},
    {"buffers", IN_GRIDS, .kind = OPTION_AXIS},
    {"keep-input", IN_GRIDS, OPTION_FLAG, FIELD(keep_input)},
    {"capacity", IN_GRIDS, .kind = OPTION_AXIS},
    {"input", IN_GRIDS | IN_GEN, OPTION_WORDS, FIELD(inputs)},
    {"shuffle", IN_GRIDS | IN_GEN, OPTION_FLAG, FIELD(grid.shuffled)},
    {"index-out", IN_SORT, OPTION_PATH, FIELD(index_out)},
    {"offsets", IN_GRIDS | IN_SORT, OPTION_PATH, FIELD(offsets)},
    {"max-n", IN_CHECK, OPTION_NUMBER, FIELD(max_count), 1, (uint64_t)1 << 48},
    {"baseline", IN_BENCH, OPTION_PATH, FIELD(baseline_name)},
    {"samples", IN_BENCH | IN_PROBE, OPTION_NUMBER, FIELD(timing.samples), 1, MOST_RUNS},
    {"warmup", IN_BENCH | IN_PROBE, OPTION_NUMBER, FIELD(timing.warmup), 0, MOST_RUNS},
    {"limit-ms", IN_BENCH, OPTION_NUMBER, FIELD(timing.limit_ms), 1, MOST_RUNS},
    {"same-seed", IN_BENCH, OPTION_FLAG, FIELD(timing.same_seed)},
    {"no-passes", IN_BENCH, OPTION_FLAG, FIELD(timing.no_passes)},
    {"transfers", IN_BENCH, OPTION_FLAG, FIELD(timing.transfers)},
    {"warm-cache", IN_BENCH, OPTION_FLAG, FIELD(timing.warm_cache)},
    {"graph", IN_BENCH, OPTION_FLAG, FIELD(timing.graph)},
    {"out", IN_BENCH, OPTION_PATH, FIELD(out)},
    {"resume", IN_BENCH, OPTION_FLAG, FIELD(resume)},
    {"engine", IN_GRIDS | IN_SORT, OPTION_PATH, FIELD(engine)},
    {"help", .kind = OPTION_COMMAND},
    {"version", .kind = OPTION_COMMAND},
};

static const struct {
    const char *name;
    size_t files;
    const char *file_names;
} commands[] = {
    [COMMAND_LIST] = {"list", 0, ""},  [COMMAND_BENCH] = {"bench", 0, ""},         [COMMAND_CHECK] = {"check", 0, ""},
    [COMMAND_GEN] = {"gen", 1, "OUT"}, [COMMAND_SORT] = {"sort", 2, "IN and OUT"}, [COMMAND_PROBE] = {"probe", 0, ""},
    [COMMAND_HELP] = {"help", 0, ""},  [COMMAND_VERSION] = {"version", 0, ""},
};

typedef struct {
    const option_rule *rule;
    const char *value;
} setting;

/* Options may stand anywhere among the other words, of which the first is the command. */
typedef struct {
    LIST(setting) settings;
    word_list words;
    const char *command_option; /* "help" or "version" */
} command_line;

/* The value that the option last had among the first `count` settings, or NULL. */
static const char *last_value(const command_line *line, size_t count, const char *name)
{
    while (count-- > 0)
        if (strcmp(line->settings.items[count].rule->name, name) == 0)
            return line->settings.items[count].value;
    return NULL;
}

static bool refuse_for_command(const option_rule *rule, command given, message *error)
{
    char takers[64] = "";
    for (size_t i = 0, used = 0; i < LENGTH_OF(commands); i++)
        if (rule->commands >> i & 1)
            used += (size_t)snprintf(takers + used, sizeof takers - used, "%s%s", used ? ", " : "", commands[i].name);
    return set_error(error, "--%s is only for %s, not for %s; leave it out", rule->name, takers, commands[given].name);
}

static bool apply_setting(options *parsed, const command_line *line, size_t index, message *error)
{
    const option_rule *rule = line->settings.items[index].rule;
    const char *value = line->settings.items[index].value;
    void *field = (char *)parsed + rule->field;
    if (!(rule->commands >> parsed->command & 1))
        return refuse_for_command(rule, parsed->command, error);
    if (rule->kind == OPTION_FLAG)
        return *(bool *)field = true;
    if (!*value)
        return set_error(error, "--%s is empty; give it a value", rule->name);
    if (rule->kind == OPTION_AXIS)
        return parse_axis(&parsed->grid, rule->name, value, error);
    if (rule->kind == OPTION_WORDS) {
        APPEND(*(word_list *)field, value);
        return true;
    }
    const char *earlier = last_value(line, index, rule->name);
    const bool replaces = earlier && strcmp(earlier, value) != 0;
    if (rule->kind == OPTION_PATH) {
        *(word *)field = value;
        return !replaces ||
               set_error(error, "--%s is both '%.200s' and '%.200s'; give one", rule->name, earlier, value);
    }
    if (!parse_number(value, rule->most, field) || *(uint64_t *)field < rule->least)
        return set_error(error, "--%s '%.80s': write a number from %" PRIu64 " to %" PRIu64, rule->name, value,
                         rule->least, rule->most);
    if (replaces) /* as when a script's caller overrides its default */
        note("--%s %s replaces the earlier --%s %s", rule->name, value, rule->name, earlier);
    return true;
}

static bool parse_command(options *parsed, const char *name, message *error)
{
    for (size_t i = 0; i < LENGTH_OF(commands); i++)
        if (strcasecmp(name, commands[i].name) == 0) {
            parsed->command = (command)i;
            return true;
        }
    return set_error(error, "'%.80s' is not a command; see sortbench --help", name);
}

static bool check_combinations(const options *parsed, const command_line *line, message *error)
{
    const axes *grid = &parsed->grid;
    if (grid->shuffled && !parsed->inputs.count)
        return set_error(error, "--shuffle needs --input");
    if (parsed->inputs.count && (grid->dists.count || grid->types.count > 1))
        return set_error(error, "the keys come from a file, so leave out --dist and give at most one --type");
    if (parsed->offsets && grid->segments.count)
        return set_error(error, "--offsets and --segments both give segments; leave one out");
    if (parsed->keep_input && grid->buffers.count)
        return set_error(error, "--keep-input is short for --buffers kept; leave it out, and list kept if you want it");
    if (grid->offset_types.count && !parsed->offsets && !grid->segments.count)
        return set_error(error, "--offset-type needs --segments or --offsets");
    if (parsed->max_count && (grid->counts.count || parsed->inputs.count || parsed->offsets))
        return set_error(error,
                         "--max-n limits the sizes that check chooses, and --n or a file gives them; leave it out");
    if (parsed->command == COMMAND_BENCH && parsed->out && strcmp(parsed->out, "-") == 0)
        return set_error(error, "--out names a folder, and the result files cannot go to standard output");
    if (parsed->timing.graph && parsed->timing.warmup == 0)
        return set_error(error, "--graph captures a sort that has run before; give a --warmup of at least 1");
    if (parsed->timing.samples && last_value(line, line->settings.count, "limit-ms"))
        note("--samples fixes the number of samples, so --limit-ms does not apply");
    return true;
}

static bool split_line(command_line *line, int argc, char **argv, message *error)
{
    enum { PLAIN_WORD = 1, FIRST_RULE = 256 }; /* getopt_long returns characters below that */
    struct option known[LENGTH_OF(rules) + 1] = {{0}};
    for (size_t i = 0; i < LENGTH_OF(rules); i++) {
        const bool is_bare = rules[i].kind == OPTION_FLAG || rules[i].kind == OPTION_COMMAND;
        known[i] = (struct option){rules[i].name, is_bare ? no_argument : required_argument, NULL, FIRST_RULE + (int)i};
    }
    optind = 0; /* starts getopt afresh */
    for (int found; !line->command_option && (found = getopt_long(argc, argv, "-:h", known, NULL)) != -1;) {
        if (found == 'h')
            line->command_option = "help";
        else if (found == PLAIN_WORD)
            APPEND(line->words, optarg);
        else if (found == ':')
            return set_error(error, "%.80s needs a value; see sortbench --help", argv[optind - 1]);
        else if (found < FIRST_RULE && optopt != 0 && optopt < FIRST_RULE)
            return set_error(error, "-%c is not an option: options start with two dashes; see sortbench --help",
                             optopt);
        else if (found < FIRST_RULE)
            return set_error(error, "'%.80s' is not an option; see sortbench --help", argv[optind - 1]);
        else if (rules[found - FIRST_RULE].kind == OPTION_COMMAND)
            line->command_option = rules[found - FIRST_RULE].name;
        else
            APPEND(line->settings, ((setting){&rules[found - FIRST_RULE], optarg}));
    }
    for (; optind < argc; optind++)
        APPEND(line->words, argv[optind]);
    return true;
}

static bool apply_line(options *parsed, const command_line *line, message *error)
{
    const word *words = line->words.items;
    if (line->command_option)
        return parse_command(parsed, line->command_option, error);
    if (line->words.count == 0)
        return set_error(error, "no command; see sortbench --help");
    if (!parse_command(parsed, words[0], error))
        return false;
    if (parsed->command == COMMAND_HELP)
        return true;
    for (size_t i = 0; i < line->settings.count; i++)
        if (!apply_setting(parsed, line, i, error))
            return false;

    const size_t files = commands[parsed->command].files;
    if (line->words.count > files + 1)
        return set_error(
            error,
            "'%.80s' is unexpected; separate the values of a list with commas, and give each file its own --input",
            words[files + 1]);
    if (line->words.count < files + 1)
        return set_error(error, "%s needs %s", commands[parsed->command].name, commands[parsed->command].file_names);
    if (files)
        parsed->out = words[files];
    if (files == 2)
        APPEND(parsed->inputs, words[1]);
    return check_combinations(parsed, line, error) &&
           (!parsed->keep_input || parse_axis(&parsed->grid, "buffers", "kept", error)) &&
           check_grid_size(&parsed->grid, error);
}

bool parse_options(options *parsed, int argc, char **argv, message *error)
{
    *parsed = (options){.timing = {.warmup = DEFAULT_WARMUP, .limit_ms = DEFAULT_LIMIT_MS}, .argc = argc, .argv = argv};
    command_line line = {0};
    const bool fine = split_line(&line, argc, argv, error) && apply_line(parsed, &line, error);
    free(line.settings.items);
    free(line.words.items);
    return fine;
}

static bool is_used(const options *parsed, const plugin *loaded)
{
    for (size_t i = 0; plugin_algorithm_at(i); i++)
        if (plugin_of(plugin_algorithm_at(i)) == loaded && is_asked_for(&parsed->grid, plugin_algorithm_at(i)))
            return true;
    return false;
}

/* The baseline runs, whatever --algo says. */
static bool resolve_baseline(options *parsed, message *error)
{
    axes named = {0}, *grid = &parsed->grid;
    const bool known = parse_axis(&named, "baseline", parsed->baseline_name, error);
    if (known && named.algorithms.count == 1 && !named.groups)
        parsed->baseline = named.algorithms.items[0];
    free_axes(&named);
    if (!parsed->baseline)
        return known && set_error(error, "--baseline '%.80s': name one sort", parsed->baseline_name);
    if (!grid->algorithms.count && !grid->groups)
        grid->groups = GROUP_DEFAULT;
    return parse_axis(grid, "algo", parsed->baseline->name, error);
}

bool resolve_algorithms(options *parsed, message *error)
{
    for (size_t i = 0; i < parsed->algorithm_lists.count; i++)
        if (!parse_axis(&parsed->grid, "algo", parsed->algorithm_lists.items[i], error))
            return false;
    if (parsed->baseline_name && !resolve_baseline(parsed, error))
        return false;
    for (size_t i = 0; plugin_at(i); i++)
        if (!is_used(parsed, plugin_at(i)))
            note("--algo names no sort of %s, so none runs; add plugins to --algo", plugin_at(i)->path);
    return true;
}

void free_options(options *parsed)
{
    free_axes(&parsed->grid);
    free(parsed->inputs.items);
    free(parsed->plugins.items);
    free(parsed->algorithm_lists.items);
}
