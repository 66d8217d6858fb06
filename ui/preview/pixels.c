/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/preview/pixels.h"

#include "engine/core/parallel.h"
#include "files/babl-curve.h"

/* Pixels converted at a time: few enough for the stack. */
#define RUN 1024

const Babl *
gf_plain_format (const GfFormat *format)
{
  return gf_babl_format (GF_TRC_LINEAR, format->channels, format->sample, NULL);
}

const Babl *
gf_float_format (const Babl *format)
{
  const int colors = babl_get_model_flags (format) & BABL_MODEL_FLAG_GRAY ? 1 : 3;

  return gf_babl_format (gf_babl_trc (format), colors, GF_SAMPLE_FLOAT,
                         babl_format_get_space (format));
}

typedef struct
{
  const GfImage *image;
  GfImage *reduced;
  const Babl *decode, *encode;
  int factor_x, factor_y;
} Reduction;

/* Averages `count` blocks of one row of blocks, from the block `first` on. */
static void
reduce_blocks (const Reduction *job, int row, int first, int count)
{
  const GfImage *image = job->image;
  const int top = row * job->factor_y, bottom = MIN (top + job->factor_y, image->height);
  const int left = first * job->factor_x, right = MIN (left + count * job->factor_x, image->width);
  float sums[RUN][4] = { 0 }, pixels[RUN][4];

  for (int y = top; y < bottom; y++)
    for (int x = left; x < right; x += RUN)
      {
        const int n = MIN (RUN, right - x);

        babl_process (job->decode, gf_image_pixel (image, x, y), pixels, n);
        for (int i = 0; i < n; i++)
          for (int c = 0; c < 4; c++)
            sums[(x + i - left) / job->factor_x][c] += gf_finite_or_zero (pixels[i][c]);
      }
  for (int i = 0; i < count; i++)
    for (int c = 0; c < 4; c++)
      sums[i][c] /= (float) (bottom - top) * MIN (job->factor_x, right - left - i * job->factor_x);
  babl_process (job->encode, sums, gf_image_pixel (job->reduced, first, row), count);
}

static gboolean
reduce_row (int row, G_GNUC_UNUSED int worker, gpointer data)
{
  const Reduction *job = data;

  for (int first = 0; first < job->reduced->width; first += RUN)
    reduce_blocks (job, row, first, MIN (RUN, job->reduced->width - first));
  return TRUE;
}

GfImage *
gf_reduce (const GfImage *image, const Babl *format, int factor_x, int factor_y, GError **error)
{
  format = format ? format : gf_plain_format (&image->format);

  const Babl *light = babl_format_with_space ("RaGaBaA float", babl_format_get_space (format));
  GfImage *reduced = gf_image_new (&image->format, gf_divide_up (image->width, factor_x),
                                   gf_divide_up (image->height, factor_y), error);
  Reduction job = { image,    reduced, babl_fish (format, light), babl_fish (light, format),
                    factor_x, factor_y };

  if (!reduced)
    return NULL;
  reduced->x = image->x / factor_x;
  reduced->y = image->y / factor_y;
  gf_parallel_for ((int) g_get_num_processors (), reduced->height, reduce_row, &job);
  return reduced;
}

typedef struct
{
  GfImage result, source, selection; /* of one size */
  gboolean alpha_locked;
  const Babl *decode, *encode, *decode_selection;
} Merge;

static void
merge_pixel (float *result, const float *source, float selected, gboolean alpha_locked)
{
  const float alpha = source[3] + selected * (result[3] - source[3]);
  const float share = alpha != 0.0f ? selected * result[3] / alpha : selected;

  for (int c = 0; c < 3; c++)
    result[c] = share * result[c] + (1.0f - share) * gf_finite_or_zero (source[c]);
  result[3] = alpha_locked ? source[3] : alpha;
}

static gboolean
merge_row (int y, G_GNUC_UNUSED int worker, gpointer data)
{
  const Merge *job = data;
  float result[RUN][4], source[RUN][4], selected[RUN];

  for (int x = 0; x < job->result.width; x += RUN)
    {
      const int n = MIN (RUN, job->result.width - x);

      babl_process (job->decode, gf_image_pixel (&job->result, x, y), result, n);
      babl_process (job->decode, gf_image_pixel (&job->source, x, y), source, n);
      if (job->decode_selection)
        babl_process (job->decode_selection, gf_image_pixel (&job->selection, x, y), selected, n);
      for (int i = 0; i < n; i++)
        merge_pixel (result[i], source[i], job->decode_selection ? selected[i] : 1.0f,
                     job->alpha_locked);
      babl_process (job->encode, result, gf_image_pixel (&job->result, x, y), n);
    }
  return TRUE;
}

void
gf_merge (GfImage *result, const GfImage *source, const GfImage *selection, gboolean alpha_locked,
          const Babl *format)
{
  if (!selection && !alpha_locked)
    return;

  const Babl *light = babl_format_with_space ("RGBA float", babl_format_get_space (format));
  Merge job = { .result = *result,
                .source = gf_image_crop (source, gf_image_area (result)),
                .alpha_locked = alpha_locked,
                .decode = babl_fish (format, light),
                .encode = babl_fish (light, format) };

  if (selection)
    {
      job.selection = gf_image_crop (selection, gf_image_area (result));
      job.decode_selection = babl_fish (gf_plain_format (&selection->format), "Y float");
    }
  gf_parallel_for ((int) g_get_num_processors (), result->height, merge_row, &job);
}

GfImage *
gf_thumbnail (const GfImage *image, int side, GError **error)
{
  const GfFormat format = { GF_SAMPLE_FLOAT, gf_color_count (image->format.channels) };
  g_autoptr (GfImage) small = gf_reduce (image, NULL, gf_divide_up (image->width, side),
                                         gf_divide_up (image->height, side), error);
  GfImage *floats = small ? gf_image_new (&format, small->width, small->height, error) : NULL;

  if (floats)
    babl_process (babl_fish (gf_plain_format (&image->format), gf_plain_format (&format)),
                  small->pixels, floats->pixels, (long) small->width * small->height);
  return floats;
}
