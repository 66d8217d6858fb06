/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The cone beam's projections. The texture unit is not used: it interpolates with only 8 fractional
 * bits, and at half the rate that shared memory allows. */

#include "gpu/kernels/cone-arguments.h"
#include "gpu/kernels/pixels.cuh"

/* In bins and rows. Covers rounding differences between a tile's corners and the columns within. */
constexpr float WINDOW_SLACK = 0.125f;

/* Adding this leaves a float's whole part in its low bits. */
constexpr float WHOLE_PART = 0x1.8p23f;

GF_DEVICE float2
direction_of (const GfConeBackProjectArguments &arguments, int view)
{
  return __ldg (reinterpret_cast<const float2 *> (arguments.directions) + view);
}

/* The detector row that a voxel projects to. Rows count from the detector's top, and groups of
 * GF_CONE_SLICES from the volume's, which makes a voxel's bits the same in any slab. */
GF_DEVICE float
row_at (const GfCone &cone, int group, int slice_in_group, float magnification)
{
  const float height = (float) (group * GF_CONE_SLICES) - cone.middle_row;

  return fmaf ((float) slice_in_group, magnification,
               fmaf (height, magnification, cone.middle_row));
}

/* The lines through COUNT samples of a bin and the one below each, as (value at row 0, slope), so
 * that one multiply-add interpolates between rows. */
template <int COUNT>
GF_DEVICE void
make_segments (const GfPlaneStack &views, int view, int bin, int first_row,
               float2 (&segments)[COUNT])
{
  const char *column = reinterpret_cast<const char *> (gf_plane_stack_row (&views, view, 0) + bin);
  const bool inside = (unsigned) bin < (unsigned) views.plane.width;
  float values[COUNT + 1];

#pragma unroll
  for (int i = 0; i <= COUNT; i++)
    {
      const unsigned row = min (max (first_row - views.first + i, 0), views.height - 1);
      const char *address = column + (size_t) row * (unsigned) views.plane.stride;

      values[i] = inside ? __ldg (reinterpret_cast<const float *> (address)) : 0.0f;
    }
#pragma unroll
  for (int i = 0; i < COUNT; i++)
    {
      const float slope = values[i + 1] - values[i];

      segments[i] = { fmaf (-((float) first_row + (float) i), slope, values[i]), slope };
    }
}

GF_DEVICE float
add_sample (float sum, const GfConeTaps &taps, float row, float2 left, float2 right)
{
  sum = fmaf (taps.weights[0], fmaf (row, left.y, left.x), sum);
  return fmaf (taps.weights[1], fmaf (row, right.y, right.x), sum);
}

/* A thread's share of the slices: part of a column of voxels. */
struct Column
{
  int x, y, first_slice; /* which may lie before the slab */
};

/* Half a warp is 4 × 4 columns, which project to nearby bins. */
GF_DEVICE Column
find_column (const GfConeBackProjectArguments &arguments, int block_x, int block_y, int n_slices)
{
  const GfConeBackProjectOp &op = arguments.op;
  const int square = threadIdx.x / 16, place = threadIdx.x % 16;
  const int x = block_x * GF_CONE_TILE + square % 4 * 4 + place % 4;
  const int y = block_y % arguments.blocks_across * GF_CONE_TILE + square / 4 * 4 + place / 4;
  const int first_slice =
      (op.slices.first / n_slices + block_y / arguments.blocks_across) * n_slices;

  return { x, y, first_slice };
}

template <int SLICES>
GF_DEVICE void
store_column (const GfConeBackProjectOp &op, const Column &column, const float (&sums)[SLICES])
{
  const int first = column.first_slice - op.slices.first;
  const unsigned count = gf_plane_stack_count (&op.slices);
  const auto voxel = [&] (int i) {
    return gf_plane_stack_row (&op.slices, first + i, column.y) + column.x;
  };
  const bool reached = gf_cone_reaches (&op, column.x, column.y);
  constexpr int RUN = SLICES < 8 ? SLICES : 8;

  if (column.x >= op.slices.plane.width || column.y >= op.slices.height)
    return;
#pragma unroll
  for (int start = 0; start < SLICES; start += RUN)
    {
      float earlier[RUN];

      /* The loads first, so that memory is waited for once. */
#pragma unroll
      for (int i = start; i < start + RUN; i++)
        earlier[i - start] =
            op.accumulate && reached && (unsigned) (first + i) < count ? *voxel (i) : 0.0f;
#pragma unroll
      for (int i = start; i < start + RUN; i++)
        {
          const float value = fmaf (sums[i], op.scale, earlier[i - start]);

          if ((unsigned) (first + i) < count)
            *voxel (i) = !reached || (op.non_negative && value < 0.0f) ? 0.0f : value;
        }
    }
}

/* For few slices, and for cones so wide that a window would not fit. The bits are the same. */
GF_DEVICE void
back_project_voxel (const GfConeBackProjectArguments &arguments, int block_x, int block_y)
{
  const GfConeBackProjectOp &op = arguments.op;
  const Column column = find_column (arguments, block_x, block_y, 1);
  const int n_views =
      gf_cone_reaches (&op, column.x, column.y) ? gf_plane_stack_count (&op.views) : 0;
  float sums[1] = {};

  for (int view = 0; view < n_views; view++)
    {
      const float2 direction = direction_of (arguments, view);
      const GfConeTaps taps = gf_cone_taps (&op, direction.x, direction.y, column.x, column.y);
      const float row = row_at (op.cone, column.first_slice / GF_CONE_SLICES,
                                column.first_slice % GF_CONE_SLICES, taps.magnification);
      float2 left[1], right[1];

      make_segments (op.views, view, taps.bin, (int) floorf (row), left);
      make_segments (op.views, view, taps.bin + 1, (int) floorf (row), right);
      sums[0] = add_sample (sums[0], taps, row, left[0], right[0]);
    }
  store_column (op, column, sums);
}

/* A box of voxels projects within the bounds of its corners' projections. */
GF_DEVICE GfConeWindow
find_window (const GfCone &cone, float2 direction, int left, int top, int group)
{
  float2 least = { FLT_MAX, FLT_MAX }, most = { -FLT_MAX, -FLT_MAX };

#pragma unroll
  for (int corner = 0; corner < 8; corner++)
    {
      const GfDetectorPoint point = gf_cone_detector_point (
          &cone, direction.x, direction.y, left + corner % 2 * (GF_CONE_TILE - 1),
          top + corner / 2 % 2 * (GF_CONE_TILE - 1));
      const float row =
          row_at (cone, group, corner / 4 * (GF_CONE_SLICES - 1), point.magnification);

      least = { fminf (least.x, point.bin), fminf (least.y, row) };
      most = { fmaxf (most.x, point.bin), fmaxf (most.y, row) };
    }

  const int first_bin = (int) floorf (least.x - WINDOW_SLACK);
  const int first_row = (int) floorf (least.y - WINDOW_SLACK);

  return { first_bin, (int) floorf (most.x + WINDOW_SLACK) + 2 - first_bin, first_row,
           (int) floorf (most.y + WINDOW_SLACK) + 1 - first_row };
}

GF_DEVICE void
load_window (const GfConeBackProjectArguments &arguments, int view, const GfConeWindow &window,
             float2 *segments)
{
#pragma unroll 1
  for (int row = threadIdx.x / GF_WARP * GF_CONE_RUN; row < window.n_rows;
       row += GF_CONE_THREADS / GF_WARP * GF_CONE_RUN)
#pragma unroll 1
    for (int bin = threadIdx.x % GF_WARP; bin < window.n_bins; bin += GF_WARP)
      {
        float2 run[GF_CONE_RUN];

        make_segments (arguments.op.views, view, window.first_bin + bin, window.first_row + row,
                       run);
#pragma unroll
        for (int i = 0; i < GF_CONE_RUN; i++)
          segments[(row + i) * arguments.pitch + bin] = run[i];
      }
}

GF_DEVICE void
add_window (const GfConeBackProjectArguments &arguments, int view, const GfConeWindow &window,
            const float2 *segments, const Column &column, float (&sums)[GF_CONE_SLICES])
{
  const GfConeBackProjectOp &op = arguments.op;
  const float2 direction = direction_of (arguments, view);
  const GfConeTaps taps = gf_cone_taps (&op, direction.x, direction.y, column.x, column.y);

  /* Such a column misses the detector, and its bin may lie outside the window. */
  if (taps.bin < 0 && taps.weights[1] == 0.0f)
    return;

  /* Unsigned, so that the bits of WHOLE_PART wrap away. */
  const unsigned row_size = arguments.pitch * sizeof (float2);
  const unsigned origin = (taps.bin - window.first_bin) * sizeof (float2)
                          - (__float_as_uint (WHOLE_PART) + window.first_row) * row_size;

#pragma unroll
  for (int i = 0; i < GF_CONE_SLICES; i++)
    {
      const float row =
          row_at (op.cone, column.first_slice / GF_CONE_SLICES, i, taps.magnification);
      const unsigned offset = __float_as_uint (__fadd_rd (row, WHOLE_PART)) * row_size + origin;
      const float2 *pair =
          reinterpret_cast<const float2 *> (reinterpret_cast<const char *> (segments) + offset);

      sums[i] = add_sample (sums[i], taps, row, pair[0], pair[1]);
    }
}

GF_DEVICE void
back_project (const GfConeBackProjectArguments &arguments, int block_x, int block_y)
{
  const GfConeBackProjectOp &op = arguments.op;
  GfConeWindow *windows = shared_memory<GfConeWindow> ();
  float2 *segments = reinterpret_cast<float2 *> (windows + GF_CONE_VIEWS);
  const Column column = find_column (arguments, block_x, block_y, GF_CONE_SLICES);
  const int left = column.x / GF_CONE_TILE * GF_CONE_TILE;
  const int top = column.y / GF_CONE_TILE * GF_CONE_TILE;
  const int axis = (int) rintf (op.cone.axis_pixel);
  const bool any_reached = gf_cone_reaches (&op, min (max (axis, left), left + GF_CONE_TILE - 1),
                                            min (max (axis, top), top + GF_CONE_TILE - 1));
  const int n_views = any_reached ? gf_plane_stack_count (&op.views) : 0;
  float sums[GF_CONE_SLICES] = {};

  for (int view = 0; view < n_views; view++)
    {
      if (view % GF_CONE_VIEWS == 0
          && (int) threadIdx.x < min ((int) GF_CONE_VIEWS, n_views - view))
        windows[threadIdx.x] = find_window (op.cone, direction_of (arguments, view + threadIdx.x),
                                            left, top, column.first_slice / GF_CONE_SLICES);
      __syncthreads ();

      const GfConeWindow window = windows[view % GF_CONE_VIEWS];

      load_window (arguments, view, window, segments);
      __syncthreads ();
      add_window (arguments, view, window, segments, column, sums);
    }
  store_column (op, column, sums);
}

/* A thread moves four slices of one column. */
GF_DEVICE void
make_columns (const GfConeProjectArguments &arguments, int block_x, int block_y)
{
  const GfPlaneStack &slices = arguments.op.slices;
  const int side = slices.height, last_slice = gf_plane_stack_count (&slices) - 1;
  const int x = (int) ((block_x * blockDim.z + threadIdx.z) * blockDim.x + threadIdx.x);
  const int y = block_y % (side + 2),
            z = (int) (block_y / (side + 2) * blockDim.y + threadIdx.y) * 4;
  const bool inside = x > 0 && x <= side && y > 0 && y <= side;
  const auto voxel = [&] (int i) {
    return inside ? __ldg (gf_plane_stack_row (&slices, min (z + i, last_slice), y - 1) + x - 1)
                  : 0.0f;
  };

  if (x < side + 2 && z < arguments.depth)
    *reinterpret_cast<float4 *> (arguments.columns + ((size_t) y * (side + 2) + x) * arguments.depth
                                 + z) = float4{ voxel (0), voxel (1), voxel (2), voxel (3) };
}

/* The first line, and the one after the last, at which rays pass within a voxel of the radius. */
struct Lines
{
  int first, end;
};

GF_DEVICE Lines
find_lines (const GfConeProjectOp &op, const GfConeRays &rays)
{
  const float axis = op.cone.axis_pixel, reach = op.radius + 1.0f;
  const float miss = fmaf (axis, rays.slope, rays.start) - axis;
  const float share = 1.0f / fmaf (rays.slope, rays.slope, 1.0f);
  const float nearest = axis - miss * rays.slope * share;
  const float half = sqrtf (fmaxf (reach * reach - miss * miss * share, 0.0f) * share);

  return { max ((int) ceilf (nearest - half), 0),
           min ((int) ceilf (nearest + half), op.slices.height) };
}

/* A thread follows the rays of a few rows of one bin. Lanes run down the detector, so that they
 * read along the columns in any view. All views of some rows run together, and share the cache. */
template <bool PARALLEL>
GF_DEVICE void
project (const GfConeProjectArguments &arguments, int block_x, int block_y)
{
  constexpr int ROWS = GF_CONE_RAY_ROWS;
  const GfConeProjectOp &op = arguments.op;
  const int n_views = gf_plane_stack_count (&op.views), view = block_y % n_views;
  const int bin = (int) (block_x * blockDim.y + threadIdx.y);
  const int row_step = PARALLEL ? 1 : blockDim.x;
  const int first_row =
      (int) (block_y / n_views * blockDim.x * ROWS + threadIdx.x * (PARALLEL ? ROWS : 1));

  if (bin >= op.views.plane.width || first_row >= op.views.height)
    return;

  const GfConeRays rays = gf_cone_rays (&op.cone, op.directions[view], bin);
  const int side = op.slices.height;
  const size_t column_step = arguments.depth, row_of_columns = column_step * (side + 2);
  const size_t line_step = rays.by_rows ? row_of_columns : column_step;
  const unsigned across_step = rays.by_rows ? column_step : row_of_columns;
  /* Heights are shares of the volume's, so that saturating clamps them. */
  const float last_slice = (float) (gf_plane_stack_count (&op.slices) - 1);
  const float per_slice = 1.0f / fmaxf (last_slice, 1.0f);
  const float middle = (op.cone.middle_row - (float) op.slices.first) * per_slice;
  const auto height = [&] (int i) {
    return (float) (op.views.first + first_row + i * row_step) - op.cone.middle_row;
  };
  const Lines lines = find_lines (op, rays);
  const float *columns =
      arguments.columns + (lines.first + 1) * line_step + (PARALLEL ? first_row : 0);
  float sums[ROWS] = {};

#pragma unroll 4
  for (int line = lines.first; line < lines.end; line++, columns += line_step)
    {
      const float position = fmaf ((float) line, rays.slope, rays.start + 1.0f);
      const float spread = fmaf ((float) line, rays.spread_step, rays.spread);
      const float column = fminf (fmaxf (floorf (position), 0.0f), (float) side);
      const float right_weight = __saturatef (position - column), left_weight = 1.0f - right_weight;
      const float *left = opaque (columns + (size_t) whole_part (column) * across_step);
      const float *right = opaque (left + across_step);
      const auto add = [&] (int i, float on_left, float on_right) {
        sums[i] = fmaf (left_weight, on_left, fmaf (right_weight, on_right, sums[i]));
      };

      if constexpr (PARALLEL)
        {
          const float4 a = __ldg (reinterpret_cast<const float4 *> (left));
          const float4 b = __ldg (reinterpret_cast<const float4 *> (right));

          add (0, a.x, b.x), add (1, a.y, b.y), add (2, a.z, b.z), add (3, a.w, b.w);
        }
      else
#pragma unroll
        for (int i = 0; i < ROWS; i++)
          {
            const float z =
                last_slice * __saturatef (fmaf (height (i) * per_slice, spread, middle));
            const unsigned slice = whole_part (z);
            const float fraction = z - (float) slice;
            const auto sample = [&] (const float *voxel) {
              return fmaf (fraction, __ldg (voxel + 1) - __ldg (voxel), __ldg (voxel));
            };

            add (i, sample (left + slice), sample (right + slice));
          }
    }
#pragma unroll
  for (int i = 0; i < ROWS; i++)
    if (first_row + i * row_step < op.views.height)
      gf_plane_stack_row (&op.views, view, first_row + i * row_step)[bin] =
          sums[i] * gf_cone_step_length (&rays, height (i));
}

GF_KERNEL (cone_back_project, GfConeBackProjectArguments, GF_CONE_THREADS, 2, back_project)
GF_KERNEL (cone_back_project_voxels, GfConeBackProjectArguments, GF_CONE_THREADS, 4,
           back_project_voxel)
GF_KERNEL (cone_make_columns, GfConeProjectArguments, GF_CONE_THREADS, 4, make_columns)
GF_KERNEL (cone_project, GfConeProjectArguments, GF_CONE_THREADS, 2, project<false>)
GF_KERNEL (cone_project_parallel, GfConeProjectArguments, GF_CONE_THREADS, 4, project<true>)
