/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Launching the primitives that are one simple kernel, with a thread for each pixel. */

#include "gpu/gpu.h"
#include "gpu/kernels/per-pixel-arguments.h"

#define DEFINE_SPAN(name, Op)                                                                      \
  void gf_gpu_##name (GfDevice *device, const Op *op)                                              \
  {                                                                                                \
    Op##Arguments arguments = { *op, gf_divide_up (op->output.plane.width, GF_WARP) };             \
                                                                                                   \
    gf_gpu_launch ((GfGpu *) device,                                                               \
                   &(GfLaunch){ GF_MODULE_SPANS,                                                   \
                                #name,                                                             \
                                { arguments.blocks_across,                                         \
                                  gf_divide_up (op->output.plane.height, GF_SPAN_ROWS) },          \
                                { GF_WARP, GF_SPAN_ROWS },                                         \
                                0,                                                                 \
                                _Generic(op, const GfFindStripesOp * : 1e5, default : 200),        \
                                &arguments });                                                     \
  }

GF_SPAN_PRIMITIVES (DEFINE_SPAN)

void
gf_gpu_convert (GfDevice *device, const GfConvertOp *op)
{
  GF_GPU_LAUNCH_PER_PIXEL (device, CONVERT, "convert_pixels", GfConvertArguments, op,
                           op->target.width, op->target.height, 150);
}

void
gf_gpu_apply_gain_map (GfDevice *device, const GfGainMapOp *op)
{
  GF_GPU_LAUNCH_PER_PIXEL (device, GAIN_MAP, "apply_gain_map", GfGainMapArguments, op,
                           op->target.width, op->target.height, 300);
}

void
gf_gpu_cut_layer (GfDevice *device, const GfCutLayerOp *op)
{
  GF_GPU_LAUNCH_PER_PIXEL (device, LAYERS, "cut_layer", GfCutLayerArguments, op, op->map.width,
                           op->map.height, 150);
}

void
gf_gpu_blend_layer (GfDevice *device, const GfBlendLayerOp *op)
{
  GF_GPU_LAUNCH_PER_PIXEL (device, LAYERS, "blend_layer", GfBlendLayerArguments, op, op->map.width,
                           op->map.height, 150);
}

void
gf_gpu_split_bands (GfDevice *device, const GfSplitBandsOp *op)
{
  GF_GPU_LAUNCH_PER_PIXEL (device, SPLIT_BANDS, "split_bands", GfSplitBandsArguments, op,
                           op->base.width, op->base.height, 400);
}

void
gf_gpu_pointwise (GfDevice *device, const GfPointwiseOp *op)
{
  GF_GPU_LAUNCH_PER_PIXEL (device, POINTWISE, "pointwise", GfPointwiseArguments, op,
                           op->target.width, op->target.height, 300);
}

void
gf_gpu_dilate (GfDevice *device, const GfDilateOp *op)
{
  GF_GPU_LAUNCH_PER_PIXEL (device, MORPHOLOGY, "dilate", GfDilateArguments, op, op->target.width,
                           op->target.height, 100 + 30 * op->radius);
}

void
gf_gpu_disc (GfDevice *device, const GfDiscOp *op)
{
  GF_GPU_LAUNCH_PER_PIXEL (device, DISC, "disc_shrink", GfDiscArguments, op, op->nodes.width,
                           op->nodes.height / (op->n_sums + 1), 100 * op->spacing * op->spacing);
  GF_GPU_LAUNCH_PER_PIXEL (device, DISC, "disc_sum", GfDiscArguments, op, op->sums.width,
                           op->sums.height / op->n_sums / GF_DISC_ROW_STEP,
                           70 * (op->reach + 1) * (2 * op->reach + GF_DISC_ROW_STEP));
  GF_GPU_LAUNCH_PER_PIXEL (device, DISC, "disc_enlarge", GfDiscArguments, op, op->area.width,
                           op->area.height, 200);
}
