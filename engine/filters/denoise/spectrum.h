/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Power spectra of 8 × 8 DCT blocks, pooled into rings of frequencies. */

#pragma once

#include "engine/primitives/denoise.h"

enum
{
  GF_NOISE_SCALES = 3, /* each half the size of the last */
  GF_NOISE_BANDS = 8,
  GF_LAST_BAND = GF_NOISE_BANDS - 1
};

/* A bit for each component. Their variances add up to that of R, G or B. */
typedef enum
{
  GF_OF_BRIGHTNESS = 1,
  GF_OF_COLOR = 6,
  GF_OF_ALL = 7
} GfComponentSet;

/* Far below one 16-bit level. It keeps the variance's reciprocal finite. */
#define GF_LEAST_VARIANCE 1e-14f

/* NOLINTBEGIN(bugprone-macro-parentheses): they are declared */
#define GF_FOR_EACH_BAND(c, band)                                                                  \
  for (int c = 0; (c) < 3; (c)++)                                                                  \
    for (int band = 0; (band) < GF_NOISE_BANDS; (band)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The variance of a DCT coefficient, by component and band. */
typedef struct
{
  float at[3][GF_NOISE_BANDS];
} GfSpectrum;

/* The ring of frequency (u, v). The lowest also holds the block's mean, which is never used. */
static inline int
gf_noise_band (int u, int v)
{
  int band = 0;

  while (band + 1 < GF_NOISE_BANDS && u * u + v * v > (band + 1) * (band + 2))
    band++;
  return band;
}

/* How many of a block's coefficients lie in the band. */
static inline float
gf_band_size (int band)
{
  static const float sizes[GF_NOISE_BANDS] = { 3, 4, 5, 9, 8, 11, 11, 12 };

  return sizes[band];
}

/* The mean variance in bands `first` to `last`, summed over some components. */
static inline float
gf_spectrum_variance (const GfSpectrum *spectrum, GfComponentSet components, int first, int last)
{
  float sum = 0.0f, count = 0.0f;

  for (int band = first; band <= last; band++)
    {
      for (int c = 0; c < 3; c++)
        sum += components & 1 << c ? spectrum->at[c][band] * gf_band_size (band) : 0.0f;
      count += gf_band_size (band);
    }
  return sum / count;
}

/* The variance of R, G or B without the two lowest bands, which hold smooth shading. */
static inline float
gf_spectrum_detail (const GfSpectrum *spectrum)
{
  return gf_spectrum_variance (spectrum, GF_OF_ALL, 2, GF_LAST_BAND);
}
