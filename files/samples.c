/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "files/samples.h"

#include <float.h>
#include <math.h>
#include <string.h>

GfNumber
gf_number_of_sample (GfSample sample)
{
  return sample == GF_SAMPLE_U8    ? GF_NUMBER_U8
         : sample == GF_SAMPLE_U16 ? GF_NUMBER_U16
                                   : GF_NUMBER_FLOAT;
}

static float
widen_half (guint16 bits)
{
  const int exponent = bits >> 10 & 31, fraction = bits & 1023;
  const float size = exponent == 31  ? (fraction ? NAN : INFINITY)
                     : exponent == 0 ? ldexpf ((float) fraction, -24)
                                     : ldexpf ((float) (fraction + 1024), exponent - 25);

  return bits >> 15 ? -size : size;
}

static inline double
get_number (GfNumber number, const void *stored, gsize i)
{
  switch (number)
    {
    case GF_NUMBER_U8:
      return ((const guint8 *) stored)[i];
    case GF_NUMBER_S8:
      return ((const gint8 *) stored)[i];
    case GF_NUMBER_U16:
      return ((const guint16 *) stored)[i];
    case GF_NUMBER_S16:
      return ((const gint16 *) stored)[i];
    case GF_NUMBER_U32:
      return ((const guint32 *) stored)[i];
    case GF_NUMBER_S32:
      return ((const gint32 *) stored)[i];
    case GF_NUMBER_HALF:
      return widen_half (((const guint16 *) stored)[i]);
    case GF_NUMBER_FLOAT:
      return ((const float *) stored)[i];
    default:
      return ((const double *) stored)[i];
    }
}

/* `value` is whole and in range if the number is an integer. */
static inline void
set_number (GfNumber number, void *stored, gsize i, double value)
{
  if (number == GF_NUMBER_DOUBLE)
    ((double *) stored)[i] = value;
  else if (number == GF_NUMBER_FLOAT)
    ((float *) stored)[i] = (float) value;
  else if (gf_numbers[number].size == 4)
    ((guint32 *) stored)[i] = (guint32) (gint64) value;
  else if (gf_numbers[number].size == 2)
    ((guint16 *) stored)[i] = (guint16) (int) value;
  else
    ((guint8 *) stored)[i] = (guint8) (int) value;
}

/* Rounds to the nearest. Returns FALSE if a signed value was clipped. `number` is not HALF. */
static gboolean
store_samples (GfSample sample, const void *memory, GfNumber number, void *stored, gsize count)
{
  const GfNumber from = gf_number_of_sample (sample);
  const GfNumberInfo *info = &gf_numbers[number];
  const double scale = MAX (info->full_scale, 1) / MAX (gf_numbers[from].full_scale, 1);
  gboolean fits = TRUE;

  if (from == number)
    {
      memcpy (stored, memory, count * info->size);
      return TRUE;
    }
  if (from == GF_NUMBER_FLOAT && number == GF_NUMBER_U16) /* filtered counts, so vectorised */
    {
      for (gsize i = 0; i < count; i++)
        ((guint16 *) stored)[i] =
            (guint16) MIN (MAX (((const float *) memory)[i] * scale + 0.5, 0), G_MAXUINT16);
      return TRUE;
    }
  for (gsize i = 0; i < count; i++)
    {
      double value = get_number (from, memory, i) * scale;

      if (info->full_scale > 0)
        {
          value = floor (value + 0.5);
          fits &= !(value < info->minimum || value > info->maximum);
          value = isnan (value) ? 0 : CLAMP (value, info->minimum, info->maximum);
        }
      set_number (number, stored, i, value);
    }
  return fits;
}

/* Within each pixel. The channels between the two places close up. */
static void
move_channel (guint8 *row, int width, gsize channels, gsize size, int from, int to)
{
  for (guint8 *pixel = row; from != to && pixel < row + width * channels * size;
       pixel += channels * size)
    {
      guint8 moved[sizeof (double)];

      memcpy (moved, pixel + from * size, size);
      memmove (pixel + (from < to ? from : to + 1) * size,
               pixel + (from < to ? from + 1 : to) * size, ABS (to - from) * size);
      memcpy (pixel + to * size, moved, size);
    }
}

/* As the file's numbers hold it; NaN if they cannot, or if there is none. */
static double
stored_no_data (const GfPage *page)
{
  const GfNumberInfo *info = &gf_numbers[page->number];
  const double value = page->has_no_data ? page->no_data : NAN;

  if (info->full_scale > 0)
    return value >= info->minimum && value <= info->maximum && value == floor (value) ? value : NAN;

  /* Programs print the largest float with too few digits. */
  if (page->number != GF_NUMBER_DOUBLE)
    return fabs (fabs (value) / FLT_MAX - 1) < 1e-5 ? copysign (FLT_MAX, value) : (float) value;
  return value;
}

gboolean
gf_row_load (const GfPage *page, const void *stored, void *memory, int width)
{
  const int channels = page->channels + page->n_bands, alpha = page->channels - 1;
  const gsize count = (gsize) width * channels;
  const double no_data = stored_no_data (page);
  const double scale = MAX (gf_numbers[page->number].full_scale, 1);
  const GfSample sample = gf_page_format (page).sample;
  const gboolean is_verbatim = page->number == gf_number_of_sample (sample) && !page->has_no_data;
  gboolean exact = TRUE;
  float *values = memory;

  if (is_verbatim)
    memcpy (memory, stored, count * gf_sample_size (sample));
  for (gsize i = 0; !is_verbatim && i < count; i++)
    {
      const double value = get_number (page->number, stored, i);
      const gboolean is_hole = value == no_data
                               && !(gf_has_alpha (page->channels)
                                    && (int) (i % channels) == alpha + page->n_bands_before_alpha);

      values[i] = is_hole ? NAN : (float) (value / scale);
      exact &= !(fabs (values[i] * scale - value) > (scale > 1 ? 0.5 : 0));
    }
  move_channel (memory, width, channels, gf_sample_size (sample),
                alpha + page->n_bands_before_alpha, alpha);
  return exact;
}

gboolean
gf_row_store (const GfPage *page, GfSample sample, const void *memory, void *stored, int width)
{
  const GfNumberInfo *info = &gf_numbers[page->number];
  const int channels = page->channels + page->n_bands, alpha = page->channels - 1;
  const gsize count = (gsize) width * channels;
  const double no_data = stored_no_data (page);
  const double beside = info->full_scale == 0
                            ? nextafterf ((float) no_data, no_data < 0 ? 0 : INFINITY)
                        : no_data < info->maximum ? no_data + 1
                                                  : no_data - 1;
  const gboolean fits = store_samples (sample, memory, page->number, stored, count);

  for (gsize i = 0; !isnan (no_data) && i < count; i++)
    if (isnan (gf_number_at (memory, sample, (int) i)))
      set_number (page->number, stored, i, no_data);
    else if (get_number (page->number, stored, i) == no_data
             && !(gf_has_alpha (page->channels) && (int) (i % channels) == alpha))
      set_number (page->number, stored, i, beside);
  move_channel (stored, width, channels, info->size, alpha, alpha + page->n_bands_before_alpha);
  return fits;
}

void
gf_sample_set (GfSample sample, void *memory, gsize index, float value)
{
  const GfNumber number = gf_number_of_sample (sample);

  store_samples (GF_SAMPLE_FLOAT, &value, number,
                 (guint8 *) memory + index * gf_numbers[number].size, 1);
}

void
gf_image_copy_channels (const GfImage *from, int first, int count, GfImage *to, int to_first)
{
  const gsize size = gf_sample_size (from->format.sample);

  for (int y = 0; y < from->height; y++)
    for (int x = 0; x < from->width; x++)
      memcpy ((guint8 *) gf_image_pixel (to, x, y) + to_first * size,
              (guint8 *) gf_image_pixel (from, x, y) + first * size, count * size);
}

GfImage *
gf_image_select (const GfImage *image, int first, int count, GError **error)
{
  const GfFormat format = { .sample = image->format.sample, .channels = count };
  GfImage *copy = gf_image_new (&format, image->width, image->height, error);

  if (copy)
    gf_image_copy_channels (image, first, count, copy, 0);
  return copy;
}

GfImage *
gf_image_convert (const GfImage *image, GfSample sample, GError **error)
{
  const GfFormat format = { .sample = sample, .channels = image->format.channels };
  GfImage *copy = gf_image_new (&format, image->width, image->height, error);

  for (int y = 0; copy && y < image->height; y++)
    store_samples (image->format.sample, gf_image_row (image, y), gf_number_of_sample (sample),
                   gf_image_row (copy, y), (gsize) image->width * format.channels);
  return copy;
}
