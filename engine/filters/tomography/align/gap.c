/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/filters/tomography/align/gap.h"

#include <math.h>

/* Neighbouring GfMirrorSamples overlap, so it takes this many to make an independent one. */
#define OVERLAP 2.0

/* Caps a band's weight: this fraction of the mean squared difference is added to its own. */
#define LEAST_MISFIT 0.03

/* Bands whose views differ less count more: in a cone beam, those near the middle. */
static void
weigh_bands (const GfGapTerms *terms, int n_bands, int per_band, double *weights)
{
  double mean = 0.0;

  for (int band = 0; band < n_bands; band++)
    {
      weights[band] = 0.0;
      for (int i = 0; i < per_band; i++)
        weights[band] += terms[band * per_band + i].difference_squared;
      mean += weights[band] / n_bands;
    }
  for (int band = 0; band < n_bands; band++)
    weights[band] = mean > 0.0 ? mean / (weights[band] + LEAST_MISFIT * mean) : 1.0;
}

/* Least squares. The standard error comes from the scatter between places on the detector. */
GfGap
gf_gap_fit (const GfGapTerms *terms, int n_bands, int per_band)
{
  double weights[GF_MOST_BANDS] = { 0.0 }, scatter = 0.0;
  GfGapTerms sum = { .slope_squared = G_MINFLOAT };

  weigh_bands (terms, n_bands, per_band, weights);
  for (int i = 0; i < n_bands * per_band; i++)
    {
      const double weight = weights[i / per_band];

      sum.motion_squared += weight * terms[i].motion_squared;
      sum.slope_squared += weight * terms[i].slope_squared;
      sum.motion_slope += weight * terms[i].motion_slope;
      sum.motion_difference += weight * terms[i].motion_difference;
      sum.slope_difference += weight * terms[i].slope_difference;
    }

  const double coupling = sum.motion_slope / sum.slope_squared;
  const double evidence = sum.motion_squared - coupling * sum.motion_slope;

  if (!(evidence > 1e-12))
    return (GfGap){ 0.0, INFINITY };

  const double steps = (sum.motion_difference - coupling * sum.slope_difference) / evidence;
  const double shift = sum.slope_difference / sum.slope_squared - coupling * steps;

  for (int i = 0; i < n_bands * per_band; i++)
    {
      const GfGapTerms *it = &terms[i];
      const double by_motion =
          it->motion_difference - steps * it->motion_squared - shift * it->motion_slope;
      const double by_slope =
          it->slope_difference - steps * it->motion_slope - shift * it->slope_squared;

      scatter += pow (weights[i / per_band] * (by_motion - coupling * by_slope), 2.0);
    }
  return (GfGap){ steps, sqrt (OVERLAP * scatter) / evidence };
}
