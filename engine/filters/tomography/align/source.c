/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A cone beam magnifies a feature differently from its two sides, which moves it up or down. In the
 * plane of two opposite sources, only the ray from one to the other is common to both views. On it
 * they agree, and so do their columns' Hilbert transforms (Hamaker and others, 1980), which reach
 * features far from that row. */

#include "engine/filters/tomography/align/alignment.h"

#include "engine/filters/tomography/geometry/geometry.h"

#define BLUR_ROWS  1.5   /* in groups */
#define FADE_SHARE 0.125 /* of the rows, at each end */

/* Ratios of the opposite views' squared difference: at two rows, one of which must be the source's;
 * at the given row and the best; and to how much the given row varies with the angle. */
#define WORSE_SIDE      5.0
#define WORSE_ROW       20.0
#define SHARE_OF_CHANGE 0.06

enum
{
  MOST_PAIRS = 8,
  N_STRIPS = 24
};

/* Upright strips, of the sum and of the difference of opposite views. */
typedef struct
{
  const GfScanSurvey *survey;
  int n_pairs;
  float (*strips)[2][MOST_PAIRS][N_STRIPS]; /* for each group */
} Pairs;

static void
add_pair (const Pairs *pairs, const GfTrajectory *trajectory, const GfAxis *axis, int pair)
{
  const GfScanSurvey *survey = pairs->survey;
  const gsize size = (gsize) survey->width * survey->n_groups;
  const gboolean closed = trajectory->arcs->closed;
  const double angle = closed ? 180.0 * pair / MOST_PAIRS : (trajectory->arcs->span - 180.0) / 2.0;
  const double seen = closed ? INFINITY : fabs (trajectory->distance) * tan (angle * G_PI / 180.0);
  const int reach = (int) fmin (fmin (axis->bin, survey->width - 1 - axis->bin), seen);
  const GfView tilt = { cos (axis->tilt), sin (axis->tilt) };
  g_autofree float *views = g_new0 (float, 2 * size);

  for (int side = 0; side < 2; side++)
    {
      gf_trajectory_add_view (trajectory, GF_SURVEY_GROUPS, axis->bin, angle + 180.0 * side, 1.0,
                              views + side * size);
      for (int group = 0; group < survey->n_groups; group++)
        for (int i = -reach; i <= reach; i++)
          {
            const double across = side ? -i : i, down = gf_scan_survey_group_height (survey, group);
            const float value = gf_scan_survey_sample (
                survey, views + side * size,
                (float) (axis->bin + across * tilt.cos + down * tilt.sin),
                (float) (group
                         + (down * (tilt.cos - 1.0) - across * tilt.sin) / survey->group_size));
            const int strip = (i + reach) * N_STRIPS / (2 * reach + 1);

            pairs->strips[group][0][pair][strip] += value;
            pairs->strips[group][1][pair][strip] += side ? -value : value;
          }
    }
}

/* Of the analytic signal at a height, without what several pairs share. */
static double
energy_at (const Pairs *pairs, gboolean of_difference, double height)
{
  const GfScanSurvey *survey = pairs->survey;
  double parts[MOST_PAIRS][2 * N_STRIPS] = { 0 }, energy = 0.0;

  for (int group = 0; group < survey->n_groups; group++)
    {
      const double away =
          (gf_scan_survey_group_height (survey, group) - height) / survey->group_size;
      const double inside = MIN (group + 0.5, survey->n_groups - 0.5 - group) / survey->n_groups;
      const double weight = fmin (inside / FADE_SHARE, 1.0) / (away * away + BLUR_ROWS * BLUR_ROWS);

      for (int pair = 0; pair < pairs->n_pairs; pair++)
        for (int i = 0; i < 2 * N_STRIPS; i++)
          parts[pair][i] += weight * (i % 2 ? away : BLUR_ROWS)
                            * pairs->strips[group][of_difference][pair][i / 2];
    }
  for (int i = 0; i < 2 * N_STRIPS; i++)
    {
      double sum = 0.0;

      for (int pair = 0; pair < pairs->n_pairs; pair++)
        {
          sum += parts[pair][i];
          energy += parts[pair][i] * parts[pair][i];
        }
      energy -= pairs->n_pairs > 1 ? sum * sum / pairs->n_pairs : 0.0;
    }
  return energy;
}

double
gf_source_check (const GfTrajectory *trajectory, const GfAxis *axis)
{
  const GfScanSurvey *survey = trajectory->survey;
  const double given = trajectory->source_height, half = survey->detector->height / 2.0;

  if (trajectory->distance == 0.0 || survey->n_groups < 2 * GF_AXIS_LEAST_ROWS
      || trajectory->arcs->span < 182.0 || fabs (given) > (1.0 - FADE_SHARE) * half)
    return given;

  Pairs pairs = { survey, trajectory->arcs->closed ? MOST_PAIRS : 1 };
  g_autofree gpointer strips = pairs.strips = g_malloc0 (survey->n_groups * sizeof *pairs.strips);
  double best = given, least = INFINITY;

  for (int pair = 0; pair < pairs.n_pairs; pair++)
    add_pair (&pairs, trajectory, axis, pair);

  const double misfit = energy_at (&pairs, TRUE, given);

  if (misfit > WORSE_SIDE * energy_at (&pairs, TRUE, -given))
    return -given;
  if (pairs.n_pairs == 1 || misfit < SHARE_OF_CHANGE * energy_at (&pairs, FALSE, given))
    return given;
  for (int group = survey->n_groups / 16; group < survey->n_groups * 15 / 16; group++)
    {
      const double height = gf_scan_survey_group_height (survey, group);
      const double energy = energy_at (&pairs, TRUE, height);

      if (energy < least)
        {
          least = energy;
          best = height;
        }
    }
  return misfit > WORSE_ROW * least ? best : given;
}
