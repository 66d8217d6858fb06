/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The arithmetic of GfDiscOp's stages, for both back ends. Include cpu/vector.h or one-lane.h
 * first. */

#pragma once

#include <float.h>

#include "engine/primitives/dct.h"
#include "engine/primitives/disc.h"

/* Scales the shrunk values, so that the sum of a disc of the largest floats is finite. */
#define GF_DISC_HEADROOM 0x1p-12f

/* Calls a stage with op->n_sums as a constant. That is odd if there are weights. */
#define GF_DISC_RUN(stage, op, ...)                                                                \
  ((op)->n_sums == 2   ? stage (2, op, __VA_ARGS__)                                                \
   : (op)->n_sums == 3 ? stage (3, op, __VA_ARGS__)                                                \
   : (op)->n_sums == 4 ? stage (4, op, __VA_ARGS__)                                                \
                       : stage (5, op, __VA_ARGS__))

GF_TEMPLATE float *
gf_disc_row (const GfPlane *plane, int n_channels, int y, int channel)
{
  return (float *) (plane->pixels + (size_t) (y * n_channels + channel) * plane->stride);
}

/* What a node gathers from its pixels. */
typedef struct
{
  float sums[GF_DISC_MOST_SUMS], showing, showing_map;
} GfDiscNode;

GF_TEMPLATE void
gf_disc_gather (int n_sums, const GfDiscOp *op, int column, int row, GfDiscNode *node)
{
  const int channels = n_sums / 2 * 2;
  const float tap = GF_DISC_HEADROOM / (float) (op->spacing * op->spacing);
  const GfRamp cover = { op->ramp.high, 2 * op->ramp.high };
  const float *pixel = gf_disc_row (&op->layer, 1, row, 0) + (ptrdiff_t) column * channels;
  const float map =
      (float) ((const uint16_t *) (op->map.pixels + row * op->map.stride))[column] * (1.0f / 65535);
  const float shown = gf_ramp_at (op->ramp, map) * (1.0f - gf_ramp_at (cover, map));

  for (int c = 0; c < channels; c++)
    node->sums[c] += tap * pixel[channels - 1] * (c < channels - 1 ? pixel[c] : 1.0f);
  if (n_sums > channels)
    node->sums[channels] += tap * gf_disc_row (&op->weights, 1, row, 0)[column];
  node->showing += shown;
  node->showing_map += shown * map;
}

/* Sets (x, y) of op->nodes. */
GF_TEMPLATE void
gf_disc_set_node (int n_sums, const GfDiscOp *op, int x, int y, const GfDiscNode *node)
{
  for (int c = 0; c < n_sums; c++)
    gf_disc_row (&op->nodes, n_sums + 1, y, c)[x] = node->sums[c];

  const float radius = op->radius * node->showing_map / node->showing;

  gf_disc_row (&op->nodes, n_sums + 1, y, n_sums)[x] =
      node->showing > 0.0f
          ? (radius > op->least_radius ? radius : op->least_radius) / (float) op->spacing
          : -1.0f;
}

/* A node at distance d weighs ½ + (r² − d²) / 2r, kept between 0 and 1: a disc of area π r² with a
 * rim one node wide. The three functions are the parts that depend on r, on dy and on dx. */
GF_TEMPLATE GfFloats
gf_disc_slope (GfFloats radius)
{
  return -0.5f / gf_max (radius, gf_splat (1e-3f));
}

GF_TEMPLATE GfFloats
gf_disc_middle (GfFloats radius, GfFloats slope, int dy)
{
  return gf_fma (slope, gf_splat ((float) (dy * dy)), 0.5f + 0.5f * radius);
}

GF_TEMPLATE GfFloats
gf_disc_weight (GfFloats middle, GfFloats slope, int dx)
{
  return gf_saturate (gf_fma (slope, gf_splat ((float) (dx * dx)), middle));
}

/* The node of op->sums at or before a pixel, and how far the pixel lies towards the next. */
typedef struct
{
  int node;
  float fraction;
} GfDiscPlace;

/* `offset` is the pixel's, from the corner of the first node. */
GF_TEMPLATE GfDiscPlace
gf_disc_place (int spacing, int offset)
{
  const int half_pixels = 2 * offset + 1 - spacing, step = 2 * spacing;
  const GfDiscPlace place = { half_pixels / step, (float) (half_pixels % step) / (float) step };

  return place;
}

/* Makes a pixel of the layer, with straight colour, from its interpolated sums. */
GF_TEMPLATE void
gf_disc_normalize (int n_sums, const float *sums, float *pixel)
{
  const int channels = n_sums / 2 * 2;
  const float alpha = sums[channels - 1], weight = sums[n_sums - 1];
  const float inverse = alpha > GF_LEAST_ALPHA ? 1.0f / alpha : 0.0f;

  for (int c = 0; c < channels - 1; c++)
    {
      const float color = sums[c] * inverse;

      pixel[c] = fabsf (color) < FLT_MAX ? color : copysignf (FLT_MAX, color);
    }
  pixel[channels - 1] = weight <= GF_LEAST_ALPHA ? 0.0f : alpha == weight ? 1.0f : alpha / weight;
}
