/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Inputs on which other blurs have gone wrong, each widened to its kind. */

#include <math.h>

#include "tests/engine/support/support.h"

/* "The same" for a float: what rounding in a few hundred sums can add up to. */
#define FLOAT_ROUNDING 2e-5

/* 48 dB, to which the approximate bilateral is held in place of the tolerance. */
#define APPROXIMATION_ERROR 0.00398

typedef struct
{
  const GfFilter *filter;
  const char *arguments;
} Blur;

/* Every method that the engine has for either blur. */
static const Blur blurs[] = {
  { &gf_gaussian_filter, "sigma-x=0.6 sigma-y=0.6" },
  { &gf_gaussian_filter, "amount=-500" },
  { &gf_gaussian_filter, "sigma-x=10 sigma-y=10" },
  { &gf_gaussian_filter, "sigma-x=300 sigma-y=2 light=perceptual edge=ignore" },
  { &gf_gaussian_filter, "sigma-x=1500 sigma-y=1500 edge=mirror amount=50" },
  { &gf_bilateral_filter, "" },
  { &gf_bilateral_filter, "spatial-sigma=1 similarity=channel iterations=3 edge=ignore" },
  { &gf_bilateral_filter, "spatial-sigma=8 edge=mirror" },
};

static const Blur *const blurs_end = blurs + G_N_ELEMENTS (blurs);

static GfImage *
blur_image (const Blur *blur, const GfImage *input)
{
  const GfSettings settings = gf_test_settings (blur->filter, blur->arguments);

  return gf_test_blur (&settings, input, NULL, NULL);
}

static void
assert_unchanged (const Blur *blur, const GfImage *input, double tolerance)
{
  g_autoptr (GfImage) output = blur_image (blur, input);
  const double difference = gf_test_max_difference (input, output);

  if (difference > tolerance)
    g_error ("%s \"%s\" moves %s, which starts with %g, by %g", blur->filter->name, blur->arguments,
             gf_test_describe_image (input), gf_test_get (input, 0, 0, 0), difference);
}

static GfImage *
flat_image (GfFormat format, int width, int height, const double *pixel)
{
  GfImage *image = gf_test_image_new (format, width, height);

  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++)
      for (int c = 0; c < format.channels; c++)
        gf_test_set (image, x, y, c, pixel[c]);
  return image;
}

static void
test_constant_levels (void)
{
  for (int level = 0; level < 86; level++)
    {
      const double pixel[] = { level / 255.0, (level + 85) / 255.0, (level + 170) / 255.0,
                               (1 + level * 127 % 255) / 255.0 };
      g_autoptr (GfImage) srgb =
          flat_image (gf_test_format (GF_SAMPLE_U8, 3, GF_TONE_SRGB), 5, 3, pixel);
      g_autoptr (GfImage) other =
          flat_image (gf_test_format (GF_SAMPLE_U8, 4, level % GF_N_TONES), 3, 2, pixel);

      for (const Blur *blur = blurs; blur < blurs_end; blur++)
        {
          assert_unchanged (blur, srgb, 0);
          assert_unchanged (blur, other, 0);
        }
    }
}

static void
test_constant_floats (void)
{
  static const double constants[] = { 0, 1e-6, 0.18, 1, 17.5, 65535, 1e9, -0.5, -3000 };

  for (gsize i = 0; i < G_N_ELEMENTS (constants); i++)
    for (int channels = 1; channels <= 4; channels += 3)
      {
        const double value = constants[i];
        const double pixel[] = { value, value / 2, value / 3, 0.4 };
        const GfTone tone = channels == 1 ? GF_TONE_PLAIN : GF_TONE_SRGB;
        g_autoptr (GfImage) input =
            flat_image (gf_test_format (GF_SAMPLE_FLOAT, channels, tone), 13, 9, pixel);

        for (const Blur *blur = blurs; blur < blurs_end; blur++)
          assert_unchanged (blur, input, FLOAT_ROUNDING * fmax (fabs (value), channels > 1));
      }
}

/* Each row is flat, so blurring along it must bring every 16-bit level back through every curve. */
static void
test_constant_deep_levels (void)
{
  static const Blur along_rows[] = {
    { &gf_gaussian_filter, "sigma-x=0.5 sigma-y=0" },
    { &gf_gaussian_filter, "sigma-x=0.5 sigma-y=0 light=perceptual" },
  };

  for (GfTone tone = 0; tone < GF_N_TONES; tone++)
    {
      g_autoptr (GfImage) input =
          gf_test_image_new (gf_test_format (GF_SAMPLE_U16, 3, tone), 1, 65536 / 3 + 1);

      for (int level = 0; level < 65536; level++)
        gf_test_set (input, 0, level / 3, level % 3, level / 65535.0);
      assert_unchanged (&along_rows[input->format.to_light[GF_LIGHT_PERCEPTUAL] != NULL], input, 0);
    }
}

static void
test_vanishing_sigmas (void)
{
  static const Blur idle[] = {
    { &gf_gaussian_filter, "sigma-x=0 sigma-y=0" },
    { &gf_gaussian_filter, "sigma-x=0.05 sigma-y=0.05 edge=transparent" },
    { &gf_gaussian_filter, "sigma-x=1e-300 sigma-y=1e-30 light=perceptual edge=ignore" },
    { &gf_gaussian_filter, "amount=0" },
    { &gf_gaussian_filter, "sigma-x=40 amount=0" },
    { &gf_bilateral_filter, "spatial-sigma=0" },
    { &gf_bilateral_filter, "spatial-sigma=0 radius=5 iterations=2" },
    { &gf_bilateral_filter, "spatial-sigma=0.05" },
    { &gf_bilateral_filter, "spatial-sigma=1e-300 radius=2" },
    { &gf_bilateral_filter, "range-sigma=0" },
    { &gf_bilateral_filter, "range-sigma=0 spatial-sigma=30 similarity=channel" },
    { &gf_bilateral_filter, "range-sigma=1e-300 radius=2" },
    { &gf_bilateral_filter, "range-sigma=1e-20 radius=2 similarity=channel" },
    { &gf_bilateral_filter, "amount=0 radius=2" },
  };

  for (GfSample sample = 0; sample <= GF_SAMPLE_FLOAT; sample++)
    for (int channels = 1; channels <= 4; channels++)
      {
        g_autoptr (GfImage) input =
            gf_test_image_noise (gf_test_format (sample, channels, GF_TONE_SRGB), 19, 11);

        for (gsize i = 0; i < G_N_ELEMENTS (idle); i++)
          assert_unchanged (&idle[i], input, sample == GF_SAMPLE_FLOAT ? FLOAT_ROUNDING : 0);
      }
}

static void
test_tiny_images (void)
{
  static const int sizes[][2] = { { 1, 1 }, { 2, 2 }, { 3, 1 }, { 1, 500 }, { 500, 1 } };
  static const double sigmas[] = { 3, 7.9, 30, 1500 };
  int turn = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++)
    for (GfEdge edge = 0; edge <= GF_EDGE_TRANSPARENT; edge++, turn++)
      {
        const int width = sizes[i][0], height = sizes[i][1];
        const GfRect far_end = { width - MIN (width, 12), height - MIN (height, 12),
                                 MIN (width, 12), MIN (height, 12) };
        g_autoptr (GfImage) input = gf_test_image_noise (
            gf_test_format (turn % 3, 1 + turn % 4, GF_TONE_SRGB), width, height);
        GfSettings gaussian = gf_settings_default (&gf_gaussian_filter);
        GfSettings bilateral = gf_test_settings (&gf_bilateral_filter, "quality=exact");

        gf_gaussian_settings (&gaussian)->edge = gf_bilateral_settings (&bilateral)->edge = edge;
        for (gsize s = 0; s < G_N_ELEMENTS (sigmas); s++)
          {
            gf_gaussian_settings (&gaussian)->sigma_x = gf_gaussian_settings (&gaussian)->sigma_y =
                sigmas[s];
            gf_test_assert_blur (&gaussian, input, sigmas[s] > 100 ? &far_end : NULL);
          }
        gf_bilateral_settings (&bilateral)->spatial_sigma = width * height > 4 ? 15 : 100;
        if (edge != GF_EDGE_TRANSPARENT)
          gf_test_assert_blur (&bilateral, input, &far_end);
      }
}

static void
test_zeros_and_negatives (void)
{
  for (int channels = 1; channels <= 4; channels++)
    for (const Blur *blur = blurs; blur < blurs_end; blur++)
      {
        const GfFormat format = gf_test_format (GF_SAMPLE_FLOAT, channels, channels - 1);
        g_autoptr (GfImage) zeros = gf_test_image_new (format, 11, 8);
        g_autoptr (GfImage) negative = gf_test_image_noise (format, 11, 8);
        GfSettings settings = gf_test_settings (blur->filter, blur->arguments);

        assert_unchanged (blur, zeros, 0);
        if (blur->filter == &gf_bilateral_filter)
          gf_bilateral_settings (&settings)->quality = GF_QUALITY_EXACT;
        gf_test_rescale (negative, -1, -0.25);
        gf_test_assert_blur (&settings, negative, NULL);
      }
}

static void
test_hidden_color (void)
{
  static const double clear_green[] = { 0, 1, 0, 0 }, red[] = { 1, 0, 0, 1 };

  for (GfSample sample = 0; sample <= GF_SAMPLE_FLOAT; sample++)
    {
      g_autoptr (GfImage) input =
          flat_image (gf_test_format (sample, 4, GF_TONE_SRGB), 72, 20, clear_green);

      for (int y = 0; y < input->height; y++)
        for (int x = 0; x < input->width; x++)
          for (int c = 0; c < 4 && hypot (x - 10, y - 10) < 7; c++)
            gf_test_set (input, x, y, c, red[c]);
      for (const Blur *blur = blurs; blur < blurs_end; blur++)
        {
          g_autoptr (GfImage) output = blur_image (blur, input);

          g_assert_cmpfloat (gf_test_get (output, 10, 10, 3), >, 0);
          for (int y = 0; y < input->height; y++)
            for (int x = 0; x < input->width; x++)
              for (int c = 0; c < 3 && gf_test_get (output, x, y, 3) > 0; c++)
                g_assert_cmpfloat_with_epsilon (gf_test_get (output, x, y, c), red[c],
                                                FLOAT_ROUNDING);
        }
    }
}

static void
test_negative_alpha (void)
{
  const GfSettings settings = gf_test_settings (&gf_bilateral_filter, "radius=3 range-sigma=200");

  for (int channels = 2; channels <= 4; channels += 2)
    {
      g_autoptr (GfImage) input =
          gf_test_image_noise (gf_test_format (GF_SAMPLE_FLOAT, channels, GF_TONE_SRGB), 24, 12);

      /* At the left no neighbour weighs anything. */
      for (int y = 0; y < input->height; y++)
        for (int x = 0; x < input->width; x++)
          gf_test_set (input, x, y, channels - 1, x < 8 || (x + y) % 3 == 0 ? -0.7 : 1.3);
      gf_test_assert_blur (&settings, input, NULL);
    }
}

static double
difference_beyond (const GfImage *a, const GfImage *b, int x)
{
  const GfRect beyond = { x + 1, 0, a->width - x - 1, a->height };
  const GfImage part_a = gf_image_crop (a, beyond), part_b = gf_image_crop (b, beyond);

  g_assert_cmpint (beyond.width, >, 0);
  return gf_test_max_difference (&part_a, &part_b);
}

/* The approximation summarises cells, and the hot pixel's cell reaches a little past its window.
 * There the result may move by the approximation's own error, but none of the heat may arrive. */
static void
test_hot_pixel (void)
{
  static const double values[] = { 10000, -10000, 1e30 };
  static const Blur bilaterals[] = {
    { &gf_bilateral_filter, "radius=12" },
    { &gf_bilateral_filter, "radius=3 range-sigma=2" },
    { &gf_bilateral_filter, "radius=5 similarity=channel" },
    { &gf_bilateral_filter, "radius=16 spatial-sigma=8 quality=exact" },
    { &gf_bilateral_filter, "radius=24 spatial-sigma=8" },
  };

  for (gsize b = 0; b < G_N_ELEMENTS (bilaterals); b++)
    {
      const GfSettings settings = gf_test_settings (&gf_bilateral_filter, bilaterals[b].arguments);
      const int radius = gf_bilateral_settings (&settings)->radius;
      const gboolean approximate =
          radius > 12 && gf_bilateral_settings (&settings)->quality == GF_QUALITY_AUTO;
      const GfFormat format = gf_test_format (GF_SAMPLE_FLOAT, 3, GF_TONE_SRGB);
      g_autoptr (GfImage) clean = gf_test_image_noise (format, 80, 8);
      g_autoptr (GfImage) expected = blur_image (&bilaterals[b], clean);
      int margin;

      margin = gf_settings_needs (&settings).margins[0];

      /* A tile's first pixel and its middle are what a kernel is likely to centre its values on. */
      for (int i = 0; i < (int) G_N_ELEMENTS (values); i++)
        {
          const int hot_x = 16 * i, hot_y = 2 * i;
          g_autoptr (GfImage) input = gf_test_image_noise (format, clean->width, clean->height);

          for (int c = 0; c < 3; c++)
            gf_test_set (input, hot_x, hot_y, c, values[i]);

          g_autoptr (GfImage) output = blur_image (&bilaterals[b], input);

          g_assert_cmpfloat (difference_beyond (output, expected, hot_x + margin), <=,
                             GF_TEST_TOLERANCE);
          g_assert_cmpfloat (difference_beyond (output, expected, hot_x + radius), <=,
                             approximate ? APPROXIMATION_ERROR : GF_TEST_TOLERANCE);
          g_assert_true (isfinite (gf_test_max_difference (output, expected)));
        }
    }
}

static void
test_not_finite (void)
{
  static const double values[] = { NAN, INFINITY, -INFINITY, -NAN };

  for (int channels = 1; channels <= 4; channels++)
    {
      const GfFormat format = gf_test_format (GF_SAMPLE_FLOAT, channels, channels % 3);
      g_autoptr (GfImage) damaged = gf_test_image_noise (format, 20, 9);
      g_autoptr (GfImage) zeroed = gf_test_image_noise (format, 20, 9);

      for (int i = 0; i < 16; i++)
        {
          gf_test_set (damaged, i * 19 % 20, i % 9, i / 4 % channels, values[i % 4]);
          gf_test_set (zeroed, i * 19 % 20, i % 9, i / 4 % channels, 0);
        }
      for (gsize i = 0; i <= G_N_ELEMENTS (blurs); i++)
        {
          static const Blur copy = { &gf_gaussian_filter, "sigma-x=0 sigma-y=0" };
          const Blur *blur = i < G_N_ELEMENTS (blurs) ? &blurs[i] : &copy;
          g_autoptr (GfImage) output = blur_image (blur, damaged);
          g_autoptr (GfImage) expected = blur_image (blur, zeroed);

          g_assert_cmpfloat (gf_test_max_difference (output, expected), ==, 0);
        }
    }
}

/* Float files mark missing data with the lowest float, whose sums overflow. */
static void
test_lowest_float (void)
{
  g_autoptr (GfImage) input =
      gf_test_image_noise (gf_test_format (GF_SAMPLE_FLOAT, 1, 0), 200, 200);

  for (int i = 0; i < 100 * 100; i++)
    gf_test_set (input, i % 100, i / 100, 0, -G_MAXFLOAT);
  for (int sigma = 10; sigma <= 100; sigma += 10)
    {
      g_autofree char *arguments = g_strdup_printf ("sigma-x=%d sigma-y=%d", sigma, sigma);
      g_autoptr (GfImage) output = blur_image (&(Blur){ &gf_gaussian_filter, arguments }, input);

      for (int i = 0; i < 200 * 200; i++)
        g_assert_false (isnan (((const float *) gf_image_row (output, i / 200))[i % 200]));
    }
}

/* For colours of up to 255 levels, with no tone curve. */
static void
assert_rounded_to_nearest (const GfSettings *settings, const GfImage *input)
{
  const double levels = gf_test_full_scale (input->format.sample);
  g_autoptr (GfImage) output = gf_test_blur (settings, input, NULL, NULL);
  g_autoptr (GfRaster) stored = gf_raster_load (input, NULL);
  g_autoptr (GfRaster) expected = gf_reference_blur (settings, stored, stored->area);

  for (int y = 0; y < input->height; y++)
    for (int x = 0; x < input->width; x++)
      for (int c = 0; c < 3; c++)
        g_assert_cmpfloat_with_epsilon (gf_test_get (output, x, y, c) * levels,
                                        gf_raster_at (expected, x, y)[c] * levels,
                                        0.5 + 255 * GF_TEST_TOLERANCE);
}

/* The tolerance allows a whole step, so it alone would let truncation through. */
static void
test_rounding (void)
{
  static const Blur smoothers[] = {
    { &gf_gaussian_filter, "sigma-x=1 sigma-y=1" },
    { &gf_gaussian_filter, "sigma-x=20 sigma-y=0" },
    { &gf_bilateral_filter, "radius=2 range-sigma=200" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (smoothers); i++)
    for (GfSample sample = GF_SAMPLE_U8; sample <= GF_SAMPLE_U16; sample++)
      {
        const GfSettings settings = gf_test_settings (smoothers[i].filter, smoothers[i].arguments);
        g_autoptr (GfImage) input =
            gf_test_image_noise (gf_test_format (sample, 3, GF_TONE_PLAIN), 30, 20);

        gf_test_rescale (input, 255 / gf_test_full_scale (sample), 0);
        assert_rounded_to_nearest (&settings, input);
      }
}

/* Weights that expand the colour distance into a dot product span a float's whole range here. */
static void
test_color_cube_corners (void)
{
  static const double range_sigmas[] = { 19, 19.2, 30, 1000 };

  for (gsize i = 0; i < G_N_ELEMENTS (range_sigmas); i++)
    for (int channels = 3; channels <= 4; channels++)
      {
        GfSettings settings = gf_test_settings (&gf_bilateral_filter, "spatial-sigma=2");
        g_autoptr (GfImage) input =
            gf_test_image_new (gf_test_format (GF_SAMPLE_U8, channels, GF_TONE_PLAIN), 64, 12);

        gf_bilateral_settings (&settings)->range_sigma = range_sigmas[i];
        for (int y = 0; y < input->height; y++)
          for (int x = 0; x < input->width; x++)
            for (int c = 0; c < channels; c++)
              {
                const double near_zero = g_test_rand_int_range (c == 3, 6) / 255.0;

                gf_test_set (input, x, y, c,
                             (x / 8 + y / 6 * 8) >> c & 1 ? 1 - near_zero : near_zero);
              }
        assert_rounded_to_nearest (&settings, input);
      }
}

/* The tolerance says nothing of transparent pixels, but their colour shows if alpha is dropped. */
static void
test_color_beside_opaque (void)
{
  static const Blur bilaterals[] = {
    { &gf_bilateral_filter, "" },
    { &gf_bilateral_filter, "spatial-sigma=0.5 radius=10" },
    { &gf_bilateral_filter, "spatial-sigma=1 radius=10 range-sigma=20" },
  };
  g_autoptr (GfImage) input = flat_image (gf_test_format (GF_SAMPLE_U8, 4, GF_TONE_PLAIN), 24, 3,
                                          (const double[]){ 1, 0.8, 1, 0 });

  for (int y = 0; y < input->height; y++)
    gf_test_set (input, 0, y, 3, 1);
  for (gsize i = 0; i < G_N_ELEMENTS (bilaterals); i++)
    assert_unchanged (&bilaterals[i], input, 0);
}

/* Its blurred alpha is so small that the far tail of the kernel still counts. */
static void
test_sharpened_lone_pixel (void)
{
  static const double sigmas[] = { 2, 4, 7.9, 8, 12, 16, 24, 40 };

  for (gsize i = 0; i < G_N_ELEMENTS (sigmas); i++)
    for (int quarters = 14; quarters <= 24; quarters++)
      {
        const int field = (int) (7 * sigmas[i]), x = field + (int) (quarters * sigmas[i] / 4);
        g_autoptr (GfImage) input =
            gf_test_image_new (gf_test_format (GF_SAMPLE_FLOAT, 2, GF_TONE_PLAIN), 2 * field, 3);
        GfSettings settings = gf_test_settings (&gf_gaussian_filter, "amount=-500");

        for (int y = 0; y < input->height; y++)
          for (int sample = 0; sample < 2 * field; sample++)
            gf_test_set (input, sample / 2, y, sample % 2, 1);
        gf_test_set (input, x, 1, 1, 1);
        gf_gaussian_settings (&settings)->sigma_x = gf_gaussian_settings (&settings)->sigma_y =
            sigmas[i];
        gf_test_assert_blur (&settings, input, NULL);
      }
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv, NULL);
  g_test_add_func ("/cases/constant/8-bit", test_constant_levels);
  g_test_add_func ("/cases/constant/16-bit", test_constant_deep_levels);
  g_test_add_func ("/cases/constant/float", test_constant_floats);
  g_test_add_func ("/cases/vanishing-sigmas", test_vanishing_sigmas);
  g_test_add_func ("/cases/tiny-images", test_tiny_images);
  g_test_add_func ("/cases/zeros-and-negatives", test_zeros_and_negatives);
  g_test_add_func ("/cases/hidden-color", test_hidden_color);
  g_test_add_func ("/cases/negative-alpha", test_negative_alpha);
  g_test_add_func ("/cases/hot-pixel", test_hot_pixel);
  g_test_add_func ("/cases/not-finite", test_not_finite);
  g_test_add_func ("/cases/lowest-float", test_lowest_float);
  g_test_add_func ("/cases/rounding", test_rounding);
  g_test_add_func ("/cases/color-cube-corners", test_color_cube_corners);
  g_test_add_func ("/cases/color-beside-opaque", test_color_beside_opaque);
  g_test_add_func ("/cases/sharpened-lone-pixel", test_sharpened_lone_pixel);
  return g_test_run ();
}
