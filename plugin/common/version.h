/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the shared code needs from each version of GIMP, beyond the calls that both spell alike. */

#pragma once

#include <libgimp/gimp.h>

/* From plugin/gimp2 or plugin/gimp3: GfHandle, which holds any image or item, and GF_NO_HANDLE. */
#include "handle.h"

/* A group's members, or for GF_NO_HANDLE the image's layers, from the top down, as GfHandle. */
GArray *gf_gimp_list_layers (GfHandle image, GfHandle group);

void gf_gimp_select_layer (GfHandle image, GfHandle layer);

/* GF_NO_HANDLE if no drawable has this ID. */
GfHandle gf_gimp_find_drawable (int id);

gboolean gf_gimp_has_live_filters (GfHandle drawable);

/* Whether GIMP still draws this from text, a path or a linked file. */
gboolean gf_gimp_is_drawn_from_source (GfHandle drawable);

/* Makes such a layer keep its pixels from now on, where changing them does not see to that. */
void gf_gimp_rasterize (GfHandle layer);

/* Not yet in the image. */
GfHandle gf_gimp_new_group (GfHandle image, const char *name);

/* The space in which layers blend the numbers that the image stores. */
GimpLayerColorSpace gf_gimp_get_stored_space (GfHandle image);

/* Why the last call to GIMP failed, or NULL if it did not. */
const char *gf_gimp_last_failure (void);
