/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/filters/denoise/flattest.h"

#include "engine/core/rank.h"

float *
gf_flattest_score (const GArray *blocks, const GfSpectrum *weights)
{
  float *scores = g_new0 (float, 2 * (gsize) blocks->len);

  for (guint i = 0; i < blocks->len; i++)
    for (guint half = 0; half < 2; half++)
      {
        const GfSpectrum *energies = &g_array_index (blocks, GfBlock, i).halves[half];
        float by_band[GF_NOISE_BANDS] = { 0 };

        GF_FOR_EACH_BAND (c, band)
          by_band[band] += weights->at[c][band] * energies->at[c][band];
        for (int band = 0; band < GF_NOISE_BANDS; band++)
          scores[half * blocks->len + i] += by_band[band];
      }
  return scores;
}

GfSpectrum
gf_flattest_spectrum (const GArray *blocks, const float *scores, double share, float *kurtosis)
{
  const int count = (int) blocks->len;
  const int rank = MIN ((int) (share * count) + GF_LEAST_BLOCKS, count - 1);
  GfBlock mean = { 0 };

  for (int half = 1; half >= 0; half--, scores += count)
    {
      g_autofree float *copy = g_memdup2 (scores, count * sizeof (float));
      const GfBlock flat = gf_blocks_mean (blocks, scores, 0, gf_value_of_rank (copy, count, rank));

      mean.halves[half] = flat.halves[half];
      mean.kurtosis += flat.kurtosis / 2;
    }
  if (kurtosis)
    *kurtosis = mean.kurtosis;
  return gf_block_spectrum (&mean, GF_LEAST_VARIANCE);
}
