/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What happens to a single pixel, written once for the CPU and the CUDA kernels. */

#pragma once

#include <math.h>
#include <string.h>

#include "engine/primitives/plane.h"

#ifdef __CUDACC__
#define GF_INLINE static __host__ __device__ __forceinline__
#else
#define GF_INLINE static inline
#endif

/* Unrolling is what keeps small arrays in registers. */
#if defined(__CUDA_ARCH__) || defined(__clang__)
#define GF_UNROLLED _Pragma ("unroll")
#elif defined(__CUDACC__)
#define GF_UNROLLED
#else
#define GF_UNROLLED _Pragma ("GCC unroll 8")
#endif

/* Alpha below this counts as none: its reciprocal must stay finite. */
#define GF_LEAST_ALPHA 1e-30f

/* Working values. Grey lies in color[0]; alpha is 1 where the format has none. */
typedef struct
{
  float color[3];
  float alpha;
} GfPixel;

GF_INLINE int
gf_sample_size (GfSample sample)
{
  return 1 << sample;
}

GF_INLINE size_t
gf_plane_pixel_size (const GfPlane *plane)
{
  return (size_t) plane->channels * gf_sample_size (plane->sample);
}

GF_INLINE uint8_t *
gf_plane_pixel (const GfPlane *plane, int x, int y)
{
  return plane->pixels + y * plane->stride + x * gf_plane_pixel_size (plane);
}

GF_INLINE int
gf_plane_depth (const GfPlane *plane)
{
  return plane->depth > 0 ? plane->depth : 1;
}

GF_INLINE GfPlane
gf_plane_page (GfPlane plane, int page)
{
  plane.pixels += page * plane.page_stride;
  return plane;
}

GF_INLINE GfOutput
gf_output_page (GfOutput output, int page)
{
  output.target = gf_plane_page (output.target, page);
  output.original = gf_plane_page (output.original, page);
  return output;
}

GF_INLINE int
gf_color_count (int channels)
{
  return channels > 2 ? 3 : 1;
}

GF_INLINE bool
gf_has_alpha (int channels)
{
  return channels % 2 == 0;
}

GF_INLINE int
gf_modulo (int value, int period)
{
  const int rest = value % period;

  return rest < 0 ? rest + period : rest;
}

/* Maps any position into [0, size) by the edge mode, or to -1 if the mode leaves it empty. */
GF_INLINE int
gf_edge_index (int position, int size, GfEdge edge)
{
  if (position >= 0 && position < size)
    return position;
  if (edge == GF_EDGE_CLAMP)
    return position < 0 ? 0 : size - 1;
  if (edge == GF_EDGE_WRAP)
    return gf_modulo (position, size);
  if (edge != GF_EDGE_MIRROR)
    return -1;

  const int folded = gf_modulo (position, 2 * size);

  return folded < size ? folded : 2 * size - 1 - folded;
}

/* The sum of the taps that fall inside [0, size), by which GF_EDGE_IGNORE divides. taps[i] is the
 * weight at distance i. */
GF_INLINE float
gf_taps_inside (const float *taps, int radius, int position, int size)
{
  if (position >= radius && position + radius < size)
    return 1.0f;

  float sum = taps[0];

  for (int i = 1; i <= radius; i++)
    sum += taps[i] * (float) ((position - i >= 0) + (position + i < size));
  return sum;
}

GF_INLINE float
gf_finite_or_zero (float value)
{
  return fabsf (value) < INFINITY ? value : 0.0f;
}

/* The dither that is added before rounding, with white as 1. It stays below half a level by more
 * than a filter's rounding errors, so a value that is exactly on a level stays there. */
GF_INLINE float
gf_dither_noise (GfSample sample, uint32_t phase)
{
  const float reach = sample == GF_SAMPLE_U8 ? 0.49f / 255 : 0.375f / 65535;

  return (float) (int32_t) phase * (reach * 0x1p-31f);
}

/* Interpolates in GfCurveTables' decode or encode. */
GF_INLINE float
gf_curve_lookup (const float *table, float value)
{
  const int fraction_bits = 23 - GF_CURVE_STEP_BITS;
  const int lowest = (127 + GF_CURVE_MIN_EXPONENT) << 23;
  const int highest = (127 + GF_CURVE_MAX_EXPONENT) << 23;
  int32_t bits;

  memcpy (&bits, &value, sizeof bits);

  int magnitude = bits & INT32_MAX;

  magnitude = magnitude < lowest ? lowest : magnitude;
  magnitude = (magnitude > highest ? highest : magnitude) - lowest;

  const float *entry = table + ((magnitude >> fraction_bits) + (bits < 0 ? GF_CURVE_HALF : 0));
  const float fraction = (float) (magnitude & ((1 << fraction_bits) - 1)) / (1 << fraction_bits);

  return entry[0] + fraction * (entry[1] - entry[0]);
}

/* Whether a blurred alpha is 1 but for rounding. Leaving such a pixel undivided gives an opaque
 * picture the same bits with and without an alpha channel. */
GF_INLINE bool
gf_is_nearly_one (float alpha)
{
  return fabsf (alpha - 1.0f) < 4e-6f;
}

/* Mixes a blur with its original; a negative amount sharpens. Takes premultiplied `blurred` and
 * straight `original`; returns straight colour. A pixel that ends fully transparent keeps the
 * colour that it had. */
GF_INLINE GfPixel
gf_gaussian_mix (GfPixel blurred, GfPixel original, float amount)
{
  const bool sharpen = amount < 0.0f;
  const float kept = sharpen ? 0.0f : (1.0f - amount) * original.alpha;
  const float taken = sharpen ? 1.0f : amount;
  const float alpha = kept + taken * blurred.alpha;
  GfPixel result = original;

  if (!sharpen)
    result.alpha = alpha;
  if (fabsf (alpha) < GF_LEAST_ALPHA)
    return result;

  const float inverse = gf_is_nearly_one (alpha) ? 1.0f : 1.0f / alpha;

  for (int c = 0; c < 3; c++)
    {
      const float mixed = (kept * original.color[c] + taken * blurred.color[c]) * inverse;

      result.color[c] = sharpen ? original.color[c] + amount * (mixed - original.color[c]) : mixed;
    }
  return result;
}

/* Adds `amount` of the bilateral's change to straight colour: all of it, or only its luma or
 * chroma. */
GF_INLINE GfPixel
gf_bilateral_mix (GfPixel filtered, GfPixel original, int colors, GfAffect affect, float amount)
{
  float change[3];
  GfPixel result = original;

  for (int c = 0; c < 3; c++)
    change[c] = filtered.color[c] - original.color[c];

  const float luma =
      colors == 1 ? change[0] : 0.2126f * change[0] + 0.7152f * change[1] + 0.0722f * change[2];

  for (int c = 0; c < 3; c++)
    {
      if (affect != GF_AFFECT_ALL)
        change[c] = affect == GF_AFFECT_COLOR ? change[c] - luma : luma;
      result.color[c] += amount * change[c];
    }
  return result;
}
