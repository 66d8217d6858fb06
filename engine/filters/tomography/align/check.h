/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Checking a geometry against the views.
 *
 * Another geometry is believed only if it fits clearly better, so faults that no geometry explains,
 * such as noise and rings, contradict none. */

#pragma once

#include "engine/core/notes.h"
#include "engine/filters/tomography/align/opposites.h"

/* In degrees of a half turn: an error in the angles that matters little. */
#define GF_ANGLE_TOLERANCE 1.0

/* About how far a measured stretch is from the truth. */
#define GF_STRETCH_ERROR 0.002

typedef enum
{
  GF_ORBIT_STANDS,
  GF_ORBIT_REVERSED,
  GF_ORBIT_STRETCHED, /* and perhaps reversed too */
  GF_ORBIT_OTHER_FAN,
  GF_ORBIT_UNRELATED /* opposite views do not match, in any geometry */
} GfOrbitFinding;

typedef struct
{
  GfOrbitFinding finding;
  GfOrbit orbit;            /* the one that fits */
  gboolean is_shown;        /* opposite views match in it, and not just by being blank */
  gboolean shows_direction; /* they match worse in the other */
  gboolean confirms_axis;   /* so many match that the orbit's axis is a measurement of its own */
  gboolean fits_thrice;     /* a scan three times as long would match too */
} GfVerdict;

/* A stretch within `tolerance` of 1 is no fault. With none, only `is_shown` is judged, quickly. */
GfVerdict gf_check_orbit (const GfProfiles *profiles, GfOrbit orbit, double tolerance);

/* A centre's standard error, or less if the verdict has found the same. */
static inline double
gf_verdict_center_error (const GfVerdict *verdict, double bin, double error)
{
  return verdict->confirms_axis ? MIN (error, ABS (bin - verdict->orbit.axis)) : error;
}

/* Evenly stepped angles. */
typedef struct
{
  double degrees;
  gboolean include_end;
} GfAngleRange;

/* That range stretched: to a multiple of 180° or of 5° if it is nearly one, else to a tenth. */
GfAngleRange gf_angle_range_stretch (GfAngleRange range, int n_views, double stretch);

/* Adds the doubt that a verdict casts, if any. `better` is the range that its orbit has. */
void gf_verdict_note (const GfVerdict *verdict, GfAngleRange better, int binning, GfNotes *doubts);

/* In neighbors.c. Adds a doubt if views that should follow each other do not. */
void gf_check_neighbors (const GfProfiles *profiles, int binning, GfNotes *doubts);

/* Fails with the first doubt, unless forced: then all become warnings. */
gboolean gf_doubts_settle (const GfNotes *doubts, gboolean force, GfNotes *notes, GError **error);
