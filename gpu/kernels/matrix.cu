/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One pass of a large Gaussian. A warp always takes neighbouring pixels of a row, and a thread four
 * rows. Going down, those are one group, which shares its inputs; going across, they share their
 * weights. */

#include "gpu/kernels/pixels.cuh"

template <typename In>
GF_DEVICE GfPixel
to_premultiplied (const GfPlane &input, Stored<In> stored)
{
  if (is_float<In> && input.partial)
    return { { (float) stored.samples[0], (float) stored.samples[1], (float) stored.samples[2] },
             (float) stored.samples[3] };
  return premultiply (decode (input, stored));
}

using Sums = GfPixel[GF_MATRIX_GROUP];

GF_DEVICE void
add (GfPixel &sum, float weight, const GfPixel &pixel)
{
  for (int c = 0; c < 3; c++)
    sum.color[c] = fmaf (weight, pixel.color[c], sum.color[c]);
  sum.alpha = fmaf (weight, pixel.alpha, sum.alpha);
}

template <typename In, int COUNT>
GF_DEVICE void
add_entries_down (const GfMatrix &matrix, const GfPlane &input, int first, int x, Sums &sums)
{
  Stored<In> stored[COUNT];

#pragma unroll
  for (int e = 0; e < COUNT; e++)
    stored[e] = fetch<In> (input, x, matrix.inputs[first + e]);
#pragma unroll
  for (int e = 0; e < COUNT; e++)
    {
      const float4 weights = reinterpret_cast<const float4 *> (matrix.weights)[first + e];
      const GfPixel pixel = to_premultiplied (input, stored[e]);

      add (sums[0], weights.x, pixel);
      add (sums[1], weights.y, pixel);
      add (sums[2], weights.z, pixel);
      add (sums[3], weights.w, pixel);
    }
}

template <typename In, int COUNT>
GF_DEVICE void
add_entries_across (const GfMatrix &matrix, const GfPlane &input, int first, int x, int top,
                    Sums &sums)
{
  Stored<In> stored[COUNT][GF_MATRIX_GROUP];

#pragma unroll
  for (int e = 0; e < COUNT; e++)
#pragma unroll
    for (int i = 0; i < GF_MATRIX_GROUP; i++)
      stored[e][i] = fetch<In> (input, matrix.inputs[first + e], min (top + i, input.height - 1));
#pragma unroll
  for (int e = 0; e < COUNT; e++)
#pragma unroll
    for (int i = 0; i < GF_MATRIX_GROUP; i++)
      add (sums[i], matrix.weights[first + e][x % GF_MATRIX_GROUP],
           to_premultiplied (input, stored[e][i]));
}

/* Takes entries in batches, of COUNT and then of fewer, so that many loads are under way at once.
 */
template <bool DOWN, typename In, int COUNT>
GF_DEVICE void
add_entries (const GfMatrix &matrix, const GfPlane &input, int entry, int end, int x, int top,
             Sums &sums)
{
#pragma unroll 1
  for (; entry + COUNT <= end; entry += COUNT)
    if constexpr (DOWN)
      add_entries_down<In, COUNT> (matrix, input, entry, x, sums);
    else
      add_entries_across<In, COUNT> (matrix, input, entry, x, top, sums);
  if constexpr (COUNT > 1)
    add_entries<DOWN, In, (COUNT > 4 ? 4 : 1)> (matrix, input, entry, end, x, top, sums);
}

template <bool DOWN, typename In, typename Out>
GF_DEVICE void
apply_matrix (const GfMatrixArguments &arguments, int block_x, int block_y)
{
  const GfMatrixOp &op = arguments.op;
  /* A last pass enlarges, which has few entries for each output. */
  constexpr auto sum = add_entries < DOWN, In, DOWN && is_float<Out> ? 8 : 4 > ;
  const GfPlane &target = op.output.target;
  const int x = block_x * GF_MATRIX_THREADS + (int) threadIdx.x, top = block_y * GF_MATRIX_GROUP;
  Sums sums = {};

  if (x >= target.width)
    return;

  const int group = DOWN ? block_y : x / GF_MATRIX_GROUP;
  const int first = op.matrix.starts[group], end = op.matrix.starts[group + 1];

  if (op.input.channels == 4)
    sum (op.matrix, with_channels<4> (op.input), first, end, x, top, sums);
  else if (op.input.channels == 3)
    sum (op.matrix, with_channels<3> (op.input), first, end, x, top, sums);
  else
    sum (op.matrix, op.input, first, end, x, top, sums);

#pragma unroll
  for (int i = 0; i < GF_MATRIX_GROUP && top + i < target.height; i++)
    {
      const GfPixel &pixel = sums[i];

      if (is_float<Out> && target.partial)
        put<float> (target, x, top + i,
                    { { pixel.color[0], pixel.color[1], pixel.color[2], pixel.alpha } });
      else
        store_blurred<Out> (op.output, x, top + i, pixel);
    }
}

#define MATRIX(name, min_blocks, ...)                                                              \
  GF_KERNEL (matrix_##name, GfMatrixArguments, GF_MATRIX_THREADS, min_blocks,                      \
             (apply_matrix<__VA_ARGS__>) )
#define MATRICES(name, In, Out)                                                                    \
  MATRIX (down_##name, 7, true, In, Out) MATRIX (across_##name, 5, false, In, Out)

/* At least one side of every pass is partial, and so float. */
MATRICES (u8_float, uint8_t, float)
MATRICES (u16_float, uint16_t, float)
MATRICES (float_float, float, float)
MATRICES (float_u8, float, uint8_t)
MATRICES (float_u16, float, uint16_t)
