/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Back-projecting many slices of a parallel beam at once.
 *
 * A thread holds a patch of 2 × 2 pixels in each of several slices. In any view the patch lies
 * within four bins, so it reads one sample for each pixel, where a lone pixel reads two; and its
 * weights serve all the slices. */

#include "gpu/kernels/footprint.cuh"
#include "gpu/kernels/tomography-arguments.h"

/* One bin or one pixel, in four slices. */
struct alignas (16) Quad
{
  float slices[4];
};

/* A pixel's linear interpolation weights for three neighbouring bins. */
struct Tent
{
  float before, middle, after;
};

/* `position` is from the middle bin, and at most one bin away. */
GF_DEVICE Tent
tent_at (float position)
{
  return { __saturatef (-position), 1.0f - fabsf (position), __saturatef (position) };
}

GF_DEVICE void
add (Quad &sum, float weight, const Quad &bin)
{
#pragma unroll
  for (int i = 0; i < 4; i++)
    sum.slices[i] = fmaf (weight, bin.slices[i], sum.slices[i]);
}

GF_DEVICE void
add (Quad &sum, const Tent &tent, const Quad *bins)
{
  add (sum, tent.before, bins[0]);
  add (sum, tent.middle, bins[1]);
  add (sum, tent.after, bins[2]);
}

template <int QUADS> struct Stack
{
  /* Indexed by the pixel in the patch, x + 2 y. */
  using Sums = Quad[4][QUADS];

  static constexpr int WINDOW_QUADS = QUADS * GF_STACK_WINDOW;

  /* One warp copies the tile's bins of one view to shared memory. */
  GF_DEVICE void
  load_window (const GfPlaneStack &views, int view, int first_bin, int first_slice, Quad *window)
  {
#pragma unroll
    for (int start = 0; start < GF_STACK_WINDOW; start += GF_WARP)
      {
        const int entry = start + (int) (threadIdx.x % GF_WARP), bin = first_bin + entry;
        const bool wanted =
            entry < GF_STACK_WINDOW && (unsigned) bin < (unsigned) views.plane.width;
        const float *sample = gf_plane_stack_row (&views, view, first_slice) + bin;
        Quad quads[QUADS];

#pragma unroll
        for (int i = 0; i < 4 * QUADS; i++, sample += views.plane.stride / sizeof (float))
          quads[i / 4].slices[i % 4] =
              wanted && first_slice + i < views.height ? __ldg (sample) : 0.0f;
#pragma unroll
        for (int q = 0; q < QUADS; q++)
          if (entry < GF_STACK_WINDOW)
            window[q * GF_STACK_WINDOW + entry] = quads[q];
      }
  }

  /* LOWEST is the pixel that falls on the lowest bin, at `position`. */
  template <int LOWEST>
  GF_DEVICE void
  add_view (const Quad *window, float position, float per_x, float per_y, Sums &sums)
  {
    const float whole = floorf (position), fraction = position - whole;
    const Tent beside = tent_at (fraction + (per_x - 1.0f));
    const Tent below = tent_at (fraction + (per_y - 1.0f));
    const Tent highest = tent_at (fraction + (per_x + per_y - 2.0f));

    window += whole_part (position);
#pragma unroll
    for (int q = 0; q < QUADS; q++, window += GF_STACK_WINDOW)
      {
        const Quad bins[] = { window[0], window[1], window[2], window[3] };

        add (sums[LOWEST][q], 1.0f - fraction, bins[0]);
        add (sums[LOWEST][q], fraction, bins[1]);
        add (sums[LOWEST ^ 1][q], beside, bins);
        add (sums[LOWEST ^ 2][q], below, bins);
        add (sums[LOWEST ^ 3][q], highest, bins + 1);
      }
  }

  /* (x, y) is the patch's first pixel, in the tile. */
  GF_DEVICE void
  add_view (const Quad *window, Footprint footprint, float x, float y, Sums &sums)
  {
    const float lowest =
        footprint.corner + fminf (footprint.per_x, 0.0f) + fminf (footprint.per_y, 0.0f);
    const float position = fmaf (x, footprint.per_x, fmaf (y, footprint.per_y, lowest));
    const float per_x = fabsf (footprint.per_x), per_y = fabsf (footprint.per_y);

    if (footprint.per_y < 0.0f)
      footprint.per_x < 0.0f ? add_view<3> (window, position, per_x, per_y, sums)
                             : add_view<2> (window, position, per_x, per_y, sums);
    else
      footprint.per_x < 0.0f ? add_view<1> (window, position, per_x, per_y, sums)
                             : add_view<0> (window, position, per_x, per_y, sums);
  }

  GF_DEVICE void
  store_pixel (const GfStackBackProjectOp &op, int x, int y, int first_slice,
               const Quad (&sums)[QUADS])
  {
    const bool reached = reaches_tile (op.radius, 1, x - op.beam.axis_x, y - op.beam.axis_y);
    const int count = op.views.height - first_slice;
    const size_t step = op.slices.plane.stride / sizeof (float) * op.slices.height;
    float *pixels = gf_plane_stack_row (&op.slices, first_slice, y) + x;
    float earlier[4 * QUADS];

    /* All of the loads first, so that memory is waited for once. */
#pragma unroll
    for (int i = 0; i < 4 * QUADS; i++)
      earlier[i] = op.accumulate && reached && i < count ? pixels[i * step] : 0.0f;
#pragma unroll
    for (int i = 0; i < 4 * QUADS; i++)
      {
        const float value = fmaf (sums[i / 4].slices[i % 4], op.scale, earlier[i]);

        if (i < count)
          pixels[i * step] = !reached || (op.non_negative && value < 0.0f) ? 0.0f : value;
      }
  }

  GF_DEVICE void
  run (const GfStackArguments &arguments, int block_x, int block_y)
  {
    const GfStackBackProjectOp &op = arguments.op;
    Footprint *footprints = shared_memory<Footprint> ();
    Quad *windows = reinterpret_cast<Quad *> (footprints + GF_STACK_FOOTPRINTS);
    const int tiles_down = (op.slices.height + GF_STACK_TILE - 1) / GF_STACK_TILE;
    const int tile_x = block_x * GF_STACK_TILE, tile_y = block_y % tiles_down * GF_STACK_TILE;
    const int first_slice = block_y / tiles_down * 4 * QUADS;
    const double left = tile_x - op.beam.axis_x, top = tile_y - op.beam.axis_y;
    const int n_views =
        reaches_tile (op.radius, GF_STACK_TILE, left, top) ? gf_plane_stack_count (&op.views) : 0;
    /* Eight lanes are 4 × 2 patches, whose first bins lie in different banks or are the same. */
    const int thread = threadIdx.x, warp = thread / GF_WARP;
    const int x = 2 * (thread % 4 + thread / 8 % 4 * 4), y = 2 * (thread / 4 % 2 + warp * 2);
    Sums sums = {};

    for (int first = 0; first < n_views; first += GF_STACK_VIEWS)
      {
        const Footprint *own = footprints + first % GF_STACK_FOOTPRINTS;
        const int count = min ((int) GF_STACK_VIEWS, n_views - first);

        if (own == footprints)
          {
            if (thread < min ((int) GF_STACK_FOOTPRINTS, n_views - first))
              footprints[thread] =
                  find_footprint (op.beam, GF_STACK_TILE, op.directions[first + thread], left, top);
            __syncthreads ();
          }
        if (warp < count)
          load_window (op.views, first + warp, own[warp].first_bin, first_slice,
                       windows + warp * WINDOW_QUADS);
        __syncthreads ();
#pragma unroll 1
        for (int view = 0; view < count; view++)
          add_view (windows + view * WINDOW_QUADS, own[view], (float) x, (float) y, sums);
        __syncthreads ();
      }
#pragma unroll
    for (int pixel = 0; pixel < 4; pixel++)
      {
        const int column = tile_x + x + pixel % 2, row = tile_y + y + pixel / 2;

        if (column < op.slices.plane.width && row < op.slices.height)
          store_pixel (op, column, row, first_slice, sums[pixel]);
      }
  }
};

GF_KERNEL (stack_back_project_4, GfStackArguments, GF_STACK_THREADS, 4, Stack<1>::run)
GF_KERNEL (stack_back_project_16, GfStackArguments, GF_STACK_THREADS, 2, Stack<4>::run)
