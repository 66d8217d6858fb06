/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Undoes a Gaussian blur G of a picture y, by a few projected iterations with momentum:
 *
 *   x ← clamp (x + step × (H y − H G x), least, most)
 *
 * H is a smaller Gaussian. With H = G this is Landweber's method, which is slow; without H it is
 * Van Cittert's, which amplifies noise.
 *
 * The bounds keep it from ringing. A pixel may pass the brightest of its neighbours only as far as
 * it stands on a ridge of y, and the darkest only as far as it lies in a valley. So thin lines
 * regain their contrast, while an edge, which is neither, gets no halo. */

#pragma once

#include "engine/core/device.h"

enum
{
  GF_DECONVOLVE_SPARES = 5
};

/* How far a pixel's influence reaches. It grows with `sigma`, in pixels, and with `noise`, the
 * standard deviation in 8-bit levels before denoising. */
int gf_deconvolve_margin (double sigma, double noise);

/* Replaces the picture, as the device's current stage. The result is wrong within the margin of any
 * border that is not the image's. The spare planes are no smaller. All are floats in linear light.
 */
void gf_deconvolve (GfDevice *device, const GfPlane *picture, double sigma, double noise,
                    const GfPlane spares[GF_DECONVOLVE_SPARES]);
