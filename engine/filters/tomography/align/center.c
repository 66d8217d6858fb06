/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Opposite views give two profiles that are mirror images about the axis (see seam.c). A scan of
 * 180° has one such pair, where its end meets its start; a longer scan has one for every direction
 * that it sees twice.
 *
 * Averaging many views lowers the noise but keeps only coarse features; few views keep finer ones.
 * So pairs are made at several scales, and the axis is the likeliest one for all of them, each
 * scale with its own noise level. Profiles are compared only where both lie on the detector, so the
 * sample may be wider than that. The transform is linear, so slices and colours just add up. */

#include "engine/filters/tomography/align/center.h"

#include <float.h>
#include <glib/gi18n-lib.h>

#include "engine/filters/tomography/geometry/geometry.h"

/* The axis is sought this share of the detector to either side of the middle. */
#define SEARCH_RANGE 0.45

/* The finest scale averages the views within this angle of a direction. Each scale is smoothed over
 * this fraction of the bins that a feature can cross in its angle: less lets motion through, and
 * more wastes detail. */
#define LEAST_REACH_STEPS   5.5
#define LEAST_REACH_DEGREES 1.5
#define BOX_PER_MOTION      0.35

/* To be believed, some scale must have a mismatch below this, and a variance of this many times its
 * noise's. */
#define WORST_MISMATCH 0.1
#define LEAST_SIGNAL   8.0

/* A match can be no better than rounding allows, and this keeps its logarithm finite. */
#define BEST_MISMATCH 1e-9

enum
{
  LEAST_ANGLES = 16,
  LEAST_BINS = 16,
  MOST_DIRECTIONS = 12,
  MOST_SCALES = 5,
  SMOOTHING_PASSES = 3,
  VIEWS_FOR_MEANS = 128
};

typedef struct
{
  int box;          /* the odd width, in bins, of each smoothing pass */
  double reach;     /* in degrees, to either side of a direction */
  double *profiles; /* for each direction, the two that mirror each other */
  double noise;     /* the variance that noise leaves in a smoothed profile */
} Scale;

struct GfCenterFinder
{
  int angles, bins;
  double step, overlap; /* in degrees; directions within the overlap are seen from both sides */
  int n_directions, n_scales;
  Scale scales[MOST_SCALES];
  double *memory;
  double *means;              /* by bin, over some of the views; their scale does not matter */
  const GfSinogram *sinogram; /* the one being added */
  gboolean uneven_beam;       /* whether matches allow for one */
};

typedef struct
{
  double mismatch; /* 0 for mirror images, about 1 for unrelated profiles */
  double variance;
  int count;
} Match;

static double *
profile (const GfCenterFinder *finder, const Scale *scale, int direction, int side)
{
  return scale->profiles + (gsize) (2 * direction + side) * finder->bins;
}

/* The bins at each end of a profile that smoothing spoils. */
static int
margin (const Scale *scale)
{
  return SMOOTHING_PASSES * (scale->box / 2);
}

static void
plan_scales (GfCenterFinder *finder)
{
  const double bins_per_degree = finder->bins / 2.0 * G_PI / 180.0; /* at the detector's end */
  const double box_per_degree = BOX_PER_MOTION * bins_per_degree;
  const int widest_box = finder->bins / 12;
  double reach = MAX (LEAST_REACH_STEPS * finder->step, LEAST_REACH_DEGREES);

  do
    {
      const int box = (int) MIN (reach * box_per_degree, widest_box);

      finder->scales[finder->n_scales++] = (Scale){ MAX (box, 3) | 1, reach };
      reach *= 2.0;
    }
  while (finder->n_scales < MOST_SCALES && reach * box_per_degree <= widest_box);
}

/* Gives a finder whose other members are set its blank profiles. */
static GfCenterFinder *
with_memory (GfCenterFinder plan, GError **error)
{
  const gsize per_scale = (gsize) 2 * plan.n_directions * plan.bins;
  const gsize size = (per_scale * plan.n_scales + plan.bins) * sizeof (double);

  plan.memory = gf_try_alloc (size, error);
  if (!plan.memory)
    return NULL;
  memset (plan.memory, 0, size);
  for (int s = 0; s < plan.n_scales; s++)
    plan.scales[s].profiles = plan.memory + s * per_scale;
  plan.means = plan.memory + plan.n_scales * per_scale;
  return g_memdup2 (&plan, sizeof plan);
}

GfCenterFinder *
gf_center_finder_new (const GfScan *scan, int angles, int bins, GError **error)
{
  const double step = gf_scan_step (scan, angles);

  if (angles < LEAST_ANGLES || bins < LEAST_BINS)
    {
      gf_refuse_data (
          error,
          _ ("Cannot find the center from %d angles of %d bins: it takes at least %d of each"),
          angles, bins, LEAST_ANGLES);
      return NULL;
    }
  if (step * (angles + 0.01) < 180.0)
    {
      gf_refuse_data (error,
                      _ ("Cannot find the center of a scan over %g°: it takes at least 180°"),
                      fabs (scan->angle_range));
      return NULL;
    }

  GfCenterFinder plan = { angles, bins, step, step * (angles - 1) - 180.0 };

  plan_scales (&plan);
  plan.n_directions =
      CLAMP ((int) (plan.overlap / (2.0 * plan.scales[0].reach)), 1, MOST_DIRECTIONS);
  return with_memory (plan, error);
}

void
gf_center_finder_free (GfCenterFinder *finder)
{
  g_free (finder->memory);
  g_free (finder);
}

static void
add_pair (int index, G_GNUC_UNUSED int worker, gpointer data)
{
  const GfCenterFinder *finder = data;
  const Scale *scale = &finder->scales[index / finder->n_directions];
  const int direction = index % finder->n_directions;
  const double degrees = finder->overlap * (direction + 0.5) / finder->n_directions;
  g_autoptr (GArray) views = gf_seam_views (finder->angles, finder->step, degrees, scale->reach);

  for (guint i = 0; i < views->len; i++)
    for (int c = 0; c < finder->sinogram->colors; c++)
      {
        const GfSeamView *view = &g_array_index (views, GfSeamView, i);
        const float *row = gf_image_row (finder->sinogram->planes[c], view->index);
        double *sum = profile (finder, scale, direction, view->side);

        for (int j = 0; j < finder->bins; j++)
          sum[j] += view->weight * row[j];
      }
}

gboolean
gf_center_finder_add (GfCenterFinder *finder, const GfSinogram *sinogram, GfTask *task,
                      GError **error)
{
  const int rows = sinogram->colors * sinogram->angles;

  for (int i = 0; i < rows; i += rows / VIEWS_FOR_MEANS + 1)
    {
      const float *row = gf_sinogram_row (sinogram, i);

      for (int j = 0; j < finder->bins; j++)
        finder->means[j] += row[j];
    }
  finder->sinogram = sinogram;
  return gf_task_for (task, finder->n_scales * finder->n_directions, add_pair, finder, error);
}

/* Measures the noise, from second differences and the rounding of floats, then smooths the
 * profiles. */
static void
smooth_scale (const GfCenterFinder *finder, Scale *scale)
{
  const int bins = finder->bins, half = scale->box / 2;
  g_autofree double *sums = g_new0 (double, bins + 1);
  double roughness = 0.0;

  for (int p = 0; p < 2 * finder->n_directions; p++)
    {
      double *values = profile (finder, scale, p / 2, p % 2);

      for (int j = 1; j < bins - 1; j++)
        roughness +=
            fabs (values[j - 1] - 2.0 * values[j] + values[j + 1]) + FLT_EPSILON * fabs (values[j]);
      for (int pass = 0; pass < SMOOTHING_PASSES; pass++)
        {
          for (int j = 0; j < bins; j++)
            sums[j + 1] = sums[j] + values[j];
          for (int j = half; j < bins - half; j++)
            values[j] = (sums[j + half + 1] - sums[j - half]) / scale->box;
        }
    }
  roughness /= 2.0 * finder->n_directions * (bins - 2);

  /* White noise of variance 1 has a roughness of sqrt (12/π), and three boxes leave 0.55/box. */
  scale->noise = roughness * roughness * G_PI / 12.0 * 0.55 / scale->box;
}

static double
interpolate (const double *values, double position)
{
  const int index = (int) position;

  return values[index] + (position - index) * (values[index + 1] - values[index]);
}

/* The bins to each side of `axis` in which both profiles are on the detector and fully smoothed. */
static double
common_extent (const GfCenterFinder *finder, const Scale *scale, double axis)
{
  return MIN (axis, finder->bins - 1 - axis) - margin (scale) - 1.0;
}

/* Each pair may differ by a constant, as when the beam fades during a scan. A beam that is brighter
 * in its middle, or towards one end, makes all pairs differ by one slope as well. */
static Match
match_at (const GfCenterFinder *finder, const Scale *scale, double axis, double extent)
{
  const int spacing = MAX (scale->box / 4, 1), steps = (int) (extent / spacing);
  const int count = 2 * steps + 1;
  double difference = 0.0, variance = 0.0, a_trend = 0.0, b_trend = 0.0;

  if (extent < scale->box)
    return (Match){ 1.0 };
  for (int d = 0; d < finder->n_directions; d++)
    {
      const double *front = profile (finder, scale, d, 0), *back = profile (finder, scale, d, 1);
      const double level = front[(int) axis];
      double a_sum = 0.0, b_sum = 0.0;

      for (int i = -steps; i <= steps; i++)
        {
          const double a = interpolate (front, axis + i * spacing) - level;
          const double b = interpolate (back, axis - i * spacing) - level;

          a_sum += a;
          b_sum += b;
          a_trend += i * a;
          b_trend += i * b;
          variance += a * a + b * b;
          difference += (a - b) * (a - b);
        }
      variance -= (a_sum * a_sum + b_sum * b_sum) / count;
      difference -= (a_sum - b_sum) * (a_sum - b_sum) / count;
    }
  if (finder->uneven_beam)
    {
      const double squares = finder->n_directions * count * steps * (steps + 1.0) / 3.0;

      variance -= (a_trend * a_trend + b_trend * b_trend) / squares;
      difference -= (a_trend - b_trend) * (a_trend - b_trend) / squares;
    }
  return (Match){ variance > 0.0 ? fmax (difference / variance, BEST_MISMATCH) : 1.0,
                  variance / (2.0 * count * finder->n_directions), count };
}

/* A log-likelihood for `axis`, from the bins that are valid for every axis within `slack` of
 * `middle`. */
static double
likelihood (const GfCenterFinder *finder, double axis, double middle, double slack)
{
  double sum = 0.0;

  for (const Scale *scale = finder->scales; scale < finder->scales + finder->n_scales; scale++)
    {
      const double extent = common_extent (finder, scale, middle) - slack;
      const Match match = match_at (finder, scale, axis, extent);

      sum -= extent * log (match.mismatch);
    }
  return sum;
}

static double
search_coarsely (const GfCenterFinder *finder, double spacing)
{
  const int steps = (int) (SEARCH_RANGE * finder->bins / spacing);
  const double middle = (finder->bins - 1) / 2.0;
  double best_axis = middle, best = -INFINITY;

  for (int i = -steps; i <= steps; i++)
    {
      const double axis = middle + i * spacing;
      const double score = likelihood (finder, axis, axis, 0.0);

      if (score > best)
        {
          best = score;
          best_axis = axis;
        }
    }
  return best_axis;
}

/* Ternary search within `slack` of `middle`. */
static double
refine (const GfCenterFinder *finder, double middle, double slack)
{
  double low = middle - slack, high = middle + slack;

  while (high - low > 1e-3)
    {
      const double left = low + (high - low) / 3.0, right = high - (high - low) / 3.0;

      if (likelihood (finder, left, middle, slack) < likelihood (finder, right, middle, slack))
        low = left;
      else
        high = right;
    }
  return (low + high) / 2.0;
}

/* How far the axis can move before the mismatch grows by one independent sample's share, at the
 * scale where that is least. */
static double
standard_error (const GfCenterFinder *finder, double axis)
{
  double least = finder->bins;

  for (const Scale *scale = finder->scales; scale < finder->scales + finder->n_scales; scale++)
    {
      const double shift = scale->box / 2.0, extent = common_extent (finder, scale, axis) - shift;
      const double best = match_at (finder, scale, axis, extent).mismatch;
      const double shifted = (match_at (finder, scale, axis - shift, extent).mismatch
                              + match_at (finder, scale, axis + shift, extent).mismatch)
                             / 2.0;
      const double samples = extent * finder->n_directions / scale->box;

      if (shifted > best)
        least = MIN (least, shift * sqrt (best / (shifted - best) / samples));
    }
  return least;
}

static gboolean
is_convincing (const GfCenterFinder *finder, double axis)
{
  for (const Scale *scale = finder->scales; scale < finder->scales + finder->n_scales; scale++)
    {
      const Match match = match_at (finder, scale, axis, common_extent (finder, scale, axis));

      if (match.mismatch < WORST_MISMATCH && match.variance > LEAST_SIGNAL * scale->noise)
        return TRUE;
    }
  return FALSE;
}

/* The offset is NaN if the profiles do not tell. */
static GfCenter
find_likeliest (GfCenterFinder *finder, gboolean uneven_beam)
{
  const double spacing = MAX (finder->scales[0].box / 16.0, 0.5);

  finder->uneven_beam = uneven_beam;

  const double axis = refine (finder, search_coarsely (finder, spacing), 2.0 * spacing);

  return (GfCenter){ is_convincing (finder, axis) ? axis - (finder->bins - 1) / 2.0 : NAN,
                     standard_error (finder, axis) };
}

/* Assuming a uniform beam gives the more precise centre, so that is kept unless allowing for a
 * sloping one clearly disagrees. In a wide, smooth sample a shift looks like a slope, so the error
 * grows. */
static GfCenter
choose (GfCenter even, GfCenter uneven)
{
  const double apart = fabs (even.offset - uneven.offset);

  if (isnan (even.offset)
      || (apart > 2.0 * uneven.error && uneven.error < MAX (GF_SURE_CENTER, 1.5 * even.error)))
    return uneven;
  even.error = fmax (even.error, fmax (apart, uneven.error) / 2.0);
  return even;
}

/* Judges by the bins that are not `shadowed` alone. The offset is NaN if they do not tell. */
static gboolean
solve_between (const GfCenterFinder *whole, GfCenter *center, GError **error)
{
  const int first = center->shadowed[0];
  GfCenterFinder plan = *whole;

  plan.bins -= first + center->shadowed[1];

  g_autoptr (GfCenterFinder) part = with_memory (plan, error);

  if (!part)
    return FALSE;
  for (int s = 0; s < part->n_scales; s++)
    {
      for (int p = 0; p < 2 * part->n_directions; p++)
        memcpy (profile (part, &part->scales[s], p / 2, p % 2),
                profile (whole, &whole->scales[s], p / 2, p % 2) + first,
                part->bins * sizeof (double));
      smooth_scale (part, &part->scales[s]);
    }

  const GfCenter even = find_likeliest (part, FALSE);
  const GfCenter found = choose (even, find_likeliest (part, TRUE));

  center->offset = found.offset + (first - center->shadowed[1]) / 2.0;
  center->error = found.error;
  return TRUE;
}

gboolean
gf_center_finder_solve (GfCenterFinder *finder, GfCenter *center, GError **error)
{
  GfCenter lit = { 0 };

  *center = lit;
  gf_shadows_find (finder->means, finder->bins, lit.shadowed);
  if (!solve_between (finder, center, error))
    return FALSE;

  /* What looks like a shadow, but has the axis in it or just beside it, is the object. */
  const double axis = (finder->bins - 1) / 2.0 + center->offset;
  const double beside = (0.5 - SEARCH_RANGE) * finder->bins;
  const gboolean is_object =
      axis < lit.shadowed[0] + beside || axis > finder->bins - 1 - lit.shadowed[1] - beside;

  if (lit.shadowed[0] + lit.shadowed[1] > 0 && !is_object)
    {
      if (!solve_between (finder, &lit, error))
        return FALSE;
      /* If leaving those bins out barely moves the centre, they may be the wall of a wide tube. */
      if (fabs (lit.offset - center->offset) < GF_SURE_CENTER)
        lit = lit.error < center->error ? (GfCenter){ lit.offset, lit.error } : *center;
      *center = lit;
    }
  if (isnan (center->offset))
    return gf_refuse_data (
        error, _ ("Cannot find the center: the sinogram is blank, or its opposite views "
                  "do not mirror each other. Check layout, angle-range and input"));

  /* Hundredths are finer than any scan can tell, and can be typed back. Adding 0 makes -0 into 0.
   */
  center->offset = round (100.0 * center->offset) / 100.0 + 0.0;
  return TRUE;
}

void
gf_center_note_doubt (const GfCenter *center, GfNotes *doubts)
{
  if (center->error > GF_SURE_CENTER)
    gf_notes_add (doubts, GF_NOTE_WARNING,
                  _ ("The center is unsure: the offset of %.2f may be wrong by %.1f bins or "
                     "more. Compare slices at nearby offsets, and give center-offset"),
                  center->offset, 2.0 * center->error);
}
