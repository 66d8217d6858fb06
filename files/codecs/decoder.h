/* SPDX-License-Identifier: GPL-3.0-or-later */

/* How a codec reads. reader.c drives it. */

#pragma once

#include "files/codecs/codec.h"
#include "files/orientation.h"

#include <stdio.h>

/* The bytes that `recognizes` is shown. A shorter file is padded with zeros. */
#define GF_SIGNATURE_SIZE 16

typedef struct GfReader GfReader;

typedef struct GfDecoder
{
  gboolean (*recognizes) (const guint8 *start);

  /* Calls gf_reader_add_page () for each page. */
  gboolean (*open) (GfReader *reader, GError **error);

  /* Fills `rows`, which are as wide as the page is stored, from its row `rows->y` on. */
  gboolean (*read) (GfReader *reader, int index, GfImage *rows, GError **error);

  /* Also after `open` has failed. May be NULL. */
  void (*close) (GfReader *reader);

  gsize state_size;
  gboolean reads_any_rows; /* else `read` is only asked for whole pages */
} GfDecoder;

struct GfReader
{
  char *path;
  FILE *file;
  GfNotes *notes;
  int n_threads;  /* for a whole page; may be 0 */
  gpointer state; /* the decoder's; starts as zeros */

  /* The decoder may set these, and the reader frees them. */
  char *comment, *imagej;
  GfMetadata *metadata;
  GfSlicing slicing;
  gboolean is_detached; /* the pixels lie in another file */
  GfDocument document;  /* filled from those after `open` */

  /* For reader.c alone. */
  const GfDecoder *decoder;
  GPtrArray *pages; /* of GfStoredPage */
  GfImage *cached;  /* the last page that was decoded to serve a part of it */
  int cached_index;
};

typedef struct
{
  GfPage page; /* upright */
  GfReader *reader;
  int index;
} GfStoredPage;

/* Copies `page`, whose size is passed apart so that it can be checked before it has to fit an int.
 * The size is as stored, and `orientation` is Exif's and TIFF's number for how it is stored. */
gboolean gf_reader_add_page (GfReader *reader, const GfPage *page, gint64 width, gint64 height,
                             int orientation, GError **error);

static inline const GfPage *
gf_reader_added_page (const GfReader *reader, int index)
{
  return &((const GfStoredPage *) reader->pages->pdata[index])->page;
}

/* gf_row_load (), with a note if digits are lost. */
void gf_reader_load_row (GfReader *reader, const GfPage *page, const void *stored, void *memory,
                         int width);

/* These set the error, and return FALSE. */
gboolean gf_file_damaged (GError **error, const char *reason);
gboolean gf_file_cut_off (GError **error);
