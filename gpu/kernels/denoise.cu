/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Denoise's stages. Every sum has a fixed order, so the bits do not depend on the tiles. */

#include "gpu/kernels/denoise-arguments.h"
#include "gpu/kernels/pixels.cuh"

#include "engine/primitives/one-lane.h"
#include "engine/primitives/shrink-block.h"

GF_DEVICE float &
sample_at (const GfComponents &components, int c, int x, int y)
{
  const GfPlane &plane = components.planes[c];

  return reinterpret_cast<float *> (plane.pixels + (size_t) y * plane.stride)[x];
}

GF_DEVICE void
mend (const GfMendHotPixelsOp &op, int x, int y)
{
  float samples[3][9];
  bool visible = true;

#pragma unroll
  for (int i = 0; i < 9; i++)
    {
      const GfPixel near = load_any (op.input, gf_neighbor_index (x + i % 3 - 1, op.input.width),
                                     gf_neighbor_index (y + i / 3 - 1, op.input.height));

      for (int c = 0; c < 3; c++)
        samples[c][i] = near.color[c];
      visible &= near.alpha > 0.0f;
    }

  GfPixel pixel = load_any (op.input, x, y);

  for (int c = 0; c < 3 && visible; c++)
    pixel.color[c] += op.amount * gf_hot_pixel_change (samples[c], op.threshold);
  store_any (op.target, x, y, pixel);
}

GF_DEVICE void
split (const GfSplitColorsOp &op, int x, int y)
{
  const GfPixel pixel =
      load_any (op.input, gf_edge_index (op.x + x, op.input.width, GF_EDGE_MIRROR),
                gf_edge_index (op.y + y, op.input.height, GF_EDGE_MIRROR));
  const GfPixel components = gf_split_color (pixel, op.target.count, 1.0f / op.white);

  for (int c = 0; c < 3; c++)
    if (c < op.target.count)
      sample_at (op.target, c, x, y) = components.color[c];
}

GF_DEVICE void
join (const GfJoinColorsOp &op, int x, int y)
{
  const int count = op.filtered.count;
  GfPixel filtered = {};

  for (int c = 0; c < 3; c++)
    if (c < count)
      filtered.color[c] = sample_at (op.filtered, c, x, y);
  store_any (op.target, x, y,
             gf_join_color (load_any (op.original, x, y), filtered, op.amounts, count, op.white));
}

GF_DEVICE void
take_means (const GfHalveOp &op, int x, int y)
{
  for (int c = 0; c < op.target.count; c++)
    {
      const float *upper = &sample_at (op.input, c, 2 * x, 2 * y);
      const float *lower = &sample_at (op.input, c, 2 * x, 2 * y + 1);

      sample_at (op.target, c, x, y) = ((upper[0] + lower[0]) + (upper[1] + lower[1])) * 0.25f;
    }
}

/* A thread makes the 2 × 2 pixels of one coarse pixel. */
GF_DEVICE void
merge (const GfMergeScalesOp &op, int x, int y)
{
  for (int c = 0; c < op.target.count; c++)
    {
      float across[5][2] = {};

#pragma unroll
      for (int row = 0; row < 5; row++)
        {
          const float *better = &sample_at (op.better, c, x, y + row);
          const float *worse = &sample_at (op.worse, c, x, y + row);

          for (int odd = 0; odd < 2; odd++)
            for (int tap = 0; tap < 4; tap++)
              across[row][odd] +=
                  gf_enlarging_weight (odd, tap) * (better[odd + tap] - worse[odd + tap]);
        }
#pragma unroll
      for (int i = 0; i < 4; i++)
        {
          const int right = i % 2, down = i / 2;
          float change = 0.0f;

          for (int tap = 0; tap < 4; tap++)
            change += gf_enlarging_weight (down, tap) * across[down + tap][right];
          sample_at (op.target, c, 2 * x + right, 2 * y + down) += op.gain * change;
        }
    }
}

GF_DEVICE void
transform_column (GfShrinkColumns &columns, const GfComponents &from, int c, int x, int top)
{
  gf_shrink_transform_column (&columns, (int) threadIdx.x, &sample_at (from, c, x, top),
                              from.planes[c].stride / sizeof (float));
}

/* A thread is one lane of shrink-block.h. block_y counts the components within each row of
 * tiles. */
template <bool HAS_PILOT>
GF_DEVICE void
shrink_tile (const GfShrinkArguments &arguments, int block_x, int block_y)
{
  const GfShrinkOp &op = arguments.op;
  const int width = op.target.planes[0].width, lane = (int) threadIdx.x;
  const int c = block_y % op.target.count;
  const int first_row = block_y / op.target.count * GF_SHRINK_HEIGHT;
  const int end_row = min (first_row + GF_SHRINK_HEIGHT, op.target.planes[0].height);
  const int x = block_x * GF_SHRINK_WIDTH + lane - GF_SHRINK_OVERLAP;
  const int input_x = min (x, width + GF_SHRINK_OVERLAP) + GF_SHRINK_REACH;
  const bool has_block = lane < GF_SHRINK_LANES - GF_SHRINK_OVERLAP && x < width;
  const bool has_pixel = has_block && lane >= GF_SHRINK_OVERLAP;
  GfShrinkRows *rows = shared_memory<GfShrinkRows> ();
  GfShrinkSums sums = {};

  for (int y = first_row + 2 - GF_DCT_SIZE; y < end_row; y += 2)
    {
      const int top = y + GF_SHRINK_REACH;

      transform_column (rows->noisy, op.noisy, c, input_x, top);
      transform_column (rows->brightness, HAS_PILOT ? op.pilot : op.noisy, 0, input_x, top);
      if (HAS_PILOT)
        transform_column (rows->pilot, op.pilot, c, input_x, top);
      __syncthreads ();
      if (has_block)
        gf_shrink_block (&op, c, HAS_PILOT, rows, lane, x, y);
      __syncthreads ();
      if (!has_pixel)
        continue;
      gf_shrink_gather (rows, lane, &sums);
      for (int i = 0; i < 2; i++)
        if (y >= first_row && y + i < end_row)
          sample_at (op.target, c, x, y + i) =
              sample_at (op.noisy, c, input_x, top + i) - sums.noise[i] / sums.weights[i];
    }
}

template <int COUNT>
GF_DEVICE void
load_search_tiles (const GfAverageSimilarOp &op, GfSearchTile *tiles, int left, int top)
{
  for (int i = (int) threadIdx.x; i < GF_SEARCH_SIDE * GF_SEARCH_SIDE; i += GF_SEARCH_THREADS)
    {
      const int column = i % GF_SEARCH_SIDE, row = i / GF_SEARCH_SIDE;
      const int x = min (left + column, op.noisy.planes[0].width - 1);
      const int y = min (top + row, op.noisy.planes[0].height - 1);

      for (int c = 0; c < COUNT; c++)
        {
          const float pilot = sample_at (op.pilot, c, x, y);

          tiles[c].guide[row][column] = pilot * op.scales[c];
          tiles[c].values[row][column] =
              pilot + op.noisy_share * (sample_at (op.noisy, c, x, y) - pilot);
        }
    }
  __syncthreads ();
}

/* Non-local means. A thread makes a short column of outputs, whose patches overlap. It keeps those
 * in registers, as it does the candidate patches, which slide along a row of the search disc. */
template <int COUNT>
GF_DEVICE void
average_tile (const GfAverageSimilarArguments &arguments, int block_x, int block_y)
{
  const GfAverageSimilarOp &op = arguments.op;
  const int column = (int) threadIdx.x % GF_SEARCH_TILE;
  const int row = (int) threadIdx.x / GF_SEARCH_TILE * GF_SEARCH_ROWS;
  const int x = block_x * GF_SEARCH_TILE + column, y = block_y * GF_SEARCH_TILE + row;
  const int n_rows = op.target.planes[0].height - y;
  GfSearchTile *tiles = shared_memory<GfSearchTile> ();
  float own[COUNT][GF_SEARCH_ROWS + 2][3], factors[GF_SEARCH_ROWS];
  float sums[COUNT][GF_SEARCH_ROWS] = {}, totals[GF_SEARCH_ROWS] = {};

  load_search_tiles<COUNT> (op, tiles, x - column, y - row);
  if (x >= op.target.planes[0].width || n_rows <= 0)
    return;

  const auto pilot_at = [&] (int c, int i) {
    return sample_at (op.pilot, c, x + GF_SEARCH_REACH, y + min (i, n_rows - 1) + GF_SEARCH_REACH);
  };
  const auto guide_at = [&] (int c, int dx, int dy) {
    return tiles[c].guide[row + GF_SEARCH_RADIUS + dy][column + GF_SEARCH_RADIUS + dx];
  };

  for (int c = 0; c < COUNT; c++)
    for (int i = 0; i < GF_SEARCH_ROWS + 2; i++)
      for (int j = 0; j < 3; j++)
        own[c][i][j] = guide_at (c, j, i);
  for (int i = 0; i < GF_SEARCH_ROWS; i++)
    factors[i] = gf_at_brightness (&op.by_brightness, pilot_at (0, i))
                 / gf_at_place (&op.by_place, op.area.x + x, op.area.y + y + i);

#pragma unroll 1
  for (int dy = -GF_SEARCH_RADIUS; dy <= GF_SEARCH_RADIUS; dy++)
    {
      const int half_width = gf_search_half_width (dy);
      float other[COUNT][GF_SEARCH_ROWS + 2][3];

      for (int c = 0; c < COUNT; c++)
        for (int i = 0; i < GF_SEARCH_ROWS + 2; i++)
          for (int j = 1; j < 3; j++)
            other[c][i][j] = guide_at (c, j - 1 - half_width, dy + i);
#pragma unroll
      for (int step = 0; step <= 2 * GF_SEARCH_RADIUS; step++)
        {
          const int dx = step - half_width;
          float squared[GF_SEARCH_ROWS + 2] = {};

          if (dx > half_width)
            break;
#pragma unroll
          for (int i = 0; i < GF_SEARCH_ROWS + 2; i++)
            for (int c = 0; c < COUNT; c++)
              for (int j = 0; j < 3; j++)
                {
                  other[c][i][j] = j < 2 ? other[c][i][j + 1] : guide_at (c, dx + j, dy + i);

                  const float difference = other[c][i][j] - own[c][i][j];

                  squared[i] = fmaf (difference, difference, squared[i]);
                }
#pragma unroll
          for (int i = 0; i < GF_SEARCH_ROWS; i++)
            {
              const float distance = squared[i] + squared[i + 1] + squared[i + 2];
              const float weight =
                  fast_exp2 (fmaf (-factors[i], distance, gf_search_exponent (dx, dy)));

              totals[i] += weight;
              for (int c = 0; c < COUNT; c++)
                sums[c][i] = fmaf (
                    weight,
                    tiles[c].values[row + GF_SEARCH_REACH + dy + i][column + GF_SEARCH_REACH + dx],
                    sums[c][i]);
            }
        }
    }

#pragma unroll
  for (int i = 0; i < GF_SEARCH_ROWS; i++)
    for (int c = 0; c < COUNT && i < n_rows; c++)
      {
        const float mean = sums[c][i] / totals[i];

        sample_at (op.target, c, x, y + i) = fmaf (op.pilot_share, pilot_at (c, i) - mean, mean);
      }
}

GF_PIXEL_KERNEL (mend_hot_pixels, GfMendHotPixelsOp, mend)
GF_PIXEL_KERNEL (split_colors, GfSplitColorsOp, split)
GF_PIXEL_KERNEL (join_colors, GfJoinColorsOp, join)
GF_PIXEL_KERNEL (halve, GfHalveOp, take_means)
GF_PIXEL_KERNEL (merge_scales, GfMergeScalesOp, merge)
GF_KERNEL (shrink_by_neighbors, GfShrinkArguments, GF_SHRINK_LANES, 4, shrink_tile<false>)
GF_KERNEL (shrink_by_pilot, GfShrinkArguments, GF_SHRINK_LANES, 4, shrink_tile<true>)
GF_KERNEL (average_gray, GfAverageSimilarArguments, GF_SEARCH_THREADS, 2, average_tile<1>)
GF_KERNEL (average_color, GfAverageSimilarArguments, GF_SEARCH_THREADS, 2, average_tile<3>)
