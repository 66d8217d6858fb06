/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/primitives/split-bands.h"
#include "gpu/kernels/pixels.cuh"

GF_DEVICE void
split (const GfSplitBandsOp &op, int x, int y)
{
  GfPixel rest = load_any (without_curves (op.source), x, y);

#pragma unroll
  for (int i = 0; i < GF_MAX_BANDS; i++)
    if (i < op.n_bands)
      {
        GfPixel band = load<float> (without_curves (op.blurs[i]), x, y);

        for (int c = 0; c < 3; c++)
          band.color[c] = gf_split_band (&rest.color[c], band.color[c], op.source.sample, op.half);
        band.alpha = 1.0f;
        store_any (without_curves (op.bands[i]), x, y, band);
      }
  store_any (without_curves (op.base), x, y, rest);
}

GF_PIXEL_KERNEL (split_bands, GfSplitBandsOp, split)
