/* sortbench list: names the algorithms, values, distributions and segment shapes. */
#include "harness/cases/catalog.h"
#include "harness/commands/commands.h"

#include "harness/cases/plugin.h"
#include "harness/support/text.h"
#include <stdio.h>

static void list_generators(const char *title, const generator_name *names)
{
    printf("\n%s\n", title);
    for (; names->name; names++) {
        char spelling[32];
        snprintf(spelling, sizeof spelling, "%s%s%s", names->name, names->parameter ? ":" : "",
                 names->parameter ? names->parameter : "");
        printf("  %-20s %s\n", spelling, names->summary);
    }
}

int run_list(void)
{
    puts("Algorithms (--algo)");
    for (size_t i = 0; catalog_at(i); i++) {
        const gpusort_algorithm *algorithm = catalog_at(i);
        message line;
        set_error(&line, "  %-20s %s%s", algorithm->name, algorithm->summary, plugin_of(algorithm) ? " (plug-in)" : "");
        puts(make_printable(line.text));
    }
    list_generators("Values (--values)", value_names);
    list_generators("Distributions (--dist)", distribution_names);
    list_generators("Segments (--segments)", segment_names);
    return 0;
}
