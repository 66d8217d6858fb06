/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Measuring how far the axis leans: it is the line about which opposite views mirror each other.
 *
 * Whole views are compared, and not the centres of their rows. Those lie upright for a round
 * sample, however the detector is tilted.
 *
 * Gauss-Newton steps on the difference between pairs of opposite views, first much blurred and then
 * less. The pairs are made as for the centre: see engine/filters/tomography/align/seam.c. */

#include "engine/filters/tomography/align/alignment.h"

#include "engine/filters/tomography/align/center.h"

#define REACH_STEPS 5.5

/* The finest blur, as a fraction of the bins that a feature can cross in so many steps. */
#define BLUR_PER_MOTION 0.12

/* Blurring lowers noise but biases the fit, and so does comparing whole views in a short cone-beam
 * scan. Such a fit is taken only if its standard error is this many times smaller. */
#define BLURRED_PENALTY    1.5
#define SHORT_CONE_PENALTY 3.0

#define STEEPEST_TILT (20.0 * G_PI / 180.0)

enum
{
  MOST_PAIRS = 12,
  N_LEVELS = 3,
  LEVEL_RATIO = 3,
  MOST_STEPS = 8,
  PATCHES_ACROSS = 6,
  N_PATCHES = PATCHES_ACROSS * PATCHES_ACROSS
};

/* The difference of two views, and its derivatives by the axis's bin and by its tilt. */
enum
{
  BY_BIN,
  BY_TILT,
  DIFFERENCE,
  SLOPE_NOISE, /* what the views do not share of BY_TILT */
  N_TERMS
};

/* Sums of the terms and of their products, over some samples. */
typedef struct
{
  double totals[N_TERMS], products[N_TERMS][N_TERMS];
  double count;
} Sums;

typedef struct
{
  const GfTrajectory *trajectory;
  GfEvenAngles angles;
  double overlap; /* the degrees that are seen from both sides */
  int n_pairs;
  gsize size;             /* of a view */
  float *sharp, *blurred; /* two views for each pair */
  double blur[2];         /* standard deviations, in bins and in groups */
  GfAxis axis;
  GfView rotation; /* of its tilt */
  gboolean holds_tilt, sums_columns;
  Sums (*patches)[N_PATCHES]; /* for each pair */
} Fit;

static void
make_pair (int pair, G_GNUC_UNUSED int worker, gpointer data)
{
  const Fit *fit = data;
  const GfEvenAngles *angles = &fit->angles;
  float *sides = fit->sharp + fit->size * 2 * pair;
  g_autoptr (GArray) views =
      gf_seam_views (angles->count, angles->step, fit->overlap * (pair + 0.5) / fit->n_pairs,
                     REACH_STEPS * angles->step);

  memset (sides, 0, 2 * fit->size * sizeof (float));
  for (guint i = 0; i < views->len; i++)
    {
      const GfSeamView *view = &g_array_index (views, GfSeamView, i);

      gf_trajectory_add_view (fit->trajectory, GF_SURVEY_GROUPS, fit->axis.bin,
                              angles->start + view->index * angles->step, view->weight,
                              sides + view->side * fit->size);
    }
}

/* Two passes each way of an exponential, which together have this standard deviation. */
static void
blur_line (float *values, int count, gsize step, double deviation)
{
  const double variance = deviation * deviation / 4.0;
  const float kept = (float) (1.0 + (1.0 - sqrt (1.0 + 4.0 * variance)) / (2.0 * variance));

  for (int pass = 0; pass < 2; pass++)
    {
      for (gsize i = 1; i < (gsize) count; i++)
        values[i * step] += kept * (values[(i - 1) * step] - values[i * step]);
      for (gsize i = count - 1; i > 0; i--)
        values[(i - 1) * step] += kept * (values[i * step] - values[(i - 1) * step]);
    }
}

static void
blur_view (int index, G_GNUC_UNUSED int worker, gpointer data)
{
  const Fit *fit = data;
  const GfScanSurvey *survey = fit->trajectory->survey;
  float *view = fit->blurred + index * fit->size;

  memcpy (view, fit->sharp + index * fit->size, fit->size * sizeof (float));
  for (gsize y = 0; y < (gsize) survey->n_groups; y++)
    blur_line (view + y * survey->width, survey->width, 1, fit->blur[0]);
  for (int x = 0; x < survey->width; x++)
    blur_line (view + x, survey->n_groups, survey->width, fit->blur[1]);
}

static double
interpolate (const float *view, gsize width, double x, double y)
{
  const float *upper = view + (gsize) y * width + (gsize) x, *lower = upper + width;
  const double across = x - floor (x), above = upper[0] + across * (upper[1] - upper[0]);

  return above + (y - floor (y)) * (lower[0] + across * (lower[1] - lower[0]) - above);
}

/* Gives a view's value beside the axis, and its slopes. FALSE near the detector's borders. */
static gboolean
probe (const Fit *fit, const float *view, double across, double down, double terms[N_TERMS])
{
  const GfView rotation = fit->rotation;
  const GfScanSurvey *survey = fit->trajectory->survey;
  const double right = across * rotation.cos + down * rotation.sin;
  const double below = down * rotation.cos - across * rotation.sin;
  const double x = fit->axis.bin + right;
  const double y = (below - gf_scan_survey_group_height (survey, 0)) / survey->group_size;
  const double margins[] = { 1.0 + 2.0 * fit->blur[0], 1.0 + fit->blur[1] };
  const gsize width = survey->width;

  if (!(x > margins[0] && x < survey->width - 1 - margins[0] && y > margins[1]
        && y < survey->n_groups - 1 - margins[1]))
    return FALSE;

  const double per_row =
      (interpolate (view, width, x, y + 0.5) - interpolate (view, width, x, y - 0.5))
      / survey->group_size;

  terms[BY_BIN] = interpolate (view, width, x + 0.5, y) - interpolate (view, width, x - 0.5, y);
  terms[BY_TILT] = terms[BY_BIN] * below - per_row * right;
  terms[DIFFERENCE] = interpolate (view, width, x, y);
  return TRUE;
}

static int
spacing_of (const Fit *fit)
{
  return (int) MAX (fit->blur[0], 1.0);
}

static void
add_sums (Sums *sums, const Sums *more)
{
  sums->count += more->count;
  for (int a = 0; a < N_TERMS; a++)
    {
      sums->totals[a] += more->totals[a];
      for (int b = 0; b < N_TERMS; b++)
        sums->products[a][b] += more->products[a][b];
    }
}

/* The views of a pair may differ by a constant. */
static void
remove_means (Sums *patches)
{
  Sums all = { 0 };

  for (int i = 0; i < N_PATCHES; i++)
    add_sums (&all, &patches[i]);
  for (Sums *patch = patches; all.count > 0.0 && patch < patches + N_PATCHES; patch++)
    for (int a = 0; a < N_TERMS; a++)
      for (int b = 0; b < N_TERMS; b++)
        patch->products[a][b] -=
            (all.totals[a] * patch->totals[b] + all.totals[b] * patch->totals[a]
             - all.totals[a] * all.totals[b] * patch->count / all.count)
            / all.count;
}

/* Adds the terms at one place, times `weight`. FALSE near the detector's borders. */
static gboolean
compare_place (const Fit *fit, int pair, double across, double down, double weight,
               double terms[N_TERMS])
{
  const float *front = fit->blurred + fit->size * 2 * pair, *back = front + fit->size;
  double here[N_TERMS], opposite[N_TERMS];

  if (!probe (fit, front, across, down, here) || !probe (fit, back, -across, down, opposite))
    return FALSE;
  for (int a = 0; a < SLOPE_NOISE; a++)
    terms[a] += weight * (here[a] - opposite[a]);
  terms[SLOPE_NOISE] += weight * (here[BY_TILT] + opposite[BY_TILT]);
  return TRUE;
}

static void
add_sample (Sums *patch, const double terms[N_TERMS])
{
  for (int a = 0; a < N_TERMS; a++)
    {
      patch->totals[a] += terms[a];
      for (int b = 0; b < N_TERMS; b++)
        patch->products[a][b] += terms[a] * terms[b];
    }
  patch->count++;
}

/* `part` says how far across the view it lies, from 0 to below 1. */
static void
compare_column (const Fit *fit, int pair, double across, double part)
{
  const GfScanSurvey *survey = fit->trajectory->survey;

  for (int group = 0; group < survey->n_groups; group++)
    {
      const int patch = group * PATCHES_ACROSS / survey->n_groups * PATCHES_ACROSS
                        + (int) (part * PATCHES_ACROSS);
      double terms[N_TERMS] = { 0.0 };

      if (compare_place (fit, pair, across, gf_scan_survey_group_height (survey, group), 1.0,
                         terms))
        add_sample (&fit->patches[pair][patch], terms);
    }
}

/* A cone beam magnifies a feature differently from its two sides, which moves it up or down. A
 * column's sum of value / height is the same at any magnification. */
static void
compare_column_sum (const Fit *fit, int pair, double across, double part)
{
  const GfScanSurvey *survey = fit->trajectory->survey;
  const double end = (survey->n_groups / 2.0 - 2.5 - fit->blur[1]) * survey->group_size
                     - fabs (across * fit->rotation.sin) - fabs (fit->trajectory->source_height);
  double terms[N_TERMS] = { 0.0 };

  for (int i = 0; (i + 0.5) * survey->group_size < end; i++)
    for (int sign = -1; sign <= 1; sign += 2)
      {
        const double down = sign * (i + 0.5) * survey->group_size;
        const double fade = MIN ((end - fabs (down)) / (2.0 * survey->group_size), 1.0);
        const double slant = hypot (1.0, down / fit->trajectory->distance);

        if (!compare_place (fit, pair, across, fit->trajectory->source_height + down,
                            fade / slant / down, terms))
          return;
      }
  add_sample (&fit->patches[pair][(int) (part * N_PATCHES / 2)], terms);
}

static void
compare_pair (int pair, G_GNUC_UNUSED int worker, gpointer data)
{
  const Fit *fit = data;
  const int spacing = spacing_of (fit), reach = fit->trajectory->survey->width / 2 / spacing;

  memset (fit->patches[pair], 0, sizeof *fit->patches);
  for (int i = -reach; i <= reach; i++)
    (fit->sums_columns ? compare_column_sum : compare_column) (fit, pair, i * spacing,
                                                               (i + reach) / (2.0 * reach + 1.0));
  remove_means (fit->patches[pair]);
}

/* The product of a term with BY_TILT, less what a shift of the axis explains. */
static double
with_tilt (const Sums *sums, int term, double coupling)
{
  return sums->products[BY_TILT][term] - coupling * sums->products[BY_BIN][term];
}

/* Moves the axis, and returns how far its ends went. */
static double
take_step (Fit *fit)
{
  const GfDetector *detector = fit->trajectory->survey->detector;
  Sums all = { 0 }, patches[N_PATCHES] = { 0 };
  double scatter = 0.0;

  for (int pair = 0; pair < fit->n_pairs; pair++)
    for (int i = 0; i < N_PATCHES; i++)
      {
        add_sums (&all, &fit->patches[pair][i]);
        add_sums (&patches[i], &fit->patches[pair][i]);
      }

  const double *by_bin = all.products[BY_BIN], coupling = by_bin[BY_TILT] / by_bin[BY_BIN];
  const double certainty = with_tilt (&all, BY_TILT, coupling);
  const double tilt_step =
      fit->holds_tilt ? 0.0 : -with_tilt (&all, DIFFERENCE, coupling) / certainty;
  const double shift = -(by_bin[DIFFERENCE] + tilt_step * by_bin[BY_TILT]) / by_bin[BY_BIN];

  fit->axis.tilt_error = INFINITY;
  if (!(certainty > 0.0 && fabs (fit->axis.tilt + tilt_step) < STEEPEST_TILT))
    return 0.0;
  for (const Sums *patch = patches; patch < patches + N_PATCHES; patch++)
    scatter += pow (with_tilt (patch, DIFFERENCE, coupling)
                        + tilt_step * with_tilt (patch, BY_TILT, coupling)
                        + shift * with_tilt (patch, BY_BIN, coupling),
                    2.0);

  /* A Gaussian blur leaves one independent sample in this area. */
  const double independent = all.count * spacing_of (fit)
                             / (fit->sums_columns ? sqrt (4.0 * G_PI) * fit->blur[0]
                                                  : 4.0 * G_PI * fit->blur[0] * fit->blur[1]);
  const double signal = MAX (certainty - all.products[SLOPE_NOISE][SLOPE_NOISE], 0.0);
  const double noise = fabs (all.products[DIFFERENCE][DIFFERENCE] * certainty) / independent;

  fit->axis.bin += shift;
  fit->axis.tilt += tilt_step;
  /* From the misfit, or from how far the patches disagree. */
  if (signal > 0.0)
    fit->axis.tilt_error = sqrt (MAX (noise, scatter)) / signal;
  return fabs (shift) + fabs (tilt_step) * MAX (detector->width, detector->height) / 2.0;
}

static gboolean
refine (Fit *fit, double finest, GfTask *task, GError **error)
{
  const GfScanSurvey *survey = fit->trajectory->survey;
  GfAxis best = { fit->axis.bin, fit->axis.tilt, fit->axis.bin_error, INFINITY };

  for (int level = N_LEVELS - 1; level >= 0; level--)
    {
      fit->blur[0] = finest * pow (LEVEL_RATIO, level);
      fit->blur[1] = MAX (MIN (fit->blur[0] / survey->group_size, survey->n_groups / 8.0), 1.0);
      if (level > 0 && fit->blur[0] > survey->width / 24.0)
        continue;
      if (!gf_task_for (task, 2 * fit->n_pairs, blur_view, fit, error))
        return FALSE;
      for (int step = 0; step < MOST_STEPS; step++)
        {
          fit->rotation = (GfView){ cos (fit->axis.tilt), sin (fit->axis.tilt) };
          if (!gf_task_for (task, fit->n_pairs, compare_pair, fit, error))
            return FALSE;
          if (take_step (fit) < 0.003 * fit->blur[0])
            break;
        }
      if (fit->axis.tilt_error <= BLURRED_PENALTY * best.tilt_error)
        best = fit->axis;
    }
  fit->axis = best;
  return TRUE;
}

gboolean
gf_axis_fit (const GfTrajectory *trajectory, gboolean find_tilt, GfAxis *axis, GfTask *task,
             GError **error)
{
  const GfScanSurvey *survey = trajectory->survey;
  Fit fit = { trajectory, gf_trajectory_even_angles (trajectory), .axis = *axis,
              .holds_tilt = !find_tilt };
  const double reach = REACH_STEPS * fit.angles.step;
  const double finest = MAX (BLUR_PER_MOTION * reach * G_PI / 360.0 * survey->width, 1.0);

  fit.overlap = fit.angles.step * (fit.angles.count - 1) - 180.0;
  fit.n_pairs = CLAMP ((int) (fit.overlap / reach), 1, MOST_PAIRS);
  fit.size = (gsize) survey->width * survey->n_groups;

  g_autofree gpointer patches = fit.patches = g_malloc (fit.n_pairs * sizeof *fit.patches);
  g_autofree float *views = gf_try_alloc (fit.size * 4 * fit.n_pairs * sizeof (float), error);

  if (!views)
    return FALSE;
  fit.sharp = views;
  fit.blurred = views + fit.size * 2 * fit.n_pairs;
  if (!gf_task_for (task, fit.n_pairs, make_pair, &fit, error))
    return FALSE;

  Fit by_sums = fit;

  by_sums.sums_columns = TRUE;
  by_sums.axis.tilt_error = INFINITY;
  if (!refine (&fit, finest, task, error)
      || (find_tilt && trajectory->distance != 0.0 && !refine (&by_sums, finest, task, error)))
    return FALSE;
  if (gf_trajectory_is_short_cone (trajectory))
    fit.axis.tilt_error *= SHORT_CONE_PENALTY;
  *axis = by_sums.axis.tilt_error < fit.axis.tilt_error ? by_sums.axis : fit.axis;
  return TRUE;
}
