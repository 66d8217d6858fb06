/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Decoding and encoding JPEGs on the card, with nvJPEG, so that their pixels never reach the host.
 *
 * Each coder has a stream of its own, and works beside the job that has the card. Nothing here
 * reports why it failed: libjpeg then takes the file, and has the last word. */

#pragma once

#include "engine/core/stack.h"
#include "engine/primitives/plane.h"

typedef struct GfCardJpeg GfCardJpeg;

/* Whether nvJPEG is installed. The card must have started. */
gboolean gf_card_jpeg_is_available (void);

/* A coder for RGB pictures of this size, or NULL if there is no room for another. It is kept for
 * reuse when given back, unless it has failed. The card must have started. */
GfCardJpeg *gf_card_jpeg_take (int width, int height);
void gf_card_jpeg_give_back (GfCardJpeg *coder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfCardJpeg, gf_card_jpeg_give_back)

/* Frees those that are kept. */
void gf_card_jpeg_trim (void);

/* The file must be sound: nvJPEG makes up what a damaged one lacks. Points `source` at the pixels,
 * and `sink` at room for the result. */
gboolean gf_card_jpeg_decode (GfCardJpeg *coder, GBytes *file, GfSource *source, GfSink *sink);

/* The sink's pixels as a whole file, without subsampling. */
GBytes *gf_card_jpeg_encode (GfCardJpeg *coder, int quality);

/* The pixels on the card, if this is such a source or sink; else NULL. */
const GfPlane *gf_card_jpeg_source_plane (const GfSource *source);
const GfPlane *gf_card_jpeg_sink_plane (const GfSink *sink);
