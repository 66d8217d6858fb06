/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "engine/primitives/bilateral.h"
#include "gpu/kernels/arguments.h"

enum
{
  /* A bilateral block is one warp wide; each thread has a short column of outputs. */
  GF_BILATERAL_MAX_THREADS = 256,
  GF_BILATERAL_MAX_ROWS = 8,
  GF_BILATERAL_SMALL_ROWS = 5, /* for a small radius: more would outgrow the instruction cache */
  GF_BILATERAL_MIDDLE = GF_MAX_BILATERAL_RADIUS + GF_BILATERAL_MAX_ROWS,
  GF_BILATERAL_TABLE_BYTES = 256 * GF_WARP * 4,
  GF_DOT_PRODUCT_LIMIT = 96, /* the most |(colour - 0.5) * range_scale|² for DotProductWeights */

  GF_CELLS_TILE_WIDTH = 128,
  GF_CELLS_TILE_HEIGHT = 8,
  GF_CELLS_STAGED_BYTES = GF_CELL_POINTS * 64 + 16
};

/* What the spatial weights are multiplied by for a kernel with a table: see TableWeights. */
#define GF_TABLE_SPATIAL_SCALE 0x1p50f

typedef struct
{
  GfBilateralOp op;
  int blocks_across;
  /* The part of a thread's taps that shared memory serves at a time. A thread with n outputs reads
   * n - 1 rows more than a window has. */
  int chunk_width, chunk_height;
  int blocks_down;     /* a page */
  float exponent_step; /* what one unit of a dot product of 8-bit levels adds to an exponent */
  float spatial[2 * GF_BILATERAL_MIDDLE + 1]; /* weights along one axis, and 0 beyond the radius */
} GfBilateralArguments;

typedef struct
{
  GfSummarizeOp op;
  int blocks_across;
  int points_per_thread;
} GfSummarizeArguments;

GF_DECLARE_ARGUMENTS (GfCellBilateral);
