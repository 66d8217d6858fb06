/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The text that begins an NRRD file, or is all of an .nhdr file. Each line that stays true becomes
 * a block of metadata. */

#pragma once

#include "files/codecs/decoder.h"
#include "files/codecs/encoder.h"

/* Where the numbers are, and how they are stored. */
typedef struct
{
  char *path; /* of a detached header's data, to be freed */
  gint64 line_skip, byte_skip;
  gboolean is_gzipped, is_swapped;
} GfNrrdLayout;

/* Adds the reader's pages, and leaves its file after the header. */
gboolean gf_nrrd_header_read (GfReader *reader, GfNrrdLayout *layout, GError **error);

/* For numbers in this machine's byte order, which are gzipped if the input's were. */
char *gf_nrrd_header_format (const GfWriter *writer, const GfPage *page, gboolean *is_gzipped);
