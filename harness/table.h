/* The table that bench prints. */
#pragma once

#include "harness/summary.h"

void print_table_header(const device_info *info);
/* `figures` is NULL for a wrong result, which gets no rate. */
void print_table_row(const device_info *info, const sort_case *subject, const contender *entry, const summary *figures);
