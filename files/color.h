/* SPDX-License-Identifier: GPL-3.0-or-later */

/* ICC profiles: their tone curves, and CMYK. */

#pragma once

#include "files/page.h"

#include <babl/babl.h>

/* gf_page_format (), with the curves that lead to each light. */
gboolean gf_page_format_with_curves (const GfPage *page, GfFormat *format, GfNotes *notes,
                                     GError **error);

/* The same format, as babl names it, for display. After a few profiles the rest count as sRGB. */
const Babl *gf_page_babl_format (const GfPage *page);

/* A copy of a profile for pixels with so many channels, or NULL with a note if it is none. */
GBytes *gf_profile_new_checked (const void *data, gsize size, int channels, GfNotes *notes);

/* `chromaticities` are x and y of white, red, green and blue, or NULL for sRGB's. Returns NULL if
 * they make no profile. */
GBytes *gf_profile_new_from_gamma (double gamma, const double *chromaticities, int channels);

/* ICC's "cicp", which Little CMS names only from 2.14 on. */
#define GF_CICP_TAG ((cmsTagSignature) 0x63696370)

/* Light from 0 to 1, which is 10,000 cd/m² for PQ and the scene's peak for HLG; or -1 if this
 * transfer function of ITU-T H.273 is unknown. */
double gf_cicp_decode (int transfer, double value);

/* `codes` are H.273's primaries, transfer function, matrix, and whether the range is full. Returns
 * NULL for a space that is unknown. */
GBytes *gf_profile_new_from_cicp (const guint8 *codes, int channels);

/* From linear light to sRGB's curve, in place. */
void gf_image_encode_srgb (GfImage *floats);

/* For a profile of linear light, one with the same primaries and sRGB's curve. Otherwise NULL. */
GBytes *gf_profile_new_with_curve (GBytes *profile);

typedef struct GfInks GfInks;

/* From CMYK of 8 or 16 bits, where 0 is no ink, to sRGB. `profile` may be NULL. Adds a note. */
GfInks *gf_inks_new (const void *profile, gsize size, GfSample sample, gboolean has_alpha,
                     GfNotes *notes);
void gf_inks_convert (const GfInks *inks, const void *cmyk, void *rgb, int n_pixels);
void gf_inks_free (GfInks *inks);
