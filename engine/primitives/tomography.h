/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Parallel-beam projection and its inverse. Sinograms and slices are planes of one float channel,
 * and a sinogram has a row for each view. */

#pragma once

#include "engine/primitives/pixel-math.h"

enum
{
  GF_PROJECT_SCRATCH = 16 /* bytes that a back end takes for each pixel that it projects */
};

/* A projection's direction. */
typedef struct
{
  double cos, sin;
} GfView;

/* The centre of pixel (x, y) projects to the fractional bin
 * axis_bin + ((x - axis_x) * cos + (axis_y - y) * sin) / bin_width. */
typedef struct
{
  double axis_x, axis_y, axis_bin, bin_width;
} GfBeam;

/* Views or slices on a device: one-channel float pictures of one size, one below the
 * other in a plane. */
typedef struct
{
  GfPlane plane;
  int height; /* of each picture */
  int first;  /* the index of each view's top row on the detector, or of the first slice */
} GfPlaneStack;

GF_INLINE int
gf_plane_stack_count (const GfPlaneStack *stack)
{
  return stack->plane.height / stack->height;
}

GF_INLINE float *
gf_plane_stack_row (const GfPlaneStack *stack, int picture, int row)
{
  return (float *) (stack->plane.pixels
                    + ((size_t) picture * stack->height + row) * stack->plane.stride);
}

GF_INLINE GfPlane
gf_plane_stack_get (const GfPlaneStack *stack, int picture)
{
  GfPlane plane = stack->plane;

  plane.pixels = (uint8_t *) gf_plane_stack_row (stack, picture, 0);
  plane.height = stack->height;
  return plane;
}

/* One row of every view. */
GF_INLINE GfPlane
gf_plane_stack_sinogram (const GfPlaneStack *views, int row)
{
  GfPlane plane = views->plane;

  plane.pixels = (uint8_t *) gf_plane_stack_row (views, 0, row);
  plane.stride *= views->height;
  plane.height = gf_plane_stack_count (views);
  return plane;
}

/* Joseph's line integrals through one channel of the image's stored numbers, times its alpha and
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
 *                          + edge_weights[j] * input[0] + edge_weights[n - 1 - j] * input[n - 1].
 */
typedef struct
{
  GfPlane input;
  const float *kernel, *edge_weights; /* n of each */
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

/* GfBackProjectOp for many slices at once, each from one row of every view. Bins are a pixel wide.
 */
typedef struct
{
  GfPlaneStack views;
  const GfView *directions;
  GfBeam beam;
  double radius;
  float scale;
  bool accumulate, non_negative;
  GfPlaneStack slices; /* as many as a view has rows */
} GfStackBackProjectOp;

/* A step of gradient descent on Huber's total variation: each voxel gains GF_DIFFUSION_STEP times
 * the divergence of g / max (1, |g| / edge), where g is the gradient by forward differences. Beyond
 * the borders lie copies of the outermost voxels. */
typedef struct
{
  GfPlaneStack source, target; /* of one size, and not the same */
  float edge;                  /* the gradient beyond which the flow grows no more */
  bool across_slices;
} GfDiffuseOp;

/* Under 1/6, so that no voxel passes its neighbours. */
#define GF_DIFFUSION_STEP 0.125f

/* 1 / max (1, |g| / edge), from a voxel and the next along each axis. */
GF_INLINE float
gf_diffusivity (float here, float right, float below, float behind, float per_edge)
{
  const float x = (right - here) * per_edge, y = (below - here) * per_edge;
  const float z = (behind - here) * per_edge, square = x * x + y * y + z * z;

  return 1.0f / sqrtf (square > 1.0f ? square : 1.0f);
}
