/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Every primitive: a piece of work that both back ends do on planes in their own memory.
 *
 * X (name, Op) makes `name` a member of GfBackend, which takes a const Op *. The CPU defines it as
 * GF_PER_PATH (gf_cpu_name) and the card as gf_gpu_name. The families' headers are free of GLib,
 * because CUDA kernels take an Op as their argument. */

#pragma once

#include "engine/primitives/bilateral.h"
#include "engine/primitives/cone.h"
#include "engine/primitives/convert.h"
#include "engine/primitives/denoise.h"
#include "engine/primitives/disc.h"
#include "engine/primitives/fft.h"
#include "engine/primitives/gain-map.h"
#include "engine/primitives/gaussian.h"
#include "engine/primitives/layers.h"
#include "engine/primitives/morphology.h"
#include "engine/primitives/pointwise.h"
#include "engine/primitives/rotate.h"
#include "engine/primitives/split-bands.h"
#include "engine/primitives/stripes.h"
#include "engine/primitives/tomography.h"

/* clang-format off */

/* These are written once, as views.h says, and need nothing of their own in either back end. */
#define GF_SPAN_PRIMITIVES(X) \
  X (bin_views, GfBinViewsOp) \
  X (correct_views, GfCorrectViewsOp) \
  X (filter_columns, GfFilterColumnsOp) \
  X (find_stripes, GfFindStripesOp) \
  X (mend_spots, GfMendSpotsOp) \
  X (shear_views, GfShearViewsOp) \
  X (sum_periods, GfSumPeriodsOp) \
  X (take_logarithm, GfTakeLogarithmOp) \
  X (weigh_views, GfWeighViewsOp)

#define GF_PRIMITIVES(X) \
  GF_SPAN_PRIMITIVES (X) \
  X (apply_gain_map, GfGainMapOp) \
  X (apply_matrix, GfMatrixOp) \
  X (average_similar, GfAverageSimilarOp) \
  X (back_project, GfBackProjectOp) \
  X (bilateral, GfBilateralOp) \
  X (blend_layer, GfBlendLayerOp) \
  X (cell_bilateral, GfCellBilateralOp) \
  X (cone_back_project, GfConeBackProjectOp) \
  X (cone_project, GfConeProjectOp) \
  X (convert, GfConvertOp) \
  X (cut_layer, GfCutLayerOp) \
  X (diffuse, GfDiffuseOp) \
  X (dilate, GfDilateOp) \
  X (disc, GfDiscOp) \
  X (fft, GfFftOp) \
  X (filter_rows, GfFilterRowsOp) \
  X (gaussian, GfGaussianOp) \
  X (halve, GfHalveOp) \
  X (join_colors, GfJoinColorsOp) \
  X (mend_hot_pixels, GfMendHotPixelsOp) \
  X (merge_scales, GfMergeScalesOp) \
  X (pointwise, GfPointwiseOp) \
  X (project, GfProjectOp) \
  X (rotate, GfRotateOp) \
  X (shrink, GfShrinkOp) \
  X (split_bands, GfSplitBandsOp) \
  X (split_colors, GfSplitColorsOp) \
  X (stack_back_project, GfStackBackProjectOp) \
  X (summarize, GfSummarizeOp)
/* clang-format on */
