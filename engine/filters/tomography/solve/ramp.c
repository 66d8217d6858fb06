/* SPDX-License-Identifier: GPL-3.0-or-later */

/* FBP's filters, as kernels over bins.
 *
 * With f in cycles per bin, fc = cutoff / 2 and u = |f| / fc, the response is |f| W (u) up to u = 1
 * and 0 beyond, where W is
 *
 *   ramp         1
 *   shepp-logan  sin (πu/2) / (πu/2)
 *   cosine       cos (πu/2)
 *   hamming      0.54 + 0.46 cos (πu)
 *   hann         0.5 + 0.5 cos (πu)
 *
 * The kernel is the exact inverse Fourier integral of that, taken at whole bins. The full ramp's is
 * 1/4 at 0 and -1/(πn)² at odd n. Sampling the response instead would shift the brightness. */

#include "engine/filters/tomography/solve/slab.h"

#include <math.h>

static double
sinc (double x)
{
  return x == 0.0 ? 1.0 : sin (G_PI * x) / (G_PI * x);
}

/* Kernels from here on are for fc = 1. This is twice the integral of u cos (2πux) from 0 to 1. */
static double
plain_ramp (double x)
{
  return 2.0 * sinc (2.0 * x) - sinc (x) * sinc (x);
}

/* A cosine in the response is a pair of shifts in the kernel. */
static double
shifted_ramps (double x, double shift)
{
  return (plain_ramp (x - shift) + plain_ramp (x + shift)) / 2.0;
}

/* The integral of sin (2πux) from 0 to 1, over π. */
static double
sine_integral (double x)
{
  return x * sinc (x) * sinc (x);
}

static double
windowed_ramp (GfWindow window, double x)
{
  switch (window)
    {
    case GF_WINDOW_SHEPP_LOGAN:
      return 2.0 * (sine_integral (0.25 + x) + sine_integral (0.25 - x));
    case GF_WINDOW_COSINE:
      return shifted_ramps (x, 0.25);
    case GF_WINDOW_HAMMING:
      return 0.54 * plain_ramp (x) + 0.46 * shifted_ramps (x, 0.5);
    case GF_WINDOW_HANN:
      return 0.5 * plain_ramp (x) + 0.5 * shifted_ramps (x, 0.5);
    case GF_WINDOW_RAMP:
      break;
    }
  return plain_ramp (x);
}

void
gf_ramp_build (GfWindow window, double cutoff, int bins, float *kernel, float *edge_weights)
{
  const double fc = cutoff / 2.0;
  const int copies = (bins + 1) / 2;
  g_autofree double *tail = g_new0 (double, bins + copies + 1); /* the taps from here outwards */

  for (int n = bins + copies - 1; n >= 0; n--)
    {
      const double tap = fc * fc * windowed_ramp (window, fc * n);

      tail[n] = tap + tail[n + 1];
      if (n < bins)
        {
          kernel[n] = (float) tap;
          edge_weights[n] = (float) (tail[n + 1] - tail[n + 1 + copies]);
        }
    }
}
