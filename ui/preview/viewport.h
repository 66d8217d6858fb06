/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Which part of an image a preview shows, and how large. */

#pragma once

#include "engine/core/image.h"

#define GF_MAX_ZOOM 4.0

typedef struct
{
  int image_width, image_height;
  int width, height; /* on the screen */
  gboolean fit;      /* the zoom keeps the whole image in view */
  double zoom;
  double center_x, center_y; /* in the image */
} GfViewport;

/* Call after changing any field: keeps the zoom in range and the image in view. */
void gf_viewport_settle (GfViewport *viewport);

/* The zoom at which the whole image is in view, or 100% if that is less. */
double gf_viewport_min_zoom (const GfViewport *viewport);

/* Both keep the image point under the screen point (x, y) where it is. A step goes to the next
 * power of two, inwards for a positive `direction`. */
void gf_viewport_zoom_to (GfViewport *viewport, double zoom, double x, double y);
void gf_viewport_zoom_step (GfViewport *viewport, int direction, double x, double y);

/* Moves the image by a distance on the screen. */
void gf_viewport_pan (GfViewport *viewport, double dx, double dy);

/* Where the image's top left corner lies on the screen, in whole pixels so that 100% is sharp. */
void gf_viewport_origin (const GfViewport *viewport, double *x, double *y);

/* The side of the blocks of pixels that can be averaged with no loss on the screen. */
int gf_viewport_factor (const GfViewport *viewport);

/* The pixels in view, extended to whole blocks. */
GfRect gf_viewport_area (const GfViewport *viewport);

/* The blocks of this side that cover them. */
GfRect gf_viewport_blocks (const GfViewport *viewport, int side);
