/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/filters/tomography/align/check.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "engine/core/error.h"

/* Ratios of mismatches. Over a wide overlap, in degrees, chance plays little part. Nor does it
 * between two directions, of which one must be right. */
#define CLEARLY_WORSE 2.5
#define WORSE         1.3
#define WIDE_OVERLAP  90.0

/* Another fan matters if it moves a ray at the detector's end by a bin, and the tangent of half its
 * angle differs by this much, and by this share. */
#define LEAST_FAN       0.015
#define LEAST_FAN_SHARE 0.3

/* Mismatches: below which opposite views show a geometry, replace another, and do so from a seam
 * alone; and above which they contradict it. */
#define SHOWN         0.5
#define CONVINCING    0.25
#define BEYOND_CHANCE 0.05
#define UNRELATED     0.65

/* In degrees. A smaller overlap is only a seam, and the first and last views of a symmetrical
 * sample may mirror each other by chance. */
#define LEAST_OVERLAP 20.0

/* The search's bounds: degrees, the tangent of half the fan's angle, and the share of the detector
 * at each end where the axis is not sought. */
#define LONGEST_SCAN 1100.0
#define WIDEST_FAN   0.54
#define END_SHARE    0.08

#define COARSE_COLUMNS 20.0

/* The blur is doubled until some band varies this many times as much as its noise. */
#define LEAST_SIGNAL 30.0f

enum
{
  LEAST_VIEWS = 16,
  LEAST_BINS = 16
};

static gboolean
is_clear (const GfSketch *sketch)
{
  for (int band = 0; band < GF_MOST_BANDS; band++)
    if (sketch->variance.bands[band] > LEAST_SIGNAL * sketch->noise.bands[band])
      return TRUE;
  return FALSE;
}

typedef struct
{
  const GfProfiles *profiles;
  GfSketch coarse, fine;
  double length; /* in degrees, with a step for the last view */
} Check;

/* With the axis free too, so that a wrong centre is not blamed on anything else. */
static GfMatch
fit (const Check *check, GfOrbit rival, double least_stretch, double most_stretch,
     double least_nearness, double most_nearness)
{
  const double width = check->profiles->width;
  /* Only a full turn is ever made about an axis near the detector's end. */
  const double end =
      width * (check->length * most_stretch > 180.0 + WIDE_OVERLAP ? END_SHARE : 0.25);

  rival.stretch = CLAMP (rival.stretch, least_stretch, most_stretch);
  rival.nearness = CLAMP (rival.nearness, least_nearness, most_nearness);
  return gf_opposites_fit (
      &check->coarse, &check->fine, rival,
      (GfOrbit){ MIN (end, rival.axis), least_stretch, least_nearness },
      (GfOrbit){ MAX (width - 1.0 - end, rival.axis), most_stretch, most_nearness });
}

/* A cone beam's sketch never matches exactly, since the blur is not magnified as features are. */
static gboolean
is_beaten (const GfMatch *match, const GfMatch *by)
{
  const gboolean is_fair = by->overlap > WIDE_OVERLAP && match->orbit.nearness == 0.0;
  const gboolean is_narrower = by->overlap < LEAST_OVERLAP && match->overlap > LEAST_OVERLAP;

  return match->mismatch > (is_fair ? WORSE : CLEARLY_WORSE) * by->cautious
         && by->cautious < (is_narrower ? BEYOND_CHANCE : CONVINCING);
}

/* Replaces `best` by a geometry that is clearly better, if there is one. */
static GfOrbitFinding
search (const Check *check, GfMatch *best)
{
  const double least = 180.0 / check->length, most = MAX (LONGEST_SCAN / check->length, least);
  const double half = check->profiles->width / 2.0, nearness = fabs (best->orbit.nearness);
  const GfMatch any = fit (check, best->orbit, least, most, -WIDEST_FAN / half, WIDEST_FAN / half);

  if (!is_beaten (best, &any) || (check->length < 179.0 && any.overlap < LEAST_OVERLAP)
      || (any.overlap < WIDE_OVERLAP && fabs (any.orbit.axis - half) > half / 2.0))
    return GF_ORBIT_STANDS;

  const double likelier = copysign (nearness, any.orbit.nearness);
  const GfMatch stretched = fit (check, any.orbit, least, most, likelier, likelier);

  if (is_beaten (&stretched, &any) && (any.overlap > LEAST_OVERLAP || best->overlap < LEAST_OVERLAP)
      && fabs (any.orbit.nearness - likelier) * half
             > fmax (fmax (1.0 / half, LEAST_FAN), LEAST_FAN_SHARE * nearness * half))
    {
      *best = any;
      return GF_ORBIT_OTHER_FAN;
    }
  if (!is_beaten (best, &stretched))
    return GF_ORBIT_STANDS;
  *best = stretched;
  return GF_ORBIT_STRETCHED;
}

static GfVerdict
judge (const Check *check, GfOrbit orbit, double tolerance)
{
  const double low = 1.0 - tolerance, high = 1.0 + tolerance;
  const GfMatch given = fit (check, orbit, low, high, orbit.nearness, orbit.nearness);
  const GfMatch reversed =
      orbit.nearness == 0.0 ? given
                            : fit (check, given.orbit, low, high, -orbit.nearness, -orbit.nearness);
  const gboolean reverses = given.cautious > WORSE * reversed.cautious && reversed.cautious < SHOWN;
  GfMatch best = reverses ? reversed : given;
  GfVerdict verdict = { GF_ORBIT_STANDS };

  if (tolerance > 0.0 && best.cautious > WORSE * best.least)
    verdict.finding = search (check, &best);
  if (verdict.finding == GF_ORBIT_STANDS && reverses)
    verdict.finding = GF_ORBIT_REVERSED;
  else if (verdict.finding == GF_ORBIT_STANDS && best.mismatch > UNRELATED
           && best.overlap > WIDE_OVERLAP && best.least < CONVINCING / 2.0)
    verdict.finding = GF_ORBIT_UNRELATED;

  /* Whatever lies a half turn away does so again after three. */
  const double thrice = 3.0 * best.orbit.stretch, nearness = best.orbit.nearness;
  const GfMatch longer = fit (check, best.orbit, 0.99 * thrice, 1.01 * thrice, nearness, nearness);

  verdict.orbit = best.orbit;
  verdict.is_shown = best.cautious < SHOWN;
  verdict.confirms_axis = best.cautious < CONVINCING && best.overlap > WIDE_OVERLAP;
  verdict.shows_direction = reverses || reversed.cautious > WORSE * given.cautious;
  verdict.fits_thrice = longer.cautious < fmin (CLEARLY_WORSE * best.cautious, SHOWN);
  return verdict;
}

GfVerdict
gf_check_orbit (const GfProfiles *profiles, GfOrbit orbit, double tolerance)
{
  if (profiles->n_views < LEAST_VIEWS || profiles->width < LEAST_BINS
      || profiles->positions[profiles->n_views - 1] == 0.0)
    return (GfVerdict){ GF_ORBIT_STANDS, orbit };

  const double least = gf_sketch_least_blur (profiles);
  const double widest = fmax (profiles->width / COARSE_COLUMNS, least);
  Check check = { profiles, gf_sketch_new (profiles, widest, TRUE),
                  gf_sketch_new (profiles, least, TRUE),
                  profiles->positions[profiles->n_views - 1] + profiles->step };

  while (!is_clear (&check.fine) && check.fine.spacing < widest)
    {
      gf_sketch_clear (&check.fine);
      check.fine = gf_sketch_new (profiles, fmin (2.0 * check.fine.spacing, widest), TRUE);
    }

  const GfVerdict verdict = judge (&check, orbit, tolerance);

  gf_sketch_clear (&check.coarse);
  gf_sketch_clear (&check.fine);
  return verdict;
}

GfAngleRange
gf_angle_range_stretch (GfAngleRange range, int n_views, double stretch)
{
  const double step = range.degrees * stretch / (n_views - range.include_end);
  const double whole = 180.0 * round (step * n_views / 180.0);
  /* From the last view to the end of the whole range: 1, or 0 if that is included. */
  const double gap = whole / step - (n_views - 1);

  if (fabs (gap - 0.5) < fmax (1.0, GF_STRETCH_ERROR * n_views))
    return (GfAngleRange){ whole, gap < 0.5 && n_views * GF_STRETCH_ERROR < 1.0 };

  const double degrees = step * n_views, by_fives = 5.0 * round (degrees / 5.0);

  return (GfAngleRange){ fabs (by_fives / degrees - 1.0) < GF_STRETCH_ERROR
                             ? by_fives
                             : round (degrees * 10.0) / 10.0 };
}

void
gf_verdict_note (const GfVerdict *verdict, GfAngleRange better, int binning, GfNotes *doubts)
{
  const double distance = binning / fabs (verdict->orbit.nearness);

  if (verdict->finding == GF_ORBIT_REVERSED)
    gf_notes_add (doubts, GF_NOTE_WARNING,
                  _ ("The projections fit the other direction of turning. Give angle-range as %g"),
                  better.degrees);
  else if (verdict->finding == GF_ORBIT_STRETCHED)
    gf_notes_add (doubts, GF_NOTE_WARNING,
                  better.include_end
                      ? _ ("The projections fit another range of angles. Give angle-range as %g, "
                           "with include-end")
                      : _ ("The projections fit another range of angles. Give angle-range as %g"),
                  better.degrees);
  else if (verdict->finding == GF_ORBIT_OTHER_FAN)
    gf_notes_add (doubts, GF_NOTE_WARNING,
                  _ ("The projections fit another beam, whose source is about %.0f pixels from the "
                     "detector. Give reconstruct the right source-distance, detector-distance and "
                     "pixel-size"),
                  fmin (distance, 1e6));
  else if (verdict->finding == GF_ORBIT_UNRELATED)
    gf_notes_add (doubts, GF_NOTE_WARNING, "%s",
                  _ ("Projections from opposite sides do not match. Check that they are of one "
                     "scan, and give the right axis and angle-range, or angles-file"));
}

gboolean
gf_doubts_settle (const GfNotes *doubts, gboolean force, GfNotes *notes, GError **error)
{
  const GfNote *doubt;

  for (guint i = 0; (doubt = gf_notes_get (doubts, i)); i++)
    if (force || doubt->kind != GF_NOTE_WARNING)
      gf_notes_add (notes, doubt->kind, "%s", doubt->text);
    else
      return gf_refuse_data (error, _ ("%s. To go on regardless, set force"), doubt->text);
  return TRUE;
}
