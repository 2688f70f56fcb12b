/* run.json: the machine, the build and the command behind a run. */
#pragma once

#include "device/host.h"
#include "harness/cases/options.h"
#include <stdio.h>

enum { RESULT_FORMAT_VERSION = 3 };

/* Such as "0.2.0". The program and the library share it. */
short_text version_text(void);

void write_run_json(FILE *file, const char *run, const options *given, const device_info *info);

/* From a file that the build writes. */
extern const char build_commit[], build_flags[];
