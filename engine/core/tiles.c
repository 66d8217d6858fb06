/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/core/tiles.h"

#include "gpu/jpeg.h"

#include <math.h>

enum
{
  LEAST_TILE_PIXELS = 16 * 16
};

GfTiling
gf_tiling_new (const GfRect *area, gsize pixel_size, gsize budget)
{
  const gsize pixels = MAX (budget / pixel_size, LEAST_TILE_PIXELS);
  const gsize widest = MAX ((gsize) sqrt ((double) pixels), pixels / area->height);
  const int across = gf_divide_up (area->width, (int) MIN (widest, (gsize) area->width));
  const int width = gf_divide_up (area->width, across);
  const int down = gf_divide_up (area->height, gf_rows_that_fit (area->height, width, pixels));

  return gf_tiling_new_sized (area, width, gf_divide_up (area->height, down));
}

GfTiling
gf_tiling_new_sized (const GfRect *area, int width, int height)
{
  const int across = gf_divide_up (area->width, width);

  return (GfTiling){ *area, width, height, across, across * gf_divide_up (area->height, height) };
}

GfRect
gf_tiling_get (const GfTiling *tiling, int index)
{
  const GfRect *area = &tiling->area;
  const int x = index % tiling->across * tiling->width;
  const int y = index / tiling->across * tiling->height;

  return (GfRect){ area->x + x, area->y + y, MIN (tiling->width, area->width - x),
                   MIN (tiling->height, area->height - y) };
}

void
gf_tiling_for_each (GfDevice *device, const GfTiling *tiling, double start, double end,
                    GfTileFunc func, gpointer data)
{
  const double per_pixel = (end - start) / tiling->area.width / tiling->area.height;

  for (int i = 0; i < tiling->count && gf_device_stage (device, start, start); i++)
    {
      const GfRect tile = gf_tiling_get (tiling, i);
      const double share = per_pixel * tile.width * tile.height;

      func (device, &tile, start, start + share, data);
      start += share;
    }
}

typedef struct
{
  GfDevice *device;
  const GfSource *source;
} Inlet;

static void
read_wrapped (gpointer data, const GfRect *area, guint8 *pixels, gsize stride)
{
  const Inlet *inlet = data;
  const GfSource *source = inlet->source;
  const gsize pixel_size = gf_format_pixel_size (&source->format);
  GError *error = NULL;
  GfRect part;

  for (int y = 0; y < area->height; y += part.height)
    {
      part.y = gf_modulo (area->y + y, source->height);
      part.height = MIN (area->height - y, source->height - part.y);
      for (int x = 0; x < area->width && !inlet->device->error; x += part.width)
        {
          part.x = gf_modulo (area->x + x, source->width);
          part.width = MIN (area->width - x, source->width - part.x);
          if (!gf_source_read (source, &part, pixels + y * stride + x * pixel_size, stride, &error))
            gf_device_fail (inlet->device, error);
        }
    }
}

static GfPlane
as_stored (const GfPlane *plane)
{
  return (GfPlane){ plane->pixels, plane->stride, plane->width,
                    plane->height, plane->sample, plane->channels };
}

void
gf_device_upload (GfDevice *device, const GfPlane *plane, int x, int y, const GfSource *source)
{
  const GfPlane *on_card =
      device->kind == GF_DEVICE_GPU ? gf_card_jpeg_source_plane (source) : NULL;

  if (on_card && x >= 0 && y >= 0 && x + plane->width <= source->width
      && y + plane->height <= source->height)
    GF_DEVICE_CALL (
        device, convert,
        &(GfConvertOp){ gf_plane_crop (on_card, &(GfRect){ x, y, plane->width, plane->height }),
                        as_stored (plane) });
  else
    GF_DEVICE_CALL (device, upload, plane, x, y, read_wrapped, &(Inlet){ device, source });
}

static void
write_part (gpointer data, const GfRect *area, guint8 *pixels, gsize stride)
{
  const GfOutlet *outlet = data;
  const GfImage part = gf_image_wrap (outlet->format, *area, pixels, stride);
  GError *error = NULL;

  if (!outlet->sink->write (outlet->sink->data, outlet->page, &part, &error))
    gf_device_fail (outlet->device, error);
}

void
gf_device_download (GfDevice *device, const GfPlane *plane, int x, int y, GfOutlet *outlet)
{
  const GfPlane *on_card =
      device->kind == GF_DEVICE_GPU ? gf_card_jpeg_sink_plane (outlet->sink) : NULL;

  outlet->device = device;
  if (on_card)
    GF_DEVICE_CALL (
        device, convert,
        &(GfConvertOp){ as_stored (plane),
                        gf_plane_crop (on_card, &(GfRect){ x, y, plane->width, plane->height }) });
  else
    GF_DEVICE_CALL (device, download, plane, x, y, write_part, outlet);
}

int
gf_rows_that_fit (int rows, gsize row_size, gsize budget)
{
  return (int) CLAMP (budget / row_size, 1, (gsize) rows);
}

GfPlane
gf_plane_corner (const GfPlane *plane, int width, int height)
{
  return gf_plane_crop (plane, &(GfRect){ 0, 0, width, height });
}

void
gf_channel_write (gpointer channel, const GfRect *area, guint8 *pixels, gsize stride)
{
  const GfChannel *target = channel;
  const GfImage *image = target->image;
  const gsize to_next_pixel = image->format.channels, to_next_row = image->stride / sizeof (float);
  const gsize along = target->transposed ? to_next_row : to_next_pixel;
  const gsize across = target->transposed ? to_next_pixel : to_next_row;
  float *first = (float *) image->pixels + target->channel + (area->x - image->x) * along
                 + (area->y - image->y) * across;

  for (int y = 0; y < area->height; y++)
    {
      const float *from = (const float *) (pixels + y * stride);
      float *to = first + y * across;

      if (along == 1)
        memcpy (to, from, area->width * sizeof (float));
      else
        for (int x = 0; x < area->width; x++)
          to[x * along] = from[x];
    }
}
