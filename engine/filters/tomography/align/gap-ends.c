/* SPDX-License-Identifier: GPL-3.0-or-later */

/* With the right gap between them, the last views and the first move as one smooth curve. With a
 * wrong one the curve jumps, by as much as the sample moves in the steps that are missing. */

#include "engine/filters/tomography/align/gap.h"

/* More views at each end average more noise away, but follow a cubic less well. */
#define LONGEST_END_DEGREES 20.0

#define ASSUMED_GAP 0.5

enum
{
  MOST_END_VIEWS = 64,
  JUMP = 4, /* the term after the cubic's */
  N_TERMS
};

/* The scan's last views and then its first, with weights that give the jump between the two groups
 * and the motion in one step. */
typedef struct
{
  int count;
  int views[2 * MOST_END_VIEWS];
  double terms[N_TERMS][2 * MOST_END_VIEWS]; /* orthonormal */
  double jump[2 * MOST_END_VIEWS], motion[2 * MOST_END_VIEWS];
} Ends;

static double
dot (const Ends *ends, const double *a, const double *b)
{
  double sum = 0.0;

  for (int k = 0; k < ends->count; k++)
    sum += a[k] * b[k];
  return sum;
}

static void
divide (const Ends *ends, double *values, double divisor)
{
  for (int k = 0; k < ends->count; k++)
    values[k] /= divisor;
}

/* A step of Gram-Schmidt. Returns the term's length before it is normalised. */
static double
make_orthonormal (Ends *ends, int degree)
{
  double *term = ends->terms[degree];

  for (int lower = 0; lower < degree; lower++)
    {
      const double shared = dot (ends, term, ends->terms[lower]);

      for (int k = 0; k < ends->count; k++)
        term[k] -= shared * ends->terms[lower][k];
    }

  const double length = sqrt (dot (ends, term, term));

  divide (ends, term, length);
  return length;
}

static Ends
take_ends (const GfScanSurvey *survey, int half)
{
  Ends ends = { 2 * half };
  double mean_times[2] = { 0.0 };

  for (int k = 0; k < ends.count; k++)
    {
      const int side = k / half,
                view = ends.views[k] = side ? k - half : survey->n_views - half + k;
      const double time =
          survey->views[view] + (side ? ASSUMED_GAP : 1 - survey->detector->n_views);

      for (int degree = 0; degree < JUMP; degree++)
        ends.terms[degree][k] = pow (time, degree);
      ends.terms[JUMP][k] = side;
      mean_times[side] += time / half;
    }
  for (int k = 0; k < ends.count; k++)
    ends.motion[k] = ends.terms[1][k] - mean_times[k / half];
  divide (&ends, ends.motion, dot (&ends, ends.motion, ends.motion));
  for (int degree = 0; degree < JUMP; degree++)
    make_orthonormal (&ends, degree);

  const double length = make_orthonormal (&ends, JUMP);

  memcpy (ends.jump, ends.terms[JUMP], sizeof ends.jump);
  divide (&ends, ends.jump, length);
  return ends;
}

/* For each sample, its value in each view. */
static void
sample_band (const GfScanSurvey *survey, const Ends *ends, const GfMirrorSamples *samples, int band,
             gboolean mirrored, double *values)
{
  const gsize across = 2 * samples->reach + 1;

  for (int k = 0; k < ends->count; k++)
    {
      const float *profile = gf_scan_survey_profile (survey, band, ends->views[k]);
      const int sign = mirrored && 2 * k < ends->count ? -1 : 1;
      double mean = 0.0;

      for (gsize i = 0; i < across; i++)
        {
          values[i * ends->count + k] =
              gf_mirror_samples_get (samples, profile, sign * ((int) i - samples->reach));
          mean += values[i * ends->count + k] / (double) across;
        }
      /* A change of brightness is no motion. */
      for (gsize i = 0; i < across; i++)
        values[i * ends->count + k] -= mean;
    }
}

static GfGapTerms
compare_sample (const Ends *ends, const double *values, gboolean mirrored)
{
  const double motion = dot (ends, ends->motion, values), jump = dot (ends, ends->jump, values);
  const double slope = mirrored ? dot (ends, ends->terms[0], values + ends->count)
                                      - dot (ends, ends->terms[0], values - ends->count)
                                : 0.0;
  double noise = dot (ends, values, values);

  for (int degree = 0; degree < N_TERMS; degree++)
    noise -= pow (dot (ends, ends->terms[degree], values), 2.0);
  noise /= ends->count - N_TERMS;
  return (GfGapTerms){
    .motion_squared = motion * motion - noise * dot (ends, ends->motion, ends->motion),
    .slope_squared = slope * slope,
    .motion_slope = motion * slope,
    .motion_difference = motion * jump - noise * dot (ends, ends->motion, ends->jump),
    .slope_difference = slope * jump,
    .difference_squared = jump * jump,
  };
}

static GfGap
measure_with (const GfScanSurvey *survey, const GfMirrorSamples *samples, int half,
              gboolean mirrored)
{
  const Ends ends = take_ends (survey, half);
  const int per_band = 2 * samples->reach - 1;
  g_autofree double *values = g_new0 (double, (gsize) (per_band + 2) * ends.count);
  g_autofree GfGapTerms *terms = g_new (GfGapTerms, (gsize) survey->n_bands * per_band);

  for (int band = 0; band < survey->n_bands; band++)
    {
      sample_band (survey, &ends, samples, band, mirrored, values);
      for (int i = 0; i < per_band; i++)
        terms[band * per_band + i] =
            compare_sample (&ends, values + (gsize) (i + 1) * ends.count, mirrored);
    }

  const GfGap lag = gf_gap_fit (terms, survey->n_bands, per_band);

  return (GfGap){ ASSUMED_GAP + lag.steps, lag.error };
}

GfGap
gf_gap_between_ends (const GfScanSurvey *survey, double axis, gboolean is_full_turn)
{
  const double step = (is_full_turn ? 360.0 : 180.0) / survey->detector->n_views;
  GfGap best = { 1.0, INFINITY };

  for (int half = GF_SURVEY_END_VIEWS; half <= MIN (MOST_END_VIEWS, survey->n_views / 2); half *= 2)
    {
      const double degrees = step * survey->views[half - 1];
      /* The ends of a full turn are compared as they are, all across the detector. */
      const GfMirrorSamples samples = gf_mirror_samples_new (
          is_full_turn ? (survey->width - 1) / 2.0 : axis, survey->width, degrees / 3.0);

      if (samples.reach < 2 || (half > GF_SURVEY_END_VIEWS && degrees > LONGEST_END_DEGREES))
        break;

      const GfGap gap = measure_with (survey, &samples, half, !is_full_turn);

      if (gap.error < best.error)
        best = gap;
    }
  return best;
}
