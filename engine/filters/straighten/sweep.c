/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/filters/straighten/sweep.h"

#include "engine/core/rank.h"
#include "engine/core/tiles.h"

#define RADIANS            (G_PI / 180.0)
#define SECONDS_PER_SAMPLE 0.5e-9

/* Chance gives a band this multiple of its median score, and a line of this share of the width.
 * tests/fit/straighten.py fits both. */
#define CHANCE_MEDIANS 6.0f
#define CHANCE_LENGTH  0.13

typedef struct
{
  const GfImage *edges;
  GfSweep *sweep;
  GfView views[GF_SWEEP_MOST_ANGLES];
  int bins;
  double bin_width;
} Projection;

/* Whole rows of the sinogram arrive at once, because they are short. */
static void
score_rows (gpointer data, const GfRect *area, guint8 *pixels, gsize stride)
{
  const Projection *job = data;
  const double band_bins = job->edges->height / job->bin_width / GF_SWEEP_BANDS;

  for (int y = 0; y < area->height; y++)
    {
      const float *bins = (const float *) (pixels + y * stride);
      double energy = 0.0, score = 0.0;

      for (int band = 0, i = 0; band < GF_SWEEP_BANDS; band++)
        {
          const double end = job->bins / 2.0 + (band + 1 - GF_SWEEP_BANDS / 2.0) * band_bins;
          double in_band = 0.0;

          for (; i < (band < GF_SWEEP_BANDS - 1 ? (int) end : job->bins); i++)
            {
              const double square = (double) bins[i] * bins[i];

              energy += square;
              in_band += square * square;
            }
          job->sweep->votes[band][area->y + y] = (float) in_band;
          score += in_band;
        }
      job->sweep->energies[area->y + y] = (float) energy;
      job->sweep->scores[area->y + y] = (float) MAX (score, 1.0);
    }
}

static void
project (GfDevice *device, gpointer data)
{
  const Projection *job = data;
  const GfSource source = gf_image_source (job->edges);
  const GfProjectOp op = {
    .image = gf_plane_new (device, GF_SAMPLE_FLOAT, 1, source.width, source.height),
    .views = job->views,
    .beam = { .axis_x = source.width / 2.0,
              .axis_y = source.height / 2.0,
              .axis_bin = job->bins / 2.0,
              .bin_width = job->bin_width },
    .scale = 1.0f,
    .sinogram = gf_plane_new (device, GF_SAMPLE_FLOAT, 1, job->bins, job->sweep->count),
  };

  gf_device_upload (device, &op.image, 0, 0, &source);
  gf_device_stage (device, 0.0, 1.0);
  GF_DEVICE_CALL (device, project, &op);
  gf_device_stage (device, 1.0, 1.0);
  GF_DEVICE_CALL (device, download, &op.sinogram, 0, 0, score_rows, data);
}

/* Replaces the bands' scores by their votes. */
static void
count_votes (GfSweep *sweep, float least_chance)
{
  float scores[GF_SWEEP_MOST_ANGLES];

  for (int band = 0; band < GF_SWEEP_BANDS; band++)
    {
      float *votes = sweep->votes[band];

      memcpy (scores, votes, sweep->count * sizeof (float));

      const float chance = CHANCE_MEDIANS * gf_median (scores, sweep->count) + least_chance;

      for (int i = 0; i < sweep->count; i++)
        {
          votes[i] = log1pf (votes[i] / chance);
          sweep->total_votes[i] += votes[i];
        }
    }
}

GfSweep *
gf_sweep_new (const GfImage *edges, double center, double reach, double step, double bin_width,
              GfTask *task, GError **error)
{
  const int each_way = MIN ((int) ceil (reach / step), GF_SWEEP_MOST_ANGLES / 2 - 1);
  const double steepest = (fabs (center) + reach) * RADIANS;
  g_autofree Projection *projection = g_new (Projection, 1);
  g_autofree GfSweep *sweep = g_new0 (GfSweep, 1);

  sweep->first = center - reach;
  sweep->step = reach / each_way;
  sweep->count = 2 * each_way + 1;
  projection->edges = edges;
  projection->sweep = sweep;
  projection->bins = (int) ((edges->height + edges->width * sin (steepest)) / bin_width) + 2;
  projection->bin_width = bin_width;
  for (int i = 0; i < sweep->count; i++)
    {
      const double rise = (sweep->first + i * sweep->step) * RADIANS;

      projection->views[i] = (GfView){ .cos = -sin (rise), .sin = cos (rise) };
    }

  const double samples = (double) edges->width * edges->height * sweep->count / bin_width;
  const GfJob job = { .work = project,
                      .data = projection,
                      .core_seconds = samples * SECONDS_PER_SAMPLE };

  if (!gf_task_run_job (task, &job, error))
    return NULL;
  /* An edge is about two pixels thick. */
  count_votes (sweep, (float) (pow (CHANCE_LENGTH * edges->width, 4) * 2.0 / bin_width));
  return g_steal_pointer (&sweep);
}

int
gf_sweep_find_best (const GfSweep *sweep, const float *values, double reach)
{
  const int middle = sweep->count / 2, each_way = MIN ((int) (reach / sweep->step), middle - 1);
  int best = middle;

  for (int i = middle - each_way; i <= middle + each_way; i++)
    if (values[i] > values[best])
      best = i;
  return best;
}

double
gf_sweep_interpolate (const GfSweep *sweep, const float *values, int index)
{
  const double before = values[index - 1], after = values[index + 1];
  const double curvature = 2.0 * values[index] - before - after;
  const double offset = curvature > 0.0 ? (after - before) / (2.0 * curvature) : 0.0;

  return sweep->first + (index + CLAMP (offset, -1.0, 1.0)) * sweep->step;
}
