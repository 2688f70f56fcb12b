/* The shape of each sort's tiles: threads per block, items per thread, and bits per digit. `make tune` writes a copy of
 * this table for the present GPU beside it, which builds for that GPU then use. hybrid needs 256 threads and 8 bits. */
#pragma once

#ifndef SHAPE_COMPACT
#define SHAPE_hybrid_32_keys 256, 36, 8
#define SHAPE_hybrid_32_ties 256, 32, 8
#define SHAPE_hybrid_32_v32 256, 21, 8
#define SHAPE_hybrid_32_v64 256, 15, 8
#define SHAPE_hybrid_64_keys 256, 20, 8
#define SHAPE_hybrid_64_ties 256, 20, 8
#define SHAPE_hybrid_64_v32 256, 15, 8
#define SHAPE_hybrid_64_v64 256, 10, 8
#endif

#define SHAPE_onesweep_32_keys 256, 40, 8
#define SHAPE_onesweep_32_ties 256, 40, 8
#define SHAPE_onesweep_32_v32 256, 24, 8
#define SHAPE_onesweep_32_v64 256, 13, 8
#define SHAPE_onesweep_64_keys 256, 20, 8
#define SHAPE_onesweep_64_ties 256, 20, 8
#define SHAPE_onesweep_64_v32 256, 13, 8
#define SHAPE_onesweep_64_v64 256, 10, 8

#define SHAPE_prefix_32_keys 256, 40, 8
#define SHAPE_prefix_32_ties 256, 40, 8
#define SHAPE_prefix_32_v32 256, 22, 8
#define SHAPE_prefix_32_v64 256, 13, 8
#define SHAPE_prefix_64_keys 256, 20, 8
#define SHAPE_prefix_64_ties 256, 20, 8
#define SHAPE_prefix_64_v32 256, 13, 8
#define SHAPE_prefix_64_v64 256, 10, 8

/* block, which needs a thread for each digit and is not tuned. */
#define SHAPE_block_32_keys 256, 40, 8
#define SHAPE_block_32_ties 256, 40, 8
#define SHAPE_block_32_v32 256, 24, 8
#define SHAPE_block_32_v64 256, 13, 8
#define SHAPE_block_64_keys 256, 20, 8
#define SHAPE_block_64_ties 256, 20, 8
#define SHAPE_block_64_v32 256, 13, 8
#define SHAPE_block_64_v64 256, 10, 8

/* prefix-128 and prefix-256, which differ only in their block size and are not tuned. */
#define SHAPE_prefix_128 128, 40, 8
#define SHAPE_prefix_256 256, 40, 8
