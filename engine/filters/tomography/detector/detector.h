/* SPDX-License-Identifier: GPL-3.0-or-later */

/* From a scanner's frames to attenuations, with the axis upright and the pixels binned.
 *
 * Calibration uses the flats, the darks, the middle rows of all projections and the whole of a few,
 * so it does not depend on which slices are wanted. */

#pragma once

#include "engine/filters/tomography/detector/projections.h"
#include "engine/filters/tomography/settings.h"

/* What an opaque sample is taken to let through, unless half a count is more. */
#define GF_LEAST_TRANSMISSION 1e-6f

typedef struct
{
  const GfScanData *scan;
  GfDetectorSettings settings;
  int n_views;
  int full_width, full_height; /* upright, before binning */
  int width, height;

  /* For each unbinned pixel, transmission is (count - dark) / (beam + time × change). A dead
   * pixel's beam is NaN. There is a change only between flats from before and after the scan. */
  float *dark, *beam, *change;
  float *times, *drift; /* for each view; the drift is the attenuation that its open beam shows */
  float darkest;        /* the least transmission that counts as light */
  float noise;          /* the standard deviation of the open beam's transmission */
  float least_spot;     /* the least transmission that is mended as a spot; 0 mends none */

  /* What `repair` does. */
  int n_dead, n_shadowed; /* pixels, and columns */
  double spot_share;      /* of the samples */
  float most_drift;

  double estimated_white; /* where there are neither flats nor a white level */
  GfNotes doubts;
} GfDetector;

/* In calibration.c. Fills in only the sizes, and refuses those past the limits. */
gboolean gf_detector_outline (GfDetector *outline, const GfScanData *scan,
                              const GfDetectorSettings *settings, GError **error);

/* The open beam's level in a sinogram of counts. */
double gf_estimate_white (const GfImage *plane);

/* Borrows the scan. Takes `share` of the task's progress. */
GfDetector *gf_detector_new (const GfScanData *scan, const GfDetectorSettings *settings,
                             GfTask *task, double share, GError **error);
void gf_detector_free (GfDetector *detector);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfDetector, gf_detector_free)

/* These borrow the detector. Frames of a kind that the scan has: upright, else as stored. */
GfProjections gf_detector_counts (const GfDetector *detector, GfFrameKind kind);

/* Unbinned and flat-field corrected, with dead samples filled in. */
GfProjections gf_detector_transmissions (const GfDetector *detector);

/* Repaired and binned too. */
GfProjections gf_detector_binned (const GfDetector *detector);

/* From those to attenuations, unless the scan holds them already; and both together. */
void gf_detector_add_logarithm (const GfDetector *detector, GfProjections *projections);
GfProjections gf_detector_attenuations (const GfDetector *detector);

/* Between a place on the unbinned detector and the same place on the binned one. */
static inline double
gf_detector_bin (const GfDetector *detector, double pixel)
{
  return (pixel + 0.5) / detector->settings.binning - 0.5;
}

static inline double
gf_detector_unbin (const GfDetector *detector, double bin)
{
  return (bin + 0.5) * detector->settings.binning - 0.5;
}
