/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "engine/primitives/list.h"
#include "gpu/kernels/arguments.h"

enum
{
  GF_SPAN_ROWS = 8 /* of a block, which is a warp wide: rows share their neighbours in the cache */
};

#define GF_DECLARE_SPAN(name, Op)                                                                  \
  typedef struct                                                                                   \
  {                                                                                                \
    Op op;                                                                                         \
    int blocks_across;                                                                             \
  } Op##Arguments;
GF_SPAN_PRIMITIVES (GF_DECLARE_SPAN)
#undef GF_DECLARE_SPAN
