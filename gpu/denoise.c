/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "gpu/gpu.h"
#include "gpu/kernels/denoise-arguments.h"

#include "engine/primitives/one-lane.h"
#include "engine/primitives/shrink-block.h"

G_STATIC_ASSERT (sizeof (GfShrinkRows) <= GF_BASIC_SHARED_MEMORY);
G_STATIC_ASSERT (sizeof (GfSearchTile[3]) <= GF_BASIC_SHARED_MEMORY);

void
gf_gpu_shrink (GfDevice *device, const GfShrinkOp *op)
{
  const GfPlane *target = op->target.planes;
  const int tiles_down = gf_divide_up (target->height, GF_SHRINK_HEIGHT);
  GfShrinkArguments arguments = { *op, gf_divide_up (target->width, GF_SHRINK_WIDTH) };

  gf_gpu_launch (
      (GfGpu *) device,
      &(GfLaunch){ .module = GF_MODULE_DENOISE,
                   .kernel = op->pilot.count > 0 ? "shrink_by_pilot" : "shrink_by_neighbors",
                   .blocks = { arguments.blocks_across, tiles_down * op->target.count },
                   .threads = { GF_SHRINK_LANES },
                   .shared_memory = sizeof (GfShrinkRows),
                   .instructions = 1200.0 * (GF_SHRINK_HEIGHT + GF_DCT_SIZE),
                   .arguments = &arguments });
}

void
gf_gpu_average_similar (GfDevice *device, const GfAverageSimilarOp *op)
{
  const GfPlane *target = op->target.planes;
  const int count = op->target.count;
  GfAverageSimilarArguments arguments = { *op, gf_divide_up (target->width, GF_SEARCH_TILE) };

  gf_gpu_launch ((GfGpu *) device,
                 &(GfLaunch){ .module = GF_MODULE_DENOISE,
                              .kernel = count == 1 ? "average_gray" : "average_color",
                              .blocks = { arguments.blocks_across,
                                          gf_divide_up (target->height, GF_SEARCH_TILE) },
                              .threads = { GF_SEARCH_THREADS },
                              .shared_memory = count * (int) sizeof (GfSearchTile),
                              .instructions = 3000 + 6000.0 * count,
                              .arguments = &arguments });
}
