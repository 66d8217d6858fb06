/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/filters/denoise/texture.h"

#include "engine/core/rank.h"
#include "engine/filters/denoise/texture-weights.h"

enum
{
  N_OCTILES = 8 /* and so the fewest blocks that a region needs */
};

/* The footprint of the middle 4 × 4 blocks of a patch. */
#define MIDDLE 0x00003c3c3c3c0000

/* Detail below this variance, about two 8-bit levels squared, is not told apart by its strength. */
#define FAINT_DETAIL 6e-5f

/* Bounded, so that no input lies far beyond those of the training. */
static float
log_ratio (float a, float b)
{
  return logf (CLAMP (a / (b + GF_LEAST_VARIANCE), 1e-3f, 1e3f));
}

/* In band `first` and the next. */
static float
compare (const GfSpectrum *a, const GfSpectrum *b, GfComponentSet components, int first)
{
  return log_ratio (gf_spectrum_variance (a, components, first, first + 1),
                    gf_spectrum_variance (b, components, first, first + 1));
}

GfRegionNoise
gf_texture_describe (const GArray *blocks, float features[GF_TEXTURE_FEATURES])
{
  if (blocks->len < N_OCTILES)
    return (GfRegionNoise){ .uncertainty = INFINITY };

  g_autofree float *details = g_new (float, blocks->len), *ranked = g_new (float, blocks->len);
  float octiles[N_OCTILES], middle[2], *feature = features;
  int count = 0, n_middle = 0;

  /* Those in the middle come first. */
  GF_FOR_EACH_BLOCK (block, blocks)
    {
      const gboolean is_middle = (block->footprint & MIDDLE) != 0;

      ranked[is_middle ? n_middle : (int) blocks->len - 1 - (count - n_middle)] = block->detail;
      details[count++] = block->detail;
      n_middle += is_middle;
    }
  gf_quantiles (ranked, n_middle >= 2 ? n_middle : count, middle, 2);
  gf_quantiles (ranked, count, octiles, N_OCTILES);

  const GfBlock means[2] = { gf_blocks_mean (blocks, details, 0.0f, octiles[3]),
                             gf_blocks_mean (blocks, details, octiles[3], octiles[7]) };
  const GfSpectrum flat = gf_block_spectrum (&means[0], 0), busy = gf_block_spectrum (&means[1], 0);
  const float detail = means[0].detail, *color = means[0].color, *products = means[0].covariances;
  const float chroma = hypotf (color[1], color[2]) + 0.01f;
  const float hue_slope = (products[1] * color[1] + products[2] * color[2]) / chroma
                          / (products[0] + GF_LEAST_VARIANCE);

  for (int i = 0; i < N_OCTILES; i += i == 0 ? 1 : 2)
    *feature++ = log_ratio (octiles[i], detail);
  for (int i = 0; i < 2; i++)
    *feature++ = log_ratio (middle[i], detail);
  for (int band = 0; band < GF_NOISE_BANDS; band++)
    *feature++ = log_ratio (flat.at[0][band], detail);
  for (int band = 0; band < 6; band += band < 2 ? 1 : 2)
    *feature++ = log_ratio (
        gf_spectrum_variance (&flat, GF_OF_COLOR, band, MAX (band, 2 * band - 1)), detail);
  *feature++ = compare (&busy, &flat, GF_OF_BRIGHTNESS, 6);
  *feature++ = compare (&busy, &flat, GF_OF_COLOR, 6);
  *feature++ = compare (&busy, &flat, GF_OF_BRIGHTNESS, 0);
  for (int i = 0; i < 2; i++)
    {
      *feature++ = log_ratio (means[i].kurtosis, 3.0f);
      *feature++ = fabsf (means[i].skewness);
      *feature++ = means[i].coherence;
      *feature++ = log_ratio (means[i].free_color, detail);
    }
  *feature++ = CLAMP (hue_slope, -1.0f, 1.0f);
  *feature++ = chroma / (chroma + fabsf (color[0]));
  *feature++ = log_ratio (MAX (detail, FAINT_DETAIL), FAINT_DETAIL);
  *feature = log_ratio (CLAMP (color[0], 0.03f, 1.0f), 1.0f);
  return (
      GfRegionNoise){ logf (detail), 0.0f, logf (detail), { color[0], color[1], color[2] }, busy };
}

/* Each output has a weight for each input, and then its bias. Returns the next layer's weights. */
static const short *
apply_layer (const short *weights, const float *inputs, int n_inputs, float *outputs, int n_outputs,
             float least)
{
  for (int i = 0; i < n_outputs; i++, weights += n_inputs + 1)
    {
      float sum = weights[n_inputs];

      for (int j = 0; j < n_inputs; j++)
        sum += (float) weights[j] * inputs[j];
      outputs[i] = MAX (sum / WEIGHT_OF_ONE, least);
    }
  return weights;
}

GfRegionNoise
gf_texture_find_noise (const GArray *blocks)
{
  float features[GF_TEXTURE_FEATURES] = { 0 }, first[FIRST_LAYER], second[SECOND_LAYER], outputs[2];
  GfRegionNoise estimate = gf_texture_describe (blocks, features);
  const short *weights = texture_weights;

  weights = apply_layer (weights, features, GF_TEXTURE_FEATURES, first, FIRST_LAYER, 0.0f);
  weights = apply_layer (weights, first, FIRST_LAYER, second, SECOND_LAYER, 0.0f);
  apply_layer (weights, second, SECOND_LAYER, outputs, 2, -10.0f);
  estimate.level += MIN (outputs[0], 5.0f);
  estimate.uncertainty += expf (2 * MIN (outputs[1], 2.0f));
  return estimate;
}
