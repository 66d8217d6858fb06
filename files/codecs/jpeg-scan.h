/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Checking a JPEG's data for a decoder that reports no damage. */

#pragma once

#include <glib.h>

#include "engine/primitives/huffman.h"

/* Does gf_huffman_walk_piece () to every piece, or fails. */
typedef gboolean (*GfHuffmanWalker) (const GfHuffmanOp *op);

/* Whether the file is one scan of YCbCr, subsampled as cameras do, whose Huffman codes are all
 * valid and make exactly the picture's blocks. Then libjpeg would find no damage either. */
gboolean gf_jpeg_is_plain_and_sound (GBytes *file, GfHuffmanWalker walker);
