/* SPDX-License-Identifier: GPL-3.0-or-later */

/* For a JPEG that something other than libjpeg is to decode. */

#pragma once

#include "files/codecs/reader.h"

/* Whether it is one scan of YCbCr, subsampled as cameras do. */
gboolean gf_jpeg_is_plain (const GfReader *reader);

/* Whether reading it would find no damage. It takes a third of that time. */
gboolean gf_jpeg_is_sound (GfReader *reader);
