/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A libtiff handle that keeps its first complaint, where libtiff would print them all. */

#pragma once

#include <glib.h>
#include <tiffio.h>

typedef struct
{
  TIFF *tiff;
  char complaint[256]; /* an error, or a warning that means broken pixels; else empty */
} GfTiffFile;

/* `file` must stay where it is until it is closed. */
gboolean gf_tiff_file_open (GfTiffFile *file, const char *path, const char *mode);

/* Writes through two functions, which get `data`. */
gboolean gf_tiff_file_open_sink (GfTiffFile *file, const char *mode, TIFFReadWriteProc write,
                                 TIFFSeekProc seek, gpointer data);
void gf_tiff_file_close (GfTiffFile *file);

/* A tag of the current directory: its value, else its default, else 0. */
guint16 gf_tiff_get_short (TIFF *tiff, ttag_t tag);
guint32 gf_tiff_get_long (TIFF *tiff, ttag_t tag);

/* Empty if there is none. */
const char *gf_tiff_get_description (TIFF *tiff);

/* The values of a tag that libtiff may not know, or NULL. `count` is 0 where it gives none. */
const void *gf_tiff_get_values (TIFF *tiff, ttag_t tag, guint32 *count);
