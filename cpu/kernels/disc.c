/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The stages of GfDiscOp. Shrinking and enlarging are separable, so the work on every pixel is done
 * down the columns, where it vectorises. */

#include "cpu/line.h"
#include "engine/primitives/disc-stages.h"

enum
{
  TILE_WIDTH = 512, /* in pixels */
  N_FIELDS = GF_DISC_MOST_SUMS + 2
};

/* A row of GfDiscNode, with a line for each field. */
typedef float Fields[N_FIELDS][TILE_WIDTH];

GF_TEMPLATE GfDiscNode
get_node (int n_sums, Fields fields, int i)
{
  GfDiscNode node = { .showing = fields[n_sums][i], .showing_map = fields[n_sums + 1][i] };

  for (int c = 0; c < n_sums; c++)
    node.sums[c] = fields[c][i];
  return node;
}

/* Gathers `count` columns of pixels from (left, top) down to the end of a node. */
GF_TEMPLATE void
gather_columns (int n_sums, const GfDiscOp *op, int left, int top, int count, Fields columns)
{
  const int first = CLAMP (left, 0, op->map.width - 1), start = CLAMP (first - left, 0, count - 1);
  const int end = start + CLAMP (left + count - 1, 0, op->map.width - 1) - first + 1;

  for (int field = 0; field < n_sums + 2; field++)
    memset (columns[field], 0, count * sizeof (float));
  for (int dy = 0; dy < op->spacing; dy++)
    {
      const int row = CLAMP (top + dy, 0, op->map.height - 1);

      GF_INDEPENDENT
      for (int i = start; i < end; i++)
        {
          GfDiscNode node = get_node (n_sums, columns, i);

          gf_disc_gather (n_sums, op, first + i - start, row, &node);
          for (int c = 0; c < n_sums; c++)
            columns[c][i] = node.sums[c];
          columns[n_sums][i] = node.showing;
          columns[n_sums + 1][i] = node.showing_map;
        }
    }
  for (int field = 0; field < n_sums + 2; field++)
    {
      for (int i = 0; i < start; i++)
        columns[field][i] = columns[field][start];
      for (int i = end; i < count; i++)
        columns[field][i] = columns[field][end - 1];
    }
}

GF_TEMPLATE void
add_across (int spacing, const float *restrict columns, float *restrict nodes, int count)
{
  for (int x = 0; x < count; x++, columns += spacing)
    {
      nodes[x] = columns[0];
      for (int dx = 1; dx < spacing; dx++)
        nodes[x] += columns[dx];
    }
}

GF_TEMPLATE void
shrink_tile (int n_sums, const GfDiscOp *shared, const GfRect *tile, Fields *scratch)
{
  const GfDiscOp op = *shared;
  const int spacing = op.spacing, left = tile->x, width = tile->width;

  for (int y = tile->y; y < tile->y + tile->height; y++)
    {
      gather_columns (n_sums, &op, op.x + (left - op.reach) * spacing,
                      op.y + (y - op.reach) * spacing, width * spacing, scratch[0]);
      /* As a constant, the commonest spacing vectorises. */
      for (int field = 0; field < n_sums + 2 && spacing > 1; field++)
        if (spacing == 2)
          add_across (2, scratch[0][field], scratch[1][field], width);
        else
          add_across (spacing, scratch[0][field], scratch[1][field], width);
      GF_INDEPENDENT
      for (int i = 0; i < width; i++)
        {
          const GfDiscNode node = get_node (n_sums, scratch[spacing > 1], i);

          gf_disc_set_node (n_sums, &op, left + i, y, &node);
        }
    }
}

static void
shrink (const GfRect *tile, gpointer scratch, gconstpointer op)
{
  GF_DISC_RUN (shrink_tile, (const GfDiscOp *) op, tile, scratch);
}

/* A disc costs only its rim if it is summed by parts: each chord counts by how much the weight
 * falls beyond its ends. Chords grow from their middles, since running sums would lose dark pixels
 * beside a bright light, and would round differently wherever a strip starts. */
typedef struct
{
  GfFloats *sums; /* by row of op->nodes, in a ring; then by half length; then by channel */
  int row_mask, row_size;
} Chords;

static Chords
new_chords (const GfDiscOp *op, gpointer memory)
{
  return (Chords){ memory, (1 << g_bit_storage (2 * (gulong) op->reach)) - 1,
                   (op->reach + 1) * op->n_sums };
}

GF_TEMPLATE GfFloats *
chords_of_row (Chords chords, int row)
{
  return chords.sums + (ptrdiff_t) (row & chords.row_mask) * chords.row_size;
}

GF_TEMPLATE void
sum_chords (int n_sums, const GfDiscOp *op, int x, int row, GfFloats *chords)
{
  for (int c = 0; c < n_sums; c++)
    {
      const float *middle = gf_disc_row (&op->nodes, n_sums + 1, row, c) + op->reach + x;
      GfFloats chord = chords[c] = gf_load (middle);

      /* For the next column: the processor does not foresee a walk down so many rows. */
      __builtin_prefetch (middle + (op->reach + 2 * GF_LANES), 0, 2);
      for (int dx = 1; dx <= op->reach; dx++)
        chords[dx * n_sums + c] = chord += gf_load (middle - dx) + gf_load (middle + dx);
    }
}

/* The half length in whole nodes, dy from the middle of a circle. */
GF_TEMPLATE int
half_chord (float squared_radius, int dy, int most)
{
  return (int) sqrtf (CLAMP (squared_radius - (float) (dy * dy), 0.0f, (float) (most * most)));
}

/* Outside the rims of all the lanes, the weights do not fall. So skipping there changes no bit. */
GF_TEMPLATE void
sum_discs (int n_sums, const GfDiscOp *op, Chords chords, int row, GfFloats radii, float least,
           float largest, GfFloats *sums)
{
  const float slack = 0.05f;
  const float inner = least * least - least - slack, outer = largest * largest + largest + slack;
  const GfFloats slopes = gf_disc_slope (radii);

  for (int dy = half_chord (outer, 0, op->reach); dy >= 0; dy--)
    {
      const GfFloats *above = chords_of_row (chords, row - dy);
      const GfFloats *below = chords_of_row (chords, row + dy);
      const GfFloats middles = gf_disc_middle (radii, slopes, dy);
      const int shortest = half_chord (inner, dy, op->reach);
      const float share = dy == 0 ? 0.5f : 1.0f;
      GfFloats beyond = { 0 };

      for (int dx = half_chord (outer, dy, op->reach); dx >= shortest; dx--)
        {
          const GfFloats weight = gf_disc_weight (middles, slopes, dx);
          const GfFloats fall = share * (weight - beyond);

          for (int c = 0; c < n_sums; c++)
            sums[c] = gf_fma (fall, above[dx * n_sums + c] + below[dx * n_sums + c], sums[c]);
          beyond = weight;
        }
    }
}

GF_TEMPLATE void
sum_column (int n_sums, const GfDiscOp *op, int x, const GfRect *tile, Chords chords)
{
  for (int y = tile->y, next_row = 0; y < tile->y + tile->height; y++)
    {
      const float *radii =
          gf_disc_row (&op->nodes, n_sums + 1, op->reach + y, n_sums) + op->reach + x;
      GfFloats sums[GF_DISC_MOST_SUMS] = {};
      float least = FLT_MAX, largest = 0.0f;

      for (int lane = 0; lane < GF_LANES; lane++)
        {
          least = MIN (radii[lane] < 0.0f ? FLT_MAX : radii[lane], least);
          largest = MAX (radii[lane], largest);
        }
      if (largest > 0.0f)
        {
          for (next_row = MAX (next_row, y); next_row <= y + 2 * op->reach; next_row++)
            sum_chords (n_sums, op, x, next_row, chords_of_row (chords, next_row));
          sum_discs (n_sums, op, chords, op->reach + y, gf_load (radii), least, largest, sums);
        }
      for (int c = 0; c < n_sums; c++)
        gf_store (gf_disc_row (&op->sums, n_sums, y, c) + x, sums[c]);
    }
}

static void
sum (const GfRect *tile, gpointer scratch, gconstpointer data)
{
  const GfDiscOp op = *(const GfDiscOp *) data;

  for (int x = tile->x; x < tile->x + tile->width; x += GF_LANES)
    GF_DISC_RUN (sum_column, &op, x, tile, new_chords (&op, scratch));
}

typedef struct
{
  /* For each vector of a tile's row: its first node, from the tile's, and its lanes', from that. */
  GfInts nodes[TILE_WIDTH / GF_LANES];
  GfFloats fractions[TILE_WIDTH / GF_LANES];
  int first_nodes[TILE_WIDTH / GF_LANES];

  Fields rows[2]; /* of op->sums, interpolated across: an even one and an odd one */
  Fields pixels;
  float padded[TILE_WIDTH];
} Enlarging;

static void
interpolate_across (const float *sums, int n_nodes, Enlarging *scratch, float *to, int width)
{
  memcpy (scratch->padded, sums, n_nodes * sizeof (float));
  for (int i = 0; i * GF_LANES < width; i++, to += GF_LANES)
    gf_store (to, gf_interpolate_near (scratch->padded + scratch->first_nodes[i], scratch->nodes[i],
                                       scratch->fractions[i], 1));
}

static bool
any_shows (const float *radii, int count)
{
  int n_showing = 0;

  for (int i = 0; i < count; i++)
    n_showing += radii[i] > 0.0f;
  return n_showing > 0;
}

GF_TEMPLATE void
enlarge_tile (int n_sums, const GfDiscOp *op, const GfRect *tile, Enlarging *scratch)
{
  const int spacing = op->spacing, width = tile->width, left = op->area.x + tile->x - op->x;
  const int first = gf_disc_place (spacing, left).node;
  const int n_nodes = gf_disc_place (spacing, left + width - 1).node + 2 - first;
  const GfLine line = { scratch->pixels[0], TILE_WIDTH, width };

  for (int i = 0; spacing > 1 && i < gf_round_up (width, GF_LANES); i++)
    {
      const GfDiscPlace across = gf_disc_place (spacing, left + MIN (i, width - 1));
      const int vector = i / GF_LANES, lane = i % GF_LANES;

      if (lane == 0)
        scratch->first_nodes[vector] = across.node - first;
      scratch->nodes[vector][lane] = across.node - first - scratch->first_nodes[vector];
      scratch->fractions[vector][lane] = across.fraction;
    }
  for (int y = op->area.y + tile->y, next_row = 0; y < op->area.y + tile->y + tile->height; y++)
    {
      const GfDiscPlace down = gf_disc_place (spacing, y - op->y);
      const int own_row = op->reach + (y - op->y) / spacing;

      if (!any_shows (gf_disc_row (&op->nodes, n_sums + 1, own_row, n_sums) + op->reach + first,
                      n_nodes))
        continue;
      for (next_row = MAX (next_row, down.node); next_row <= down.node + 1; next_row++)
        for (int c = 0; c < n_sums; c++)
          {
            const float *sums = gf_disc_row (&op->sums, n_sums, next_row, c) + first;

            if (spacing == 1)
              memcpy (scratch->rows[next_row % 2][c], sums, width * sizeof (float));
            else
              interpolate_across (sums, n_nodes, scratch, scratch->rows[next_row % 2][c], width);
          }
      GF_INDEPENDENT
      for (int i = 0; i < width; i++)
        {
          float sums[GF_DISC_MOST_SUMS], pixel[4];

          for (int c = 0; c < n_sums; c++)
            sums[c] = (1.0f - down.fraction) * scratch->rows[down.node % 2][c][i]
                      + down.fraction * scratch->rows[1 - down.node % 2][c][i];
          gf_disc_normalize (n_sums, sums, pixel);
          for (int c = 0; c < n_sums / 2 * 2; c++)
            scratch->pixels[c][i] = pixel[c];
        }
      gf_line_store (line, &op->layer, op->area.x + tile->x, y);
    }
}

static void
enlarge (const GfRect *tile, gpointer scratch, gconstpointer op)
{
  GF_DISC_RUN (enlarge_tile, (const GfDiscOp *) op, tile, scratch);
}

void
GF_PER_PATH (gf_cpu_disc) (GfDevice *device, const GfDiscOp *op)
{
  const Chords chords = new_chords (op, NULL);
  const GfTileLoop stages[] = {
    { shrink, op, op->nodes.width, op->nodes.height / (op->n_sums + 1), TILE_WIDTH / op->spacing,
      gf_divide_up (16, op->spacing), 2 * sizeof (Fields), .share = 0.25 },
    { sum, op, op->sums.width, op->sums.height / op->n_sums, 128, 96,
      sizeof (GfFloats) * (chords.row_mask + 1) * chords.row_size, .done = 0.25, .share = 0.5 },
    { enlarge, op, op->area.width, op->area.height, TILE_WIDTH, 64, sizeof (Enlarging),
      .done = 0.75, .share = 0.25 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (stages); i++)
    gf_tile_loop_run (device, &stages[i]);
}
