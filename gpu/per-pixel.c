/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Launching the primitives whose kernels have a thread for each pixel. */

#include "gpu/gpu.h"
#include "gpu/kernels/tomography-arguments.h"

/* The most that a kernel's arguments can hold. */
#define LARGEST_OP 4000

typedef struct
{
  GfModule module;
  const char *kernel;
  int width, height;
  double instructions;
} Pixels;

static void
launch (GfDevice *device, gconstpointer op, gsize op_size, Pixels pixels)
{
  const int rows = pixels.module == GF_MODULE_SPANS ? GF_SPAN_ROWS : 1,
            columns = GF_PER_PIXEL_THREADS / rows;
  struct
  {
    GfPixelGrid grid;
    guint8 op[LARGEST_OP];
  } arguments = { { gf_divide_up (pixels.width, columns), pixels.width, pixels.height } };

  g_assert (op_size <= LARGEST_OP);
  memcpy (arguments.op, op, op_size);
  gf_gpu_launch ((GfGpu *) device,
                 &(GfLaunch){ pixels.module,
                              pixels.kernel,
                              { arguments.grid.blocks_across, gf_divide_up (pixels.height, rows) },
                              { columns, rows },
                              .instructions = pixels.instructions,
                              .arguments = &arguments });
}

/* A primitive that is one kernel of the same name. After its module come the rest of the Pixels. */
#define DEFINE(name, Op, MODULE, ...)                                                              \
  void gf_gpu_##name (GfDevice *device, const Op *op)                                              \
  {                                                                                                \
    launch (device, op, sizeof *op, (Pixels){ GF_MODULE_##MODULE, #name, __VA_ARGS__ });           \
  }
#define SIZE(plane) (plane).width, (plane).height
#define DEFINE_SPAN(name, Op)                                                                      \
  DEFINE (name, Op, SPANS, SIZE (op->output.plane),                                                \
          _Generic(op, const GfFindStripesOp * : 1e5, default : 200))

GF_SPAN_PRIMITIVES (DEFINE_SPAN)
DEFINE (apply_gain_map, GfGainMapOp, GAIN_MAP, SIZE (op->target), 300)
DEFINE (blend_layer, GfBlendLayerOp, LAYERS, SIZE (op->map), 150)
DEFINE (convert, GfConvertOp, CONVERT, SIZE (op->target), 150)
DEFINE (cut_layer, GfCutLayerOp, LAYERS, SIZE (op->map), 150)
DEFINE (diffuse, GfDiffuseOp, TOMOGRAPHY, op->target.plane.width,
        gf_plane_stack_count (&op->target) * gf_divide_up (op->target.height, GF_DIFFUSE_ROWS),
        150 * GF_DIFFUSE_ROWS)
DEFINE (dilate, GfDilateOp, MORPHOLOGY, SIZE (op->target), 100 + 30 * op->radius)
DEFINE (halve, GfHalveOp, DENOISE, SIZE (*op->target.planes), 200)
DEFINE (join_colors, GfJoinColorsOp, DENOISE, SIZE (op->target), 200)
DEFINE (mend_hot_pixels, GfMendHotPixelsOp, DENOISE, SIZE (op->target), 1000)
DEFINE (merge_scales, GfMergeScalesOp, DENOISE, op->target.planes->width / 2,
        op->target.planes->height / 2, 200)
DEFINE (pointwise, GfPointwiseOp, POINTWISE, SIZE (op->target), 300)
DEFINE (split_bands, GfSplitBandsOp, SPLIT_BANDS, SIZE (op->base), 400)
DEFINE (split_colors, GfSplitColorsOp, DENOISE, SIZE (*op->target.planes), 200)

void
gf_gpu_disc (GfDevice *device, const GfDiscOp *op)
{
  const Pixels stages[] = {
    { GF_MODULE_DISC, "disc_shrink", op->nodes.width, op->nodes.height / (op->n_sums + 1),
      100 * op->spacing * op->spacing },
    { GF_MODULE_DISC, "disc_sum", op->sums.width, op->sums.height / op->n_sums / GF_DISC_ROW_STEP,
      70 * (op->reach + 1) * (2 * op->reach + GF_DISC_ROW_STEP) },
    { GF_MODULE_DISC, "disc_enlarge", SIZE (op->area), 200 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (stages); i++)
    launch (device, op, sizeof *op, stages[i]);
}
