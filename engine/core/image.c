/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/core/image.h"

#include <glib/gi18n-lib.h>

#include "engine/core/memory.h"
#include "engine/core/parallel.h"
#include "engine/primitives/pixel-math.h"

/* One core copies far slower than a card's link carries; about eight fill the memory bus. */
#define MAX_COPY_THREADS 8
#define COPY_BAND_BYTES  ((gsize) 128 << 10)

/* Worth asking the system whether the pages exist. */
#define LARGE_ALLOCATION ((gsize) 256 << 20)

typedef struct
{
  GfImage to, from; /* of one size and format */
  gsize row_size;
  int band_rows;
} Copy;

gsize
gf_format_pixel_size (const GfFormat *format)
{
  return (gsize) format->channels * gf_sample_size (format->sample);
}

static const double largest_sample[] = {
  [GF_SAMPLE_U8] = G_MAXUINT8, [GF_SAMPLE_U16] = G_MAXUINT16, [GF_SAMPLE_FLOAT] = 1.0
};

double
gf_format_full_scale (const GfFormat *format)
{
  return format->full_scale > 0 ? format->full_scale : largest_sample[format->sample];
}

GfFormat
gf_format_as_float (const GfFormat *format)
{
  GfFormat floats = *format;

  floats.sample = GF_SAMPLE_FLOAT;
  if (format->sample != GF_SAMPLE_FLOAT)
    floats.full_scale = gf_format_full_scale (format);
  return floats;
}

/* Grey has a loop of its own, which the compiler can vectorise. */
#define DECODE(Type)                                                                               \
  if (step == 1)                                                                                   \
    for (gsize i = 0; i < (gsize) count; i++)                                                      \
      values[i] = scale * (float) ((const Type *) row)[i];                                         \
  else                                                                                             \
    for (gsize i = 0; i < (gsize) count; i++)                                                      \
      {                                                                                            \
        values[i] = 0.0f;                                                                          \
        for (int c = channel; c < channel + n_channels; c++)                                       \
          values[i] += scale * (float) ((const Type *) row)[i * step + c];                         \
      }

void
gf_row_decode (gconstpointer row, const GfFormat *format, int channel, int n_channels,
               double full_scale, int count, float *restrict values)
{
  const float scale = (float) (full_scale / largest_sample[format->sample] / n_channels);
  const gsize step = format->channels;

  switch (format->sample)
    {
    case GF_SAMPLE_U8:
      DECODE (guint8)
      break;
    case GF_SAMPLE_U16:
      DECODE (guint16)
      break;
    case GF_SAMPLE_FLOAT:
      DECODE (float)
      break;
    }
}

void
gf_set_memory_error (GError **error, gsize size)
{
  g_autofree char *text = g_format_size (size);

  g_set_error (error, GF_ERROR, GF_ERROR_MEMORY, _ ("There is not enough memory: this needs %s"),
               text);
}

gpointer
gf_try_alloc (gsize size, GError **error)
{
  const gboolean hopeless = size > LARGE_ALLOCATION && size > gf_memory_available ();
  gpointer memory = hopeless ? NULL : g_try_malloc (MAX (size, 1));

  if (!memory)
    gf_set_memory_error (error, size);
  else
    gf_memory_prefer_huge_pages (memory, size);
  return memory;
}

GfImage *
gf_image_new (const GfFormat *format, int width, int height, GError **error)
{
  const gsize stride = width * gf_format_pixel_size (format);
  guint8 *pixels = gf_try_alloc (stride * height, error);

  if (!pixels)
    return NULL;

  GfImage *image = g_new (GfImage, 1);

  *image = (GfImage){ *format, 0, 0, width, height, stride, pixels };
  return image;
}

void
gf_image_free (GfImage *image)
{
  if (image)
    g_free (image->pixels);
  g_free (image);
}

static gboolean
copy_band (int band, G_GNUC_UNUSED int worker, gpointer data)
{
  const Copy *copy = data;
  const int first = band * copy->band_rows, count = MIN (copy->band_rows, copy->to.height - first);
  /* One long copy is faster than its rows one by one. */
  const gboolean gapless = copy->to.stride == copy->row_size && copy->from.stride == copy->row_size;
  const int step = gapless ? count : 1;

  for (int row = first; row < first + count; row += step)
    memcpy (gf_image_row (&copy->to, row), gf_image_row (&copy->from, row), step * copy->row_size);
  return TRUE;
}

static void
copy_rows (GfImage to, GfImage from)
{
  const gsize row_size = to.width * gf_format_pixel_size (&to.format);
  const int band_rows = (int) (COPY_BAND_BYTES / MAX (row_size, 1)) + 1;

  gf_parallel_for (MIN (g_get_num_processors (), MAX_COPY_THREADS),
                   gf_divide_up (to.height, band_rows), copy_band,
                   &(Copy){ to, from, row_size, band_rows });
}

void
gf_image_read (gpointer image, const GfRect *area, guint8 *pixels, gsize stride)
{
  const GfImage from = gf_image_crop (image, *area);

  copy_rows (gf_image_wrap (from.format, *area, pixels, stride), from);
}

void
gf_image_write (gpointer image, const GfRect *area, guint8 *pixels, gsize stride)
{
  const GfImage to = gf_image_crop (image, *area);

  copy_rows (to, gf_image_wrap (to.format, *area, pixels, stride));
}
