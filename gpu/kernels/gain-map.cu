/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A thread for each pixel. Neighbours mostly read the same few nodes, which the cache serves. */

#include "engine/primitives/gain-map.h"
#include "gpu/kernels/pixels.cuh"

GF_DEVICE void
brighten (const GfGainMapOp &op, int x, int y)
{
  GfPixel pixel = load_any (op.input, x, y);
  const int colors = gf_color_count (op.input.channels);
  const float log_luminance = log2f (gf_luminance (pixel, colors));
  const float stops = gf_gain_map_lookup (&op.map, op.x + x, op.y + y, log_luminance);
  float peak = fmaxf (pixel.color[0], 0.0f);

  if (colors > 1)
    peak = fmaxf (peak, fmaxf (pixel.color[1], pixel.color[2]));

  const float gain = gf_roll_off (fast_exp2 (stops), peak * op.inverse_white) * op.scale;

  for (float &color : pixel.color)
    color *= gain;
  store_any (op.target, x, y, pixel);
}

GF_PIXEL_KERNEL (apply_gain_map, GfGainMapOp, brighten)
