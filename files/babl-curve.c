/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "files/babl-curve.h"

#include "engine/core/image.h"
#include "engine/core/srgb.h"

static void
convert (float *rgb, int n_pixels, gpointer fish)
{
  babl_process (fish, rgb, rgb, n_pixels);
}

static GfTrc
simplest_trc (const Babl *format)
{
  const Babl *srgb = babl_trc ("sRGB"), *red = NULL, *green = NULL, *blue = NULL;

  if (gf_babl_trc (format) != GF_TRC_SPACE)
    return gf_babl_trc (format);
  babl_space_get (babl_format_get_space (format), NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL,
                  &red, &green, &blue);
  return red == srgb && green == srgb && blue == srgb ? GF_TRC_SRGB : GF_TRC_SPACE;
}

const GfCurve *
gf_babl_curve (const Babl *stored, const Babl *wanted, GError **error)
{
  const GfTrc from = simplest_trc (stored), to = simplest_trc (wanted);

  if (from != to && from != GF_TRC_SPACE && to != GF_TRC_SPACE)
    return gf_srgb_curve (from == GF_TRC_SRGB ? GF_SRGB_DECODING : GF_SRGB_ENCODING, error);

  static GMutex lock;
  static GHashTable *curves;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  gpointer fish = (gpointer) babl_fish (stored, wanted);

  if (!curves)
    curves = g_hash_table_new (NULL, NULL);

  GfCurve *curve = g_hash_table_lookup (curves, fish);

  if (!curve && (curve = gf_curve_new (convert, fish)))
    g_hash_table_insert (curves, fish, curve);
  if (!curve)
    gf_set_memory_error (error, sizeof (GfCurveTables));
  return curve;
}

GfTrc
gf_babl_trc (const Babl *format)
{
  const BablModelFlag flags = babl_get_model_flags (format);

  return flags & BABL_MODEL_FLAG_NONLINEAR    ? GF_TRC_SPACE
         : flags & BABL_MODEL_FLAG_PERCEPTUAL ? GF_TRC_SRGB
                                              : GF_TRC_LINEAR;
}

const Babl *
gf_babl_format (GfTrc trc, int channels, GfSample sample, const Babl *space)
{
  static const char *const models[][4] = {
    [GF_TRC_LINEAR] = { "Y", "YA", "RGB", "RGBA" },
    [GF_TRC_SPACE] = { "Y'", "Y'A", "R'G'B'", "R'G'B'A" },
    [GF_TRC_SRGB] = { "Y~", "Y~A", "R~G~B~", "R~G~B~A" },
  };
  static const char *const samples[] = { "u8", "u16", "float" };
  g_autofree char *name = g_strjoin (" ", models[trc][channels - 1], samples[sample], NULL);

  return babl_format_with_space (name, space);
}
