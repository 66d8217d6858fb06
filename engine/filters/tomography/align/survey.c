/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/filters/tomography/align/survey.h"

/* A half turn may lack up to this many steps; it is then resampled at a step that spans the gap. */
#define WIDEST_SEAM_STEPS 4.0

/* The ratio of vertical to horizontal motion above which the axis seems horizontal. */
#define FAR_MORE 6.0

enum
{
  MOST_VIEWS = 384,
  MOST_GROUPS = 128,
  FLICKER_REACH = 12,
  THIN_ROWS = 16,
  THIN_GROUPS = 4,
  LEAST_BAND_ROWS = 4,
  LEAST_ROWS_FOR_DIRECTION = 16
};

static void
take_view (int index, float *rows, gpointer data)
{
  const GfScanSurvey *survey = data;
  const gsize width = survey->width;
  const int n_rows = survey->n_groups * survey->group_size;
  float *groups = survey->values + index * width * survey->n_groups;
  double sum = 0.0;

  memset (groups, 0, survey->n_groups * width * sizeof (float));
  for (int y = 0; y < n_rows; y++)
    for (gsize x = 0; x < width; x++)
      groups[y / survey->group_size * width + x] +=
          rows[y * width + x] / (float) survey->group_size;
  for (gsize i = 0; i < survey->n_groups * width; i++)
    sum += groups[i];
  survey->means[index] = sum / survey->n_groups / survey->width;
}

/* A cone beam's opposite rays come from many views, so flicker would look like features. The mean
 * of a view changes smoothly with the angle, so what a local parabola misses of it is flicker. */
static void
remove_flicker (int view, G_GNUC_UNUSED int worker, gpointer data)
{
  const GfScanSurvey *survey = data;
  const gsize size = (gsize) survey->width * survey->n_groups;
  const int reach = MIN (FLICKER_REACH, MIN (view, survey->n_views - 1 - view));
  double sum = 0.0, total = 0.0;

  /* Savitzky and Golay's weights. */
  for (int i = -reach; i <= reach; i++)
    {
      const double weight = 3.0 * reach * (reach + 1) - 1.0 - 5.0 * i * i;

      sum += weight * survey->means[view + i];
      total += weight;
    }

  const float flicker = (float) (survey->means[view] - sum / total);

  for (gsize i = 0; i < size; i++)
    survey->values[view * size + i] -= flicker;
}

static gboolean
keeps (const GfScanSurvey *survey, const GfArcs *arcs, int rank)
{
  return rank % survey->stride == 0 || MIN (rank, arcs->count - 1 - rank) < GF_SURVEY_END_VIEWS;
}

GfScanSurvey *
gf_scan_survey_new (const GfDetector *detector, const GfArcs *arcs, gboolean is_thin, GfTask *task,
                    GError **error)
{
  const int n_rows = is_thin ? MIN (detector->height, THIN_ROWS) : detector->height;
  const int group_size = gf_divide_up (n_rows, is_thin ? THIN_GROUPS : MOST_GROUPS);
  const int n_groups = n_rows / group_size;
  g_autoptr (GfScanSurvey) survey = g_new (GfScanSurvey, 1);
  g_auto (GfProjections) projections = gf_detector_attenuations (detector);

  *survey = (GfScanSurvey){
    .detector = detector,
    .views = g_new (int, arcs->count),
    /* A scan of few rows can afford more views. */
    .stride = gf_divide_up (arcs->count, MOST_VIEWS * MAX (MOST_GROUPS / detector->height, 1)),
    .positions = g_new (double, arcs->count),
    .means = g_new (double, arcs->count),
    .is_thin = is_thin,
    .width = detector->width,
    .n_groups = n_groups,
    .group_size = group_size,
    .first_row = (detector->height - n_groups * group_size) / 2,
    .middle_row = gf_detector_bin (detector, (detector->full_height - 1) / 2.0),
    .n_bands = CLAMP (n_rows / LEAST_BAND_ROWS, 1, MIN (n_groups, GF_MOST_BANDS)),
  };
  for (int rank = 0; rank < arcs->count; rank++)
    if (keeps (survey, arcs, rank))
      survey->views[survey->n_views++] = arcs->order[rank];

  const gsize per_row = (gsize) survey->n_views * survey->width;
  const GfViewBatch batch = { survey->views,     0,
                              survey->n_views,   { survey->first_row, n_groups * group_size },
                              .take = take_view, .data = survey };

  survey->values = gf_try_alloc (per_row * (n_groups + survey->n_bands) * sizeof (float), error);
  if (!survey->values || !gf_projections_read (&projections, &batch, task, error))
    return NULL;
  survey->profiles = survey->values + per_row * n_groups;
  return g_steal_pointer (&survey);
}

gboolean
gf_scan_survey_steady (GfScanSurvey *survey, GfTask *task, GError **error)
{
  return gf_task_for (task, survey->n_views, remove_flicker, survey, error);
}

void
gf_scan_survey_free (GfScanSurvey *survey)
{
  g_free (survey->views);
  g_free (survey->positions);
  g_free (survey->means);
  g_free (survey->values);
  g_free (survey);
}

gboolean
gf_scan_survey_follows (const GfScanSurvey *survey, const GfArcs *arcs)
{
  for (int rank = 0, view = 0; rank < arcs->count; rank++)
    if (keeps (survey, arcs, rank) && survey->views[view++] != arcs->order[rank])
      return FALSE;
  return TRUE;
}

/* The variance over the views of each row's mean, or each column's, less the view's own mean. */
static double
change_of_means (const GfScanSurvey *survey, gboolean of_rows)
{
  const gsize width = survey->width, size = width * survey->n_groups;
  const gsize count = of_rows ? (gsize) survey->n_groups : width;
  g_autofree double *means = g_new (double, count), *totals = g_new0 (double, count);
  double squares = 0.0;

  for (int view = 0; view < survey->n_views; view++)
    {
      double level = 0.0;

      memset (means, 0, count * sizeof (double));
      for (gsize y = 0; y < (gsize) survey->n_groups; y++)
        for (gsize x = 0; x < width; x++)
          means[of_rows ? y : x] += survey->values[view * size + y * width + x];
      for (gsize i = 0; i < count; i++)
        level += means[i] / (double) count;
      for (gsize i = 0; i < count; i++)
        {
          totals[i] += means[i] - level;
          squares += (means[i] - level) * (means[i] - level);
        }
    }
  for (gsize i = 0; i < count; i++)
    squares -= totals[i] * totals[i] / survey->n_views;
  return squares * (double) count / (double) size / (double) size / survey->n_views;
}

gboolean
gf_scan_survey_seems_transposed (const GfScanSurvey *survey)
{
  return survey->n_groups >= LEAST_ROWS_FOR_DIRECTION
         && change_of_means (survey, TRUE) > FAR_MORE * change_of_means (survey, FALSE) + 1e-9;
}

static int
band_start (const GfScanSurvey *survey, int band)
{
  return band * survey->n_groups / survey->n_bands;
}

double
gf_scan_survey_group_height (const GfScanSurvey *survey, double group)
{
  return survey->first_row + (group + 0.5) * survey->group_size - 0.5 - survey->middle_row;
}

typedef struct
{
  const GfScanSurvey *survey;
  double axis, cosine, sine;
} Straightening;

float
gf_scan_survey_sample (const GfScanSurvey *survey, const float *groups, float x, float y)
{
  x = CLAMP (x, 0.0f, (float) (survey->width - 1));
  y = CLAMP (y, 0.0f, (float) (survey->n_groups - 1));

  const int left = MIN ((int) x, survey->width - 2), top = (int) y;
  const float *upper = groups + (gsize) top * survey->width + left;
  const float *lower = top + 1 < survey->n_groups ? upper + survey->width : upper;
  const float above = upper[0] + (x - (float) left) * (upper[1] - upper[0]);
  const float below = lower[0] + (x - (float) left) * (lower[1] - lower[0]);

  return above + (y - (float) top) * (below - above);
}

static gboolean
straighten_view (int view, G_GNUC_UNUSED int worker, gpointer data)
{
  const Straightening *job = data;
  const GfScanSurvey *survey = job->survey;
  const float *groups = survey->values + (gsize) view * survey->n_groups * survey->width;
  const float x_step = (float) job->cosine, y_step = (float) (-job->sine / survey->group_size);

  for (int band = 0; band < survey->n_bands; band++)
    {
      const int start = band_start (survey, band), end = band_start (survey, band + 1);
      float *profile = gf_scan_survey_profile (survey, band, view);

      memset (profile, 0, survey->width * sizeof (float));
      for (int group = start; group < end; group++)
        {
          const double down = gf_scan_survey_group_height (survey, group);
          const double sunk = down * (job->cosine - 1.0) + job->axis * job->sine;
          const float x = (float) (job->axis * (1.0 - job->cosine) + down * job->sine);
          const float y = (float) (group + sunk / survey->group_size);

          for (int i = 0; i < survey->width; i++)
            profile[i] += gf_scan_survey_sample (survey, groups, x + x_step * (float) i,
                                                 y + y_step * (float) i)
                          / (float) (end - start);
        }
    }
  return TRUE;
}

void
gf_scan_survey_straighten (GfScanSurvey *survey, double axis, double tilt, int n_threads)
{
  gf_parallel_for (n_threads, survey->n_views, straighten_view,
                   &(Straightening){ survey, axis, cos (tilt), sin (tilt) });
}

GfProfiles
gf_trajectory_profiles (const GfTrajectory *trajectory)
{
  const GfScanSurvey *survey = trajectory->survey;

  for (int view = 0; view < survey->n_views; view++)
    survey->positions[view] = trajectory->arcs->positions[survey->views[view]];
  return (GfProfiles){
    survey->profiles,
    (gsize) survey->n_bands * survey->width,
    survey->n_views,
    survey->n_bands,
    survey->width,
    survey->positions,
    survey->stride * trajectory->arcs->step,
    trajectory->distance != 0.0,
    survey->n_bands * (0.5 + trajectory->source_height / (survey->n_groups * survey->group_size))
        - 0.5
  };
}

/* In degrees, of the ray that lands so far from the axis. */
static double
fan_angle (const GfTrajectory *trajectory, double across)
{
  return trajectory->distance != 0.0 ? atan (across / trajectory->distance) * 180.0 / G_PI : 0.0;
}

GfEvenAngles
gf_trajectory_even_angles (const GfTrajectory *trajectory)
{
  const GfArcs *arcs = trajectory->arcs;
  const int count = trajectory->survey->n_views;

  if (arcs->closed)
    return (GfEvenAngles){ 0.0, 360.0 / count, count };

  const double half_fan = fabs (fan_angle (trajectory, trajectory->survey->width / 2.0));
  /* Where a short scan is shorter than it should be, the outer bins repeat their last view. */
  const double lost = CLAMP ((arcs->span - 180.0) / 2.0, 0.0, half_fan);
  const double span = arcs->span - 2.0 * lost, seam = 180.0 - span, step = span / (count - 1);
  const gboolean widen = seam > 1.001 * step && seam < WIDEST_SEAM_STEPS * step;
  const int steps = widen ? MAX ((int) (span / seam), 1) : count - 1;

  return (GfEvenAngles){ lost, span / steps, steps + 1 };
}

/* Where the survey's view lies along the arc. On a closed one, the first comes again after all. */
static double
position_of (const GfTrajectory *trajectory, int view)
{
  const GfScanSurvey *survey = trajectory->survey;

  return view == survey->n_views ? 360.0 : trajectory->arcs->positions[survey->views[view]];
}

/* A place between two of the survey's views. */
typedef struct
{
  int before;
  float part;
} Between;

static Between
locate (const GfTrajectory *trajectory, double angle)
{
  int low = 0, high = trajectory->survey->n_views - !trajectory->arcs->closed;

  if (trajectory->arcs->closed)
    angle -= 360.0 * floor (angle / 360.0);
  while (high - low > 1)
    if (position_of (trajectory, (low + high) / 2) <= angle)
      low = (low + high) / 2;
    else
      high = (low + high) / 2;

  const double start = position_of (trajectory, low), gap = position_of (trajectory, high) - start;

  return (Between){ low, gap > 0.0 ? (float) CLAMP ((angle - start) / gap, 0.0, 1.0) : 0.0f };
}

void
gf_trajectory_add_view (const GfTrajectory *trajectory, GfScanSurveyRows rows, double axis,
                        double angle, double weight, float *sums)
{
  const GfScanSurvey *survey = trajectory->survey;
  const gsize width = survey->width;
  const gsize size = width * (rows == GF_SURVEY_GROUPS ? survey->n_groups : survey->n_bands);
  const float *values = rows == GF_SURVEY_GROUPS ? survey->values : survey->profiles;
  g_autofree Between *places = g_new (Between, width);

  for (gsize bin = 0; bin < width; bin++)
    places[bin] = bin > 0 && trajectory->distance == 0.0
                      ? places[0]
                      : locate (trajectory, angle + fan_angle (trajectory, (double) bin - axis));
  for (gsize row = 0; row < size; row += width)
    for (gsize bin = 0; bin < width; bin++)
      {
        const Between place = places[bin];
        const int after = place.before + 1 < survey->n_views ? place.before + 1 : 0;
        const float early = values[place.before * size + row + bin];
        const float late = values[after * size + row + bin];

        sums[row + bin] += (float) weight * (early + place.part * (late - early));
      }
}
