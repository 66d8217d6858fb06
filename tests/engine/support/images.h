/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Formats with known tone curves, and images to test with. */

#pragma once

#include "engine/core/image.h"

/* What the stored numbers are. The gamma of "mixed" differs in each colour. */
typedef enum
{
  GF_TONE_PLAIN, /* no curve in either light, as in a mask */
  GF_TONE_SRGB,
  GF_TONE_GAMMA,
  GF_TONE_MIXED,
  GF_TONE_LINEAR_SRGB, /* linear light, in a space whose perceptual curve is sRGB's */
  GF_TONE_LINEAR_GAMMA,
  GF_TONE_LINEAR_MIXED,
  GF_N_TONES
} GfTone;

typedef enum
{
  GF_PATTERN_NOISE,
  GF_PATTERN_EXTREMES, /* only 0 and 1 */
  GF_PATTERN_BLOCKS,   /* flat patches with a little noise */
  GF_PATTERN_WAVES,    /* from one period in the image to stripes of one pixel */
  GF_PATTERN_SPARKS,   /* a few lit pixels on black */
  GF_PATTERN_SHADOWS,  /* the darkest levels, where the curves are steepest */
  GF_N_PATTERNS
} GfPattern;

GfFormat gf_test_format (GfSample sample, int channels, GfTone tone);
GfTone gf_test_tone (const GfFormat *format);

/* One colour's way from a stored number to `light` and back, by the curve's formula. */
double gf_test_decode (GfTone tone, GfLight light, int color, double stored);
double gf_test_encode (GfTone tone, GfLight light, int color, double value);

/* The highest level of an integer format; 1 for float. */
double gf_test_full_scale (GfSample sample);

/* All zeros. */
GfImage *gf_test_image_new (GfFormat format, int width, int height);

/* Colours in the pattern, and alpha in one picked at random. All values lie from 0 to 1. */
GfImage *gf_test_image_random (GfFormat format, int width, int height, GfPattern pattern,
                               GRand *rand);

/* Noise that is the same on every call. */
GfImage *gf_test_image_noise (GfFormat format, int width, int height);

/* Stored numbers, with integers scaled to 0-1. Positions count from the image's first pixel.
 * Setting an integer sample clips and rounds. */
double gf_test_get (const GfImage *image, int x, int y, int channel);
void gf_test_set (GfImage *image, int x, int y, int channel, double value);

/* Turns each colour v into v * gain + offset. */
void gf_test_rescale (GfImage *image, double gain, double offset);

/* Fills with NaN, or with the highest level. */
void gf_test_poison (GfImage *image);

/* "31x7 RGBA u16 srgb", say. */
char *gf_test_describe_image (const GfImage *image);
