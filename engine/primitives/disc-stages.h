/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The stages of GfDiscOp, for both back ends. Include cpu/vector.h or one-lane.h first, and define
 * GF_LANES and GF_DISC_ROWS: the nodes beside and beneath one another that are summed at once. */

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

/* Makes the node at (x, y) of op->nodes. `inside` promises that its columns are the layer's. */
GF_TEMPLATE void
gf_disc_shrink (int n_sums, const GfDiscOp *op, int x, int y, bool inside)
{
  const int spacing = op->spacing, channels = n_sums / 2 * 2;
  const int left = op->x + (x - op->reach) * spacing, top = op->y + (y - op->reach) * spacing;
  const float tap = GF_DISC_HEADROOM / (float) (spacing * spacing);
  const GfRamp cover = { op->ramp.high, 2 * op->ramp.high };
  float sums[GF_DISC_MOST_SUMS] = {}, showing = 0.0f, showing_map = 0.0f;

  for (int dy = 0; dy < spacing; dy++)
    for (int dx = 0; dx < spacing; dx++)
      {
        const int column =
            inside ? left + dx : gf_edge_index (left + dx, op->map.width, GF_EDGE_CLAMP);
        const int row = gf_edge_index (top + dy, op->map.height, GF_EDGE_CLAMP);
        const float *pixel = gf_disc_row (&op->layer, 1, row, 0) + (ptrdiff_t) column * channels;
        const float map =
            (float) ((const uint16_t *) (op->map.pixels + row * op->map.stride))[column]
            * (1.0f / 65535);
        const float shown = gf_ramp_at (op->ramp, map) * (1.0f - gf_ramp_at (cover, map));

        for (int c = 0; c < channels; c++)
          sums[c] += tap * pixel[channels - 1] * (c < channels - 1 ? pixel[c] : 1.0f);
        if (n_sums > channels)
          sums[channels] += tap * gf_disc_row (&op->weights, 1, row, 0)[column];
        showing += shown;
        showing_map += shown * map;
      }
  for (int c = 0; c < n_sums; c++)
    gf_disc_row (&op->nodes, n_sums + 1, y, c)[x] = sums[c];

  const float radius = op->radius * showing_map / showing;

  gf_disc_row (&op->nodes, n_sums + 1, y, n_sums)[x] =
      showing > 0.0f ? (radius > op->least_radius ? radius : op->least_radius) / (float) spacing
                     : -1.0f;
}

/* Sums the discs from (x, y) of op->sums. A node at distance d weighs ½ + (r² − d²) / 2r, kept
 * between 0 and 1: a disc of area π r² with a rim one node wide. Running sums would lose dark
 * pixels beside a bright light, and would round differently wherever a strip starts. */
GF_TEMPLATE void
gf_disc_sum (int n_sums, const GfDiscOp *op, int x, int y)
{
  const ptrdiff_t pitch = (ptrdiff_t) (op->nodes.stride / sizeof (float));
  const float *first = gf_disc_row (&op->nodes, n_sums + 1, op->reach + y, 0) + op->reach + x;
  GfFloats sums[GF_DISC_ROWS][GF_DISC_MOST_SUMS] = {}, radii[GF_DISC_ROWS], slopes[GF_DISC_ROWS];
  float largest = 0.0f;

  GF_UNROLLED
  for (int i = 0; i < GF_DISC_ROWS; i++)
    {
      const float *row = first + (i * (n_sums + 1) + n_sums) * pitch;

      radii[i] = gf_load (row);
      slopes[i] = -0.5f / gf_max (radii[i], gf_splat (1e-3f));
      for (int lane = 0; lane < GF_LANES; lane++)
        largest = row[lane] > largest ? row[lane] : largest;
    }

  const int rounded = (int) ceilf (largest), reach = rounded < op->reach ? rounded : op->reach;

  for (int dy = -reach; dy < GF_DISC_ROWS + reach && largest > 0.0f; dy++)
    {
      const float *row = first + pitch * dy * (n_sums + 1);
      const int nearest = dy < 0 ? dy : dy < GF_DISC_ROWS ? 0 : dy + 1 - GF_DISC_ROWS;
      const float half_chord =
          sqrtf (fabsf ((largest + 0.5f) * (largest + 0.5f) - (float) (nearest * nearest)));
      const int width = (int) half_chord < reach ? (int) half_chord : reach;
      GfFloats middles[GF_DISC_ROWS];

      GF_UNROLLED
      for (int i = 0; i < GF_DISC_ROWS; i++)
        middles[i] =
            gf_fma (slopes[i], gf_splat ((float) ((dy - i) * (dy - i))), 0.5f + 0.5f * radii[i]);
      for (int dx = 0; dx <= width; dx++)
        {
          GfFloats pairs[GF_DISC_MOST_SUMS];

          GF_UNROLLED
          for (int c = 0; c < n_sums; c++)
            pairs[c] = dx == 0 ? gf_load (row + c * pitch)
                               : gf_load (row + c * pitch - dx) + gf_load (row + c * pitch + dx);
          GF_UNROLLED
          for (int i = 0; i < GF_DISC_ROWS; i++)
            {
              const GfFloats weight =
                  gf_saturate (gf_fma (slopes[i], gf_splat ((float) (dx * dx)), middles[i]));

              GF_UNROLLED
              for (int c = 0; c < n_sums; c++)
                sums[i][c] = gf_fma (weight, pairs[c], sums[i][c]);
            }
        }
    }
  GF_UNROLLED
  for (int i = 0; i < GF_DISC_ROWS * n_sums; i++)
    gf_store (gf_disc_row (&op->sums, n_sums, y, i) + x, sums[i / n_sums][i % n_sums]);
}

/* Makes the pixel at (x, y) of op->area, with straight colour. */
GF_TEMPLATE void
gf_disc_enlarge (int n_sums, const GfDiscOp *op, int x, int y)
{
  /* In half pixels, from the first node's middle. */
  const int step = 2 * op->spacing, channels = n_sums / 2 * 2;
  const int across = 2 * (op->area.x + x - op->x) + 1 - op->spacing;
  const int down = 2 * (op->area.y + y - op->y) + 1 - op->spacing;
  const int column = op->spacing == 1 ? op->area.x + x - op->x : across / step;
  const float right = (float) (across - column * step) / (float) step;
  const float below = (float) (down % step) / (float) step;
  float *pixel =
      gf_disc_row (&op->layer, 1, op->area.y + y, 0) + (ptrdiff_t) (op->area.x + x) * channels;
  float sums[GF_DISC_MOST_SUMS];

  GF_UNROLLED
  for (int c = 0; c < n_sums; c++)
    {
      const float *upper = gf_disc_row (&op->sums, n_sums, down / step, c) + column;
      const float *lower = gf_disc_row (&op->sums, n_sums, down / step + 1, c) + column;

      sums[c] = (1.0f - below) * ((1.0f - right) * upper[0] + right * upper[1])
                + below * ((1.0f - right) * lower[0] + right * lower[1]);
    }

  const float alpha = sums[channels - 1], weight = sums[n_sums - 1];
  const float inverse = alpha > GF_LEAST_ALPHA ? 1.0f / alpha : 0.0f;

  for (int c = 0; c < channels - 1; c++)
    {
      const float color = sums[c] * inverse;

      pixel[c] = fabsf (color) < FLT_MAX ? color : copysignf (FLT_MAX, color);
    }
  pixel[channels - 1] = weight <= GF_LEAST_ALPHA ? 0.0f : alpha == weight ? 1.0f : alpha / weight;
}
