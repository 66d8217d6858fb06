/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Takes a stack of any length through a step that reaches across slices, a slab at a time. Pages
 * are held while they are within reach, so each is read once; only under GF_EDGE_WRAP are the first
 * and last read twice. */

#pragma once

#include "engine/chain/range.h"
#include "engine/core/step.h"

/* The bytes of pages that a slab aims to stay within. A long reach can take more. */
#define GF_VOLUME_BYTES 4e9

typedef struct GfVolume GfVolume;

/* Hands over a page of the input. */
typedef GfImage *(*GfPageFunc) (gpointer data, int page, GError **error);

/* Refuses pages that differ in size or format. */
gboolean gf_stack_check_slices (const GfStack *stack, GError **error);

/* The stack's slicing with nothing left open, for pages of this spacing. */
gboolean gf_stack_find_slices (const GfStack *stack, const GfSpacing *spacing, GfSlicing *slicing,
                               GfNotes *notes, GError **error);

/* For pages like `first`. Sets the step's `slices_per_pixel`, and refuses a reach that does not fit
 * in memory. */
GfVolume *gf_volume_new (GfStep *step, const GfSlicing *slicing, int n_pages, const GfImage *first,
                         const GfRun *run, GError **error);
void gf_volume_free (GfVolume *volume);

/* How many pages are made together. */
int gf_volume_count_slab_pages (const GfVolume *volume);

/* Hands over a page of the result, or gives NULL if its slab must be made first. */
GfImage *gf_volume_take (GfVolume *volume, int page);

/* Gets the input of the slab that has this page, and then makes that slab. The rest is as for
 * gf_apply_to_page (). */
gboolean gf_volume_load (GfVolume *volume, int page, GfPageFunc func, gpointer data,
                         GError **error);
gboolean gf_volume_filter (GfVolume *volume, const GfRange *ranges, gboolean takes_floats,
                           GfRun *run, GError **error);
