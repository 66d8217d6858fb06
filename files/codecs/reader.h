/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads any format that has a decoder, a page at a time and with its numbers as stored.
 * Pages come upright, and thumbnails are not pages. One thread may use a reader at a time, and any
 * number of readers may be at work at once. Errors do not name the file. */

#pragma once

#include "files/codecs/codec.h"

typedef struct GfReader GfReader;

/* Whether the file begins as one of these formats does. Its name does not matter. */
gboolean gf_reader_recognizes (const char *path);

/* Reads only the headers, and keeps the file open. `notes` may be NULL, and else must outlive the
 * reader. */
GfReader *gf_reader_open (const char *path, GfNotes *notes, GError **error);
void gf_reader_free (GfReader *reader);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfReader, gf_reader_free)

/* Lets it decode a whole page on so many threads, where the format allows. */
void gf_reader_set_threads (GfReader *reader, int n_threads);

/* By the file's contents, of which a copy would be whole. */
gboolean gf_reader_has_format (const GfReader *reader, const GfCodec *codec);

/* Both last as long as the reader. */
const GfDocument *gf_reader_document (const GfReader *reader);
const GfPage *gf_reader_page (const GfReader *reader, int index);

/* Decodes a whole page, in the format of gf_page_format (). */
GfImage *gf_reader_read (GfReader *reader, int index, GError **error);

/* A page that is decoded as it is asked for, so that a stack of any size can be given to the
 * engine. Whole rows of a TIFF or FITS come straight from the file; for other requests the reader
 * keeps the last page, unless all of it is asked for. */
GfSource gf_reader_source (GfReader *reader, int index);
