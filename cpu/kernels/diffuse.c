/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "cpu/kernels.h"
#include "cpu/tile-loop.h"

enum
{
  TILE_HEIGHT = 32
};

/* A row of a slice, and the diffusivity from each of its voxels to the next. */
typedef struct
{
  const float *values;
  float *weights;
} Row;

/* Clamped to the borders; `step` leads to another slice only if the op goes across them. */
static const float *
row_at (const GfDiffuseOp *op, int slice, int step, int y)
{
  const GfPlaneStack *source = &op->source;

  slice = CLAMP (slice + step * op->across_slices, 0, gf_plane_stack_count (source) - 1);
  return gf_plane_stack_row (source, slice, CLAMP (y, 0, source->height - 1));
}

static Row
weigh_row (const GfDiffuseOp *op, int slice, int step, int y, float *restrict weights)
{
  const float *row = row_at (op, slice, step, y), *below = row_at (op, slice, step, y + 1);
  const float *behind = row_at (op, slice, step + 1, y), per_edge = 1.0f / op->edge;
  const int last = op->source.plane.width - 1;

  for (int x = 0; x < last; x++)
    weights[x] = gf_diffusivity (row[x], row[x + 1], below[x], behind[x], per_edge);
  weights[last] = gf_diffusivity (row[last], row[last], below[last], behind[last], per_edge);
  return (Row){ row, weights };
}

/* A tile is whole rows, counted through the slices. */
static void
diffuse_tile (const GfRect *tile, gpointer scratch, gconstpointer data)
{
  const GfDiffuseOp *op = data;
  const gsize width = tile->width;
  const int height = op->source.height;
  float *weights = scratch;
  Row above = weigh_row (op, tile->y / height, 0, tile->y % height - 1, weights);

  for (int i = 0; i < tile->height; i++)
    {
      const int slice = (tile->y + i) / height, y = (tile->y + i) % height;
      const Row row = weigh_row (op, slice, 0, y, weights + (i + 1) % 2 * width);
      const Row before =
          op->across_slices ? weigh_row (op, slice, -1, y, weights + 2 * width) : row;
      const float *below = row_at (op, slice, 0, y + 1), *behind = row_at (op, slice, 1, y);
      const float *here = row.values;
      float *restrict flow = gf_plane_stack_row (&op->target, slice, y);

      if (y == 0)
        above = row;
      for (gsize x = 0; x < width; x++)
        flow[x] = row.weights[x] * ((below[x] - here[x]) + (behind[x] - here[x]))
                  + above.weights[x] * (above.values[x] - here[x])
                  + before.weights[x] * (before.values[x] - here[x]);
      for (gsize x = 1; x < width; x++)
        flow[x] += row.weights[x - 1] * (here[x - 1] - here[x]);
      for (gsize x = 0; x + 1 < width; x++)
        flow[x] += row.weights[x] * (here[x + 1] - here[x]);
      for (gsize x = 0; x < width; x++)
        flow[x] = here[x] + GF_DIFFUSION_STEP * flow[x];
      above = row;
    }
}

void
GF_PER_PATH (gf_cpu_diffuse) (GfDevice *device, const GfDiffuseOp *op)
{
  const int width = op->target.plane.width;

  gf_tile_plane (device, &op->target.plane, diffuse_tile, op, width, TILE_HEIGHT,
                 3 * sizeof (float) * width);
}
