/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The primitives that are written once, as a function that makes a span of a row. */

#include "engine/primitives/list.h"
#include "gpu/kernels/pixels.cuh"

#define DEFINE(name, Op)                                                                           \
  GF_DEVICE void make_##name (const Op &op, int x, int y)                                          \
  {                                                                                                \
    gf_##name##_span (&op, y / op.output.height, op.output.first + y % op.output.height, x,        \
                      x + 1);                                                                      \
  }                                                                                                \
  GF_PIXEL_KERNEL_OF (GF_SPAN_ROWS, 1, name, Op, make_##name)

GF_SPAN_PRIMITIVES (DEFINE)
