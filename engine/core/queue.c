/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/core/queue.h"

typedef struct
{
  GfImage *image; /* NULL for getting ready */
  int page;
} Entry;

struct GfQueue
{
  GfSink sink;
  int length;
  int n_sent; /* and not yet taken back from `written` */
  GThreadPool *writer;
  GAsyncQueue *written; /* of GfImage */
  int is_stopped;       /* atomic */
  GError *error;        /* the sink's, set before is_stopped */
};

static void
write_entry (gpointer item, gpointer data)
{
  g_autofree Entry *entry = item;
  GfQueue *queue = data;

  if (!entry->image)
    {
      queue->sink.get_ready (queue->sink.data);
      return;
    }
  if (!g_atomic_int_get (&queue->is_stopped)
      && !queue->sink.write (queue->sink.data, entry->page, entry->image, &queue->error))
    g_atomic_int_set (&queue->is_stopped, TRUE);
  g_async_queue_push (queue->written, entry->image);
}

GfQueue *
gf_queue_new (const GfSink *sink, int length)
{
  GfQueue *queue = g_new (GfQueue, 1);
  g_autoptr (GError) no_thread = NULL;

  *queue = (GfQueue){ .sink = *sink, .length = MAX (length, 1), .written = g_async_queue_new () };
  if (length > 0)
    queue->writer = g_thread_pool_new (write_entry, queue, 1, TRUE, &no_thread);
  if (no_thread && queue->writer)
    g_thread_pool_free (g_steal_pointer (&queue->writer), TRUE, FALSE);
  if (queue->writer && sink->get_ready)
    g_thread_pool_push (queue->writer, g_new0 (Entry, 1), NULL);
  return queue;
}

void
gf_queue_free (GfQueue *queue)
{
  g_atomic_int_set (&queue->is_stopped, TRUE);
  gf_queue_finish (queue, NULL);
  if (queue->writer)
    g_thread_pool_free (queue->writer, FALSE, TRUE);
  g_async_queue_unref (queue->written);
  g_clear_error (&queue->error);
  g_free (queue);
}

static GfImage *
take_back (GfQueue *queue)
{
  queue->n_sent--;
  return g_async_queue_pop (queue->written);
}

GfImage *
gf_queue_reuse (GfQueue *queue)
{
  const gboolean is_full = queue->n_sent == queue->length;

  return is_full || g_async_queue_length (queue->written) > 0 ? take_back (queue) : NULL;
}

gboolean
gf_queue_send (GfQueue *queue, int page, GfImage *image, GError **error)
{
  Entry *entry = g_memdup2 (&(Entry){ image, page }, sizeof *entry);

  if (queue->n_sent == queue->length)
    gf_image_free (take_back (queue));
  queue->n_sent++;
  if (queue->writer)
    g_thread_pool_push (queue->writer, entry, NULL);
  else
    write_entry (entry, queue);
  return !g_atomic_int_get (&queue->is_stopped) || gf_queue_finish (queue, error);
}

gboolean
gf_queue_finish (GfQueue *queue, GError **error)
{
  while (queue->n_sent > 0)
    gf_image_free (take_back (queue));
  if (queue->error)
    g_propagate_error (error, g_error_copy (queue->error));
  return !queue->error;
}
