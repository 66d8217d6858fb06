/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "cpu/line.h"

/* As many as the vector registers hold. */
#define GF_DISC_ROWS (GF_LANES == 16 ? 4 : 2)

#include "engine/primitives/disc-stages.h"

/* A spacing of 1 is the costliest, and as a constant it lets the compiler vectorise a row. */
GF_TEMPLATE void
run_tile (int n_sums, const GfDiscOp *shared, const GfRect *tile, bool shrinks, bool at_full_size)
{
  GfDiscOp op = *shared;

  if (at_full_size)
    op.spacing = 1;
  for (int y = tile->y, left = tile->x, right = left + tile->width; y < tile->y + tile->height; y++)
    {
      GF_INDEPENDENT
      for (int x = left; x < right; x++)
        if (shrinks)
          gf_disc_shrink (n_sums, &op, x, y, at_full_size);
        else
          gf_disc_enlarge (n_sums, &op, x, y);
    }
}

static void
shrink (const GfRect *tile, G_GNUC_UNUSED gpointer scratch, gconstpointer data)
{
  const GfDiscOp *op = data;
  const int left = op->x + tile->x - op->reach;

  if (op->spacing == 1 && left >= 0 && left + tile->width <= op->layer.width)
    GF_DISC_RUN (run_tile, op, tile, true, true);
  else
    GF_DISC_RUN (run_tile, op, tile, true, false);
}

static void
sum (const GfRect *tile, G_GNUC_UNUSED gpointer scratch, gconstpointer op)
{
  for (int x = tile->x; x < tile->x + tile->width; x += GF_LANES)
    for (int y = tile->y; y < tile->y + tile->height; y += GF_DISC_ROWS)
      GF_DISC_RUN (gf_disc_sum, (const GfDiscOp *) op, x, y);
}

static void
enlarge (const GfRect *tile, G_GNUC_UNUSED gpointer scratch, gconstpointer data)
{
  const GfDiscOp *op = data;

  if (op->spacing == 1)
    GF_DISC_RUN (run_tile, op, tile, false, true);
  else
    GF_DISC_RUN (run_tile, op, tile, false, false);
}

void
GF_PER_PATH (gf_cpu_disc) (GfDevice *device, const GfDiscOp *op)
{
  const GfTileLoop stages[] = {
    { shrink, op, op->nodes.width, op->nodes.height / (op->n_sums + 1), 128,
      gf_divide_up (16, op->spacing), .share = 0.25 },
    { sum, op, op->sums.width, op->sums.height / op->n_sums, 256, 16, .done = 0.25, .share = 0.5 },
    { enlarge, op, op->area.width, op->area.height, 256, 16, .done = 0.75, .share = 0.25 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (stages); i++)
    gf_tile_loop_run (device, &stages[i]);
}
