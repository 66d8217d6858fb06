/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/core/strip.h"

#include "gpu/jpeg.h"

/* Strips end on the borders of GEGL's tiles where they can. */
#define TILE_SIZE 128

GfSpan
gf_span_new (int image_size, int start, int length, int margin, GfEdge edge)
{
  int first = start - margin, end = start + length + margin;

  if (edge != GF_EDGE_WRAP)
    {
      first = MAX (first, 0);
      end = MIN (end, image_size);
    }
  else if (end - first >= image_size)
    {
      first = 0;
      end = image_size;
    }
  return (GfSpan){ image_size, start, length, first, end - first };
}

double
gf_strip_count_bytes (const GfStack *stack, const GfNeeds *needs, const int size[3])
{
  const GfSource *page = stack->pages;
  const double pixel = gf_format_pixel_size (&page->format);
  const double scratch = needs->scratch_floats * page->format.channels * sizeof (float);
  const double width = size[0] + 2 * needs->margins[0], height = size[1] + 2 * needs->margins[1];
  const double depth = MIN (size[2] + 2 * needs->margins[2], stack->n_pages);
  const double input = MIN (width, page->width) * MIN (height, page->height);

  return depth * (input * (pixel + scratch) + width * height * needs->grid_bytes)
         + (double) size[0] * size[1] * size[2] * pixel;
}

/* Halves a side, unless that takes it below `least`. */
static gboolean
halve (int *side, int least)
{
  const int step = *side > 2 * TILE_SIZE ? TILE_SIZE : 1;
  const int half = gf_round_up (gf_divide_up (*side, 2), step);

  if (half == *side || half < least)
    return FALSE;
  *side = half;
  return TRUE;
}

void
gf_strip_choose_size (const GfDevice *device, const GfStack *stack, const GfRegion *region,
                      const GfNeeds *needs, int size[3])
{
  const int *margins = needs->margins;
  const gsize granted = gf_card_jpeg_source_plane (stack->pages) ? device->resident_budget : 0;

  size[0] = region->area.width;
  size[1] = region->area.height;
  size[2] = margins[2] > 0 ? region->n_pages : 1;

  /* For speed: whole rows as long as possible, and never so small that the margins dominate. */
  while (gf_strip_count_bytes (stack, needs, size) > MAX (device->strip_budget, granted))
    if (!halve (&size[2], device->least_margins[1] * margins[2])
        && !halve (&size[1], MAX (device->least_margins[1] * margins[1], TILE_SIZE))
        && !halve (&size[0], MAX (device->least_margins[0] * margins[0], TILE_SIZE)))
      break;

  const gsize budget =
      MIN (needs->most_bytes ? MAX (needs->most_bytes, granted) : G_MAXSIZE, device->memory_budget);

  /* For memory: the side that is longest against its margin, down to the margin's own size. */
  while (gf_strip_count_bytes (stack, needs, size) > budget)
    {
      int axis = size[1] / (margins[1] + 1.0) >= size[0] / (margins[0] + 1.0);

      if (size[2] > 1 && size[2] / (margins[2] + 1.0) > size[axis] / (margins[axis] + 1.0))
        axis = 2;
      if (!halve (&size[axis], margins[axis]))
        break;
    }
}

GfPlane
gf_strip_page (const GfPlane *plane, int index, int count)
{
  const int height = plane->height / count;

  return gf_plane_crop (plane, &(GfRect){ 0, index * height, plane->width, height });
}

GfPlane
gf_strip_volume (const GfPlane *plane, int count)
{
  GfPlane volume = *plane;

  volume.depth = MAX (count, 1);
  volume.height /= volume.depth;
  volume.page_stride = volume.height * volume.stride;
  return volume;
}

GfRect
gf_strip_output_area (const GfStrip *strip)
{
  const GfSpan *x = &strip->spans[0], *y = &strip->spans[1];

  return (GfRect){ x->start - x->window_start, y->start - y->window_start, x->length, y->length };
}

gboolean
gf_strip_stage (GfDevice *device, const GfStrip *strip, int index, int count)
{
  const double step = (strip->progress_end - strip->progress_start) / count;

  return gf_device_stage (device, strip->progress_start + index * step,
                          strip->progress_start + (index + 1) * step);
}

void
gf_strip_set_light (GfDevice *device, GfStrip *strip, GfLight light)
{
  const GfCurve *curve = device->error ? NULL : strip->format->to_light[light];

  strip->input.curves = strip->target.curves =
      curve ? device->backend->load_curve (device, curve) : NULL;
  strip->input.curve_step = strip->target.curve_step = curve && curve->n_tables > 1;
}

void
gf_strip_copy (GfDevice *device, const GfStrip *strip)
{
  const GfRect area = gf_strip_output_area (strip);
  GfConvertOp op = { gf_plane_crop (&strip->input, &area), strip->target };

  /* There and back through a curve would round floats. */
  if (op.input.curves == op.target.curves)
    op.input.curves = op.target.curves = NULL;
  if (gf_strip_stage (device, strip, 0, 1))
    device->backend->convert (device, &op);
}
