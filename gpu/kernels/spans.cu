/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The primitives that are written once, as a function that makes a span of a row. */

#include "gpu/kernels/per-pixel-arguments.h"
#include "gpu/kernels/pixels.cuh"

#define DEFINE(name, Op)                                                                           \
  GF_DEVICE void make_##name (const Op##Arguments &arguments, int block_x, int block_y)            \
  {                                                                                                \
    const GfPlaneStack &output = arguments.op.output;                                              \
    const int x = block_x * GF_WARP + (int) threadIdx.x;                                           \
    const int y = block_y * GF_SPAN_ROWS + (int) threadIdx.y;                                      \
                                                                                                   \
    if (x < output.plane.width && y < output.plane.height)                                         \
      gf_##name##_span (&arguments.op, y / output.height, output.first + y % output.height, x,     \
                        x + 1);                                                                    \
  }                                                                                                \
  GF_KERNEL (name, Op##Arguments, GF_WARP *GF_SPAN_ROWS, 1, make_##name)

GF_SPAN_PRIMITIVES (DEFINE)
