/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Deblur against the manual's method in float64, and against what the manual promises. */

#include "engine/filters/deblur/deblur.h"
#include "tests/engine/support/support.h"

static const GfLight linear = GF_LIGHT_LINEAR;

/* Also gives the sigma that the filter returns. */
static GfImage *
deblur (const char *arguments, const GfImage *input, double *sigma)
{
  g_auto (GfStep) step = { gf_test_settings (&gf_deblur_filter, arguments) };
  const GfSource source = gf_image_source (input);
  GfRun run = gf_test_run ();
  g_autoptr (GError) error = NULL;
  GfImage *output = gf_apply_whole (&step, 1, &source, &run, &error);

  g_assert_no_error (error);
  if (sigma)
    *sigma = gf_step_report (&step, NULL).values[0];
  return output;
}

/* A disc of `inside` on `outside`, in linear light, blurred by `sigma` and stored as sRGB. */
static GfImage *
new_disc (GfSample sample, double radius, double sigma, double inside, double outside)
{
  const int side = 90;
  GfImage *image = gf_test_image_new (gf_test_format (sample, 1, GF_TONE_SRGB), side, side);

  for (int y = 0; y < side; y++)
    for (int x = 0; x < side; x++)
      {
        const double share =
            erfc ((hypot (x - side / 2.0, y - side / 2.0) - radius) / sigma / G_SQRT2) / 2;

        gf_test_set (
            image, x, y, 0,
            gf_test_encode (GF_TONE_SRGB, linear, 0, outside + share * (inside - outside)));
      }
  return image;
}

/* Weighted by alpha, with mirrored borders. `taps` go by distance. */
static GfRaster *
convolve (const GfRaster *input, const double *taps, int radius)
{
  const GfRect all = input->area;
  GfRaster *output = gf_raster_new (all, input->channels);

  for (int i = 0; i < all.width * all.height; i++)
    {
      double *to = gf_raster_at (output, i % all.width, i / all.width), total = 0;

      for (int dy = -radius; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++)
          {
            const int x = gf_edge_index (i % all.width + dx, all.width, GF_EDGE_MIRROR);
            const int y = gf_edge_index (i / all.width + dy, all.height, GF_EDGE_MIRROR);
            const double weight = taps[ABS (dx)] * taps[ABS (dy)] * gf_raster_alpha (input, x, y);

            total += weight;
            for (int c = 0; c < input->colors; c++)
              to[c] += weight * gf_raster_at (input, x, y)[c];
          }
      for (int c = 0; c < input->colors; c++)
        to[c] /= total;
    }
  return output;
}

static GfRaster *
extreme (const GfRaster *input, int radius, double (*pick) (double, double))
{
  const GfRect all = input->area;
  GfRaster *output = gf_raster_new (all, input->channels);

  for (int i = 0; i < all.width * all.height * input->channels; i++)
    {
      const int x = i / input->channels % all.width, y = i / input->channels / all.width;

      output->values[i] = input->values[i];
      for (int v = MAX (y - radius, 0); v <= MIN (y + radius, all.height - 1); v++)
        for (int u = MAX (x - radius, 0); u <= MIN (x + radius, all.width - 1); u++)
          output->values[i] =
              pick (output->values[i], gf_raster_at (input, u, v)[i % input->channels]);
    }
  return output;
}

/* For a picture without noise, and without fully transparent pixels. */
static GfRaster *
reference (const GfImage *input, double sigma, double amount)
{
  const int radius = (int) ceil (3.2 * hypot (sigma, 0.45 * sigma)),
            window = (int) ceil (1.5 * sigma);
  double prefilter[16], both[16] = { 0 };

  for (int i = 0; i <= radius; i++)
    {
      prefilter[i] = exp (-0.5 * pow (i / (0.45 * sigma), 2));
      for (int j = -radius; j <= radius; j++)
        both[i] += exp (-0.5 * pow (j / (0.45 * sigma), 2) - 0.5 * pow ((i - j) / sigma, 2));
    }

  g_autoptr (GfRaster) y = gf_raster_load (input, &linear), ahead = gf_raster_load (input, &linear);
  g_autoptr (GfRaster) eroded = extreme (y, window, fmin), opened = extreme (eroded, window, fmax);
  g_autoptr (GfRaster) dilated = extreme (y, window, fmax),
                       closed = extreme (dilated, window, fmin);
  g_autoptr (GfRaster) goal = convolve (y, prefilter, radius);
  GfRaster *x = gf_raster_load (input, &linear);
  const int count = input->width * input->height * x->channels;

  for (int iteration = 0; iteration < 6; iteration++)
    {
      g_autoptr (GfRaster) blurred = convolve (ahead, both, radius);

      for (int i = 0; i < count; i++)
        if (i % x->channels < x->colors)
          {
            const double least = fmax (eroded->values[i] - 2 * (closed->values[i] - y->values[i]),
                                       eroded->values[i] / 2);
            const double most = dilated->values[i] + 2 * (y->values[i] - opened->values[i]);
            const double free = ahead->values[i] + 1.3 * (goal->values[i] - blurred->values[i]);
            const double next = CLAMP (free, least, most);

            ahead->values[i] = next + 0.6 * (next - x->values[i]);
            x->values[i] = next;
          }
    }
  for (int i = 0; i < count; i++)
    x->values[i] = y->values[i] + amount * (x->values[i] - y->values[i]);
  return x;
}

/* Pictures this narrow have no measurable noise. */
static void
test_reference (void)
{
  static const double sigmas[] = { 0.6, 1, 2.3 };
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (int i = 0; i < 12; i++)
    {
      const GfFormat format = gf_test_format (i / 4, 1 + i % 4, i % GF_N_TONES);
      g_autoptr (GfImage) input =
          gf_test_image_random (format, i % 2 ? 70 : 7, i % 2 ? 6 : 45, GF_PATTERN_BLOCKS, rand);
      g_autofree char *arguments = g_strdup_printf ("sigma=%g amount=80", sigmas[i % 3]);

      for (int j = 0; j < input->width * input->height && gf_has_alpha (format.channels); j++)
        gf_test_set (input, j % input->width, j / input->width, format.channels - 1,
                     g_rand_double_range (rand, 0.3, 1));

      g_autoptr (GfImage) output = deblur (arguments, input, NULL);
      g_autoptr (GfRaster) expected = reference (input, sigmas[i % 3], 0.8);

      g_assert_cmpfloat (
          gf_test_compare_pixels (expected, output, linear, GF_TEST_TOLERANCE, 1).share, <=, 1);
    }
}

static void
test_measures_the_blur (void)
{
  static const double sigmas[] = { 0.3, 1, 2, 3.5 };

  for (gsize i = 0; i < G_N_ELEMENTS (sigmas); i++)
    {
      g_autoptr (GfImage) input = new_disc (GF_SAMPLE_U8, 25, sigmas[i], 0.6, 0.05);
      double sigma;
      g_autoptr (GfImage) output = deblur ("", input, &sigma);

      g_assert_cmpfloat_with_epsilon (sigma, i == 0 ? 0 : sigmas[i], 0.1 * sigmas[i]);
      g_assert_cmpint (gf_test_same_bits (input, output), ==, i == 0);
    }
}

static void
assert_left_alone (const GfImage *input)
{
  g_autoptr (GfImage) output = deblur ("", input, NULL);

  g_assert_true (gf_test_same_bits (input, output));
}

/* A faint outline, as of a cloud, and a soft disc beside one small sharp thing. */
static void
test_soft_subjects_stay_soft (void)
{
  g_autoptr (GfImage) cloud = new_disc (GF_SAMPLE_U16, 25, 1.5, 0.55, 0.45);
  g_autoptr (GfImage) background = new_disc (GF_SAMPLE_U8, 25, 2, 0.6, 0.05);

  for (int i = 0; i < 25; i++)
    gf_test_set (background, 43 + i % 5, 43 + i / 5, 0, 0.5);
  assert_left_alone (cloud);
  assert_left_alone (background);
}

/* Neither when told too large a sigma, nor around a light that is clipped or far above white. */
static void
test_edges_get_no_halo (void)
{
  static const double cases[][4] = {
    { 25, 2, 0.6, 0.03 }, { 25, 2, 0.1, 0.3 }, { 25, 0.3, 0.6, 0.2 }, { 4, 2, 50, 0.05 }
  };

  for (gsize i = 0; i < 2 * G_N_ELEMENTS (cases); i++)
    {
      const double *disc = cases[i / 2];
      g_autoptr (GfImage) input =
          new_disc (i % 2 ? GF_SAMPLE_FLOAT : GF_SAMPLE_U8, disc[0], disc[1], disc[2], disc[3]);
      g_autoptr (GfImage) output = deblur ("sigma=2", input, NULL);
      const double outside = gf_test_get (input, 0, 0, 0), inside = gf_test_get (input, 45, 45, 0);
      /* The manual allows 8% of a step. A curved edge is partly a ridge, so it does overshoot. */
      const double slack = disc[2] < 1 ? 0.08 * fabs (inside - outside) : 1.5 / 255;
      double steepest[2] = { 0 };

      for (int x = 0; x < 89; x++)
        {
          g_assert_cmpfloat (gf_test_get (output, x, 45, 0), >, MIN (inside, outside) - slack);
          if (disc[2] < 1)
            g_assert_cmpfloat (gf_test_get (output, x, 45, 0), <, MAX (inside, outside) + slack);
          for (int after = 0; after < 2; after++)
            steepest[after] =
                fmax (steepest[after], gf_test_get (after ? output : input, x + 1, 45, 0)
                                           - gf_test_get (after ? output : input, x, 45, 0));
        }
      if (disc[1] == 2 && disc[2] < 1)
        g_assert_cmpfloat (steepest[1], >, 1.7 * steepest[0]);
    }
}

static void
test_hidden_pixels_neither_count_nor_change (void)
{
  g_autoptr (GfImage) input =
      gf_test_image_new (gf_test_format (GF_SAMPLE_U16, 2, GF_TONE_SRGB), 40, 30);

  for (int y = 0; y < 30; y++)
    for (int x = 0; x < 40; x++)
      {
        gf_test_set (input, x, y, 0, x + y < 33 ? 0.5 : x % 2);
        gf_test_set (input, x, y, 1, x + y < 33);
      }

  g_autoptr (GfImage) output = deblur ("sigma=2", input, NULL);

  g_assert_true (gf_test_same_bits (input, output));
}

static void
test_cuts_change_no_bit (void)
{
  const GfSettings settings = gf_test_settings (&gf_deblur_filter, "sigma=0.8");
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (int tall = 0; tall < 2; tall++)
    {
      g_autoptr (GfImage) input = gf_test_image_random (
          gf_test_format (GF_SAMPLE_FLOAT, tall ? 2 : 3, tall ? GF_TONE_SRGB : GF_TONE_MIXED),
          tall ? 24 : 400, tall ? 400 : 24, GF_PATTERN_BLOCKS, rand);
      g_autoptr (GfImage) whole = gf_test_blur (&settings, input, NULL, NULL);
      g_autoptr (GfImage) part = gf_test_blur (
          &settings, input, tall ? &(GfRect){ 3, 181, 17, 30 } : &(GfRect){ 181, 3, 30, 17 }, NULL);

      g_assert_true (gf_test_same_bits (whole, part));
    }
}

static void
test_one_pixel (void)
{
  g_autoptr (GfImage) input =
      gf_test_image_noise (gf_test_format (GF_SAMPLE_U8, 4, GF_TONE_SRGB), 1, 1);
  g_autoptr (GfImage) told = deblur ("sigma=8", input, NULL), untold = deblur ("", input, NULL);

  g_assert_true (gf_test_same_bits (input, told));
  g_assert_true (gf_test_same_bits (input, untold));
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv, NULL);
  g_test_add_func ("/deblur/reference", test_reference);
  g_test_add_func ("/deblur/measures-the-blur", test_measures_the_blur);
  g_test_add_func ("/deblur/soft-subjects-stay-soft", test_soft_subjects_stay_soft);
  g_test_add_func ("/deblur/edges-get-no-halo", test_edges_get_no_halo);
  g_test_add_func ("/deblur/hidden-pixels-neither-count-nor-change",
                   test_hidden_pixels_neither_count_nor_change);
  g_test_add_func ("/deblur/cuts-change-no-bit", test_cuts_change_no_bit);
  g_test_add_func ("/deblur/one-pixel", test_one_pixel);
  return g_test_run ();
}
