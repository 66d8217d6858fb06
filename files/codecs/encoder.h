/* SPDX-License-Identifier: GPL-3.0-or-later */

/* How a codec writes. writer.c drives it, and first converts each page to what the codec holds. */

#pragma once

#include "files/codecs/codec.h"
#include "files/disk.h"
#include "files/metadata/metadata.h"

#include <stdio.h>

typedef struct
{
  const GfCodec *codec;
  const GfCodec *then; /* what GIMP will make of the file, or NULL */
  gboolean converts;   /* so the input's container only stood in for its format */
  int jpeg_quality;
  gint64 n_bytes;       /* of all the pages' samples; 0 if each page is as large as the first */
  gboolean is_streamed; /* more pages or files follow, so the disk should start on each at once */
  int n_threads;        /* may be 0; the file's bytes do not depend on it */
} GfEncoding;

typedef struct
{
  char *path;
  GfEncoding encoding;
  GfDocument document;
  GfNotes *notes;
  GfMetadata *carried; /* for the page that is being written */
  GfPassage passage;   /* likewise, but the names of what was left out add up */
  int n_written;       /* pages */
  FILE *file;
  gpointer state; /* the encoder's; starts as zeros */
} GfWriter;

typedef struct GfEncoder
{
  /* Appends a page, which comes as it is to be stored. Its orientation is 1 unless the pixels were
   * rotated upright from that one. */
  gboolean (*write) (GfWriter *writer, const GfPage *page, const GfImage *pixels, GError **error);

  /* Optional: frees what the state holds. */
  void (*clear) (GfWriter *writer);

  gsize state_size;
  gboolean takes_any_sample; /* else the pixels come in the page's number */
} GfEncoder;

/* libdeflate's. Files are about 5% larger than at level 6, which takes three times as long. */
#define GF_DEFLATE_LEVEL 4

/* Bytes of samples that are worth encoding apart. */
#define GF_PIECE_SIZE ((gsize) 1 << 20)

/* `bytes` starts empty, and goes from encoding a piece to storing it. */
typedef gboolean (*GfCodingFunc) (int piece, int worker, GString *bytes, gpointer data);

/* Encodes pieces of a page side by side. Each worker stores its piece once those before it are
 * stored, and the disk starts on them meanwhile. A failure keeps its errno. */
gboolean gf_encode_pieces (const GfWriter *writer, int n_threads, int n_pieces, GfCodingFunc encode,
                           GfCodingFunc store, gpointer data);
