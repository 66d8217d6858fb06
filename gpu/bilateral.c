/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Choosing and launching the bilateral's kernels. The choice depends on the format and the settings
 * alone wherever it affects the bits, so that strips agree. */

#include "engine/primitives/cells.h"
#include "gpu/gpu.h"
#include "gpu/kernels/bilateral-arguments.h"

/* The largest squared length of a scaled colour for which the approximation expands its squared
 * differences into dot products. Up to here, cancellation changes a weight by under 0.1%. */
#define MAX_CELLS_EXPONENT 2000

/* With this many warps on a multiprocessor the kernels run at full speed. With a fraction of that,
 * speed is modelled as the fraction's square root. */
#define ENOUGH_WARPS 16

/* The cost of loading one pixel into shared memory. */
#define LOAD_INSTRUCTIONS 40

#define N_WARPS (GF_BILATERAL_MAX_THREADS / GF_WARP)

/* From this many taps a thread has one output, or a single block would outlast a launch's time
 * slice. */
#define SLOW_BLOCK_TAPS (241 * 241)

/* Half a warp: clustering diverges at most branches, and each thread needs much shared memory. */
#define SUMMARIZE_THREADS 16

/* Describes one of the weighting methods in bilateral-weights.cuh and bilateral-levels.cuh. */
typedef struct
{
  const char *name;
  int rows; /* a thread's outputs */
  int tap_size, table_size;
  int instructions; /* for a tap */
  int most_small;   /* the largest radius with a kernel of its own */
} Weights;

static gboolean
suits_dot_product (const GfBilateralOp *op, float max_exponent)
{
  return op->input.sample != GF_SAMPLE_FLOAT
         && 3 * (0.5f * op->range_scale) * (0.5f * op->range_scale) <= max_exponent;
}

static Weights
choose_weights (const GfBilateralOp *op)
{
  const GfPlane *input = &op->input;
  const gboolean levels =
      input->sample == GF_SAMPLE_U8 && !input->curves && !gf_has_alpha (input->channels);
  const gboolean suits_table = levels && op->edge != GF_EDGE_IGNORE;

  if (gf_color_count (input->channels) == 1)
    return suits_table ? (Weights){ "grey_table", 8, 4, GF_BILATERAL_TABLE_BYTES, 6, 1 }
                       : (Weights){ "grey", 8, 8, 0, 8, 1 };
  if (op->per_channel)
    return suits_table ? (Weights){ "channel_table", 4, 8, GF_BILATERAL_TABLE_BYTES, 16, 1 }
                       : (Weights){ "channel", 4, 16, 0, 22, 1 };
  if (!suits_dot_product (op, GF_DOT_PRODUCT_LIMIT))
    return (Weights){ "color", 8, 16, 0, 13, 4 };
  return levels ? (Weights){ "byte_product", 6, 16, 0, 9, 4 }
                : (Weights){ "dot_product", 8, 16, 0, 10, 4 };
}

/* The part of a window that shared memory holds at a time. */
typedef struct
{
  int width, height;
} Chunk;

static int
count_tile_pixels (Chunk chunk, int rows)
{
  return (GF_WARP - 1 + chunk.width) * (N_WARPS * rows - 1 + chunk.height);
}

/* `kernel` receives the name. */
static GfLaunch
describe_launch (const Weights *weights, Chunk chunk, int rows, char kernel[static 48])
{
  g_snprintf (kernel, 48, "bilateral_%s_%d", weights->name, rows);
  return (GfLaunch){
    .module = GF_MODULE_BILATERAL,
    .kernel = kernel,
    .threads = { GF_WARP, N_WARPS },
    .shared_memory = weights->table_size + count_tile_pixels (chunk, rows) * weights->tap_size,
  };
}

/* The instructions for each output. With several chunks, the centre pixels are loaded once more. */
static double
estimate_work (const Weights *weights, Chunk chunk, int side)
{
  const int rows = weights->rows, n_outputs = GF_BILATERAL_MAX_THREADS * rows;
  const int n_chunks =
      gf_divide_up (side, chunk.width) * gf_divide_up (side + rows - 1, chunk.height + rows - 1);
  const double loads =
      (double) n_chunks * count_tile_pixels (chunk, rows) / n_outputs + (n_chunks > 1);

  return LOAD_INSTRUCTIONS * loads + (double) side * side * weights->instructions;
}

/* Small chunks load pixels more often, but let a card with little shared memory run more warps at
 * once. The largest is the default window, and the smallest fits every card. */
static Chunk
choose_chunk (GfGpu *gpu, const Weights *weights, int side)
{
  static const Chunk candidates[] = { { 25, 25 }, { 25, 13 }, { 15, 25 }, { 15, 13 }, { 10, 25 },
                                      { 10, 13 }, { 15, 7 },  { 10, 7 },  { 5, 13 },  { 5, 7 } };
  double least_time = INFINITY;
  Chunk best = { 0 };

  for (gsize i = 0; i < G_N_ELEMENTS (candidates); i++)
    {
      const Chunk chunk = { MIN (candidates[i].width, side), MIN (candidates[i].height, side) };
      const double work = estimate_work (weights, chunk, side);
      char kernel[48];
      const GfLaunch launch = describe_launch (weights, chunk, weights->rows, kernel);

      if (work >= least_time || launch.shared_memory > gpu->card->shared_memory)
        continue;

      const int n_warps = N_WARPS * gf_gpu_count_resident_blocks (gpu, &launch);
      const double share = n_warps / (ENOUGH_WARPS * (double) gpu->card->n_multiprocessors);
      const double time = work / sqrt (MIN (share, 1));

      if (time < least_time)
        {
          least_time = time;
          best = chunk;
        }
    }
  return best;
}

void
gf_gpu_bilateral (GfDevice *device, const GfBilateralOp *op)
{
  GfGpu *gpu = (GfGpu *) device;
  const GfPlane *target = &op->output.target;
  const Weights weights = choose_weights (op);
  const int side = 2 * op->radius + 1, depth = gf_plane_depth (target);
  const double taps = side * side * (2.0 * op->z_radius + 1);
  GfBilateralArguments arguments = { *op, gf_divide_up (target->width, GF_WARP) };
  const gboolean fills_card = (gint64) arguments.blocks_across * depth
                                  * gf_divide_up (target->height, N_WARPS * weights.rows)
                              >= 2 * (gint64) gpu->card->n_multiprocessors;
  const gboolean is_small = fills_card && depth == 1 && op->z_radius == 0 && op->radius > 0
                            && op->radius <= weights.most_small;
  const int rows = is_small                               ? GF_BILATERAL_SMALL_ROWS
                   : fills_card && taps < SLOW_BLOCK_TAPS ? weights.rows
                                                          : 1;
  const Chunk chunk = is_small ? (Chunk){ side, side } : choose_chunk (gpu, &weights, side);
  char kernel[48];
  GfLaunch launch = describe_launch (&weights, chunk, rows, kernel);

  if (is_small)
    g_snprintf (kernel, sizeof kernel, "bilateral_%s_radius_%d", weights.name, op->radius);
  arguments.chunk_width = chunk.width;
  arguments.chunk_height = chunk.height + rows - 1;
  arguments.exponent_step = (float) (2 * pow (op->range_scale / 255.0, 2));
  for (int i = -op->radius; i <= op->radius; i++)
    arguments.spatial[GF_BILATERAL_MIDDLE + i] =
        (float) exp2 (-pow ((double) i * op->spatial_scale, 2))
        * (weights.table_size ? GF_TABLE_SPATIAL_SCALE : 1);

  arguments.blocks_down = gf_divide_up (target->height, N_WARPS * rows);
  launch.blocks[0] = arguments.blocks_across;
  launch.blocks[1] = arguments.blocks_down * depth;
  launch.instructions = rows * (250.0 + taps * weights.instructions);
  launch.arguments = &arguments;
  gf_gpu_launch (gpu, &launch);
}

void
gf_gpu_summarize (GfDevice *device, const GfSummarizeOp *op)
{
  /* An odd count keeps the threads' points in different banks. */
  const int n_points = (op->quarters ? GF_MAX_CELL_INPUTS : op->grid.size * op->grid.size) | 1;
  GfSummarizeArguments arguments = { *op, gf_divide_up (op->grid.columns, SUMMARIZE_THREADS),
                                     n_points };

  gf_gpu_launch ((GfGpu *) device,
                 &(GfLaunch){ GF_MODULE_CELLS,
                              "cells_summarize",
                              { arguments.blocks_across, op->grid.rows },
                              { SUMMARIZE_THREADS },
                              SUMMARIZE_THREADS * n_points * (int) sizeof (GfPoint),
                              /* Inflated, since so few threads mostly stall on latency. */
                              3000.0 * n_points,
                              &arguments });
}

void
gf_gpu_cell_bilateral (GfDevice *device, const GfCellBilateralOp *op)
{
  const GfBilateralOp *bilateral = &op->bilateral;
  const GfPlane *target = &bilateral->output.target;
  const int span = 2 * gf_cell_reach (bilateral->radius, op->grid.size);
  const int n_staged = gf_divide_up (span + GF_CELLS_TILE_WIDTH, op->grid.size) + 1;
  const int changes_size = GF_CELLS_TILE_WIDTH * GF_CELLS_TILE_HEIGHT * 3 * (int) sizeof (float);
  const double n_taps = pow ((double) span / op->grid.size + 1, 2) * GF_CELL_POINTS;
  const char *kernel = gf_color_count (target->channels) == 1              ? "cells_grey"
                       : bilateral->per_channel                            ? "cells_channel"
                       : suits_dot_product (bilateral, MAX_CELLS_EXPONENT) ? "cells_dot_product"
                                                                           : "cells_color";
  GfCellBilateralArguments arguments = { *op, gf_divide_up (target->width, GF_CELLS_TILE_WIDTH) };

  gf_gpu_launch (
      (GfGpu *) device,
      &(GfLaunch){ GF_MODULE_CELLS,
                   kernel,
                   { arguments.blocks_across, gf_divide_up (target->height, GF_CELLS_TILE_HEIGHT) },
                   { GF_CELLS_TILE_WIDTH },
                   MAX (n_staged * GF_CELLS_STAGED_BYTES, changes_size),
                   GF_CELLS_TILE_HEIGHT * n_taps * (bilateral->per_channel ? 26 : 16),
                   &arguments });
}
