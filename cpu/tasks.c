/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "cpu/tasks.h"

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
  const GfTasks *tasks;
  int columns, count;
  guint8 *scratch;
  gsize scratch_stride;
} Loop;

/* Denormal weights would cost several times the run. The mode belongs to the thread, which may be
 * GIMP's, so it is changed for one tile at a time. */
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
  const Loop *loop = data;
  const GfTasks *tasks = loop->tasks;
  const int x = index % loop->columns * tasks->tile_width;
  const int y = index / loop->columns * tasks->tile_height;
  const GfRect tile = { x, y, MIN (tasks->tile_width, tasks->width - x),
                        MIN (tasks->tile_height, tasks->height - y) };
  const double share = tasks->share > 0.0 ? tasks->share : 1.0;
  const guint64 mode = get_float_mode ();

  set_float_mode (mode | FLUSH_DENORMALS);
  tasks->func (&tile, loop->scratch + worker * loop->scratch_stride, tasks->data);
  set_float_mode (mode);
  return worker != 0 || gf_device_report (loop->device, tasks->done + share * index / loop->count);
}

gboolean
gf_tasks_run (GfDevice *device, const GfTasks *tasks)
{
  const int columns = gf_divide_up (tasks->width, tasks->tile_width);
  const int count = columns * gf_divide_up (tasks->height, tasks->tile_height);
  const int n_threads = MAX (MIN (device->n_threads, count), 1);
  const gsize stride = (tasks->scratch_size / CACHE_LINE + 1) * CACHE_LINE;
  Loop loop = {
    device, tasks, columns, count, gf_device_take (device, n_threads * stride), stride
  };

  if (!loop.scratch)
    return FALSE;
  gf_parallel_for (n_threads, count, run_tile, &loop);
  gf_device_give_back (device, loop.scratch);
  return !device->error;
}

void
gf_tasks_spread (const GfDevice *device, GfTasks *tasks, int least)
{
  const int columns = gf_divide_up (tasks->width, tasks->tile_width);

  while (device->n_threads > 1 && tasks->tile_height / 2 >= least
         && columns * gf_divide_up (tasks->height, tasks->tile_height)
                < TILES_PER_THREAD * device->n_threads)
    tasks->tile_height /= 2;
}
