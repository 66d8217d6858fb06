/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The card takes many views through each stage at once. On the CPU each thread takes one view
 * through all stages, which keeps a slab's rows in its cache. */

#include "engine/filters/tomography/detector/projections.h"

#include <glib/gi18n-lib.h>

#include "engine/core/tiles.h"

/* For the views that all threads work on at once. */
#define MOST_HOST_BYTES ((gsize) 1 << 30)

enum
{
  TRANSPOSED_BLOCK = 16
};

typedef struct
{
  GfProjections *projections;
  const GfViewBatch *batch;
  GfTask *task;
  GfRowRange rows[GF_MOST_STAGES + 1]; /* that each stage reads, and that the last one makes */
  GfPlane raw;                         /* the shape of one view before the first stage */
  gsize view_size;                     /* in bytes, at the stage where it is largest */

  int first; /* of the batch's views, for the card */
} Reading;

GfProjections
gf_projections_new (const GfStack *stack, gboolean transposed)
{
  return (GfProjections){ stack, transposed,
                          .width = transposed ? stack->pages->height : stack->pages->width,
                          .height = transposed ? stack->pages->width : stack->pages->height };
}

GfProjections
gf_projections_copy (const GfProjections *projections)
{
  GfProjections copy = *projections;

  copy.workers = NULL;
  copy.outgoing = NULL;
  return copy;
}

void
gf_projections_clear (GfProjections *projections)
{
  g_clear_pointer (&projections->workers, g_ptr_array_unref);
  g_clear_pointer (&projections->outgoing, gf_image_free);
}

void
gf_projections_add_stage (GfProjections *projections, GfStage stage)
{
  g_assert (projections->n_stages < GF_MOST_STAGES);
  projections->width = stage.width = stage.width ? stage.width : projections->width;
  projections->height = stage.height = stage.height ? stage.height : projections->height;
  projections->stages[projections->n_stages++] = stage;
}

gboolean
gf_projection_refuse (const GfSource *page, const char *why, GError **error)
{
  return gf_refuse_data (error, "%s: %s", page->name ? page->name : "?", why);
}

gconstpointer
gf_stage_table (GfStageViews *views, gconstpointer table, gsize size)
{
  GfTable sent = { table, size };

  if (table && !views->device->error)
    views->tables[views->n_tables++] =
        views->device->backend->upload_tables (views->device, &sent, 1);
  return sent.on_device;
}

gconstpointer
gf_stage_view_table (GfStageViews *views, gconstpointer table, gsize size)
{
  const int count = gf_plane_stack_count (&views->input);

  if (!table || views->device->kind != GF_DEVICE_GPU)
    return table ? (const guint8 *) table + views->indices[0] * size : NULL;

  g_autofree guint8 *gathered = g_malloc (count * size);

  for (int i = 0; i < count; i++)
    memcpy (gathered + i * size, (const guint8 *) table + views->indices[i] * size, size);
  return gf_stage_table (views, gathered, count * size);
}

const float *
gf_stage_pixel_table (GfStageViews *views, const float *table)
{
  const gsize width = views->output.plane.width;

  return gf_stage_table (views, table ? table + views->output.first * width : NULL,
                         views->output.height * width * sizeof (float));
}

static gboolean
is_plain (const GfProjections *projections, const GfFormat *format, GfSample sample)
{
  return format->sample == sample && format->channels == 1
         && !(projections->decodes_tone && format->to_light[GF_LIGHT_LINEAR])
         && gf_format_full_scale (format) == (sample == GF_SAMPLE_FLOAT ? 1.0 : G_MAXUINT16);
}

static gboolean
read_area (const GfProjections *projections, const GfSource *page, const GfRect *area,
           const GfPlane *to, GError **error)
{
  const GfFormat *format = &page->format;
  const GfCurve *curve = projections->decodes_tone ? format->to_light[GF_LIGHT_LINEAR] : NULL;
  const int n_colors = gf_color_count (gf_format_picture_channels (format));
  const double full_scale = gf_format_full_scale (format);

  if (is_plain (projections, format, to->sample))
    return gf_source_read (page, area, to->pixels, to->stride, error);

  g_autoptr (GfImage) stored = gf_image_new_from_source (page, area, error);

  for (int y = 0; stored && y < area->height; y++)
    {
      float *values = (float *) gf_plane_pixel (to, 0, y);

      if (!curve)
        gf_row_decode (gf_image_row (stored, y), format, 0, n_colors, full_scale, area->width,
                       values);
      for (int x = 0; curve && x < area->width; x++)
        {
          const GfPixel light = gf_pixel_at (gf_image_row (stored, y), format, x, curve);

          values[x] =
              (light.color[0] + light.color[1] + light.color[2]) * (float) (full_scale / n_colors);
        }
    }
  return stored != NULL;
}

static gboolean
read_transposed (const GfProjections *projections, const GfSource *page, GfRowRange rows,
                 const GfPlane *to, GError **error)
{
  const gsize width = to->width, height = rows.count;
  g_autofree float *columns = gf_try_alloc (width * height * sizeof (float), error);
  const GfPlane plane = { (guint8 *) columns, height * sizeof (float), rows.count,
                          to->width,          GF_SAMPLE_FLOAT,         1 };

  if (!columns
      || !read_area (projections, page, &(GfRect){ rows.first, 0, rows.count, to->width }, &plane,
                     error))
    return FALSE;
  for (gsize left = 0; left < width; left += TRANSPOSED_BLOCK)
    for (gsize y = 0; y < height; y++)
      for (gsize x = left; x < MIN (left + TRANSPOSED_BLOCK, width); x++)
        ((float *) (to->pixels + y * to->stride))[x] = columns[x * height + y];
  return TRUE;
}

static gboolean
is_mostly_numbers (const GfPlane *plane)
{
  const gsize half = ((gsize) plane->width * plane->height + 1) / 2;
  gsize count = 0;

  for (int y = 0; y < plane->height && count < half; y++)
    for (int x = 0; x < plane->width; x++)
      count += fabsf (((const float *) gf_plane_pixel (plane, 0, y))[x]) <= FLT_MAX;
  return count >= half;
}

static int
view_at (const GfViewBatch *batch, int index)
{
  return batch->indices ? batch->indices[batch->first + index] : batch->first + index;
}

/* To host memory. */
static gboolean
read_raw (const Reading *job, int view, const GfPlane *to, GError **error)
{
  const GfProjections *projections = job->projections;
  const GfSource *page = &projections->stack->pages[view];
  const GfRowRange rows = job->rows[0];

  if (projections->transposed
          ? !read_transposed (projections, page, rows, to, error)
          : !read_area (projections, page, &(GfRect){ 0, rows.first, to->width, rows.count }, to,
                        error))
    return FALSE;
  return !projections->is_raw || to->sample != GF_SAMPLE_FLOAT || is_mostly_numbers (to)
         || gf_projection_refuse (page, _ ("Most of its samples are not numbers"), error);
}

static GfPlane
new_raw_plane (const Reading *job, GfDevice *device, int n_views)
{
  GfPlane plane = job->raw;

  plane.pixels = gf_device_take (device, n_views * job->view_size);
  plane.height *= n_views;
  return plane;
}

/* Gives back the raw plane. The stages between write to its memory and to a spare in turn. */
static void
apply_stages (const Reading *job, GfDevice *device, const int *indices, const GfPlane *raw,
              const GfPlane *result)
{
  const GfProjections *projections = job->projections;
  const int count = raw->height / job->raw.height;
  guint8 *memory[] = { gf_device_take (device, count * job->view_size), raw->pixels };
  GfStageViews views = { device, indices,
                         .output = { *raw, job->rows[0].count, job->rows[0].first } };

  for (int s = 0; s < projections->n_stages && !device->error; s++)
    {
      const GfStage *stage = &projections->stages[s];
      const GfRowRange rows = job->rows[s + 1];
      const GfPlane between =
          gf_plane_reshape (&(GfPlane){ memory[s % 2], .sample = GF_SAMPLE_FLOAT, 1 }, stage->width,
                            count * rows.count);

      views.input = views.output;
      views.output = (GfPlaneStack){ s + 1 < projections->n_stages ? between : *result, rows.count,
                                     rows.first };
      stage->apply (stage->data, &views);
      while (views.n_tables > 0)
        gf_device_give_back (device, views.tables[--views.n_tables]);
    }
  gf_device_give_back (device, memory[0]);
  gf_device_give_back (device, memory[1]);
}

static void
prepare_view (int index, int worker, gpointer data)
{
  const Reading *job = data;
  const GfViewBatch *batch = job->batch;
  GfDevice *device = job->projections->workers->pdata[worker];
  const int view = view_at (batch, index), width = job->projections->width;
  const gsize stride = MAX (batch->stride, (gsize) width) * sizeof (float),
              size = stride * batch->rows.count;
  const GfPlane result = { batch->values ? (guint8 *) batch->values + index * size
                                         : gf_device_take (device, size),
                           stride,
                           width,
                           batch->rows.count,
                           GF_SAMPLE_FLOAT,
                           1 };
  const GfPlane raw = job->projections->n_stages > 0 ? new_raw_plane (job, device, 1) : result;

  if (!device->error && read_raw (job, view, &raw, &device->error) && raw.pixels != result.pixels)
    apply_stages (job, device, &view, &raw, &result);
  if (device->error)
    gf_task_fail (job->task, g_steal_pointer (&device->error));
  else if (batch->take)
    batch->take (index, (float *) result.pixels, batch->data);
  gf_device_give_back_all (device);
}

static Reading
plan_reading (GfProjections *projections, const GfViewBatch *batch, GfTask *task)
{
  Reading job = { projections, batch, task };
  const int width = gf_projections_new (projections->stack, projections->transposed).width;
  gboolean counts = projections->is_raw && !projections->transposed;
  GfRowRange rows = job.rows[projections->n_stages] = batch->rows;

  for (int s = projections->n_stages - 1; s >= 0; s--)
    {
      const GfStage *stage = &projections->stages[s];
      const int first = MAX (rows.first - stage->margin, 0);
      const int end = MIN (rows.first + rows.count + stage->margin, stage->height);

      job.view_size =
          MAX (job.view_size, gf_plane_stride (GF_SAMPLE_FLOAT, 1, stage->width) * rows.count);
      rows = job.rows[s] = stage->find_input ? stage->find_input (stage->data, rows)
                                             : (GfRowRange){ first, end - first };
    }
  for (int i = 0; i < batch->count; i++)
    counts &= is_plain (projections, &projections->stack->pages[view_at (batch, i)].format,
                        GF_SAMPLE_U16);
  job.raw = gf_plane_reshape (&(GfPlane){ .sample = counts ? GF_SAMPLE_U16 : GF_SAMPLE_FLOAT, 1 },
                              width, rows.count);
  job.view_size = MAX (job.view_size, job.raw.stride * rows.count);
  return job;
}

static void
close_worker (gpointer device)
{
  ((GfDevice *) device)->backend->close (device);
}

gboolean
gf_projections_read (GfProjections *projections, const GfViewBatch *batch, GfTask *task,
                     GError **error)
{
  Reading job = plan_reading (projections, batch, task);
  const int n_threads = task->n_threads;

  /* With more stages, some have scratch memory too. */
  task->n_threads =
      gf_rows_that_fit (n_threads, job.view_size * MAX (projections->n_stages, 1), MOST_HOST_BYTES);
  if (!projections->workers)
    projections->workers = g_ptr_array_new_with_free_func (close_worker);
  while ((int) projections->workers->len < MIN (task->n_threads, batch->count))
    {
      GfDevice *worker = gf_cpu_open ();

      worker->kind = GF_DEVICE_CPU_PART;
      worker->n_threads = 1;
      g_ptr_array_add (projections->workers, worker);
    }

  const gboolean done = gf_task_for (task, batch->count, prepare_view, &job, error);

  task->n_threads = n_threads;
  return done;
}

static void
read_for_card (int index, G_GNUC_UNUSED int worker, gpointer data)
{
  const Reading *job = data;
  const GfImage *outgoing = job->projections->outgoing;
  GfPlane to = job->raw;
  GError *error = NULL;

  to.pixels = gf_image_row (outgoing, index * to.height);
  to.stride = outgoing->stride;
  if (!read_raw (job, view_at (job->batch, job->first + index), &to, &error))
    gf_task_fail (job->task, error);
}

/* So many views, from the job's first. */
static void
load_on_card (Reading *job, GfDevice *device, int count, const GfPlane *result)
{
  GfImage **outgoing = &job->projections->outgoing;
  const GfPlane raw = new_raw_plane (job, device, count);
  g_autofree int *indices = g_new (int, count);
  GError *error = NULL;

  if (*outgoing && ((*outgoing)->height < raw.height || (*outgoing)->format.sample != raw.sample))
    g_clear_pointer (outgoing, gf_image_free);
  if (!*outgoing)
    *outgoing = gf_image_new (&(GfFormat){ raw.sample, 1 }, raw.width, raw.height, &error);
  if (!*outgoing || !gf_task_for (job->task, count, read_for_card, job, &error))
    gf_device_fail (device, error);
  for (int i = 0; i < count; i++)
    indices[i] = view_at (job->batch, job->first + i);
  GF_DEVICE_CALL (device, upload, &raw, 0, 0, gf_image_read, *outgoing);
  apply_stages (job, device, indices, &raw, result);
}

static gboolean
is_running (G_GNUC_UNUSED double fraction, gpointer device)
{
  return gf_device_report (device, 0);
}

void
gf_projections_load (GfProjections *projections, GfViewBatch batch, GfDevice *device,
                     const GfPlane *plane)
{
  GfTask task = { &(GfRun){ .progress = is_running, .progress_data = device }, device->n_threads };
  Reading job = plan_reading (projections, &batch, &task);
  const int most =
      gf_rows_that_fit (batch.count, 2 * job.view_size, device->memory_budget / GF_PREPARING_PARTS);
  GError *error = NULL;

  for (int s = 0; s < projections->n_stages; s++)
    if (projections->stages[s].measure)
      projections->stages[s].measure (projections->stages[s].data, device, job.rows[s + 1]);
  batch.values = (float *) plane->pixels;
  batch.stride = plane->stride / sizeof (float);
  if (device->kind != GF_DEVICE_GPU && !device->error
      && !gf_projections_read (projections, &batch, &task, &error))
    gf_device_fail (device, error);
  for (; device->kind == GF_DEVICE_GPU && job.first < batch.count && !device->error;
       job.first += most)
    {
      const int count = MIN (most, batch.count - job.first), n_rows = batch.rows.count;
      const GfPlane part =
          gf_plane_crop (plane, &(GfRect){ 0, job.first * n_rows, plane->width, count * n_rows });

      load_on_card (&job, device, count, &part);
    }
}
