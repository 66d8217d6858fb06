/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/filters/tone-map/samples.h"

#include "engine/core/task.h"
#include "engine/core/tiles.h"
#include "engine/primitives/gain-map.h"

#define MAX_SAMPLES (1 << 18)
#define BAND_BYTES  ((gsize) 4 << 20)

/* Samples that one thread takes at a time. */
#define BATCH 2048

/* The pixels, in raster order, are cut into runs of equal length, and each run gives one sample.
 * A band is the rows now in memory, with the runs that overlap them. */
typedef struct
{
  GfToneSamples *picture;
  const GfFormat *format;
  GfRect area;
  guint8 *pixels;
  gint64 run_length;
  int first_run, end_run;
} Band;

static GfToneSample
take_sample (const Band *band, int index)
{
  const GfFormat *format = band->format;
  const int colors = gf_color_count (format->channels);
  const GfPixel pixel =
      gf_pixel_at (band->pixels, format, index, format->to_light[GF_LIGHT_LINEAR]);
  float peak = G_MINFLOAT;

  for (int c = 0; c < colors; c++)
    peak = MAX (peak, pixel.color[c]);

  const float luminance = MIN (gf_luminance (pixel, colors), G_MAXFLOAT);

  return (GfToneSample){ .x = index % band->area.width,
                         .y = band->area.y + index / band->area.width,
                         .log_luminance = log2f (luminance),
                         .peak = log2f (peak),
                         .weight = luminance >= G_MINFLOAT ? MIN (pixel.alpha, 1) : 0 };
}

/* An integer hash. It jitters each sample within its run, so that periodic patterns do not alias.
 */
static guint32
hash (guint32 number)
{
  number = (number ^ number >> 16) * 0x9e3779b1U;
  number = (number ^ number >> 15) * 0x85ebca6bU;
  return number ^ number >> 16;
}

static gboolean
sample_batch (int batch, G_GNUC_UNUSED int worker, gpointer data)
{
  const Band *band = data;
  const int first = band->first_run + batch * BATCH;

  for (int run = first; run < MIN (first + BATCH, band->end_run); run++)
    {
      const gint64 index = run * band->run_length + hash (run) % band->run_length
                           - (gint64) band->area.y * band->area.width;

      if (index >= 0 && index < (gint64) band->area.width * band->area.height)
        band->picture->samples[run] = take_sample (band, (int) index);
    }
  return TRUE;
}

GfToneSamples *
gf_tone_samples_new (const GfSource *source, GfRun *run, GError **error)
{
  const gint64 n_pixels = (gint64) source->width * source->height;
  const gint64 run_length = (n_pixels + MAX_SAMPLES - 1) / MAX_SAMPLES;
  const int n_runs = (int) ((n_pixels + run_length - 1) / run_length);
  const gsize stride = gf_format_pixel_size (&source->format) * source->width;
  const int rows = gf_rows_that_fit (source->height, stride, BAND_BYTES);
  g_autofree GfToneSamples *picture = g_malloc0 (sizeof *picture + n_runs * sizeof (GfToneSample));
  g_autofree guint8 *pixels = g_malloc (stride * rows);
  Band band = { picture, &source->format, .pixels = pixels, .run_length = run_length };
  GfTask task = gf_task_new (run);

  picture->width = source->width;
  picture->height = source->height;
  gf_task_step (&task, 1);
  for (int y = 0; y < source->height; y += rows)
    {
      band.area = (GfRect){ 0, y, source->width, MIN (rows, source->height - y) };
      band.first_run = (int) ((gint64) y * source->width / run_length);
      band.end_run = (int) (((gint64) (y + band.area.height) * source->width - 1) / run_length) + 1;
      if (!gf_task_report (&task, (double) y / source->height, error)
          || !gf_source_read (source, &band.area, pixels, stride, error))
        return NULL;
      gf_parallel_for (task.n_threads, gf_divide_up (band.end_run - band.first_run, BATCH),
                       sample_batch, &band);
    }
  for (int i = 0; i < n_runs; i++)
    if (picture->samples[i].weight > 0)
      picture->samples[picture->count++] = picture->samples[i];
  return g_steal_pointer (&picture);
}
