/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Repairing the detector's stripes, which are rings in a slice: see primitives/stripes.h. */

#pragma once

#include "engine/filters/tomography/detector/projections.h"

typedef struct GfStripes GfStripes;

/* Adds a stage that removes stripes up to `width` bins wide. Each row's are found in `attenuations`
 * when it is first loaded; the projections are those, or with `is_light` their transmissions.
 * `order` lists the views by angle, or is NULL if they come so. The result must outlive the stage.
 */
GfStripes *gf_stripes_new (GfProjections *projections, const GfProjections *attenuations,
                           gboolean is_light, const int *order, int width, GError **error);
void gf_stripes_free (GfStripes *stripes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfStripes, gf_stripes_free)
