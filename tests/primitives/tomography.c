/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The transforms' primitives. */

#include <float.h>

#include "tests/primitives/check.h"

/* Of the largest sum that the input could give. */
#define TOLERANCE 2e-6

/* In pixels. The card places those of a tile in floats, which shows where the sinogram is steep. */
#define PLACING_TOLERANCE 2e-5

/* Values from -1 to 1. */
static GfCheckInput
draw_signed (GfCheck *check, int width, int height)
{
  GfImage *image = gf_check_image (check, gf_check_floats (1), width, height);

  gf_test_rescale (image, 2, -1);
  return gf_check_upload (check, image);
}

/* A plane for a result, and in `expected` what it starts from. */
static GfPlane
draw_result (GfCheck *check, bool accumulate, GfRaster *expected)
{
  const int width = expected->area.width, height = expected->area.height;

  if (!accumulate)
    return gf_check_target (check, gf_check_floats (1), width, height);

  const GfCheckInput earlier = draw_signed (check, width, height);

  memcpy (expected->values, earlier.values->values, sizeof (double) * width * height);
  return earlier.plane;
}

/* In any order, and often along an axis or a diagonal. */
static const GfView *
draw_views (GfCheck *check, int count)
{
  GfView *views = gf_check_alloc (check, sizeof (GfView) * count);

  for (int i = 0; i < count; i++)
    {
      const double eighths =
          gf_check_one_in (check, 4) ? gf_check_int (check, 0, 7) : gf_check_real (check, 0, 8);

      views[i] = (GfView){ .cos = cos (eighths * G_PI / 4), .sin = sin (eighths * G_PI / 4) };
    }
  return views;
}

static GfBeam
draw_beam (GfCheck *check, int width, int height, int n_bins)
{
  GfBeam beam = { .bin_width = gf_check_one_in (check, 2) ? 1 : gf_check_spread (check, 0.1, 16) };

  beam.axis_x = gf_check_int (check, 0, 2 * width) / 2.0;
  beam.axis_y = gf_check_int (check, 0, 2 * height) / 2.0;
  beam.axis_bin = gf_check_real (check, 0.2, 0.8) * n_bins;
  gf_check_note (check, "axis at (%g, %g) and bin %g, bins %g wide", beam.axis_x, beam.axis_y,
                 beam.axis_bin, beam.bin_width);
  return beam;
}

/* Linearly along a row or a column of one channel, with zeros beyond its ends. */
static double
interpolate (const GfRaster *raster, bool along_row, int line, double position)
{
  const int length = along_row ? raster->area.width : raster->area.height;
  double sum = 0;

  for (int i = MAX (floor (position), 0); i <= ceil (position) && i < length; i++)
    sum += (1 - fabs (position - i))
           * *gf_raster_at (raster, along_row ? i : line, along_row ? line : i);
  return sum;
}

static double
integrate (const GfRaster *image, const GfBeam *beam, GfView view, int bin)
{
  const double offset = (bin - beam->axis_bin) * beam->bin_width;
  double sum = 0;

  if (fabs (view.cos) >= fabs (view.sin))
    for (int y = 0; y < image->area.height; y++)
      sum += interpolate (image, true, y,
                          beam->axis_x + (offset - (beam->axis_y - y) * view.sin) / view.cos);
  else
    for (int x = 0; x < image->area.width; x++)
      sum += interpolate (image, false, x,
                          beam->axis_y - (offset - (x - beam->axis_x) * view.cos) / view.sin);
  return sum / MAX (fabs (view.cos), fabs (view.sin));
}

void
gf_check_project (GfCheck *check)
{
  const GfFormat any = gf_check_format (check);
  const int width = gf_check_length (check, 150), height = gf_check_length (check, 150);
  const int n_bins = gf_check_length (check, 150), n_views = gf_check_length (check, 20);
  const GfCheckInput image = gf_check_input (
      check, gf_test_format (any.sample, any.channels, GF_TONE_PLAIN), width, height);
  GfRaster *weighted = gf_check_raster (check, 1, width, height);
  GfRaster *expected = gf_check_raster (check, 1, n_bins, n_views);
  GfCheckInput selection = { .values = NULL };
  GfProjectOp op = { .image = image.plane, .scale = 1.0f / MAX (width, height) };

  if (gf_check_one_in (check, 3))
    selection = gf_check_input (
        check, gf_test_format (gf_check_format (check).sample, 1, GF_TONE_PLAIN), width, height);
  op.selection = selection.plane;
  op.channel = gf_check_int (check, 0, image.values->colors - 1);
  op.views = draw_views (check, n_views);
  op.beam = draw_beam (check, width, height, n_bins);
  op.accumulate = gf_check_one_in (check, 3);
  op.sinogram = draw_result (check, op.accumulate, expected);
  GF_DEVICE_CALL (check->device, project, &op);

  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++)
      *gf_raster_at (weighted, x, y) =
          gf_raster_at (image.values, x, y)[op.channel] * gf_raster_alpha (image.values, x, y)
          * (selection.values ? *gf_raster_at (selection.values, x, y) : 1);
  for (int view = 0; view < n_views; view++)
    for (int bin = 0; bin < n_bins; bin++)
      *gf_raster_at (expected, bin, view) +=
          op.scale * integrate (weighted, &op.beam, op.views[view], bin);
  gf_check_samples (check, &op.sinogram, expected, TOLERANCE);
}

void
gf_check_filter_rows (GfCheck *check)
{
  /* The card cuts a long row into pieces. */
  const int n_bins = gf_check_length (check, gf_check_one_in (check, 8) ? 5000 : 300);
  const int n_views = gf_check_length (check, n_bins > 300 ? 2 : n_bins > 100 ? 10 : 40);
  const GfCheckInput input = draw_signed (check, n_bins, n_views);
  float *kernel = gf_check_alloc (check, sizeof (float) * n_bins);
  float *ends = gf_check_alloc (check, sizeof (float) * n_bins);
  GfRaster *expected = gf_check_raster (check, 1, n_bins, n_views);
  const GfFilterRowsOp op = { .input = input.plane,
                              .kernel = kernel,
                              .edge_weights = ends,
                              .output = draw_result (check, false, expected) };

  for (int i = 0; i < n_bins; i++)
    {
      kernel[i] = gf_check_real (check, -1, 1) / n_bins;
      ends[i] = gf_check_real (check, -0.1, 0.1);
    }
  GF_DEVICE_CALL (check->device, filter_rows, &op);

  for (int view = 0; view < n_views; view++)
    for (int to = 0; to < n_bins; to++)
      {
        const double *row = gf_raster_at (input.values, 0, view);
        double *sum = gf_raster_at (expected, to, view);

        *sum = ends[to] * row[0] + ends[n_bins - 1 - to] * row[n_bins - 1];
        for (int from = 0; from < n_bins; from++)
          *sum += kernel[ABS (to - from)] * row[from];
      }
  gf_check_samples (check, &op.output, expected, TOLERANCE / 4);
}

/* Adds slice `index` of `n_slices`, whose views lie that many rows apart. */
static void
back_project (const GfBackProjectOp *op, const GfRaster *views, int index, int n_slices,
              GfRaster *slices)
{
  const int height = slices->area.height / n_slices;

  for (int y = 0; y < height; y++)
    for (int x = 0; x < slices->area.width; x++)
      {
        const double across = x - op->beam.axis_x, up = op->beam.axis_y - y;
        double *sum = gf_raster_at (slices, x, index * height + y);

        for (int view = 0; view < views->area.height / n_slices; view++)
          {
            const double offset = across * op->views[view].cos + up * op->views[view].sin;

            *sum += op->scale
                    * interpolate (views, true, view * n_slices + index,
                                   op->beam.axis_bin + offset / op->beam.bin_width);
          }
        if (hypot (across, up) > op->radius || (op->non_negative && *sum < 0))
          *sum = 0;
      }
}

/* All but the planes. */
static GfBackProjectOp
draw_back_projection (GfCheck *check, int width, int height, int n_bins, int n_views)
{
  GfBackProjectOp op = { .scale = 1.0f / n_views };

  op.views = draw_views (check, n_views);
  op.beam = draw_beam (check, width, height, n_bins);
  op.radius = gf_check_real (check, 0.3, 1.5) * MAX (width, height);
  op.accumulate = gf_check_one_in (check, 3);
  op.non_negative = gf_check_one_in (check, 3);
  gf_check_note (check, "radius %g, non-negative %d", op.radius, op.non_negative);
  return op;
}

void
gf_check_back_project (GfCheck *check)
{
  const int width = gf_check_length (check, 200), height = gf_check_length (check, 200);
  const int n_bins = gf_check_length (check, 200);
  const int n_views = gf_check_length (check, width * height > 3000 ? 12 : 100);
  const GfCheckInput sinogram = draw_signed (check, n_bins, n_views);
  GfRaster *expected = gf_check_raster (check, 1, width, height);
  GfBackProjectOp op = draw_back_projection (check, width, height, n_bins, n_views);

  op.sinogram = sinogram.plane;
  op.slice = draw_result (check, op.accumulate, expected);
  GF_DEVICE_CALL (check->device, back_project, &op);
  back_project (&op, sinogram.values, 0, 1, expected);
  gf_check_samples (check, &op.slice, expected, TOLERANCE + PLACING_TOLERANCE / op.beam.bin_width);
}

void
gf_check_stack_back_project (GfCheck *check)
{
  const int side = gf_check_length (check, 70), n_slices = gf_check_length (check, 36);
  const int n_bins = gf_check_length (check, 100);
  const int n_views = gf_check_length (check, side * side * n_slices > 3000 ? 12 : 300);
  const GfCheckInput views = draw_signed (check, n_bins, n_views * n_slices);
  GfRaster *expected = gf_check_raster (check, 1, side, side * n_slices);
  GfBackProjectOp each = draw_back_projection (check, side, side, n_bins, n_views);

  each.beam.bin_width = 1;

  const GfStackBackProjectOp op = {
    .views = { views.plane, n_slices },
    .directions = each.views,
    .beam = each.beam,
    .radius = each.radius,
    .scale = each.scale,
    .accumulate = each.accumulate,
    .non_negative = each.non_negative,
    .slices = { draw_result (check, each.accumulate, expected), side },
  };

  GF_DEVICE_CALL (check->device, stack_back_project, &op);
  for (int i = 0; i < n_slices; i++)
    back_project (&each, views.values, i, n_slices, expected);
  gf_check_samples (check, &op.slices.plane, expected, TOLERANCE + PLACING_TOLERANCE);
}

typedef struct
{
  const GfDiffuseOp *op;
  const GfRaster *values;
} Volume;

static double
voxel (const Volume *volume, const int at[3])
{
  return *gf_raster_at (volume->values, at[0], at[2] * volume->op->source.height + at[1]);
}

/* From a voxel to the next along one axis. */
static double
flow (const Volume *volume, const int at[3], int axis)
{
  const GfPlaneStack *stack = &volume->op->source;
  const int ends[] = { stack->plane.width, stack->height,
                       volume->op->across_slices ? gf_plane_stack_count (stack) : 0 };
  double gradient[3] = { 0 };

  if (at[axis] < 0)
    return 0;
  for (int i = 0; i < 3; i++)
    if (at[i] + 1 < ends[i])
      gradient[i] = voxel (volume, (int[]){ at[0] + (i == 0), at[1] + (i == 1), at[2] + (i == 2) })
                    - voxel (volume, at);
  return gradient[axis]
         / fmax (1, hypot (hypot (gradient[0], gradient[1]), gradient[2]) / volume->op->edge);
}

void
gf_check_diffuse (GfCheck *check)
{
  const int width = gf_check_length (check, 300), height = gf_check_length (check, 40);
  const int rows = height * gf_check_int (check, 1, 4);
  const GfCheckInput source = draw_signed (check, width, rows);
  GfDiffuseOp op = { { source.plane, height },
                     { gf_check_target (check, gf_check_floats (1), width, rows), height } };
  const Volume volume = { &op, source.values };
  GfRaster *expected = gf_check_raster (check, 1, width, rows);

  op.edge = (float) gf_check_spread (check, 0.01, 3);
  op.across_slices = gf_check_one_in (check, 2);
  gf_check_note (check, "height %d, edge %g, across %d", height, op.edge, op.across_slices);
  GF_DEVICE_CALL (check->device, diffuse, &op);
  for (int i = 0; i < width * rows; i++)
    {
      const int at[] = { i % width, i / width % height, i / width / height };

      expected->values[i] = voxel (&volume, at);
      for (int axis = 0; axis < 3; axis++)
        expected->values[i] +=
            GF_DIFFUSION_STEP
            * (flow (&volume, at, axis)
               - flow (&volume,
                       (int[]){ at[0] - (axis == 0), at[1] - (axis == 1), at[2] - (axis == 2) },
                       axis));
    }
  gf_check_samples (check, &op.target.plane, expected, 4 * FLT_EPSILON);
}
