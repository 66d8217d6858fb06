/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Cone-beam projection and back-projection. Both interpolate between two vertical columns of the
 * input, resample that at the magnification, and add it to a column of sums. So the input is first
 * transposed, and vectors run down its columns. */

#include "engine/primitives/cone.h"
#include "cpu/kernels.h"
#include "cpu/tile-loop.h"
#include "cpu/vector.h"

enum
{
  TILE_WIDTH = 16, /* a cache line */
  TILE_HEIGHT = 2,
  RUN = 128, /* the most sums in a column at a time */
  SLACK = 3 * GF_LANES,
  TRANSPOSED_ROWS = 16
};

/* A GfPlaneStack transposed so that vertical columns are contiguous, with a border of zero columns.
 */
typedef struct
{
  const GfPlaneStack *stack;
  bool of_slices;
  int width, count; /* columns across, and rows of them: views, or the rows of a slice */
  int depth, pitch;
  float *values;
} Columns;

/* x runs from -1 to the width, and y from -1 to the count. */
GF_TEMPLATE float *
column_at (const Columns *columns, int x, int y)
{
  return columns->values + ((gsize) (y + 1) * (columns->width + 2) + x + 1) * columns->pitch;
}

static void
fill_columns (const GfRect *tile, G_GNUC_UNUSED gpointer scratch, gconstpointer data)
{
  const Columns *columns = data;
  const int y = tile->y - 1;

  memset (column_at (columns, -1, y), 0, sizeof (float) * (columns->width + 2) * columns->pitch);
  if (y < 0 || y == columns->count)
    return;
  for (int top = 0; top < columns->depth; top += TRANSPOSED_ROWS)
    {
      const int count = MIN (TRANSPOSED_ROWS, columns->depth - top);
      const float *rows[TRANSPOSED_ROWS];

      for (int z = 0; z < count; z++)
        rows[z] = columns->of_slices ? gf_plane_stack_row (columns->stack, top + z, y)
                                     : gf_plane_stack_row (columns->stack, y, top + z);
      for (int x = 0; x < columns->width; x++)
        {
          float *column = column_at (columns, x, y) + top;

          for (int z = 0; z < count; z++)
            column[z] = rows[z][x];
        }
    }
}

/* Give back the values when done. */
static Columns
columns_new (GfDevice *device, const GfPlaneStack *stack, bool of_slices)
{
  Columns columns = { .stack = stack,
                      .of_slices = of_slices,
                      .width = stack->plane.width,
                      .count = of_slices ? stack->height : gf_plane_stack_count (stack),
                      .depth = of_slices ? gf_plane_stack_count (stack) : stack->height };

  columns.pitch = columns.depth + GF_LANES;
  columns.values = gf_device_take (device, sizeof (float) * (columns.width + 2)
                                               * (columns.count + 2) * columns.pitch);
  if (columns.values)
    gf_tile_loop_run (device, &(GfTileLoop){ .func = fill_columns,
                                             .data = &columns,
                                             .width = 1,
                                             .height = columns.count + 2,
                                             .tile_width = 1,
                                             .tile_height = 1,
                                             .share = 0.05 });
  return columns;
}

/* What a thread keeps while it fills a row of a tile. */
typedef struct
{
  float sums[TILE_WIDTH][RUN];
  float heights[RUN]; /* of each sum, from the middle row */
  int count;
  float middle_row;
  float blend[]; /* a column */
} Run;

static gsize
run_size (const Columns *columns)
{
  return sizeof (Run) + sizeof (float) * (columns->depth + SLACK);
}

static void
start_run (Run *run, const Columns *columns, const GfCone *cone, int first, int count)
{
  run->count = count;
  run->middle_row = cone->middle_row;
  memset (run->sums, 0, sizeof run->sums);
  memset (run->blend, 0, sizeof (float) * (columns->depth + SLACK));
  for (int i = 0; i < RUN; i++)
    run->heights[i] = (float) (first + MIN (i, count - 1)) - cone->middle_row;
}

GF_TEMPLATE void
add_stretched (int n_vectors, const Columns *columns, Run *run, float *sums, const float *left,
               const float *right, const float weights[2], float stretch)
{
  const int first = columns->stack->first, count = run->count;
  const GfFloats lowest = gf_splat ((float) first), middle = gf_splat (run->middle_row);
  const GfFloats highest = gf_splat ((float) (first + columns->depth - 1));
  const GfFloats left_weight = gf_splat (weights[0]), right_weight = gf_splat (weights[1]);
  const GfFloats ends =
      gf_fma ((GfFloats){ run->heights[0], run->heights[count - 1] }, gf_splat (stretch), middle);
  const GfFloats bounds = gf_min (gf_max (ends, lowest), highest);

  for (int z = (int) bounds[0] - first; z <= (int) bounds[1] - first + 1; z += GF_LANES)
    gf_store (run->blend + z,
              gf_fma (gf_load (left + z), left_weight, gf_load (right + z) * right_weight));
  for (int i = 0; i < count; i += GF_LANES)
    {
      const GfFloats exact = gf_fma (gf_load (run->heights + i), gf_splat (stretch), middle);
      const GfFloats position = gf_min (gf_max (exact, lowest), highest);
      const GfInts index = gf_to_ints (position);

      gf_store (sums + i,
                gf_load (sums + i)
                    + gf_interpolate_near (run->blend + (index[0] - first), index - index[0],
                                           position - gf_to_floats (index), n_vectors));
    }
}

/* Adds the weighted sum of two columns, taken at middle_row + stretch * each height. */
GF_TEMPLATE void
add_between (const Columns *columns, Run *run, float *sums, const float *left, const float *right,
             const float weights[2], float stretch)
{
  if (stretch < 0.99f)
    add_stretched (1, columns, run, sums, left, right, weights, stretch);
  else if (stretch < 1.99f)
    add_stretched (2, columns, run, sums, left, right, weights, stretch);
  else
    add_stretched (0, columns, run, sums, left, right, weights, stretch);
}

typedef struct
{
  gconstpointer op;
  Columns columns;
} Job;

static void
back_project_run (const Job *job, Run *run, int left, int width, int y, int first_slice)
{
  const GfConeBackProjectOp *op = job->op;
  const Columns *columns = &job->columns;
  bool reached[TILE_WIDTH];

  for (int i = 0; i < width; i++)
    reached[i] = gf_cone_reaches (op, left + i, y);
  for (int view = 0; view < columns->count; view++)
    for (int i = 0; i < width; i++)
      if (reached[i])
        {
          const GfConeTaps taps = gf_cone_taps (op, (float) op->directions[view].cos,
                                                (float) op->directions[view].sin, left + i, y);
          const float *column = column_at (columns, taps.bin, view);

          add_between (columns, run, run->sums[i], column, column + columns->pitch, taps.weights,
                       taps.magnification);
        }
  for (int z = 0; z < run->count; z++)
    {
      float *voxels = gf_plane_stack_row (&op->slices, first_slice + z, y) + left;

      for (int i = 0; i < width; i++)
        {
          const float sum = (op->accumulate ? voxels[i] : 0.0f) + op->scale * run->sums[i][z];

          voxels[i] = !reached[i] || (op->non_negative && sum < 0.0f) ? 0.0f : sum;
        }
    }
}

static void
back_project_tile (const GfRect *tile, gpointer scratch, gconstpointer data)
{
  const Job *job = data;
  const GfConeBackProjectOp *op = job->op;
  const int n_slices = gf_plane_stack_count (&op->slices);

  for (int first = 0; first < n_slices; first += RUN)
    for (int y = tile->y; y < tile->y + tile->height; y++)
      {
        start_run (scratch, &job->columns, &op->cone, op->slices.first + first,
                   MIN (RUN, n_slices - first));
        back_project_run (job, scratch, tile->x, tile->width, y, first);
      }
}

static void
project_bin (const Job *job, Run *run, float *sums, int view, int bin)
{
  const GfConeProjectOp *op = job->op;
  const Columns *columns = &job->columns;
  const GfConeRays rays = gf_cone_rays (&op->cone, op->directions[view], bin);

  for (int line = 0; line < columns->width; line++)
    {
      const float position = rays.start + (float) line * rays.slope + 1.0f;
      const float spread = rays.spread + (float) line * rays.spread_step;
      const int next = (int) position;

      if (position <= 0.0f || next > columns->width || spread <= 0.0f)
        continue;

      const float weights[2] = { 1.0f - (position - (float) next), position - (float) next };

      add_between (columns, run, sums,
                   rays.by_rows ? column_at (columns, next - 1, line)
                                : column_at (columns, line, next - 1),
                   rays.by_rows ? column_at (columns, next, line) : column_at (columns, line, next),
                   weights, spread);
    }
  for (int i = 0; i < run->count; i++)
    sums[i] *= gf_cone_step_length (&rays, run->heights[i]);
}

/* A tile is some bins of one view. */
static void
project_tile (const GfRect *tile, gpointer scratch, gconstpointer data)
{
  const Job *job = data;
  const GfConeProjectOp *op = job->op;
  Run *run = scratch;

  for (int first = 0; first < op->views.height; first += RUN)
    {
      start_run (run, &job->columns, &op->cone, op->views.first + first,
                 MIN (RUN, op->views.height - first));
      for (int i = 0; i < tile->width; i++)
        project_bin (job, run, run->sums[i], tile->y, tile->x + i);
      for (int row = 0; row < run->count; row++)
        for (int i = 0; i < tile->width; i++)
          gf_plane_stack_row (&op->views, tile->y, first + row)[tile->x + i] = run->sums[i][row];
    }
}

static void
run_tiles (GfDevice *device, const Job *job, GfTileLoop loop)
{
  loop.data = job;
  loop.tile_width = TILE_WIDTH;
  loop.scratch_size = run_size (&job->columns);
  loop.done = 0.05;
  loop.share = 0.95;
  if (!device->error)
    gf_tile_loop_run (device, &loop);
  gf_device_give_back (device, job->columns.values);
}

void
GF_PER_PATH (gf_cpu_cone_back_project) (GfDevice *device, const GfConeBackProjectOp *op)
{
  run_tiles (device, &(Job){ op, columns_new (device, &op->views, false) },
             (GfTileLoop){ .func = back_project_tile,
                           .width = op->slices.plane.width,
                           .height = op->slices.height,
                           .tile_height = TILE_HEIGHT });
}

/* A parallel beam's slabs may be too thin for a vector. */
static void
project_slice_by_slice (GfDevice *device, const GfConeProjectOp *op)
{
  const GfCone *cone = &op->cone;
  GfProjectOp one = { .views = op->directions,
                      .beam = { cone->axis_pixel, cone->axis_pixel, cone->axis_bin, 1.0 },
                      .scale = 1.0f };

  for (int i = 0; i < op->views.height && !device->error; i++)
    {
      one.image = gf_plane_stack_get (&op->slices, i);
      one.sinogram = gf_plane_stack_sinogram (&op->views, i);
      device->backend->project (device, &one);
    }
}

void
GF_PER_PATH (gf_cpu_cone_project) (GfDevice *device, const GfConeProjectOp *op)
{
  if (isinf (op->cone.distance))
    project_slice_by_slice (device, op);
  else
    run_tiles (device, &(Job){ op, columns_new (device, &op->slices, true) },
               (GfTileLoop){ .func = project_tile,
                             .width = op->views.plane.width,
                             .height = gf_plane_stack_count (&op->views),
                             .tile_height = 1 });
}
