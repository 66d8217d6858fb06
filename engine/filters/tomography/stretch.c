/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The percentiles are exact, and need a copy of only the outlying samples. */

#include "engine/filters/tomography/stretch.h"

#include "engine/core/rank.h"

#define OUTLYING_SHARE 0.001

/* The least values so far, with room for twice as many as reach up to the rank. */
typedef struct
{
  float *values;
  int rank, count;
  float bound; /* of that rank when they were last weeded */
} Tail;

static inline void
offer (Tail *tail, float value)
{
  if (value >= tail->bound)
    return;
  tail->values[tail->count++] = value;
  if (tail->count == 2 * (tail->rank + 1))
    {
      tail->bound = gf_value_of_rank (tail->values, tail->count, tail->rank);
      tail->count = tail->rank + 1;
    }
}

/* `task` may be NULL. This is the first half of its step. */
static gboolean
measure (const GfImage *const *images, int n_images, GfLevels *levels, GfTask *task, GError **error)
{
  const int length = images[0]->width * images[0]->format.channels, height = images[0]->height;
  const gint64 n_rows = (gint64) n_images * height;
  const int rank = (int) round (OUTLYING_SHARE * (double) (n_rows * length - 1));
  g_autofree float *room = g_new (float, (gsize) 4 * (rank + 1));
  Tail low = { room, rank, 0, INFINITY },
       high = { room + (gsize) 2 * (rank + 1), rank, 0, INFINITY };

  for (gint64 i = 0; i < n_rows; i++)
    {
      const float *row = gf_image_row (images[i / height], (int) (i % height));

      if (task && !gf_task_report (task, 0.5 * (double) i / (double) n_rows, error))
        return FALSE;
      for (int x = 0; x < length; x++)
        {
          offer (&low, gf_finite_or_zero (row[x]));
          offer (&high, -gf_finite_or_zero (row[x]));
        }
    }
  *levels = (GfLevels){ gf_value_of_rank (low.values, low.count, rank),
                        -gf_value_of_rank (high.values, high.count, rank) };
  if (levels->white <= levels->black)
    *levels = (GfLevels){ 0.0f, 1.0f };
  return TRUE;
}

GfLevels
gf_levels_measure (const GfImage *image)
{
  GfLevels levels;

  measure (&image, 1, &levels, NULL, NULL);
  return levels;
}

void
gf_levels_apply (const GfImage *image, GfLevels levels)
{
  const double gain = 1.0 / ((double) levels.white - levels.black);

  for (int y = 0; y < image->height; y++)
    {
      float *row = gf_image_row (image, y);

      for (int i = 0; i < image->width * image->format.channels; i++)
        row[i] = (float) ((gf_finite_or_zero (row[i]) - (double) levels.black) * gain);
    }
}

gboolean
gf_stretch (GPtrArray *images, GfTask *task, GError **error)
{
  GfLevels levels;
  gboolean goes_on =
      measure ((const GfImage *const *) images->pdata, (int) images->len, &levels, task, error);

  for (guint i = 0; goes_on && i < images->len; i++)
    {
      gf_levels_apply (images->pdata[i], levels);
      goes_on = gf_task_report (task, 0.5 + 0.5 * (i + 1) / images->len, error);
    }
  return goes_on;
}
