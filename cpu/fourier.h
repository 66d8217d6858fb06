/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Filtered back-projection by Fourier gridding, in N² log N steps where summing the views takes N³.
 * Only the CPU has it, as the card back-projects in less time than the slice takes to download. */

#pragma once

#include <fftw3.h>

#include "engine/core/backend.h"

void gf_cpu_fourier (GfDevice *device, const GfFourierOp *op);

/* fft.c: FFTW's plans. Each serves any arrays that are aligned like a tile's scratch memory. */

typedef enum
{
  GF_FFT_FROM_REAL,
  GF_FFT_TO_REAL, /* spoils its input */
  GF_FFT_BACKWARD
} GfFftKind;

typedef struct fftwf_plan_s GfFft;

/* A length from `least` up that is quick to transform, and a multiple of 16. */
int gf_fft_length (int least);

/* From one array to another, unscaled. A plan is made once, and lasts as long as the process. */
GfFft *gf_fft_get (GfFftKind kind, int length);

/* GfFilterRowsOp for one row at a time. It borrows the edge weights. */
typedef struct
{
  int bins, padded; /* a length at which the filter does not wrap around */
  GfFft *to_spectrum, *from_spectrum;
  float *response; /* free it with g_free () */
  const float *edge_weights;
} GfRowFilter;

GfRowFilter gf_row_filter_new (const float *kernel, const float *edge_weights, int bins);

/* In place. The row has room for the padded length, and `spectrum` for its transform. */
void gf_row_filter_apply (const GfRowFilter *filter, float *row, fftwf_complex *spectrum);

/* gridding.c sums plane waves into a picture: each is spread over 6 × 6 cells of a spectrum with
 * a Kaiser-Bessel window, the spectrum is transformed, and the window's transform is divided out.
 * The error is about 2e-5 of the waves' size. */

/* Harmonics of one frequency, `step`, in cycles a pixel. Wave k adds amplitudes[k] * exp (2πi k (x
 * * step[0] + y * step[1])) to the pixel that is (x, y) from the picture's middle one, for k from 1
 * - n_waves to n_waves - 1. Negative k take the conjugate. */
typedef struct
{
  double step[2];
  fftwf_complex *amplitudes;
} GfHarmonics;

typedef struct
{
  const GfHarmonics *series;
  int n_series, n_waves;
  int width, height;    /* the middle pixel is (width / 2, height / 2) */
  GfTransferFunc write; /* gets whole rows, on any thread, and may change them */
  gpointer data;
  double done; /* the progress before this */
} GfWaveSum;

void gf_sum_waves (GfDevice *device, const GfWaveSum *sum);
