/* SPDX-License-Identifier: GPL-3.0-or-later */

/* tests/fit/denoise.py fits the constants. */

#include "engine/filters/denoise/tuning.h"

/* Gains on a coefficient's ratio of energy to noise variance, in the first and the last stage. */
#define ROUGH_ENERGY       0.18f
#define ROUGH_COLOR_ENERGY 0.1f
#define FINAL_ENERGY       1.1f
#define FINAL_COLOR_ENERGY 0.52f

/* And by its frequency to the power of minus these: detail is likelier at low frequencies. */
#define TILT       0.19f
#define COLOR_TILT 0.37f

/* And by this for each halving. */
#define COARSER_ENERGY 0.82f

/* A camera's noise reduction removes the highest frequencies from flat parts only. So for such
 * pictures the measured spectrum is moved this fraction of the way to white, in logarithms. */
#define WHITENING 0.85f

#define PILOT_SHARE       0.056f
#define COLOR_PILOT_SHARE 0.08f
#define LEAST_CONTRAST    8.8f /* in the variances of a coefficient */

/* Non-local means: the weight of a squared difference between patches, in units of the noise
 * variance left in the pilot. That is the spectrum's mean, weighted by frequency^-LEFTOVER_TILT. */
#define GRAY_DISTANCE       0.41f
#define BRIGHTNESS_DISTANCE 0.27f
#define COLOR_DISTANCE      0.15f
#define LEFTOVER_TILT       4.0f

#define AVERAGE_NOISY_SHARE 0.44f
#define AVERAGE_PILOT_SHARE 0.05f
#define MERGE_GAIN          1.2f

/* 1 in the middle of the spectrum. */
static float
frequency_of (int u, int v)
{
  return fmaxf (hypotf ((float) u, (float) v), 1.0f) / 4;
}

static void
tune_component (GfStages *stages, int c, const float variances[GF_NOISE_BANDS], float strength,
                float distance)
{
  float leftover = 0.0f, total = 0.0f;

  for (int v = 0; v < GF_DCT_SIZE; v++)
    for (int u = v == 0; u < GF_DCT_SIZE; u++)
      {
        const float variance = strength * variances[gf_noise_band (u, v)];
        const float precision = powf (frequency_of (u, v), c ? -COLOR_TILT : -TILT) / variance;
        const float weight = powf (frequency_of (u, v), -LEFTOVER_TILT);

        stages->rough.precision[c][v][u] = precision * (c ? ROUGH_COLOR_ENERGY : ROUGH_ENERGY);
        stages->final.precision[c][v][u] = precision * (c ? FINAL_COLOR_ENERGY : FINAL_ENERGY);
        leftover += weight * variance;
        total += weight;
      }
  leftover /= total;
  stages->average.scales[c] = sqrtf (distance / leftover);
  stages->final.least_contrast[c] = LEAST_CONTRAST * leftover;
  stages->final.pilot_share[c] = c ? COLOR_PILOT_SHARE : PILOT_SHARE;
}

static GfSpectrum
spectrum_around_details (const GfNoise *noise, int scale)
{
  GfSpectrum spectrum = noise->spectra[scale];
  float *bands = spectrum.at[0];

  for (int band = 2; band < GF_NOISE_BANDS; band++)
    bands[band] *= powf (MAX (bands[1] / bands[band], 1.0f), WHITENING * noise->reduced);
  return spectrum;
}

GfStages
gf_stages_tune (const GfNoise *noise, int scale, int count, const float boosts[3])
{
  const GfSpectrum spectrum = spectrum_around_details (noise, scale);
  GfStages stages = {
    .average = { .noisy_share = AVERAGE_NOISY_SHARE, .pilot_share = AVERAGE_PILOT_SHARE },
    .merge_gain = MERGE_GAIN,
  };

  for (int c = 0; c < count; c++)
    {
      const float boost = boosts[c] * noise->strength;
      GfByBrightness *inverses = &stages.rough.by_brightness[c];

      tune_component (&stages, c, spectrum.at[c],
                      boost * boost / powf (COARSER_ENERGY, (float) scale),
                      count == 1 ? GRAY_DISTANCE
                      : c == 0   ? BRIGHTNESS_DISTANCE
                                 : COLOR_DISTANCE);
      for (gsize step = 0; step < G_N_ELEMENTS (inverses->at); step++)
        inverses->at[step] = 1.0f / noise->factors[c].at[step];
      stages.final.by_brightness[c] = *inverses;
    }
  stages.average.by_brightness = stages.rough.by_brightness[0];

  GfByPlace *by_place = &stages.rough.by_place;

  /* Nodes are placed by the finest pixels, of which each of this scale's holds several. */
  *by_place = noise->by_place;
  for (int axis = 0; axis < 2; axis++)
    by_place->grid.per_pixel[axis] *= (float) (1 << scale);
  stages.average.by_place = stages.final.by_place = *by_place;
  return stages;
}
