/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/preview/render.h"

#include "ui/preview/pixels.h"

/* A render this short looks immediate, so it may finish even if it is superseded. */
#define GRACE (120 * G_TIME_SPAN_MILLISECOND)

/* A draft that is replaced sooner than this would only flicker. */
#define DRAFT_DELAY (60 * G_TIME_SPAN_MILLISECOND)

static gboolean
is_wanted (GfRender *render)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&render->mutex);

  return g_get_monotonic_time () < render->deadline;
}

static void
set_deadline (GfRender *render, gint64 deadline)
{
  g_mutex_lock (&render->mutex);
  render->deadline = deadline;
  g_mutex_unlock (&render->mutex);
}

static gboolean
report_progress (double fraction, gpointer data)
{
  GfRender *render = data;

  g_mutex_lock (&render->mutex);
  render->progress = fraction;
  g_mutex_unlock (&render->mutex);
  return is_wanted (render);
}

static gpointer
work (gpointer data)
{
  GfRender *render = data;

  render->func (render, &render->error);
  g_mutex_lock (&render->mutex);
  render->finished = TRUE;
  g_mutex_unlock (&render->mutex);
  return NULL;
}

GfRender *
gf_render_start (GfRenderFunc func, const GfScene *scene, const GfRenderRequest *request,
                 GfRenderCache *cache, GError **error)
{
  GfRender *render = g_new (GfRender, 1);

  *render = (GfRender){ .scene = scene,
                        .request = *request,
                        .whole = { scene->n_layers ? scene->layers->pdata[0] : NULL,
                                   scene->selection, 1 },
                        .cache = cache,
                        .run = { .progress = report_progress, .progress_data = render },
                        .func = func,
                        .start_time = g_get_monotonic_time (),
                        .deadline = G_MAXINT64 };
  g_mutex_init (&render->mutex);
  render->thread = g_thread_try_new ("preview", work, render, error);
  if (!render->thread)
    g_clear_pointer (&render, gf_render_free);
  return render;
}

void
gf_render_supersede (GfRender *render)
{
  set_deadline (render, render->start_time + GRACE);
}

gboolean
gf_render_collect (GfRender *render, GfFrame frames[GF_N_FRAMES], GBytes **report, double *progress)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&render->mutex);
  const gboolean ripe =
      render->finished || g_get_monotonic_time () > render->start_time + DRAFT_DELAY;

  for (int role = 0; role < GF_N_FRAMES; role++)
    if (render->frames[role].surface && (ripe || role == GF_FRAME_ORIGINAL))
      gf_frame_take (&frames[role], &render->frames[role]);
  if (render->report && ripe)
    {
      g_bytes_unref (*report);
      *report = g_steal_pointer (&render->report);
    }
  *progress = render->progress;
  return render->finished;
}

void
gf_render_free (GfRender *render)
{
  set_deadline (render, 0);
  if (render->thread)
    g_thread_join (render->thread);
  for (int role = 0; role < GF_N_FRAMES; role++)
    gf_frame_clear (&render->frames[role]);
  g_bytes_unref (render->report);
  gf_notes_clear (&render->notes);
  g_clear_error (&render->error);
  g_mutex_clear (&render->mutex);
  g_free (render);
}

void
gf_reduced_clear (GfReduced *reduced)
{
  gf_image_free (reduced->layer);
  gf_image_free (reduced->selection);
  *reduced = (GfReduced){ NULL };
}

const GfReduced *
gf_reduced_get (const GfReduced *from, int factor, const Babl *format, GfReduced *kept,
                GError **error)
{
  if (factor == 1 || kept->factor == from->factor * factor)
    return factor == 1 ? from : kept;
  gf_reduced_clear (kept);
  if (!(kept->layer = gf_reduce (from->layer, format, factor, factor, error))
      || (from->selection
          && !(kept->selection = gf_reduce (from->selection, NULL, factor, factor, error))))
    return NULL;
  kept->factor = from->factor * factor;
  return kept;
}

void
gf_render_cache_clear (GfRenderCache *cache)
{
  gf_reduced_clear (&cache->reduced);
  if (cache->kept)
    cache->free_kept (g_steal_pointer (&cache->kept));
}

void
gf_render_show (GfRender *render, GfFrameRole role, GfFrame frame)
{
  g_mutex_lock (&render->mutex);
  gf_frame_take (&render->frames[role], &frame);
  g_mutex_unlock (&render->mutex);
}

void
gf_render_report (GfRender *render, GBytes *report)
{
  g_mutex_lock (&render->mutex);
  g_bytes_unref (render->report);
  render->report = report;
  g_mutex_unlock (&render->mutex);
}

gboolean
gf_render_continue (GfRender *render, GError **error)
{
  if (is_wanted (render))
    return TRUE;
  g_set_error_literal (error, GF_ERROR, GF_ERROR_CANCELLED, "superseded");
  return FALSE;
}

gpointer
gf_render_get_kept (GfRender *render, gsize size, GDestroyNotify free_kept)
{
  GfRenderCache *cache = render->cache;

  if (!cache->kept)
    {
      cache->kept = g_malloc0 (size);
      cache->free_kept = free_kept;
    }
  return cache->kept;
}

const GfReduced *
gf_render_get_layer (GfRender *render, GError **error)
{
  return gf_reduced_get (&render->whole, gf_viewport_factor (&render->request.viewport),
                         render->scene->input->format, &render->cache->reduced, error);
}
