/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Faults of the beam and the detector, in drift.c, dropouts.c, spots.c and strays.c. */

#pragma once

#include "engine/filters/tomography/storage.h"

enum
{
  GF_MOST_PERIODS = 32,
  GF_SPOT_REACH = 2 /* the rows and columns to each side that a sample is compared with */
};

/* The beam's changes of brightness during a scan show where it passes beside the sample. Gives each
 * view's attenuation of the open beam, from a sinogram of transmissions, and returns the largest.
 * Where that is in doubt, it returns 0 and leaves `drift` alone. */
float gf_drift_measure (const GfImage *sinogram, gboolean has_flats, float *drift);

/* Dropouts are bins that fail in only part of a scan, or whose error changes with the light. No one
 * offset mends those, so runs of up to `width` are marked in `dead`. `means` has a row for each
 * period of the scan, with the mean of its views, and is overwritten. */
void gf_dropouts_find (float *means, int n_periods, int bins, int width, guint8 *dead);

/* Spots stand out from all around them: hits by stray rays, and hot or erratic pixels. Copies a row
 * of transmissions, with each spot replaced by the median around it. It has `above` rows before it
 * in memory and `below` after it. `noise` is that of the open beam. `scratch` holds
 * 3 * (width + 2 * GF_SPOT_REACH) floats. */
void gf_spots_remove (const float *row, int width, int above, int below, float noise, float *mended,
                      float *scratch);

/* Refuses a scan without angles whose views, a row of transmissions each, hold flats or darks. */
gboolean gf_strays_check (const GfScanData *scan, const GfImage *light, GError **error);
