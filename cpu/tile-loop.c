/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "cpu/tile-loop.h"

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

enum
{
  CACHE_LINE = 64,
  TILES_PER_THREAD = 4
};

typedef struct
{
  GfDevice *device;
  const GfTileLoop *loop;
  int columns, rows, count;
  guint8 *scratch;
  gsize scratch_stride;
} LoopState;

/* Denormal weights would make a run several times slower. The mode belongs to the thread, which may
 * be GIMP's, so it is changed for one tile at a time. */
#if defined(__SSE2__)

#define FLUSH_DENORMALS 0x8040 /* MXCSR's FTZ and DAZ */
#define get_float_mode  _mm_getcsr
#define set_float_mode  _mm_setcsr

#elif defined(__aarch64__)

#define FLUSH_DENORMALS (1 << 24) /* FPCR's FZ */

static guint64
get_float_mode (void)
{
  guint64 mode;

  __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}

static void
set_float_mode (guint64 mode)
{
  __asm__ volatile("msr fpcr, %0" : : "r"(mode));
}

#else

#define FLUSH_DENORMALS      0
#define get_float_mode()     0
#define set_float_mode(mode) ((void) (mode))

#endif

static gboolean
run_tile (int index, int worker, gpointer data)
{
  const LoopState *state = data;
  const GfTileLoop *loop = state->loop;
  const int x = index % state->columns * loop->tile_width;
  const int y = index / state->columns % state->rows * loop->tile_height;
  const int page = index / state->columns / state->rows;
  const GfRect tile = { x, page * loop->height + y, MIN (loop->tile_width, loop->width - x),
                        MIN (loop->tile_height, loop->height - y) };
  const double share = loop->share > 0.0 ? loop->share : 1.0;
  const guint64 mode = get_float_mode ();

  set_float_mode (mode | FLUSH_DENORMALS);
  loop->func (&tile, state->scratch + worker * state->scratch_stride, loop->data);
  set_float_mode (mode);
  return worker != 0 || gf_device_report (state->device, loop->done + share * index / state->count);
}

gboolean
gf_tile_loop_run (GfDevice *device, const GfTileLoop *loop)
{
  const int columns = gf_divide_up (loop->width, loop->tile_width);
  const int rows = gf_divide_up (loop->height, loop->tile_height);
  const int count = columns * rows * MAX (loop->depth, 1);
  const int n_threads = MAX (MIN (device->n_threads, count), 1);
  const gsize stride = (loop->scratch_size / CACHE_LINE + 1) * CACHE_LINE;
  LoopState state = { device, loop,  columns,
                      rows,   count, gf_device_take (device, n_threads * stride),
                      stride };

  if (!state.scratch)
    return FALSE;
  gf_parallel_for (n_threads, count, run_tile, &state);
  gf_device_give_back (device, state.scratch);
  return !device->error;
}

void
gf_tile_plane (GfDevice *device, const GfPlane *plane, GfTileLoopFunc func, gconstpointer data,
               int tile_width, int tile_height, gsize scratch_size)
{
  gf_tile_loop_run (device, &(GfTileLoop){ func, data, plane->width, plane->height, tile_width,
                                           tile_height, scratch_size });
}

void
gf_tile_loop_spread (const GfDevice *device, GfTileLoop *loop, int least)
{
  const int columns = gf_divide_up (loop->width, loop->tile_width) * MAX (loop->depth, 1);

  while (device->n_threads > 1 && loop->tile_height / 2 >= least
         && columns * gf_divide_up (loop->height, loop->tile_height)
                < TILES_PER_THREAD * device->n_threads)
    loop->tile_height /= 2;
}
