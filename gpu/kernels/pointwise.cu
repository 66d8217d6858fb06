/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/primitives/pointwise.h"
#include "gpu/kernels/pixels.cuh"

GF_DEVICE GfPixel
load_operand (const GfOperand &operand, int x, int y)
{
  GfPixel pixel = { { 1.0f, 1.0f, 1.0f }, 1.0f };

  if (operand.plane.pixels)
    pixel = load_any (operand.plane, x, y);
  for (float &color : pixel.color)
    color *= operand.factor;
  return pixel;
}

GF_DEVICE void
compute (const GfPointwiseOp &op, int x, int y)
{
  GfPixel result = load_operand (op.a, x, y);
  const GfPixel b = load_operand (op.b, x, y), c = load_operand (op.c, x, y);

  for (int i = 0; i < 3; i++)
    result.color[i] = gf_pointwise (op.kind, result.color[i], b.color[i], c.color[i]);
  if (op.clamps)
    {
      const GfPixel least = load_operand (op.least, x, y), most = load_operand (op.most, x, y);

      for (int i = 0; i < 3; i++)
        result.color[i] = fminf (fmaxf (result.color[i], least.color[i]), most.color[i]);
    }
  store_any (op.target, x, y, result);
}

GF_PIXEL_KERNEL (pointwise, GfPointwiseOp, compute)
