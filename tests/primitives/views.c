/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The stages that prepare a scan's views, and the search for stripes. */

#include "tests/primitives/check.h"

#define FOR_EACH_SAMPLE(stack)                                                                     \
  for (int view = 0; view < gf_plane_stack_count (&(stack)); view++)                               \
    for (int y = (stack).first; y < (stack).first + (stack).height; y++)                           \
      for (int x = 0; x < (stack).plane.width; x++)

typedef struct
{
  GfPlaneStack input, output;
  const GfRaster *values;
  GfRaster *expected;
  int n_views;
} Views;

static GfImage *
draw_views (GfCheck *check, GfSample sample, int width, int height)
{
  GfImage *image = gf_check_image (check, (GfFormat){ sample, 1 }, width, height);

  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++)
      gf_test_set (image, x, y, 0, gf_check_real (check, 0.5, 0.6));
  return image;
}

static Views
upload_views (GfCheck *check, const GfImage *image, int n_views, int first)
{
  const GfCheckInput input = gf_check_upload (check, image);

  return (Views){ { input.plane, image->height / n_views, first },
                  .values = input.values,
                  .n_views = n_views };
}

static Views
new_views (GfCheck *check, int width, int height, int first)
{
  const int n_views = gf_check_int (check, 1, 3);

  return upload_views (check, draw_views (check, GF_SAMPLE_FLOAT, width, n_views * height), n_views,
                       first);
}

static void
add_output (GfCheck *check, Views *views, int width, int height, int first)
{
  views->output =
      (GfPlaneStack){ gf_check_target (check, gf_check_floats (1), width, views->n_views * height),
                      height, first };
  views->expected = gf_check_raster (check, 1, width, views->n_views * height);
}

/* For some of the input's rows. */
static void
add_rows (GfCheck *check, Views *views, int width)
{
  const GfRect area = gf_check_area (check, 1, views->input.height);

  add_output (check, views, width, area.height, views->input.first + area.y);
}

/* Beyond the borders, the nearest. */
static double
input_at (const Views *views, int view, int y, int x)
{
  const GfPlaneStack *input = &views->input;

  return *gf_raster_at (views->values, CLAMP (x, 0, input->plane.width - 1),
                        view * input->height + CLAMP (y - input->first, 0, input->height - 1));
}

static double *
expected_at (const Views *views, int view, int y, int x)
{
  return gf_raster_at (views->expected, x, view * views->output.height + y - views->output.first);
}

static float *
draw_table (GfCheck *check, int count, double least, double most)
{
  float *table = gf_check_alloc (check, count * sizeof *table);

  for (int i = 0; i < count; i++)
    table[i] = (float) gf_check_real (check, least, most);
  return table;
}

static const float *
send (GfCheck *check, const float *table, int count)
{
  return gf_check_upload_bytes (check, table, count * sizeof *table);
}

static void
fill_dead (double *row, int width, double least, double blank)
{
  for (int start = 0, end = 0; start < width; start = ++end)
    {
      int n_dark = 0;

      for (; end < width && !(row[end] >= least); end++)
        n_dark += !isnan (row[end]);
      for (int x = start; x < end; x++)
        if (n_dark > GF_WIDEST_DEAD_RUN || end - start == width)
          row[x] = n_dark > 0 ? least : blank;
        else if (start == 0 || end == width)
          row[x] = row[start == 0 ? end : start - 1];
        else
          row[x] =
              row[start - 1] + (row[end] - row[start - 1]) * (x - start + 1) / (end - start + 1);
    }
}

void
gf_check_correct_views (GfCheck *check)
{
  const int width = gf_check_length (check, 100), height = gf_check_length (check, 10);
  const gboolean counts = gf_check_one_in (check, 2), changes = gf_check_one_in (check, 2);
  const double unit = counts ? G_MAXUINT16 : 1.0, faulty = gf_check_real (check, 0.0, 0.7);
  Views views = upload_views (
      check, draw_views (check, counts ? GF_SAMPLE_U16 : GF_SAMPLE_FLOAT, width, 2 * height), 2, 5);
  const int size = width * height;
  float *dark = draw_table (check, size, 0.0, 0.1 * unit),
        *beam = draw_table (check, size, 0.8 * unit, unit);
  const float *change = draw_table (check, size, -0.1 * unit, 0.1 * unit),
              *times = draw_table (check, 2, 0.0, 1.0);

  for (int i = 0; i < size; i++)
    if (gf_check_real (check, 0.0, 1.0) < faulty)
      *(gf_check_one_in (check, 2) ? &dark[i] : &beam[i]) =
          gf_check_one_in (check, 2) ? NAN : (float) (9 * unit);
  add_output (check, &views, width, height, 5);

  const GfCorrectViewsOp op = { views.input,
                                views.output,
                                send (check, dark, size),
                                send (check, beam, size),
                                changes ? send (check, change, size) : NULL,
                                send (check, times, 2),
                                0.2f,
                                1.0f };

  GF_DEVICE_CALL (check->device, correct_views, &op);
  FOR_EACH_SAMPLE (views.output)
    {
      const int i = (y - 5) * width + x;

      *expected_at (&views, view, y, x) = (unit * input_at (&views, view, y, x) - dark[i])
                                          / (beam[i] + changes * (double) times[view] * change[i]);
      if (x == width - 1)
        fill_dead (expected_at (&views, view, y, 0), width, op.least, op.blank);
    }
  gf_check_samples (check, &views.output.plane, views.expected, 5e-7);
}

/* Noise is no spot, and each one that is planted in it becomes a value from around it. */
void
gf_check_mend_spots (GfCheck *check)
{
  const int width = 2 + gf_check_length (check, 100), height = gf_check_length (check, 12);
  GfImage *image = draw_views (check, GF_SAMPLE_FLOAT, width, height);
  const gboolean marks = gf_check_one_in (check, 2);

  for (int y = gf_check_int (check, 0, 3); y < height; y += 4)
    for (int x = gf_check_int (check, 0, 5); x < width; x += 6)
      ((float *) gf_image_row (image, y))[x] = (float) gf_check_int (check, 0, 2);

  Views views = upload_views (check, image, 1, 0);

  add_rows (check, &views, width);

  const GfMendSpotsOp op = { views.input, views.output, 0.03f,
                             gf_check_one_in (check, 2) ? 1.5f : 0.0f, marks };

  GF_DEVICE_CALL (check->device, mend_spots, &op);

  const GfImage *found = gf_check_download (check, &views.output.plane);

  FOR_EACH_SAMPLE (views.output)
    {
      const double value = input_at (&views, view, y, x),
                   result = ((float *) gf_image_row (found, y - views.output.first))[x];
      const gboolean is_bright = value >= 1.0 && value > op.least;

      if (marks)
        gf_check_number (check, "a mark", result, is_bright ? 1.0 : value == 0.0 ? -1.0 : 0.0, 0.0);
      else
        gf_check_number (check, "a sample", result, is_bright ? 0.55 : value,
                         is_bright ? 0.05 : 0.0);
    }
}

void
gf_check_bin_views (GfCheck *check)
{
  const int binning = gf_check_int (check, 2, 5), width = gf_check_length (check, 70),
            height = gf_check_length (check, 9);
  Views views = new_views (check, width * binning + 1, height * binning, 3 * binning);

  add_output (check, &views, width, height, 3);
  GF_DEVICE_CALL (check->device, bin_views, &(GfBinViewsOp){ views.input, views.output, binning });
  FOR_EACH_SAMPLE (views.output)
    for (int i = 0; i < binning * binning; i++)
      *expected_at (&views, view, y, x) +=
          input_at (&views, view, y * binning + i / binning, x * binning + i % binning)
          / (binning * binning);
  gf_check_samples (check, &views.output.plane, views.expected, 6e-7);
}

/* Floats as pairs, which are aligned as such. */
static GfPlaneStack
pair_up (GfCheck *check, const GfPlaneStack *floats)
{
  const GfImage *image = gf_check_download (check, &floats->plane);
  guint8 *pixels = gf_check_upload_bytes (check, image->pixels, image->stride * image->height);

  return (
      GfPlaneStack){ { pixels, image->stride, image->width / 2, image->height, GF_SAMPLE_FLOAT, 2 },
                     floats->height,
                     floats->first };
}

void
gf_check_filter_columns (GfCheck *check)
{
  const int width = 2 * gf_check_length (check, 100), reach = gf_check_int (check, 0, 12);
  Views views = new_views (check, width, gf_check_length (check, 20), 7);
  float *taps = draw_table (check, width * (reach + 1), -0.1, 0.1);
  int *reaches = gf_check_alloc (check, width * sizeof *reaches);

  for (int x = 0; x < width; x++)
    {
      reaches[x / 2] = reach - x / 2 * 2 * reach / width;
      for (int distance = reaches[x / 2] + 1; distance <= reach; distance++)
        taps[distance * width + x] = 0.0f;
    }
  add_rows (check, &views, width);

  const GfFilterColumnsOp op = { pair_up (check, &views.input), pair_up (check, &views.output),
                                 send (check, taps, width * (reach + 1)),
                                 gf_check_upload_bytes (check, reaches, width * sizeof *reaches) };
  GfPlane result = op.output.plane;

  GF_DEVICE_CALL (check->device, filter_columns, &op);
  FOR_EACH_SAMPLE (views.output)
    for (int i = 0; i <= reach; i++)
      *expected_at (&views, view, y, x) +=
          taps[i * width + x]
          * (input_at (&views, view, y - i, x) + input_at (&views, view, y + i, x));
  result.width = width;
  result.channels = 1;
  gf_check_samples (check, &result, views.expected, 5e-7);
}

void
gf_check_take_logarithm (GfCheck *check)
{
  const GfImage *image =
      gf_check_image (check, gf_check_floats (1), gf_check_length (check, 2200), 4);
  Views views = upload_views (check, image, 2, 1);
  const float *offsets = draw_table (check, 2, -0.3, 0.3),
              least = (float) gf_check_spread (check, 1e-6, 0.1);

  add_rows (check, &views, image->width);

  const GfTakeLogarithmOp op = { views.input, views.output, send (check, offsets, 2), least };

  GF_DEVICE_CALL (check->device, take_logarithm, &op);
  FOR_EACH_SAMPLE (views.output)
    *expected_at (&views, view, y, x) =
        -log (fmax (input_at (&views, view, y, x), least)) - offsets[view];
  gf_check_samples (check, &views.output.plane, views.expected, 3e-6);
}

static double
catmull_rom (double distance)
{
  const double d = fabs (distance);

  return d < 1.0 ? 1.0 - d * d * (2.5 - 1.5 * d) : 2.0 - d * (4.0 - d * (2.5 - 0.5 * d));
}

void
gf_check_shear_views (GfCheck *check)
{
  const int width = gf_check_length (check, 300);
  const double most = gf_check_spread (check, 1e-4, 0.6);
  Views views = new_views (check, width, gf_check_length (check, 12), 2);

  add_rows (check, &views, width);

  const GfShearViewsOp op = { views.input,
                              views.output,
                              gf_check_one_in (check, 2),
                              gf_check_real (check, -8.0, 8.0),
                              gf_check_one_in (check, 8) ? 0.0 : gf_check_real (check, -most, most),
                              gf_check_real (check, -most, most) };

  gf_check_note (check, "vertical %d, by %g + %g x + %g y", op.vertical, op.origin, op.per_column,
                 op.per_row);
  GF_DEVICE_CALL (check->device, shear_views, &op);
  FOR_EACH_SAMPLE (views.output)
    {
      const double shift = op.origin + x * op.per_column + y * op.per_row;

      for (int i = (int) floor (shift) - 1; i < floor (shift) + 3; i++)
        *expected_at (&views, view, y, x) +=
            catmull_rom (shift - i)
            * input_at (&views, view, y + op.vertical * i, x + !op.vertical * i);
    }
  gf_check_samples (check, &views.output.plane, views.expected, 5e-7);
}

void
gf_check_weigh_views (GfCheck *check)
{
  const int width = gf_check_length (check, 200), padding = gf_check_int (check, 0, 40),
            bins = width + padding;
  Views views = new_views (check, width, gf_check_length (check, 10), 4);
  const float *scales = draw_table (check, 3, 0.5, 1.0),
              *weights = draw_table (check, 3 * bins, 0.0, 1.0);

  add_rows (check, &views, bins);

  const GfWeighViewsOp op = { views.input,
                              views.output,
                              gf_check_int (check, 0, padding),
                              gf_check_one_in (check, 3) ? NULL : send (check, scales, 3),
                              send (check, weights, 3 * bins),
                              gf_check_one_in (check, 2) ? bins : 0,
                              gf_check_one_in (check, 2) ? 0.01f : 0.0f,
                              30.5f,
                              6.5f };

  GF_DEVICE_CALL (check->device, weigh_views, &op);
  FOR_EACH_SAMPLE (views.output)
    *expected_at (&views, view, y, x) = input_at (&views, view, y, x - op.first_bin)
                                        * (op.scales ? scales[view] : 1.0)
                                        * weights[view * op.weights_step + x]
                                        * cos (atan (op.nearness * hypot (x - 30.5, y - 6.5)));
  gf_check_samples (check, &views.output.plane, views.expected, 5e-7);
}

/* Sums all views in two calls, in periods that they take turns at. */
static GfPlaneStack
summarize_views (GfCheck *check, const Views *views, int n_periods)
{
  const GfPlaneStack *input = &views->input;
  const int width = input->plane.width, height = input->height, cut = views->n_views / 2;
  const GfPlaneStack summary = { gf_check_target (check, gf_check_floats (1), width,
                                                  GF_SUMMARY_SIZE * height),
                                 height, input->first };
  GfViewPeriod *periods = gf_check_alloc (check, views->n_views * sizeof *periods);
  GfSumPeriodsOp op = { *input, summary, .begins = true };

  for (int view = 0; view < views->n_views; view++)
    periods[view] = (GfViewPeriod){ view % n_periods, (float) n_periods / (float) views->n_views };
  op.periods = gf_check_upload_bytes (check, periods, views->n_views * sizeof *periods);
  op.input.plane.height = cut * height;
  op.output.plane.height = height;
  GF_DEVICE_CALL (check->device, pointwise, &(GfPointwiseOp){ .target = summary.plane });
  GF_DEVICE_CALL (check->device, sum_periods, &op);
  op.input.plane = gf_plane_crop (
      &input->plane, &(GfRect){ 0, cut * height, width, (views->n_views - cut) * height });
  op.periods += cut;
  op.begins = false;
  GF_DEVICE_CALL (check->device, sum_periods, &op);
  return summary;
}

void
gf_check_sum_periods (GfCheck *check)
{
  const int n_periods = gf_check_int (check, 2, GF_MOST_PERIODS), each = gf_check_int (check, 1, 3);
  const int width = gf_check_length (check, 70), height = gf_check_length (check, 3),
            n_views = each * n_periods;
  Views views = upload_views (check, draw_views (check, GF_SAMPLE_FLOAT, width, n_views * height),
                              n_views, 2);

  views.output = summarize_views (check, &views, n_periods);
  views.expected = gf_check_raster (check, 1, width, GF_SUMMARY_SIZE * height);
  FOR_EACH_SAMPLE (views.input)
    {
      const double value = *expected_at (&views, GF_SUMMARY_LATEST, y, x) =
          input_at (&views, view, y, x);

      *expected_at (&views, GF_SUMMARY_PERIODS + view % n_periods, y, x) += value / each;
      *expected_at (&views, GF_SUMMARY_ACTIVITY, y, x) +=
          fabs (value - input_at (&views, MAX (view - 1, 0), y, x));
    }
  gf_check_samples (check, &views.output.plane, views.expected, 4e-6);
}

/* Each row has a stripe, a stuck bin and a dropout, under a sample that changes with the view. */
void
gf_check_find_stripes (GfCheck *check)
{
  const int width = gf_check_int (check, 70, 110), height = gf_check_int (check, 1, 2),
            n_views = 2 * GF_MOST_PERIODS;
  const int widest = gf_check_int (check, 1, 5), stripe = gf_check_int (check, 10, 15), stuck = 35,
            dropout = 55;
  const double offset = gf_check_real (check, -0.5, 0.5),
               slope = gf_check_real (check, -1e-4, 1e-4);
  GfImage *image = draw_views (check, GF_SAMPLE_FLOAT, width, n_views * height);

  for (int y = 0; y < image->height; y++)
    for (int x = 0; x < width; x++)
      {
        const int view = y / height;
        float *value = (float *) gf_image_row (image, y) + x;

        *value = (float) (*value / 1000.0 + 0.2 * sin (view) + slope * x
                          + (x >= stripe && x < stripe + widest ? offset : 0.0)
                          + (x == dropout && view % GF_MOST_PERIODS < 9 ? 0.3 : 0.0));
        *value = x == stuck ? 0.7f : *value;
      }

  Views views = upload_views (check, image, n_views, 3);
  GfFindStripesOp op = { summarize_views (check, &views, GF_MOST_PERIODS),
                         { gf_check_target (check, gf_check_floats (1), width, height), height, 3 },
                         .n_periods = GF_MOST_PERIODS,
                         widest,
                         gf_check_one_in (check, 2) };

  for (; op.pass < GF_STRIPES_N_PASSES; op.pass++)
    GF_DEVICE_CALL (check->device, find_stripes, &op);

  const GfImage *found = gf_check_download (check, &op.output.plane);

  FOR_EACH_SAMPLE (op.output)
    {
      const double value = ((float *) gf_image_row (found, y - 3))[x];

      gf_check_number (check, "being dead", isnan (value) != 0, x == stuck || x == dropout, 0.0);
      if (!isnan (value))
        gf_check_number (check, "an offset", op.as_gain ? -log (value) : value,
                         x >= stripe && x < stripe + widest ? offset : 0.0, 1e-3);
    }
}
