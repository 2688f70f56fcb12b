/* The shapes for GPUs with 100 KiB of shared memory on an SM, which hold only one of hybrid's usual blocks. With these
 * tiles, and the shorter leaves that SHAPE_COMPACT chooses, they hold two. */
#pragma once

#define SHAPE_COMPACT 1

#define SHAPE_hybrid_32_keys 256, 28, 8
#define SHAPE_hybrid_32_ties 256, 28, 8
#define SHAPE_hybrid_32_v32 256, 15, 8
#define SHAPE_hybrid_32_v64 256, 10, 8
#define SHAPE_hybrid_64_keys 256, 15, 8
#define SHAPE_hybrid_64_ties 256, 15, 8
#define SHAPE_hybrid_64_v32 256, 10, 8
#define SHAPE_hybrid_64_v64 256, 6, 8

#include "algorithms/shapes/default.h"
