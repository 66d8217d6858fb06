/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Pixels in the host's memory. */

#pragma once

#include "engine/core/curve.h"
#include "engine/primitives/pixel-math.h"

/* XCF files store these numbers. */
typedef enum
{
  GF_LIGHT_LINEAR,
  GF_LIGHT_PERCEPTUAL
} GfLight;

typedef struct
{
  GfSample sample;
  int channels;               /* Y, YA, RGB or RGBA, with straight alpha */
  const GfCurve *to_light[2]; /* by GfLight; NULL where the stored numbers are that light */
  double full_scale;          /* the user's number for 1.0, if not the sample type's; else 0 */
  gboolean is_half;           /* the floats are kept in 16 bits */

  /* Only in a file's pages, which a chain takes apart; filters never see these. */
  int n_bands;       /* further channels after the picture's, counted in `channels` */
  gboolean has_mask; /* likewise, and last: 0 in holes */
  gboolean is_premultiplied, is_measurement;
} GfFormat;

/* Copies `area` to or from `pixels`. */
typedef void (*GfTransferFunc) (gpointer data, const GfRect *area, guint8 *pixels, gsize stride);

typedef struct
{
  GfFormat format;
  int x, y; /* the position of the first pixel for sources and sinks; 0 in a new image */
  int width, height;
  gsize stride;
  guint8 *pixels;
} GfImage;

gsize gf_format_pixel_size (const GfFormat *format);

/* The user's number for 1.0, such as 255. */
double gf_format_full_scale (const GfFormat *format);

static inline int
gf_format_picture_channels (const GfFormat *format)
{
  return format->channels - format->n_bands - format->has_mask;
}

static inline gboolean
gf_format_has_extras (const GfFormat *format)
{
  return format->n_bands > 0 || format->has_mask || format->is_premultiplied;
}

/* The same numbers as floats. */
GfFormat gf_format_as_float (const GfFormat *format);

/* Like g_try_malloc (), with an error that gives the size. */
gpointer gf_try_alloc (gsize size, GError **error);
void gf_set_memory_error (GError **error, gsize size);

/* The pixels start undefined, with rows packed tightly. */
GfImage *gf_image_new (const GfFormat *format, int width, int height, GError **error);
void gf_image_free (GfImage *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfImage, gf_image_free)

/* GfTransferFuncs from and to a GfImage. Large areas are copied on several threads. */
void gf_image_read (gpointer image, const GfRect *area, guint8 *pixels, gsize stride);
void gf_image_write (gpointer image, const GfRect *area, guint8 *pixels, gsize stride);

/* Gives each of `count` pixels the mean of `n_channels` of its stored numbers, from `channel` on,
 * scaled so that 1.0 becomes `full_scale`. NaN and infinities stay. */
void gf_row_decode (gconstpointer row, const GfFormat *format, int channel, int n_channels,
                    double full_scale, int count, float *values);

static inline GfRect
gf_image_area (const GfImage *image)
{
  return (GfRect){ image->x, image->y, image->width, image->height };
}

static inline gpointer
gf_image_row (const GfImage *image, int row)
{
  return image->pixels + (gsize) row * image->stride;
}

static inline gpointer
gf_image_pixel (const GfImage *image, int x, int y)
{
  return (guint8 *) gf_image_row (image, y)
         + (gsize) x * image->format.channels * gf_sample_size (image->format.sample);
}

/* Borrows pixels, such as a GfTransferFunc is given. */
static inline GfImage
gf_image_wrap (GfFormat format, GfRect area, gconstpointer pixels, gsize stride)
{
  return (GfImage){ format, area.x, area.y, area.width, area.height, stride, (guint8 *) pixels };
}

/* A view of `area`, which is in the image's coordinates, as are the view's x and y. */
static inline GfImage
gf_image_crop (const GfImage *image, GfRect area)
{
  return gf_image_wrap (image->format, area,
                        gf_image_pixel (image, area.x - image->x, area.y - image->y),
                        image->stride);
}

/* If they do not overlap, a side is 0 or less. */
static inline GfRect
gf_rect_intersect (GfRect a, GfRect b)
{
  const int x = MAX (a.x, b.x), y = MAX (a.y, b.y);

  return (GfRect){ x, y, MIN (a.x + a.width, b.x + b.width) - x,
                   MIN (a.y + a.height, b.y + b.height) - y };
}

/* A stored number, with integers scaled to 0-1, and NaN and infinities as 0. */
static inline float
gf_sample_at (gconstpointer row, GfSample sample, int index)
{
  if (sample == GF_SAMPLE_U8)
    return ((const guint8 *) row)[index] * (1.0f / G_MAXUINT8);
  if (sample == GF_SAMPLE_U16)
    return ((const guint16 *) row)[index] * (1.0f / G_MAXUINT16);
  return gf_finite_or_zero (((const float *) row)[index]);
}

/* The same, but NaN and infinities stay. */
static inline float
gf_number_at (gconstpointer row, GfSample sample, int index)
{
  return sample == GF_SAMPLE_FLOAT ? ((const float *) row)[index]
                                   : gf_sample_at (row, sample, index);
}

static inline gboolean
gf_pixel_is_masked (gconstpointer pixel, const GfFormat *format)
{
  return format->has_mask && gf_sample_at (pixel, format->sample, format->channels - 1) == 0;
}

/* Pixel `x` of a row, decoded through `curve` unless that is NULL. Grey has one colour. */
static inline GfPixel
gf_pixel_at (gconstpointer row, const GfFormat *format, int x, const GfCurve *curve)
{
  const int n_colors = gf_color_count (format->channels), first = x * format->channels;
  GfPixel pixel = { .alpha = 1.0f };

  for (int c = 0; c < n_colors; c++)
    {
      pixel.color[c] = gf_sample_at (row, format->sample, first + c);
      if (curve)
        pixel.color[c] =
            gf_curve_lookup (curve->tables[c % curve->n_tables].decode, pixel.color[c]);
    }
  if (gf_has_alpha (format->channels))
    pixel.alpha = gf_sample_at (row, format->sample, first + n_colors);
  return pixel;
}
