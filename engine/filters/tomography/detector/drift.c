/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A sample that covers the detector's ends looks much like a dimmer beam there. Two things tell
 * them apart: a view's total attenuation stays the same as a whole sample turns, and a beam that
 * drifts is at some time as bright as in the flats. */

#include "engine/filters/tomography/detector/faults.h"

#include <math.h>

#include "engine/core/rank.h"

/* In attenuation. An end shows the open beam if its two outer blocks agree to LEVEL and to a share
 * of the view's contrast, and are within BRIGHTEST of its brightest block. Across a much wider
 * cylinder they differ by an eighth of the contrast. */
#define LEVEL       0.02f
#define BRIGHTEST   0.06f
#define LEVEL_SHARE 0.05f

/* The share of the views that must show it. */
#define MOSTLY 0.9

/* The flats give the beam's level if its least attenuation is below this share of its median. */
#define NEAR_FLATS 0.1f

/* In attenuation: a drift that stays below this is left. */
#define LEAST_DRIFT 0.002f

enum
{
  N_BLOCKS = 32,
  LEAST_BLOCK = 3
};

/* The attenuation at the brighter end, or NaN if neither shows the open beam; and the row's mean.
 */
static float
measure_view (const float *row, int width, int n_blocks, float *scratch, float *mean)
{
  float blocks[N_BLOCKS], brightest = INFINITY, darkest = -INFINITY, level = NAN;

  *mean = 0.0f;
  for (int x = 0; x < width; x++)
    *mean += (scratch[x] = -logf (row[x])) / (float) width;
  for (int b = 0; b < n_blocks; b++)
    {
      const int start = b * width / n_blocks, end = (b + 1) * width / n_blocks;

      blocks[b] = gf_median (scratch + start, end - start);
      brightest = MIN (brightest, blocks[b]);
      darkest = MAX (darkest, blocks[b]);
    }
  for (int side = 0; side < 2; side++)
    {
      const float outer = blocks[side ? n_blocks - 1 : 0], inner = blocks[side ? n_blocks - 2 : 1];

      if (fabsf (outer - inner) < MIN (LEVEL, LEVEL_SHARE * (darkest - brightest))
          && outer < brightest + BRIGHTEST)
        level = fminf (level, outer);
    }
  return level;
}

/* Whether the views' mean attenuations vary less once these levels are taken from them. */
static gboolean
steadies (const float *levels, const float *means, int n_views)
{
  double sum = 0.0, sum_of_means = 0.0, squares = 0.0, products = 0.0;

  for (int view = 0; view < n_views; view++)
    {
      sum += levels[view];
      sum_of_means += means[view];
      squares += (double) levels[view] * levels[view];
      products += (double) levels[view] * means[view];
    }
  return squares - sum * sum / n_views < 2.0 * (products - sum * sum_of_means / n_views);
}

float
gf_drift_measure (const GfImage *sinogram, gboolean has_flats, float *drift)
{
  const int width = sinogram->width, n_views = sinogram->height;
  const int n_blocks = MIN (N_BLOCKS, width / LEAST_BLOCK);
  g_autofree float *levels = g_new (float, (gsize) 3 * n_views + width);
  float *means = levels + n_views, *known = means + n_views, *scratch = known + n_views;
  int n_known = 0;

  for (int view = 0; view < n_views && n_blocks >= 8; view++)
    {
      levels[view] =
          measure_view (gf_image_row (sinogram, view), width, n_blocks, scratch, &means[view]);
      if (!isnan (levels[view]))
        known[n_known++] = levels[view];
    }
  if (n_known == 0 || n_known < MOSTLY * n_views)
    return 0.0f;
  for (int view = 0; view < n_views; view++)
    if (isnan (levels[view]))
      levels[view] = view > 0 ? levels[view - 1] : known[0];

  const gboolean changes = steadies (levels, means, n_views);
  const float usual = gf_median (known, n_known), least = gf_value_of_rank (known, n_known, 0);
  /* No sample makes the beam brighter. */
  const gboolean is_beam = has_flats && (usual < 0.0f || (changes && least < NEAR_FLATS * usual));
  float largest = 0.0f;

  for (int view = 0; view < n_views; view++)
    {
      levels[view] = (changes ? levels[view] - usual : 0.0f) + (is_beam ? usual : 0.0f);
      largest = MAX (largest, fabsf (levels[view]));
    }
  if (largest < LEAST_DRIFT)
    return 0.0f;
  memcpy (drift, levels, n_views * sizeof *drift);
  return largest;
}
