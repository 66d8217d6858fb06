/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the launches in C and the kernels agree on. Pointers here are the card's.
 *
 * Every kernel takes one of these structs and the number of its launch's first block. Blocks are
 * numbered along one line, `blocks_across` to a row, so that any grid can be cut into launches. */

#pragma once

#include "engine/operations.h"

enum
{
  GF_WARP = 32,
  GF_BASIC_SHARED_MEMORY = 48 << 10, /* what every card gives a block without being asked */

  /* A Gaussian block owns this many columns, and goes down them this many rows at a time. */
  GF_GAUSSIAN_COLUMNS = 64,
  GF_GAUSSIAN_ROWS = 16,
  /* Above this radius the two buffers share their memory, to fit in the 48 KB of any card. */
  GF_GAUSSIAN_ROOMY_RADIUS = 24,

  GF_MATRIX_WARPS = 4,
  GF_MATRIX_TILE_PITCH = GF_MATRIX_WARPS * GF_MATRIX_GROUP + 1, /* in pixels of four floats */

  /* A bilateral block is one warp wide; each thread has a short column of outputs. */
  GF_BILATERAL_MAX_THREADS = 256,
  GF_BILATERAL_MAX_ROWS = 8,
  GF_BILATERAL_MIDDLE = GF_MAX_BILATERAL_RADIUS + GF_BILATERAL_MAX_ROWS,
  GF_BILATERAL_TABLE_BYTES = 256 * GF_WARP * 4,
  GF_DOT_PRODUCT_LIMIT = 96, /* on the squared length of a scaled colour, from middle grey */

  GF_CELLS_TILE_WIDTH = 128,
  GF_CELLS_TILE_HEIGHT = 8,
  GF_CELLS_STAGED_BYTES = GF_CELL_POINTS * 64 + 16,

  /* A ray checks its bounds once in this many steps; zeros around the image cover the rest. */
  GF_PROJECT_RUN = 16,
  GF_PROJECT_PADDING = 2 * GF_PROJECT_RUN + 4,

  GF_BACK_PROJECT_THREADS = 256,
  GF_BACK_PROJECT_MAX_VIEWS = 32,

  GF_FILTER_TILE = 128,
  GF_FILTER_THREADS = 256,
  GF_FILTER_CHUNK = 32
};

/* What the spatial weights are multiplied by for a kernel with a table: see TableWeights. */
#define GF_TABLE_SPATIAL_SCALE 0x1p50f

/* In floats. An odd number of 16-byte words a row lets lanes read down a column without conflict.
 */
#define GF_ODD_PITCH(floats) ((((floats) / 4) | 1) * 4)

typedef struct
{
  GfGaussianOp op;
  int blocks_across;
  int block_height;
} GfGaussianArguments;

typedef struct
{
  GfPlane first_line; /* of the input, as a column: the stride leads along it */
  size_t line_step;   /* in bytes */
  int n_lines;
  GfMatrix matrix;
  GfOutput output;
  bool lines_are_rows; /* in the target */
  int blocks_across;
} GfMatrixArguments;

typedef struct
{
  GfBilateralOp op;
  int blocks_across;
  /* The part of a thread's taps that shared memory serves at a time. A thread with n outputs reads
   * n - 1 rows more than a window has. */
  int chunk_width, chunk_height;
  float exponent_step; /* what one unit of a dot product of 8-bit levels adds to an exponent */
  float spatial[2 * GF_BILATERAL_MIDDLE + 1]; /* weights along one axis, and 0 beyond the radius */
} GfBilateralArguments;

typedef struct
{
  GfSummarizeOp op;
  int blocks_across;
  int points_per_thread;
} GfSummarizeArguments;

typedef struct
{
  GfCellBilateralOp op;
  int blocks_across;
} GfCellBilateralArguments;

/* An image's rows, or its columns, as the straight segments between neighbouring samples. */
typedef struct
{
  float *segments; /* pairs: see make_segment () */
  int length;      /* of a line of the image */
  int pitch;       /* segments to a line, padding included */
  int n_lines;     /* padded to a whole GF_PROJECT_RUN */
} GfLines;

typedef struct
{
  GfProjectOp op;
  GfLines rows, columns;
  int blocks_across;
} GfProjectArguments;

typedef struct
{
  GfFilterRowsOp op;
  int blocks_across;
} GfFilterRowsArguments;

typedef struct
{
  GfBackProjectOp op;
  int blocks_across;
  int window;          /* bins that a tile can see */
  int views_per_chunk; /* whose windows shared memory holds at a time */
} GfBackProjectArguments;

typedef struct
{
  GfResidualOp op;
  int blocks_across;
} GfResidualArguments;
