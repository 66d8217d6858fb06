/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The end of a bilateral pass, exact or approximate. */

#pragma once

#include "gpu/kernels/bilateral-arguments.h"
#include "gpu/kernels/pixels.cuh"

/* The usual case (no curve, mix or dither) in straight-line code: with a small window,
 * storing is a third of the work. Returns false if the planes are of another format. */
template <typename Sample, int CHANNELS, int ROWS, int COLORS>
GF_DEVICE bool
finish_plain (const GfBilateralOp &op, int x, int top, const float (&changes)[ROWS][COLORS])
{
  constexpr GfSample sample = sample_type<Sample>;
  const GfPlane input = without_curves (with_channels<CHANNELS> (op.input));
  const GfPlane target =
      without_dither (without_curves (with_channels<CHANNELS> (op.output.target)));
  Stored<Sample> stored[ROWS];

  if (op.input.channels != CHANNELS || op.output.target.dithered || input.sample != sample
      || target.sample != sample)
    return false;
#pragma unroll
  for (int i = 0; i < ROWS; i++)
    stored[i] = fetch<Sample> (input, op.x + x, op.y + min (top + i, target.height - 1));
#pragma unroll
  for (int i = 0; i < ROWS && top + i < target.height; i++)
    {
      GfPixel pixel = decode (input, stored[i]);

      for (int c = 0; c < COLORS; c++)
        pixel.color[c] += changes[i][c];
      store<Sample> (target, x, top + i, pixel);
    }
  return true;
}

/* Adds a thread's column of changes to its pixels, from (x, top) down. The sample types in Usual
 * get code of their own. Other formats share one rolled loop, which reads the changes from shared
 * memory, and so overwrites the block's tile. */
template <typename... Usual, int ROWS, int COLORS>
GF_DEVICE void
finish_bilateral (const GfBilateralOp &op, int x, int top, const float (&changes)[ROWS][COLORS])
{
  const GfOutput &output = op.output;
  const bool mixes = output.amount != 1.0f || output.affect != GF_AFFECT_ALL;
  const int n_threads = (int) (blockDim.x * blockDim.y);
  float *kept = shared_memory<float> () + threadIdx.y * blockDim.x + threadIdx.x;

  __syncthreads ();
  if (x >= output.target.width)
    return;
  if (!op.input.curves && !output.target.curves && !mixes
      && ((finish_plain<Usual, COLORS> (op, x, top, changes)
           || (sizeof...(Usual) > 1 && COLORS == 3 && finish_plain<Usual, 4> (op, x, top, changes)))
          || ...))
    return;
#pragma unroll
  for (int i = 0; i < ROWS * COLORS; i++)
    kept[(unsigned) (i * n_threads)] = changes[i / COLORS][i % COLORS];
#pragma unroll 1
  for (int y = top; y < min (top + ROWS, output.target.height); y++)
    {
      GfPixel pixel = load_any (op.input, op.x + x, op.y + y);

#pragma unroll
      for (int c = 0; c < COLORS; c++, kept += n_threads)
        pixel.color[c] += *kept;
      if (mixes)
        pixel = gf_bilateral_mix (pixel, load_any (output.original, x, y), COLORS, output.affect,
                                  output.amount);
      store_any (output.target, x, y, pixel);
    }
}
