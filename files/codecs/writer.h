/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Writes any format that has an encoder, a page at a time. A failure leaves part of a file behind,
 * so write into a workspace and publish from there. Errors do not name the file. */

#pragma once

#include "files/codecs/encoder.h"

/* Fails if the format cannot hold that many pages. */
gboolean gf_writer_check_pages (const GfCodec *codec, int n_pages, GError **error);

/* What `document` points to, and `notes`, which may be NULL, must outlive the writer. */
GfWriter *gf_writer_new (const char *path, const GfEncoding *encoding, const GfDocument *document,
                         GfNotes *notes, GError **error);

/* See gf_disk_reserve (). A failure is left for the first page to report. */
void gf_writer_reserve (GfWriter *writer, gint64 least_size);

/* Appends a page. `pixels` gives the size and the channels, and may have any sample type; `page`
 * gives the rest. What the format cannot hold is converted, with a note. */
gboolean gf_writer_add (GfWriter *writer, const GfPage *page, const GfImage *pixels,
                        GError **error);

/* The file is whole once this succeeds. Fails if pages are missing. */
gboolean gf_writer_finish (GfWriter *writer, GError **error);
void gf_writer_free (GfWriter *writer);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfWriter, gf_writer_free)
