/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The Gaussian's operations: both passes of a small one, and one matrix of a large one. */

#include "cpu/line.h"
#include "cpu/row-sums.h"

enum
{
  TILE_WIDTH = 256,
  TILE_HEIGHT = 256,
  TILE_FLOATS = 4 * TILE_WIDTH,  /* a row of a tile, in all channels */
  ROW_STRIDE = TILE_FLOATS + 16, /* keeps a column of rows out of one cache set */
  ROW_VECTORS = 8,               /* sums in flight, which hide the latency of an FMA */
  ROW_STEP = ROW_VECTORS * GF_LANES,
  PADDED_WIDTH = TILE_WIDTH + 2 * GF_MAX_GAUSSIAN_RADIUS + 24,
  MAX_WINDOW = 2 * GF_MAX_GAUSSIAN_RADIUS + GF_MATRIX_GROUP,
  CACHED_ROWS = 64,
  BATCH = 16,
  LINES = 12 /* rows times channels in a horizontal pass; every channel count divides it */
};

/* Each row of an intermediate plane is planar, like a GfLine. */
static GfLine
intermediate_line (const GfPlane *plane, int x, int y, int length)
{
  return (GfLine){ gf_float_row (plane, y) + x, plane->width, length };
}

static void
copy_line (GfLine to, GfLine from, int channels)
{
  for (int c = 0; c < channels; c++)
    memcpy (gf_line_channel (to, c), gf_line_channel (from, c), to.length * sizeof (float));
}

/* A sum that has overflowed would meet the next pass's weights of 0, and spread as NaN. */
GF_TEMPLATE GfFloats
keep_finite (GfFloats sums)
{
  const GfFloats bounded = gf_min (gf_max (sums, gf_splat (-G_MAXFLOAT)), gf_splat (G_MAXFLOAT));

  return gf_select ((sums >= bounded) | (sums <= bounded), bounded, gf_splat (0.0f));
}

static void
load_premultiplied (GfLine line, const GfPlane *plane, int x, int y, GfEdge edge)
{
  if (plane->intermediate)
    {
      copy_line (line, intermediate_line (plane, x, y, line.length), plane->channels);
      for (int c = 0; c < plane->channels; c++)
        for (int i = 0; i < line.length; i += GF_LANES)
          gf_store (gf_line_channel (line, c) + i,
                    keep_finite (gf_load (gf_line_channel (line, c) + i)));
      return;
    }
  gf_line_load (line, plane, x, y, edge);
  gf_line_premultiply (line, plane->channels);
}

GF_TEMPLATE void
mix (int channels, GfLine blurred, GfLine original, float amount)
{
  GF_INDEPENDENT
  for (int i = 0; i < blurred.length; i++)
    gf_line_set (blurred, channels, i,
                 gf_gaussian_mix (gf_line_get (blurred, channels, i),
                                  gf_line_get (original, channels, i), amount));
}

static bool
has_empty_pixel (GfLine line, int channels)
{
  const float *alpha = gf_line_channel (line, channels - 1);
  int found = 0;

  for (int i = 0; i < line.length; i++)
    found |= fabsf (alpha[i]) < GF_LEAST_ALPHA;
  return found;
}

/* `spare` has room for a line like `blurred`. */
static void
write_blurred (const GfOutput *output, GfLine blurred, float *spare, int x, int y)
{
  const int channels = output->target.channels;

  if (output->target.intermediate)
    {
      copy_line (intermediate_line (&output->target, x, y, blurred.length), blurred, channels);
      return;
    }
  if (output->amount != 1.0f || gf_has_alpha (channels))
    {
      GfLine original = blurred;

      /* At the full amount only a fully transparent pixel needs the original. */
      if (output->amount != 1.0f || has_empty_pixel (blurred, channels))
        {
          original.values = spare;
          gf_line_load (original, &output->original, x, y, GF_EDGE_CLAMP);
        }
      GF_FOR_CHANNELS (channels, mix, blurred, original, output->amount);
    }
  gf_line_store (blurred, &output->target, x, y);
}

/* Row i of the sums that gf_add_weighted_rows () made from lines like `first`. */
static GfLine
group_row (GfLine first, int channels, int i)
{
  first.values += (ptrdiff_t) i * channels * first.pitch;
  return first;
}

/* Moves an op's planes to the page of a tile, and returns the tile's place there. */
static GfRect
enter_page (const GfRect *tile, GfPlane *input, GfOutput *output)
{
  const int height = output->target.height;

  *input = gf_plane_page (*input, tile->y / height);
  *output = gf_output_page (*output, tile->y / height);
  return (GfRect){ tile->x, tile->y % height, tile->width, tile->height };
}

/* Small Gaussians */

typedef struct
{
  float window[MAX_WINDOW][ROW_STRIDE]; /* a ring of rows that are blurred along x */
  float padded[4 * PADDED_WIDTH];
  float sums[GF_MATRIX_GROUP * TILE_FLOATS];
  float spare[TILE_FLOATS];
  float inside[TILE_WIDTH];
  float weights[MAX_WINDOW][GF_MATRIX_GROUP];
} SmallScratch;

static void
convolve_row (float *to, const float *centers, int length, const float *taps, int radius)
{
  for (int x = 0; x < length; x += ROW_STEP)
    {
      GfFloats sums[ROW_VECTORS] = { 0 };

      for (int d = -radius; d <= radius; d++)
        for (ptrdiff_t v = 0; v < ROW_VECTORS; v++)
          sums[v] =
              gf_fma (gf_splat (taps[ABS (d)]), gf_load (centers + x + d + v * GF_LANES), sums[v]);
      for (ptrdiff_t v = 0; v < ROW_VECTORS; v++)
        gf_store (to + x + v * GF_LANES, keep_finite (sums[v]));
    }
}

static void
blur_along_x (const GfGaussianOp *op, GfLine row, float *buffer, int x, int y)
{
  const int radius = op->radius[0];
  const GfLine padded = { buffer, PADDED_WIDTH, row.length + 2 * radius };

  load_premultiplied (padded, &op->input, x - radius, y, op->edge);
  for (int c = 0; c < op->input.channels; c++)
    convolve_row (gf_line_channel (row, c), gf_line_channel (padded, c) + radius, row.length,
                  op->taps[0], radius);
}

static void
renormalize (const GfGaussianOp *op, GfLine row, const float *inside_x, int y)
{
  const float inside_y = gf_taps_inside (op->taps[1], op->radius[1], y, op->input.height);

  for (int c = 0; c < op->input.channels; c++)
    for (int i = 0; i < row.length; i++)
      gf_line_channel (row, c)[i] /= inside_x[i] * inside_y;
}

static void
blur_small_tile (const GfRect *place, gpointer memory, gconstpointer data)
{
  GfGaussianOp page = *(const GfGaussianOp *) data, *op = &page;
  const GfRect area = enter_page (place, &op->input, &op->output), *tile = &area;
  SmallScratch *scratch = memory;
  const int channels = op->input.channels, radius = op->radius[1];
  const int n_rows = 2 * radius + GF_MATRIX_GROUP;
  const int left = op->x + tile->x, top = op->y + tile->y;
  const GfLine sums = { scratch->sums, gf_round_up (tile->width, ROW_STEP), tile->width };
  const float *rows[MAX_WINDOW];

  for (int e = 0; e < n_rows; e++)
    for (int i = 0; i < GF_MATRIX_GROUP; i++)
      scratch->weights[e][i] =
          ABS (e - radius - i) <= radius ? op->taps[1][ABS (e - radius - i)] : 0.0f;
  if (op->edge == GF_EDGE_IGNORE)
    for (int i = 0; i < tile->width; i++)
      scratch->inside[i] = gf_taps_inside (op->taps[0], op->radius[0], left + i, op->input.width);

  for (int y = 0, loaded = 0; y < tile->height; y += GF_MATRIX_GROUP)
    {
      for (; loaded < y + n_rows; loaded++)
        blur_along_x (op, (GfLine){ scratch->window[loaded % n_rows], sums.pitch, sums.length },
                      scratch->padded, left, top + loaded - radius);
      for (int e = 0; e < n_rows; e++)
        rows[e] = scratch->window[(y + e) % n_rows];
      memset (sums.values, 0, sizeof (float) * GF_MATRIX_GROUP * channels * sums.pitch);
      gf_add_weighted_rows (sums.values, channels * sums.pitch, rows, scratch->weights[0], n_rows);

      for (int i = 0; i < MIN (GF_MATRIX_GROUP, tile->height - y); i++)
        {
          const GfLine row = group_row (sums, channels, i);

          if (op->edge == GF_EDGE_IGNORE)
            renormalize (op, row, scratch->inside, top + y + i);
          write_blurred (&op->output, row, scratch->spare, tile->x, tile->y + y + i);
        }
    }
}

void
GF_PER_PATH (gf_cpu_gaussian) (GfDevice *device, const GfGaussianOp *op)
{
  GfTileLoop loop = {
    blur_small_tile, op,          op->output.target.width, op->output.target.height,
    TILE_WIDTH,      TILE_HEIGHT, sizeof (SmallScratch),   .depth = op->input.depth
  };

  gf_tile_loop_spread (device, &loop, MAX (2 * op->radius[1], 16));
  gf_tile_loop_run (device, &loop);
}

/* A matrix down the columns */

typedef struct
{
  float cache[CACHED_ROWS][ROW_STRIDE]; /* neighbouring groups share most of their rows */
  float sums[GF_MATRIX_GROUP * TILE_FLOATS];
  float spare[TILE_FLOATS];
  int cached_row[CACHED_ROWS];
} ColumnScratch;

/* Points `rows` at as many of the inputs as the cache can hold at once, and returns how many. */
static int
fetch_rows (const GfPlane *input, int x, GfLine shape, const int *inputs, int n_inputs,
            ColumnScratch *scratch, const float **rows)
{
  guint64 slots_in_use = 0;
  int n = 0;

  for (; n < MIN (n_inputs, BATCH); n++)
    {
      const int slot = inputs[n] % CACHED_ROWS;

      rows[n] = shape.values = scratch->cache[slot];
      if (scratch->cached_row[slot] != inputs[n])
        {
          if (slots_in_use >> slot & 1)
            break;
          load_premultiplied (shape, input, x, inputs[n], GF_EDGE_CLAMP);
          scratch->cached_row[slot] = inputs[n];
        }
      slots_in_use |= (guint64) 1 << slot;
    }
  return n;
}

static void
apply_to_columns (const GfRect *place, gpointer memory, gconstpointer data)
{
  GfMatrixOp page = *(const GfMatrixOp *) data, *op = &page;
  const GfRect area = enter_page (place, &op->input, &op->output), *tile = &area;
  const GfMatrix *matrix = &op->matrix;
  ColumnScratch *scratch = memory;
  const int channels = op->input.channels, bottom = tile->y + tile->height;
  const GfLine sums = { scratch->sums, gf_round_up (tile->width, GF_ROW_SUM_STEP), tile->width };

  memset (scratch->cached_row, -1, sizeof scratch->cached_row);
  for (int y = tile->y; y < bottom; y += GF_MATRIX_GROUP)
    {
      const int group = y / GF_MATRIX_GROUP, end = matrix->starts[group + 1];

      memset (sums.values, 0, sizeof (float) * GF_MATRIX_GROUP * channels * sums.pitch);
      for (int e = matrix->starts[group], n; e < end; e += n)
        {
          const float *rows[BATCH];

          n = fetch_rows (&op->input, tile->x, sums, matrix->inputs + e, end - e, scratch, rows);
          gf_add_weighted_rows (sums.values, channels * sums.pitch, rows, matrix->weights[e], n);
        }
      for (int i = 0; i < MIN (GF_MATRIX_GROUP, bottom - y); i++)
        write_blurred (&op->output, group_row (sums, channels, i), scratch->spare, tile->x, y + i);
    }
}

/* A matrix along the rows */

static int
line_pitch (int width)
{
  return gf_round_up (width, 32) + 16; /* an odd number of cache lines, as for ROW_STRIDE */
}

static void
apply_to_lines (const GfMatrix *matrix, GfLine from, GfLine to)
{
  for (int x = 0, group = 0; x < to.length; x += GF_MATRIX_GROUP, group++)
    {
      GfQuad sums[LINES] = { 0 };

      for (int e = matrix->starts[group]; e < matrix->starts[group + 1]; e++)
        {
          GfQuad weights;

          memcpy (&weights, matrix->weights[e], sizeof weights);
          for (int i = 0; i < LINES; i++)
            sums[i] = gf_quad_fma (weights, gf_line_channel (from, i)[matrix->inputs[e]], sums[i]);
        }
      for (int i = 0; i < LINES; i++)
        *(GfQuad *) (gf_line_channel (to, i) + x) = sums[i];
    }
}

static void
apply_to_rows (const GfRect *place, gpointer memory, gconstpointer data)
{
  GfMatrixOp page = *(const GfMatrixOp *) data, *op = &page;
  const GfRect area = enter_page (place, &op->input, &op->output), *tile = &area;
  const int channels = op->input.channels;
  const GfLine from = { memory, line_pitch (op->input.width), op->input.width };
  const GfLine to = { gf_line_channel (from, LINES), line_pitch (tile->width), tile->width };

  for (int i = 0; i < tile->height; i++)
    load_premultiplied (group_row (from, channels, i), &op->input, 0, tile->y + i, GF_EDGE_CLAMP);
  apply_to_lines (&op->matrix, from, to);
  for (int i = 0; i < tile->height; i++)
    write_blurred (&op->output, group_row (to, channels, i), gf_line_channel (to, LINES), 0,
                   tile->y + i);
}

void
GF_PER_PATH (gf_cpu_apply_matrix) (GfDevice *device, const GfMatrixOp *op)
{
  const GfPlane *target = &op->output.target;
  GfTileLoop loop = {
    .data = op, .width = target->width, .height = target->height, .depth = target->depth
  };

  if (op->vertical)
    {
      loop.func = apply_to_columns;
      loop.tile_width = TILE_WIDTH;
      loop.tile_height = TILE_HEIGHT / 4;
      loop.scratch_size = sizeof (ColumnScratch);
      gf_tile_loop_spread (device, &loop, GF_MATRIX_GROUP);
    }
  else
    {
      loop.func = apply_to_rows;
      loop.tile_width = target->width;
      loop.tile_height = LINES / target->channels;
      loop.scratch_size = sizeof (float) * LINES * line_pitch (op->input.width)
                          + sizeof (float) * (LINES + 4) * line_pitch (target->width);
    }
  gf_tile_loop_run (device, &loop);
}
