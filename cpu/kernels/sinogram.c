/* SPDX-License-Identifier: GPL-3.0-or-later */

/* FBP's filter, as a convolution of each row. */

#include "cpu/line.h"
#include "cpu/row-sums.h"

enum
{
  FILTER_WIDTH = 1024,
  FILTER_BATCH = 256
};

typedef struct
{
  const GfFilterRowsOp *op;
  const float *kernel; /* its centre, with both sides written out */
} RowFilter;

/* Each input sample weighs a shifted copy of the kernel, for GF_MATRIX_GROUP views at once. */
static void
filter_tile (const GfRect *tile, gpointer scratch, gconstpointer data)
{
  const RowFilter *filter = data;
  const GfFilterRowsOp *op = filter->op;
  const int n = op->input.width;
  const GfLine sums = { scratch, gf_round_up (tile->width, GF_ROW_SUM_STEP), tile->width };
  float samples[FILTER_BATCH][GF_MATRIX_GROUP] = { 0 };
  const float *kernels[FILTER_BATCH];

  memset (sums.values, 0, sizeof (float) * GF_MATRIX_GROUP * sums.pitch);
  for (int first = 0; first < n; first += FILTER_BATCH)
    {
      const int count = MIN (FILTER_BATCH, n - first);

      for (int i = 0; i < count; i++)
        {
          kernels[i] = filter->kernel + tile->x - (first + i);
          for (int row = 0; row < tile->height; row++)
            samples[i][row] = gf_float_row (&op->input, tile->y + row)[first + i];
        }
      gf_add_weighted_rows (sums.values, sums.pitch, kernels, samples[0], count);
    }
  for (int row = 0; row < tile->height; row++)
    {
      const float *input = gf_float_row (&op->input, tile->y + row);
      float *output = gf_float_row (&op->output, tile->y + row);

      for (int j = tile->x; j < tile->x + tile->width; j++)
        output[j] = gf_line_channel (sums, row)[j - tile->x] + op->edge_weights[j] * input[0]
                    + op->edge_weights[n - 1 - j] * input[n - 1];
    }
}

void
GF_PER_PATH (gf_cpu_filter_rows) (GfDevice *device, const GfFilterRowsOp *op)
{
  const int n = op->input.width;
  float *kernel = gf_device_take (device, sizeof (float) * (2 * n + GF_ROW_SUM_STEP));

  if (!kernel)
    return;
  for (int i = -n; i < n + GF_ROW_SUM_STEP; i++)
    kernel[n + i] = ABS (i) < n ? op->kernel[ABS (i)] : 0.0f;
  gf_tile_loop_run (device, &(GfTileLoop){ filter_tile, &(RowFilter){ op, kernel + n }, n,
                                           op->input.height, FILTER_WIDTH, GF_MATRIX_GROUP,
                                           sizeof (float) * GF_MATRIX_GROUP * FILTER_WIDTH });
  gf_device_give_back (device, kernel);
}
