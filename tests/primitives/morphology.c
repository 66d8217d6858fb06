/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "tests/primitives/check.h"

void
gf_check_dilate (GfCheck *check)
{
  const GfFormat format = gf_check_floats (gf_check_int (check, 1, 4));
  const int width = gf_check_length (check, 600), height = gf_check_length (check, 30);
  const GfCheckInput input = gf_check_input (check, format, width, height);
  const GfDilateOp op = { .input = input.plane,
                          .radius = gf_check_int (check, 0, 12),
                          .vertical = gf_check_one_in (check, 2),
                          .erodes = gf_check_one_in (check, 2),
                          .target = gf_check_target (check, format, width, height) };
  GfRaster *expected = gf_check_raster (check, format.channels, width, height);

  gf_check_note (check, "radius %d, vertical %d, erodes %d", op.radius, op.vertical, op.erodes);
  GF_DEVICE_CALL (check->device, dilate, &op);
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++)
      {
        double *to = gf_raster_at (expected, x, y);

        memcpy (to, gf_raster_at (input.values, x, y), format.channels * sizeof (double));
        for (int d = -op.radius; d <= op.radius && gf_raster_alpha (input.values, x, y) > 0; d++)
          {
            const int u = op.vertical ? x : CLAMP (x + d, 0, width - 1);
            const int v = op.vertical ? CLAMP (y + d, 0, height - 1) : y;

            for (int c = 0; c < expected->colors && gf_raster_alpha (input.values, u, v) > 0; c++)
              to[c] = (op.erodes ? fmin : fmax) (to[c], gf_raster_at (input.values, u, v)[c]);
          }
      }
  gf_check_samples (check, &op.target, expected, 0);
}
