/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Slopes across the detector are compared and not values, so that a beam may flicker. */

#include "engine/filters/tomography/align/opposites.h"

#include <math.h>
#include <stdlib.h>

/* A mismatch that counts as none: features that are a tenth of the blur apart. */
#define NEGLIGIBLE 0.01

/* So many rays that do not match at all are added for the cautious mismatch. */
#define UNSEEN_RAYS 1.0

/* In views: how far beyond the first and the last a half turn is extrapolated to meet itself. */
#define EXTRAPOLATION 0.8

/* Over so many degrees, what a column's differences share may be a ring or an uneven beam. Left
 * out altogether, it would let the axis stray from the sample's outline. So it raises the
 * cautious mismatch by up to this many times, as it nears the size of that outline. */
#define RING_OVERLAP  60.0
#define STRAY_PENALTY 3.0

/* The grid's steps: the logarithm of the stretch, and the tangent of half the fan's angle. */
#define STRETCH_STEP 0.04
#define FAN_STEP     0.18

enum
{
  MOST_DIRECTIONS = 23,
  BEST_OF_GRID = 4,
  HALVINGS = 6
};

/* One ray, as seen from its two ends. */
typedef struct
{
  gboolean is_seen;
  GfBands ends[2];
} Ray;

typedef struct
{
  GfBands difference, variance; /* sums of squares */
  GfBands shared, outline;      /* likewise, of the differences' means and of the columns' */
  int count;
} Sums;

static inline GfBands
mix (GfBands a, GfBands b, float part)
{
  for (int band = 0; band < GF_MOST_BANDS; band++)
    a.bands[band] += part * (b.bands[band] - a.bands[band]);
  return a;
}

static inline GfBands
between_columns (const GfBands *view, double column)
{
  return mix (view[(int) column], view[(int) column + 1], (float) (column - (int) column));
}

static inline GfBands
sample (const GfSketch *sketch, double view, double column)
{
  const int before = CLAMP ((int) view, 0, sketch->n_views - 2);

  return mix (between_columns (gf_sketch_view (sketch, before), column),
              between_columns (gf_sketch_view (sketch, before + 1), column),
              (float) (view - before));
}

/* Adds the slopes from the rays of one column to those of the next. Each array starts with the
 * columns' means. */
static void
add_slopes (const Ray *last, const Ray *rays, int n_directions, double degrees_each, Sums *sums)
{
  GfBands differences = { 0 }, changes[2] = { 0 };
  int count = 0;

  for (int i = 1; i <= n_directions; i++)
    {
      if (!last[i].is_seen || !rays[i].is_seen)
        continue;
      count++;
      for (int band = 0; band < GF_MOST_BANDS; band++)
        {
          const float a = rays[i].ends[0].bands[band] - last[i].ends[0].bands[band];
          const float b = rays[i].ends[1].bands[band] - last[i].ends[1].bands[band];
          const float a_change = a - rays->ends[0].bands[band] + last->ends[0].bands[band];
          const float b_change = b - rays->ends[1].bands[band] + last->ends[1].bands[band];

          differences.bands[band] += a - b;
          changes[0].bands[band] += a_change;
          changes[1].bands[band] += b_change;
          sums->difference.bands[band] += (a - b) * (a - b);
          sums->variance.bands[band] += a_change * a_change + b_change * b_change;
        }
    }
  for (int band = 0; count * degrees_each > RING_OVERLAP && band < GF_MOST_BANDS; band++)
    {
      const float a = changes[0].bands[band], b = changes[1].bands[band],
                  shared = differences.bands[band];
      const float outline = rays->ends[0].bands[band] - last->ends[0].bands[band];

      sums->difference.bands[band] -= shared * shared / (float) count;
      sums->shared.bands[band] += shared * shared / (float) count;
      sums->outline.bands[band] += 2.0f * outline * outline * (float) count;
      sums->variance.bands[band] -= (a * a + b * b) / (float) count;
    }
  sums->count += count;
}

/* A geometric mean over the bands, in which those that show more than noise count more. */
static void
combine_bands (const GfSketch *sketch, const Sums *sums, GfMatch *match)
{
  double total = G_MINFLOAT, mismatch = 0.0, least = 0.0, cautious = 0.0, faint = G_MINFLOAT;

  for (int band = 0; band < GF_MOST_BANDS; band++)
    faint = fmax (faint, NEGLIGIBLE / 4.0 * sketch->variance.bands[band]);
  for (int band = 0; band < GF_MOST_BANDS; band++)
    {
      const double usual = sketch->variance.bands[band];
      const double noise = sketch->noise.bands[band] + fmax (NEGLIGIBLE * usual, faint);
      const double weight = log (usual / noise);

      if (!(weight > 0.0))
        continue;

      const double floor = 2.0 * noise * MAX (sums->count, 1), unseen = 2.0 * UNSEEN_RAYS * usual;
      const double variance = fmax (sums->variance.bands[band], 0.0) + floor;
      const double difference = fmax (sums->difference.bands[band], 0.0) + floor;
      const double stray =
          fmin (sums->shared.bands[band] / (sums->outline.bands[band] + G_MINFLOAT), 1.0);

      total += weight;
      mismatch += weight * log (difference / variance);
      least += weight * log (noise / (usual + noise));
      cautious +=
          weight
          * log ((1.0 + STRAY_PENALTY * stray) * (difference + unseen) / (variance + unseen));
    }
  match->mismatch = exp (mismatch / total);
  match->least = exp (least / total);
  match->cautious = exp (cautious / total);
}

GfMatch
gf_opposites_compare (const GfSketch *sketch, GfOrbit orbit)
{
  const double axis = (orbit.axis - sketch->first_bin) / sketch->spacing;
  const int reach = (int) floor (MIN (axis, sketch->n_columns - 1.001 - axis));
  const double step = sketch->step * orbit.stretch, last = sketch->n_views - 1;
  const double nearness = orbit.nearness * sketch->spacing;
  const double overlap =
      fmax (last * step - 180.0 + 2.0 * atan (fabs (nearness) * reach) * 180.0 / G_PI, 0.0);
  const int n_directions = MIN ((int) (overlap / (2.0 * step)), MOST_DIRECTIONS) | 1;
  const double views_each = overlap / step / n_directions;
  GfMatch match = { orbit, .overlap = last * step - 180.0 };
  Ray columns[2][1 + MOST_DIRECTIONS];
  Sums sums = { 0 };

  for (int across = -reach; across <= reach; across++)
    {
      Ray *rays = columns[(across + reach) % 2];
      /* In views: half of the way from one end of a ray to its other. */
      const double half = (90.0 - atan (across * nearness) * 180.0 / G_PI) / step;

      rays->ends[0] = between_columns (sketch->means, axis + across);
      rays->ends[1] = between_columns (sketch->means, axis - across);
      for (int i = 1; i <= n_directions; i++)
        {
          const double middle = last / 2.0 + (i - (n_directions + 1) / 2.0) * views_each;

          rays[i].is_seen =
              middle - half >= -EXTRAPOLATION && middle + half <= last + EXTRAPOLATION;
          if (!rays[i].is_seen)
            continue;
          rays[i].ends[0] = sample (sketch, middle - half, axis + across);
          rays[i].ends[1] = sample (sketch, middle + half, axis - across);
        }
      if (across > -reach)
        add_slopes (columns[(across + reach + 1) % 2], rays, n_directions, overlap / n_directions,
                    &sums);
    }
  combine_bands (sketch, &sums, &match);
  return match;
}

/* A compass search, whose first steps move a feature by about the blur. */
static GfMatch
improve (const GfSketch *sketch, GfOrbit start, const GfOrbit *low, const GfOrbit *high)
{
  GfMatch best = gf_opposites_compare (sketch, start);
  double size = 1.0;

  for (int halvings = 0, round = 0; halvings < HALVINGS && round < 8 * HALVINGS; round++)
    {
      const double before = best.cautious, turn = size / sketch->n_columns;

      for (int move = 0; move < 6; move++)
        {
          const double sign = move % 2 ? -1.0 : 1.0;
          GfOrbit orbit = best.orbit;

          if (move / 2 == 0)
            orbit.axis =
                CLAMP (orbit.axis + sign * size * sketch->spacing / 2.0, low->axis, high->axis);
          else if (move / 2 == 1)
            orbit.stretch =
                CLAMP (orbit.stretch * (1.0 + sign * turn), low->stretch, high->stretch);
          else
            orbit.nearness =
                CLAMP (orbit.nearness + sign * 4.0 * turn / sketch->n_columns / sketch->spacing,
                       low->nearness, high->nearness);
          if (orbit.axis == best.orbit.axis && orbit.stretch == best.orbit.stretch
              && orbit.nearness == best.orbit.nearness)
            continue;

          const GfMatch match = gf_opposites_compare (sketch, orbit);

          if (match.cautious < best.cautious)
            best = match;
        }
      if (best.cautious == before)
        {
          size /= 2.0;
          halvings++;
        }
    }
  return best;
}

/* Place `index` of those that lie about `step` apart, evenly between two bounds. */
static gboolean
place_on_grid (double low, double high, double step, int index, double *place)
{
  const int steps = (int) lround ((high - low) / step);

  *place = low + (high - low) * (steps > 0 ? (double) index / steps : 0.5);
  return index <= steps;
}

/* The place about which the mean of all views is most symmetrical. Near a full turn that is the
 * axis, more exactly than a grid has it. */
static double
find_symmetry (const GfSketch *sketch)
{
  const int count = sketch->n_columns;
  double best = -INFINITY, place = 0.0;

  for (int twice = 0; twice < 2 * count - 3; twice++)
    {
      double sum = 0.0;

      for (int left = MAX (twice - count + 2, 0); left <= MIN (twice, count - 2); left++)
        for (int band = 0; band < GF_MOST_BANDS; band++)
          sum -= gf_sketch_slope (sketch->means + left, band)
                 * gf_sketch_slope (sketch->means + twice - left, band);
      if (sum > best)
        {
          best = sum;
          place = (twice + 1) / 2.0;
        }
    }
  return sketch->first_bin + place * sketch->spacing;
}

static int
compare_matches (const void *a, const void *b)
{
  const double first = ((const GfMatch *) a)->cautious, second = ((const GfMatch *) b)->cautious;

  return (first > second) - (first < second);
}

GfMatch
gf_opposites_fit (const GfSketch *coarse, const GfSketch *fine, GfOrbit rival, GfOrbit low,
                  GfOrbit high)
{
  const double fan_step = FAN_STEP * 2.0 / (coarse->n_columns * coarse->spacing);
  g_autoptr (GArray) tops = g_array_new (FALSE, FALSE, sizeof (GfMatch)); /* for each stretch */
  GfMatch best = improve (fine, rival, &low, &high);
  const double symmetry = find_symmetry (fine);
  GfOrbit orbit;
  double exponent;

  for (int s = 0; place_on_grid (log (low.stretch), log (high.stretch), STRETCH_STEP, s, &exponent);
       s++)
    {
      GfMatch top = { .cautious = INFINITY };

      orbit.stretch = exp (exponent);
      for (int n = 0; place_on_grid (low.nearness, high.nearness, fan_step, n, &orbit.nearness);
           n++)
        for (int a = -1; place_on_grid (low.axis, high.axis, coarse->spacing, a, &orbit.axis); a++)
          {
            if (a < 0)
              orbit.axis = symmetry;

            const GfMatch match = gf_opposites_compare (coarse, orbit);

            if (!(match.cautious >= top.cautious))
              top = match;
          }
      g_array_append_val (tops, top);
    }
  g_array_sort (tops, compare_matches);
  for (guint i = 0; i < MIN (tops->len, BEST_OF_GRID); i++)
    {
      const GfOrbit start =
          improve (coarse, g_array_index (tops, GfMatch, i).orbit, &low, &high).orbit;
      const GfMatch match = improve (fine, start, &low, &high);

      if (match.cautious < best.cautious)
        best = match;
    }
  return best;
}
