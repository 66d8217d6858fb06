/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The stages of GfDiscOp. A warp works along a row, so its loads are contiguous. */

#include "engine/primitives/disc.h"
#include "engine/primitives/one-lane.h"
#include "gpu/kernels/pixels.cuh"

#define GF_LANES     1
#define GF_DISC_ROWS GF_DISC_ROW_STEP

#include "engine/primitives/disc-stages.h"

#define DEFINE_STAGE(name, min_blocks, ...)                                                        \
  GF_DEVICE void name (const GfDiscOp &op, int x, int y)                                           \
  {                                                                                                \
    GF_DISC_RUN (gf_disc_##name, &op, x, __VA_ARGS__);                                             \
  }                                                                                                \
  GF_PIXEL_KERNEL_OF (1, min_blocks, disc_##name, GfDiscOp, name)

DEFINE_STAGE (shrink, 1, y, false)
DEFINE_STAGE (sum, 2, (y * GF_DISC_ROWS))
DEFINE_STAGE (enlarge, 1, y)
