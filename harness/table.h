/* The table that bench prints. */
#pragma once

#include "harness/summary.h"

void print_table_header(const device_info *info);
/* A wrong result gets no rate. */
void print_table_row(const device_info *info, const sort_case *subject, const contender *entry, const summary *figures);
void print_table_footer(double seconds, double sorting_seconds, const char *folder);
