/* The key files of a run, each of which is a case. */
#pragma once

#include "harness/cases/options.h"

/* Opens the files into the grid, or ends the program. Of the keys, it reads only the headers. */
void open_input_files(options *given);
/* Reads all their keys, for the digests that tell them apart in result files. Cells that were expanded before are void.
 */
void digest_input_files(axes *grid);
