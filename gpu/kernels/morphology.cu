/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A thread for each pixel. Windows are short, so the caches serve their overlap. */

#include "gpu/kernels/per-pixel-arguments.h"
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
dilate_row (const GfDilateArguments &arguments, int block_x, int y)
{
  const GfDilateOp &op = arguments.op;
  const int x = (int) (block_x * blockDim.x + threadIdx.x);

  if (x < op.target.width)
    for_channel_count (op.target.channels, [&] (auto channels) {
      dilate_pixel<decltype (channels)::value> (op, x, y);
    });
}

GF_KERNEL (dilate, GfDilateArguments, GF_PER_PIXEL_THREADS, 1, dilate_row)
