/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Measuring the gap of an evenly stepped scan: the steps from its last view to where the first
 * would come again, itself or in mirror image. It is 0 if the scan includes its end, and else 1. */

#pragma once

#include <math.h>

#include "engine/filters/tomography/align/survey.h"

typedef struct
{
  double steps, error; /* the standard error is infinite if the views do not tell */
} GfGap;

/* Samples of a row at even distances from the axis, as far as both sides are on the detector. */
typedef struct
{
  double axis;
  int spacing, reach; /* there are 2 * reach + 1 */
} GfMirrorSamples;

/* The spacing is the farthest that a feature moves in so many degrees, so that a sample changes
 * linearly over them. */
static inline GfMirrorSamples
gf_mirror_samples_new (double axis, int width, double degrees)
{
  const int spacing = CLAMP ((int) ceil (degrees * G_PI / 360.0 * width), 1, MAX (width / 16, 1));

  return (GfMirrorSamples){ axis, spacing, (int) (MIN (axis, width - 1 - axis) / spacing) - 2 };
}

/* Smoothed by a triangle that reaches to the next samples but one. */
static inline double
gf_mirror_samples_get (const GfMirrorSamples *samples, const float *row, int index)
{
  const double middle = samples->axis + index * samples->spacing, radius = 2.0 * samples->spacing;
  double sum = 0.0;

  for (int x = (int) ceil (middle - radius); x < middle + radius; x++)
    sum += row[x] * (1.0 - fabs (x - middle) / radius);
  return sum / radius;
}

/* Sums of products at one place on the detector. The difference between two views that should be
 * alike is explained by the sample's motion in a step, and by the slope that a slightly wrong axis
 * would shift. */
typedef struct
{
  double motion_squared; /* without its noise */
  double slope_squared, motion_slope;
  double motion_difference, slope_difference, difference_squared;
} GfGapTerms;

/* By how many steps of motion the views differ. There are `per_band` terms for each band. */
GfGap gf_gap_fit (const GfGapTerms *terms, int n_bands, int per_band);

/* In gap-ends.c. From the views at the two ends of a half turn, or of a full one. */
GfGap gf_gap_between_ends (const GfScanSurvey *survey, double axis, gboolean is_full_turn);
