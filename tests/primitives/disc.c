/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/filters/background-blur/disc.h"
#include "tests/primitives/check.h"

#define TOLERANCE 1e-4

/* Of a node: the premultiplied colours, then these. */
enum
{
  ALPHA = 3,
  WEIGHT,
  SHOWING,
  SHOWING_MAP,
  N_VALUES
};

typedef struct
{
  GfDiscOp op;
  const GfRaster *layer, *weights, *map;
} Case;

static double
showing_at (const Case *drawn, int x, int y)
{
  const GfRamp ramp = drawn->op.ramp;
  const double square = pow (*gf_raster_at (drawn->map, x, y), 2);

  return CLAMP ((square - ramp.low) / (ramp.high - ramp.low), 0, 1)
         * CLAMP (2 - square / ramp.high, 0, 1);
}

/* A node's share in a pixel. */
static double
tent (int node, int pixel, int spacing)
{
  return MAX (1 - fabs (node + 0.5 - (pixel + 0.5) / spacing), 0);
}

/* Nodes start at multiples of the spacing, in an image in which the planes start at (x, y). */
static GfRaster *
shrink (const Case *drawn, GfRect grid, int x, int y)
{
  const int spacing = drawn->op.spacing;
  GfRaster *nodes = gf_raster_new (grid, N_VALUES);

  for (int j = grid.y; j < grid.y + grid.height; j++)
    for (int i = grid.x; i < grid.x + grid.width; i++)
      for (int dy = 0; dy < spacing; dy++)
        for (int dx = 0; dx < spacing; dx++)
          {
            const int u = CLAMP (i * spacing + dx - x, 0, drawn->op.map.width - 1);
            const int v = CLAMP (j * spacing + dy - y, 0, drawn->op.map.height - 1);
            const double alpha = gf_raster_alpha (drawn->layer, u, v);
            double *to = gf_raster_at (nodes, i, j);

            for (int c = 0; c < drawn->layer->colors; c++)
              to[c] += alpha * gf_raster_at (drawn->layer, u, v)[c];
            to[ALPHA] += alpha;
            to[WEIGHT] += drawn->weights ? *gf_raster_at (drawn->weights, u, v) : alpha;
            to[SHOWING] += showing_at (drawn, u, v);
            to[SHOWING_MAP] += showing_at (drawn, u, v) * *gf_raster_at (drawn->map, u, v);
          }
  return nodes;
}

static void
add_disc (double *sums, double share, const GfDiscOp *op, const GfRaster *nodes, int i, int j)
{
  const double *node = gf_raster_at (nodes, i, j);
  const double radius =
      MAX (op->radius * node[SHOWING_MAP] / node[SHOWING], op->least_radius) / op->spacing;
  const int reach = node[SHOWING] > 0 ? (int) radius + 1 : -1;

  for (int dy = -reach; dy <= reach; dy++)
    for (int dx = -reach; dx <= reach; dx++)
      {
        const double weight = 0.5 + (radius * radius - dx * dx - dy * dy) / (2 * radius);

        for (int c = 0; c <= WEIGHT; c++)
          sums[c] += share * CLAMP (weight, 0, 1) * gf_raster_at (nodes, i + dx, j + dy)[c];
      }
}

/* From 1 to 2, so that no quotient magnifies an error. */
static GfCheckInput
draw_from_one (GfCheck *check, int channels, int width, int height)
{
  GfImage *image = gf_check_image (check, gf_check_floats (channels), width, height);

  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++)
      gf_test_set (image, x, y, channels - 1, 1 + gf_test_get (image, x, y, channels - 1));
  return gf_check_upload (check, image);
}

void
gf_check_disc (GfCheck *check)
{
  const int width = gf_check_length (check, 300), height = gf_check_length (check, 20);
  const int x = gf_check_int (check, 0, 9), y = gf_check_int (check, 0, 9);
  const int spacing = gf_check_int (check, 1, 4), level = gf_check_int (check, 0, 2);
  const double largest = spacing * gf_check_spread (check, 0.5, 7);
  const GfCheckInput map =
      gf_check_input (check, gf_test_format (GF_SAMPLE_U16, 1, GF_TONE_PLAIN), width, height);
  const GfCheckInput layer = draw_from_one (check, 2 * gf_check_int (check, 1, 2), width, height);
  const GfCheckInput weights =
      gf_check_one_in (check, 2) ? draw_from_one (check, 1, width, height) : (GfCheckInput){ 0 };
  const Case drawn = { { .layer = layer.plane,
                         .weights = weights.plane,
                         .map = map.plane,
                         .area = gf_check_area (check, width, height),
                         .ramp = { gf_check_one_in (check, 2) ? 0 : ldexpf (0.5f, -level),
                                   ldexpf (1, -level) },
                         .radius = (float) (largest * exp2 (0.5 * MAX (level - 1, 0))),
                         .least_radius = (float) largest / 3,
                         .spacing = spacing },
                       layer.values,
                       weights.values,
                       map.values };
  const GfRect area = drawn.op.area,
               grid = { -10, -10, (x + width) / spacing + 22, (y + height) / spacing + 22 };
  g_autoptr (GfRaster) nodes = shrink (&drawn, grid, x, y);

  gf_check_note (check, "radius %g, spacing %d, level %d", largest, spacing, level);
  gf_disc_blur (check->device, drawn.op, largest, x, y);

  const GfImage *result = gf_check_download (check, &layer.plane);

  for (int v = area.y; v < area.y + area.height; v++)
    for (int u = area.x; u < area.x + area.width; u++)
      {
        double sums[WEIGHT + 1] = { 0 };

        if (showing_at (&drawn, u, v) < 0.01)
          continue;
        for (int j = (y + v) / spacing - 1; j <= (y + v) / spacing + 1; j++)
          for (int i = (x + u) / spacing - 1; i <= (x + u) / spacing + 1; i++)
            add_disc (sums, tent (i, x + u, spacing) * tent (j, y + v, spacing), &drawn.op, nodes,
                      i, j);
        for (int c = 0; c < layer.values->colors; c++)
          gf_check_number (check, "colour", gf_test_get (result, u, v, c), sums[c] / sums[ALPHA],
                           TOLERANCE);
        gf_check_number (check, "alpha", gf_test_get (result, u, v, layer.values->colors),
                         sums[ALPHA] / sums[WEIGHT], TOLERANCE);
      }
}
