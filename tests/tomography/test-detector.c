/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a real detector delivers: counts, dead bins and uneven gain. */

#include "engine/core/rank.h"
#include "engine/filters/tomography/detector/sinogram.h"
#include "tests/tomography/scans.h"

#define SMALL_SCAN "angles=120 bins=129"

static GfImage *
scan_transmission (const char *geometry, double radius)
{
  GfImage *scan = scan_object (shepp_logan, radius, "%s", geometry);

  expose (scan, 1.0, NULL);
  return scan;
}

static GfImage *
reconstruct (const GfImage *scan, int remove_rings)
{
  return inverse (scan, "input=transmission white-level=1 remove-rings=%d", remove_rings);
}

static double
span (const GfImage *image)
{
  const Summary summary = summarize (image);

  return summary.most - summary.least;
}

static void
change_bin (GfImage *scan, int bin, double gain, double offset)
{
  for (int i = 0; i < scan->height; i++)
    *sample_at (scan, bin, i) = (float) (*sample_at (scan, bin, i) * gain + offset);
}

/* The scan as a layer whose own numbers, up to `full`, run from black to white. */
static GfImage *
digitize (const GfImage *scan, GfFormat format, double full, double black, double white)
{
  GfImage *layer = gf_test_image_new (format, scan->width, scan->height);

  for (int y = 0; y < scan->height; y++)
    for (int x = 0; x < scan->width; x++)
      gf_test_set (layer, x, y, 0, (black + *sample_at (scan, x, y) * (white - black)) / full);
  return layer;
}

static void
test_levels (void)
{
  static const struct
  {
    GfFormat format;
    double full, black, white, tolerance;
  } layers[] = {
    { { GF_SAMPLE_U8, 1 }, 255, 10, 240, 1e-2 },
    { { GF_SAMPLE_U16, 2 }, 65535, 100, 4000, 1e-3 },
    { { GF_SAMPLE_U16, 1 }, 65535, 0, 65535, 1e-4 },
    { { GF_SAMPLE_FLOAT, 1 }, 1, 0, 0.9, 1e-5 },
    { { GF_SAMPLE_FLOAT, 1 }, 1, 500, 30000, 1e-5 },
    { { GF_SAMPLE_FLOAT, 1, { NULL }, G_MAXUINT32 }, G_MAXUINT32, 1e3, 1e6, 1e-5 },
  };
  g_autoptr (GfImage) scan = scan_object (shepp_logan, 55, SMALL_SCAN);
  g_autoptr (GfImage) expected = inverse (scan, "input=sum");

  gf_test_rescale (expected, expose (scan, 1.0, NULL), 0.0);
  for (gsize i = 0; i < G_N_ELEMENTS (layers); i++)
    for (int estimate = 0; estimate < 2; estimate++)
      {
        g_autoptr (GfImage) layer =
            digitize (scan, layers[i].format, layers[i].full, layers[i].black, layers[i].white);
        g_autoptr (GfImage) slice =
            inverse (layer, "input=transmission black-level=%g white-level=%g", layers[i].black,
                     estimate ? 0.0 : layers[i].white);

        g_assert_cmpfloat (rms_difference (slice, expected), <,
                           layers[i].tolerance * span (expected));
      }
}

/* Unfiltered back-projection shows a wrong white as it is: as the logarithm of its ratio. */
static void
test_white_through_noise (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (6);
  g_autoptr (GfImage) scan = scan_object (shepp_logan, 50, SMALL_SCAN " center-offset=-25");

  expose (scan, 1e4, rand);
  change_bin (scan, 120, 0.0, 65535.0);
  change_bin (scan, 128, 0.0, 0.0);

  g_autoptr (GfImage) estimated = inverse (scan, "input=transmission method=backprojection");
  g_autoptr (GfImage) given =
      inverse (scan, "input=transmission method=backprojection white-level=10000");

  g_assert_cmpfloat (rms_difference (estimated, given), <, 0.003);
}

static void
test_zeros_and_hot_pixels (void)
{
  g_autoptr (GfImage) scan = scan_transmission (SMALL_SCAN, 55);
  g_autoptr (GfImage) clean = reconstruct (scan, 0);

  *sample_at (scan, 0, 3) = *sample_at (scan, 128, 4) = *sample_at (scan, 60, 5) = 0.0f;
  *sample_at (scan, 70, 50) = *sample_at (scan, 71, 50) = -0.01f;

  g_autoptr (GfImage) with_zeros = reconstruct (scan, 0);

  g_assert_cmpfloat (rms_difference (with_zeros, clean), <, 0.001 * span (clean));

  *sample_at (scan, 40, 80) = G_MAXFLOAT;
  memset (gf_image_row (scan, 90), 0, scan->stride);

  g_autoptr (GfImage) with_worse = inverse (scan, "input=transmission");

  g_assert_cmpfloat (summarize (with_worse).rms, <, span (clean));
}

static void
test_opaque_object (void)
{
  g_autoptr (GfImage) pin = scan_object (unit_disc, 6, SMALL_SCAN);

  gf_test_rescale (pin, -1e3, 1.0);

  g_autoptr (GfImage) layer = digitize (pin, (GfFormat){ GF_SAMPLE_U8, 1 }, 255, 0, 255);
  g_autoptr (GfImage) slice = inverse (layer, "input=transmission method=backprojection");

  g_assert_cmpfloat_with_epsilon (*sample_at (slice, 64, 64), log (255 / 0.5), 1e-3);
}

static void
test_colors_without_light (void)
{
  g_autoptr (GfImage) scan = scan_transmission (SMALL_SCAN, 55);
  g_autoptr (GfImage) red = digitize (scan, (GfFormat){ GF_SAMPLE_U16, 3 }, 65535, 9, 60000);
  g_autoptr (GfImage) expected = reconstruct (scan, 0);
  g_autoptr (GfImage) slice = inverse (red, "input=transmission black-level=9");

  for (int x = 0; x < slice->width; x++)
    {
      const float *pixel = sample_at (slice, x, 64);

      g_assert_cmpfloat_with_epsilon (pixel[0], *sample_at (expected, x, 64), 1e-4);
      g_assert_cmpfloat (pixel[1], ==, 0.0f);
      g_assert_cmpfloat (pixel[2], ==, 0.0f);
    }
}

static void
test_bad_levels (void)
{
  g_autoptr (GfImage) scan = scan_transmission (SMALL_SCAN, 55);
  const GfSource source = gf_image_source (scan);

  assert_inverse_fails (&source, 1, "input=transmission white-level=0.5 black-level=0.5",
                        GF_ERROR_ARGUMENT, "white-level");
  assert_inverse_fails (&source, 1, "input=transmission black-level=100", GF_ERROR_DATA,
                        "black-level");
}

static void
test_looks_like_transmission (void)
{
  g_autoptr (GfImage) head = draw_object (shepp_logan, 30, 64);

  for (GfLayout layout = GF_LAYOUT_ROWS; layout <= GF_LAYOUT_COLUMNS; layout++)
    {
      g_autoptr (GfImage) scan = radon (head, "layout=%s", layout ? "columns" : "rows");
      const GfSource source = gf_image_source (scan);

      g_assert_false (gf_sinogram_looks_like_transmission (&source, layout));
      expose (scan, 1000, NULL);
      g_assert_true (gf_sinogram_looks_like_transmission (&source, layout));
      gf_test_rescale (scan, 0.0, 0.8);
      g_assert_false (gf_sinogram_looks_like_transmission (&source, layout));
    }
}

/* What is left, after `remove-rings`, of the error that the faults add. */
static double
error_left (const GfImage *faulty, const GfImage *clean_slice, int width)
{
  g_autoptr (GfImage) ringed = reconstruct (faulty, 0);
  g_autoptr (GfImage) repaired = reconstruct (faulty, width);
  const double left = rms_difference (repaired, clean_slice) / rms_difference (ringed, clean_slice);

  g_test_message ("%.3f of the error is left", left);
  return left;
}

static void
test_gain_errors (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (7);
  g_autoptr (GfImage) scan = scan_transmission ("angles=401 bins=401", 200);
  g_autoptr (GfImage) clean = reconstruct (scan, 0);
  g_autoptr (GfImage) treated = reconstruct (scan, 11);
  const GfSource source = gf_image_source (scan);

  g_test_message ("A clean scan changes by %.4f", rms_difference (treated, clean) / span (clean));
  g_assert_cmpfloat (rms_difference (treated, clean), <, 0.01 * span (clean));
  for (int trial = 0; trial < 3; trial++)
    {
      g_autoptr (GfImage) faulty = gf_image_new_from_source (&source, NULL, NULL);

      for (int j = 0; j < faulty->width; j++)
        change_bin (faulty, j, 1.0 + 0.02 * random_normal (rand), 0.0);
      g_assert_cmpfloat (error_left (faulty, clean, 11), <=, 0.5);
    }
}

static void
test_widest_stripe (void)
{
  for (int width = 1; width <= 11; width += 5)
    {
      g_autoptr (GfImage) scan = scan_transmission ("angles=180 bins=301", 150);
      g_autoptr (GfImage) clean = reconstruct (scan, 0);

      for (int j = 0; j < width; j++)
        change_bin (scan, 190 + j, 0.6, 0.0);
      g_assert_cmpfloat (error_left (scan, clean, width), <, 0.5);
    }
}

static void
test_dead_bins (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (8);
  g_autoptr (GfImage) scan = scan_object (shepp_logan, 140, "angles=180 bins=301");

  expose (scan, 1e5, rand);
  gf_test_rescale (scan, 1e-5, 0.0);

  g_autoptr (GfImage) clean = reconstruct (scan, 0);

  for (int j = 100; j < 105; j++)
    change_bin (scan, j, 0.0, 0.0);
  change_bin (scan, 0, 0.0, 0.2);
  change_bin (scan, 170, 0.0, 6.0);
  for (int i = 0; i < scan->height; i++)
    *sample_at (scan, 200, i) = (float) g_rand_double_range (rand, 1e-4, 1e-2);

  g_autoptr (GfImage) repaired = reconstruct (scan, 5);

  g_assert_cmpfloat (error_left (scan, clean, 5), <, 0.01);
  g_assert_cmpfloat (rms_difference (repaired, clean), <, 0.01 * span (clean));
}

static void
test_dropouts (void)
{
  static const struct
  {
    int bin, bins, view, views;
    double gain;
  } faults[] = {
    { 190, 1, 40, 45, 0.01 }, { 100, 2, 0, 90, 0.5 },   { 170, 6, 120, 60, 0.0 },
    { 149, 1, 77, 6, 0.05 },  { 60, 1, 30, 100, 1.25 }, { 0, 1, 90, 40, 0.1 },
  };
  g_autoptr (GRand) rand = g_rand_new_with_seed (12);

  for (gsize f = 0; f < G_N_ELEMENTS (faults); f++)
    {
      g_autoptr (GfImage) scan = scan_object (shepp_logan, 140, "angles=180 bins=301");

      expose (scan, 1e5, rand);
      gf_test_rescale (scan, 1e-5, 0.0);

      g_autoptr (GfImage) clean = reconstruct (scan, 7);

      for (int i = 0; i < faults[f].views; i++)
        for (int j = 0; j < faults[f].bins; j++)
          *sample_at (scan, faults[f].bin + j, faults[f].view + i) *= (float) faults[f].gain;
      g_assert_cmpfloat (error_left (scan, clean, 7), <, 0.2);
    }
}

/* A wire lingers in one bin where it turns back, and so does the edge of a disc. */
static void
test_wires_are_no_dropouts (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (13);

  for (int i = 0; i < 60; i++)
    {
      const double thickness = g_rand_double_range (rand, 0.007, i % 2 ? 0.02 : 0.2);
      const Ellipse wire[] = { { 0.02, 1.0, 1.0 },
                               { 1.0, thickness, thickness, g_rand_double_range (rand, 0.08, 0.7) },
                               { 0.0 } };
      g_autoptr (GfImage) scan =
          scan_object (wire, 100, "angles=360 bins=221 angle-range=%d", i % 4 < 2 ? 180 : 360);
      GfTask task = gf_task_new (NULL);

      for (int view = 0; view < 360; view++)
        for (int j = 0; j < 221; j++)
          *sample_at (scan, j, view) += (float) (0.02 * random_normal (rand));

      const GfSource source = gf_image_source (scan);
      g_autoptr (GfSinogram) mended = gf_sinogram_read (&source, GF_LAYOUT_ROWS, &task, NULL);

      /* Only a dead bin changes by more than one offset. */
      g_assert_true (gf_sinogram_remove_stripes (mended, 11, &task, NULL));
      for (int j = 0; j < 221; j++)
        g_assert_cmpfloat_with_epsilon (gf_sinogram_row (mended, 0)[j] - *sample_at (scan, j, 0),
                                        gf_sinogram_row (mended, 99)[j] - *sample_at (scan, j, 99),
                                        1e-5);
    }
}

static void
test_quantiles (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (9);

  for (int count = 1; count <= 200; count++)
    {
      const int n_quantiles = MIN (count, 1 + count % 31), repeats = 1 + count % 3;
      float values[200], quantiles[31];

      for (int i = 0; i < count; i++)
        {
          const int place = g_rand_int_range (rand, 0, i + 1), value = i / repeats;

          values[i] = place < i ? values[place] : 0.0f;
          values[place] = (float) value;
        }
      gf_quantiles (values, count, quantiles, n_quantiles);
      for (int q = 0; q < n_quantiles; q++)
        g_assert_cmpfloat_with_epsilon (quantiles[q] * repeats, (q + 0.5) * count / n_quantiles,
                                        1.0 + repeats + 0.6 * count / n_quantiles);
      g_assert_cmpint ((int) gf_median (values, count), ==, count / 2 / repeats);
    }
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv, NULL);
  g_test_add_func ("/transmission/levels", test_levels);
  g_test_add_func ("/transmission/white-through-noise", test_white_through_noise);
  g_test_add_func ("/transmission/zeros-and-hot-pixels", test_zeros_and_hot_pixels);
  g_test_add_func ("/transmission/opaque-object", test_opaque_object);
  g_test_add_func ("/transmission/colors-without-light", test_colors_without_light);
  g_test_add_func ("/transmission/bad-levels", test_bad_levels);
  g_test_add_func ("/transmission/looks-like", test_looks_like_transmission);
  g_test_add_func ("/rings/gain-errors", test_gain_errors);
  g_test_add_func ("/rings/widest-stripe", test_widest_stripe);
  g_test_add_func ("/rings/dead-bins", test_dead_bins);
  g_test_add_func ("/rings/dropouts", test_dropouts);
  g_test_add_func ("/rings/wires-are-no-dropouts", test_wires_are_no_dropouts);
  g_test_add_func ("/rings/quantiles", test_quantiles);
  return g_test_run ();
}
