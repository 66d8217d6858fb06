/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The operations that a back end carries out. Free of GLib: CUDA kernels take them as arguments. */

#pragma once

#include "engine/plane.h"

enum
{
  GF_MAX_GAUSSIAN_RADIUS = 48,
  GF_MAX_BILATERAL_RADIUS = 300,
  GF_MATRIX_GROUP = 4,
  GF_MATRIX_SHORT_BATCH = 5, /* for enlarging, which needs no more */
  GF_MATRIX_BATCH = 8,
  GF_MATRIX_LONG_BATCH = 16, /* where a few threads have many entries each */
  GF_CELL_POINTS = 16,
  GF_MAX_PIXEL_CELL = 8 /* the largest cell that is reduced straight from its pixels */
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
  int batch; /* entries of no weight fill each group up to a multiple of this */
  int *starts;
  int *inputs;
  float (*weights)[GF_MATRIX_GROUP];
} GfMatrix;

/* One pass of a large Gaussian: the matrix applied to every row, or every column. Input and target
 * are of one size across the pass, and the target may end within the last group. The batch must be
 * a multiple of GF_MATRIX_BATCH in a first pass, and GF_MATRIX_SHORT_BATCH in a last one. Planes
 * that are not partial are loaded and mixed as in GfGaussianOp. Partial ones have room to be
 * transposed, and a back end may keep them so if that suits the pass that reads them. */
typedef struct
{
  GfPlane input;
  GfMatrix matrix;              /* its arrays as the back end's send left them */
  bool vertical, next_vertical; /* this pass, and the one that will read a partial target */
  GfOutput output;
} GfMatrixOp;

/* One pass of the bilateral, placed like GfGaussianOp; see gf_bilateral_mix (). A tap weighs
 * exp2 (-spatial_scale² * distance² - range_scale² * difference²) * max (alpha, 0). */
typedef struct
{
  GfPlane input;
  int x, y;
  GfEdge edge;
  int radius; /* 0 copies */
  float spatial_scale, range_scale;
  bool per_channel;
  GfOutput output;
} GfBilateralOp;

/* The approximate bilateral, whose method is in cells.h. */
enum
{
  GF_AXIS_X = 3,
  GF_AXIS_Y,
  GF_N_AXES
};

typedef struct
{
  float at[GF_N_AXES]; /* working colour (for grey, with two zeros); x and y within the cell */
  float weight;
  float variance; /* of the colours that it stands for, summed over the channels */
} GfPoint;

/* Unused points come last, and are all zeros. */
typedef struct
{
  GfPoint points[GF_CELL_POINTS];
} GfCell;

/* Cells in a back end's memory, row after row. */
typedef struct
{
  GfCell *cells;
  int columns, rows;
  int size; /* of a cell's side, in pixels */
  int x, y; /* where the first cell starts in the input, which may be outside it */
} GfCellGrid;

/* What a unit of colour and a pixel of distance count for in the size of a cluster. */
typedef struct
{
  float color, position;
  int n_clusters; /* the most that a cell is cut into */
} GfCellMetric;

/* Fills the grid with gf_cell_reduce () of each cell's pixels, row by row, or of its quarters. */
typedef struct
{
  GfPlane input;
  GfEdge edge;
  const GfCell *quarters; /* NULL, or a grid of twice the columns and rows */
  GfCellMetric metric;
  GfCellGrid grid;
} GfSummarizeOp;

/* A bilateral pass whose taps are the grid's points; see GfCellTap. The grid holds every cell
 * within gf_cell_reach () of the output. */
typedef struct
{
  GfBilateralOp bilateral;
  GfCellGrid grid;
} GfCellBilateralOp;

/* Sinograms and slices below are planes of one float channel; a sinogram has a row for each view.
 *
 * Joseph's line integrals through one channel of the image's stored numbers, times its alpha and
 * times the selection. A ray steps from row to row if |cos| >= |sin|, else from column to column.
 */
typedef struct
{
  GfPlane image;
  int channel;
  GfPlane selection; /* one channel, or no pixels */
  const GfView *views;
  GfBeam beam;
  float scale;
  bool accumulate; /* add to the sinogram */
  GfPlane sinogram;
} GfProjectOp;

/* With n bins, output[j] = the sum of kernel[|j - i|] * input[i] over the row
 *                          + ends[j] * input[0] + ends[n - 1 - j] * input[n - 1]. */
typedef struct
{
  GfPlane input;
  const float *kernel, *ends; /* n of each */
  GfPlane output;
} GfFilterRowsOp;

/* Each pixel gets scale * the sum over views of the sinogram at its bin, interpolated linearly with
 * zeros beyond the ends. Pixels further than `radius` from the axis become 0. */
typedef struct
{
  GfPlane sinogram;
  const GfView *views;
  GfBeam beam;
  double radius;
  float scale;
  bool accumulate;   /* add to the slice */
  bool non_negative; /* after adding */
  GfPlane slice;
} GfBackProjectOp;

/* estimate = (measured - estimate) * weights, sample by sample. */
typedef struct
{
  GfPlane measured, weights, estimate;
} GfResidualOp;
