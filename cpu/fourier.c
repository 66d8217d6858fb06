/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The Fourier slice theorem: a filtered view is a Fourier series along the detector, and each of
 * its terms back-projects to a plane wave. So the slice is the sum of all views' waves. */

#include "cpu/fourier.h"

#include "cpu/tile-loop.h"

/* In cycles a bin. Linear interpolation repeats a view's spectrum, mirrored and ever fainter, above
 * 0.5. Stopping there would ring at edges. */
#define HIGHEST_FREQUENCY 0.625

/* The fraction of the progress bar that filtering the views takes. */
#define VIEWS_SHARE 0.3

enum
{
  VIEWS_AT_ONCE = 8,
  LEAST_GAP = 16 /* bins between the end of a view and its start in the next period */
};

typedef struct
{
  const GfFourierOp *op;
  GfRowFilter filter;
  int period, n_waves;
  GfFft *to_waves;
  float *gains; /* linear interpolation's response, sinc², for each wave */
  GfHarmonics *series;
} Views;

static float *
make_gains (const Views *views)
{
  float *gains = g_new (float, views->n_waves);

  for (int k = 0; k < views->n_waves; k++)
    {
      const double phase = G_PI * k / views->period, sinc = k == 0 ? 1.0 : sin (phase) / phase;

      gains[k] = (float) (sinc * sinc / views->period);
    }
  return gains;
}

/* Filters `row`, and pads it to one period with a ramp between its ends, as a jump would ring. */
static void
filter_view (const Views *views, float *row, fftwf_complex *spectrum)
{
  const int bins = views->op->sinogram.width, gap = views->period - bins;

  gf_row_filter_apply (&views->filter, row, spectrum);
  for (int i = 0; i < gap; i++)
    row[bins + i] = row[bins - 1] + (row[0] - row[bins - 1]) * (float) (i + 1) / (float) (gap + 1);
}

/* Gives each wave the phase that it has at the slice's middle pixel. */
static void
aim_waves (const Views *views, GfView view, fftwf_complex *spectrum, GfHarmonics *series)
{
  const GfFourierOp *op = views->op;
  const GfBeam *beam = &op->beam;
  const int x = op->area.width / 2, y = op->area.height / 2;
  const double bin =
      beam->axis_bin
      + ((x - beam->axis_x) * view.cos + (beam->axis_y - y) * view.sin) / beam->bin_width;
  const double phase = 2.0 * G_PI * bin / views->period, step[2] = { cos (phase), sin (phase) };
  double real = 1.0, imaginary = 0.0;

  series->step[0] = view.cos / (views->period * beam->bin_width);
  series->step[1] = -view.sin / (views->period * beam->bin_width);
  for (int k = 0; k < views->n_waves; k++)
    {
      const float c = views->gains[k] * (float) real, s = views->gains[k] * (float) imaginary;
      const double next = real * step[0] - imaginary * step[1];

      series->amplitudes[k][0] = c * spectrum[k][0] - s * spectrum[k][1];
      series->amplitudes[k][1] = s * spectrum[k][0] + c * spectrum[k][1];
      imaginary = real * step[1] + imaginary * step[0];
      real = next;
    }
}

static void
make_waves (const GfRect *tile, gpointer scratch, gconstpointer data)
{
  const Views *views = data;
  const GfFourierOp *op = views->op;
  float *row = scratch;
  fftwf_complex *spectrum = (fftwf_complex *) (row + MAX (views->filter.padded, views->period));

  for (int i = tile->y; i < tile->y + tile->height; i++)
    {
      memcpy (row, gf_plane_pixel (&op->sinogram, 0, i), op->sinogram.width * sizeof *row);
      filter_view (views, row, spectrum);
      fftwf_execute_dft_r2c (views->to_waves, row, spectrum);
      for (int k = views->period / 2 + 1; k < views->n_waves; k++)
        {
          spectrum[k][0] = spectrum[views->period - k][0];
          spectrum[k][1] = -spectrum[views->period - k][1];
        }
      aim_waves (views, op->views[i], spectrum, &views->series[i]);
    }
}

static void
write_rows (gpointer data, const GfRect *rows, guint8 *pixels, gsize stride)
{
  const GfFourierOp *op = data;

  for (int i = 0; i < rows->height; i++)
    {
      const double down = rows->y + i - op->beam.axis_y;
      float *row = (float *) (pixels + i * stride);

      for (int x = 0; x < rows->width; x++)
        {
          const double across = x - op->beam.axis_x;

          if (across * across + down * down > op->radius * op->radius
              || (op->non_negative && row[x] < 0.0f))
            row[x] = 0.0f;
        }
    }
  op->write (op->target, &(GfRect){ op->area.x, op->area.y + rows->y, rows->width, rows->height },
             pixels, stride);
}

void
gf_cpu_fourier (GfDevice *device, const GfFourierOp *op)
{
  const int period = gf_fft_length (op->sinogram.width + LEAST_GAP);
  Views views = { op, .period = period, (int) (HIGHEST_FREQUENCY * period),
                  gf_fft_get (GF_FFT_FROM_REAL, period) };
  fftwf_complex *amplitudes =
      gf_device_take (device, sizeof (fftwf_complex) * op->sinogram.height * views.n_waves);

  if (!amplitudes)
    return;
  views.filter = gf_row_filter_new (op->kernel, op->edge_weights, op->sinogram.width);
  views.gains = make_gains (&views);
  views.series = g_new (GfHarmonics, op->sinogram.height);
  for (ptrdiff_t i = 0; i < op->sinogram.height; i++)
    views.series[i].amplitudes = amplitudes + i * views.n_waves;

  if (gf_tile_loop_run (device, &(GfTileLoop){ .func = make_waves,
                                               .data = &views,
                                               .width = 1,
                                               .height = op->sinogram.height,
                                               .tile_width = 1,
                                               .tile_height = VIEWS_AT_ONCE,
                                               .scratch_size = sizeof (float) * 3
                                                               * MAX (views.filter.padded, period),
                                               .share = VIEWS_SHARE }))
    gf_sum_waves (device, &(GfWaveSum){ .series = views.series,
                                        .n_series = op->sinogram.height,
                                        .n_waves = views.n_waves,
                                        .width = op->area.width,
                                        .height = op->area.height,
                                        .write = write_rows,
                                        .data = (gpointer) op,
                                        .done = VIEWS_SHARE });
  gf_device_give_back (device, amplitudes);
  g_free (views.filter.response);
  g_free (views.gains);
  g_free (views.series);
}
