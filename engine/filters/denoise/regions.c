/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Levels here are natural logarithms of variances, and white is 1. tests/fit/denoise.py fits the
 * constants, but for the cautions and HARMLESS_VARIANCE. Those are chosen: wiping out texture is
 * worse than leaving noise, and a mean PSNR does not show how much. */

#include "engine/filters/denoise/regions.h"

/* A level that is in doubt is lowered by its uncertainty times its standard deviation times this:
 * the more there is to remove, the more a mistake costs. */
#define TEXTURE_CAUTION 45.0f

/* And by its uncertainty times this, before it may exceed the model's. */
#define RISE_CAUTION 24.0f

/* Doubt lowers no variance below that of three 8-bit levels. Removing so much leaves any picture
 * within 38 dB, and a camera's faint noise is often in doubt. */
#define HARMLESS_VARIANCE (9.0f / (255 * 255))

/* A rough region dissents if its level is lower than the main one by this. With this share of
 * such regions, every uncertainty has doubled. */
#define DISSENTING_REGION 2.0f
#define DISSENT_CAUTION   0.17f

/* In pooling: the distance in regions, and the difference in colour, at which a weight has fallen
 * to a quarter; and the variance of the level within an area of even noise. */
#define POOL_DISTANCE 5.0f
#define POOL_COLOR    0.3f
#define EVEN_SPREAD   0.02f

/* A block, or a region, is much cleaner than the main noise if its level is lower by this. */
#define CLEANER_BLOCK  0.9f
#define CLEANER_REGION 0.5f

/* The model may lie this far above a region's level, or below it where a camera has reduced the
 * noise; and exceed the region's high frequencies by the last factor. */
#define TOLERANCE         0.25f
#define REDUCED_TOLERANCE 1.0f
#define CEILING_SLACK     1.2f

static float
square (float value)
{
  return value * value;
}

/* Two steps of mean shift, in which each region weighs the inverse of its uncertainty. */
static GfRegionNoise
pool (const GfBlockSample *sample, const GfRegionNoise *estimates, int index)
{
  const GfRegionNoise *own = &estimates[index];
  const int columns = sample->grid.columns;
  const float tolerance = 0.125f / (own->uncertainty + EVEN_SPREAD);
  float weights[GF_MOST_REGIONS];
  GfRegionNoise pooled = *own;

  for (int i = 0; i < sample->n_regions; i++)
    {
      const int dx = i % columns - index % columns, dy = i / columns - index / columns;
      float unlike = 0.0f;

      for (int c = 0; c < 3; c++)
        unlike += square (estimates[i].color[c] - own->color[c]);
      weights[i] = 1.0f
                   / square ((1.0f + (float) (dx * dx + dy * dy) / square (POOL_DISTANCE))
                             * (1.0f + unlike / square (POOL_COLOR)))
                   / (estimates[i].uncertainty + EVEN_SPREAD);
    }
  for (int step = 0; step < 2; step++)
    {
      float sum = 0.0f, total = FLT_MIN, spread = 0.0f;

      for (int i = 0; i < sample->n_regions; i++)
        {
          const float distance = square (estimates[i].level - pooled.level) * tolerance;
          const float weight = weights[i] / square (square (1.0f + distance));

          sum += weight * estimates[i].level;
          total += weight;
          spread += weight > 0.0f ? weight * estimates[i].uncertainty : 0.0f;
        }
      pooled.level = sum / total;
      pooled.uncertainty = spread / total;
    }
  return pooled;
}

static float
safe_level (const GfRegionNoise *estimate)
{
  return estimate->level - TEXTURE_CAUTION * expf (estimate->level / 2) * estimate->uncertainty;
}

/* The median of the safe levels, weighted by their standard deviations: a margin has little say. */
static float
find_main_level (const GfRegionNoise *estimates, int count)
{
  float weights[GF_MOST_REGIONS], main_level = -G_MAXFLOAT;

  for (int i = 0; i < count; i++)
    weights[i] = expf (safe_level (&estimates[i]) / 2);
  for (int i = 0; i < count; i++)
    {
      const float level = safe_level (&estimates[i]);
      float balance = 0.0f;

      for (int j = 0; j < count; j++)
        balance += safe_level (&estimates[j]) >= level ? weights[j] : -weights[j];
      if (balance > 0.0f)
        main_level = MAX (main_level, level);
    }
  return main_level;
}

void
gf_regions_heed_dissent (GfRegionNoise *estimates, int count)
{
  const float main_level = find_main_level (estimates, count);
  float share = 0.0f;

  for (int i = 0; i < count; i++)
    if (isfinite (estimates[i].uncertainty) && estimates[i].detail > main_level
        && estimates[i].level < main_level - DISSENTING_REGION)
      share += 1.0f / (float) count;
  for (int i = 0; i < count; i++)
    estimates[i].uncertainty *= 1.0f + square (square (share / DISSENT_CAUTION));
}

float
gf_regions_choose_blocks (const GfBlockSample *sample, const GfRegionNoise *estimates,
                          GArray *chosen[GF_NOISE_SCALES])
{
  const float main_level = find_main_level (estimates, sample->n_regions);
  const float least = expf (main_level - CLEANER_BLOCK);

  for (int scale = 0; scale < GF_NOISE_SCALES; scale++)
    chosen[scale] = g_array_new (FALSE, FALSE, sizeof (GfBlock));
  for (int i = 0; i < sample->n_regions; i++)
    {
      guint64 cleaner = estimates[i].level < main_level - CLEANER_REGION ? G_MAXUINT64 : 0;

      GF_FOR_EACH_BLOCK (block, sample->regions[i].blocks[0])
        cleaner |= block->detail < least ? block->footprint : 0;
      for (int scale = 0; scale < GF_NOISE_SCALES; scale++)
        gf_blocks_append_apart (chosen[scale], sample->regions[i].blocks[scale], cleaner);
    }
  return MAX (expf (main_level), HARMLESS_VARIANCE);
}

/* The greatest factor that the region's high frequencies allow, in brightness and in colour. One
 * 8-bit level is added to them, as a JPEG may have lost them altogether. */
static float
find_ceiling (const GfRegionNoise *estimate, const GfSpectrum *modelled)
{
  const GfComponentSet sets[] = { GF_OF_BRIGHTNESS, GF_OF_COLOR };
  float ceiling = INFINITY;

  for (int i = 0; i < 2 && isfinite (estimate->uncertainty); i++)
    {
      const float most =
          gf_spectrum_variance (&estimate->busy, sets[i], 4, GF_LAST_BAND) + square (1.0f / 255);

      ceiling = MIN (ceiling, most / gf_spectrum_variance (modelled, sets[i], 4, GF_LAST_BAND));
    }
  return CEILING_SLACK * ceiling;
}

GfByPlace
gf_regions_compare (const GfBlockSample *sample, const GfRegionNoise *estimates,
                    const GfSpectrum *modelled, float reduced)
{
  GfByPlace factors = { sample->grid };
  const int columns = MAX (sample->grid.columns, 1);
  GfRegionNoise excesses[GF_MOST_REGIONS];
  float own[GF_MOST_REGIONS];

  for (int i = 0; i < sample->n_regions; i++)
    {
      excesses[i] = estimates[i];
      excesses[i].level -= logf (gf_spectrum_detail (&modelled[i]));
    }
  for (int i = 0; i < sample->n_regions; i++)
    {
      GfRegionNoise pooled = pool (sample, excesses, i);
      const float model = gf_spectrum_detail (&modelled[i]);
      const float rise =
          pooled.level - RISE_CAUTION * pooled.uncertainty - REDUCED_TOLERANCE * reduced;

      pooled.level += logf (model);
      own[i] = MIN (expf (MAX (rise, 0.0f)),
                    MAX (expf (safe_level (&pooled) + TOLERANCE), HARMLESS_VARIANCE) / model);
    }

  /* Too little denoising shows more than too much, so at a border the stronger noise counts. */
  for (int i = 0; i < sample->n_regions; i++)
    {
      float highest = own[i];

      for (int j = MAX (i - columns - 1, 0); j < MIN (i + columns + 2, sample->n_regions); j++)
        if (ABS (j % columns - i % columns) + ABS (j / columns - i / columns) == 1)
          highest = MAX (highest, own[j]);
      factors.at[i] = MIN (highest, find_ceiling (&estimates[i], &modelled[i]));
    }
  return factors;
}
