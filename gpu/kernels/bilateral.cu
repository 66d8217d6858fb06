/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The exact bilateral. A block keeps its tile and the tile's surroundings in shared memory; a
 * window too large for that is taken in chunks. A thread has a short column of outputs, and goes
 * along the rows of their windows, so that each tap that it reads serves all that reach it. In a
 * volume it does that for each page of the window in turn. A small window's loops would cost as
 * much as its taps, so those radii have straight-line kernels, whose sums have the same order. */

#include "gpu/kernels/bilateral-finish.cuh"
#include "gpu/kernels/bilateral-levels.cuh"

/* RADIUS is 0 for any. */
template <typename Weights, int ROWS, int RADIUS = 0> struct Bilateral
{
  static constexpr int N_WARPS = GF_BILATERAL_MAX_THREADS / GF_WARP;

  using Tap = typename Weights::Tap;
  using Packed = typename Weights::Packed;
  using Center = decltype (Weights::center (Packed{}));
  using Sums = float[ROWS][Weights::SUMS];

  /* A thread keeps to one column, and has a batch of loads under way before it uses the first. */
  template <typename Sample, int CHANNELS>
  GF_DEVICE void
  load_pixels (const GfBilateralArguments &arguments, const GfRect &area, int page, Packed *tile)
  {
    constexpr int MOST_STEP = GF_BILATERAL_MAX_THREADS / (GF_WARP + 2 * RADIUS);
    constexpr int BATCH = RADIUS ? (N_WARPS * ROWS + 2 * RADIUS - 1) / MOST_STEP + 1 : 4;
    const GfBilateralOp &op = arguments.op;
    const unsigned thread = threadIdx.y * GF_WARP + threadIdx.x;
    const int step = GF_BILATERAL_MAX_THREADS / area.width, first = thread / area.width,
              column = thread % area.width;
    const bool at_border = (area.x | area.y) < 0 || area.x + area.width > op.input.width
                           || area.y + area.height > op.input.height;
    const int x =
        at_border ? border_index (area.x + column, op.input.width, op.edge) : area.x + column;
    GfPlane input = with_channels<CHANNELS> (gf_plane_page (op.input, max (page, 0)));

    input.pixels = opaque ((uint8_t *) pixel_address<Sample> (input, max (x, 0), 0));
#pragma unroll 1
    for (int row = first; first < step && row < area.height; row += BATCH * step)
      {
        Stored<Sample> stored[BATCH];
        int y[BATCH];

#pragma unroll
        for (int i = 0; i < BATCH; i++)
          y[i] = area.y + min (row + i * step, area.height - 1);
        if (at_border)
          {
#pragma unroll
            for (int i = 0; i < BATCH; i++)
              y[i] = border_index (y[i], op.input.height, op.edge);
          }
#pragma unroll
        for (int i = 0; i < BATCH; i++)
          stored[i] = fetch<Sample> (input, 0, max (y[i], 0));
#pragma unroll
        for (int i = 0; i < BATCH; i++)
          if (row + i * step < area.height)
            tile[(row + i * step) * area.width + column] =
                Weights::pack (arguments, stored[i], (x | y[i] | page) >= 0);
        if (RADIUS > 0)
          break;
      }
  }

  template <typename Sample>
  GF_DEVICE void
  load_tile_as (const GfBilateralArguments &arguments, const GfRect &area, int page, Packed *tile)
  {
    if (arguments.op.input.channels == Weights::COLORS)
      load_pixels<Sample, Weights::COLORS> (arguments, area, page, tile);
    else
      load_pixels<Sample, Weights::COLORS + 1> (arguments, area, page, tile);
  }

  /* Loads the pixels that the tile at (left, top, z) needs for `chunk` of the window, which is in
   * offsets from a thread's first output. Returns the row pitch. */
  GF_DEVICE int
  load_tile (const GfBilateralArguments &arguments, int left, int top, int z, const GfRect &chunk,
             Packed *tile)
  {
    const GfBilateralOp &op = arguments.op;
    const GfRect area = { left + chunk.x, top + chunk.y, GF_WARP - 1 + chunk.width,
                          (N_WARPS - 1) * ROWS + chunk.height };
    const int page =
        !RADIUS && op.z_radius > 0 ? border_index (z, gf_plane_depth (&op.input), op.edge) : z;

    if (op.input.sample == GF_SAMPLE_U8 || Weights::OPAQUE_8_BIT)
      load_tile_as<uint8_t> (arguments, area, page, tile);
    else if (op.input.sample == GF_SAMPLE_U16)
      load_tile_as<uint16_t> (arguments, area, page, tile);
    else
      load_tile_as<float> (arguments, area, page, tile);
    __syncthreads ();
    return area.width;
  }

  template <int FIRST, int END, int COUNT>
  GF_DEVICE void
  add_taps (const GfBilateralArguments &arguments, const Packed *taps, int dx,
            const Center (&centers)[ROWS], Sums &sums)
  {
#pragma unroll
    for (int k = 0; k < COUNT; k++)
      {
        const Tap tap = Weights::tap (arguments, taps[k], dx + k);

#pragma unroll
        for (int i = FIRST; i < END; i++)
          Weights::add (tap, centers[i], sums[i], i);
      }
  }

  /* Each row of the window is summed apart. Its vertical weight then takes one product, and
   * hundreds of thousands of small terms are not added to one float, where they would be lost. */
  template <int FIRST, int END>
  GF_DEVICE void
  add_to_totals (const GfBilateralArguments &arguments, int dy, const Sums &sums, Sums &totals)
  {
#pragma unroll
    for (int i = FIRST; i < END; i++)
#pragma unroll
      for (int k = 0; k < Weights::SUMS; k++)
        totals[i][k] = fmaf (spatial_weight (arguments, dy - i), sums[i][k], totals[i][k]);
  }

  /* Adds a row of the tile, `dy` below the first output, to the outputs from FIRST to before END.
   */
  template <int FIRST, int END>
  GF_DEVICE void
  add_row (const GfBilateralArguments &arguments, const GfRect &chunk, const Packed *row, int dy,
           const Center (&centers)[ROWS], Sums &totals)
  {
    /* The default window is a whole number of batches wide. */
    constexpr int BATCH = 5;
    const int end = chunk.x + chunk.width;
    int dx = chunk.x;
    Sums sums = {};

#pragma unroll 1
    for (; dx + BATCH <= end; dx += BATCH, row += BATCH)
      add_taps<FIRST, END, BATCH> (arguments, row, dx, centers, sums);
#pragma unroll 1
    for (; dx < end; dx++, row++)
      add_taps<FIRST, END, 1> (arguments, row, dx, centers, sums);
    add_to_totals<FIRST, END> (arguments, dy, sums, totals);
  }

  /* From row DY down. */
  template <int DY = -RADIUS>
  GF_DEVICE void
  add_small_window (const GfBilateralArguments &arguments, const Packed *row, int pitch,
                    const Center (&centers)[ROWS], Sums &totals)
  {
    constexpr int FIRST = DY > RADIUS ? DY - RADIUS : 0,
                  END = DY + RADIUS < ROWS ? DY + RADIUS + 1 : ROWS;
    Sums sums = {};

    add_taps<FIRST, END, 2 * RADIUS + 1> (arguments, row, -RADIUS, centers, sums);
    add_to_totals<FIRST, END> (arguments, DY, sums, totals);
    if constexpr (DY + 1 < ROWS + RADIUS)
      add_small_window<DY + 1> (arguments, row + pitch, pitch, centers, totals);
  }

  /* A row near the window's top affects only the thread's first `top` outputs, and one near its
   * bottom only the last `bottom`. There is a copy of the loop for each such range; this picks the
   * shortest. */
  template <int COUNT = ROWS, typename... Arguments>
  GF_DEVICE void
  add_row_to_reached (int top, int bottom, Arguments &&...arguments)
  {
    if constexpr (COUNT > 1)
      if (min (top, bottom) < COUNT)
        return add_row_to_reached<COUNT - 1> (top, bottom, arguments...);
    if constexpr (COUNT < ROWS)
      if (bottom < top)
        return add_row<ROWS - COUNT, ROWS> (arguments...);
    add_row<0, COUNT> (arguments...);
  }

  /* Returns the offset of the page that follows: the opposite one, and then one further in. Sums
   * count relative to the weight of the page in hand, so the taps need no factor for it. */
  GF_DEVICE int
  turn_page (const GfBilateralOp &op, int dz, Sums &totals)
  {
    if (dz < 0)
      return -dz;

    const float ratio = fast_exp2 (op.z_scale * op.z_scale * (float) (1 - 2 * dz));

#pragma unroll
    for (int i = 0; i < ROWS * Weights::SUMS; i++)
      totals[i / Weights::SUMS][i % Weights::SUMS] *= ratio;
    return 1 - dz;
  }

  GF_DEVICE void
  run (const GfBilateralArguments &arguments, int block_x, int block_y)
  {
    const GfBilateralOp &op = arguments.op;
    const int page = !RADIUS && op.output.target.depth > 1 ? block_y / arguments.blocks_down : 0;
    const int left = block_x * GF_WARP;
    const int top = (block_y - page * arguments.blocks_down) * N_WARPS * ROWS;
    const int radius = RADIUS ? RADIUS : op.radius;
    const GfRect reach = { -radius, -radius, 2 * radius + 1, 2 * radius + ROWS };
    const bool one_chunk = RADIUS
                           || (op.z_radius == 0 && arguments.chunk_width >= reach.width
                               && arguments.chunk_height >= reach.height);
    Packed *tile = reinterpret_cast<Packed *> (shared_memory<char> () + Weights::TABLE_BYTES);
    Center centers[ROWS] = {};
    Sums sums = {};
    float changes[ROWS][Weights::COLORS];

    Weights::prepare (op);

    /* A single chunk includes the centre pixels. Otherwise they are loaded first, as a chunk of
     * their own. The rest go down and then across, so that no sum's order depends on the chunks'
     * height. */
    GfRect chunk = one_chunk ? reach : GfRect{ 0, 0, 1, ROWS };
    int dz = -op.z_radius;

    for (bool first = true; chunk.width > 0; first = false)
      {
        const int z = op.z + page + (first ? 0 : dz);
        const int pitch = load_tile (arguments, op.x + left, op.y + top, z, chunk, tile);
        const Packed *row = tile + (threadIdx.y * ROWS * pitch + threadIdx.x);

        if (first)
#pragma unroll
          for (int i = 0; i < ROWS; i++)
            centers[i] = Weights::center (row[(i - chunk.y) * pitch - chunk.x]);
        if constexpr (RADIUS > 0)
          {
            add_small_window (arguments, row, pitch, centers, sums);
            break;
          }
        if (first && !one_chunk)
          chunk = { reach.x, reach.y };
        else
#pragma unroll 1
          for (const int end = chunk.y + chunk.height; chunk.y < end; chunk.y++, row += pitch)
            add_row_to_reached (chunk.y - reach.y + 1, reach.y + reach.height - chunk.y, arguments,
                                chunk, row, chunk.y, centers, sums);
        if (chunk.y == reach.y + reach.height)
          chunk = { chunk.x + chunk.width, reach.y };
        if (chunk.x == reach.x + reach.width && dz != 0)
          {
            chunk.x = reach.x;
            dz = turn_page (op, dz, sums);
          }
        chunk.width = min (arguments.chunk_width, reach.x + reach.width - chunk.x);
        chunk.height = min (arguments.chunk_height, reach.y + reach.height - chunk.y);
        __syncthreads ();
      }

#pragma unroll
    for (int i = 0; i < ROWS; i++)
#pragma unroll
      for (int c = 0; c < Weights::COLORS; c++)
        changes[i][c] = Weights::change (op, centers[i], sums[i], c);

    const int x = left + (int) threadIdx.x, y = top + (int) threadIdx.y * ROWS;
    GfBilateralOp own = op;

    own.input = gf_plane_page (op.input, op.z + page);
    own.output = gf_output_page (op.output, page);
    if constexpr (Weights::OPAQUE_8_BIT)
      finish_bilateral<uint8_t> (own, x, y, changes);
    else
      finish_bilateral<uint8_t, uint16_t, float> (own, x, y, changes);
  }
};

#define BILATERAL(name, min_blocks, ...)                                                           \
  GF_KERNEL (bilateral_##name, GfBilateralArguments, GF_BILATERAL_MAX_THREADS, min_blocks,         \
             (Bilateral<__VA_ARGS__>::run))
#define SMALL(radius, name, min_blocks, ...)                                                       \
  BILATERAL (name##_radius_##radius, min_blocks, __VA_ARGS__, GF_BILATERAL_SMALL_ROWS, radius)
/* One output a thread makes more threads, for an image too small to fill the card. */
#define BILATERALS(name, rows, min_blocks, ...)                                                    \
  BILATERAL (name##_##rows, min_blocks, __VA_ARGS__, rows)                                         \
  BILATERAL (name##_1, 4, __VA_ARGS__, 1)                                                          \
  SMALL (1, name, (rows) == 4 ? (min_blocks) : 3, __VA_ARGS__)
#define COLOR_BILATERALS(name, rows, min_blocks, ...)                                              \
  BILATERALS (name, rows, min_blocks, __VA_ARGS__)                                                 \
  SMALL (2, name, 3, __VA_ARGS__) SMALL (3, name, 3, __VA_ARGS__) SMALL (4, name, 3, __VA_ARGS__)

BILATERALS (grey, 8, 3, DirectWeights<1, true>)
BILATERALS (channel, 4, 2, DirectWeights<3, true>)
COLOR_BILATERALS (color, 8, 2, DirectWeights<3, false>)
COLOR_BILATERALS (dot_product, 8, 2, DotProductWeights)
COLOR_BILATERALS (byte_product, 6, 3, ByteProductWeights)
BILATERALS (grey_table, 8, 3, TableWeights<1>)
BILATERALS (channel_table, 4, 3, TableWeights<3>)
