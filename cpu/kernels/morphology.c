/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "cpu/line.h"

enum
{
  TILE_WIDTH = 512,
  TILE_HEIGHT = 64
};

/* Takes in one neighbour of each of `count` pixels. `sign` is -1 to erode. */
GF_TEMPLATE void
widen (int channels, float *restrict to, const float *restrict from, int count, float sign)
{
  if (!gf_has_alpha (channels))
    for (int i = 0; i < count * channels; i++)
      to[i] = sign * from[i] > sign * to[i] ? from[i] : to[i];
  else
    for (int i = 0; i < count * channels; i += channels)
      {
        const bool both_show = (from[i + channels - 1] > 0.0f) & (to[i + channels - 1] > 0.0f);

        for (int c = i; c < i + channels - 1; c++)
          to[c] = (both_show & (sign * from[c] > sign * to[c])) ? from[c] : to[c];
      }
}

static void
dilate_tile (const GfRect *tile, G_GNUC_UNUSED gpointer scratch, gconstpointer data)
{
  const GfDilateOp *op = data;
  const GfPlane *input = &op->input;

  for (int y = tile->y; y < tile->y + tile->height; y++)
    {
      memcpy (gf_plane_pixel (&op->target, tile->x, y), gf_plane_pixel (input, tile->x, y),
              tile->width * gf_plane_pixel_size (input));
      for (int d = -op->radius; d <= op->radius; d++)
        {
          const int x = tile->x + (op->vertical ? 0 : d), row = y + (op->vertical ? d : 0);
          const int skipped = MAX (-x, 0), count = MIN (tile->width, input->width - x) - skipped;

          if (d != 0 && count > 0 && row >= 0 && row < input->height)
            GF_FOR_CHANNELS (input->channels, widen,
                             (float *) gf_plane_pixel (&op->target, tile->x + skipped, y),
                             (const float *) gf_plane_pixel (input, x + skipped, row), count,
                             op->erodes ? -1.0f : 1.0f);
        }
    }
}

void
GF_PER_PATH (gf_cpu_dilate) (GfDevice *device, const GfDilateOp *op)
{
  gf_tile_plane (device, &op->target, dilate_tile, op, TILE_WIDTH, TILE_HEIGHT, 0);
}
