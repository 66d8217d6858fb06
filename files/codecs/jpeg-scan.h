/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Checking a JPEG's data for a decoder that reports no damage. */

#pragma once

#include <glib.h>

/* Whether the file is one scan of YCbCr, subsampled as cameras do, whose Huffman codes are all
 * valid and make exactly the picture's blocks. Then libjpeg would find no damage either. It takes
 * a quarter of the time that libjpeg needs to skip the rows. */
gboolean gf_jpeg_is_plain_and_sound (GBytes *file);
