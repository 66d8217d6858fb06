/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Paganin's phase retrieval, for a sample of one material: transmissions are filtered by
 * 1 / (1 + (blur × k)²), with k in radians a pixel. Their borders are repeated. */

#pragma once

#include "engine/filters/tomography/detector/detector.h"

typedef struct GfPhaseFilter GfPhaseFilter;

/* The blur in binned pixels, or 0 for none. Refuses arguments that are missing, and too far a
 * reach. The detector may be an outline. */
gboolean gf_phase_find_blur (const GfReconstructSettings *settings, const GfDetector *detector,
                             double *blur, GError **error);

/* Adds its stage to transmissions, and must outlive that. */
GfPhaseFilter *gf_phase_filter_new (GfProjections *projections, double blur);
void gf_phase_filter_free (GfPhaseFilter *filter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfPhaseFilter, gf_phase_filter_free)
