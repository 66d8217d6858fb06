/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A scan made small enough to hold while its geometry is measured: some of its views, with their
 * rows averaged in groups. */

#pragma once

#include "engine/filters/tomography/align/sketch.h"
#include "engine/filters/tomography/detector/detector.h"
#include "engine/filters/tomography/geometry/arcs.h"

enum
{
  GF_SURVEY_END_VIEWS = 4 /* so many at each end of the arc are never left out */
};

typedef struct
{
  const GfDetector *detector;
  int n_views;
  int *views;        /* which of the scan's they are */
  int stride;        /* between those along the arc */
  double *positions; /* for gf_trajectory_profiles () */
  double *means;     /* of each view */
  gboolean is_thin;
  int width, n_groups, group_size, first_row;
  float *values;
  double middle_row;

  /* The same views, upright, with the groups averaged in a few bands. */
  int n_bands;
  float *profiles;
} GfScanSurvey;

/* Keeps views in the order of `arcs`. A thin one has only the middle rows. One step of the task. */
GfScanSurvey *gf_scan_survey_new (const GfDetector *detector, const GfArcs *arcs, gboolean is_thin,
                                  GfTask *task, GError **error);
void gf_scan_survey_free (GfScanSurvey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfScanSurvey, gf_scan_survey_free)

/* Takes the flicker of the beam out. Once. */
gboolean gf_scan_survey_steady (GfScanSurvey *survey, GfTask *task, GError **error);

/* Whether its views are in the order of these arcs too. */
gboolean gf_scan_survey_follows (const GfScanSurvey *survey, const GfArcs *arcs);

/* Whether the sample moves up and down far more than sideways, as about a horizontal axis. */
gboolean gf_scan_survey_seems_transposed (const GfScanSurvey *survey);

/* Interpolates one view's groups, whose borders go on for ever. */
float gf_scan_survey_sample (const GfScanSurvey *survey, const float *groups, float x, float y);

/* Makes the profiles, for an axis through this bin of the middle row, tilted by so many radians. */
void gf_scan_survey_straighten (GfScanSurvey *survey, double axis, double tilt, int n_threads);

static inline float *
gf_scan_survey_profile (const GfScanSurvey *survey, int band, int view)
{
  return survey->profiles + ((gsize) view * survey->n_bands + band) * survey->width;
}

/* How many rows a group's middle lies below the detector's. */
double gf_scan_survey_group_height (const GfScanSurvey *survey, double group);

/* A survey, with the angles and the source's distance that are being assumed for it. */
typedef struct
{
  GfScanSurvey *survey;
  const GfArcs *arcs;
  double distance;      /* the source's, or 0; negative if the scan runs backwards along the arc */
  double source_height; /* rows from the detector's middle down to a cone's central ray */
} GfTrajectory;

/* The survey's profiles along the arc, which it owns. */
GfProfiles gf_trajectory_profiles (const GfTrajectory *trajectory);

static inline gboolean
gf_trajectory_is_short_cone (const GfTrajectory *trajectory)
{
  return trajectory->distance != 0.0 && !trajectory->arcs->closed;
}

/* Evenly spaced angles, in degrees along the arc. */
typedef struct
{
  double start, step;
  int count;
} GfEvenAngles;

/* As many as the survey has views, over the directions that every bin sees. */
GfEvenAngles gf_trajectory_even_angles (const GfTrajectory *trajectory);

typedef enum
{
  GF_SURVEY_GROUPS,
  GF_SURVEY_PROFILES
} GfScanSurveyRows;

/* Adds to `sums`, which has a row for each group or band, what a parallel beam would have seen at
 * an angle along the arc. */
void gf_trajectory_add_view (const GfTrajectory *trajectory, GfScanSurveyRows rows, double axis,
                             double angle, double weight, float *sums);
