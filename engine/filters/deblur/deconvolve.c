/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/filters/deblur/deconvolve.h"

/* These were chosen by the PSNR that tests/bench/defaults_deblur.py prints. */
#define ITERATIONS 6
#define STEP       1.3f
#define MOMENTUM   0.6f

/* H's sigma has two parts, which add in quadrature: a fraction of the blur's, and pixels for each
 * level of noise, up to a limit. */
#define PREFILTER_PER_SIGMA  0.45
#define PREFILTER_PER_LEVEL  0.12
#define MOST_NOISE_PREFILTER 1.5

/* The radius of the bounds' window, in sigmas. */
#define WINDOW_SIGMAS 1.5

/* A bound lies beyond the window's extreme by this multiple of the ridge's height or the valley's
 * depth. But no valley sinks below this fraction of its light, since errors near black show most.
 */
#define RELIEF_GAIN 2.0f
#define LEAST_LIGHT 0.5f

/* Where the kernels are cut off. The margin is several of their radii, so they are kept short. */
#define KERNEL_SIGMAS 3.2

typedef struct
{
  double prefilter; /* H's sigma */
  int radius;       /* of the kernels */
  int window;       /* the radius of the bounds' window */
} Sizes;

static Sizes
choose_sizes (double sigma, double noise)
{
  const double prefilter =
      hypot (PREFILTER_PER_SIGMA * sigma, MIN (PREFILTER_PER_LEVEL * noise, MOST_NOISE_PREFILTER));

  return (Sizes){ prefilter, (int) ceil (KERNEL_SIGMAS * hypot (sigma, prefilter)),
                  (int) ceil (WINDOW_SIGMAS * sigma) };
}

int
gf_deconvolve_margin (double sigma, double noise)
{
  const Sizes sizes = choose_sizes (sigma, noise);

  return (ITERATIONS - 1) * sizes.radius + MAX (sizes.radius, 2 * sizes.window);
}

static double
gaussian (int distance, double sigma)
{
  return distance == 0 ? 1 : exp (-0.5 * pow (distance / sigma, 2));
}

/* One Gaussian after another. Their taps are convolved, since the variances of narrow sampled
 * Gaussians do not add. */
static GfGaussianOp
make_blur (double first, double second, int radius)
{
  GfGaussianOp op = { .edge = GF_EDGE_MIRROR, .radius = { radius, radius }, .output.amount = 1 };
  double taps[GF_MAX_GAUSSIAN_RADIUS + 1] = { 0 }, sum = 0;

  for (int i = 0; i <= radius; i++)
    {
      for (int j = -radius; j <= radius; j++)
        taps[i] += gaussian (j, first) * (second > 0 ? gaussian (i - j, second) : i == j);
      sum += i == 0 ? taps[i] : 2 * taps[i];
    }
  for (int i = 0; i <= radius; i++)
    op.taps[0][i] = op.taps[1][i] = (float) (taps[i] / sum);
  return op;
}

static void
blur (GfDevice *device, GfGaussianOp op, GfPlane input, GfPlane target)
{
  op.input = op.output.original = input;
  op.output.target = target;
  GF_DEVICE_CALL (device, gaussian, &op);
}

/* Over a square. */
static void
dilate (GfDevice *device, GfPlane input, int radius, bool erodes, GfPlane target, GfPlane spare)
{
  GF_DEVICE_CALL (device, dilate, &(GfDilateOp){ input, radius, false, erodes, spare });
  GF_DEVICE_CALL (device, dilate, &(GfDilateOp){ spare, radius, true, erodes, target });
}

/* A ridge's height is y above its morphological opening, and a
 * valley's depth y below its closing. */
static void
find_bounds (GfDevice *device, GfPlane y, int radius, GfPlane least, GfPlane most,
             const GfPlane spares[3])
{
  const GfPlane opening = spares[1], closing = spares[2];

  dilate (device, y, radius, true, least, spares[0]);
  dilate (device, y, radius, false, most, spares[0]);
  dilate (device, least, radius, false, opening, spares[0]);
  dilate (device, most, radius, true, closing, spares[0]);
  GF_DEVICE_CALL (device, pointwise,
                  &(GfPointwiseOp){ .a = { y, RELIEF_GAIN },
                                    .b = { opening, -RELIEF_GAIN },
                                    .c = { most, 1 },
                                    .target = most });
  GF_DEVICE_CALL (device, pointwise,
                  &(GfPointwiseOp){ .a = { y, RELIEF_GAIN },
                                    .b = { closing, -RELIEF_GAIN },
                                    .c = { least, 1 },
                                    .target = least,
                                    .clamps = true,
                                    .least = { least, LEAST_LIGHT },
                                    .most = { least, 1 } });
}

void
gf_deconvolve (GfDevice *device, const GfPlane *picture, double sigma, double noise,
               const GfPlane spares[GF_DECONVOLVE_SPARES])
{
  const double start = device->stage_start, share = (device->stage_end - start) / ITERATIONS;
  const Sizes sizes = choose_sizes (sigma, noise);
  GfPlane planes[GF_DECONVOLVE_SPARES];

  for (int i = 0; i < GF_DECONVOLVE_SPARES; i++)
    planes[i] = gf_plane_reshape (&spares[i], picture->width, picture->height);

  const GfPlane least = planes[0], most = planes[1], goal = planes[2], blurred = planes[3];
  /* The latest estimate, and where momentum carries it. They swap planes in each iteration. */
  GfPlane x = *picture, ahead = *picture;

  gf_device_stage (device, start, start);
  find_bounds (device, *picture, sizes.window, least, most, planes + 2);
  blur (device, make_blur (sizes.prefilter, 0, sizes.radius), *picture, goal);
  for (int i = 1; i <= ITERATIONS && gf_device_stage (device, start + i * share, start + i * share);
       i++)
    {
      const GfPlane next = i == ITERATIONS ? *picture : i == 1 ? planes[4] : ahead;

      blur (device, make_blur (sizes.prefilter, sigma, sizes.radius), ahead, blurred);
      GF_DEVICE_CALL (device, pointwise,
                      &(GfPointwiseOp){ .a = { ahead, 1 },
                                        .b = { blurred, -STEP },
                                        .c = { goal, STEP },
                                        .target = next,
                                        .clamps = true,
                                        .least = { least, 1 },
                                        .most = { most, 1 } });
      if (i < ITERATIONS)
        GF_DEVICE_CALL (
            device, pointwise,
            &(GfPointwiseOp){ .a = { next, 1 + MOMENTUM }, .b = { x, -MOMENTUM }, .target = x });
      ahead = x;
      x = next;
    }
}
