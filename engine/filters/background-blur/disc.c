/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/filters/background-blur/disc.h"

/* A disc costs its area in nodes, so its radius is limited: at full size, and on a coarser grid,
 * which has at most a quarter as many nodes to compute. */
#define MOST_FULL_SIZE_RADIUS 12
#define MOST_NODE_RADIUS      24

int
gf_disc_spacing (double largest)
{
  return largest <= MOST_FULL_SIZE_RADIUS ? 1 : MAX ((int) ceil (largest / MOST_NODE_RADIUS), 2);
}

/* A spacing each for shrinking, for the rim and for enlarging. */
int
gf_disc_margin (double largest)
{
  return (int) ceil (largest) + 3 * gf_disc_spacing (largest);
}

void
gf_disc_blur (GfDevice *device, GfDiscOp op, double largest, int x, int y)
{
  const int spacing = op.spacing;

  op.x = op.area.x - (x + op.area.x) % spacing - spacing;
  op.y = op.area.y - (y + op.area.y) % spacing - spacing;
  op.reach = (int) lround (largest / spacing);
  op.n_sums = op.layer.channels + (op.weights.pixels != NULL);

  const int columns =
      gf_round_up ((op.area.x + op.area.width - 1 - op.x) / spacing + 2, GF_DISC_COLUMN_STEP);
  const int rows =
      gf_round_up ((op.area.y + op.area.height - 1 - op.y) / spacing + 2, GF_DISC_ROW_STEP);

  op.nodes = gf_plane_new (device, GF_SAMPLE_FLOAT, 1, columns + 2 * op.reach,
                           (rows + 2 * op.reach) * (op.n_sums + 1));
  op.sums = gf_plane_new (device, GF_SAMPLE_FLOAT, 1, columns, rows * op.n_sums);
  GF_DEVICE_CALL (device, disc, &op);
  gf_device_give_back (device, op.nodes.pixels);
  gf_device_give_back (device, op.sums.pixels);
}
