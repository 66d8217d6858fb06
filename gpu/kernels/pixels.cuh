/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reading and writing pixels in their stored format. */

#pragma once

#include <dialect.cuh>
#include <float.h>
#include <type_traits>

#include "engine/primitives/pixel-math.h"
#include "gpu/kernels/arguments.h"

#define GF_DEVICE static __device__ __forceinline__

/* A pixel as it is stored. Loading it apart from decoding lets several loads be under way. */
template <typename Sample> struct alignas (4 * sizeof (Sample)) Stored
{
  Sample samples[4];
};

template <typename Sample> constexpr bool is_float = sizeof (Sample) == sizeof (float);
template <typename Sample> constexpr GfSample sample_type = GfSample (sizeof (Sample) / 2);
template <typename Sample> constexpr float full_scale = sizeof (Sample) == 1 ? 255.0f : 65535.0f;

/* gf_edge_index () out of line: its divisions, inlined into every load, would be most of a
 * kernel. */
GF_OUT_OF_LINE int
border_index (int position, int size, GfEdge edge)
{
  return gf_edge_index (position, size, edge);
}

template <typename Sample>
GF_DEVICE Sample *
pixel_address (const GfPlane &plane, int x, int y)
{
  return reinterpret_cast<Sample *> (plane.pixels + (size_t) (unsigned) y * (unsigned) plane.stride)
         + (unsigned) (x * plane.channels);
}

/* Alpha, where there is one, ends up in the last place. */
template <typename Sample>
GF_DEVICE Stored<Sample>
fetch (const GfPlane &plane, int x, int y)
{
  const Sample *address = pixel_address<Sample> (plane, x, y);
  Stored<Sample> stored = {};

  if (plane.channels == 4)
    return *reinterpret_cast<const Stored<Sample> *> (address);
  stored.samples[0] = address[0];
  if (plane.channels == 2)
    stored.samples[3] = address[1];
  if (plane.channels == 3)
    {
      stored.samples[1] = address[1];
      stored.samples[2] = address[2];
    }
  return stored;
}

template <typename Sample>
GF_DEVICE void
put (const GfPlane &plane, int x, int y, Stored<Sample> stored)
{
  Sample *address = pixel_address<Sample> (plane, x, y);

  if (plane.channels == 4)
    {
      *reinterpret_cast<Stored<Sample> *> (address) = stored;
      return;
    }
  address[0] = stored.samples[0];
  if (plane.channels == 2)
    address[1] = stored.samples[3];
  if (plane.channels == 3)
    {
      address[1] = stored.samples[1];
      address[2] = stored.samples[2];
    }
}

template <typename Sample>
GF_DEVICE float
to_float (Sample sample)
{
  return is_float<Sample> ? gf_finite_or_zero (sample) : sample * (1.0f / full_scale<Sample>);
}

template <typename Sample>
GF_DEVICE Sample
from_float (float value)
{
  if (is_float<Sample>)
    return fminf (fmaxf (value, -FLT_MAX), FLT_MAX);
  /* Adding 2^23 rounds to a whole number in the low bits, faster than a conversion does. */
  return (Sample) __float_as_uint (fmaf (__saturatef (value), full_scale<Sample>, 0x1p23f));
}

template <typename Sample>
GF_DEVICE GfPixel
decode (const GfPlane &plane, Stored<Sample> stored)
{
  GfPixel pixel;

  for (int c = 0; c < 3; c++)
    pixel.color[c] = to_float (stored.samples[c]);
  pixel.alpha = gf_has_alpha (plane.channels) ? to_float (stored.samples[3]) : 1.0f;
  if (plane.curves)
    for (int c = 0; c < 3; c++)
      {
        const GfCurveTables &curve = plane.curves[c * plane.curve_step];

        pixel.color[c] = sizeof (Sample) == 1 ? curve.decode_u8[(int) stored.samples[c]]
                                              : gf_curve_lookup (curve.decode, pixel.color[c]);
      }
  return pixel;
}

template <typename Sample>
GF_DEVICE GfPixel
load (const GfPlane &plane, int x, int y)
{
  return decode (plane, fetch<Sample> (plane, x, y));
}

template <typename Sample>
GF_DEVICE void
store (const GfPlane &plane, int x, int y, GfPixel pixel)
{
  Stored<Sample> stored;

  if (plane.curves)
    for (int c = 0; c < 3; c++)
      pixel.color[c] = gf_curve_lookup (plane.curves[c * plane.curve_step].encode, pixel.color[c]);
  if (!is_float<Sample> && plane.dithered)
    {
      const float noise =
          gf_dither_noise (sample_type<Sample>, plane.dither_phase + GF_DITHER_PHASE (x, y));

      for (float &color : pixel.color)
        color += noise;
      pixel.alpha += noise;
    }
  for (int c = 0; c < 3; c++)
    stored.samples[c] = from_float<Sample> (pixel.color[c]);
  stored.samples[3] = from_float<Sample> (pixel.alpha);
  put (plane, x, y, stored);
}

/* For kernels that spend too little of their time here to be worth a copy for each type. */
GF_DEVICE GfPixel
load_any (const GfPlane &plane, int x, int y)
{
  if (plane.sample == GF_SAMPLE_U8)
    return load<uint8_t> (plane, x, y);
  return plane.sample == GF_SAMPLE_U16 ? load<uint16_t> (plane, x, y) : load<float> (plane, x, y);
}

GF_DEVICE void
store_any (const GfPlane &plane, int x, int y, GfPixel pixel)
{
  if (plane.sample == GF_SAMPLE_U8)
    store<uint8_t> (plane, x, y, pixel);
  else if (plane.sample == GF_SAMPLE_U16)
    store<uint16_t> (plane, x, y, pixel);
  else
    store<float> (plane, x, y, pixel);
}

/* Indexing by a variable would move the pixel out of registers. */
GF_DEVICE float
pick_color (const GfPixel &pixel, int c)
{
  return c == 0 ? pixel.color[0] : c == 1 ? pixel.color[1] : pixel.color[2];
}

/* Keeps the difference of two values finite. */
GF_DEVICE float
limit_for_differences (float value)
{
  return fminf (fmaxf (value, -1e37f), 1e37f);
}

/* A copy that lets the compiler drop the code for other channel counts, and so start several loads
 * together. */
template <int CHANNELS>
GF_DEVICE GfPlane
with_channels (GfPlane plane)
{
  plane.channels = CHANNELS;
  return plane;
}

/* Calls `function` with the count as a constant. */
template <typename Function>
GF_DEVICE void
for_channel_count (int channels, Function function)
{
  if (channels == 4)
    function (std::integral_constant<int, 4> ());
  else if (channels == 3)
    function (std::integral_constant<int, 3> ());
  else if (channels == 2)
    function (std::integral_constant<int, 2> ());
  else
    function (std::integral_constant<int, 1> ());
}

/* As with_channels (), for the tone curves. */
GF_DEVICE GfPlane
without_curves (GfPlane plane)
{
  plane.curves = nullptr;
  return plane;
}

GF_DEVICE GfPlane
without_dither (GfPlane plane)
{
  plane.dithered = false;
  return plane;
}

/* Calls one copy of `function` for a plane with curves and another for one without. A test at each
 * pixel would compile to predicated instructions, which take issue slots even when they do
 * nothing. */
template <typename Function>
GF_DEVICE void
for_curves (const GfPlane &plane, Function function)
{
  if (plane.curves)
    function (plane);
  else
    function (without_curves (plane));
}

GF_DEVICE GfPixel
premultiply (GfPixel pixel)
{
  for (float &color : pixel.color)
    color *= pixel.alpha;
  return pixel;
}

/* Unpremultiplies, mixes and stores a blurred pixel. The original is read only where it matters. */
template <typename Sample>
GF_DEVICE void
store_blurred (const GfOutput &output, int x, int y, GfPixel blurred)
{
  if (!gf_has_alpha (output.target.channels))
    blurred.alpha = 1.0f;
  if (output.amount != 1.0f || !gf_is_nearly_one (blurred.alpha))
    {
      if (output.amount == 1.0f && blurred.alpha >= GF_LEAST_ALPHA)
        {
          const float inverse = __fdividef (1.0f, blurred.alpha);

          for (float &color : blurred.color)
            color *= inverse;
        }
      else
        blurred = gf_gaussian_mix (blurred, load<Sample> (output.original, x, y), output.amount);
    }
  store<Sample> (output.target, x, y, blurred);
}

/* The floor of a number from 0 to 2²⁴: scaled to a denormal and rounded down, its bits are that. */
GF_DEVICE unsigned
whole_part (float value)
{
  return __float_as_uint (__fmul_rd (value, 0x1p-149f));
}

template <typename Op> struct PerPixel : GfPixelGrid
{
  Op op;
};

template <int ROWS, typename Op, void BODY (const Op &op, int x, int y)>
GF_DEVICE void
per_pixel (const PerPixel<Op> &grid, int block_x, int block_y)
{
  const int x = block_x * (GF_PER_PIXEL_THREADS / ROWS) + (int) threadIdx.x;
  const int y = ROWS == 1 ? block_y : block_y * ROWS + (int) threadIdx.y;

  if (x < grid.width && y < grid.height)
    BODY (grid.op, x, y);
}

/* Launched by gpu/per-pixel.c, in blocks of so many rows. */
#define GF_PIXEL_KERNEL_OF(rows, min_blocks, name, Op, body)                                       \
  GF_KERNEL (name, PerPixel<Op>, GF_PER_PIXEL_THREADS, min_blocks, (per_pixel<rows, Op, body>) )
#define GF_PIXEL_KERNEL(name, Op, body) GF_PIXEL_KERNEL_OF (1, 1, name, Op, body)
