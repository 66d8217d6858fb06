/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "engine/primitives/denoise.h"
#include "gpu/kernels/arguments.h"

enum
{
  GF_SEARCH_TILE = GF_WARP, /* pixels on a side */
  GF_SEARCH_ROWS = 4,       /* for each thread */
  GF_SEARCH_THREADS = GF_SEARCH_TILE * GF_SEARCH_TILE / GF_SEARCH_ROWS,
  GF_SEARCH_SIDE = GF_SEARCH_TILE + 2 * GF_SEARCH_REACH
};

/* One component's part of average_similar's shared memory. */
typedef struct
{
  float guide[GF_SEARCH_SIDE][GF_SEARCH_SIDE], values[GF_SEARCH_SIDE][GF_SEARCH_SIDE];
} GfSearchTile;

GF_DECLARE_ARGUMENTS (GfShrink);
GF_DECLARE_ARGUMENTS (GfAverageSimilar);
