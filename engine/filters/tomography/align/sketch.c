/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/filters/tomography/align/sketch.h"

#include <math.h>

/* The most that a feature may move between views, in units of the blur's σ. */
#define FASTEST_MOTION 1.25

/* Finer detail would show faults of a bin or two in a large detector, which matter little. */
#define MOST_COLUMNS 96.0

/* A change below this share of the mean view's slopes counts as noise. A round sample shows no more
 * than that, from rounding or a drifting beam, and it contradicts no geometry. */
#define LEAST_CHANGE 0.005f

#define TRIANGLE_RADIUS 2.45 /* for a σ of 1 */

/* At the detector's end. */
static double
bins_per_degree (const GfProfiles *profiles)
{
  return profiles->width / 2.0 * G_PI / 180.0;
}

double
gf_sketch_least_blur (const GfProfiles *profiles)
{
  return fmax (fmax (profiles->width / MOST_COLUMNS, 1.0),
               bins_per_degree (profiles) * profiles->step / FASTEST_MOTION);
}

/* Adds the view at a position, interpolated. `before` is where to start looking for it. */
static void
add_view (const GfProfiles *profiles, double position, int *before, GfBands *sums)
{
  const double *positions = profiles->positions;

  while (*before + 2 < profiles->n_views && positions[*before + 1] <= position)
    ++*before;

  const double gap = positions[*before + 1] - positions[*before];
  const float part = gap > 0.0 ? (float) ((position - positions[*before]) / gap) : 0.0f;
  const float *early = profiles->values + *before * profiles->view_stride;
  const float *late = early + profiles->view_stride;

  for (int band = 0; band < profiles->n_bands; band++)
    for (int x = 0; x < profiles->width; x++, early++, late++)
      sums[x].bands[band] += *early + part * (*late - *early);
}

static void
nest_bands (const GfProfiles *profiles, GfBands *column)
{
  const GfBands apart = *column;
  int above = CLAMP ((int) floor (profiles->source_band), -1, profiles->n_bands - 1),
      below = above + 1;
  float sum = 0.0f;

  for (int band = 0; band < profiles->n_bands; band++)
    {
      const gboolean goes_up =
          below == profiles->n_bands || (above >= 0 && above + below > 2.0 * profiles->source_band);

      sum += apart.bands[goes_up ? above-- : below++];
      column->bands[band] = sum / (float) (band + 1);
    }
}

static void
blur_view (const GfProfiles *profiles, const GfSketch *sketch, const GfBands *sums, double scale,
           GfBands *columns)
{
  const double radius = TRIANGLE_RADIUS * sketch->spacing;

  for (int column = 0; column < sketch->n_columns; column++)
    {
      const double middle = sketch->first_bin + column * sketch->spacing;
      GfBands sum = { 0 };
      float total = 0.0f;

      for (int x = MAX ((int) ceil (middle - radius), 0);
           x < MIN (middle + radius, profiles->width); x++)
        {
          const float weight = (float) (radius - fabs (x - middle));

          total += weight;
          for (int band = 0; band < GF_MOST_BANDS; band++)
            sum.bands[band] += weight * sums[x].bands[band];
        }
      if (profiles->is_cone)
        nest_bands (profiles, &sum);
      for (int band = 0; band < GF_MOST_BANDS; band++)
        {
          columns[column].bands[band] = sum.bands[band] * (float) scale / total;
          sketch->means[column].bands[band] +=
              columns[column].bands[band] / (float) sketch->n_views;
        }
    }
}

static void
measure_slopes (GfSketch *sketch)
{
  const int across = sketch->n_columns;
  const float share = 1.0f / (float) ((sketch->n_views - 2) * (across - 1));

  for (int view = 1; view + 1 < sketch->n_views; view++)
    for (int column = 0; column + 1 < across; column++)
      for (int band = 0; band < GF_MOST_BANDS; band++)
        {
          const GfBands *here = gf_sketch_view (sketch, view) + column;
          const float mean = gf_sketch_slope (sketch->means + column, band);
          const float change = gf_sketch_slope (here, band) - mean, least = LEAST_CHANGE * mean;
          const float bend = gf_sketch_slope (here - across, band)
                             - 2.0f * gf_sketch_slope (here, band)
                             + gf_sketch_slope (here + across, band);

          sketch->variance.bands[band] += share * change * change;
          /* A second difference has six times the variance of white noise. */
          sketch->noise.bands[band] += share * (bend * bend / 6.0f + least * least);
        }
}

GfSketch
gf_sketch_new (const GfProfiles *profiles, double blur, gboolean averages)
{
  const double span = profiles->positions[profiles->n_views - 1];
  const double longest = averages ? blur / bins_per_degree (profiles) : 0.0;
  const int merged = (int) CLAMP (longest / profiles->step, 1, MAX (profiles->n_views / 16, 1));
  const int n_views =
      MAX (MIN ((int) lround (span / profiles->step) + 1, profiles->n_views) / merged, 3);
  const double part = span / (n_views * merged - 1);
  /* The outermost columns stay 1.5 σ inside, where their blur is nearly whole. */
  const int n_columns = MAX ((int) (profiles->width / blur) - 2, 2);
  GfSketch sketch = {
    .n_views = n_views,
    .n_columns = n_columns,
    .first_position = (merged - 1) / 2.0 * part,
    .step = merged * part,
    .first_bin = (profiles->width - 1 - (n_columns - 1) * blur) / 2.0,
    .spacing = blur,
    .values = g_new0 (GfBands, (gsize) (n_views + 1) * n_columns + profiles->width),
  };

  sketch.means = sketch.values + (gsize) n_views * n_columns;

  GfBands *sums = sketch.means + n_columns;

  for (int view = 0, before = 0; view < n_views; view++)
    {
      memset (sums, 0, profiles->width * sizeof *sums);
      for (int i = 0; i < merged; i++)
        add_view (profiles, (view * merged + i) * part, &before, sums);
      blur_view (profiles, &sketch, sums, 1.0 / merged, sketch.values + (gsize) view * n_columns);
    }
  measure_slopes (&sketch);
  return sketch;
}

void
gf_sketch_clear (GfSketch *sketch)
{
  g_clear_pointer (&sketch->values, g_free);
}
