/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Lays out a TIFF file. libtiff encodes each page's strips and says how they are stored, but the
 * directories are written here: so they can hold any tag, and can follow one block of all the
 * pixels, as ImageJ expects. Failures set errno, or else the file's complaint. */

#pragma once

#include "files/codecs/tiff-file.h"
#include "files/metadata/directory.h"

typedef struct
{
  GfTiffFile file; /* for the current page */
  FILE *stream;
  gboolean is_big_endian, is_bigtiff;
  GfDirectory *first;  /* is written last, so it may still be changed */
  GByteArray *scratch; /* libtiff's header and directory */

  /* For tiff-output.c alone. Offsets are in the file. */
  guint64 block, block_end; /* what is left of the room that was reserved for pixels */
  guint64 end;              /* of all else that is written */
  GByteArray *pending;      /* directories that will lie there */
  guint64 second, link;     /* the second directory, and the last one's link to the next */
  guint64 *strips;          /* where libtiff is writing: `block`, `end`, or NULL for `scratch` */
  guint64 scratch_position;
} GfTiffOutput;

/* Without a stream, strips stay in `scratch`, at their offsets. */
void gf_tiff_output_init (GfTiffOutput *output, FILE *stream, gboolean is_big_endian,
                          gboolean is_bigtiff);

/* Before the first page: writes bytes at an offset, and reserves the room before them. */
gboolean gf_tiff_output_pin (GfTiffOutput *output, guint64 offset, const GString *bytes);

/* Before the first page's strips: keeps so many bytes free of directories. */
void gf_tiff_output_reserve (GfTiffOutput *output, guint64 size);

/* Opens `file`, for its fields to be set. */
gboolean gf_tiff_output_begin_page (GfTiffOutput *output);

/* They go into the reserved room if they have a `size` in bytes that is not 0 and fits there. */
gboolean gf_tiff_output_begin_strips (GfTiffOutput *output, guint64 size);

/* Closes `file`, and returns its tags or NULL. */
GfDirectory *gf_tiff_output_end_page (GfTiffOutput *output);

/* Takes over a page's tags. Fails for NULL. */
gboolean gf_tiff_output_add_directory (GfTiffOutput *output, GfDirectory *tags);

/* `trailer` may be NULL. */
gboolean gf_tiff_output_finish (GfTiffOutput *output, const GString *trailer);

/* Also for one that is all zeros. */
void gf_tiff_output_clear (GfTiffOutput *output);
