/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The stages of GfDiscOp. A warp works along a row, so its loads are contiguous. */

#include "engine/primitives/one-lane.h"
#include "gpu/kernels/per-pixel-arguments.h"
#include "gpu/kernels/pixels.cuh"

#define GF_LANES     1
#define GF_DISC_ROWS GF_DISC_ROW_STEP

#include "engine/primitives/disc-stages.h"

#define DEFINE_STAGE(name, plane, min_blocks, ...)                                                 \
  GF_DEVICE void name (const GfDiscArguments &arguments, int block_x, int y)                       \
  {                                                                                                \
    const int x = (int) (block_x * blockDim.x + threadIdx.x);                                      \
    if (x < arguments.op.plane.width)                                                              \
      GF_DISC_RUN (gf_disc_##name, &arguments.op, x, __VA_ARGS__);                                 \
  }                                                                                                \
  GF_KERNEL (disc_##name, GfDiscArguments, GF_PER_PIXEL_THREADS, min_blocks, name)

DEFINE_STAGE (shrink, nodes, 1, y, false)
DEFINE_STAGE (sum, sums, 2, (y * GF_DISC_ROWS))
DEFINE_STAGE (enlarge, area, 1, y)
