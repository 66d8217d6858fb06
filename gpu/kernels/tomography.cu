/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Projection, its transpose, and the steps between them. The texture unit is not used: it
 * interpolates with only 8 fractional bits, and at half the rate that these kernels reach. */

#include "gpu/kernels/footprint.cuh"
#include "gpu/kernels/tomography-arguments.h"

GF_DEVICE float *
plane_row (const GfPlane &plane, int y)
{
  return pixel_address<float> (plane, 0, y);
}

/* The line through two neighbouring samples, as (value at 0, slope) with the first at `start`. One
 * load and one multiply-add then interpolate. */
GF_DEVICE float2
make_segment (float first, float second, float start)
{
  const float slope = second - first;

  return { fmaf (-start, slope, first), slope };
}

GF_DEVICE float
density (const GfProjectOp &op, int x, int y)
{
  if (x < 0 || y < 0 || x >= op.image.width || y >= op.image.height)
    return 0.0f;

  const GfPixel pixel = load_any (op.image, x, y);
  const float selected = op.selection.pixels ? load_any (op.selection, x, y).color[0] : 1.0f;

  return pick_color (pixel, op.channel) * pixel.alpha * selected;
}

GF_DEVICE void
store_segment (const GfSegmentLines &lines, int line, int position, float2 segment)
{
  if (line >= 0 && line < lines.n_lines && position + GF_PROJECT_PADDING < lines.pitch)
    reinterpret_cast<float2 *> (
        lines.segments)[(size_t) line * lines.pitch + position + GF_PROJECT_PADDING] = segment;
}

/* Makes the row and column segments of the image and its padding, a thread for each pixel. */
GF_DEVICE void
make_lines (const GfProjectArguments &arguments, int block_x, int block_y)
{
  const GfProjectOp &op = arguments.op;
  const int x = (int) (block_x * blockDim.x + threadIdx.x) - GF_PROJECT_PADDING;
  const int y = (int) (block_y * blockDim.y + threadIdx.y) - GF_PROJECT_PADDING;
  const float here = density (op, x, y);

  store_segment (arguments.rows, y, x, make_segment (here, density (op, x + 1, y), 1.0f));
  store_segment (arguments.columns, x, y, make_segment (here, density (op, x, y + 1), 1.0f));
}

/* A thread follows one ray. A warp holds a few bins of a few neighbouring views, whose samples lie
 * close enough for one line of the cache. Positions are 32.32 fixed point, exact at any size. */
GF_DEVICE void
project (const GfProjectArguments &arguments, int block_x, int block_y)
{
  const GfProjectOp &op = arguments.op;
  const int bin = (int) ((block_x * blockDim.z + threadIdx.z) * blockDim.x + threadIdx.x);
  const int view_index = (int) (block_y * blockDim.y + threadIdx.y);

  if (bin >= op.sinogram.width || view_index >= op.sinogram.height)
    return;

  const GfView view = op.views[view_index];
  const GfBeam &beam = op.beam;
  const bool by_rows = fabs (view.cos) >= fabs (view.sin);
  const GfSegmentLines lines = by_rows ? arguments.rows : arguments.columns;
  const double inverse = 1 / (by_rows ? view.cos : view.sin);
  const double slope = (by_rows ? view.sin : view.cos) * inverse;
  const double offset = (bin - beam.axis_bin) * beam.bin_width * inverse;
  const double start = by_rows ? beam.axis_x + offset - beam.axis_y * slope
                               : beam.axis_y - offset - beam.axis_x * slope;
  const int64_t step = llrint (slope * 0x1p32);
  const uint32_t index_step = (uint32_t) (step >> 32) + lines.pitch;
  const float2 *segments = reinterpret_cast<const float2 *> (lines.segments);
  int64_t position = llrint (start * 0x1p32);
  float total = 0.0f;

  for (int line = 0; line < lines.n_lines;
       line += GF_PROJECT_RUN, position += GF_PROJECT_RUN * step)
    {
      const int whole = (int) (position >> 32);

      if (whole < -GF_PROJECT_RUN - 1 || whole > lines.length + GF_PROJECT_RUN)
        continue;

      uint32_t index = (uint32_t) line * lines.pitch + GF_PROJECT_PADDING + whole;
      uint32_t fraction = (uint32_t) position;
      float2 run[GF_PROJECT_RUN];
      float sum = 0.0f;

      /* All of the loads first, so that a miss in the cache is waited for once. */
#pragma unroll
      for (float2 &segment : run)
        {
          segment = __ldg (segments + index);
          add_halves (fraction, index, (uint32_t) step, index_step);
        }
#pragma unroll
      for (int i = 0; i < GF_PROJECT_RUN; i++)
        {
          const uint32_t bits = fraction + (i - GF_PROJECT_RUN) * (uint32_t) step;

          sum += fmaf (__uint_as_float ((bits >> 9) + 0x3f800000), run[i].y, run[i].x);
        }
      total += sum;
    }

  float *result = plane_row (op.sinogram, view_index) + bin;

  *result = fmaf (total, op.scale * (float) fabs (inverse), op.accumulate ? *result : 0.0f);
}

GF_DEVICE void
load_windows (const GfBackProjectArguments &arguments, int first_view, int n_views,
              const Footprint *footprints, float2 *windows)
{
  const GfPlane &sinogram = arguments.op.sinogram;

  for (int view = threadIdx.x / GF_WARP; view < n_views; view += GF_BACK_PROJECT_THREADS / GF_WARP)
    {
      const float *row = plane_row (sinogram, first_view + view);

#pragma unroll 3
      for (int i = threadIdx.x % GF_WARP; i < arguments.window; i += GF_WARP)
        {
          const int bin = footprints[view].first_bin + i;
          const float first = (unsigned) bin < (unsigned) sinogram.width ? row[bin] : 0.0f;
          const float second =
              (unsigned) (bin + 1) < (unsigned) sinogram.width ? row[bin + 1] : 0.0f;

          windows[view * arguments.window + i] = make_segment (first, second, i);
        }
    }
}

template <int TILE, int PIXELS_PER_THREAD>
GF_DEVICE void
add_views (int n_views, int window, const Footprint *footprints, const float2 *windows,
           float (&totals)[PIXELS_PER_THREAD])
{
  constexpr int TILE_ROW_STEP = TILE / PIXELS_PER_THREAD;
  const float x = threadIdx.x % TILE, y = (int) (threadIdx.x / TILE);
  float sums[PIXELS_PER_THREAD] = {};

  for (int view = 0; view < n_views; view++, windows += window)
    {
      const Footprint footprint = footprints[view];
      const float first = fmaf (x, footprint.per_x, fmaf (y, footprint.per_y, footprint.corner));

#pragma unroll
      for (int i = 0; i < PIXELS_PER_THREAD; i++)
        {
          const float position = fmaf (footprint.per_y, i * TILE_ROW_STEP, first);
          const float2 segment = windows[whole_part (position)];

          sums[i] += fmaf (position, segment.y, segment.x);
        }
    }
#pragma unroll
  for (int i = 0; i < PIXELS_PER_THREAD; i++)
    totals[i] += sums[i];
}

template <int TILE>
GF_DEVICE void
back_project (const GfBackProjectArguments &arguments, int block_x, int block_y)
{
  constexpr int TILE_ROW_STEP = GF_BACK_PROJECT_THREADS / TILE,
                PIXELS_PER_THREAD = TILE / TILE_ROW_STEP;
  const GfBackProjectOp &op = arguments.op;
  Footprint *footprints = shared_memory<Footprint> ();
  float2 *windows = reinterpret_cast<float2 *> (footprints + GF_BACK_PROJECT_MAX_VIEWS);
  const double left = block_x * TILE - op.beam.axis_x, top = block_y * TILE - op.beam.axis_y;
  const int n_views = reaches_tile (op.radius, TILE, left, top) ? op.sinogram.height : 0;
  float totals[PIXELS_PER_THREAD] = {};

  for (int first = 0; first < n_views; first += arguments.views_per_chunk)
    {
      const int count = min (arguments.views_per_chunk, n_views - first);

      if ((int) threadIdx.x < count)
        footprints[threadIdx.x] =
            find_footprint (op.beam, TILE, op.views[first + threadIdx.x], left, top);
      __syncthreads ();
      load_windows (arguments, first, count, footprints, windows);
      __syncthreads ();
      add_views<TILE> (count, arguments.window, footprints, windows, totals);
      __syncthreads ();
    }

  const int x = block_x * TILE + (int) (threadIdx.x % TILE);

#pragma unroll
  for (int i = 0; i < PIXELS_PER_THREAD; i++)
    {
      const int y = block_y * TILE + (int) (threadIdx.x / TILE) + i * TILE_ROW_STEP;
      const bool reached = reaches_tile (op.radius, 1, x - op.beam.axis_x, y - op.beam.axis_y);

      if (x >= op.slice.width || y >= op.slice.height)
        return;

      float *result = plane_row (op.slice, y) + x;
      const float value = fmaf (totals[i], op.scale, op.accumulate ? *result : 0.0f);

      *result = !reached || (op.non_negative && value < 0.0f) ? 0.0f : value;
    }
}

/* A thread goes down a few rows. */
GF_DEVICE void
diffuse_run (const GfDiffuseOp &op, int x, int run)
{
  const int width = op.source.plane.width, height = op.source.height;
  const int runs = (height + GF_DIFFUSE_ROWS - 1) / GF_DIFFUSE_ROWS;
  const int slice = run / runs, top = run % runs * GF_DIFFUSE_ROWS;

  /* Steps to the neighbours, which are 0 at the borders. */
  const ptrdiff_t pitch = op.source.plane.stride / sizeof (float);
  const ptrdiff_t depth = op.across_slices ? pitch * height : 0, before = slice > 0 ? -depth : 0;
  const ptrdiff_t behind = slice + 1 < gf_plane_stack_count (&op.source) ? depth : 0;
  const int left = -(x > 0), right = x + 1 < width;
  const float per_edge = 1.0f / op.edge;
  const float *voxel = gf_plane_stack_row (&op.source, slice, top) + x;
  const auto at = [&] (ptrdiff_t step) { return __ldg (voxel + step); };
  const ptrdiff_t above = top > 0 ? -pitch : 0;
  float from_above =
      (at (above) - at (0))
      * gf_diffusivity (at (above), at (above + right), at (0), at (above + behind), per_edge);

  for (int y = top; y < min (top + GF_DIFFUSE_ROWS, height); y++, voxel += pitch)
    {
      const ptrdiff_t below = y + 1 < height ? pitch : 0;
      const float here = at (0);
      const float weight = gf_diffusivity (here, at (right), at (below), at (behind), per_edge);
      const float from_left =
          (at (left) - here)
          * gf_diffusivity (at (left), here, at (left + below), at (left + behind), per_edge);
      const float from_before =
          (at (before) - here)
          * gf_diffusivity (at (before), at (before + right), at (before + below), here, per_edge);
      const float flow =
          weight * ((at (right) - here) + (at (below) - here) + (at (behind) - here));

      gf_plane_stack_row (&op.target, slice, y)[x] =
          fmaf (GF_DIFFUSION_STEP, flow + from_left + from_above + from_before, here);
      from_above = weight * (here - at (below));
    }
}

GF_KERNEL (tomography_make_lines, GfProjectArguments, 256, 1, make_lines)
GF_KERNEL (tomography_project, GfProjectArguments, 256, 4, project)
GF_KERNEL (tomography_back_project_32, GfBackProjectArguments, GF_BACK_PROJECT_THREADS, 4,
           back_project<32>)
GF_KERNEL (tomography_back_project_64, GfBackProjectArguments, GF_BACK_PROJECT_THREADS, 4,
           back_project<64>)
GF_PIXEL_KERNEL_OF (1, 4, diffuse, GfDiffuseOp, diffuse_run)
