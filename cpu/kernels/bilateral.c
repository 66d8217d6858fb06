/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The exact bilateral. A tile keeps its pixels' sums while the rows of their windows pass by one at
 * a time, so the scratch does not grow with the window's area. */

#include "cpu/kernels/bilateral-sums.h"

enum
{
  TAPS_PER_TILE = 1 << 24
};

typedef struct
{
  GfSums sums[GF_SUMS_HEIGHT];
  float rest[]; /* a row of taps, and the spatial exponents */
} Scratch;

/* One row of the window. */
typedef struct
{
  GfLine colors;
  const float *alpha;     /* NULL if all are 1 */
  const float *exponents; /* of the distance along x */
  int count;
  float weight; /* of the distance along y and z */
  float range_factor;
} Taps;

GF_TEMPLATE void
add_taps_as (int colors, bool has_alpha, const Taps *taps, GfSums *sums, int first, int width)
{
  const GfFloats range_factor = gf_splat (taps->range_factor);

  for (int x = 0; x < width; x += GF_LANES)
    {
      GfFloats center[3], change[3] = { 0 }, total = { 0 };

      for (int c = 0; c < colors; c++)
        center[c] = gf_load (sums->center[first + c] + x);
      for (int i = 0; i < taps->count; i++)
        {
          GfFloats difference[3];

          for (int c = 0; c < colors; c++)
            difference[c] = gf_load (gf_line_channel (taps->colors, first + c) + x + i) - center[c];

          const GfFloats squared = gf_squared_length (difference, colors);
          GfFloats weight = gf_exp2 (gf_fma (squared, range_factor, gf_splat (taps->exponents[i])));

          if (has_alpha)
            weight *= gf_load (taps->alpha + x + i);
          total += weight;
          for (int c = 0; c < colors; c++)
            change[c] = gf_fma (weight, difference[c], change[c]);
        }
      gf_sums_add (sums, first, colors, x, change, total, taps->weight);
    }
}

static void
add_taps (const GfBilateralOp *op, const Taps *taps, GfSums *sums, int width)
{
  const int colors = gf_color_count (op->input.channels);

  if (colors == 1 || op->per_channel)
    for (int c = 0; c < colors; c++)
      taps->alpha ? add_taps_as (1, true, taps, sums, c, width)
                  : add_taps_as (1, false, taps, sums, c, width);
  else if (taps->alpha)
    add_taps_as (3, true, taps, sums, 0, width);
  else
    add_taps_as (3, false, taps, sums, 0, width);
}

/* Loads the taps from (x, y) rightwards, with their alpha: 0 outside for GF_EDGE_IGNORE. */
static void
load_taps (const GfBilateralOp *op, Taps *taps, int x, int y)
{
  const GfPlane *input = &op->input;
  const int colors = gf_color_count (input->channels), length = taps->colors.length;
  float *alpha = gf_line_channel (taps->colors, colors);

  gf_line_load (taps->colors, input, x, y, op->edge);
  gf_sums_prepare (taps->colors, input->channels);
  taps->alpha = alpha;
  if (gf_has_alpha (input->channels))
    return;
  if (op->edge == GF_EDGE_IGNORE && (x < 0 || x + length > input->width))
    for (int i = 0; i < length; i++)
      alpha[i] = x + i >= 0 && x + i < input->width;
  else
    taps->alpha = NULL;
}

static void
sum_windows (const GfBilateralOp *op, const GfRect *area, float page_weight, Scratch *scratch)
{
  const int radius = op->radius, length = area->width + 2 * radius;
  const int pitch = gf_round_up (length, GF_LANES) + GF_LANES;
  const float spatial_factor = -op->spatial_scale * op->spatial_scale;
  const float range_scale = op->range_scale / GF_SUMS_SCALE;
  float *exponents = scratch->rest + (ptrdiff_t) 4 * pitch;
  Taps taps = { .colors = { scratch->rest, pitch, length },
                .exponents = exponents,
                .count = 2 * radius + 1,
                .range_factor = -range_scale * range_scale };

  for (int d = -radius; d <= radius; d++)
    exponents[d + radius] = spatial_factor * (float) (d * d);
  for (int y = -radius; y < area->height + radius; y++)
    {
      if (gf_edge_index (area->y + y, op->input.height, op->edge) < 0)
        continue;
      load_taps (op, &taps, area->x - radius, area->y + y);
      for (int row = MAX (y - radius, 0); row < MIN (y + radius + 1, area->height); row++)
        {
          taps.weight = page_weight * exp2f (exponents[y - row + radius]);
          add_taps (op, &taps, &scratch->sums[row], area->width);
        }
    }
}

static void
filter_tile (const GfRect *place, gpointer memory, gconstpointer data)
{
  const GfBilateralOp *whole = data;
  const int height = whole->output.target.height, page = place->y / height, z = whole->z + page;
  const GfRect tile = { place->x, place->y % height, place->width, place->height };
  const GfRect area = { whole->x + tile.x, whole->y + tile.y, tile.width, tile.height };
  GfBilateralOp center = *whole, taps = *whole;
  Scratch *scratch = memory;

  center.input = gf_plane_page (whole->input, z);
  center.output = gf_output_page (whole->output, page);
  gf_sums_start (scratch->sums, &center, &tile, 0.0f);
  for (int dz = -whole->z_radius; dz <= whole->z_radius && whole->radius > 0; dz++)
    {
      const int from = gf_edge_index (z + dz, gf_plane_depth (&whole->input), whole->edge);
      const float distance = (float) dz * whole->z_scale;

      if (from < 0)
        continue;
      taps.input = gf_plane_page (whole->input, from);
      sum_windows (&taps, &area, exp2f (-distance * distance), scratch);
    }
  gf_sums_finish (scratch->sums, &center, &tile);
}

void
GF_PER_PATH (gf_cpu_bilateral) (GfDevice *device, const GfBilateralOp *op)
{
  const int side = 2 * op->radius + 1;
  const int pixels_per_tile = TAPS_PER_TILE / (side * side) / (2 * op->z_radius + 1);
  GfTileLoop loop = {
    .func = filter_tile,
    .data = op,
    .width = op->output.target.width,
    .height = op->output.target.height,
    .tile_width = MIN (gf_round_up (pixels_per_tile + 1, GF_LANES), GF_SUMS_WIDTH),
    .tile_height = CLAMP (pixels_per_tile / GF_SUMS_WIDTH, 1, GF_SUMS_HEIGHT),
    .scratch_size = sizeof (Scratch) + sizeof (float) * 5 * (GF_SUMS_WIDTH + side + 2 * GF_LANES),
    .depth = op->output.target.depth,
  };

  gf_tile_loop_spread (device, &loop, 4);
  gf_tile_loop_run (device, &loop);
}
