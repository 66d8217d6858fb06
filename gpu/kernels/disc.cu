/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The stages of GfDiscOp. A warp works along a row, so its loads are contiguous. */

#include "engine/primitives/disc.h"
#include "engine/primitives/one-lane.h"
#include "gpu/kernels/pixels.cuh"

#include "engine/primitives/disc-stages.h"

GF_TEMPLATE void
shrink_node (int n_sums, const GfDiscOp *op, int x, int y)
{
  const int spacing = op->spacing;
  const int left = op->x + (x - op->reach) * spacing, top = op->y + (y - op->reach) * spacing;
  GfDiscNode node = {};

  for (int dy = 0; dy < spacing; dy++)
    for (int dx = 0; dx < spacing; dx++)
      gf_disc_gather (n_sums, op, gf_edge_index (left + dx, op->map.width, GF_EDGE_CLAMP),
                      gf_edge_index (top + dy, op->map.height, GF_EDGE_CLAMP), &node);
  gf_disc_set_node (n_sums, op, x, y, &node);
}

/* Sums the discs from (x, y) of op->sums downwards, which share their loads. */
GF_TEMPLATE void
sum_discs (int n_sums, const GfDiscOp *op, int x, int y)
{
  const int rows = GF_DISC_ROW_STEP;
  const ptrdiff_t pitch = (ptrdiff_t) (op->nodes.stride / sizeof (float));
  const float *first = gf_disc_row (&op->nodes, n_sums + 1, op->reach + y, 0) + op->reach + x;
  float sums[rows][GF_DISC_MOST_SUMS] = {}, radii[rows], slopes[rows], largest = 0.0f;

  GF_UNROLLED
  for (int i = 0; i < rows; i++)
    {
      radii[i] = first[(i * (n_sums + 1) + n_sums) * pitch];
      slopes[i] = gf_disc_slope (radii[i]);
      largest = gf_max (radii[i], largest);
    }

  const int rounded = (int) ceilf (largest), reach = rounded < op->reach ? rounded : op->reach;

  for (int dy = -reach; dy < rows + reach && largest > 0.0f; dy++)
    {
      const float *row = first + pitch * dy * (n_sums + 1);
      const int nearest = dy < 0 ? dy : dy < rows ? 0 : dy + 1 - rows;
      const float half_chord =
          sqrtf (fabsf ((largest + 0.5f) * (largest + 0.5f) - (float) (nearest * nearest)));
      const int width = (int) half_chord < reach ? (int) half_chord : reach;
      float middles[rows];

      GF_UNROLLED
      for (int i = 0; i < rows; i++)
        middles[i] = gf_disc_middle (radii[i], slopes[i], dy - i);
      for (int dx = 0; dx <= width; dx++)
        {
          float pairs[GF_DISC_MOST_SUMS];

          GF_UNROLLED
          for (int c = 0; c < n_sums; c++)
            pairs[c] = dx == 0 ? row[c * pitch] : row[c * pitch - dx] + row[c * pitch + dx];
          GF_UNROLLED
          for (int i = 0; i < rows; i++)
            {
              const float weight = gf_disc_weight (middles[i], slopes[i], dx);

              GF_UNROLLED
              for (int c = 0; c < n_sums; c++)
                sums[i][c] = gf_fma (weight, pairs[c], sums[i][c]);
            }
        }
    }
  GF_UNROLLED
  for (int i = 0; i < rows * n_sums; i++)
    gf_disc_row (&op->sums, n_sums, y, i)[x] = sums[i / n_sums][i % n_sums];
}

GF_TEMPLATE void
enlarge_pixel (int n_sums, const GfDiscOp *op, int x, int y)
{
  const GfDiscPlace across = gf_disc_place (op->spacing, op->area.x + x - op->x);
  const GfDiscPlace down = gf_disc_place (op->spacing, op->area.y + y - op->y);
  const float right = across.fraction, below = down.fraction;
  float *pixel = gf_disc_row (&op->layer, 1, op->area.y + y, 0)
                 + (ptrdiff_t) (op->area.x + x) * (n_sums / 2 * 2);
  float sums[GF_DISC_MOST_SUMS];

  GF_UNROLLED
  for (int c = 0; c < n_sums; c++)
    {
      const float *upper = gf_disc_row (&op->sums, n_sums, down.node, c) + across.node;
      const float *lower = gf_disc_row (&op->sums, n_sums, down.node + 1, c) + across.node;

      sums[c] = (1.0f - below) * ((1.0f - right) * upper[0] + right * upper[1])
                + below * ((1.0f - right) * lower[0] + right * lower[1]);
    }
  gf_disc_normalize (n_sums, sums, pixel);
}

#define DEFINE_STAGE(name, min_blocks, stage, row)                                                 \
  GF_DEVICE void name (const GfDiscOp &op, int x, int y) { GF_DISC_RUN (stage, &op, x, row); }     \
  GF_PIXEL_KERNEL_OF (1, min_blocks, disc_##name, GfDiscOp, name)

DEFINE_STAGE (shrink, 1, shrink_node, y)
DEFINE_STAGE (sum, 2, sum_discs, (y * GF_DISC_ROW_STEP))
DEFINE_STAGE (enlarge, 1, enlarge_pixel, y)
