/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Stages that work in place follow the one before them row by row, while the row is in the cache.
 */

#include "engine/filters/tomography/detector/projections.h"

#include <float.h>
#include <glib/gi18n-lib.h>

enum
{
  TRANSPOSED_BLOCK = 16,
  FLOATS_PER_CACHE_LINE = 16
};

typedef struct
{
  const GfProjections *projections;
  const GfViewBatch *batch;
  GfTask *task;
  GfRowRange rows[GF_MOST_STAGES + 1]; /* that each stage reads, and that the last one makes */
  int width;                           /* before the first stage */

  /* In floats. A worker has two bands, the pixels as stored, and each stage's scratch. */
  gsize band_size, stored_size, scratch_size, worker_size;
} Reading;

GfProjections
gf_projections_new (const GfStack *stack, gboolean transposed)
{
  return (GfProjections){ stack, transposed,
                          .width = transposed ? stack->pages->height : stack->pages->width };
}

GfProjections
gf_projections_copy (const GfProjections *projections)
{
  GfProjections copy = *projections;

  copy.memory = NULL;
  copy.n_floats = 0;
  return copy;
}

void
gf_projections_clear (GfProjections *projections)
{
  g_clear_pointer (&projections->memory, g_free);
  projections->n_floats = 0;
}

void
gf_projections_add_stage (GfProjections *projections, GfStage stage)
{
  g_assert (projections->n_stages < GF_MOST_STAGES);
  projections->stages[projections->n_stages++] = stage;
  if (stage.find_input)
    projections->width = stage.width;
}

gboolean
gf_projection_refuse (const GfSource *page, const char *why, GError **error)
{
  return gf_refuse_data (error, "%s: %s", page->name ? page->name : "?", why);
}

static gboolean
read_floats (const Reading *job, const GfSource *page, const GfRect *area, guint8 *stored,
             float *values, gsize stride, GError **error)
{
  const GfFormat *format = &page->format;
  const GfCurve *curve = job->projections->decodes_tone ? format->to_light[GF_LIGHT_LINEAR] : NULL;
  const int n_colors = gf_color_count (gf_format_picture_channels (format));
  const double full_scale = gf_format_full_scale (format);
  const gsize stored_stride = area->width * gf_format_pixel_size (format);

  if (format->sample == GF_SAMPLE_FLOAT && format->channels == 1 && full_scale == 1.0 && !curve)
    return gf_source_read (page, area, (guint8 *) values, stride * sizeof (float), error);
  if (!gf_source_read (page, area, stored, stored_stride, error))
    return FALSE;
  for (int y = 0; y < area->height; y++)
    if (!curve)
      gf_row_decode (stored + y * stored_stride, format, 0, n_colors, full_scale, area->width,
                     values + y * stride);
    else
      for (int x = 0; x < area->width; x++)
        {
          const GfPixel light = gf_pixel_at (stored + y * stored_stride, format, x, curve);

          values[y * stride + x] =
              (light.color[0] + light.color[1] + light.color[2]) * (float) (full_scale / n_colors);
        }
  return TRUE;
}

static gboolean
read_upright (const Reading *job, const GfSource *page, float *memory, float *values, gsize stride,
              GError **error)
{
  const GfRowRange rows = job->rows[0];
  const gsize width = job->width;
  float *columns = memory + job->band_size;
  guint8 *stored = (guint8 *) (columns + job->band_size);

  if (!job->projections->transposed)
    return read_floats (job, page, &(GfRect){ 0, rows.first, job->width, rows.count }, stored,
                        values, stride, error);
  if (!read_floats (job, page, &(GfRect){ rows.first, 0, rows.count, job->width }, stored, columns,
                    rows.count, error))
    return FALSE;
  for (gsize left = 0; left < width; left += TRANSPOSED_BLOCK)
    for (gsize y = 0; y < (gsize) rows.count; y++)
      for (gsize x = left; x < MIN (left + TRANSPOSED_BLOCK, width); x++)
        values[y * stride + x] = columns[x * rows.count + y];
  return TRUE;
}

static int
count_numbers (const float *row, int width)
{
  int count = 0;

  for (int x = 0; x < width; x++)
    count += fabsf (row[x]) <= FLT_MAX;
  return count;
}

static int
view_at (const GfViewBatch *batch, int index)
{
  return batch->indices ? batch->indices[batch->first + index] : batch->first + index;
}

/* Each sweep makes a band of rows, from the page or from the band before it. */
static gboolean
prepare_view (const Reading *job, int index, float *memory, GError **error)
{
  const GfProjections *projections = job->projections;
  const GfStage *stages = projections->stages;
  const GfViewBatch *batch = job->batch;
  float *scratch = memory + 2 * job->band_size + job->stored_size, *band = NULL;
  GfStageRow row = { view_at (batch, index) };
  const GfSource *page = &projections->stack->pages[row.view];

  for (int sweep = 0, first = 0, end = 0; sweep == 0 || first < projections->n_stages;
       sweep++, first = end)
    {
      const gboolean checks = sweep == 0 && projections->checks_numbers;
      gsize stride = sweep == 0 ? job->width : stages[end++].width, n_numbers = 0;

      while (end < projections->n_stages && !stages[end].find_input)
        end++;

      const GfRowRange rows = job->rows[end];

      row.input = band;
      row.input_rows = job->rows[first];
      band = memory + sweep % 2 * job->band_size;
      if (end == projections->n_stages && batch->values)
        {
          stride = MAX (stride, batch->stride);
          band = batch->values + stride * index * rows.count;
        }
      if (sweep == 0 && !read_upright (job, page, memory, band, stride, error))
        return FALSE;
      for (int y = 0; y < rows.count; y++)
        {
          row.index = rows.first + y;
          row.is_first = y == 0;
          row.values = band + y * stride;
          n_numbers += checks ? count_numbers (row.values, job->width) : 0;
          for (int s = first; s < end; s++)
            {
              row.scratch = scratch + s * job->scratch_size;
              stages[s].apply (stages[s].data, &row);
            }
        }
      if (checks && 2 * n_numbers < (gsize) job->width * rows.count)
        return gf_projection_refuse (page, _ ("Most of its samples are not numbers"), error);
    }
  if (batch->take)
    batch->take (index, band, batch->data);
  return TRUE;
}

static void
read_view (int index, int worker, gpointer data)
{
  const Reading *job = data;
  GError *error = NULL;

  if (!prepare_view (job, index, job->projections->memory + worker * job->worker_size, &error))
    gf_task_fail (job->task, error);
}

static void
plan_reading (Reading *job)
{
  const GfProjections *projections = job->projections;
  const GfStack *stack = projections->stack;
  gsize pixel_size = 0;
  int widest = job->width = gf_projections_new (stack, projections->transposed).width;

  job->rows[projections->n_stages] = job->batch->rows;
  for (int s = projections->n_stages - 1; s >= 0; s--)
    {
      const GfStage *stage = &projections->stages[s];

      job->rows[s] =
          stage->find_input ? stage->find_input (stage->data, job->rows[s + 1]) : job->rows[s + 1];
      job->band_size = MAX (job->band_size, (gsize) stage->width * job->rows[s + 1].count);
      widest = MAX (widest, stage->width);
    }
  for (int i = 0; i < job->batch->count; i++)
    pixel_size =
        MAX (pixel_size, gf_format_pixel_size (&stack->pages[view_at (job->batch, i)].format));

  const gsize n_pixels = (gsize) job->width * job->rows[0].count;

  job->band_size = MAX (job->band_size, n_pixels);
  job->stored_size = n_pixels * pixel_size / sizeof (float) + 1;
  job->scratch_size = (gsize) 3 * (widest + 8);
  job->worker_size = 2 * job->band_size + job->stored_size
                     + projections->n_stages * job->scratch_size + FLOATS_PER_CACHE_LINE;
}

gboolean
gf_projections_read (GfProjections *projections, const GfViewBatch *batch, GfTask *task,
                     GError **error)
{
  Reading job = { projections, batch, task };

  plan_reading (&job);

  const gsize n_floats = job.worker_size * MIN (task->n_threads, batch->count);

  if (n_floats > projections->n_floats)
    {
      gf_projections_clear (projections);
      if (!(projections->memory = gf_try_alloc (n_floats * sizeof (float), error)))
        return FALSE;
      projections->n_floats = n_floats;
    }
  return gf_task_for (task, batch->count, read_view, &job, error);
}
