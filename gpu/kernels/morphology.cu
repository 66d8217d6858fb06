/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A thread for each pixel. Windows are short, so the caches serve their overlap. */

#include "engine/primitives/morphology.h"
#include "gpu/kernels/pixels.cuh"

template <int CHANNELS>
GF_DEVICE void
dilate_pixel (const GfDilateOp &op, int x, int y)
{
  const GfPlane input = with_channels<CHANNELS> (op.input);
  const int middle = op.vertical ? y : x;
  const int last = min (middle + op.radius, (op.vertical ? input.height : input.width) - 1);
  Stored<float> result = fetch<float> (input, x, y);

#pragma unroll 4
  for (int i = max (middle - op.radius, 0); i <= last; i++)
    {
      const Stored<float> other = fetch<float> (input, op.vertical ? x : i, op.vertical ? i : y);

      if (!gf_has_alpha (CHANNELS) || (other.samples[3] > 0.0f && result.samples[3] > 0.0f))
        for (int c = 0; c < 3; c++)
          result.samples[c] = op.erodes ? fminf (result.samples[c], other.samples[c])
                                        : fmaxf (result.samples[c], other.samples[c]);
    }
  put (with_channels<CHANNELS> (op.target), x, y, result);
}

GF_DEVICE void
dilate_any (const GfDilateOp &op, int x, int y)
{
  for_channel_count (op.target.channels,
                     [&] (auto channels) { dilate_pixel<decltype (channels)::value> (op, x, y); });
}

GF_PIXEL_KERNEL (dilate, GfDilateOp, dilate_any)
