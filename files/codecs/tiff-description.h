/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What ImageJ, tifffile and OME keep in a TIFF's description. */

#pragma once

#include "files/page.h"

typedef struct
{
  char *comment, *imagej; /* as in GfDocument, to be freed */
  double n_images;        /* that ImageJ claims, else 0 */
  double n_samples;       /* of a whole stack that tifffile wrote with one directory, else 0 */
  GfSpacing spacing;      /* only z and the unit */
} GfTiffDescription;

GfTiffDescription gf_tiff_description_parse (const char *text);

GfSlicing gf_tiff_description_find_slices (const char *text);

/* Whether ImageJ will expect the pixels of all pages in one block. */
gboolean gf_tiff_description_is_imagej (const char *text);

/* Whether it states the pages' number, size or type, as those of ImageJ, tifffile and OME do. */
gboolean gf_tiff_description_is_layout (const char *text);

/* Such a description for pages that each have a directory, and that were `old` and are now `new`
 * pixels wide and high. */
char *gf_tiff_description_update (const char *text, const int old[2], const int new[2]);

/* Returns NULL if there is nothing to say. `from_exif` may be NULL. */
char *gf_tiff_description_format (const GfDocument *document, const GfSpacing *spacing,
                                  const char *from_exif);
