/* SPDX-License-Identifier: GPL-3.0-or-later */

/* sRGB's tone curve, by its formula. babl takes 20 ms to start, and picks among approximations by
 * timing them. */

#pragma once

#include "engine/core/curve.h"

typedef enum
{
  GF_SRGB_DECODING,
  GF_SRGB_ENCODING
} GfSrgbDirection;

double gf_srgb_decode (double value);
double gf_srgb_encode (double light);

/* It stays for the life of the process. */
const GfCurve *gf_srgb_curve (GfSrgbDirection direction, GError **error);
