/* SPDX-License-Identifier: GPL-3.0-or-later */

/* From Reconstruct's arguments to a scan that is ready to solve: opened, calibrated and aligned, in
 * that order. Each result is kept until an argument that bears on it changes, which a preview
 * needs. Each call adds to `notes` what was understood and what is doubted, even if it had no work
 * to do. */

#pragma once

#include "engine/filters/tomography/align/alignment.h"
#include "engine/filters/tomography/geometry/geometry.h"

/* All zeros is empty. */
typedef struct
{
  GfReconstructSettings opened; /* what the scan was opened with */
  GfScanData *scan;

  GfDetector *detector;

  gboolean is_aligned;
  GfGeometrySettings asked, measured;
  GfAlignment alignment;
  GfGeometry *geometry;
} GfScanSetup;

void gf_scan_setup_clear (GfScanSetup *setup);

gboolean gf_scan_setup_is_open (const GfScanSetup *setup, const GfReconstructSettings *settings);
gboolean gf_scan_setup_open (GfScanSetup *setup, const GfReconstructSettings *settings,
                             const GfStorage *storage, GfNotes *notes, GError **error);

/* In stated.c. A value that the scan states fills in an argument that is 0, unless that was named.
 * A distance of 0 by name means a parallel beam, with the pixels' size at the axis. */
gboolean gf_stated_merge (const GfScanData *scan, GfSettings *settings, GfNotes *notes,
                          GError **error);

/* These take `share` of the task's progress if they have work to do. */
gboolean gf_scan_setup_calibrate (GfScanSetup *setup, const GfReconstructSettings *settings,
                                  GfTask *task, double share, GfNotes *notes, GError **error);

/* Changes the settings as gf_alignment_measure () does. Adds doubts for gf_doubts_settle (). */
gboolean gf_scan_setup_align (GfScanSetup *setup, GfReconstructSettings *settings, GfTask *task,
                              double share, GfNotes *notes, GfNotes *doubts, GError **error);

/* In describe.c: those notes, and the record that a volume keeps. */
void gf_describe_scan (const GfScanData *scan, GfNotes *notes);
void gf_describe_detector (const GfDetector *detector, GfNotes *notes);

/* The settings have their measured values filled in. */
void gf_describe_geometry (const GfReconstructSettings *settings, const GfScanData *scan,
                           const GfGeometry *geometry, GfNotes *notes);

void gf_describe_volume (const GfVolumePlan *plan, GfNotes *notes);

/* Where the scan's own angles are evenly stepped, sets the range that gives the same steps. */
void gf_describe_as_range (GfGeometrySettings *settings, const GfScanData *scan);

/* Every argument but the scan, the output and the range of slices. Those of later revisions are
 * left out at their defaults, so that a folder of slices that an earlier release began can be
 * finished. */
char *gf_describe_for_record (const GfSettings *settings);
