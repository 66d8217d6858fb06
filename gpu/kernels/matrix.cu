/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One pass of a large Gaussian. A thread makes one group of outputs along one line, and a warp
 * takes neighbouring lines, so that it shares its entries and its loads fall side by side. A
 * block's warps take neighbouring groups, which share most of their inputs. */

#include "gpu/kernels/gaussian-arguments.h"
#include "gpu/kernels/pixels.cuh"

constexpr int BLOCK_OUTPUTS = GF_MATRIX_WARPS * GF_MATRIX_GROUP;

using Sums = GfPixel[GF_MATRIX_GROUP];

/* Takes the place of a sample type, for an intermediate plane. */
struct Intermediate
{
  float value;
};

template <typename Sample>
GF_DEVICE GfPixel
to_premultiplied (const GfPlane &input, Stored<Sample> stored)
{
  return premultiply (decode (input, stored));
}

GF_DEVICE GfPixel
to_premultiplied (const GfPlane &, Stored<Intermediate> stored)
{
  const Intermediate *samples = stored.samples;

  return { { samples[0].value, samples[1].value, samples[2].value }, samples[3].value };
}

GF_DEVICE Stored<Intermediate>
to_intermediate (const GfPixel &sum)
{
  return { { { sum.color[0] }, { sum.color[1] }, { sum.color[2] }, { sum.alpha } } };
}

GF_DEVICE void
add (GfPixel &sum, float weight, const GfPixel &pixel)
{
  for (int c = 0; c < 3; c++)
    sum.color[c] = fmaf (weight, pixel.color[c], sum.color[c]);
  sum.alpha = fmaf (weight, pixel.alpha, sum.alpha);
}

template <typename In, typename Out, int BATCH> struct MatrixPass
{
  struct alignas (BATCH % 4 ? 4 : 16) Inputs
  {
    int numbers[BATCH];
  };

  /* A small plane has too few warps to hide the latency of loads. So a whole batch of entries is
   * loaded at once, along with the next batch's input indices. */
  GF_DEVICE void
  add_group (const GfMatrix &matrix, int group, const GfPlane &line, Sums &sums)
  {
    const int first = matrix.starts[group];
    int count = matrix.starts[group + 1] - first;
    const Inputs *next_inputs = reinterpret_cast<const Inputs *> (matrix.inputs + first);
    const float4 *next_weights = reinterpret_cast<const float4 *> (matrix.weights + first);

    if (count == 0)
      return;
#pragma unroll 1
    for (Inputs inputs = *next_inputs++; count > 0; count -= BATCH)
      {
        Stored<In> stored[BATCH];
        float4 weights[BATCH];

#pragma unroll
        for (int e = 0; e < BATCH; e++)
          {
            stored[e] = fetch<In> (line, 0, inputs.numbers[e]);
            weights[e] = *next_weights++;
          }
        if (count > BATCH)
          inputs = *next_inputs++;
#pragma unroll
        for (int e = 0; e < BATCH; e++)
          {
            const GfPixel pixel = to_premultiplied (line, stored[e]);

            add (sums[0], weights[e].x, pixel);
            add (sums[1], weights[e].y, pixel);
            add (sums[2], weights[e].z, pixel);
            add (sums[3], weights[e].w, pixel);
          }
      }
  }

  GF_DEVICE void
  store_group (const GfOutput &output, int x, int y, const Sums &sums)
  {
#pragma unroll
    for (int i = 0; i < GF_MATRIX_GROUP && y + i < output.target.height; i++)
      if constexpr (std::is_same_v<Out, Intermediate>)
        put (output.target, x, y + i, to_intermediate (sums[i]));
      else
        store_blurred<Out> (output, x, y + i, sums[i]);
  }

  template <int CHANNELS>
  GF_DEVICE void
  run_with (const GfMatrixArguments &arguments, int block_x, int block_y, int page)
  {
    const GfOutput whole = gf_output_page (arguments.output, page);
    const GfOutput output = { with_channels<CHANNELS> (whole.target),
                              with_channels<CHANNELS> (whole.original), whole.amount };
    const int lane = threadIdx.x, warp = threadIdx.y;
    const int line = block_x * GF_WARP + lane, group = block_y * GF_MATRIX_WARPS + warp;
    GfPlane input = with_channels<CHANNELS> (gf_plane_page (arguments.first_line, page));
    int x = line, y = group * GF_MATRIX_GROUP;
    Sums sums = {};

    input.pixels += (unsigned) line * arguments.line_step;
    if (line < arguments.n_lines && group < arguments.matrix.n_groups)
      for_curves (std::is_same_v<In, Intermediate> ? without_curves (input) : input,
                  [&] (const GfPlane &plane) { add_group (arguments.matrix, group, plane, sums); });

    /* Transposes the sums through shared memory, so that each thread holds a column of the
     * target. */
    if (arguments.lines_are_rows)
      {
        auto *tile = shared_memory<Stored<Intermediate>> ();
        const int thread = warp * GF_WARP + lane;
        const int column = thread % BLOCK_OUTPUTS, row = thread / BLOCK_OUTPUTS * GF_MATRIX_GROUP;

#pragma unroll
        for (int i = 0; i < GF_MATRIX_GROUP; i++)
          tile[lane * GF_MATRIX_TILE_PITCH + warp * GF_MATRIX_GROUP + i] =
              to_intermediate (sums[i]);
        __syncthreads ();
#pragma unroll
        for (int i = 0; i < GF_MATRIX_GROUP; i++)
          sums[i] = to_premultiplied (input, tile[(row + i) * GF_MATRIX_TILE_PITCH + column]);
        x = block_y * BLOCK_OUTPUTS + column;
        y = block_x * GF_WARP + row;
      }

    if (x >= output.target.width)
      return;
    /* Testing this once, and not for each pixel, saves a few percent. */
    if (std::is_integral_v<Out> && output.target.dithered)
      store_group (output, x, y, sums);
    else
      store_group ({ without_dither (output.target), output.original, output.amount }, x, y, sums);
  }

  GF_DEVICE void
  run (const GfMatrixArguments &arguments, int block_x, int block_y)
  {
    const unsigned page =
        arguments.first_line.depth > 1 ? (unsigned) block_y / arguments.blocks_down : 0;

    for_channel_count (arguments.first_line.channels, [&] (auto channels) {
      run_with<decltype (channels)::value> (arguments, block_x,
                                            block_y - page * arguments.blocks_down, page);
    });
  }
};

#define MATRIX(name, min_blocks, ...)                                                              \
  GF_KERNEL (matrix_##name, GfMatrixArguments, GF_WARP *GF_MATRIX_WARPS, min_blocks,               \
             (MatrixPass<__VA_ARGS__>::run))

/* At least one side of every pass is intermediate. A last pass always enlarges. */
MATRIX (from_u8, 6, uint8_t, Intermediate, GF_MATRIX_BATCH)
MATRIX (from_u16, 4, uint16_t, Intermediate, GF_MATRIX_BATCH)
MATRIX (from_float, 4, float, Intermediate, GF_MATRIX_BATCH)
MATRIX (between_long, 2, Intermediate, Intermediate, GF_MATRIX_LONG_BATCH)
MATRIX (between_usual, 4, Intermediate, Intermediate, GF_MATRIX_BATCH)
MATRIX (between_short, 6, Intermediate, Intermediate, GF_MATRIX_SHORT_BATCH)
MATRIX (to_u8, 6, Intermediate, uint8_t, GF_MATRIX_SHORT_BATCH)
MATRIX (to_u16, 6, Intermediate, uint16_t, GF_MATRIX_SHORT_BATCH)
MATRIX (to_float, 6, Intermediate, float, GF_MATRIX_SHORT_BATCH)
