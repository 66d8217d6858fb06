/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Both passes of a small Gaussian in one kernel, so that each pixel is read and written once.
 *
 * A block goes down its columns a band of rows at a time. It decodes the band into shared memory,
 * one plane for each channel, and filters it along the rows. Then each thread takes one column of
 * one plane and filters down it, keeping the earlier rows in registers. Either way a thread makes
 * 16 outputs from what it reads, which leaves arithmetic, not shared memory, as the limit. */

#include "gpu/kernels/gaussian.cuh"

constexpr int COLUMNS = GF_GAUSSIAN_COLUMNS;
constexpr int ROWS = GF_GAUSSIAN_ROWS;
constexpr int BLURRED_PITCH = GF_ODD_PITCH (COLUMNS);

template <int RADIUS, typename Sample> struct Gaussian
{
  static constexpr int WIDTH = COLUMNS + 2 * RADIUS;
  static constexpr int PITCH = GF_ODD_PITCH (WIDTH);
  static constexpr int LOADS = (WIDTH + GF_WARP - 1) / GF_WARP;
  static constexpr bool SHARE_BUFFERS = RADIUS > GF_GAUSSIAN_TWO_BUFFER_RADIUS;

  GF_DEVICE void
  decode_row (const GfPlane &input, const Stored<Sample> (&stored)[LOADS],
              const int (&columns)[LOADS], int y, float *row)
  {
    const int lane = threadIdx.x % GF_WARP;

#pragma unroll
    for (int i = 0; i < LOADS; i++)
      {
        GfPixel pixel = decode (input, stored[i]);

        if ((columns[i] | y) < 0)
          pixel.alpha = 0.0f;
        if ((i + 1) * GF_WARP <= WIDTH || i * GF_WARP + lane < WIDTH)
          scatter (row + i * GF_WARP + lane, ROWS * PITCH, input.channels, premultiply (pixel));
      }
  }

  /* Each warp takes whole rows. `columns` are the x that this lane loads, or -1 beyond the edge. */
  template <int CHANNELS>
  GF_DEVICE void
  load_band (const GfGaussianOp &op, const int (&columns)[LOADS], int page, int top, float *band)
  {
    /* Grey has few warps, and room in its registers for more loads under way. */
    constexpr int ROWS_AT_ONCE = CHANNELS == 1 ? 4 : LOADS > 4 ? 1 : 2;
    const GfPlane input = with_channels<CHANNELS> (gf_plane_page (op.input, page));
    const bool at_border = top < 0 || top + ROWS > op.input.height;

#pragma unroll 1
    for (int row = threadIdx.x / GF_WARP * ROWS_AT_ONCE; row < ROWS;
         row += input.channels * COLUMNS / GF_WARP * ROWS_AT_ONCE)
      {
        Stored<Sample> stored[ROWS_AT_ONCE][LOADS];
        int y[ROWS_AT_ONCE];

#pragma unroll
        for (int j = 0; j < ROWS_AT_ONCE; j++)
          y[j] = at_border ? border_index (top + row + j, op.input.height, op.edge) : top + row + j;
#pragma unroll
        for (int j = 0; j < ROWS_AT_ONCE; j++)
#pragma unroll
          for (int i = 0; i < LOADS; i++)
            stored[j][i] = fetch<Sample> (input, max (columns[i], 0), max (y[j], 0));
        for_curves (input, [&] (const GfPlane &plane) {
#pragma unroll
          for (int j = 0; j < ROWS_AT_ONCE; j++)
            decode_row (plane, stored[j], columns, y[j], band + (row + j) * PITCH);
        });
      }
  }

  /* Adds the input at `position` of a window to each of the outputs that it reaches. */
  GF_DEVICE void
  spread (const float *taps, int position, float value, float (&sums)[ROWS])
  {
#pragma unroll
    for (int i = 0; i < ROWS; i++)
      {
        const int distance = abs (position - RADIUS - i);

        if (distance <= RADIUS)
          sums[i] = fmaf (taps[distance], value, sums[i]);
      }
  }

  GF_DEVICE void
  filter_rows (const float *taps, const float *band, float *blurred)
  {
    const int row = threadIdx.x / COLUMNS * ROWS + threadIdx.x % ROWS;
    const int column = threadIdx.x % COLUMNS / ROWS * ROWS;
    const float4 *in = reinterpret_cast<const float4 *> (band + row * PITCH + column);
    float4 *out = reinterpret_cast<float4 *> (blurred + row * BLURRED_PITCH + column);
    float sums[ROWS] = {};

#pragma unroll
    for (int i = 0; i < ROWS + 2 * RADIUS; i += 4)
      {
        const float4 values = in[i / 4];

        spread (taps, i, values.x, sums);
        spread (taps, i + 1, values.y, sums);
        spread (taps, i + 2, values.z, sums);
        spread (taps, i + 3, values.w, sums);
      }
    if (SHARE_BUFFERS)
      __syncthreads ();
#pragma unroll
    for (int i = 0; i < ROWS; i += 4)
      out[i / 4] = { sums[i], sums[i + 1], sums[i + 2], sums[i + 3] };
  }

  /* Adds the band's rows to the history. With RESULTS, it also replaces them by the results that
   * they complete, RADIUS rows further up. */
  template <bool RESULTS>
  GF_DEVICE void
  filter_columns (const float *taps, float (&history)[2 * RADIUS], float *blurred)
  {
    float *column = blurred + threadIdx.x / COLUMNS * ROWS * BLURRED_PITCH + threadIdx.x % COLUMNS;
    float sums[ROWS] = {};

#pragma unroll
    for (int i = 0; i < ROWS + 2 * RADIUS; i++)
      {
        const float value = i < 2 * RADIUS ? history[i] : column[(i - 2 * RADIUS) * BLURRED_PITCH];

        spread (taps, i, value, sums);
        if (i >= ROWS)
          history[i - ROWS] = value;
      }
#pragma unroll
    for (int i = 0; RESULTS && i < ROWS; i++)
      column[i * BLURRED_PITCH] = sums[i];
  }

  GF_DEVICE void
  store_band (const GfGaussianOp &op, int page, int x, int top, int n_rows, float inside_x,
              const float *blurred)
  {
    const int channels = op.input.channels;

    for (int row = threadIdx.x / COLUMNS; row < n_rows; row += channels)
      {
        GfPixel pixel = gather (blurred + row * BLURRED_PITCH + threadIdx.x % COLUMNS,
                                ROWS * BLURRED_PITCH, channels);

        if (op.edge == GF_EDGE_IGNORE)
          pixel = renormalize (pixel, inside_x * taps_inside (op, 1, top + row));
        store_blurred<Sample> (gf_output_page (op.output, page), x, top + row, pixel);
      }
  }

  /* The usual case, a whole band with nothing to mix, renormalise or dither, in straight-line code.
   */
  template <int CHANNELS>
  GF_DEVICE void
  store_plain_band (const GfOutput &page, int x, int top, const float *blurred)
  {
    const int first = threadIdx.x / COLUMNS;
    const float *column = blurred + threadIdx.x % COLUMNS;

    for_curves (with_channels<CHANNELS> (page.target), [&] (const GfPlane &target) {
      const GfOutput output = { without_dither (target), with_channels<CHANNELS> (page.original),
                                1.0f };

#pragma unroll 4
      for (int row = 0; row < ROWS; row += CHANNELS)
        if (ROWS % CHANNELS == 0 || first + row < ROWS)
          store_blurred<Sample> (
              output, x, top + first + row,
              gather (column + (first + row) * BLURRED_PITCH, ROWS * BLURRED_PITCH, CHANNELS));
    });
  }

  GF_DEVICE void
  run (const GfGaussianArguments &arguments, int block_x, int block_y)
  {
    const GfGaussianOp &op = arguments.op;
    float *band = shared_memory<float> ();
    float *blurred = band + (SHARE_BUFFERS ? 0 : op.input.channels * ROWS * PITCH);
    const int left = block_x * COLUMNS, x = left + (int) (threadIdx.x % COLUMNS);
    const int page = block_y / arguments.blocks_down;
    const int first = block_y % arguments.blocks_down * arguments.block_height;
    const int end = min (first + arguments.block_height, op.output.target.height);
    const float inside_x = op.edge == GF_EDGE_IGNORE ? taps_inside (op, 0, x) : 1.0f;
    const bool plain =
        !op.output.target.dithered && op.output.amount == 1.0f && op.edge != GF_EDGE_IGNORE;
    float history[2 * RADIUS] = {};
    int columns[LOADS];

#pragma unroll
    for (int i = 0; i < LOADS; i++)
      columns[i] = border_index (op.x + left - RADIUS + i * GF_WARP + threadIdx.x % GF_WARP,
                                 op.input.width, op.edge);

    /* The first bands only fill the history. */
    for (int top = first - (RADIUS + op.radius[1] + ROWS - 1) / ROWS * ROWS; top < end; top += ROWS)
      {
        for_channel_count (op.input.channels, [&] (auto channels) {
          load_band<decltype (channels)::value> (op, columns, page, op.y + top + RADIUS, band);
        });
        __syncthreads ();
        filter_rows (op.taps[0], band, blurred);
        __syncthreads ();
        if (top < first)
          filter_columns<false> (op.taps[1], history, blurred);
        else
          filter_columns<true> (op.taps[1], history, blurred);
        __syncthreads ();
        if (top >= first && x < op.output.target.width)
          {
            if (plain && top + ROWS <= end)
              for_channel_count (op.input.channels, [&] (auto channels) {
                store_plain_band<decltype (channels)::value> (gf_output_page (op.output, page), x,
                                                              top, blurred);
              });
            else
              store_band (op, page, x, top, min (ROWS, end - top), inside_x, blurred);
          }
        if (SHARE_BUFFERS)
          __syncthreads ();
      }
  }
};

#define GAUSSIAN(radius, name, Sample)                                                             \
  GF_KERNEL (gaussian_##radius##_##name, GfGaussianArguments, 4 * COLUMNS,                         \
             (radius) > 36   ? 1                                                                   \
             : (radius) > 16 ? 2                                                                   \
                             : 3,                                                                  \
             (Gaussian<radius, Sample>::run))
#define GAUSSIANS(radius)                                                                          \
  GAUSSIAN (radius, u8, uint8_t) GAUSSIAN (radius, u16, uint16_t) GAUSSIAN (radius, float, float)

GAUSSIANS (4)
GAUSSIANS (8)
GAUSSIANS (16)
GAUSSIANS (24)
GAUSSIANS (36)
GAUSSIANS (48)
