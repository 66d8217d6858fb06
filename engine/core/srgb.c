/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/core/srgb.h"

#include <float.h>
#include <math.h>

#include "engine/core/image.h"

double
gf_srgb_decode (double value)
{
  return value <= 0.04045 ? value / 12.92 : pow ((value + 0.055) / 1.055, 2.4);
}

double
gf_srgb_encode (double light)
{
  return light <= 0.0031308 ? light * 12.92 : 1.055 * pow (light, 1 / 2.4) - 0.055;
}

/* A curve's samples are grey. */
static void
sample (float *rgb, int n_pixels, gpointer direction)
{
  double (*convert) (double) =
      *(GfSrgbDirection *) direction == GF_SRGB_DECODING ? gf_srgb_decode : gf_srgb_encode;

  for (int i = 0; i < n_pixels; i++, rgb += 3)
    rgb[0] = rgb[1] = rgb[2] = (float) fmin (convert (rgb[0]), FLT_MAX);
}

const GfCurve *
gf_srgb_curve (GfSrgbDirection direction, GError **error)
{
  static GMutex lock;
  static const GfCurve *curves[2];
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  if (!curves[direction] && !(curves[direction] = gf_curve_new (sample, &direction)))
    gf_set_memory_error (error, sizeof (GfCurveTables));
  return curves[direction];
}
