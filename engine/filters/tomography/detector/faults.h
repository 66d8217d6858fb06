/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Measuring the faults of the beam and the detector, in drift.c, spots.c and strays.c. */

#pragma once

#include "engine/filters/tomography/detector/detector.h"

/* The beam's changes of brightness during a scan show where it passes beside the sample. Gives each
 * view's attenuation of the open beam, from a sinogram of transmissions, and returns the largest.
 * Where that is in doubt, it returns 0 and leaves `drift` alone. */
float gf_drift_measure (const GfImage *sinogram, gboolean has_flats, float *drift);

/* Marks erratic pixels as dead, and sets least_spot and spot_share. One step of the task. */
gboolean gf_spots_survey (GfDetector *detector, GfTask *task, GError **error);

/* Doubts a scan without angles whose views, a row of transmissions each, hold flats or darks. */
void gf_strays_check (const GfScanData *scan, const GfImage *light, GfNotes *doubts);
