/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Writing LZW for the commonest layouts. libtiff's own coder would take half of a whole job. */

#pragma once

#include "files/codecs/tiff-file.h"

/* Like TIFFWriteEncodedStrip () or TIFFWriteEncodedTile (), to which it leaves the other cases. */
gboolean gf_tiff_write_chunk (TIFF *tiff, int index, guint8 *bytes, gsize size);
