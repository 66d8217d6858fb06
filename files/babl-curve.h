/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The engine's tone curves and formats in babl, for files and for GIMP's buffers alike. */

#pragma once

#include "engine/core/curve.h"

#include <babl/babl.h>

/* Both formats are RGB in float, of one space. Curves stay for the life of the process, as babl's
 * own conversions do. */
const GfCurve *gf_babl_curve (const Babl *stored, const Babl *wanted, GError **error);

/* A tone curve, as babl's models spell it. */
typedef enum
{
  GF_TRC_LINEAR,
  GF_TRC_SPACE, /* the profile's */
  GF_TRC_SRGB
} GfTrc;

GfTrc gf_babl_trc (const Babl *format);

/* With straight alpha. `space` may be NULL for sRGB's. */
const Babl *gf_babl_format (GfTrc trc, int channels, GfSample sample, const Babl *space);
