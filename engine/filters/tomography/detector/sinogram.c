/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/filters/tomography/detector/sinogram.h"

#include <float.h>
#include <glib/gi18n-lib.h>

#include "engine/filters/tomography/detector/detector.h"
#include "engine/filters/tomography/detector/rings.h"

enum
{
  BAND_ROWS = 128,   /* a multiple of GIMP's tile height */
  ROWS_AT_ONCE = 16, /* as columns, they fill a cache line */
  VIEWS_TO_GLANCE_AT = 16
};

static void
decode (const guint8 *pixels, const GfFormat *format, int channel, int count, float *values)
{
  gf_row_decode (pixels, format, channel, 1, 1.0, count, values);
  for (int i = 0; format->sample == GF_SAMPLE_FLOAT && i < count; i++)
    values[i] = gf_finite_or_zero (values[i]);
}

static GfSinogram *
sinogram_new (int angles, int bins, int colors, GError **error)
{
  g_autoptr (GfSinogram) sinogram = g_new (GfSinogram, 1);

  *sinogram = (GfSinogram){ angles, bins, colors };
  for (int c = 0; c < colors; c++)
    {
      sinogram->planes[c] = gf_image_new (&(GfFormat){ GF_SAMPLE_FLOAT, 1 }, bins, angles, error);
      if (!sinogram->planes[c])
        return NULL;
    }
  return g_steal_pointer (&sinogram);
}

typedef struct
{
  const GfSinogram *sinogram;
  GfLayout layout;
  GfImage pixels; /* whole rows of the layer */
  float *columns; /* room for one row, for each worker */
} Band;

static gboolean
decode_rows (int index, int worker, gpointer data)
{
  const Band *band = data;
  const GfImage *pixels = &band->pixels;
  const gboolean rows = band->layout == GF_LAYOUT_ROWS;
  float *column = band->columns + (gsize) worker * pixels->width;

  for (int c = 0; c < band->sinogram->colors; c++)
    for (int y = index * ROWS_AT_ONCE; y < MIN ((index + 1) * ROWS_AT_ONCE, pixels->height); y++)
      {
        const GfImage *plane = band->sinogram->planes[c];

        decode (gf_image_row (pixels, y), &pixels->format, c, pixels->width,
                rows ? gf_image_row (plane, pixels->y + y) : column);
        for (int x = 0; !rows && x < pixels->width; x++)
          ((float *) gf_image_row (plane, x))[pixels->y + y] = column[x];
      }
  return TRUE;
}

GfSinogram *
gf_sinogram_read (const GfSource *source, GfLayout layout, GfTask *task, GError **error)
{
  const gboolean rows = layout == GF_LAYOUT_ROWS;
  const int width = source->width, height = source->height;
  g_autoptr (GfSinogram) sinogram = sinogram_new (rows ? height : width, rows ? width : height,
                                                  gf_color_count (source->format.channels), error);
  g_autoptr (GfImage) room =
      sinogram ? gf_image_new (&source->format, width, BAND_ROWS, error) : NULL;
  g_autofree float *columns = g_new (float, (gsize) width * task->n_threads);

  if (!room)
    return NULL;
  for (int top = 0; top < height; top += BAND_ROWS)
    {
      const GfRect area = { 0, top, width, MIN (BAND_ROWS, height - top) };
      Band band = { sinogram, layout, *room, columns };

      if (!gf_task_report (task, (double) top / height, error)
          || !gf_source_read (source, &area, room->pixels, room->stride, error))
        return NULL;
      band.pixels.y = top;
      band.pixels.height = area.height;
      gf_parallel_for (task->n_threads, gf_divide_up (area.height, ROWS_AT_ONCE), decode_rows,
                       &band);
    }
  return g_steal_pointer (&sinogram);
}

void
gf_sinogram_free (GfSinogram *sinogram)
{
  for (int c = 0; c < sinogram->colors; c++)
    g_clear_pointer (&sinogram->planes[c], gf_image_free);
  g_free (sinogram);
}

gboolean
gf_sinogram_take_logarithm (GfSinogram *sinogram, const GfFormat *format, double white,
                            double black, GfTask *task, GError **error)
{
  const gsize bins = sinogram->bins, size = sinogram->colors * bins;
  const double scale = gf_format_full_scale (format), half_count = scale > 1.0 ? 0.5 / scale : 0.0;
  const float dark = (float) MIN (black / scale, FLT_MAX);
  g_autofree float *rows = g_new (float, 2 * size);
  g_autofree GfSource *pages = gf_sinogram_views (sinogram);
  GfDetector detector = { &(GfScanData){ { { pages, sinogram->angles } } },
                          { .binning = 1 },
                          .dark = rows,
                          .beam = rows + size };
  g_auto (GfProjections) attenuations = gf_detector_attenuations (&detector);
  gboolean lit = FALSE;

  for (int c = 0; c < sinogram->colors; c++)
    {
      const double level = white > 0.0 ? white / scale : gf_estimate_white (sinogram->planes[c]);
      const double beam = CLAMP (level - dark, MAX (half_count, FLT_MIN), FLT_MAX);

      /* A colour without a beam, such as blue under a red lamp, shows nothing. */
      detector.darkest =
          level > dark ? (float) MAX (half_count / beam, GF_LEAST_TRANSMISSION) : 1.0f;
      for (gsize j = c * bins; j < (c + 1) * bins; j++)
        {
          detector.dark[j] = dark;
          detector.beam[j] = level > dark ? (float) beam : INFINITY;
        }
      lit |= level > dark;
      if (!gf_projections_read (
              &attenuations,
              &(GfViewBatch){
                  NULL, 0, sinogram->angles, { c, 1 }, (float *) sinogram->planes[c]->pixels },
              task, error))
        return FALSE;
    }
  return lit || black == 0.0
         || gf_refuse_data (
             error,
             _ ("The open beam is no brighter than black-level, %g. Levels are in the "
                "layer's own numbers, where full brightness is %.0f"),
             black, scale);
}

gboolean
gf_sinogram_remove_stripes (GfSinogram *sinogram, int width, GfTask *task, GError **error)
{
  g_autofree GfSource *pages = gf_sinogram_views (sinogram);
  const GfStack stack = { pages, sinogram->angles };
  g_auto (GfProjections) views = gf_projections_new (&stack, FALSE);
  g_autoptr (GfStripes) stripes = gf_stripes_new (&views, &views, FALSE, NULL, width, error);
  const GfRun run = gf_task_begin_run (task);

  if (!stripes)
    return FALSE;

  GfDevice *device = gf_cpu_open ();

  device->n_threads = task->n_threads;
  device->progress = run.progress;
  device->progress_data = run.progress_data;
  for (int c = 0;
       c < sinogram->colors
       && gf_device_stage (device, (double) c / sinogram->colors, (double) c / sinogram->colors);
       c++)
    gf_projections_load (&views, (GfViewBatch){ NULL, 0, sinogram->angles, { c, 1 } }, device,
                         &(GfPlane){ sinogram->planes[c]->pixels, sinogram->planes[c]->stride });

  const gboolean done = !device->error;

  if (!done)
    g_propagate_error (error, g_steal_pointer (&device->error));
  device->backend->close (device);
  return done;
}

typedef struct
{
  const GfSinogram *sinogram;
  int index;
} View;

static gboolean
read_view (gpointer data, const GfRect *area, guint8 *pixels, gsize stride,
           G_GNUC_UNUSED GError **error)
{
  const View *view = data;

  for (int y = 0; y < area->height; y++)
    memcpy (pixels + y * stride,
            (const float *) gf_image_row (view->sinogram->planes[area->y + y], view->index)
                + area->x,
            area->width * sizeof (float));
  return TRUE;
}

GfSource *
gf_sinogram_views (const GfSinogram *sinogram)
{
  GfSource *pages = g_malloc_n (sinogram->angles, sizeof (GfSource) + sizeof (View));
  View *views = (View *) (pages + sinogram->angles);

  for (int i = 0; i < sinogram->angles; i++)
    {
      views[i] = (View){ sinogram, i };
      pages[i] = (GfSource){
        { GF_SAMPLE_FLOAT, 1 }, sinogram->bins, sinogram->colors, read_view, &views[i]
      };
    }
  return pages;
}

gboolean
gf_sinogram_looks_like_transmission (const GfSource *sinogram, GfLayout layout)
{
  const double brighter = 1.02; /* than noise could make the ends of a blank image */
  const gboolean rows = layout == GF_LAYOUT_ROWS;
  const int angles = rows ? sinogram->height : sinogram->width;
  const int bins = rows ? sinogram->width : sinogram->height;
  const int end_bins = MAX (bins / 32, 1);
  const int views = MIN (angles, VIEWS_TO_GLANCE_AT);
  g_autofree float *values = g_try_new0 (float, bins);
  double ends = 0.0, all = 0.0;

  for (int v = 0; v < views; v++)
    {
      const int view = (int) ((gint64) v * angles / views);
      const GfRect area = rows ? (GfRect){ 0, view, bins, 1 } : (GfRect){ view, 0, 1, bins };
      g_autoptr (GfImage) line = gf_image_new_from_source (sinogram, &area, NULL);

      if (!line || !values)
        return FALSE;
      for (int c = 0; c < gf_color_count (line->format.channels); c++)
        {
          decode (line->pixels, &line->format, c, bins, values);
          for (int j = 0; j < bins; j++)
            all += (double) values[j] / bins;
          for (int j = 0; j < end_bins; j++)
            ends += ((double) values[j] + values[bins - 1 - j]) / (2 * end_bins);
        }
    }
  return all > 0.0 && ends > brighter * all;
}
