/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/preview/viewport.h"

#include <math.h>

/* Keeps rounding errors from moving a zoom off a whole ratio. */
#define SLACK 1e-6

static double
fitting_zoom (const GfViewport *viewport)
{
  return MIN ((double) viewport->width / viewport->image_width,
              (double) viewport->height / viewport->image_height);
}

double
gf_viewport_min_zoom (const GfViewport *viewport)
{
  return MIN (fitting_zoom (viewport), 1.0);
}

static double
settle_center (double center, int image_size, double shown_size)
{
  if (shown_size >= image_size)
    return image_size / 2.0;
  return CLAMP (center, shown_size / 2.0, image_size - shown_size / 2.0);
}

void
gf_viewport_settle (GfViewport *viewport)
{
  const double wanted = viewport->fit ? fitting_zoom (viewport) : viewport->zoom;
  const double zoom = CLAMP (wanted, gf_viewport_min_zoom (viewport), GF_MAX_ZOOM);

  viewport->zoom = zoom;
  viewport->center_x =
      settle_center (viewport->center_x, viewport->image_width, viewport->width / zoom);
  viewport->center_y =
      settle_center (viewport->center_y, viewport->image_height, viewport->height / zoom);
}

void
gf_viewport_zoom_to (GfViewport *viewport, double zoom, double x, double y)
{
  const double allowed = CLAMP (zoom, gf_viewport_min_zoom (viewport), GF_MAX_ZOOM);
  const double shift = 1.0 / viewport->zoom - 1.0 / allowed;

  viewport->center_x += (x - viewport->width / 2.0) * shift;
  viewport->center_y += (y - viewport->height / 2.0) * shift;
  viewport->zoom = allowed;
  viewport->fit = allowed == fitting_zoom (viewport);
  gf_viewport_settle (viewport);
}

void
gf_viewport_zoom_step (GfViewport *viewport, int direction, double x, double y)
{
  const double level = log2 (viewport->zoom);
  const double next = direction > 0 ? floor (level + SLACK) + 1.0 : ceil (level - SLACK) - 1.0;

  gf_viewport_zoom_to (viewport, exp2 (next), x, y);
}

void
gf_viewport_pan (GfViewport *viewport, double dx, double dy)
{
  viewport->center_x -= dx / viewport->zoom;
  viewport->center_y -= dy / viewport->zoom;
  gf_viewport_settle (viewport);
}

void
gf_viewport_origin (const GfViewport *viewport, double *x, double *y)
{
  *x = floor (viewport->width / 2.0 - viewport->center_x * viewport->zoom + SLACK);
  *y = floor (viewport->height / 2.0 - viewport->center_y * viewport->zoom + SLACK);
}

int
gf_viewport_factor (const GfViewport *viewport)
{
  return MAX (1, (int) (1.0 / viewport->zoom + SLACK));
}

GfRect
gf_viewport_area (const GfViewport *viewport)
{
  const int factor = gf_viewport_factor (viewport);
  const double block = factor * viewport->zoom;
  double x, y;

  gf_viewport_origin (viewport, &x, &y);

  const int left = MAX (0, factor * (int) floor (-x / block));
  const int top = MAX (0, factor * (int) floor (-y / block));
  const int right = factor * (int) ceil ((viewport->width - x) / block);
  const int bottom = factor * (int) ceil ((viewport->height - y) / block);

  return (GfRect){ left, top, MIN (right, viewport->image_width) - left,
                   MIN (bottom, viewport->image_height) - top };
}

GfRect
gf_viewport_blocks (const GfViewport *viewport, int side)
{
  const GfRect area = gf_viewport_area (viewport);
  const int x = area.x / side, y = area.y / side;

  return (GfRect){ x, y, gf_divide_up (area.x + area.width, side) - x,
                   gf_divide_up (area.y + area.height, side) - y };
}
