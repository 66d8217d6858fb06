/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Background Blur against what the manual promises. */

#include "engine/filters/background-blur/background-blur.h"
#include "engine/filters/gaussian/gaussian.h"
#include "tests/engine/support/support.h"

static const GfLight linear = GF_LIGHT_LINEAR;

static GfImage *
new_grey (int width, int height)
{
  return gf_test_image_new (gf_test_format (GF_SAMPLE_FLOAT, 1, GF_TONE_PLAIN), width, height);
}

static GfImage *
blur_area (const char *arguments, const GfImage *input, const GfImage *map, const GfRect *area,
           gsize strip_budget)
{
  GfSettings settings = gf_test_settings (&gf_background_blur_filter, arguments);
  const GfSource source = gf_image_source (map);
  GfRun run = gf_test_run ();

  run.strip_budget = strip_budget;
  gf_background_blur_settings (&settings)->map.source = &source;
  return gf_test_blur (&settings, input, area, &run);
}

static GfImage *
blur (const char *arguments, const GfImage *input, const GfImage *map)
{
  return blur_area (arguments, input, map, NULL, 0);
}

/* Black within `radius` of the middle, and white from `feather` further out. */
static GfImage *
new_round_map (int width, int height, double radius, double feather)
{
  GfImage *map = new_grey (width, height);

  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++)
      {
        const double outside = hypot (x - width / 2.0, y - height / 2.0) - radius;

        gf_test_set (map, x, y, 0, feather > 0 ? CLAMP (outside / feather, 0, 1) : outside > 0);
      }
  return map;
}

static gboolean
same_pixel (const GfImage *a, const GfImage *b, int x, int y)
{
  const GfImage one = gf_image_crop (b, (GfRect){ x, y, 1, 1 });

  return gf_test_same_bits (a, &one);
}

/* G(pixels × map) / G(map), in float64. */
static GfRaster *
normalized_gaussian (double sigma, const GfImage *input, const GfImage *map)
{
  const GfRect all = { 0, 0, input->width, input->height };
  GfSettings gaussian = gf_settings_default (&gf_gaussian_filter);
  g_autoptr (GfRaster) pixels = gf_raster_load (input, &linear);
  g_autoptr (GfRaster) weights = gf_raster_load (map, NULL);
  g_autoptr (GfRaster) weighted = gf_raster_new (all, pixels->colors + 1);

  gf_gaussian_settings (&gaussian)->sigma_x = gf_gaussian_settings (&gaussian)->sigma_y = sigma;
  for (int y = 0; y < all.height; y++)
    for (int x = 0; x < all.width; x++)
      {
        double *to = gf_raster_at (weighted, x, y);

        memcpy (to, gf_raster_at (pixels, x, y), pixels->colors * sizeof (double));
        to[pixels->colors] = gf_raster_alpha (pixels, x, y) * *gf_raster_at (weights, x, y);
      }

  GfRaster *result = gf_reference_blur (&gaussian, weighted, all);
  g_autoptr (GfRaster) sums = gf_reference_blur (&gaussian, weights, all);

  for (gsize i = 0; i < (gsize) all.width * all.height; i++)
    result->values[i * result->channels + result->colors] /= MAX (sums->values[i], 1e-300);
  return result;
}

static void
check_hard_map (double sigma, const GfImage *input, const GfImage *map)
{
  g_autofree char *arguments = g_strdup_printf ("sigma=%g dither=false", sigma);
  g_autoptr (GfImage) output = blur (arguments, input, map);
  g_autoptr (GfRaster) actual = gf_raster_load (output, &linear);
  g_autoptr (GfRaster) expected = normalized_gaussian (sigma, input, map);
  /* Half a level, where the curves are steepest, in colour and in alpha. */
  const double rounding =
      input->format.sample == GF_SAMPLE_FLOAT ? 0 : 2 / gf_test_full_scale (input->format.sample);

  for (int y = 0; y < input->height; y++)
    for (int x = 0; x < input->width; x++)
      {
        if (gf_test_get (map, x, y, 0) == 0)
          {
            g_assert_true (same_pixel (input, output, x, y));
            continue;
          }

        const double alpha = gf_raster_alpha (actual, x, y);
        const double true_alpha = gf_raster_alpha (expected, x, y);

        g_assert_cmpfloat_with_epsilon (alpha, true_alpha, GF_TEST_TOLERANCE + rounding);
        for (int c = 0; c < actual->colors; c++)
          g_assert_cmpfloat_with_epsilon (gf_raster_at (actual, x, y)[c] * alpha,
                                          gf_raster_at (expected, x, y)[c] * true_alpha,
                                          GF_TEST_TOLERANCE + rounding);
      }
}

static void
test_hard_map (void)
{
  static const double sigmas[] = { 0.4, 3, 7.9, 15, 40 };
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (GfImage) map = new_round_map (131, 70, 24, 0);
  int turn = 0;

  for (GfSample sample = GF_SAMPLE_U8; sample <= GF_SAMPLE_FLOAT; sample++)
    for (int channels = 1; channels <= 4; channels++, turn++)
      {
        g_autoptr (GfImage) input = gf_test_image_random (
            gf_test_format (sample, channels, turn % GF_N_TONES), 131, 70, GF_PATTERN_BLOCKS, rand);

        check_hard_map (sigmas[turn % G_N_ELEMENTS (sigmas)], input, map);
      }
}

/* A lone pixel of background weighs so little that a Gaussian's far tails decide its value. */
static void
test_lone_pixel (void)
{
  for (int radius = 44; radius <= 68; radius += 8)
    {
      g_autoptr (GfImage) map = new_round_map (200, 200, radius, 0);
      g_autoptr (GfImage) input = new_round_map (200, 200, radius, 0);

      gf_test_set (map, 100, 100, 0, 1);
      check_hard_map (15, input, map);
    }
}

/* Not even at a thousand times the background's brightness, and whatever lies between the two. */
static void
test_no_glow (gconstpointer arguments)
{
  static const double pairs[][2] = {
    { 0, 1 }, { 0.7, 1 }, { 0.3, 0.61 }, { 0.1, 0.21 }, { 0, 0.02 }
  };

  for (gsize i = 0; i < G_N_ELEMENTS (pairs); i++)
    {
      g_autoptr (GfImage) map = new_round_map (96, 96, 20, 0);
      g_autoptr (GfImage) input = new_round_map (96, 96, 20, 0);

      gf_test_rescale (input, 0.25 - 250, 250);
      gf_test_rescale (map, pairs[i][1] - pairs[i][0], pairs[i][0]);

      g_autoptr (GfImage) output = blur (arguments, input, map);

      for (int y = 0; y < 96; y++)
        for (int x = 0; x < 96; x++)
          if (gf_test_get (input, x, y, 0) < 1)
            g_assert_cmpfloat_with_epsilon (gf_test_get (output, x, y, 0), 0.25, 1e-5);
    }
}

/* A horizontal line under a map that rises to the right: each column shows the blur's profile. */
static void
test_smooth_map (void)
{
  const int width = 700, height = 221, middle = height / 2;
  const double sigma = 24;
  g_autoptr (GfImage) input = new_grey (width, height);
  g_autoptr (GfImage) map = new_grey (width, 1);
  double previous = 0;

  for (int x = 0; x < width; x++)
    {
      gf_test_set (input, x, middle, 0, 1);
      gf_test_set (map, x, 0, 0, x / (width - 1.0));
    }

  g_autoptr (GfImage) output = blur ("sigma=24", input, map);

  for (int x = 0; x < width; x++)
    {
      const double wanted = sigma * x / (width - 1);
      const double by_peak = 1 / (sqrt (2 * G_PI) * gf_test_get (output, x, middle, 0));
      double sum = 0, variance = 0;

      for (int y = 0; y < height; y++)
        {
          sum += gf_test_get (output, x, y, 0);
          variance += gf_test_get (output, x, y, 0) * (y - middle) * (y - middle);
        }
      g_assert_cmpfloat_with_epsilon (sum, 1, 1e-3);
      g_assert_cmpfloat_with_epsilon (sqrt (variance), wanted, 0.01 * wanted + 0.01);
      g_assert_cmpfloat_with_epsilon (by_peak, wanted, MAX (0.1 * wanted, 0.5));
      if (x > 0)
        g_assert_cmpfloat_with_epsilon (by_peak, previous, 2 * sigma / width);
      previous = by_peak;
    }
}

/* Smoothness has no seam to hide behind: a slope must come through a feathered edge as a slope. */
static void
test_feather_leaves_no_seam (void)
{
  g_autoptr (GfImage) map = new_round_map (260, 200, 30, 40);
  g_autoptr (GfImage) input = new_grey (260, 200);

  for (int y = 0; y < 200; y++)
    for (int x = 0; x < 260; x++)
      gf_test_set (input, x, y, 0, x);

  g_autoptr (GfImage) output = blur ("sigma=8", input, map);

  for (int y = 0; y < 200; y++)
    for (int x = 40; x < 220; x++)
      {
        const double slope = gf_test_get (output, x + 1, y, 0) - gf_test_get (output, x, y, 0);

        g_assert_cmpfloat_with_epsilon (slope, 1, 0.5);
      }
}

/* Strips, areas and the boxes around a map's greys all cut the work. */
static void
test_cuts_change_no_bit (void)
{
  const GfRect area = { 101, 67, 230, 190 };
  g_autoptr (GfImage) map = new_round_map (420, 330, 120, 9);

  for (int i = 0; i < 4; i++)
    {
      static const char *const arguments[] = { "sigma=12", "sigma=3", "sigma=27 aperture=disc",
                                               "sigma=3 aperture=disc highlights=30 focus=20" };
      g_autoptr (GfImage) input = gf_test_image_noise (
          gf_test_format (i < 2 ? GF_SAMPLE_U16 : GF_SAMPLE_FLOAT, 3 + i % 2, GF_TONE_SRGB), 420,
          330);
      g_autoptr (GfImage) whole = blur (arguments[i], input, map);
      g_autoptr (GfImage) part = blur_area (arguments[i], input, map, &area, 1 << 20);

      g_assert_true (gf_test_same_bits (whole, part));
    }
}

/* Small strips come to lie wholly in the background or in the subject, and take a shorter way. */
static void
test_plain_strips_change_no_bit (void)
{
  g_autoptr (GfImage) map = new_round_map (900, 40, 250, 0);

  for (int channels = 1; channels <= 4; channels++)
    {
      g_autoptr (GfImage) input = gf_test_image_noise (
          gf_test_format (channels > 2 ? GF_SAMPLE_U16 : GF_SAMPLE_FLOAT, channels, GF_TONE_SRGB),
          900, 40);
      const char *arguments = channels == 1 || channels == 4 ? "sigma=3" : "sigma=11";
      g_autoptr (GfImage) whole = blur (arguments, input, map);

      for (int x = 0; x <= 400; x += 400)
        {
          g_autoptr (GfImage) part =
              blur_area (arguments, input, map, &(GfRect){ x, 0, 100, 40 }, 0);

          g_assert_true (gf_test_same_bits (whole, part));
        }
    }
}

/* Colour, alpha, a tone curve, another size and `invert` all come down to one grey. */
static void
test_reading_the_map (void)
{
  g_autoptr (GfImage) input =
      gf_test_image_noise (gf_test_format (GF_SAMPLE_FLOAT, 1, GF_TONE_PLAIN), 64, 48);
  g_autoptr (GfImage) small =
      gf_test_image_new (gf_test_format (GF_SAMPLE_U8, 4, GF_TONE_SRGB), 2, 1);
  g_autoptr (GfImage) large = new_grey (256, 100);
  g_autoptr (GfImage) plain = new_grey (64, 48);
  const double green = 0.7152 * 0.8;

  gf_test_set (small, 0, 0, 0, 1);
  gf_test_set (small, 1, 0, 1, 1);
  gf_test_set (small, 1, 0, 3, 0.8);
  for (int y = 0; y < 100; y++)
    for (int x = 0; x < 256; x++)
      {
        gf_test_set (large, x, y, 0, 1 - green * CLAMP ((x + 0.5) / 128 - 0.5, 0, 1));
        if (x < 64 && y < 48)
          gf_test_set (plain, x, y, 0, green * CLAMP ((x + 0.5) / 32 - 0.5, 0, 1));
      }

  g_autoptr (GfImage) expected = blur ("sigma=3", input, plain);
  g_autoptr (GfImage) enlarged = blur ("sigma=3", input, small);
  g_autoptr (GfImage) reduced = blur ("sigma=3 invert=true", input, large);

  g_assert_cmpfloat (gf_test_max_difference (expected, input), >, 0.2);
  g_assert_cmpfloat (gf_test_max_difference (expected, enlarged), <, 1e-3);
  g_assert_cmpfloat (gf_test_max_difference (expected, reduced), <, 1e-3);
}

/* The disc of the manual, at full size and in float64, under a map of black and white. */
static void
test_disc_reference (void)
{
  const double radius = 7.4;
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (GfImage) map = new_round_map (61, 40, 12, 0);

  for (int channels = 1; channels <= 4; channels++)
    {
      g_autoptr (GfImage) input = gf_test_image_random (
          gf_test_format (channels % 3, channels, GF_TONE_SRGB), 61, 40, GF_PATTERN_BLOCKS, rand);
      g_autoptr (GfImage) output = blur ("sigma=3.7 aperture=disc dither=false", input, map);
      g_autoptr (GfRaster) pixels = gf_raster_load (input, &linear);
      g_autoptr (GfRaster) expected = gf_raster_load (input, &linear);

      for (int i = 0; i < 61 * 40; i++)
        {
          double sums[3] = { 0 }, alpha = 0, total = 0,
                 *to = gf_raster_at (expected, i % 61, i / 61);

          if (gf_test_get (map, i % 61, i / 61, 0) == 0)
            continue;
          for (int dy = -8; dy <= 8; dy++)
            for (int dx = -8; dx <= 8; dx++)
              {
                const int x = CLAMP (i % 61 + dx, 0, 60), y = CLAMP (i / 61 + dy, 0, 39);
                const double rim = 0.5 + (radius * radius - dx * dx - dy * dy) / (2 * radius);
                const double weight = CLAMP (rim, 0, 1) * gf_test_get (map, x, y, 0);

                total += weight;
                alpha += weight * gf_raster_alpha (pixels, x, y);
                for (int c = 0; c < pixels->colors; c++)
                  sums[c] +=
                      weight * gf_raster_alpha (pixels, x, y) * gf_raster_at (pixels, x, y)[c];
              }
          for (int c = 0; c < pixels->colors && alpha > 0; c++)
            to[c] = sums[c] / alpha;
          if (gf_has_alpha (channels))
            to[pixels->colors] = alpha / total;
        }
      g_assert_cmpfloat (
          gf_test_compare_pixels (expected, output, linear, GF_TEST_TOLERANCE, 1).share, <=, 1);
    }
}

/* At any grey of the map, whichever levels and nodes serve it. */
static void
test_point_becomes_an_even_disc (void)
{
  static const double greys[] = { 0.1, 0.17, 0.25, 0.3, 0.42, 0.6, 0.83, 1 };
  g_autoptr (GfImage) input = new_grey (150, 150);
  g_autoptr (GfImage) map = new_grey (1, 1);

  gf_test_set (input, 73, 76, 0, 1e4);
  for (gsize i = 0; i < G_N_ELEMENTS (greys); i++)
    {
      gf_test_set (map, 0, 0, 0, greys[i]);

      g_autoptr (GfImage) output = blur ("sigma=30 aperture=disc", input, map);
      const double radius = 60 * greys[i], rim = 0.05 * radius + 4;
      double energy = 0, variance = 0;

      for (int y = 0; y < 150; y++)
        for (int x = 0; x < 150; x++)
          {
            const double value = gf_test_get (output, x, y, 0) / 1e4,
                         distance = hypot (x - 73, y - 76);

            energy += value;
            variance += value * distance * distance / 2;
            if (fabs (distance - radius) > rim)
              g_assert_cmpfloat_with_epsilon (value * G_PI * radius * radius, distance < radius,
                                              0.02);
          }
      g_assert_cmpfloat_with_epsilon (energy, 1, 1e-3);
      g_assert_cmpfloat_with_epsilon (sqrt (variance), radius / 2, 0.025 * radius / 2);
    }
}

/* A line's profile under a disc is a half ellipse, whose height tells the radius. A blend of two
 * discs would be higher, and a change of level would show as a step. */
static void
test_disc_follows_the_map (void)
{
  const int width = 600, height = 101, middle = height / 2;
  g_autoptr (GfImage) input = new_grey (width, height);
  g_autoptr (GfImage) map = new_grey (width, 1);
  double previous = 0;

  for (int x = 0; x < width; x++)
    {
      gf_test_set (input, x, middle, 0, 1);
      gf_test_set (map, x, 0, 0, x / (width - 1.0));
    }

  g_autoptr (GfImage) output = blur ("sigma=20 aperture=disc", input, map);

  for (int x = 60; x < width; x++)
    {
      const double radius = 2 / (G_PI * gf_test_get (output, x, middle, 0));

      g_assert_cmpfloat_with_epsilon (radius, 40.0 * x / (width - 1), 0.1 + 0.015 * radius);
      if (previous > 0)
        g_assert_cmpfloat_with_epsilon (radius - previous, 40.0 / width, 40.0 / width);
      previous = radius;
    }
}

static void
test_focus (void)
{
  g_autoptr (GfImage) input =
      gf_test_image_noise (gf_test_format (GF_SAMPLE_FLOAT, 1, GF_TONE_PLAIN), 101, 20);
  g_autoptr (GfImage) depth = new_grey (101, 1);
  g_autoptr (GfImage) sizes = new_grey (101, 1);

  for (int x = 0; x <= 100; x++)
    {
      gf_test_set (depth, x, 0, 0, 1 - x / 100.0);
      gf_test_set (sizes, x, 0, 0, MAX (ABS (x - 30) - 10, 0) / 100.0);
    }

  g_autoptr (GfImage) output = blur ("sigma=6 invert=true focus=30 focus-depth=10", input, depth);
  g_autoptr (GfImage) expected = blur ("sigma=6", input, sizes);

  g_assert_cmpfloat (gf_test_max_difference (expected, output), <, 1e-3);
  for (int x = 21; x < 40; x++)
    g_assert_true (same_pixel (input, output, x, 10));
}

/* A clipped light gains three stops at 50%. One that is not near white gains nothing. */
static void
test_highlights (void)
{
  static const char *const arguments[] = { "sigma=3 highlights=50",
                                           "sigma=3 highlights=50 aperture=disc" };
  g_autoptr (GfImage) input = new_grey (80, 40);
  g_autoptr (GfImage) map = new_grey (1, 1);

  gf_test_set (map, 0, 0, 0, 1);
  gf_test_set (input, 20, 20, 0, 1);
  gf_test_set (input, 60, 20, 0, 0.7);
  for (gsize i = 0; i < G_N_ELEMENTS (arguments); i++)
    {
      g_autoptr (GfImage) output = blur (arguments[i], input, map);
      double energies[2] = { 0 };

      for (int y = 0; y < 40; y++)
        for (int x = 0; x < 80; x++)
          energies[x / 40] += gf_test_get (output, x, y, 0);
      g_assert_cmpfloat_with_epsilon (energies[0], 8, 0.01);
      g_assert_cmpfloat_with_epsilon (energies[1], 0.7, 0.001);
    }
}

static void
test_needs_a_map (void)
{
  const GfSettings settings = gf_settings_default (&gf_background_blur_filter);
  g_autoptr (GfImage) input = new_grey (8, 8);
  g_autoptr (GError) error = NULL;

  g_assert_null (gf_test_apply (&settings, input, NULL, &error));
  g_assert_error (error, GF_ERROR, GF_ERROR_ARGUMENT);
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv, NULL);
  g_test_add_func ("/background-blur/hard-map", test_hard_map);
  g_test_add_func ("/background-blur/lone-pixel", test_lone_pixel);
  g_test_add_data_func ("/background-blur/no-glow", "sigma=12", test_no_glow);
  g_test_add_data_func ("/background-blur/no-glow-in-discs",
                        "sigma=12 aperture=disc highlights=100", test_no_glow);
  g_test_add_func ("/background-blur/smooth-map", test_smooth_map);
  g_test_add_func ("/background-blur/feather-leaves-no-seam", test_feather_leaves_no_seam);
  g_test_add_func ("/background-blur/cuts-change-no-bit", test_cuts_change_no_bit);
  g_test_add_func ("/background-blur/plain-strips-change-no-bit", test_plain_strips_change_no_bit);
  g_test_add_func ("/background-blur/reading-the-map", test_reading_the_map);
  g_test_add_func ("/background-blur/disc-reference", test_disc_reference);
  g_test_add_func ("/background-blur/point-becomes-an-even-disc", test_point_becomes_an_even_disc);
  g_test_add_func ("/background-blur/disc-follows-the-map", test_disc_follows_the_map);
  g_test_add_func ("/background-blur/focus", test_focus);
  g_test_add_func ("/background-blur/highlights", test_highlights);
  g_test_add_func ("/background-blur/needs-a-map", test_needs_a_map);
  return g_test_run ();
}
