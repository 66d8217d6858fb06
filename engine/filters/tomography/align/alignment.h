/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Measuring what the settings leave open, and checking all of the geometry against the views. */

#pragma once

#include "engine/filters/tomography/align/check.h"
#include "engine/filters/tomography/align/survey.h"

enum
{
  GF_AXIS_LEAST_ROWS = 16 /* for a fit */
};

typedef struct
{
  double bin, tilt;             /* at the middle row, and in radians */
  double bin_error, tilt_error; /* standard errors; infinite where the views do not tell */
} GfAxis;

/* In tilt.c. Improves an axis whose bin is nearly right, and sets its tilt_error. Without
 * `find_tilt` only the bin moves. */
gboolean gf_axis_fit (const GfTrajectory *trajectory, gboolean find_tilt, GfAxis *axis,
                      GfTask *task, GError **error);

/* In axis.c. Each band of the survey gives a centre, as Inverse Radon finds it, and those that
 * agree are averaged. Improves `axis`, and leaves the survey straightened by it. Fails with
 * GF_ERROR_DATA if the views do not tell. */
gboolean gf_axis_measure (const GfTrajectory *trajectory, gboolean find_tilt, GfAxis *axis,
                          GfTask *task, GError **error);

/* In source.c. The trajectory's source_height, or another that fits clearly better: its negative,
 * or else a rough one. */
double gf_source_check (const GfTrajectory *trajectory, const GfAxis *axis);

/* What the views say. All zeros is empty. */
typedef struct
{
  GfAxis axis;    /* as measured, even where it is given */
  GfNotes doubts; /* for gf_doubts_settle () */
} GfAlignment;

/* Fills in the values and turns their switches off, but for find_angles where the scan has its
 * own. A direction or a range that the user has not given is corrected. Takes `share` of the task's
 * progress. */
gboolean gf_alignment_measure (const GfDetector *detector, GfGeometrySettings *settings,
                               GfAlignment *result, GfTask *task, double share, GError **error);

/* Apart from that, so that a given centre can change without another look at the views. */
void gf_alignment_check_center (const GfAlignment *alignment, const GfDetector *detector,
                                const GfGeometrySettings *settings, GfNotes *doubts);
