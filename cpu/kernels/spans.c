/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The primitives that are written once, as a function that makes a span of a row. */

#include "cpu/line.h"

enum
{
  TILE_WIDTH = 2048, /* fixed, since a sample's bits may depend on where its span starts */
  TILE_HEIGHT = 4
};

#define DEFINE(name, Op)                                                                           \
  __attribute__ ((flatten)) static void name (const GfRect *tile, G_GNUC_UNUSED gpointer scratch,  \
                                              gconstpointer data)                                  \
  {                                                                                                \
    const Op op = *(const Op *) data;                                                              \
                                                                                                   \
    for (int y = tile->y; y < tile->y + tile->height; y++)                                         \
      gf_##name##_span (&op, y / op.output.height, op.output.first + y % op.output.height,         \
                        tile->x, tile->x + tile->width);                                           \
  }                                                                                                \
                                                                                                   \
  void GF_PER_PATH (gf_cpu_##name) (GfDevice * device, const Op *op)                               \
  {                                                                                                \
    gf_tile_plane (device, &op->output.plane, name, op, TILE_WIDTH, TILE_HEIGHT, 0);               \
  }

GF_SPAN_PRIMITIVES (DEFINE)
