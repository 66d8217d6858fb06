/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Separable convolution: small kernels directly, and large ones as sparse matrices. Both take
 * volumes, and filter each page alone. */

#pragma once

#include "engine/primitives/plane.h"

enum
{
  GF_MAX_GAUSSIAN_RADIUS = 96,
  GF_MATRIX_GROUP = 4,
  GF_MATRIX_SHORT_BATCH = 5, /* for upsampling, whose groups have no more entries */
  GF_MATRIX_BATCH = 8,
  GF_MATRIX_LONG_BATCH = 16 /* for small planes, where a few threads have many entries each */
};

/* Both passes of a small Gaussian. Output pixel (0, 0) is input pixel (x, y), and `edge` applies
 * at the input's borders. Colour is premultiplied on loading; see gf_gaussian_mix (). */
typedef struct
{
  GfPlane input;
  int x, y;
  GfEdge edge;
  int radius[2];                             /* along x and y */
  float taps[2][GF_MAX_GAUSSIAN_RADIUS + 1]; /* by distance, and 0 past the radius */
  GfOutput output;
} GfGaussianOp;

/* A sparse matrix whose rows come in groups that share their inputs. Output GF_MATRIX_GROUP * g + i
 * is the sum of weights[e][i] * input[inputs[e]] for e from starts[g] to before starts[g + 1]. */
typedef struct
{
  int n_groups, n_entries;
  int batch; /* each group is padded with zero weights to a multiple of this many entries */
  int *starts;
  int *inputs;
  float (*weights)[GF_MATRIX_GROUP];
} GfMatrix;

/* One pass of a large Gaussian: the matrix applied to every row, or every column. Input and target
 * are of one size across the pass, and the target may end within the last group. The batch must be
 * a multiple of GF_MATRIX_BATCH in a first pass, and GF_MATRIX_SHORT_BATCH in a last one. Planes
 * that are not intermediate are loaded and mixed as in GfGaussianOp. Intermediate ones have room to
 * be transposed, and a back end may lay them out to suit the pass that reads them. */
typedef struct
{
  GfPlane input;
  GfMatrix matrix;              /* its arrays as upload_tables left them */
  bool vertical, next_vertical; /* this pass, and the one that will read an intermediate */
  GfOutput output;
} GfMatrixOp;
