/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/core/stack.h"

#include <glib/gi18n-lib.h>

#include "engine/core/error.h"

GfImage *
gf_image_new_from_source (const GfSource *source, const GfRect *area, GError **error)
{
  const GfRect wanted = area ? *area : (GfRect){ 0, 0, source->width, source->height };
  g_autoptr (GfImage) image = gf_image_new (&source->format, wanted.width, wanted.height, error);

  if (!image || !gf_source_read (source, &wanted, image->pixels, image->stride, error))
    return NULL;
  return g_steal_pointer (&image);
}

static gboolean
read_image (gpointer image, const GfRect *area, guint8 *pixels, gsize stride,
            G_GNUC_UNUSED GError **error)
{
  gf_image_read (image, area, pixels, stride);
  return TRUE;
}

static gboolean
write_image (gpointer image, G_GNUC_UNUSED int page, const GfImage *part,
             G_GNUC_UNUSED GError **error)
{
  const GfRect area = gf_image_area (part);

  gf_image_write (image, &area, part->pixels, part->stride);
  return TRUE;
}

GfSource
gf_image_source (const GfImage *image)
{
  return (GfSource){ image->format, image->width, image->height, read_image, (gpointer) image };
}

GfSink
gf_image_sink (GfImage *image)
{
  return (GfSink){ write_image, image };
}

GfShape
gf_stack_shape (const GfStack *stack)
{
  const GfSource first = stack->n_pages > 0 ? *stack->pages : (GfSource){ 0 };

  return (GfShape){ .format = first.format,
                    .region = { { 0, 0, first.width, first.height }, 0, stack->n_pages },
                    .spacing = stack->spacing,
                    .comment = stack->comment };
}

gboolean
gf_stack_check_pages (const GfStack *stack, GError **error)
{
  const GfSource *first = stack->pages;

  for (int i = 1; i < stack->n_pages && !stack->is_checked; i++)
    {
      const GfSource *page = &stack->pages[i];

      if (page->width != first->width || page->height != first->height)
        return gf_refuse (error, _ ("The layers or pages differ in size, so they make no stack"));
      if ((page->format.channels < 3) != (first->format.channels < 3))
        return gf_refuse (error, _ ("Some pages are gray and some RGB, so they make no stack"));
    }
  return TRUE;
}

static gboolean
open_memory (gpointer data, const GfShape *shape, GError **error)
{
  GfMemorySink *memory = data;
  const GfRect *area = &shape->region.area;
  const gsize page_size = gf_format_pixel_size (&shape->format) * area->width * area->height;
  /* A system that overcommits grants page after page and then kills the process, but it refuses a
   * single request that it cannot meet. */
  gpointer everything = gf_try_alloc (page_size * shape->region.n_pages, error);

  if (!everything)
    return FALSE;
  g_free (everything);
  gf_memory_sink_clear (memory);
  memory->shape = *shape;
  memory->images = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_image_free);
  g_ptr_array_set_size (memory->images, shape->region.n_pages);
  return TRUE;
}

static GfImage **
find_page (const GfMemorySink *memory, int page)
{
  return (GfImage **) &memory->images->pdata[page - memory->shape.region.first_page];
}

static gboolean
write_memory (gpointer data, int page, const GfImage *part, GError **error)
{
  const GfMemorySink *memory = data;
  const GfRect *area = &memory->shape.region.area;
  GfImage **kept = find_page (memory, page);

  if (!*kept && !(*kept = gf_image_new (&memory->shape.format, area->width, area->height, error)))
    return FALSE;

  GfImage placed = **kept;

  placed.x = area->x;
  placed.y = area->y;
  return write_image (&placed, page, part, error);
}

GfSink
gf_memory_sink (GfMemorySink *memory)
{
  return (GfSink){ write_memory, memory, open_memory };
}

void
gf_memory_sink_clear (GfMemorySink *memory)
{
  g_clear_pointer (&memory->images, g_ptr_array_unref);
}

gboolean
gf_sink_take_page (const GfSink *sink, int page, GfImage *image, GError **error)
{
  g_autoptr (GfImage) owned = image;
  const GfMemorySink *memory = sink->data;

  if (sink->write != write_memory)
    return sink->write (sink->data, page, image, error);
  image->format = memory->shape.format;
  image->x = image->y = 0;
  *find_page (memory, page) = g_steal_pointer (&owned);
  return TRUE;
}
