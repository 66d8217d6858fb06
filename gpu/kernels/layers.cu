/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A thread for each pixel, which touches only the planes that its result depends on. */

#include "engine/primitives/layers.h"
#include "gpu/kernels/pixels.cuh"

GF_DEVICE float
map_value (const GfPlane &map, int x, int y)
{
  return to_float (*pixel_address<uint16_t> (map, x, y));
}

GF_DEVICE void
cut (const GfCutLayerOp &op, int x, int y)
{
  GfPixel pixel = load_any (op.input, x, y);
  const float map = map_value (op.map, x, y), share = gf_ramp_at (op.ramp, map);

  if (op.bloom > 0.0f)
    {
      const float others = op.input.channels > 2 ? fmaxf (pixel.color[1], pixel.color[2]) : 0.0f;
      const float gain = gf_bloom_gain (fmaxf (pixel.color[0], others), map, op.bloom);

      for (float &color : pixel.color)
        color *= gain;
    }
  pixel.alpha *= share;
  store<float> (without_curves (op.layer), x, y, pixel);
  if (op.weights.pixels)
    *pixel_address<float> (op.weights, x, y) = share;
}

template <typename Sample>
GF_DEVICE void
copy_original (const GfBlendLayerOp &op, int x, int y)
{
  put (op.target, x, y, fetch<Sample> (op.original, x, y));
}

GF_DEVICE GfPixel
blended (const GfBlendLayerOp &op, int x, int y, float share)
{
  if (share == 0.0f)
    return load_any (op.below, x, y);

  GfPixel layer = load<float> (without_curves (op.layer), x, y);

  if (op.weights.pixels)
    layer.alpha = gf_unweighted_alpha (layer.alpha, *pixel_address<float> (op.weights, x, y));
  else if (!gf_has_alpha (op.target.channels))
    layer.alpha = 1.0f;
  return share == 1.0f ? layer : gf_blend_pixel (load_any (op.below, x, y), layer, share);
}

GF_DEVICE void
blend (const GfBlendLayerOp &op, int x, int y)
{
  const float value = map_value (op.map, x, y), share = gf_ramp_at (op.ramp, value);

  if (share == 0.0f && op.target.pixels == op.below.pixels)
    return;
  if (value != 0.0f || !op.original.pixels)
    store_any (op.target, x, y, blended (op, x, y, share));
  else if (op.target.sample == GF_SAMPLE_U8)
    copy_original<uint8_t> (op, x, y);
  else if (op.target.sample == GF_SAMPLE_U16)
    copy_original<uint16_t> (op, x, y);
  else
    copy_original<float> (op, x, y);
}

GF_PIXEL_KERNEL (cut_layer, GfCutLayerOp, cut)
GF_PIXEL_KERNEL (blend_layer, GfBlendLayerOp, blend)
