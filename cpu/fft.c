/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "cpu/fourier.h"

/* FFTW runs plans on any thread, but makes them on one at a time. */
G_LOCK_DEFINE_STATIC (planner);

int
gf_fft_length (int least)
{
  for (int length = (least + 15) / 16 * 16;; length += 16)
    {
      int rest = length;

      for (int factor = 2; factor <= 5; factor++)
        while (rest % factor == 0)
          rest /= factor;
      if (rest == 1)
        return length;
    }
}

/* An estimated plan is ready at once, is the same in every run, and leaves its arrays untouched. */
static GfFft *
make_plan (GfFftKind kind, int length)
{
  fftwf_complex *from = fftwf_alloc_complex (length), *to = fftwf_alloc_complex (length);
  GfFft *fft;

  if (kind == GF_FFT_FROM_REAL)
    fft = fftwf_plan_dft_r2c_1d (length, *from, to, FFTW_ESTIMATE);
  else if (kind == GF_FFT_TO_REAL)
    fft = fftwf_plan_dft_c2r_1d (length, from, *to, FFTW_ESTIMATE);
  else
    fft = fftwf_plan_dft_1d (length, from, to, FFTW_BACKWARD, FFTW_ESTIMATE);
  fftwf_free (from);
  fftwf_free (to);
  return fft;
}

GfFft *
gf_fft_get (GfFftKind kind, int length)
{
  static GHashTable *plans;
  gpointer key = GINT_TO_POINTER (length * (GF_FFT_BACKWARD + 1) + kind);

  G_LOCK (planner);
  if (!plans)
    plans = g_hash_table_new (NULL, NULL);
  if (!g_hash_table_contains (plans, key))
    g_hash_table_insert (plans, key, make_plan (kind, length));

  GfFft *fft = g_hash_table_lookup (plans, key);

  G_UNLOCK (planner);
  return fft;
}

GfRowFilter
gf_row_filter_new (const float *kernel, const float *edge_weights, int bins)
{
  const int padded = gf_fft_length (2 * bins);
  const GfRowFilter filter = { bins,
                               padded,
                               gf_fft_get (GF_FFT_FROM_REAL, padded),
                               gf_fft_get (GF_FFT_TO_REAL, padded),
                               g_new (float, padded / 2 + 1),
                               edge_weights };
  float *taps = fftwf_alloc_real (padded);
  fftwf_complex *spectrum = fftwf_alloc_complex (padded / 2 + 1);

  memset (taps, 0, padded * sizeof *taps);
  for (int i = 0; i < bins; i++)
    taps[i] = taps[(padded - i) % padded] = kernel[i];
  fftwf_execute_dft_r2c (filter.to_spectrum, taps, spectrum);
  for (int k = 0; k <= padded / 2; k++)
    filter.response[k] = spectrum[k][0] / (float) padded;
  fftwf_free (taps);
  fftwf_free (spectrum);
  return filter;
}

void
gf_row_filter_apply (const GfRowFilter *filter, float *row, fftwf_complex *spectrum)
{
  const int bins = filter->bins;
  const float first = row[0], last = row[bins - 1];

  memset (row + bins, 0, (filter->padded - bins) * sizeof *row);
  fftwf_execute_dft_r2c (filter->to_spectrum, row, spectrum);
  for (int k = 0; k <= filter->padded / 2; k++)
    for (int part = 0; part < 2; part++)
      spectrum[k][part] *= filter->response[k];
  fftwf_execute_dft_c2r (filter->from_spectrum, spectrum, row);
  for (int j = 0; j < bins; j++)
    row[j] += filter->edge_weights[j] * first + filter->edge_weights[bins - 1 - j] * last;
}
