/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Projecting a volume in a cone beam, and back.
 *
 * Lengths are in voxels, and the detector is taken to stand at the axis, so that a bin is a voxel
 * wide. Slice k is level with detector row k. Its rows are parallel to the slices, so along a
 * column of voxels the bin and the weight are fixed and the row is linear. A fan beam is a cone
 * with one row. */

#pragma once

#include "engine/primitives/tomography.h"

typedef struct
{
  float distance;   /* from the source to the axis */
  float axis_bin;   /* where the axis meets the detector */
  float middle_row; /* level with the source */
  float axis_pixel; /* where the axis meets a slice, along both of its sides */
} GfCone;

/* Each voxel gets scale * the sum over views of the view where the voxel's ray meets it,
 * interpolated bilinearly. Beyond the first and last bin lie zeros, and beyond the first and last
 * row copies of it. Voxels further than `radius` from the axis become 0. */
typedef struct
{
  GfPile views;
  const GfView *directions;
  GfCone cone;
  float radius; /* less than the source's distance */
  float scale;
  bool by_distance;  /* weigh each view by the square of the voxel's magnification, as FDK does */
  bool accumulate;   /* add to the slices */
  bool non_negative; /* after adding */
  GfPile slices;
} GfConeBackProjectOp;

/* Joseph's line integrals: a ray steps along the side of the slices that it is nearer to, and
 * interpolates along the other and between slices. Around the slices lie zeros, and above and below
 * them copies of the first and the last. */
typedef struct
{
  GfPile slices;
  const GfView *directions;
  GfCone cone;
  GfPile views;
} GfConeProjectOp;

GF_INLINE bool
gf_cone_reaches (const GfConeBackProjectOp *op, int x, int y)
{
  const double across = x - op->cone.axis_pixel, down = y - op->cone.axis_pixel;

  return across * across + down * down <= (double) op->radius * op->radius;
}

/* Where the ray through a column of voxels meets the detector, or would if that went on. */
typedef struct
{
  float bin;
  float magnification; /* rows for each slice */
} GfConeLanding;

GF_INLINE GfConeLanding
gf_cone_landing (const GfCone *cone, float cosine, float sine, int x, int y)
{
  const float right = (float) x - cone->axis_pixel, up = cone->axis_pixel - (float) y;
  const float magnification = cone->distance / (cone->distance - right * sine + up * cosine);
  const GfConeLanding landing = { cone->axis_bin + (right * cosine + up * sine) * magnification,
                                  magnification };

  return landing;
}

/* Where a column of voxels lands: between `bin` and the next, which count by their weights. */
typedef struct
{
  int bin; /* from -1 to the last */
  float weights[2];
  float magnification; /* rows for each slice */
} GfConeShadow;

GF_INLINE GfConeShadow
gf_cone_shadow (const GfConeBackProjectOp *op, float cosine, float sine, int x, int y)
{
  const GfConeLanding landing = gf_cone_landing (&op->cone, cosine, sine, x, y);
  const float magnification = landing.magnification, bins = (float) op->views.plane.width;
  const float position = landing.bin > -1.0f && landing.bin < bins ? landing.bin : -1.0f;
  const int bin = (int) (position + 1.0f < bins ? position + 1.0f : bins) - 1;
  const float weight = op->by_distance ? magnification * magnification : 1.0f;
  const float upper = weight * (position - (float) bin);
  const GfConeShadow shadow = { bin, { weight - upper, upper }, magnification };

  return shadow;
}

/* The rays of one bin, which lie in a plane. In line i of the slices, which is a row or a column,
 * they are at start + i * slope, and have spread to (spread + i * spread_step) slices a row. */
typedef struct
{
  bool by_rows;
  float start, slope;
  float spread, spread_step;
  float flat_length; /* from the source to the bin in the middle row, squared */
  float per_line;    /* turns a ray's whole length into that of one step */
} GfConeRays;

GF_INLINE GfConeRays
gf_cone_rays (const GfCone *cone, GfView direction, int bin)
{
  const double t = bin - (double) cone->axis_bin;
  const double x = cone->axis_pixel + t * direction.cos, y = cone->axis_pixel - t * direction.sin;
  const double dx = t * direction.cos - cone->distance * direction.sin;
  const double dy = -t * direction.sin - cone->distance * direction.cos;
  const bool by_rows = fabs (dy) >= fabs (dx);
  const double step = 1.0 / (by_rows ? dy : dx), slope = (by_rows ? dx : dy) * step;
  const double line = by_rows ? y : x, across = by_rows ? x : y;
  const GfConeRays rays = {
    by_rows,      (float) (across - line * slope), (float) slope,      (float) (1.0 - line * step),
    (float) step, (float) (dx * dx + dy * dy),     (float) fabs (step)
  };

  return rays;
}

/* The length of a step along the ray that ends `height` rows from the middle one. */
GF_INLINE float
gf_cone_step_length (const GfConeRays *rays, float height)
{
  return sqrtf (rays->flat_length + height * height) * rays->per_line;
}
