/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The cone beam's primitives. */

#include "tests/primitives/check.h"

/* Of the largest sum that the input could give. Positions are floats, and the input may be steep.
 */
#define TOLERANCE 1e-4

typedef struct
{
  GfCone cone;
  int side, bins, n_views;
  int n_slices, first_slice, n_rows, first_row;
  GfView *directions;
} Case;

static Case
draw_case (GfCheck *check)
{
  const int tall = gf_check_one_in (check, 4) ? 140 : 40;
  Case drawn = { .side = gf_check_length (check, tall > 40 ? 18 : 36) };

  drawn.bins = gf_check_length (check, 40);
  drawn.n_views = gf_check_length (check, drawn.side < 8 ? 70 : 4);
  drawn.n_slices = gf_check_length (check, tall);
  drawn.n_rows = gf_check_length (check, tall);
  drawn.first_slice = gf_check_int (check, 0, 20);
  drawn.first_row = gf_check_int (check, 0, 20);
  drawn.cone.distance = (float) (MAX (drawn.side, drawn.bins) * gf_check_spread (check, 0.8, 20));
  drawn.cone.axis_bin = (float) gf_check_real (check, 0, drawn.bins - 1);
  drawn.cone.middle_row = (float) gf_check_int (check, 0, 80) / 2;
  drawn.cone.axis_pixel = (float) (drawn.side - 1) / 2;
  drawn.directions = gf_check_alloc (check, sizeof (GfView) * drawn.n_views);
  for (int i = 0; i < drawn.n_views; i++)
    {
      const double angle = gf_check_real (check, 0, 2 * G_PI);

      drawn.directions[i] = (GfView){ .cos = cos (angle), .sin = sin (angle) };
    }
  gf_check_note (check, "distance %g, axis at bin %g, middle row %g, first slice %d and row %d",
                 drawn.cone.distance, drawn.cone.axis_bin, drawn.cone.middle_row, drawn.first_slice,
                 drawn.first_row);
  return drawn;
}

static double
tent (double distance)
{
  return fmax (1 - fabs (distance), 0);
}

static double
sample_view (const Case *drawn, const GfRaster *views, int view, double bin, double row)
{
  double sum = 0;

  row = CLAMP (row - drawn->first_row, 0, drawn->n_rows - 1);
  for (int y = (int) row; y < MIN (row + 1, drawn->n_rows); y++)
    for (int x = (int) CLAMP (bin, 0, drawn->bins); x < MIN (bin + 1, drawn->bins); x++)
      sum += tent (x - bin) * tent (y - row) * *gf_raster_at (views, x, view * drawn->n_rows + y);
  return sum;
}

static double
sum_views (const Case *drawn, const GfRaster *views, gboolean by_distance, double x, double y,
           int slice)
{
  const GfCone *cone = &drawn->cone;
  double sum = 0;

  for (int view = 0; view < drawn->n_views; view++)
    {
      const GfView *to = &drawn->directions[view];
      const double growth = cone->distance / (cone->distance - x * to->sin + y * to->cos);

      sum +=
          (by_distance ? growth * growth : 1)
          * sample_view (drawn, views, view, cone->axis_bin + (x * to->cos + y * to->sin) * growth,
                         cone->middle_row + (slice - cone->middle_row) * growth);
    }
  return sum;
}

void
gf_check_cone_back_project (GfCheck *check)
{
  const Case drawn = draw_case (check);
  const GfFormat floats = gf_check_floats (1);
  const int side = drawn.side, height = side * drawn.n_slices;
  const GfCheckInput views =
      gf_check_input (check, floats, drawn.bins, drawn.n_views * drawn.n_rows);
  const GfCheckInput earlier = gf_check_input (check, floats, side, height);
  GfRaster *expected = gf_check_raster (check, 1, side, height);
  GfConeBackProjectOp op = { .views = { views.plane, drawn.n_rows, drawn.first_row },
                             .directions = drawn.directions,
                             .cone = drawn.cone };

  op.radius = (float) (side * gf_check_real (check, 0.3, 0.55));
  op.scale = (float) gf_check_real (check, -1, 1);
  op.by_distance = gf_check_one_in (check, 2);
  op.accumulate = gf_check_one_in (check, 2);
  op.non_negative = gf_check_one_in (check, 4);
  op.slices =
      (GfPlaneStack){ op.accumulate ? earlier.plane : gf_check_target (check, floats, side, height),
                      side, drawn.first_slice };
  for (int row = 0; row < height; row++)
    for (int column = 0; column < side; column++)
      {
        const double x = column - drawn.cone.axis_pixel;
        const double y = drawn.cone.axis_pixel - (double) (row % side);
        const double value = (op.accumulate ? *gf_raster_at (earlier.values, column, row) : 0)
                             + op.scale
                                   * sum_views (&drawn, views.values, op.by_distance, x, y,
                                                drawn.first_slice + row / side);

        if (hypot (x, y) <= op.radius)
          *gf_raster_at (expected, column, row) = op.non_negative ? fmax (value, 0) : value;
      }
  GF_DEVICE_CALL (check->device, cone_back_project, &op);
  gf_check_samples (check, &op.slices.plane, expected, TOLERANCE * drawn.n_views);
}

/* One of x and y is whole. */
static double
sample_volume (const Case *drawn, const GfRaster *slices, double x, double y, double z)
{
  double sum = 0;

  z = CLAMP (z - drawn->first_slice, 0, drawn->n_slices - 1);
  for (int k = (int) z; k < MIN (z + 1, drawn->n_slices); k++)
    for (int j = (int) CLAMP (y, 0, drawn->side); j < MIN (y + 1, drawn->side); j++)
      for (int i = (int) CLAMP (x, 0, drawn->side); i < MIN (x + 1, drawn->side); i++)
        sum += tent (i - x) * tent (j - y) * tent (k - z)
               * *gf_raster_at (slices, i, k * drawn->side + j);
  return sum;
}

static double
follow_ray (const Case *drawn, const GfRaster *slices, const GfView *to, int bin, int row)
{
  const GfCone *cone = &drawn->cone;
  const double t = bin - (double) cone->axis_bin;
  const double distance = fmin (cone->distance, 1e9);
  const double source[] = { cone->axis_pixel + distance * to->sin,
                            cone->axis_pixel + distance * to->cos, cone->middle_row };
  const double way[] = { cone->axis_pixel + t * to->cos - source[0],
                         cone->axis_pixel - t * to->sin - source[1], row - source[2] };
  const int along = fabs (way[1]) >= fabs (way[0]);
  double sum = 0;

  for (int line = 0; line < drawn->side; line++)
    {
      const double part = (line - source[along]) / way[along];

      sum += sample_volume (drawn, slices, along ? source[0] + part * way[0] : line,
                            along ? line : source[1] + part * way[1], source[2] + part * way[2]);
    }
  return sum * hypot (hypot (way[0], way[1]), way[2]) / fabs (way[along]);
}

void
gf_check_cone_project (GfCheck *check)
{
  Case drawn = draw_case (check);

  if (gf_check_one_in (check, 3))
    {
      gf_check_note (check, "but parallel");
      drawn.cone.distance = INFINITY;
      drawn.n_rows = drawn.n_slices;
      drawn.first_row = drawn.first_slice;
    }

  const GfFormat floats = gf_check_floats (1);
  const int height = drawn.n_views * drawn.n_rows;
  const float radius = (float) (drawn.side * gf_check_real (check, 0.3, 0.75));
  GfImage *disc = gf_check_image (check, floats, drawn.side, drawn.side * drawn.n_slices);

  for (int row = 0; row < disc->height; row++)
    for (int x = 0; x < drawn.side; x++)
      if (hypotf ((float) x - drawn.cone.axis_pixel,
                  (float) (row % drawn.side) - drawn.cone.axis_pixel)
          > radius)
        *(float *) gf_image_pixel (disc, x, row) = 0.0f;

  const GfCheckInput slices = gf_check_upload (check, disc);
  const GfConeProjectOp op = {
    .slices = { slices.plane, drawn.side, drawn.first_slice },
    .directions = drawn.directions,
    .cone = drawn.cone,
    .radius = radius,
    .views = { gf_check_target (check, floats, drawn.bins, height), drawn.n_rows, drawn.first_row },
  };
  const double steepest = hypot (1, (drawn.n_rows + 40) / drawn.cone.distance);
  GfRaster *expected = gf_check_raster (check, 1, drawn.bins, height);

  for (int row = 0; row < height; row++)
    for (int bin = 0; bin < drawn.bins; bin++)
      *gf_raster_at (expected, bin, row) =
          follow_ray (&drawn, slices.values, &drawn.directions[row / drawn.n_rows], bin,
                      drawn.first_row + row % drawn.n_rows);
  GF_DEVICE_CALL (check->device, cone_project, &op);
  gf_check_samples (check, &op.views.plane, expected, TOLERANCE / 10 * drawn.side * steepest);
}
