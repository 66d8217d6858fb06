/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/core/map.h"

#include <glib/gi18n-lib.h>

#include "engine/core/parallel.h"

/* About how many of the source's pixels are held at a time. */
#define BAND_PIXELS (1 << 20)

#define ROWS_PER_TASK 8

const GfParam *
gf_filter_find_map (const GfFilter *filter)
{
  for (int i = 0; i < filter->n_params; i++)
    if (filter->params[i].type == GF_PARAM_MAP)
      return &filter->params[i];
  return NULL;
}

GfMapArgument *
gf_settings_find_map (const GfSettings *settings)
{
  const GfParam *param = gf_filter_find_map (settings->filter);

  return param ? G_STRUCT_MEMBER_P (settings->values, param->offset) : NULL;
}

gboolean
gf_settings_use_selection_as_map (const GfSettings *settings)
{
  const GfMapArgument *map = gf_settings_find_map (settings);

  return map && map->drawable == GF_MAP_SELECTION;
}

gboolean
gf_settings_check_map (const GfSettings *settings, GError **error)
{
  const GfMapArgument *map = gf_settings_find_map (settings);

  if (!map || map->source)
    return TRUE;
  return gf_refuse (error,
                    _ ("Nothing is selected. Select the background, or select the subject and "
                       "invert the map, or choose a map."));
}

typedef struct
{
  const GfMap *map;
  GfImage stored, grey; /* one part of the source, as it is read and as numbers */
  GfImage stretched;
} Band;

static inline guint16
to_grey (GfPixel pixel, int channels)
{
  const float *color = pixel.color;
  const float luma =
      channels > 2 ? 0.2126f * color[0] + 0.7152f * color[1] + 0.0722f * color[2] : color[0];

  return (guint16) (CLAMP (luma * pixel.alpha, 0.0f, 1.0f) * GF_MAP_WHITE + 0.5f);
}

static void
make_row_grey (const Band *band, int y)
{
  const GfFormat format = band->stored.format;
  const guint8 *from = gf_image_row (&band->stored, y);
  guint16 *to = gf_image_row (&band->grey, y);
  const guint16 flip = band->map->inverted ? GF_MAP_WHITE : 0;
  const int width = band->grey.width;

  /* The usual mask, in a loop of its own for speed. */
  if (format.sample == GF_SAMPLE_U8 && format.channels == 1)
    for (int x = 0; x < width; x++)
      to[x] = from[x] * (GF_MAP_WHITE / G_MAXUINT8) ^ flip;
  else
    for (int x = 0; x < width; x++)
      to[x] = to_grey (gf_pixel_at (from, &format, x, NULL), format.channels) ^ flip;
}

static gboolean
make_rows_grey (int task, G_GNUC_UNUSED int worker, gpointer data)
{
  const Band *band = data;

  for (int y = task * ROWS_PER_TASK; y < MIN ((task + 1) * ROWS_PER_TASK, band->grey.height); y++)
    make_row_grey (band, y);
  return TRUE;
}

/* Where the centre of a pixel lies among the source's. */
static inline double
locate (int pixel, int size, int source_size)
{
  const double position = (pixel + 0.5) * ((double) source_size / size) - 0.5;

  return CLAMP (position, 0, source_size - 1);
}

static gboolean
stretch_row (int y, G_GNUC_UNUSED int worker, gpointer data)
{
  const Band *band = data;
  const GfMap *map = band->map;
  const GfImage *grey = &band->grey;
  const double down = locate (band->stretched.y + y, map->height, map->source->height) - grey->y;
  const int top = (int) down;
  const guint16 *upper = gf_image_row (grey, top);
  const guint16 *lower = gf_image_row (grey, MIN (top + 1, grey->height - 1));
  guint16 *to = gf_image_row (&band->stretched, y);

  for (int x = 0; x < band->stretched.width; x++)
    {
      const double across =
          locate (band->stretched.x + x, map->width, map->source->width) - grey->x;
      const int left = (int) across, right = MIN (left + 1, grey->width - 1);
      const double above = upper[left] + (across - left) * (upper[right] - upper[left]);
      const double below = lower[left] + (across - left) * (lower[right] - lower[left]);

      to[x] = (guint16) (above + (down - top) * (below - above) + 0.5);
    }
  return TRUE;
}

static GfRect
source_area (const GfMap *map, const GfImage *part)
{
  const GfSource *source = map->source;
  const int left = (int) locate (part->x, map->width, source->width);
  const int top = (int) locate (part->y, map->height, source->height);
  const int right = (int) ceil (locate (part->x + part->width - 1, map->width, source->width));
  const int bottom = (int) ceil (locate (part->y + part->height - 1, map->height, source->height));

  return (GfRect){ left, top, right + 1 - left, bottom + 1 - top };
}

static gboolean
read_band (const GfMap *map, const GfImage *part, GError **error)
{
  const GfSource *source = map->source;
  const gboolean stretches = source->width != map->width || source->height != map->height;
  const GfRect area = source_area (map, part);
  g_autoptr (GfImage) stored = gf_image_new_from_source (source, &area, error);

  if (!stored)
    return FALSE;

  g_autofree guint16 *grey = stretches ? g_new (guint16, (gsize) area.width * area.height) : NULL;
  Band band = { map, *stored,
                stretches ? gf_image_wrap (part->format, area, grey, sizeof *grey * area.width)
                          : *part,
                *part };

  gf_parallel_for (map->n_threads, gf_divide_up (area.height, ROWS_PER_TASK), make_rows_grey,
                   &band);
  if (stretches)
    gf_parallel_for (map->n_threads, part->height, stretch_row, &band);
  return TRUE;
}

gboolean
gf_map_read (const GfMap *map, const GfRect *area, guint8 *pixels, gsize stride, GError **error)
{
  const double shrinkage =
      (double) map->source->width / map->width * map->source->height / map->height;
  const int rows = (int) CLAMP (BAND_PIXELS / shrinkage / area->width, 1, area->height);

  for (int y = 0; y < area->height; y += rows)
    {
      const GfRect band = { area->x, area->y + y, area->width, MIN (rows, area->height - y) };
      const GfImage part =
          gf_image_wrap ((GfFormat){ GF_SAMPLE_U16, 1 }, band, pixels + y * stride, stride);

      if (!read_band (map, &part, error))
        return FALSE;
    }
  return TRUE;
}
