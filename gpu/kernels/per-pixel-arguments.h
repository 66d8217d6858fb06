/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "engine/primitives/list.h"
#include "gpu/kernels/arguments.h"

GF_DECLARE_ARGUMENTS (GfConvert);
GF_DECLARE_ARGUMENTS (GfGainMap);
GF_DECLARE_ARGUMENTS (GfCutLayer);
GF_DECLARE_ARGUMENTS (GfBlendLayer);
GF_DECLARE_ARGUMENTS (GfSplitBands);
GF_DECLARE_ARGUMENTS (GfPointwise);
GF_DECLARE_ARGUMENTS (GfDilate);
GF_DECLARE_ARGUMENTS (GfDisc);

/* A block of a span primitive is a warp wide and so tall, as rows share their neighbours. */
#define GF_SPAN_ROWS 8

#define GF_DECLARE_SPAN(name, Op)                                                                  \
  typedef struct                                                                                   \
  {                                                                                                \
    Op op;                                                                                         \
    int blocks_across;                                                                             \
  } Op##Arguments;
GF_SPAN_PRIMITIVES (GF_DECLARE_SPAN)
