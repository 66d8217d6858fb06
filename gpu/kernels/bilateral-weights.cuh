/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Ways to weight a neighbour, for the one tap loop in bilateral.cu. In each, pack () makes a
 * pixel's form in shared memory, center () what a thread keeps of an output pixel, and tap () what
 * it uses of a neighbour `dx` columns away. add () adds a tap to one output's sums, and change ()
 * makes the filtered colour minus the original from them. */

#pragma once

#include "gpu/kernels/bilateral-arguments.h"
#include "gpu/kernels/pixels.cuh"

GF_DEVICE float
log2_weight (float alpha)
{
  return __log2f (fmaxf (alpha, 0.0f));
}

GF_DEVICE float
spatial_weight (const GfBilateralArguments &arguments, int distance)
{
  return arguments.spatial[GF_BILATERAL_MIDDLE + distance];
}

/* Register bandwidth is the limit here. Alternate outputs run in reverse order, so that each FMA
 * shares an operand with the last, which the operand reuse cache supplies. */
GF_DEVICE void
add_weighted (float range_weight, const float (&weighted)[4], float (&sums)[4], int output)
{
  for (int step = 0; step < 4; step++)
    {
      const int k = output % 2 ? 3 - step : step;

      sums[k] = fmaf (range_weight, weighted[k], sums[k]);
    }
}

/* The weighted mean minus the centre, or 0 if the weights sum to 0. */
GF_DEVICE float
weighted_change (float sum, float weights, float center)
{
  const float change = fmaf (sum, fast_reciprocal (weights), -center);

  return weights >= FLT_MIN ? change : 0.0f;
}

/* For any format. Colours are scaled so that a squared difference is the weight's negative
 * exponent. Summing differences from the centre keeps fine detail on top of large values. */
template <int N_COLORS, bool PER_CHANNEL> struct DirectWeights
{
  static constexpr int COLORS = N_COLORS, SUMS = PER_CHANNEL ? 2 * COLORS : COLORS + 1;
  static constexpr int TABLE_BYTES = 0;
  static constexpr bool OPAQUE_8_BIT = false;

  struct alignas (4 * (COLORS + 1)) Tap
  {
    float color[COLORS];
    float exponent;
  };
  using Packed = Tap;

  GF_DEVICE void
  prepare (const GfBilateralOp &)
  {
  }

  template <typename Sample>
  GF_DEVICE Tap
  pack (const GfBilateralArguments &arguments, Stored<Sample> stored, bool inside)
  {
    const GfBilateralOp &op = arguments.op;
    const GfPixel pixel = decode (op.input, stored);
    Tap tap;

    for (int c = 0; c < COLORS; c++)
      tap.color[c] = limit_for_differences (pixel.color[c] * op.range_scale);
    tap.exponent = log2_weight (inside ? pixel.alpha : 0.0f);
    return tap;
  }

  GF_DEVICE Tap
  tap (const GfBilateralArguments &arguments, Packed packed, int dx)
  {
    const float distance = dx * arguments.op.spatial_scale;

    packed.exponent += -distance * distance;
    return packed;
  }

  GF_DEVICE Tap
  center (Tap tap)
  {
    return tap;
  }

  GF_DEVICE void
  add (const Tap &tap, const Tap &center, float (&sums)[SUMS], int)
  {
    constexpr int GROUP = PER_CHANNEL ? 1 : COLORS;

    for (int first = 0; first < COLORS; first += GROUP)
      {
        float exponent = tap.exponent, differences[COLORS];

        for (int c = first; c < first + GROUP; c++)
          {
            differences[c] = tap.color[c] - center.color[c];
            exponent = fmaf (-differences[c], differences[c], exponent);
          }

        const float weight = fast_exp2 (exponent);

        for (int c = first; c < first + GROUP; c++)
          sums[c] = fmaf (weight, differences[c], sums[c]);
        sums[COLORS + first] += weight;
      }
  }

  GF_DEVICE float
  change (const GfBilateralOp &op, const Tap &, const float (&sums)[SUMS], int c)
  {
    return weighted_change (sums[c], sums[COLORS + (PER_CHANNEL ? c : 0)], 0.0f)
           * fast_reciprocal (op.range_scale);
  }
};

/* For colours within 0 to 1 and a wide range sigma: 8 instructions a tap in place of 11. For tap v
 * and centre c, -|v - c|² = 2 v·c - |v|² - |c|². The second term goes into the tap's own weight,
 * and the third cancels when the sums are normalised. */
struct DotProductWeights
{
  static constexpr int COLORS = 3, SUMS = 4, TABLE_BYTES = 0;
  static constexpr bool OPAQUE_8_BIT = false;

  struct alignas (16) Packed
  {
    float color[3], weight;
  };
  struct Tap
  {
    float color[3], weighted[SUMS];
  };

  GF_DEVICE void
  prepare (const GfBilateralOp &)
  {
  }

  template <typename Sample>
  GF_DEVICE Packed
  pack (const GfBilateralArguments &arguments, Stored<Sample> stored, bool inside)
  {
    const GfBilateralOp &op = arguments.op;
    const GfPixel pixel = decode (op.input, stored);
    Packed packed;
    float exponent = 0.0f;

    for (int c = 0; c < 3; c++)
      {
        packed.color[c] = (pixel.color[c] - 0.5f) * op.range_scale;
        exponent = fmaf (-packed.color[c], packed.color[c], exponent);
      }
    packed.weight = inside ? pixel.alpha * fast_exp2 (exponent) : 0.0f;
    return packed;
  }

  GF_DEVICE Tap
  tap (const GfBilateralArguments &arguments, Packed packed, int dx)
  {
    const float *color = packed.color, weight = packed.weight * spatial_weight (arguments, dx);

    return { { color[0], color[1], color[2] },
             { weight * color[0], weight * color[1], weight * color[2], weight } };
  }

  GF_DEVICE Tap
  center (Packed packed)
  {
    return { { 2.0f * packed.color[0], 2.0f * packed.color[1], 2.0f * packed.color[2] } };
  }

  GF_DEVICE void
  add (const Tap &tap, const Tap &center, float (&sums)[SUMS], int output)
  {
    /* A bias, which cancels: 2 v·c reaches twice the limit on |c|², and exp2 must not overflow. */
    float exponent = 122 - 2 * GF_DOT_PRODUCT_LIMIT;

    for (int c = 0; c < 3; c++)
      exponent = fmaf (tap.color[c], center.color[c], exponent);

    const float range_weight = fast_exp2 (exponent);

    add_weighted (range_weight, tap.weighted, sums, output);
  }

  GF_DEVICE float
  change (const GfBilateralOp &op, const Tap &center, const float (&sums)[SUMS], int c)
  {
    return weighted_change (sums[c], sums[3], 0.5f * center.color[c])
           * fast_reciprocal (op.range_scale);
  }
};
