/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Launching the cone beam's kernels. */

#include "gpu/gpu.h"
#include "gpu/kernels/cone-arguments.h"

/* With a pitch of 8 modulo 16, the bins that half a warp reads in two neighbouring rows of a window
 * fall in different banks of shared memory. */
#define PITCH_MODULUS   16
#define PITCH_REMAINDER 8

/* The bytes of shared memory for the largest detector window that any block projects to, or
 * INFINITY if the source is too near the volume. Sets the pitch to suit. */
static double
plan_windows (const GfConeBackProjectOp *op, int *pitch)
{
  const double distance = op->cone.distance, diagonal = (GF_CONE_TILE - 1) * G_SQRT2;
  const double reach = op->radius + diagonal;

  if (reach > 0.9 * distance)
    return INFINITY;

  const double growth = distance / (distance - reach);
  const double top = op->slices.first - (double) op->cone.middle_row - GF_CONE_SLICES;
  const double bottom = top + gf_plane_stack_count (&op->slices) + 2 * GF_CONE_SLICES;
  const double bins = diagonal * growth * hypot (1, reach * growth / distance);
  const double rows = (GF_CONE_SLICES - 1) * growth
                      + MAX (fabs (top), fabs (bottom)) * diagonal * growth * growth / distance;

  *pitch = gf_round_up ((int) bins + 4 - PITCH_REMAINDER, PITCH_MODULUS) + PITCH_REMAINDER;
  return GF_CONE_VIEWS * sizeof (GfConeWindow)
         + sizeof (float[2]) * *pitch * gf_round_up ((int) rows + 3, GF_CONE_RUN);
}

void
gf_gpu_cone_back_project (GfDevice *device, const GfConeBackProjectOp *op)
{
  GfGpu *gpu = (GfGpu *) device;
  const int n_views = gf_plane_stack_count (&op->views),
            n_slices = gf_plane_stack_count (&op->slices);
  const int tiles = gf_divide_up (op->slices.height, GF_CONE_TILE);
  g_autofree float *directions = g_new (float, (gsize) 2 * n_views);

  for (gsize i = 0; i < (gsize) n_views; i++)
    {
      directions[2 * i] = (float) op->directions[i].cos;
      directions[2 * i + 1] = (float) op->directions[i].sin;
    }

  GfTable table = { directions, n_views * sizeof (float[2]) };
  gpointer memory = gf_gpu_upload_tables (device, &table, 1);
  GfConeBackProjectArguments arguments = { *op, tiles, table.on_device };
  const double shared_memory = plan_windows (op, &arguments.pitch);
  const gboolean windowed =
      n_slices >= GF_CONE_SLICES / 8 && shared_memory <= gpu->card->shared_memory;
  const int per_thread = windowed ? GF_CONE_SLICES : 1;
  const int layers = gf_divide_up (op->slices.first % per_thread + n_slices, per_thread);

  gf_gpu_launch (
      gpu, &(GfLaunch){ .module = GF_MODULE_CONE,
                        .kernel = windowed ? "cone_back_project" : "cone_back_project_voxels",
                        .blocks = { tiles, tiles * layers },
                        .threads = { GF_CONE_THREADS },
                        .shared_memory = windowed ? (int) shared_memory : 0,
                        .instructions = 30.0 * per_thread + n_views * (100.0 + 10.0 * per_thread),
                        .arguments = &arguments });
  gf_device_give_back (device, memory);
}

void
gf_gpu_cone_project (GfDevice *device, const GfConeProjectOp *op)
{
  GfGpu *gpu = (GfGpu *) device;
  const gboolean parallel = isinf (op->cone.distance);
  const int n_views = gf_plane_stack_count (&op->views), side = op->slices.height + 2;
  const int filled = gf_plane_stack_count (&op->slices) + !parallel;
  /* Whole lines of the cache, unless that would multiply the size. */
  const int depth = gf_round_up (filled, filled > GF_WARP ? GF_WARP : 4);
  const int threads_down = gf_divide_up (op->views.height, GF_CONE_RAY_ROWS);
  /* The power of 2 that holds them, up to a warp. */
  const int lanes = MIN (1 << g_bit_storage (2 * threads_down - 1) >> 1, GF_WARP);
  const int bins = GF_CONE_THREADS / lanes;
  GfTable table = { op->directions, n_views * sizeof (GfView) };
  gpointer memory = gf_gpu_upload_tables (device, &table, 1);
  GfConeProjectArguments arguments = {
    *op, gf_divide_up (side, 32), gf_device_take (device, sizeof (float) * depth * side * side),
    depth
  };

  arguments.op.directions = table.on_device;
  gf_gpu_launch (gpu, &(GfLaunch){ GF_MODULE_CONE,
                                   "cone_make_columns",
                                   { arguments.blocks_across, side * gf_divide_up (depth, 32) },
                                   { 8, 8, 4 },
                                   .instructions = 200,
                                   .arguments = &arguments });
  arguments.blocks_across = gf_divide_up (op->views.plane.width, bins);
  gf_gpu_launch (
      gpu, &(GfLaunch){ GF_MODULE_CONE,
                        parallel ? "cone_project_parallel" : "cone_project",
                        { arguments.blocks_across, n_views * gf_divide_up (threads_down, lanes) },
                        { lanes, bins },
                        .instructions = 500 + side * (parallel ? 60.0 : 150.0),
                        .arguments = &arguments });
  gf_device_give_back (device, arguments.columns);
  gf_device_give_back (device, memory);
}
