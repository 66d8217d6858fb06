/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/filters/tomography/align/alignment.h"

#include <glib/gi18n-lib.h>

#include "engine/filters/tomography/align/center.h"
#include "engine/filters/tomography/align/gap.h"
#include "engine/filters/tomography/geometry/geometry.h"

#define DEGREES_PER_RADIAN (180.0 / G_PI)

/* In degrees. A tilt with a larger standard error is kept only if it is well above that error. */
#define SURE_TILT 0.15

/* In bins, beyond three standard errors: how far a given axis may lie from the measured one. */
#define AXIS_TOLERANCE 1.25

/* In steps. A gap (see gap.h) this far from 0 and 1 is in doubt. */
#define SURE_GAP 0.3

/* In degrees. With fewer opposite rays, a cone beam may pass for a parallel one. */
#define LEAST_FOUND_RANGE 240.0

enum
{
  MOST_REVISIONS = 3
};

/* A geometry on trial, and what the views say of it. */
typedef struct
{
  const GfDetector *detector;
  GfGeometrySettings *settings;
  gboolean finds_range, is_typed; /* the range is to be measured; or the user has given it */
  GfAlignment *result;
  GfTask *task;

  GfScanSurvey *survey;
  GfArcs *arcs;
  GfTrajectory trajectory;
  GError *axis_failure;
  GfVerdict verdict;
  double source_height; /* that fits */
} Trial;

static void
clear_trial (Trial *trial)
{
  g_clear_pointer (&trial->survey, gf_scan_survey_free);
  g_clear_pointer (&trial->arcs, gf_arcs_free);
  g_clear_error (&trial->axis_failure);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Trial, clear_trial)

/* To digits that the user can type back. Adding 0 makes -0 into 0. */
static double
round_to (double value, double parts)
{
  return round (value * parts) / parts + 0.0;
}

static GfAxis
given_axis (const GfDetector *detector, const GfGeometrySettings *settings)
{
  const double offset = settings->find_center ? 0.0 : settings->center_offset;

  return (GfAxis){ gf_detector_bin (detector, (detector->full_width - 1) / 2.0 + offset),
                   settings->find_tilt ? 0.0 : settings->tilt / DEGREES_PER_RADIAN, INFINITY,
                   INFINITY };
}

static double
center_offset_of (const GfDetector *detector, const GfAxis *axis)
{
  return round_to (gf_detector_unbin (detector, axis->bin) - (detector->full_width - 1) / 2.0,
                   100.0);
}

/* The range that the angles span, listed or not. */
static GfAngleRange
range_of (const Trial *trial)
{
  const int last = trial->detector->n_views - 1;
  g_autofree double *angles = gf_geometry_angles (trial->settings, trial->detector->scan);

  return (GfAngleRange){ angles[last] - angles[0], TRUE };
}

/* The arc starts at the first view and rises, so that an error in the range only stretches it. */
static void
lay_out_views (Trial *trial)
{
  const int count = trial->detector->n_views;
  const double range = range_of (trial).degrees, sign = range < 0.0 ? -1.0 : 1.0;
  g_autofree double *angles = gf_geometry_angles (trial->settings, trial->detector->scan);

  for (int view = count - 1; view >= 0; view--)
    angles[view] = sign * (angles[view] - angles[0]);
  /* The end of a full turn lies on its start, but belongs last. */
  if (fabs (angles[count - 1] - 360.0) < 0.001)
    angles[count - 1] = 359.999;
  g_clear_pointer (&trial->arcs, gf_arcs_free);
  trial->arcs = gf_arcs_new (angles, count, 360.0);
  trial->trajectory.arcs = trial->arcs;
  trial->trajectory.distance =
      sign * gf_geometry_distance (trial->settings, trial->detector->settings.binning);
}

static gboolean
measure_axis (Trial *trial, gboolean find_tilt, GError **error)
{
  g_clear_error (&trial->axis_failure);
  if (gf_axis_measure (&trial->trajectory, find_tilt, &trial->result->axis, trial->task,
                       &trial->axis_failure)
      || trial->axis_failure->code == GF_ERROR_DATA)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&trial->axis_failure));
  return FALSE;
}

/* Without `searches`, no other geometry is sought. */
static gboolean
try_geometry (Trial *trial, gboolean searches, GError **error)
{
  const GfGeometrySettings *settings = trial->settings;
  const GfDetector *detector = trial->detector;
  GfAxis *axis = &trial->result->axis;

  lay_out_views (trial);
  if (trial->survey && !gf_scan_survey_follows (trial->survey, trial->arcs))
    g_clear_pointer (&trial->survey, gf_scan_survey_free);

  /* Where all is given, a few rows are enough to check it. */
  const gboolean is_thin =
      !settings->find_center && !settings->find_tilt && settings->source_offset == 0.0
      && (trial->is_typed || (!trial->finds_range && trial->trajectory.distance == 0.0));

  if (!trial->survey)
    {
      trial->survey = gf_scan_survey_new (detector, trial->arcs, is_thin, trial->task, error);
      gf_task_step (trial->task, 0.0);
      if (!trial->survey
          || (trial->trajectory.distance != 0.0
              && !gf_scan_survey_steady (trial->survey, trial->task, error)))
        return FALSE;
    }
  trial->trajectory.survey = trial->survey;
  trial->trajectory.source_height = settings->source_offset / detector->settings.binning;
  *axis = given_axis (detector, settings);
  if (!measure_axis (trial, settings->find_tilt, error))
    return FALSE;
  if (settings->find_tilt && axis->tilt_error * DEGREES_PER_RADIAN > SURE_TILT
      && fabs (axis->tilt) <= 1.5 * axis->tilt_error)
    {
      axis->tilt = 0.0;
      if (!measure_axis (trial, FALSE, error))
        return FALSE;
    }

  const GfProfiles profiles = gf_trajectory_profiles (&trial->trajectory);
  const double distance = trial->trajectory.distance;
  /* Whether the end is included is left to the gap. */
  const double tolerance =
      trial->finds_range ? 1.5 / detector->n_views : GF_ANGLE_TOLERANCE / 180.0;

  trial->verdict = gf_check_orbit (
      &profiles, (GfOrbit){ axis->bin, 1.0, distance != 0.0 ? 1.0 / distance : 0.0 },
      searches ? tolerance : 0.0);
  trial->source_height = gf_source_check (&trial->trajectory, axis);
  return TRUE;
}

/* The range in the verdict's geometry. */
static GfAngleRange
better_range (const Trial *trial)
{
  const GfGeometrySettings *settings = trial->settings;
  const GfVerdict *verdict = &trial->verdict;
  const double sign = verdict->orbit.nearness * trial->trajectory.distance < 0.0 ? -1.0 : 1.0;

  if (verdict->finding == GF_ORBIT_REVERSED && !trial->detector->scan->angles)
    return (GfAngleRange){ -settings->angle_range, settings->include_end };

  const GfAngleRange range = gf_angle_range_stretch (range_of (trial), trial->detector->n_views,
                                                     sign * verdict->orbit.stretch);
  const GfAngleRange longer = gf_angle_range_stretch (range_of (trial), trial->detector->n_views,
                                                      3.0 * sign * verdict->orbit.stretch);

  /* Two turns are far likelier than a threefold symmetry over 240°. */
  return verdict->fits_thrice && fabs (longer.degrees) == 720.0 ? longer : range;
}

static gboolean
is_clear_range (const Trial *trial, GfAngleRange range)
{
  return (fabs (range.degrees) == 180.0 || fabs (range.degrees) > LEAST_FOUND_RANGE)
         && gf_arcs_are_even (trial->arcs);
}

/* Scanners count rows from the top or from the bottom, and their files do not say which. */
static gboolean
revise_source (Trial *trial)
{
  const double height = trial->trajectory.source_height;

  for (const GfStatedValue *it = trial->detector->scan->stated; it->argument; it++)
    if (g_str_equal (it->argument, "source-offset") && it->value == trial->settings->source_offset
        && !trial->settings->force && height != 0.0 && trial->source_height == -height)
      {
        trial->settings->source_offset *= -1.0;
        gf_notes_add (
            &trial->result->doubts, GF_NOTE_DETAIL,
            _ ("The projections put the source on the other side, so source-offset is %g"),
            trial->settings->source_offset);
        return TRUE;
      }
  return FALSE;
}

/* Takes the direction or range that fits better, unless the user has given one. */
static gboolean
revise_angles (Trial *trial)
{
  GfGeometrySettings *settings = trial->settings;
  const GfOrbitFinding finding = trial->verdict.finding;
  GfAngleRange better = better_range (trial);
  const int count = trial->detector->n_views;
  /* A range that is no whole number of half turns has only the views to go by. */
  const gboolean refines =
      trial->finds_range && fmod (settings->angle_range, 180.0) != 0.0 && finding == GF_ORBIT_STANDS
      && fabs (better.degrees / settings->angle_range - 1.0) > GF_STRETCH_ERROR / 2.0;

  /* Near a half turn, that is by far the likeliest. */
  if (trial->finds_range && finding == GF_ORBIT_STRETCHED && settings->source_distance == 0.0
      && settings->angle_range != 180.0 && !is_clear_range (trial, better))
    better = (GfAngleRange){ 180.0 };
  if (trial->is_typed || (settings->force && !trial->finds_range)
      || (finding != GF_ORBIT_REVERSED && finding != GF_ORBIT_STRETCHED && !refines)
      || (finding == GF_ORBIT_STRETCHED && !is_clear_range (trial, better)))
    return FALSE;
  if (trial->finds_range)
    {
      settings->angle_range = better.degrees;
      settings->include_end = better.include_end;
    }
  else
    settings->listed_error =
        (1.0 + settings->listed_error)
            * (finding == GF_ORBIT_REVERSED
                   ? -1.0
                   : better.degrees * (count - 1) / (count - better.include_end)
                         / range_of (trial).degrees)
        - 1.0;
  return TRUE;
}

/* Sets include_end of a half or a full turn, and returns whether the views leave no doubt. */
static gboolean
find_end (Trial *trial)
{
  const double range = fabs (trial->settings->angle_range), step = range / trial->detector->n_views;

  if (range != 180.0 && range != 360.0)
    return trial->verdict.is_shown;

  const int count = trial->detector->n_views;
  const GfGap between_ends =
      gf_gap_between_ends (trial->survey, trial->result->axis.bin, range == 360.0);
  const GfGap by_opposites = { (count - trial->settings->include_end) / trial->verdict.orbit.stretch
                                   - (count - 1),
                               GF_STRETCH_ERROR / 2.0 * count };
  const GfGap gap =
      range == 360.0 && by_opposites.error < between_ends.error ? by_opposites : between_ends;
  const double miss = fabs (fabs (gap.steps - 0.5) - 0.5);

  /* Most scans stop short of their end, so the views must favour it. */
  trial->settings->include_end = gap.steps < 0.5 - gap.error * gap.error / 2.0;
  /* Where steps are small, it matters little whether the end is included. */
  return (miss <= SURE_GAP && miss + 2.0 * gap.error <= 1.0 - SURE_GAP)
         || (trial->verdict.is_shown && miss < 1.0 + 2.0 * gap.error
             && fmax (gap.error / 2.0, 0.6) * step < GF_ANGLE_TOLERANCE * range / 180.0);
}

static void
note_open_range (const Trial *trial, gboolean has_end, GfNotes *doubts)
{
  const GfVerdict *verdict = &trial->verdict;
  const double range = trial->settings->angle_range;

  if (!has_end || (fabs (range) != 180.0 && !verdict->is_shown))
    gf_notes_add (doubts, GF_NOTE_WARNING, "%s",
                  _ ("Cannot tell from the projections how far the scan turned. Check axis, "
                     "input and a cone beam's distances; then give angle-range, with include-end "
                     "if the last projection lies "
                     "at its end, or angles-file"));
  else if (verdict->fits_thrice && fabs (range) <= 360.0)
    gf_notes_add (doubts, GF_NOTE_WARNING,
                  _ ("The projections fit both %g° and %g°, as a symmetrical sample's do. Give "
                     "angle-range"),
                  range, 3.0 * range);
  else if (trial->trajectory.distance != 0.0 && !verdict->shows_direction)
    gf_notes_add (doubts, GF_NOTE_WARNING,
                  _ ("Cannot tell which way the scan turned. Give angle-range as %g or %g"), range,
                  -range);
}

/* Leaves the trial at the geometry that fits best, as far as the settings are open. */
static gboolean
find_geometry (Trial *trial, gboolean *has_end, GError **error)
{
  GfGeometrySettings *settings = trial->settings;

  if (trial->finds_range)
    {
      settings->angle_range = 360.0;
      settings->include_end = FALSE;
    }
  if (trial->finds_range && settings->source_distance == 0.0)
    {
      if (!try_geometry (trial, FALSE, error))
        return FALSE;
      if (!trial->verdict.is_shown)
        settings->angle_range = 180.0;
    }
  for (int round = 0;; round++)
    if (!try_geometry (trial, TRUE, error))
      return FALSE;
    else if (round == MOST_REVISIONS || !(revise_angles (trial) || revise_source (trial)))
      break;

  const gboolean assumed_end = settings->include_end;

  *has_end = !trial->finds_range || find_end (trial);
  return settings->include_end == assumed_end || try_geometry (trial, TRUE, error);
}

static void
note_findings (const Trial *trial, gboolean has_end, GfNotes *doubts)
{
  const GfGeometrySettings *settings = trial->settings;
  const GfDetector *detector = trial->detector;
  const GfProfiles profiles = gf_trajectory_profiles (&trial->trajectory);
  const GfAxis *axis = &trial->result->axis;

  if (gf_scan_survey_seems_transposed (trial->survey))
    gf_notes_add (
        doubts, GF_NOTE_WARNING, "%s",
        detector->settings.axis == GF_ROTATION_VERTICAL
            ? _ ("The sample seems to turn about a horizontal axis. Set axis to horizontal")
            : _ ("The sample seems to turn about a vertical axis. Set axis to vertical"));
  gf_check_neighbors (&profiles, detector->settings.binning, doubts);
  if (!trial->finds_range || trial->verdict.finding == GF_ORBIT_OTHER_FAN)
    gf_verdict_note (&trial->verdict, better_range (trial), detector->settings.binning, doubts);
  if (trial->finds_range)
    note_open_range (trial, has_end && trial->verdict.finding == GF_ORBIT_STANDS, doubts);
  if (trial->source_height != trial->trajectory.source_height)
    gf_notes_add (doubts, GF_NOTE_WARNING,
                  _ ("The projections put the source at another height. Give source-offset, which "
                     "may be near %.0f"),
                  trial->source_height * detector->settings.binning);
  if (settings->find_center && trial->axis_failure)
    gf_notes_add (doubts, GF_NOTE_WARNING, "%s", trial->axis_failure->message);
  else if (settings->find_center)
    gf_center_note_doubt (
        &(GfCenter){ center_offset_of (detector, axis),
                     gf_verdict_center_error (&trial->verdict, axis->bin, axis->bin_error) },
        doubts);
  if (settings->find_tilt && axis->tilt != 0.0 && axis->tilt_error * DEGREES_PER_RADIAN > SURE_TILT
      && axis->tilt_error * detector->height / 2.0 > GF_SURE_CENTER)
    gf_notes_add (doubts, GF_NOTE_WARNING,
                  _ ("The tilt is unsure: %.2f° may be wrong by %.2f°. Compare slices far from the "
                     "middle row, and give tilt"),
                  axis->tilt * DEGREES_PER_RADIAN, 2.0 * axis->tilt_error * DEGREES_PER_RADIAN);
  if (settings->listed_error != 0.0)
    gf_notes_add (doubts, GF_NOTE_DETAIL,
                  settings->listed_error == -2.0
                      ? _ ("The projections fit the other direction of turning, so the angles are "
                           "multiplied by %g")
                      : _ ("The projections fit another range, so the angles are multiplied by %g"),
                  1.0 + settings->listed_error);
}

gboolean
gf_alignment_measure (const GfDetector *detector, GfGeometrySettings *settings, GfAlignment *result,
                      GfTask *task, double share, GError **error)
{
  const gboolean is_listed = detector->scan->angles != NULL;
  g_auto (Trial) trial = {
    detector, settings, settings->find_angles && !is_listed, !settings->find_angles && !is_listed,
    result,   task
  };
  gboolean has_end;

  if (settings->find_tilt && detector->height < GF_AXIS_LEAST_ROWS)
    {
      settings->find_tilt = FALSE;
      settings->tilt = 0.0;
    }
  gf_task_step (task, share);
  if (!find_geometry (&trial, &has_end, error))
    return FALSE;
  note_findings (&trial, has_end, &result->doubts);
  if (settings->find_center)
    settings->center_offset = center_offset_of (detector, &result->axis);
  if (settings->find_tilt)
    settings->tilt = round_to (result->axis.tilt * DEGREES_PER_RADIAN, 1000.0);
  else if (!trial.axis_failure && !trial.survey->is_thin && detector->height >= GF_AXIS_LEAST_ROWS)
    {
      GfAxis leaning = result->axis;

      if (!gf_axis_fit (&trial.trajectory, TRUE, &leaning, task, error))
        return FALSE;
      if (fabs (leaning.tilt - result->axis.tilt)
          > 2.0 * AXIS_TOLERANCE / detector->height + 3.0 * leaning.tilt_error)
        gf_notes_add (&result->doubts, GF_NOTE_WARNING,
                      _ ("The projections fit another tilt. Give tilt as %.2f"),
                      leaning.tilt * DEGREES_PER_RADIAN);
    }
  settings->find_angles &= is_listed;
  settings->find_center = settings->find_tilt = FALSE;
  return TRUE;
}

void
gf_alignment_check_center (const GfAlignment *alignment, const GfDetector *detector,
                           const GfGeometrySettings *settings, GfNotes *doubts)
{
  const GfAxis *axis = &alignment->axis;

  if (axis->bin_error <= GF_SURE_CENTER
      && fabs (given_axis (detector, settings).bin - axis->bin)
             > AXIS_TOLERANCE + 3.0 * axis->bin_error)
    gf_notes_add (doubts, GF_NOTE_WARNING,
                  _ ("The projections fit another center. Give center-offset as %.2f"),
                  center_offset_of (detector, axis));
}
