/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A file's first page, or middle slices, as some steps leave it, on which a dialog can preview the
 * next step. */

#pragma once

#include "batch/request.h"
#include "engine/core/image.h"

#include <babl/babl.h>
#include <gio/gio.h>

typedef struct
{
  GfImage *pixels; /* with their tone curves */
  const Babl *format;
  char *comment; /* or NULL */
  GfImage *map;  /* the step's, stretched to the same size; or NULL */

  GPtrArray *slices;       /* of GfImage, with `pixels` in the middle: several for a volume */
  double slices_per_pixel; /* as in GfSettings */
} GfPreviewPage;

/* Takes the request's one input, of any format, through all its steps but the last. */
GfPreviewPage *gf_preview_page_new (const GfRequest *request, GCancellable *cancellable,
                                    GError **error);

/* Small and black, for while there is no file. */
GfPreviewPage *gf_preview_page_new_blank (void);

void gf_preview_page_free (GfPreviewPage *result);
