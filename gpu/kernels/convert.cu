/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/primitives/convert.h"
#include "gpu/kernels/pixels.cuh"

GF_DEVICE void
convert_pixel (const GfConvertOp &op, int x, int y)
{
  store_any (op.target, x, y, load_any (op.input, x, y));
}

GF_PIXEL_KERNEL (convert, GfConvertOp, convert_pixel)
