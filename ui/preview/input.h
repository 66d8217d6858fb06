/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a dialog previews. */

#pragma once

#include <babl/babl.h>

#include "engine/filters/tomography/storage.h"

/* The sources call libgimp: read them on the main thread only. */
typedef struct
{
  const GfSource *sources; /* the drawables to filter, or a transform's stack */
  int n_sources;
  const GfStorage *storage;  /* for a filter with files of its own, which has no sources */
  const Babl *format;        /* of the pixels that the first source delivers */
  const GfSource *selection; /* one channel, of the first source's size; NULL for everything */
  gboolean alpha_locked;     /* the result keeps the first source's alpha */
  gboolean has_live_filters; /* which the canvas shows on top of the first source */
  const char *comment;       /* the image's, or NULL */

  /* For a volume: slices in memory, whose middle one is the first source. */
  GfStack slices;
  double slices_per_pixel; /* as in GfSettings */

  /* For a filter that takes a map: any drawable, by its ID. */
  GfSource *(*open_map) (int drawable, GError **error);
  void (*close_map) (GfSource *map);
} GfPreviewInput;
