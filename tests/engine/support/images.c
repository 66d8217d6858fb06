/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "tests/engine/support/images.h"

#include <math.h>
#include <string.h>

/* A gamma of 0 stands for sRGB's curve. */
static const struct
{
  const char *name;
  GfLight stored;
  double gamma[3];
} tones[GF_N_TONES] = {
  { "plain", GF_LIGHT_PERCEPTUAL, { 1, 1, 1 } },
  { "srgb", GF_LIGHT_PERCEPTUAL, { 0, 0, 0 } },
  { "gamma", GF_LIGHT_PERCEPTUAL, { 2.2, 2.2, 2.2 } },
  { "mixed", GF_LIGHT_PERCEPTUAL, { 1.8, 0, 2.6 } },
  { "linear-srgb", GF_LIGHT_LINEAR, { 0, 0, 0 } },
  { "linear-gamma", GF_LIGHT_LINEAR, { 2.2, 2.2, 2.2 } },
  { "linear-mixed", GF_LIGHT_LINEAR, { 1.8, 0, 2.6 } },
};

static GfCurve *curves[GF_N_TONES];

static double
convert (GfTone tone, int color, GfLight from, GfLight to, double value)
{
  const double gamma = tones[tone].gamma[color];

  if (from == to || gamma == 1)
    return value;
  if (gamma != 0)
    return copysign (pow (fabs (value), to == GF_LIGHT_LINEAR ? gamma : 1 / gamma), value);
  if (to == GF_LIGHT_LINEAR)
    return value <= 0.04045 ? value / 12.92 : pow ((value + 0.055) / 1.055, 2.4);
  return value <= 0.04045 / 12.92 ? value * 12.92 : 1.055 * pow (value, 1 / 2.4) - 0.055;
}

double
gf_test_decode (GfTone tone, GfLight light, int color, double stored)
{
  return convert (tone, color, tones[tone].stored, light, stored);
}

double
gf_test_encode (GfTone tone, GfLight light, int color, double value)
{
  return convert (tone, color, light, tones[tone].stored, value);
}

static GfLight
light_with_curve (GfTone tone)
{
  return tones[tone].stored == GF_LIGHT_LINEAR ? GF_LIGHT_PERCEPTUAL : GF_LIGHT_LINEAR;
}

static void
decode_triples (float *rgb, int n_pixels, gpointer data)
{
  const GfTone tone = GPOINTER_TO_INT (data);

  for (int i = 0; i < 3 * n_pixels; i++)
    rgb[i] = gf_test_decode (tone, light_with_curve (tone), i % 3, rgb[i]);
}

GfFormat
gf_test_format (GfSample sample, int channels, GfTone tone)
{
  GfFormat format = { sample, channels };

  if (tone == GF_TONE_PLAIN)
    return format;
  if (g_once_init_enter (&curves[tone]))
    g_once_init_leave (&curves[tone], gf_curve_new (decode_triples, GINT_TO_POINTER (tone)));
  format.to_light[light_with_curve (tone)] = curves[tone];
  return format;
}

GfTone
gf_test_tone (const GfFormat *format)
{
  for (GfTone tone = GF_TONE_SRGB; tone < GF_N_TONES; tone++)
    {
      const GfCurve *curve = format->to_light[light_with_curve (tone)];

      if (curve && curve == g_atomic_pointer_get (&curves[tone]))
        return tone;
    }
  return GF_TONE_PLAIN;
}

double
gf_test_full_scale (GfSample sample)
{
  return sample == GF_SAMPLE_U8 ? G_MAXUINT8 : sample == GF_SAMPLE_U16 ? G_MAXUINT16 : 1;
}

GfImage *
gf_test_image_new (GfFormat format, int width, int height)
{
  g_autoptr (GError) error = NULL;
  GfImage *image = gf_image_new (&format, width, height, &error);

  g_assert_no_error (error);
  memset (image->pixels, 0, image->stride * height);
  return image;
}

double
gf_test_get (const GfImage *image, int x, int y, int channel)
{
  gconstpointer row = gf_image_row (image, y);
  const int i = x * image->format.channels + channel;

  if (image->format.sample == GF_SAMPLE_U8)
    return ((const guint8 *) row)[i] / (double) G_MAXUINT8;
  if (image->format.sample == GF_SAMPLE_U16)
    return ((const guint16 *) row)[i] / (double) G_MAXUINT16;
  return ((const float *) row)[i];
}

void
gf_test_set (GfImage *image, int x, int y, int channel, double value)
{
  gpointer row = gf_image_row (image, y);
  const int i = x * image->format.channels + channel;

  if (image->format.sample == GF_SAMPLE_U8)
    ((guint8 *) row)[i] = lround (CLAMP (value, 0, 1) * G_MAXUINT8);
  else if (image->format.sample == GF_SAMPLE_U16)
    ((guint16 *) row)[i] = lround (CLAMP (value, 0, 1) * G_MAXUINT16);
  else
    ((float *) row)[i] = value;
}

static void
draw_channel (GfImage *image, int channel, GfPattern pattern, GRand *rand)
{
  const int block = g_rand_int_range (rand, 2, MAX (image->width, image->height) / 2 + 3);
  const double frequency_x = G_PI * pow (image->width, -g_rand_double (rand));
  const double frequency_y = G_PI * pow (image->height, -g_rand_double (rand));
  const double spark_chance = 4.0 / image->width / image->height;
  double levels[7];

  for (gsize i = 0; i < G_N_ELEMENTS (levels); i++)
    levels[i] = g_rand_double_range (rand, -0.2, 1.2);
  for (int y = 0; y < image->height; y++)
    for (int x = 0; x < image->width; x++)
      {
        double value = g_rand_double (rand);

        if (pattern == GF_PATTERN_EXTREMES)
          value = round (value);
        else if (pattern == GF_PATTERN_BLOCKS)
          value = levels[(x / block + y / block * 3) % G_N_ELEMENTS (levels)] + 0.05 * value;
        else if (pattern == GF_PATTERN_WAVES)
          value = 0.5 + 0.5 * cos (frequency_x * x + frequency_y * y);
        else if (pattern == GF_PATTERN_SPARKS)
          value = value < spark_chance;
        else if (pattern == GF_PATTERN_SHADOWS)
          value *= 0.03;
        gf_test_set (image, x, y, channel, CLAMP (value, 0, 1));
      }
}

GfImage *
gf_test_image_random (GfFormat format, int width, int height, GfPattern pattern, GRand *rand)
{
  GfImage *image = gf_test_image_new (format, width, height);
  const int colors = format.channels > 2 ? 3 : 1;

  for (int c = 0; c < colors; c++)
    draw_channel (image, c, pattern, rand);
  if (format.channels > colors)
    draw_channel (image, colors, g_rand_int_range (rand, 0, GF_N_PATTERNS), rand);
  return image;
}

GfImage *
gf_test_image_noise (GfFormat format, int width, int height)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  GfImage *image = gf_test_image_new (format, width, height);

  for (int c = 0; c < format.channels; c++)
    draw_channel (image, c, GF_PATTERN_NOISE, rand);
  return image;
}

void
gf_test_rescale (GfImage *image, double gain, double offset)
{
  const int colors = image->format.channels > 2 ? 3 : 1;

  for (int y = 0; y < image->height; y++)
    for (int x = 0; x < image->width; x++)
      for (int c = 0; c < colors; c++)
        gf_test_set (image, x, y, c, gf_test_get (image, x, y, c) * gain + offset);
}

void
gf_test_poison (GfImage *image)
{
  memset (image->pixels, 0xff, image->stride * image->height);
}

char *
gf_test_describe_image (const GfImage *image)
{
  static const char *const models[] = { "Y", "YA", "RGB", "RGBA" };
  static const char *const samples[] = { "u8", "u16", "float" };

  return g_strdup_printf ("%dx%d %s %s %s", image->width, image->height,
                          models[image->format.channels - 1], samples[image->format.sample],
                          tones[gf_test_tone (&image->format)].name);
}
