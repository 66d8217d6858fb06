/* SPDX-License-Identifier: GPL-3.0-or-later */

/* `method=iterative`, `smoothing` and `non-negative`. */

#include "tests/tomography/scans.h"

#define ITERATIVE "method=iterative non-negative=true"

/* The iterative method's error as a share of FBP's. */
static double
error_against_fbp (int size, const char *counts, const char *geometry)
{
  g_autoptr (GfImage) head = draw_object (shepp_logan, size / 2.0, size);
  g_autoptr (GfImage) scan = radon (head, "%s %s", counts, geometry);
  g_autoptr (GfImage) direct = inverse (scan, "width=%d height=%d %s", size, size, geometry);
  g_autoptr (GfImage) iterated =
      inverse (scan, ITERATIVE " width=%d height=%d %s", size, size, geometry);
  const double share = rms_difference (iterated, head) / rms_difference (direct, head);

  g_test_message ("%s %s: %.3f of FBP's error", counts, geometry, share);
  g_assert_cmpfloat (summarize (iterated).least, >=, 0.0);
  return share;
}

static void
test_few_angles (void)
{
  static const char *const geometries[] = { "center-offset=-11.3", "layout=columns",
                                            "bin-width=0.5", "start-angle=70 angle-range=-180" };

  g_assert_cmpfloat (error_against_fbp (161, "angles=30", "bin-width=1"), <=, 0.5);
  g_assert_cmpfloat (error_against_fbp (161, "angles=30 bins=161", "bin-width=1"), <=, 0.5);
  for (gsize i = 0; i < G_N_ELEMENTS (geometries); i++)
    g_assert_cmpfloat (error_against_fbp (96, "angles=20", geometries[i]), <=, 0.5);
}

static void
test_missing_angles (void)
{
  g_assert_cmpfloat (error_against_fbp (161, "angles=120", "angle-range=120"), <, 1.0);
}

static void
test_many_angles (void)
{
  g_assert_cmpfloat (error_against_fbp (64, "angles=333", "angle-range=360"), <, 1.0);
}

static void
test_thousand_iterations (void)
{
  static const double bin_widths[] = { 1.0, 0.25, 4.0 };
  g_autoptr (GRand) rand = g_rand_new_with_seed (10);

  for (int i = 0; i < 6; i++)
    {
      const double bin_width = bin_widths[i / 2];
      g_autoptr (GfImage) scan = scan_object (shepp_logan, 22, "angles=40 bins=%d bin-width=%g",
                                              (int) (48 / bin_width), bin_width);
      const double density = expose (scan, 1e4, rand);
      g_autoptr (GfImage) slice = inverse (
          scan, "input=transmission method=iterative iterations=1000 bin-width=%g non-negative=%s",
          bin_width, i % 2 ? "true" : "false");

      g_test_message ("Bins of %g: RMS %g", bin_width, summarize (slice).rms / density);
      g_assert_cmpfloat (summarize (slice).rms, <, density);
    }
}

/* What lies outside a small slice must not be pressed into it. */
static void
test_size_only_crops (void)
{
  g_autoptr (GfImage) scan = scan_object (shepp_logan, 30, "angles=30 bins=64");
  g_autoptr (GfImage) large = inverse (scan, ITERATIVE " width=90 height=81");
  g_autoptr (GfImage) small = inverse (scan, ITERATIVE " width=20 height=31");
  const GfImage middle = gf_image_crop (large, (GfRect){ 35, 25, 20, 31 });

  assert_alike (small, &middle);
}

static void
test_smoothing (void)
{
  g_autoptr (GfImage) head = draw_object (shepp_logan, 128, 256);
  g_autoptr (GfImage) scan = radon (head, "angles=30 bins=256");
  g_autoptr (GfImage) rough = inverse (scan, ITERATIVE);
  g_autoptr (GfImage) smooth = inverse (scan, ITERATIVE " smoothing=50");

  g_test_message ("RMS error %g, and %g without", rms_difference (smooth, head),
                  rms_difference (rough, head));
  g_assert_cmpfloat (rms_difference (smooth, head), <=, 0.75 * rms_difference (rough, head));
  g_assert_cmpfloat (rms_difference (smooth, head), <, 0.02);
  g_assert_cmpfloat (summarize (smooth).least, >=, 0.0);
}

static void
test_non_negative_fbp (void)
{
  g_autoptr (GfImage) scan = scan_object (shepp_logan, 30, "angles=30 bins=64");
  g_autoptr (GfImage) expected = inverse (scan, "non-negative=false");
  g_autoptr (GfImage) clipped = inverse (scan, "non-negative=true");

  g_assert_cmpfloat (summarize (expected).least, <, 0.0);
  for (int y = 0; y < expected->height; y++)
    for (int x = 0; x < expected->width; x++)
      *sample_at (expected, x, y) = MAX (*sample_at (expected, x, y), 0.0f);
  assert_alike (clipped, expected);
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv, NULL);
  g_test_add_func ("/iterative/few-angles", test_few_angles);
  g_test_add_func ("/iterative/missing-angles", test_missing_angles);
  g_test_add_func ("/iterative/many-angles", test_many_angles);
  g_test_add_func ("/iterative/thousand-iterations", test_thousand_iterations);
  g_test_add_func ("/iterative/size-only-crops", test_size_only_crops);
  g_test_add_func ("/iterative/smoothing", test_smoothing);
  g_test_add_func ("/non-negative/fbp", test_non_negative_fbp);
  return g_test_run ();
}
