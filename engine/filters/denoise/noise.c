/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Fits the model of noise.h to a picture's flattest blocks. tests/fit/denoise.py fits the
 * constants. */

#include "engine/filters/denoise/noise.h"

#include "engine/filters/denoise/flattest.h"
#include "engine/filters/denoise/regions.h"
#include "engine/primitives/one-lane.h"

#include "engine/primitives/shrink-block.h"

/* The shares of the blocks that count as flat. */
#define FIRST_SHARE        0.3
#define BRIGHTNESS_SHARE   0.6
#define FINE_SHARE         0.065
#define FINE_COLOR_SHARE   0.28
#define COARSE_SHARE       0.025
#define COARSE_COLOR_SHARE 0.039
#define WIDER_SHARE        0.45

/* Texture biases even the flattest blocks upwards. Extrapolate by this fraction of the drop, in
 * logarithms, from WIDER_SHARE of the blocks to the flattest. */
#define EXTRAPOLATION 0.3f

/* In the factors for brightness, a band weighs its ratio of noise to total energy to this power. */
#define QUIET_BAND_POWER 11.0f

/* The most that the logarithm of the variance rises in one step of brightness. A brightness that
 * only occurs in texture would otherwise seem very noisy. */
#define STEEPEST_RISE 0.25f

/* And by this much more out of the steps at black and white, where clipping and a camera's tone
 * curve squeeze the noise. */
#define RISE_FROM_CLIPPING 1.0f

/* Towards low frequencies a picture's spectrum keeps rising, while noise levels off. So for fully
 * low-passed noise, these limit the ratio of a band's variance to the next higher band's, and of a
 * scale's to what white noise would leave of the finer scale's. */
#define RISE_TO_BAND_0        1.0f
#define RISE_TO_BAND_1        2.2f
#define RISE_TO_BAND_2        4.9f
#define RISE_TO_SCALE         1.7f
#define COLOR_RISE_TO_BAND    11.0f
#define COLOR_RISE_TO_SCALE_1 21.0f
#define COLOR_RISE_TO_SCALE_2 1.8f
#define RISE_WHERE_PURE       0.26f /* the limits grow by this fraction where there is no texture */

/* For find_smears (): the factor by which texture alone may raise band 1, and the exponent from
 * the loss of high frequencies to the smear. */
#define TEXTURE_IN_BAND_1 3.5f
#define SMEAR_POWER       3.2f

/* Texture looks low-passed too. So the smear falls with the safe share of the detail, to this
 * power. */
#define SAFE_SHARE_POWER 1.0f

/* For fit_reduction (). Kurtosis runs from that of untouched noise to that of clearly reduced. */
#define UNTOUCHED_KURTOSIS 3
#define REDUCED_KURTOSIS   3.55f
#define REDUCED_STRENGTH   1.35f
#define TEXTURE_POWER      0.75f
#define CONTRAST_POWER     0.13f
#define MOST_CONTRAST      20.0f
#define LEAST_STRENGTH     0.7f

enum
{
  LEAST_BLOCKS_PER_STEP = 24,
  N_STEPS = GF_BRIGHTNESS_STEPS + 1,
  N_REFINEMENTS = 2
};

static GfSpectrum
white_spectrum (float value)
{
  GfSpectrum spectrum;

  GF_FOR_EACH_BAND (c, band)
    spectrum.at[c][band] = value;
  return spectrum;
}

static GfSpectrum
average_under (const GArray *blocks, const GfSpectrum *weights, double share)
{
  g_autofree float *scores = gf_flattest_score (blocks, weights);

  return gf_flattest_spectrum (blocks, scores, share, NULL);
}

/* For each band, the share of the blocks' mean energy that is noise. */
static GfSpectrum
find_noise_shares (const GArray *blocks, const GfSpectrum *noise)
{
  const GfBlock mean = gf_blocks_mean (blocks, NULL, 0, 0);
  GfSpectrum shares = gf_block_spectrum (&mean, GF_LEAST_VARIANCE);

  GF_FOR_EACH_BAND (c, band)
    shares.at[c][band] = MIN (noise->at[c][band] / shares.at[c][band], 1.0f);
  return shares;
}

/* Nearly the likelihood ratio of a textured block to a flat one. */
static GfSpectrum
weigh_for_texture (const GfSpectrum *noise, const GfSpectrum *noise_shares)
{
  GfSpectrum weights;

  GF_FOR_EACH_BAND (c, band)
    weights.at[c][band] = (1.0f - 0.9f * noise_shares->at[c][band]) / noise->at[c][band];
  return weights;
}

/* The blocks, with their energies divided by the factor for their brightness. */
static GArray *
normalize (const GArray *blocks, const GfByBrightness factors[3])
{
  GArray *normalized = g_array_copy ((GArray *) blocks);

  for (guint i = 0; i < normalized->len; i++)
    {
      GfBlock *block = &g_array_index (normalized, GfBlock, i);

      for (int c = 0; c < 3; c++)
        {
          const float inverse = 1.0f / gf_at_brightness (&factors[c], block->color[0]);

          for (int half = 0; half < 2; half++)
            for (int band = 0; band < GF_NOISE_BANDS; band++)
              block->halves[half].at[c][band] *= inverse;
        }
    }
  return normalized;
}

/* The logarithm of `measured` over `noise`, in components `first` to `last`. */
static float
compare_spectra (const GfSpectrum *measured, const GfSpectrum *noise,
                 const GfSpectrum *noise_shares, int first, int last)
{
  double sum = 0, total = 0;

  for (int c = first; c <= last; c++)
    for (int band = 0; band < GF_NOISE_BANDS; band++)
      {
        const double weight =
            pow ((double) noise_shares->at[c][band], QUIET_BAND_POWER) * gf_band_size (band);

        sum += weight * measured->at[c][band] / noise->at[c][band];
        total += weight;
      }
  return (float) log (sum / total);
}

static gboolean
is_nearly_clipped (int step)
{
  return step == 0 || step == GF_BRIGHTNESS_STEPS / 2 - 1 || step == GF_BRIGHTNESS_STEPS / 2;
}

static float
most_rise (int from, int to)
{
  const gboolean leaves_clipping = is_nearly_clipped (from) && !is_nearly_clipped (to);

  return STEEPEST_RISE * ABS (to - from) + (leaves_clipping ? RISE_FROM_CLIPPING : 0.0f);
}

/* Makes a smooth table from logarithms that are known at one step or more. */
static GfByBrightness
tabulate (const float logs[N_STEPS], const gboolean known[N_STEPS])
{
  float limited[N_STEPS];
  GfByBrightness factors;

  for (int step = 0; step < N_STEPS; step++)
    {
      limited[step] = G_MAXFLOAT;
      for (int other = 0; other < N_STEPS; other++)
        if (known[other])
          limited[step] = MIN (limited[step], logs[other] + most_rise (other, step));
    }

  /* The weights fall so fast that a gap takes the values at its ends. */
  for (int step = 0; step < (int) G_N_ELEMENTS (factors.at); step++)
    {
      double sum = 0, total = 0;

      for (int other = 0; other < N_STEPS; other++)
        if (known[other])
          {
            const double weight = pow (0.25, ABS (other - step));

            sum += weight * limited[other];
            total += weight;
          }
      factors.at[step] = (float) exp (sum / total);
    }
  return factors;
}

/* Both colours get the same factors. Leaves them if no brightness is common enough. */
static void
fit_factors (const GArray *blocks, const GfSpectrum *noise_shares, GfNoise *noise)
{
  const GfSpectrum weights = weigh_for_texture (noise->spectra, noise_shares);
  g_autoptr (GArray) alike = g_array_new (FALSE, FALSE, sizeof (GfBlock));
  float logs[2][N_STEPS];
  gboolean known[N_STEPS], any_known = FALSE;

  for (int step = 0; step < N_STEPS; step++)
    {
      g_array_set_size (alike, 0);
      GF_FOR_EACH_BLOCK (block, blocks)
        if (fabsf (gf_brightness_step (block->color[0]) - (float) step) <= 0.5f)
          g_array_append_vals (alike, block, 1);
      known[step] = alike->len >= MAX (LEAST_BLOCKS_PER_STEP, blocks->len / 200);
      if (!known[step])
        continue;

      const GfSpectrum measured = average_under (alike, &weights, BRIGHTNESS_SHARE);

      logs[0][step] = compare_spectra (&measured, noise->spectra, noise_shares, 0, 0);
      logs[1][step] = compare_spectra (&measured, noise->spectra, noise_shares, 1, 2);
      any_known = TRUE;
    }
  for (int c = 0; c < 3 && any_known; c++)
    noise->factors[c] = tabulate (logs[c > 0], known);
}

/* How far each component's noise is low-passed: 0 if it is white, 1 if it has no high frequencies.
 * The RISE_TO limits are raised to this power, so white noise stays white in the low bands. */
static void
find_smears (const GfSpectrum *spectrum, float safe_detail, float smears[3])
{
  const float safe_share = MIN (safe_detail / gf_spectrum_detail (spectrum), 1.0f);

  for (int c = 0; c < 3; c++)
    {
      const float *bands = spectrum->at[c];
      const float high = (bands[5] + bands[6] + bands[7]) / 3;

      /* Noise may be so smeared that only the rounding to 8 bits is left above the low bands. */
      const float low = MAX (MAX (bands[3], spectrum->at[0][3]), bands[1] / TEXTURE_IN_BAND_1);

      smears[c] =
          powf (MAX (1.0f - high / low, 0.0f), SMEAR_POWER) * powf (safe_share, SAFE_SHARE_POWER);
    }
}

/* The spectrum of normalized blocks, given a guess at it. `slack` gets the factors by which the
 * limits on its rise grow. */
static GfSpectrum
fit_spectrum (const GArray *blocks, const GfSpectrum *guess, double share, double color_share,
              GfSpectrum *slack)
{
  const GfSpectrum noise_shares = find_noise_shares (blocks, guess);
  const GfSpectrum weights = weigh_for_texture (guess, &noise_shares);
  g_autofree float *scores = gf_flattest_score (blocks, &weights);
  const GfSpectrum brightness = gf_flattest_spectrum (blocks, scores, share, NULL);
  const GfSpectrum wider = gf_flattest_spectrum (blocks, scores, WIDER_SHARE, NULL);
  GfSpectrum spectrum = gf_flattest_spectrum (blocks, scores, color_share, NULL);

  GF_FOR_EACH_BAND (c, band)
    {
      const float purity = MIN (brightness.at[c][band] / wider.at[c][band], 1.0f);

      slack->at[c][band] = 1.0f + RISE_WHERE_PURE * purity * purity * purity;
      if (c == 0)
        spectrum.at[0][band] = brightness.at[0][band] * powf (purity, EXTRAPOLATION);
    }
  return spectrum;
}

/* The geometric mean of a / b in some bands of brightness. */
static float
mean_ratio (const GfSpectrum *a, const GfSpectrum *b, int first, int last)
{
  float sum = 0.0f;

  for (int band = first; band <= last; band++)
    sum += logf (a->at[0][band] / b->at[0][band]);
  return expf (sum / (float) (last - first + 1));
}

/* A camera's noise reduction, and JPEG, remove weak noise from flat parts but not around details,
 * so the flattest blocks understate it. The sign is sparse specks, which raise the kurtosis. The
 * correction falls with the texture in the flattest blocks, and rises with the picture's SNR. */
static void
fit_reduction (const GArray *blocks, GfNoise *noise)
{
  const GfSpectrum noise_shares = find_noise_shares (blocks, noise->spectra);
  const GfSpectrum weights = weigh_for_texture (noise->spectra, &noise_shares);
  g_autofree float *scores = gf_flattest_score (blocks, &weights);
  float kurtosis;
  const GfSpectrum flattest = gf_flattest_spectrum (blocks, scores, FINE_SHARE, NULL);
  const GfSpectrum wider = gf_flattest_spectrum (blocks, scores, WIDER_SHARE, &kurtosis);
  const GfSpectrum all = gf_flattest_spectrum (blocks, scores, 1, NULL);
  const float reduced = (kurtosis - UNTOUCHED_KURTOSIS) / (REDUCED_KURTOSIS - UNTOUCHED_KURTOSIS);
  const float texture = mean_ratio (&wider, &flattest, 2, 4);
  const float contrast = mean_ratio (&all, &flattest, 0, 1);
  const float strength = REDUCED_STRENGTH * powf (texture, -TEXTURE_POWER)
                         * powf (MIN (contrast, MOST_CONTRAST), CONTRAST_POWER);

  noise->reduced = CLAMP (reduced, 0.0f, 1.0f);
  noise->strength = powf (MAX (strength, LEAST_STRENGTH), noise->reduced);
}

/* The spectrum and the factors each need the other, so they are fitted alternately. */
static void
fit_finest (const GArray *blocks, float safe_detail, GfNoise *noise, float smears[3])
{
  const GfSpectrum ones = white_spectrum (1.0f);
  GfSpectrum *spectrum = noise->spectra, slack;
  g_autoptr (GArray) normalized = normalize (blocks, noise->factors);

  *spectrum = average_under (blocks, &ones, FIRST_SHARE);
  for (int i = 0; i < N_REFINEMENTS; i++)
    {
      const GfSpectrum noise_shares = find_noise_shares (normalized, spectrum);

      fit_factors (blocks, &noise_shares, noise);
      g_array_unref (normalized);
      normalized = normalize (blocks, noise->factors);
      *spectrum = fit_spectrum (normalized, spectrum, FINE_SHARE, FINE_COLOR_SHARE, &slack);
    }
  fit_reduction (normalized, noise);

  const float rises[] = { RISE_TO_BAND_0, RISE_TO_BAND_1, RISE_TO_BAND_2 };

  find_smears (spectrum, safe_detail, smears);
  for (int c = 0; c < 3; c++)
    for (int band = G_N_ELEMENTS (rises) - 1; band >= 0; band--)
      {
        const float rise = (c == 0 ? rises[band] : COLOR_RISE_TO_BAND) * slack.at[c][band];

        spectrum->at[c][band] =
            MIN (spectrum->at[c][band], spectrum->at[c][band + 1] * powf (rise, smears[c]));
      }
}

static void
fit_coarser (const GArray *blocks, int scale, const float smears[3], GfNoise *noise)
{
  const float color_rise = scale == 1 ? COLOR_RISE_TO_SCALE_1 : COLOR_RISE_TO_SCALE_2;
  GfSpectrum *spectrum = &noise->spectra[scale], slack;

  /* What it would be if it had levelled off. Halving leaves a quarter of white noise. */
  GF_FOR_EACH_BAND (c, band)
    spectrum->at[c][band] = noise->spectra[scale - 1].at[c][1] / 4;
  if (blocks->len < GF_LEAST_BLOCKS)
    return;

  g_autoptr (GArray) normalized = normalize (blocks, noise->factors);
  const GfSpectrum measured =
      fit_spectrum (normalized, spectrum, COARSE_SHARE, COARSE_COLOR_SHARE, &slack);

  GF_FOR_EACH_BAND (c, band)
    spectrum->at[c][band] =
        MIN (measured.at[c][band],
             spectrum->at[c][band]
                 * powf ((c == 0 ? RISE_TO_SCALE : color_rise) * slack.at[c][band], smears[c]));
}

/* At the finest scale, without the factor for a place. */
static GfSpectrum
spectrum_at (const GfNoise *noise, float brightness)
{
  GfSpectrum spectrum = noise->spectra[0];

  GF_FOR_EACH_BAND (c, band)
    spectrum.at[c][band] *= gf_at_brightness (&noise->factors[c], brightness);
  return spectrum;
}

/* The root mean square over the blocks, of which one in seven is plenty. */
static double
find_level (const GfBlockSample *sample, const GfNoise *noise)
{
  double sum = 0, count = 0;

  for (int i = 0; i < sample->n_regions; i++)
    for (guint j = 0; j < sample->regions[i].blocks[0]->len; j += 7, count++)
      {
        const GfBlock *block = &g_array_index (sample->regions[i].blocks[0], GfBlock, j);
        const GfSpectrum spectrum = spectrum_at (noise, block->color[0]);

        sum += noise->by_place.at[i] * gf_spectrum_variance (&spectrum, GF_OF_ALL, 0, GF_LAST_BAND);
      }
  return 255.0 * noise->white * sqrt (sum / count);
}

GfNoise
gf_noise_white (double level, int count)
{
  const float variance = (float) (level * level / (255 * 255 * count));
  GfNoise noise = {
    .level = level, .white = 1.0f, .by_place = { { 1, 1 }, { 1.0f } }, .strength = 1.0f
  };

  for (int scale = 0; scale < GF_NOISE_SCALES; scale++)
    noise.spectra[scale] = white_spectrum (ldexpf (variance, -2 * scale) + GF_LEAST_VARIANCE);
  for (int c = 0; c < 3; c++)
    for (gsize step = 0; step < G_N_ELEMENTS (noise.factors[c].at); step++)
      noise.factors[c].at[step] = 1.0f;
  return noise;
}

gboolean
gf_noise_measure (const GfSource *source, GfRun *run, GfNoise *noise, GError **error)
{
  GfTask task = gf_task_new (run);
  g_auto (GfBlockSample) sample = { 0 };

  if (!gf_block_sample_take (&sample, source, &task, error))
    return FALSE;

  *noise = gf_noise_white (0, 1);
  if (sample.n_usable < GF_LEAST_BLOCKS || sample.n_usable < sample.n_drawn)
    return TRUE;

  GfRegionNoise estimates[GF_MOST_REGIONS];
  GfSpectrum modelled[GF_MOST_REGIONS];
  GArray *blocks[GF_NOISE_SCALES];
  float smears[3];

  for (int i = 0; i < sample.n_regions; i++)
    estimates[i] = gf_texture_find_noise (sample.regions[i].blocks[0]);
  gf_regions_heed_dissent (estimates, sample.n_regions);

  const float safe_detail = gf_regions_choose_blocks (&sample, estimates, blocks);
  if (blocks[0]->len >= GF_LEAST_BLOCKS)
    {
      noise->white = sample.white;
      fit_finest (blocks[0], safe_detail, noise, smears);
      for (int scale = 1; scale < GF_NOISE_SCALES; scale++)
        fit_coarser (blocks[scale], scale, smears, noise);
      for (int i = 0; i < sample.n_regions; i++)
        modelled[i] = spectrum_at (noise, estimates[i].color[0]);
      noise->by_place = gf_regions_compare (&sample, estimates, modelled, noise->reduced);
      noise->level = find_level (&sample, noise);
    }
  for (int scale = 0; scale < GF_NOISE_SCALES; scale++)
    g_array_unref (blocks[scale]);
  return TRUE;
}
