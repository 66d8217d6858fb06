/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Edge-preserving means: exact, and approximated through a grid of cells. */

#pragma once

#include "engine/primitives/plane.h"

enum
{
  GF_MAX_BILATERAL_RADIUS = 300,
  GF_CELL_POINTS = 16,
  GF_MAX_PIXEL_CELL = 8 /* side of the largest cell that is clustered from pixels */
};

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

  /* The same as x, radius and spatial_scale, across a volume's pages. For the exact filter only. */
  int z, z_radius;
  float z_scale;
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
  float variance; /* of its cluster's colours, summed over the channels */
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

/* Scale factors that make colour differences and distances in pixels comparable when clustering. */
typedef struct
{
  float color, position;
  int n_clusters; /* the most in a cell */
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
