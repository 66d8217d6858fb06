/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "engine/primitives/gaussian.h"
#include "gpu/kernels/arguments.h"

enum
{
  /* A Gaussian block owns this many columns, and goes down them this many rows at a time. */
  GF_GAUSSIAN_COLUMNS = 64,
  GF_GAUSSIAN_ROWS = 16,
  /* Above this radius the input and the row-blurred band share one buffer, to fit in 48 KB. */
  GF_GAUSSIAN_TWO_BUFFER_RADIUS = 24,

  /* A block that blurs along one line makes this many outputs, from a window of this many inputs.
   */
  GF_LINE_OUTPUTS = 256,
  GF_LINE_WINDOW = GF_LINE_OUTPUTS + 2 * GF_MAX_GAUSSIAN_RADIUS + 4,
  GF_LINE_TAPS = 2 * GF_MAX_GAUSSIAN_RADIUS + 8, /* padded with zeros */

  GF_MATRIX_WARPS = 4,
  GF_MATRIX_TILE_PITCH = GF_MATRIX_WARPS * GF_MATRIX_GROUP + 1, /* in pixels of four floats */
};

typedef struct
{
  GfGaussianOp op;
  int blocks_across;
  int block_height;
  int blocks_down; /* a page */
} GfGaussianArguments;

typedef struct
{
  GfGaussianOp op;
  int blocks_across;
  float *row_blurred; /* pixels of four floats, column by column */
} GfGaussianLinesArguments;

typedef struct
{
  GfPlane first_line; /* of the input, as a plane one pixel wide */
  size_t line_step;   /* in bytes */
  int n_lines;
  GfMatrix matrix;
  GfOutput output;
  bool lines_are_rows;            /* in the target */
  int blocks_across, blocks_down; /* a page */
} GfMatrixArguments;
