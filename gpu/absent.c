/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The GPU back end of a build that has no kernels. */

#include <glib/gi18n-lib.h>

#include "engine/core/backend.h"
#include "gpu/jpeg.h"

void
gf_gpu_start (void)
{
}

gboolean
gf_gpu_has_started (void)
{
  return TRUE;
}

const char *
gf_gpu_name (GError **error)
{
  g_set_error_literal (error, GF_ERROR, GF_ERROR_GPU, _ ("this copy was built without CUDA"));
  return NULL;
}

const char *
gf_gpu_details (void)
{
  return "";
}

gboolean
gf_gpu_is_compiling (void)
{
  return FALSE;
}

GfDevice *
gf_gpu_open (gboolean *present, GError **error)
{
  *present = gf_gpu_name (error) != NULL;
  return NULL;
}

void
gf_gpu_limit_shared_memory (G_GNUC_UNUSED int bytes)
{
}

void
gf_gpu_limit_multiprocessors (G_GNUC_UNUSED int count)
{
}

gboolean
gf_card_jpeg_is_available (void)
{
  return FALSE;
}

gboolean
gf_card_jpeg_has_queue (void)
{
  return FALSE;
}

GfCardJpeg *
gf_card_jpeg_open_sink (G_GNUC_UNUSED int width, G_GNUC_UNUSED int height,
                        G_GNUC_UNUSED GfSink *sink)
{
  return NULL;
}

void
gf_card_jpeg_give_back (G_GNUC_UNUSED GfCardJpeg *coder)
{
}

void
gf_card_jpeg_trim (void)
{
}

gboolean
gf_card_jpeg_walk (G_GNUC_UNUSED const GfHuffmanOp *op)
{
  return FALSE;
}

GfCardJpeg *
gf_card_jpeg_decode (G_GNUC_UNUSED GBytes *file, G_GNUC_UNUSED GfSource *source)
{
  return NULL;
}

GfCardJpeg *
gf_card_jpeg_hold (G_GNUC_UNUSED const GfImage *picture, G_GNUC_UNUSED GfSource *source)
{
  return NULL;
}

GBytes *
gf_card_jpeg_encode (G_GNUC_UNUSED GfCardJpeg *coder, G_GNUC_UNUSED int quality)
{
  return NULL;
}

const GfPlane *
gf_card_jpeg_source_plane (G_GNUC_UNUSED const GfSource *source)
{
  return NULL;
}

const GfPlane *
gf_card_jpeg_sink_plane (G_GNUC_UNUSED const GfSink *sink)
{
  return NULL;
}
