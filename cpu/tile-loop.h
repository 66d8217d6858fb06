/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Runs a primitive as tiles on the device's threads, with scratch memory, progress and cancel. */

#pragma once

#include "engine/core/backend.h"

/* Runs with denormals flushed to zero. A tile should take no more than some tens of milliseconds,
 * because cancelling waits for it. */
typedef void (*GfTileLoopFunc) (const GfRect *tile, gpointer scratch, gconstpointer data);

typedef struct
{
  GfTileLoopFunc func;
  gconstpointer data;
  int width, height;
  int tile_width, tile_height;
  gsize scratch_size; /* for each thread: 64-byte aligned, with undefined contents */
  double done, share; /* progress before these tiles, and their fraction of it; 0 means 1 */
  int depth;          /* pages, through which a tile's y counts on; 0 means 1 */
} GfTileLoop;

/* Returns FALSE if the device has failed or the job was cancelled. */
gboolean gf_tile_loop_run (GfDevice *device, const GfTileLoop *loop);

/* gf_tile_loop_run () over a whole plane. */
void gf_tile_plane (GfDevice *device, const GfPlane *plane, GfTileLoopFunc func, gconstpointer data,
                    int tile_width, int tile_height, gsize scratch_size);

/* Lowers tile_height, but not below `least`, until every thread has several tiles. */
void gf_tile_loop_spread (const GfDevice *device, GfTileLoop *loop, int least);
