/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A layer's sinogram in host memory: a scan with one detector row for each colour. */

#pragma once

#include "engine/filters/tomography/detector/projections.h"
#include "engine/filters/tomography/settings.h"

/* A float image for each colour, with a row for each view whatever the layer's layout. */
typedef struct
{
  int angles, bins, colors;
  GfImage *planes[3];
} GfSinogram;

/* Reads the stored numbers, with integers scaled to 0–1 and without alpha. One step of the task. */
GfSinogram *gf_sinogram_read (const GfSource *source, GfLayout layout, GfTask *task,
                              GError **error);
void gf_sinogram_free (GfSinogram *sinogram);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfSinogram, gf_sinogram_free)

/* The rows of all planes, numbered in one run. */
static inline float *
gf_sinogram_row (const GfSinogram *sinogram, int index)
{
  return gf_image_row (sinogram->planes[index / sinogram->angles], index % sinogram->angles);
}

/* Converts counts to attenuations, with levels in the numbers of the layer's `format`. A white of 0
 * is estimated for each colour. One step of the task. */
gboolean gf_sinogram_take_logarithm (GfSinogram *sinogram, const GfFormat *format, double white,
                                     double black, GfTask *task, GError **error);

/* Up to `width` bins wide. One step of the task. */
gboolean gf_sinogram_remove_stripes (GfSinogram *sinogram, int width, GfTask *task, GError **error);

/* A page for each view, which borrows the sinogram. Free with g_free (). */
GfSource *gf_sinogram_views (const GfSinogram *sinogram);

/* Whether the detector's ends are bright, as they are in raw transmission data. */
gboolean gf_sinogram_looks_like_transmission (const GfSource *sinogram, GfLayout layout);
