/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The Gaussian changes its method where its radius passes a multiple of 4, and from 6 up at
 * every sigma that is a multiple of 2 or 3. A slider dragged across those points must show no jump.
 */

#include <math.h>

#include "tests/engine/support/support.h"

#define LARGEST_SIGMA 1500
#define NUDGE         1e-7

/* A blur along a single row or column of floats, whose middle is far from both ends. */
typedef struct
{
  GfSettings settings;
  gboolean vertical;
  int length;
} Line;

static Line
line_new (double sigma, gboolean vertical)
{
  Line line = { gf_settings_default (&gf_gaussian_filter), vertical, 12 * (int) ceil (sigma) + 9 };

  gf_gaussian_settings (&line.settings)->sigma_x = vertical ? 0 : sigma;
  gf_gaussian_settings (&line.settings)->sigma_y = vertical ? sigma : 0;
  return line;
}

static GfImage *
line_image (const Line *line)
{
  return gf_test_image_new (gf_test_format (GF_SAMPLE_FLOAT, 1, GF_TONE_PLAIN),
                            line->vertical ? 1 : line->length, line->vertical ? line->length : 1);
}

/* Noise hides a wrong tap, as errors cancel. The worst input for a pixel is +1 wherever the engine
 * weighs too much and -1 elsewhere, and the response to an impulse there tells which is which. */
static void
assert_worst_input (double sigma, gboolean vertical)
{
  Line line = line_new (sigma, vertical);
  const int middle = line.length / 2;
  const GfRect pixel = { vertical ? 0 : middle, vertical ? middle : 0, 1, 1 };
  g_autoptr (GfImage) input = line_image (&line);
  float *samples = gf_image_row (input, 0);
  double total = 0;

  samples[middle] = 1;

  g_autoptr (GfImage) response = gf_test_blur (&line.settings, input, NULL, NULL);
  const float *weights = gf_image_row (response, 0);

  for (int i = 0; i < line.length; i++)
    total += exp (-pow ((i - middle) / sigma, 2) / 2);
  for (int i = 0; i < line.length; i++)
    samples[i] = weights[i] > exp (-pow ((i - middle) / sigma, 2) / 2) / total ? 1 : -1;
  gf_test_assert_blur (&line.settings, input, &pixel);

  /* Sharpening multiplies the error, but not the tolerance. */
  gf_gaussian_settings (&line.settings)->amount = -500;
  gf_test_assert_blur (&line.settings, input, &pixel);
}

static void
test_small_sigmas (void)
{
  for (int step = 1; step <= 250; step++)
    assert_worst_input (step * 0.05, step % 2);
}

static void
test_large_sigmas (void)
{
  for (int sigma = 6; sigma <= LARGEST_SIGMA; sigma += sigma < 128 ? 1 : 196)
    {
      assert_worst_input (sigma - NUDGE, sigma % 2 == 0);
      assert_worst_input (sigma, sigma % 2 != 0);
    }
}

/* The same along both axes at once, for each place between two nodes, where those are sparsest. */
static void
test_worst_pattern (void)
{
  GfSettings settings = gf_settings_default (&gf_gaussian_filter);

  for (int sigma = 6; sigma <= 18; sigma += sigma < 12 ? 2 : 3)
    for (int middle = 6 * sigma; middle < 6 * sigma + sigma / 2; middle++)
      {
        const int side = 2 * middle + 1;
        g_autoptr (GfImage) input =
            gf_test_image_new (gf_test_format (GF_SAMPLE_FLOAT, 1, GF_TONE_PLAIN), side, side);

        gf_gaussian_settings (&settings)->sigma_x = gf_gaussian_settings (&settings)->sigma_y =
            sigma;
        gf_test_set (input, middle, middle, 0, 1);

        g_autoptr (GfImage) response = gf_test_blur (&settings, input, NULL, NULL);

        for (int y = 0; y < side; y++)
          for (int x = 0; x < side; x++)
            {
              const double weight = exp (-pow (hypot (x - middle, y - middle) / sigma, 2) / 2)
                                    / (2 * G_PI * sigma * sigma);

              gf_test_set (input, x, y, 0, gf_test_get (response, x, y, 0) > weight ? 1 : -1);
            }
        gf_test_assert_blur (&settings, input, &(GfRect){ middle, middle, 1, 1 });
      }
}

static void
test_no_jump (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (int sigma = 4; sigma < LARGEST_SIGMA; sigma += sigma < 128 ? 1 : 4)
    {
      const gboolean vertical = g_rand_boolean (rand);
      Line below = line_new (sigma - NUDGE, vertical), above = line_new (sigma + NUDGE, vertical);
      const int length = 2 * sigma + 50;
      g_autoptr (GfImage) input = gf_test_image_random (
          gf_test_format (GF_SAMPLE_FLOAT, 1, GF_TONE_PLAIN), vertical ? 1 : length,
          vertical ? length : 1, GF_PATTERN_BLOCKS, rand);

      gf_gaussian_settings (&below.settings)->edge = gf_gaussian_settings (&above.settings)->edge =
          sigma / 4 % 5;

      g_autoptr (GfImage) before = gf_test_blur (&below.settings, input, NULL, NULL);
      g_autoptr (GfImage) after = gf_test_blur (&above.settings, input, NULL, NULL);
      const double jump = gf_test_max_difference (before, after);

      if (jump > GF_TEST_TOLERANCE)
        g_error ("a jump of %g at %s", jump, gf_settings_format_all (&above.settings));
    }
}

/* In two dimensions, through a curve and with alpha, where the axes change method together or not.
 */
static void
test_both_axes (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  GfSettings settings = gf_settings_default (&gf_gaussian_filter);

  for (int step = 1; step <= 170; step++)
    {
      g_autoptr (GfImage) input = gf_test_image_random (gf_test_format (step % 3, 4, GF_TONE_SRGB),
                                                        37, 29, GF_PATTERN_BLOCKS, rand);

      gf_gaussian_settings (&settings)->sigma_x = step / 10.0;
      gf_gaussian_settings (&settings)->sigma_y = step % 2 ? 17 - step / 10.0 : step / 10.0;
      gf_gaussian_settings (&settings)->edge = step % 5;
      gf_test_assert_blur (&settings, input, NULL);
    }
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv, NULL);
  g_test_add_func ("/sweep/no-jump", test_no_jump);
  g_test_add_func ("/sweep/both-axes", test_both_axes);
  g_test_add_func ("/sweep/small-sigmas", test_small_sigmas);
  g_test_add_func ("/sweep/large-sigmas", test_large_sigmas);
  g_test_add_func ("/sweep/worst-pattern", test_worst_pattern);
  return g_test_run ();
}
