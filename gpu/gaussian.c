/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Choosing and launching the Gaussian's kernels. */

#include "gpu/gpu.h"
#include "gpu/kernels/gaussian-arguments.h"

#define MAX_FUSED_RADIUS 48

/* With fewer pixels than this for each multiprocessor, and above this radius, two plain passes are
 * faster: the fused kernel has few blocks, and they spend most of their time on margins. */
#define LEAST_FUSED_PIXELS  2048
#define ALWAYS_FUSED_RADIUS 16

static const char *const sample_names[] = { "u8", "u16", "float" };

/* Tall blocks repeat fewer margin rows, but the last wave of blocks should fill the card too. */
static int
choose_block_height (int height, int radius, int blocks_across, int resident_blocks)
{
  int best = height, least_rows = G_MAXINT;

  for (int n_down = 1; n_down <= MIN (gf_divide_up (height, GF_GAUSSIAN_ROWS), 256); n_down++)
    {
      const int rows = gf_divide_up (height, n_down * GF_GAUSSIAN_ROWS) * GF_GAUSSIAN_ROWS;
      const int all_rows =
          gf_divide_up (blocks_across * n_down, resident_blocks) * (rows + 2 * radius);

      if (all_rows < least_rows)
        {
          least_rows = all_rows;
          best = rows;
        }
    }
  return best;
}

static void
launch_fused (GfGpu *gpu, const GfGaussianOp *op)
{
  static const int compiled_radii[] = { 4, 8, 16, 24, 36, MAX_FUSED_RADIUS };
  const GfPlane *target = &op->output.target;
  const int *radius = compiled_radii;
  char kernel[32];

  while (*radius < MAX (op->radius[0], op->radius[1]))
    radius++;
  g_snprintf (kernel, sizeof kernel, "gaussian_%d_%s", *radius, sample_names[target->sample]);

  const int floats_per_row =
      GF_ODD_PITCH (GF_GAUSSIAN_COLUMNS + 2 * *radius)
      + (*radius > GF_GAUSSIAN_TWO_BUFFER_RADIUS ? 0 : GF_ODD_PITCH (GF_GAUSSIAN_COLUMNS));
  GfGaussianArguments arguments = { *op, gf_divide_up (target->width, GF_GAUSSIAN_COLUMNS) };
  GfLaunch launch = { GF_MODULE_GAUSSIAN, kernel,
                      .threads = { target->channels * GF_GAUSSIAN_COLUMNS },
                      .shared_memory = target->channels * GF_GAUSSIAN_ROWS * floats_per_row
                                       * (int) sizeof (float),
                      .arguments = &arguments };

  arguments.block_height = choose_block_height (target->height, *radius,
                                                arguments.blocks_across * gf_plane_depth (target),
                                                gf_gpu_count_resident_blocks (gpu, &launch));
  arguments.blocks_down = gf_divide_up (target->height, arguments.block_height);
  launch.blocks[0] = arguments.blocks_across;
  launch.blocks[1] = arguments.blocks_down * gf_plane_depth (target);
  launch.instructions = (arguments.block_height + 2.0 * *radius) * (4 * *radius + 40);
  gf_gpu_launch (gpu, &launch);
}

static void
launch_by_lines (GfGpu *gpu, const GfGaussianOp *op, int page)
{
  const GfPlane *target = &op->output.target;
  GfGaussianLinesArguments arguments = {
    *op, .row_blurred =
             gf_device_take (&gpu->device, sizeof (GfPixel) * target->width * op->input.height)
  };

  arguments.op.input = gf_plane_page (op->input, page);
  arguments.op.output = gf_output_page (op->output, page);
  for (int axis = 0; axis < 2; axis++)
    {
      arguments.blocks_across =
          gf_divide_up (axis ? target->height : target->width, GF_LINE_OUTPUTS);
      gf_gpu_launch (
          gpu, &(GfLaunch){
                   .module = GF_MODULE_GAUSSIAN_LINES,
                   .kernel = axis ? "gaussian_columns" : "gaussian_rows",
                   .blocks = { arguments.blocks_across, axis ? target->width : op->input.height },
                   .threads = { GF_LINE_OUTPUTS },
                   .shared_memory =
                       sizeof (float) * (4 * (GF_LINE_WINDOW + GF_LINE_OUTPUTS) + GF_LINE_TAPS),
                   .instructions = 300 + 10.0 * op->radius[axis],
                   .arguments = &arguments });
    }
  gf_device_give_back (&gpu->device, arguments.row_blurred);
}

void
gf_gpu_gaussian (GfDevice *device, const GfGaussianOp *op)
{
  GfGpu *gpu = (GfGpu *) device;
  const int depth = gf_plane_depth (&op->input);
  const gint64 pixels = (gint64) op->output.target.width * op->input.height * depth;
  const gboolean is_small = pixels < (gint64) LEAST_FUSED_PIXELS * gpu->card->n_multiprocessors;

  if (MAX (op->radius[0], op->radius[1]) > (is_small ? ALWAYS_FUSED_RADIUS : MAX_FUSED_RADIUS))
    for (int page = 0; page < depth; page++)
      launch_by_lines (gpu, op, page);
  else
    launch_fused (gpu, op);
}

/* The kernels are fastest down columns, so an intermediate plane is kept transposed for a pass
 * across. */
static GfPlane
transposed (GfPlane plane)
{
  const int width = plane.width;

  plane.width = plane.height;
  plane.height = width;
  plane.stride = gf_plane_stride (plane.sample, plane.channels, plane.width);
  return plane;
}

void
gf_gpu_apply_matrix (GfDevice *device, const GfMatrixOp *op)
{
  const GfPlane *input = &op->input, *target = &op->output.target;
  const gsize pixel_size = gf_plane_pixel_size (input);
  const int n_lines = op->vertical ? input->width : input->height;
  const double group_entries = (double) op->matrix.n_entries / op->matrix.n_groups;
  GfMatrixArguments arguments = { *input,
                                  pixel_size,
                                  n_lines,
                                  op->matrix,
                                  op->output,
                                  !op->vertical,
                                  gf_divide_up (n_lines, GF_WARP),
                                  gf_divide_up (op->matrix.n_groups, GF_MATRIX_WARPS) };
  char kernel[32];

  if (!op->vertical && input->intermediate)
    arguments.first_line = transposed (*input);
  else if (!op->vertical)
    {
      arguments.first_line.stride = pixel_size;
      arguments.line_step = input->stride;
    }
  if (target->intermediate && !op->next_vertical)
    {
      arguments.output.target = transposed (*target);
      arguments.lines_are_rows = op->vertical;
    }

  if (!input->intermediate)
    g_snprintf (kernel, sizeof kernel, "matrix_from_%s", sample_names[input->sample]);
  else if (!target->intermediate)
    g_snprintf (kernel, sizeof kernel, "matrix_to_%s", sample_names[target->sample]);
  else
    g_snprintf (kernel, sizeof kernel, "matrix_between_%s",
                op->matrix.batch == GF_MATRIX_SHORT_BATCH ? "short"
                : op->matrix.batch == GF_MATRIX_BATCH     ? "usual"
                                                          : "long");
  gf_gpu_launch ((GfGpu *) device, &(GfLaunch){ GF_MODULE_MATRIX,
                                                kernel,
                                                { arguments.blocks_across,
                                                  arguments.blocks_down * gf_plane_depth (target) },
                                                { GF_WARP, GF_MATRIX_WARPS },
                                                arguments.lines_are_rows * GF_WARP
                                                    * GF_MATRIX_TILE_PITCH * (int) sizeof (GfPixel),
                                                200 + 60 * group_entries,
                                                &arguments });
}
