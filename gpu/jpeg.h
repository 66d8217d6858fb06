/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Decoding and encoding JPEGs on the card, with nvJPEG, so that their pixels never reach the host.
 *
 * Each coder has a stream of its own, and works beside the job that has the card. Nothing here
 * reports why it failed: libjpeg then takes the file, and has the last word. */

#pragma once

#include "engine/core/stack.h"
#include "engine/primitives/huffman.h"

/* A decoder or an encoder, with one RGB picture. There are few, so getting one may wait. */
typedef struct GfCardJpeg GfCardJpeg;

/* Whether nvJPEG is installed, and has not failed. The card must have started. */
gboolean gf_card_jpeg_is_available (void);

/* Whether any thread is waiting for a coder. */
gboolean gf_card_jpeg_has_queue (void);

/* Walks every piece. The pointers are the host's. */
gboolean gf_card_jpeg_walk (const GfHuffmanOp *op);

/* The file must be sound, as nvJPEG reports no damage. Points `source`, which has the picture's
 * size, at the pixels. */
GfCardJpeg *gf_card_jpeg_decode (GBytes *file, GfSource *source);

/* Likewise for a picture that libjpeg has decoded, so that it travels while the card filters
 * others. */
GfCardJpeg *gf_card_jpeg_hold (const GfImage *picture, GfSource *source);

/* What the sink is given becomes a whole file, without subsampling. */
GfCardJpeg *gf_card_jpeg_open_sink (int width, int height, GfSink *sink);
GBytes *gf_card_jpeg_encode (GfCardJpeg *coder, int quality);

/* Coders are kept for reuse until they are trimmed. */
void gf_card_jpeg_give_back (GfCardJpeg *coder);
void gf_card_jpeg_trim (void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfCardJpeg, gf_card_jpeg_give_back)

/* The pixels on the card, if this is such a source or sink; else NULL. */
const GfPlane *gf_card_jpeg_source_plane (const GfSource *source);
const GfPlane *gf_card_jpeg_sink_plane (const GfSink *sink);
