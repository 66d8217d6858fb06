/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Runs of samples, between the numbers of a file, in the machine's byte order, and the engine's. */

#pragma once

#include "files/page.h"

/* The number that a sample type is, with no conversion. */
GfNumber gf_number_of_sample (GfSample sample);

/* A row of a page's pixels, less any mask, with its holes and its order of bands. Loading returns
 * FALSE if a float could not hold some number exactly. Storing rounds to the nearest, keeps every
 * value but a hole off the no-data value, and returns FALSE if a signed value was clipped. */
gboolean gf_row_load (const GfPage *page, const void *stored, void *memory, int width);
gboolean gf_row_store (const GfPage *page, GfSample sample, const void *memory, void *stored,
                       int width);

/* The inverse of gf_number_at (). */
void gf_sample_set (GfSample sample, void *memory, gsize index, float value);

/* Between images of one size and sample type. */
void gf_image_copy_channels (const GfImage *from, int first, int count, GfImage *to, int to_first);

/* A copy of some of the channels. */
GfImage *gf_image_select (const GfImage *image, int first, int count, GError **error);

/* A copy of the source in other samples, without its curves. */
GfImage *gf_image_convert (const GfImage *image, GfSample sample, GError **error);
