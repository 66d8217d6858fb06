/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/filters/tomography/align/alignment.h"

#include <glib/gi18n-lib.h>

#include "engine/core/rank.h"
#include "engine/filters/tomography/align/center.h"

/* In bins: a floor on the standard error of a band's centre. */
#define LEAST_ERROR 0.03

/* A band's weight is halved at this many standard errors from the mean. */
#define OUTLIER_ERRORS 2.0

/* In bins. A fit of whole views that moves the centre further than this is discarded. */
#define FARTHEST_CORRECTION 1.5

enum
{
  AVERAGING_ROUNDS = 8
};

typedef struct
{
  const GfTrajectory *trajectory;
  double axis;
  GfEvenAngles angles;
  float *views; /* at those angles, with a row for each band */
  GfCenterFinder *finders[GF_MOST_BANDS];
  GfCenter centers[GF_MOST_BANDS]; /* with a NaN offset where a band does not tell */
} Bands;

static void
clear_bands (Bands *bands)
{
  for (int i = 0; i < GF_MOST_BANDS; i++)
    g_clear_pointer (&bands->finders[i], gf_center_finder_free);
  g_free (bands->views);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Bands, clear_bands)

static void
resample_view (int index, G_GNUC_UNUSED int worker, gpointer data)
{
  const Bands *bands = data;
  const gsize size = (gsize) bands->trajectory->survey->n_bands * bands->trajectory->survey->width;

  memset (bands->views + index * size, 0, size * sizeof (float));
  gf_trajectory_add_view (bands->trajectory, GF_SURVEY_PROFILES, bands->axis,
                          bands->angles.start + index * bands->angles.step, 1.0,
                          bands->views + index * size);
}

static GfCenter
solve (const Bands *bands, GfCenterFinder *finder, int first_band, int n_bands)
{
  const GfScanSurvey *survey = bands->trajectory->survey;
  const gsize width = survey->width;
  GfTask task = { .n_threads = 1 };
  GfCenter center;

  for (int band = first_band; band < first_band + n_bands; band++)
    {
      GfImage plane = { .width = survey->width,
                        .height = bands->angles.count,
                        .stride = survey->n_bands * width * sizeof (float),
                        .pixels = (guint8 *) (bands->views + band * width) };

      gf_center_finder_add (finder, &(GfSinogram){ plane.height, plane.width, 1, { &plane } },
                            &task, NULL);
    }
  return gf_center_finder_solve (finder, &center, NULL) ? center : (GfCenter){ NAN };
}

static void
solve_band (int band, G_GNUC_UNUSED int worker, gpointer data)
{
  Bands *bands = data;

  bands->centers[band] = solve (bands, bands->finders[band], band, 1);
}

static GfCenterFinder *
new_finder (const Bands *bands, GError **error)
{
  const GfScan scan = { .angle_range = bands->angles.step * bands->angles.count };
  g_autoptr (GError) cause = NULL;
  GfCenterFinder *finder =
      gf_center_finder_new (&scan, bands->angles.count, bands->trajectory->survey->width, &cause);

  if (!finder)
    g_set_error (error, cause->domain, cause->code, _ ("%s. Give center-offset"), cause->message);
  return finder;
}

/* A robust mean: inverse-variance weights, lowered for centres far from the rest. */
static GfCenter
average (const GfCenter *centers, int count)
{
  float offsets[GF_MOST_BANDS];

  for (int i = 0; i < count; i++)
    offsets[i] = (float) centers[i].offset;

  GfCenter mean = { gf_median (offsets, count) };

  for (int round = 0; round < AVERAGING_ROUNDS; round++)
    {
      double total = 0.0, sum = 0.0, scatter = 0.0;

      for (int i = 0; i < count; i++)
        {
          const double miss = centers[i].offset - mean.offset;
          const double weight =
              pow (hypot (hypot (centers[i].error, LEAST_ERROR), miss / OUTLIER_ERRORS), -2.0);

          total += weight;
          sum += weight * miss;
          scatter += weight * miss * miss;
        }
      mean.offset += total > 0.0 ? sum / total : 0.0;
      mean.error = sqrt (MAX (scatter / MAX (count - 1, 1), 1.0) / total);
    }
  return mean;
}

static gboolean
measure_center (const GfTrajectory *trajectory, GfAxis *axis, GfTask *task, GError **error)
{
  GfScanSurvey *survey = trajectory->survey;
  g_auto (Bands) bands = { trajectory, axis->bin, gf_trajectory_even_angles (trajectory) };
  int count = 0;

  for (int band = 0; band < survey->n_bands; band++)
    if (!(bands.finders[band] = new_finder (&bands, error)))
      return FALSE;
  bands.views =
      gf_try_alloc (sizeof (float) * bands.angles.count * survey->n_bands * survey->width, error);
  if (!bands.views || !gf_task_for (task, bands.angles.count, resample_view, &bands, error)
      || !gf_task_for (task, survey->n_bands, solve_band, &bands, error))
    return FALSE;
  for (int band = 0; band < survey->n_bands; band++)
    if (!isnan (bands.centers[band].offset))
      bands.centers[count++] = bands.centers[band];

  /* If every band alone is too noisy, their sum may still show the centre. */
  if (count == 0 && survey->n_bands > 1)
    {
      g_autoptr (GfCenterFinder) finder = new_finder (&bands, error);

      if (!finder)
        return FALSE;
      bands.centers[0] = solve (&bands, finder, 0, survey->n_bands);
      count = !isnan (bands.centers[0].offset);
    }
  if (count == 0)
    return gf_refuse_data (error,
                           _ ("Cannot find the center: the scan is blank, or its opposite views do "
                              "not mirror each other. Check axis, input and the angles, or give "
                              "center-offset"));

  const GfCenter center = average (bands.centers, count);

  axis->bin = (survey->width - 1) / 2.0 + center.offset;
  axis->bin_error = center.error;
  return TRUE;
}

gboolean
gf_axis_measure (const GfTrajectory *trajectory, gboolean find_tilt, GfAxis *axis, GfTask *task,
                 GError **error)
{
  gf_scan_survey_straighten (trajectory->survey, axis->bin, axis->tilt, task->n_threads);
  if (!measure_center (trajectory, axis, task, error))
    return FALSE;
  if (find_tilt && !gf_axis_fit (trajectory, TRUE, axis, task, error))
    return FALSE;
  if (axis->tilt != 0.0)
    {
      /* The rows were straightened about the old centre, so both are done again. */
      gf_scan_survey_straighten (trajectory->survey, axis->bin, axis->tilt, task->n_threads);
      if (!measure_center (trajectory, axis, task, error))
        return FALSE;
    }
  if (!gf_trajectory_is_short_cone (trajectory)
      || trajectory->survey->n_groups < GF_AXIS_LEAST_ROWS)
    return TRUE;

  /* A cone beam moves features from band to band, and only a full turn averages that out. */
  GfAxis whole = *axis;

  if (!gf_axis_fit (trajectory, FALSE, &whole, task, error))
    return FALSE;
  if (fabs (whole.bin - axis->bin) < FARTHEST_CORRECTION)
    axis->bin = whole.bin;
  return TRUE;
}
