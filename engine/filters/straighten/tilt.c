/* SPDX-License-Identifier: GPL-3.0-or-later */

/* tests/fit/straighten.py fits the constants for leads, horizons and dissent. Those for print are
 * chosen, as a page's lines stand out so far that no one value is best. */

#include "engine/filters/straighten/tilt.h"

#include "engine/core/rank.h"
#include "engine/filters/straighten/edges.h"
#include "engine/filters/straighten/evidence.h"

#define RADIANS (G_PI / 180.0)

/* Angles are surveyed to LEAST_SURVEY degrees each way, and SHOULDER degrees beyond the range, so
 * that the flank of a peak out there is not taken for a peak. */
#define LEAST_SURVEY 15.0
#define SHOULDER     3.0

/* An angle this many degrees beyond the range counts as at its end. */
#define RANGE_TOLERANCE 0.1

/* An angle with this many votes is that of a page full of print. */
#define FULL_PAGE_VOTES 60.0f

/* Among the angles with this share of the most votes, the score, which is more precise, decides. */
#define TIED_VOTES 0.8f

/* Contrast is an angle's score over the median score. Sparse print on paper exceeds this. */
#define PRINT_CONTRAST    200.0
#define LEAST_PRINT_LINES 6

/* In other pictures an angle must lead the vote by LEAST_LEAD + LEAD_PER_DEGREE2 × angle², as
 * large tilts are rare, but never by over SURE_LEAD. */
#define LEAST_LEAD       1.5
#define LEAD_PER_DEGREE2 0.15
#define SURE_LEAD        15.0

/* The error of a photograph's vote, in degrees. A smaller tilt is not worth resampling for. */
#define VOTE_ERROR 0.4

/* A horizon needs this contrast, this multiple of the scores SHOULDER degrees to either side, and
 * this share of the width. */
#define HORIZON_CONTRAST  15.0
#define HORIZON_SHARPNESS 4.5
#define HORIZON_LENGTH    0.7

/* A horizon or sparse print is ignored if the verticals prefer another angle by this many votes. */
#define MOST_DISSENT 1.0

/* How far a line's end moves from one angle to the next, in pixels. */
#define COARSE_SHIFT 3.0
#define FINE_SHIFT   0.5

/* The least step of a survey, in degrees. A finer one costs time, and finds nothing more. */
#define LEAST_STEP 0.25

/* A strip is full of print if the mean square of its projection, per pixel of width, exceeds this.
 */
#define FULL_STRIP 0.02

/* A difference of this many votes shows that a band, unlike a blank one, prefers an angle. */
#define BAND_PREFERENCE 0.05f

/* The error allowed in the strips' median angle, in degrees, besides their spread. */
#define STRIP_TOLERANCE 0.06

/* Interpolation blurs a ray by its sub-pixel offset, which is constant only at 0°, and that biases
 * small angles. Several bins to a pixel average the offsets out. */
#define FINE_BIN_WIDTH (1.0 / 3.0)

enum
{
  LEAST_SIDE = 16,
  N_STRIPS = 7
};

static double
angle_of_shift (double pixels, int length)
{
  return MIN (pixels / length / RADIANS, SHOULDER / 4.0);
}

/* The horizontal or the vertical edges, and the scores of their angles. */
typedef struct
{
  GfImage *edges;
  GfSweep *sweep;
  double chance; /* the score of an angle at which nothing is aligned */
} Direction;

static void
direction_clear (Direction *direction)
{
  g_clear_pointer (&direction->edges, gf_image_free);
  g_clear_pointer (&direction->sweep, g_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Direction, direction_clear)

static gboolean
survey (Direction *direction, const GfImage *brightness, GfEdgeChoice choice, double max_angle,
        GfTask *task, GError **error)
{
  direction_clear (direction);
  gf_task_step (task, 0.15);

  const GfImage *edges = direction->edges =
      gf_edges_new (brightness, choice, task->n_threads, error);

  if (!edges)
    return FALSE;

  const double step = MAX (angle_of_shift (COARSE_SHIFT, edges->width), LEAST_STEP);
  GfSweep *sweep = direction->sweep =
      gf_sweep_new (edges, 0.0, MAX (max_angle, LEAST_SURVEY) + SHOULDER, step, 1.0, task, error);

  if (!sweep)
    return FALSE;

  /* In a slim picture most lines are short, so the median is less than noise scores along it. */
  const double noise = 3.0 * pow (gf_median (sweep->energies, sweep->count), 2) / edges->height;
  g_autofree float *scores = g_memdup2 (sweep->scores, sweep->count * sizeof (float));

  direction->chance = fmax (gf_median (scores, sweep->count), noise);
  return TRUE;
}

static double
contrast_at (const Direction *direction, double rise)
{
  return direction->sweep->scores[gf_sweep_index_of (direction->sweep, rise)] / direction->chance;
}

typedef struct
{
  gboolean found;
  double rise;
  const Direction *parallel; /* the lines that have this very angle, to refine it on; or NULL */
} Estimate;

static Estimate
find_full_page (const Direction *direction, double max_angle)
{
  const GfSweep *sweep = direction->sweep;
  const float *votes = sweep->total_votes;
  const float most = votes[gf_sweep_find_best (sweep, votes, max_angle + SHOULDER)];
  float scores[GF_SWEEP_MOST_ANGLES] = { 0 };

  for (int i = 0; i < sweep->count; i++)
    scores[i] = votes[i] > TIED_VOTES * most ? sweep->scores[i] : 0.0f;

  const int peak = gf_sweep_find_best (sweep, scores, max_angle + SHOULDER);

  return (Estimate){ most > FULL_PAGE_VOTES, gf_sweep_interpolate (sweep, sweep->scores, peak),
                     direction };
}

static Estimate
find_horizon (const Direction *level, const GfVote *vote, double max_angle)
{
  const int peak = gf_sweep_find_best (level->sweep, level->sweep->scores, max_angle);
  const double rise = gf_sweep_interpolate (level->sweep, level->sweep->scores, peak);
  const double beside =
      fmax (contrast_at (level, rise - SHOULDER), contrast_at (level, rise + SHOULDER));

  return (Estimate){ contrast_at (level, rise) > fmax (HORIZON_CONTRAST, HORIZON_SHARPNESS * beside)
                         && vote->dissent[peak] < MOST_DISSENT
                         && gf_trace_lines (level->edges, rise).horizon > HORIZON_LENGTH,
                     rise, level };
}

static Estimate
weigh_lines (const Direction *level, const Direction *upright, gboolean has_paper, double max_angle)
{
  GfVote vote;

  gf_vote_on_tilt (&vote, level->sweep, upright->sweep, max_angle + SHOULDER);

  /* Whoever widens the range expects larger tilts. */
  const double size = vote.rise * LEAST_SURVEY / MAX (max_angle, LEAST_SURVEY);
  const Direction *stronger =
      contrast_at (upright, vote.rise) > contrast_at (level, vote.rise) ? upright : level;
  const Direction *parallel = contrast_at (stronger, vote.rise) > PRINT_CONTRAST ? stronger : NULL;
  const gboolean leads = vote.lead > MIN (LEAST_LEAD + LEAD_PER_DEGREE2 * size * size, SURE_LEAD);
  const gboolean is_print =
      !leads && has_paper && parallel
      && vote.dissent[gf_sweep_index_of (level->sweep, vote.rise)] < MOST_DISSENT
      && gf_trace_lines (parallel->edges, vote.rise).count >= LEAST_PRINT_LINES;
  const Estimate horizon = find_horizon (level, &vote, max_angle);

  if ((!leads && !is_print)
      || (!parallel && horizon.found && fabs (horizon.rise - vote.rise) < VOTE_ERROR))
    return horizon;
  return (Estimate){ TRUE, parallel || fabs (vote.rise) > VOTE_ERROR ? vote.rise : 0.0, parallel };
}

static gboolean
refine (Estimate *estimate, GfTask *task, GError **error)
{
  const GfImage *edges = estimate->parallel->edges;
  const double reach = estimate->parallel->sweep->step;
  g_autofree GfSweep *sweep = gf_sweep_new (
      edges, estimate->rise, reach, reach * FINE_SHIFT / COARSE_SHIFT, FINE_BIN_WIDTH, task, error);

  if (!sweep)
    return FALSE;
  estimate->rise =
      gf_sweep_interpolate (sweep, sweep->scores, gf_sweep_find_best (sweep, sweep->scores, reach));
  return TRUE;
}

/* One of N_STRIPS strips that run down the page, and so lean as it does. The rest is 0. */
static GfImage *
cut_strip (const GfImage *edges, double rise, int index, GError **error)
{
  const double lean = tan (rise * RADIANS);
  const int width = edges->width / N_STRIPS, drift = (int) ceil (fabs (lean) * edges->height / 2.0);
  const int left = MAX (index * width - drift, 0);
  GfImage *strip = gf_image_new (
      &edges->format, MIN ((index + 1) * width + drift, edges->width) - left, edges->height, error);

  for (int y = 0; strip && y < edges->height; y++)
    {
      const int start = index * width + (int) (lean * (y - edges->height / 2.0)) - left;
      const float *from = (const float *) gf_image_row (edges, y) + left;
      float *to = gf_image_row (strip, y);

      for (int x = 0; x < strip->width; x++)
        to[x] = x >= start && x < start + width ? from[x] : 0.0f;
    }
  return strip;
}

/* Whether most bands prefer an angle to the sweep's centre. If not, it is that of some hatching. */
static gboolean
most_bands_prefer (const GfSweep *sweep, int index)
{
  float balance = 0.0f;

  for (int band = 0; band < GF_SWEEP_BANDS; band++)
    balance += CLAMP (sweep->votes[band][index] - sweep->votes[band][sweep->count / 2],
                      -BAND_PREFERENCE, BAND_PREFERENCE);
  return balance >= 0.0f;
}

/* Where the baselines of neighbouring columns are offset, the best angle for the whole width is a
 * wrong one that aligns them. Narrow strips are less precise, but most lie in one column.
 * So they decide, if they are full of print and agree on another angle. */
static gboolean
consult_strips (Estimate *estimate, GfTask *task, GError **error)
{
  const GfImage *edges = estimate->parallel->edges;
  const int width = edges->width / N_STRIPS;
  const double full_energy = FULL_STRIP * width * width * edges->height / FINE_BIN_WIDTH;
  float rises[N_STRIPS];
  int count = 0;

  for (int i = 0; i < N_STRIPS; i++)
    {
      g_autoptr (GfImage) strip = cut_strip (edges, estimate->rise, i, error);

      if (!strip)
        return FALSE;
      gf_task_step (task, 0.15 / N_STRIPS);

      g_autofree GfSweep *sweep =
          gf_sweep_new (strip, estimate->rise, SHOULDER, angle_of_shift (2.0 * FINE_SHIFT, width),
                        FINE_BIN_WIDTH, task, error);

      if (!sweep)
        return FALSE;

      const int peak = gf_sweep_find_best (sweep, sweep->scores, SHOULDER);

      if (sweep->energies[peak] > full_energy && most_bands_prefer (sweep, peak))
        rises[count++] = (float) gf_sweep_interpolate (sweep, sweep->scores, peak);
    }
  if (count < 3)
    return TRUE;

  const float median = gf_median (rises, count);

  for (int i = 0; i < count; i++)
    rises[i] = fabsf (rises[i] - median);
  if (fabs (estimate->rise - median) > STRIP_TOLERANCE + 2.0 * gf_median (rises, count))
    estimate->rise = median;
  return TRUE;
}

/* A full page comes first, level or on its side. Where nothing else is found, what looks like a
 * scanner's border may be all there is: the rim of a blank sheet, or a dark sea. */
static gboolean
find_tilt (const GfImage *brightness, double max_angle, GfTilt *tilt, GfTask *task, GError **error)
{
  const GfEdgeChoice choices[] = { { 0 }, { .upright = TRUE }, { .count_border = TRUE } };
  const gboolean has_paper = gf_brightness_has_paper (brightness);
  g_auto (Direction) level = { 0 }, upright = { 0 };
  Estimate estimate = { 0 };

  for (gsize i = 0; i < G_N_ELEMENTS (choices) && !estimate.found; i++)
    {
      Direction *direction = choices[i].upright ? &upright : &level;

      if (!survey (direction, brightness, choices[i], max_angle, task, error))
        return FALSE;
      estimate = find_full_page (direction, max_angle);
      if (!estimate.found && upright.sweep)
        estimate = weigh_lines (&level, &upright, has_paper, max_angle);
    }
  gf_task_step (task, 0.05);
  if (estimate.found && estimate.parallel
      && (!refine (&estimate, task, error)
          || (contrast_at (estimate.parallel, estimate.rise) > PRINT_CONTRAST
              && !consult_strips (&estimate, task, error))))
    return FALSE;
  if (estimate.found && fabs (estimate.rise) < max_angle + RANGE_TOLERANCE)
    *tilt = (GfTilt){ TRUE, round (CLAMP (estimate.rise, -max_angle, max_angle) * 100.0) / 100.0 };
  return TRUE;
}

gboolean
gf_tilt_measure (const GfSource *source, double max_angle, GfTilt *tilt, GfTask *task,
                 GError **error)
{
  *tilt = (GfTilt){ 0 };
  gf_task_step (task, 0.3);

  g_autoptr (GfImage) brightness = gf_brightness_new (source, task, error);

  if (!brightness)
    return FALSE;
  return MIN (brightness->width, brightness->height) < LEAST_SIDE
         || find_tilt (brightness, max_angle, tilt, task, error);
}
