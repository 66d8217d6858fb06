/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Measuring where the rotation axis meets the detector. */

#pragma once

#include "engine/filters/tomography/detector/sinogram.h"

/* In bins. A centre with a larger standard error is in doubt. */
#define GF_SURE_CENTER 0.25

/* In bins. */
typedef struct
{
  double offset;   /* as `center-offset` */
  double error;    /* a standard error */
  int shadowed[2]; /* so many were left out at the detector's start and end */
} GfCenter;

/* Adds a doubt if the centre is not to be trusted. */
void gf_center_note_doubt (const GfCenter *center, GfNotes *doubts);

typedef struct GfCenterFinder GfCenterFinder;

/* Fails for a scan whose geometry cannot show its centre. */
GfCenterFinder *gf_center_finder_new (const GfScan *scan, int angles, int bins, GError **error);
void gf_center_finder_free (GfCenterFinder *finder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfCenterFinder, gf_center_finder_free)

/* Adds the evidence of one slice's attenuations. One step of the task. */
gboolean gf_center_finder_add (GfCenterFinder *finder, const GfSinogram *sinogram, GfTask *task,
                               GError **error);

/* Fails if the data do not tell. */
gboolean gf_center_finder_solve (GfCenterFinder *finder, GfCenter *center, GError **error);

/* In shadows.c. Counts the bins at each end that look shadowed by slits or a frame, from every
 * bin's mean attenuation. Shadows stand still while the sample rotates, so they mirror each other
 * about a place that has nothing to do with the axis. */
void gf_shadows_find (const double *means, int bins, int shadowed[2]);

enum
{
  GF_SEAM_DEGREE = 6 /* of the polynomial in angle that counts as smooth motion */
};

typedef struct
{
  int index;
  int side; /* 0 near the direction, 1 near its opposite */
  double weight;

  /* For the fit. */
  double position, window, basis[GF_SEAM_DEGREE + 1];
} GfSeamView;

/* In seam.c. The GfSeamViews within `reach` of `direction` or of its opposite, in degrees from the
 * first view. Both sides must have some. */
GArray *gf_seam_views (int angles, double step, double direction, double reach);
