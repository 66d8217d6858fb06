/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The cone beam's kernels' arguments. */

#pragma once

#include "engine/primitives/cone.h"
#include "gpu/kernels/arguments.h"

enum
{
  GF_CONE_THREADS = 256,
  GF_CONE_TILE = 16,   /* a back-projecting block's side, in columns of voxels */
  GF_CONE_SLICES = 32, /* that a thread back-projects, through shared memory */
  GF_CONE_RUN = 6,     /* rows of a window that a thread loads at a time */
  GF_CONE_VIEWS = 32,  /* whose windows a block finds at a time */
  GF_CONE_RAY_ROWS = 4 /* that a thread projects: one float4 of a parallel beam */
};

/* The part of a view that a block's voxels project to. */
typedef struct
{
  int first_bin, n_bins, first_row, n_rows;
} GfConeWindow;

typedef struct
{
  GfConeBackProjectOp op;
  int blocks_across;
  const float *directions; /* pairs: cosine and sine */
  int pitch;               /* bins to a row of a window in shared memory */
} GfConeBackProjectArguments;

typedef struct
{
  GfConeProjectOp op;
  int blocks_across;

  /* The slices as vertical columns, with a border of zero columns. Each has `depth` floats, a
   * multiple of 4, and ends in copies of the last slice. */
  float *columns;
  int depth;
} GfConeProjectArguments;
