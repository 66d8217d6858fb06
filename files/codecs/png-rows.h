/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A PNG's IDAT chunks, which libpng writes on one thread, and reads at half the speed. */

#pragma once

#include "files/codecs/encoder.h"

/* From the first of them on, for a whole page that is stored as `rows` are. Fails at anything
 * unusual, for libpng to read or to report. */
gboolean gf_png_rows_read (FILE *file, GfImage *rows);

/* Appends them to the writer's file. A `depth` below 8 bits is for gray. Failures set errno. */
gboolean gf_png_rows_write (const GfWriter *writer, const GfImage *pixels, int depth,
                            gboolean is_interlaced);
