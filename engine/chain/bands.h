/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Filters know only pictures. A file's page may be more: measurements, with extra bands, with
 * holes, or premultiplied. Such a page is taken apart into pictures for each step, with the holes
 * transparent, and put together again after it. A hole is masked, or is not a finite number. */

#pragma once

#include "engine/chain/range.h"
#include "engine/core/step.h"

gboolean gf_image_has_holes (const GfImage *page);

/* Whether the step gives measurements a tone curve. */
gboolean gf_settings_wants_curve (const GfSettings *settings);

/* Whether it must see measurements scaled to their range. */
gboolean gf_settings_wants_range (const GfSettings *settings);

/* The page's picture alone: floats with straight alpha, in which `range` runs from 0 to 1. Holes
 * are 0, and also transparent if so asked, which always gives it alpha. */
GfImage *gf_picture_new (const GfImage *page, GfRange range, gboolean hides_holes, GError **error);

/* Replaces `*page` by the result of steps that make no new image, and likewise `*shape`. `ranges`
 * may be NULL if no step wants them. The result may be in floats even without `takes_floats`. */
gboolean gf_apply_to_page (GfStep *steps, int n_steps, GfImage **page, GfShape *shape,
                           const GfRange *ranges, gboolean takes_floats, GfRun *run,
                           GError **error);

/* A volume, of which `count` slices from `first` on are to be made. */
typedef struct
{
  GfImage *const *pages; /* alike in size and format, and NULL beyond the step's reach */
  int n_pages;
  int first, count;
  gboolean has_holes; /* by gf_image_has_holes (), in any of the pages */
} GfSlices;

/* The same for a step that reaches across slices, in `share` of the task. Returns a GfImage for
 * each that it made. */
GPtrArray *gf_apply_to_slices (GfStep *step, const GfSlices *slices, const GfRange *ranges,
                               gboolean takes_floats, GfTask *task, double share, GError **error);
