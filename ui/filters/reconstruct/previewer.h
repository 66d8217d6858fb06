/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reconstruct's preview: one projection, one slice, and that slice as other settings would make it.
 * It reads the scan through the input's storage. */

#pragma once

#include "engine/filters/tomography/settings.h"
#include "ui/preview/render.h"

/* For gf_preview_set_option (). */
enum
{
  GF_SCAN_OPTION_VIEW,
  GF_SCAN_OPTION_SLICE,      /* its detector row plus 1, or 0 for the middle one */
  GF_SCAN_OPTION_COMPARISON, /* a GfComparison */
  GF_SCAN_OPTION_STEP        /* between the centres that are compared, in bins */
};

typedef enum
{
  GF_COMPARE_NOTHING,
  GF_COMPARE_CENTERS,
  GF_COMPARE_DIRECTIONS
} GfComparison;

enum
{
  GF_PROFILE_POINTS = 256
};

/* The preview's report. It is filled from the top as the work gets on, and 0 until then. */
typedef struct
{
  GfSettings stated; /* the scan, with the arguments that it states named, as they are used */

  int n_views, width, height; /* upright and unbinned */
  int view, slice;            /* those shown */

  gboolean is_aligned;
  GfGeometrySettings geometry; /* with what was measured */
  int n_variants;
  GfGeometrySettings variants[2]; /* of the frames from GF_FRAME_VARIANT on */

  float profile[GF_PROFILE_POINTS]; /* along the middle of the slice */

  char summary[8192]; /* what was understood */
  char doubts[8192];
} GfScanReport;

/* `bytes` may be NULL, as a preview's report is at first. */
const GfScanReport *gf_scan_report (GBytes *bytes);

extern const GfPreviewer gf_reconstruct_previewer;
