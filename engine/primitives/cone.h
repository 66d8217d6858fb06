/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Cone-beam projection and back-projection.
 *
 * Lengths are in voxels, and the detector is scaled to a virtual one through the rotation axis, so
 * that a bin is a voxel wide. Slice k is level with detector row k. Rows are parallel to the
 * slices, so along a vertical column of voxels the bin and the weight are constant and the row is
 * linear. A fan beam is a cone with one row. */

#pragma once

#include "engine/primitives/tomography.h"

typedef struct
{
  float distance;   /* from the source to the axis */
  float axis_bin;   /* the bin that the rotation axis projects to */
  float middle_row; /* the detector row that is level with the source */
  float axis_pixel; /* the rotation axis's x and y in a slice */
} GfCone;

/* Each voxel gets scale * the sum over views of the view where the voxel's ray meets it,
 * interpolated bilinearly. Beyond the first and last bin lie zeros, and beyond the first and last
 * row copies of it. Voxels further than `radius` from the axis become 0. */
typedef struct
{
  GfPlaneStack views;
  const GfView *directions;
  GfCone cone;
  float radius; /* less than the source's distance */
  float scale;
  bool by_distance;  /* weigh each view by the square of the voxel's magnification, as FDK does */
  bool accumulate;   /* add to the slices */
  bool non_negative; /* after adding */
  GfPlaneStack slices;
} GfConeBackProjectOp;

/* Joseph's line integrals: a ray steps along x or y, whichever is nearer to its direction, and
 * interpolates along the other and between slices. Around the slices lie zeros, and above and below
 * them copies of the first and the last. A distance of INFINITY is a parallel beam, whose views
 * have a row for each slice. */
typedef struct
{
  GfPlaneStack slices;
  const GfView *directions;
  GfCone cone;
  float radius; /* voxels further from the axis must be 0; less than the source's distance */
  GfPlaneStack views;
} GfConeProjectOp;

GF_INLINE bool
gf_cone_reaches (const GfConeBackProjectOp *op, int x, int y)
{
  const double across = x - op->cone.axis_pixel, down = y - op->cone.axis_pixel;

  return across * across + down * down <= (double) op->radius * op->radius;
}

/* Where a column of voxels projects on the detector's plane, perhaps beyond its ends. */
typedef struct
{
  float bin;
  float magnification; /* rows for each slice */
} GfDetectorPoint;

GF_INLINE GfDetectorPoint
gf_cone_detector_point (const GfCone *cone, float cosine, float sine, int x, int y)
{
  const float right = (float) x - cone->axis_pixel, up = cone->axis_pixel - (float) y;
  const float magnification = cone->distance / (cone->distance - right * sine + up * cosine);
  const GfDetectorPoint point = { cone->axis_bin + (right * cosine + up * sine) * magnification,
                                  magnification };

  return point;
}

/* The same as interpolation weights for `bin` and the next, which include FDK's distance weight. */
typedef struct
{
  int bin; /* from -1 to the last */
  float weights[2];
  float magnification; /* rows for each slice */
} GfConeTaps;

GF_INLINE GfConeTaps
gf_cone_taps (const GfConeBackProjectOp *op, float cosine, float sine, int x, int y)
{
  const GfDetectorPoint point = gf_cone_detector_point (&op->cone, cosine, sine, x, y);
  const float magnification = point.magnification, bins = (float) op->views.plane.width;
  const float position = point.bin > -1.0f && point.bin < bins ? point.bin : -1.0f;
  const int bin = (int) (position + 1.0f < bins ? position + 1.0f : bins) - 1;
  const float weight = op->by_distance ? magnification * magnification : 1.0f;
  const float upper = weight * (position - (float) bin);
  const GfConeTaps taps = { bin, { weight - upper, upper }, magnification };

  return taps;
}

/* The rays to one bin in all detector rows, which lie in a vertical plane. They cross line i of the
 * slices (a row if by_rows, else a column) at start + i * slope. There, the rays of neighbouring
 * detector rows are spread + i * spread_step slices apart. */
typedef struct
{
  bool by_rows;
  float start, slope;
  float spread, spread_step;
} GfConeRays;

GF_INLINE GfConeRays
gf_cone_rays (const GfCone *cone, GfView direction, int bin)
{
  const double t = bin - (double) cone->axis_bin;
  const double x = cone->axis_pixel + t * direction.cos, y = cone->axis_pixel - t * direction.sin;
  const double fan = t / cone->distance;
  const double dx = fan * direction.cos - direction.sin, dy = -fan * direction.sin - direction.cos;
  const bool by_rows = fabs (dy) >= fabs (dx);
  const double slope = by_rows ? dx / dy : dy / dx;
  const double step = 1.0 / (by_rows ? dy : dx) / cone->distance;
  const double line = by_rows ? y : x, across = by_rows ? x : y;
  const GfConeRays rays = { by_rows, (float) (across - line * slope), (float) slope,
                            (float) (1.0 - line * step), (float) step };

  return rays;
}

/* The length of a step along the ray that ends `height` rows from the middle one. */
GF_INLINE float
gf_cone_step_length (const GfConeRays *rays, float height)
{
  const float rise = height * rays->spread_step;

  return sqrtf (1.0f + rays->slope * rays->slope + rise * rise);
}
