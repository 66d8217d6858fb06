/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Fourier transforms of rows, and FBP's filter through them. */

#include "cpu/fourier.h"
#include "cpu/line.h"

enum
{
  ROWS_AT_ONCE = 8
};

typedef struct
{
  const GfFftOp *op;
  int length;
  GfFft *plan;
} Transforms;

static void
transform_tile (const GfRect *tile, gpointer scratch, gconstpointer data)
{
  const Transforms *job = data;
  const GfFftOp *op = job->op;
  const int first = CLAMP (-op->first, 0, job->length);
  const int end = CLAMP (op->rows.width - op->first, first, job->length);
  const gsize spectrum_size = op->spectra.width * sizeof (fftwf_complex);
  float *samples = scratch;
  fftwf_complex *spectrum = (fftwf_complex *) (samples + job->length);

  for (int y = tile->y; y < tile->y + tile->height; y++)
    {
      float *row = gf_float_row (&op->rows, y);

      if (op->inverse)
        {
          memcpy (spectrum, gf_float_row (&op->spectra, y), spectrum_size);
          fftwf_execute_dft_c2r (job->plan, spectrum, samples);
          memcpy (row + op->first + first, samples + first, (end - first) * sizeof (float));
          continue;
        }
      for (int j = 0; j < job->length; j++)
        samples[j] = j < first ? row[0] : row[op->rows.width - 1];
      memcpy (samples + first, row + op->first + first, (end - first) * sizeof (float));
      fftwf_execute_dft_r2c (job->plan, samples, spectrum);
      memcpy (gf_float_row (&op->spectra, y), spectrum, spectrum_size);
    }
}

void
GF_PER_PATH (gf_cpu_fft) (GfDevice *device, const GfFftOp *op)
{
  const int length = 2 * (op->spectra.width - 1);
  const Transforms job = { op, length,
                           gf_fft_get (op->inverse ? GF_FFT_TO_REAL : GF_FFT_FROM_REAL, length) };

  gf_tile_plane (device, &op->rows, transform_tile, &job, op->rows.width, ROWS_AT_ONCE,
                 sizeof (float) * (2 * length + 2));
}

typedef struct
{
  const GfFilterRowsOp *op;
  GfRowFilter filter;
} Filtering;

static void
filter_tile (const GfRect *tile, gpointer scratch, gconstpointer data)
{
  const Filtering *job = data;
  const gsize row_size = tile->width * sizeof (float);
  float *row = scratch;

  for (int y = tile->y; y < tile->y + tile->height; y++)
    {
      memcpy (row, gf_float_row (&job->op->input, y), row_size);
      gf_row_filter_apply (&job->filter, row, (fftwf_complex *) (row + job->filter.padded));
      memcpy (gf_float_row (&job->op->output, y), row, row_size);
    }
}

void
GF_PER_PATH (gf_cpu_filter_rows) (GfDevice *device, const GfFilterRowsOp *op)
{
  const Filtering job = { op, gf_row_filter_new (op->kernel, op->edge_weights, op->input.width) };

  gf_tile_plane (device, &op->input, filter_tile, &job, op->input.width, ROWS_AT_ONCE,
                 sizeof (float) * (2 * job.filter.padded + 2));
  g_free (job.filter.response);
}
