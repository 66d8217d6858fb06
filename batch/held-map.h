/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A map in memory, which a step borrows as its source. */

#pragma once

#include "files/page.h"

/* An array that owns maps. Lending takes over the pixels, and adds them to it. */
GPtrArray *gf_held_maps_new (void);
void gf_held_map_lend (GfMapArgument *map, GfImage *pixels, GPtrArray *held);

/* Programs that ignore a photograph's orientation make their maps for it as it is stored. So a map
 * whose shape fits only the stored page is rotated upright with it. */
gboolean gf_held_maps_orient (GfSettings *steps, int n_steps, const GfPage *page, GPtrArray *held,
                              GError **error);
