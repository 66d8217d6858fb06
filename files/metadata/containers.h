/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Between each container's own pieces and GfMetadata. Readers add to `metadata`, note what is
 * damaged, and fail only past the limit on its size. */

#pragma once

#include "files/metadata/metadata.h"

/* A JPEG's APPn and COM segments, but for its profile, and what follows its end. */
gboolean gf_jpeg_segments_read (GfMetadata *metadata, FILE *file, GError **error);

/* The name of the index of further pictures. */
#define GF_JPEG_INDEX "APP2 MPF"

typedef void (*GfSegmentFunc) (gpointer data, int marker, const GString *segment);

/* Gives out all but the index, in order. `page` is as an encoder gets it. */
void gf_jpeg_segments_write (GfMetadata *carried, const GfPage *page, GfPassage *passage,
                             GfSegmentFunc write, gpointer data);

/* Once the picture is written: appends the trailer, and makes the index, which ends at the offset
 * `index_end`, point there. */
gboolean gf_jpeg_trailer_write (const GfMetadata *carried, FILE *file, gint64 index_end);

/* A PNG's chunks, but for those of its pixels, and what follows its end. */
gboolean gf_png_chunks_read (GfMetadata *metadata, FILE *file, GError **error);

/* Sets `chunk` to the block's chunk type and then its data. */
void gf_png_chunk_format (const GfMetadataBlock *block, GString *chunk);

/* A reduced copy that is more times narrower than its page is a thumbnail. */
#define GF_PYRAMID_STEP 5

/* Checks the first `n_directories` of a TIFF, and borrows the stream for their tags. */
gboolean gf_tiff_tags_survey (GfMetadata *metadata, FILE *stream, guint n_directories,
                              gboolean may_have_trailer, GError **error);
