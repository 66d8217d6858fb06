/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What previews do to pixels apart from filtering them. Everything here suits any thread. */

#pragma once

#include <babl/babl.h>

#include "engine/core/image.h"

/* A format of the same layout that babl takes for linear, and so converts as plain numbers. */
const Babl *gf_plain_format (const GfFormat *format);

/* Float without alpha, with the colours, tone curve and profile of `format`: a transform's. */
const Babl *gf_float_format (const Babl *format);

/* Averages blocks of pixels, in linear light and weighted by alpha, into an image of the same
 * format. Blocks at the right and bottom may be partial. With NULL for `format`, the stored numbers
 * are averaged. */
GfImage *gf_reduce (const GfImage *image, const Babl *format, int factor_x, int factor_y,
                    GError **error);

/* Mixes the same pixels of `source` back into `result`, as GIMP does when it merges a result under
 * a selection, which may be NULL, or an alpha lock. */
void gf_merge (GfImage *result, const GfImage *source, const GfImage *selection,
               gboolean alpha_locked, const Babl *format);

/* The stored numbers as floats without alpha, reduced to at most `side` pixels each way. */
GfImage *gf_thumbnail (const GfImage *image, int side, GError **error);
