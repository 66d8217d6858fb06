/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "batch/batch.h"

#include "batch/context.h"
#include "batch/route.h"
#include "files/disk.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define PROGRESS_INTERVAL (G_USEC_PER_SEC / 25)

/* With more to read than this, CUDA's start is hidden by the decoding, or soon repaid. */
#define BYTES_WORTH_A_CARD ((gint64) 64 << 20)

/* Files that the card decodes mostly wait for it, so a few cores take more than one each. */
#define JOBS_FOR_NVJPEG 8

typedef struct
{
  const GfPlan *plan;
  const GfListener *listener;
  GfContext *context;
  int n_jobs;

  GThreadPool *pool;
  GAsyncQueue *finished; /* of Job */
  GCancellable *cancellable;
  int n_unfinished, disk_is_full, card_works; /* atomic */

  /* For the listener's thread alone. */
  GfTally tally;
  GfNotes advice;
} Batch;

typedef struct
{
  Batch *batch;
  GfFileJob file;
  int thousandths; /* atomic */
  gboolean is_finished;
} Job;

static gboolean
note_progress (double fraction, gpointer data)
{
  Job *job = data;

  g_atomic_int_set (&job->thousandths, (int) (1000 * fraction));
  return !g_cancellable_is_cancelled (job->batch->cancellable);
}

static void
work (gpointer data, G_GNUC_UNUSED gpointer pool_data)
{
  Job *job = data;
  Batch *batch = job->batch;
  GfFileJob *file = &job->file;
  const int n_cores = (int) g_get_num_processors ();

  /* Jobs share the cores, and the last ones get those that the others have left. But they use a
   * card one at a time, and need several threads to keep its link busy. */
  file->n_cores =
      gf_divide_up (n_cores, MIN (batch->n_jobs, g_atomic_int_get (&batch->n_unfinished)));
  file->run =
      (GfRun){ .progress = note_progress,
               .progress_data = job,
               .n_threads = g_atomic_int_get (&batch->card_works) ? n_cores : file->n_cores };
  if (g_cancellable_is_cancelled (batch->cancellable) || g_atomic_int_get (&batch->disk_is_full))
    g_set_error_literal (&file->failure, GF_ERROR, GF_ERROR_CANCELLED, _ ("Cancelled"));
  else if (file->conversion.problem)
    gf_refuse (&file->failure, "%s", file->conversion.problem);
  else
    gf_route_follow (file);

  if (file->run.used_gpu)
    g_atomic_int_set (&batch->card_works, TRUE);
  if (file->was_coded_on_card && batch->context->request->n_jobs == 0)
    g_thread_pool_set_max_threads (batch->pool, MAX (batch->n_jobs, JOBS_FOR_NVJPEG), NULL);
  if (g_error_matches (file->failure, GF_WRITE_ERROR, G_FILE_ERROR_NOSPC))
    g_atomic_int_set (&batch->disk_is_full, TRUE);
  g_atomic_int_add (&batch->n_unfinished, -1);
  g_async_queue_push (batch->finished, job);
}

static void
say_failure (const Batch *batch, const char *path, const GError *error)
{
  batch->listener->say (path, &(GfNote){ GF_NOTE_FAILURE, error->message }, batch->listener->data);
}

static void
say_advice (const GfNote *note, gpointer data)
{
  const GfListener *listener = data;

  listener->say (NULL, note, listener->data);
}

/* Passes on the notes of these kinds. Advice is given only once in the batch. */
static void
say_notes (Batch *batch, const char *path, const GfNotes *notes, GfNoteKind kinds)
{
  const GfNote *note;

  for (guint i = 0; (note = gf_notes_get (notes, i)); i++)
    if (note->kind & GF_NOTE_ADVICE)
      gf_notes_add (&batch->advice, note->kind, "%s", note->text);
    else if (note->kind & kinds)
      batch->listener->say (path, note, batch->listener->data);
}

static void
tell (Batch *batch, const GfFileJob *file)
{
  const GfNoteKind remarks = GF_NOTE_DETAIL | GF_NOTE_WARNING | GF_NOTE_LOSS;
  const GfListener *listener = batch->listener;
  const GfConversion *conversion = &file->conversion;
  const GfNotes *about_input = &file->about_input;

  if (!file->failure)
    {
      batch->tally.n_done++;
      if (listener->done)
        listener->done (conversion, &batch->tally, listener->data);
      say_notes (batch, conversion->input, about_input, GF_NOTE_RESULT);
      say_notes (batch, conversion->input, about_input, remarks);
      say_notes (batch, conversion->output, &file->about_output, remarks);
    }
  else if (!g_error_matches (file->failure, GF_ERROR, GF_ERROR_CANCELLED)
           && !g_cancellable_is_cancelled (batch->cancellable))
    {
      batch->tally.n_failed++;
      /* A loss may be why it failed. */
      say_notes (batch, conversion->input, about_input,
                 about_input->kinds & GF_NOTE_LOSS ? remarks : 0);
      say_failure (batch, conversion->input, file->failure);
    }
}

/* Returns when every job has finished, and has been reported in the order of the plan. */
static void
follow (Batch *batch, Job *jobs)
{
  const gint64 start = g_get_monotonic_time ();
  GfTally *tally = &batch->tally;
  guint n_told = 0, n_finished = 0;

  while (n_told < tally->n_files)
    {
      Job *job = g_async_queue_timeout_pop (batch->finished, PROGRESS_INTERVAL);

      if (job)
        job->is_finished = TRUE;
      tally->n_finished = n_finished += job != NULL;
      for (guint i = n_told; i < MIN (n_finished + batch->n_jobs, tally->n_files); i++)
        if (!jobs[i].is_finished)
          tally->n_finished += g_atomic_int_get (&jobs[i].thousandths) / 1000.0;
      tally->seconds = (double) (g_get_monotonic_time () - start) / G_USEC_PER_SEC;
      if (!batch->listener->progress (tally, batch->listener->data))
        g_cancellable_cancel (batch->cancellable);

      for (; n_told < tally->n_files && jobs[n_told].is_finished; n_told++)
        {
          tell (batch, &jobs[n_told].file);
          gf_file_job_clear (&jobs[n_told].file);
        }
    }
}

static void
run_jobs (Batch *batch, int n_steps)
{
  const GArray *conversions = batch->plan->conversions;
  g_autofree Job *jobs = g_new (Job, conversions->len);
  GThreadPool *pool = batch->pool = g_thread_pool_new (work, NULL, batch->n_jobs, FALSE, NULL);

  for (guint i = 0; i < conversions->len; i++)
    {
      jobs[i] = (Job){ .batch = batch,
                       .file = { batch->context, g_array_index (conversions, GfConversion, i),
                                 n_steps } };
      g_thread_pool_push (pool, &jobs[i], NULL);
    }
  follow (batch, jobs);
  g_thread_pool_free (pool, FALSE, TRUE);
}

/* Once for each run of outputs that share a folder, since once for each file would be slow. */
static void
flush_folders (const GArray *conversions)
{
  g_autofree char *flushed = NULL;

  for (guint i = 0; i < conversions->len; i++)
    {
      const char *output = g_array_index (conversions, GfConversion, i).output;
      char *folder = output ? g_path_get_dirname (output) : NULL;

      if (folder && g_strcmp0 (folder, flushed) != 0)
        gf_disk_flush_folder (folder);
      g_free (flushed);
      flushed = folder;
    }
}

static gboolean
has_work (const GfPlan *plan)
{
  for (guint i = 0; i < plan->conversions->len; i++)
    if (!g_array_index (plan->conversions, GfConversion, i).problem)
      return TRUE;
  return FALSE;
}

GfTally
gf_batch_run (const GfPlan *plan, const GfRequest *request, const GfListener *listener)
{
  const guint n_files = plan->conversions->len;
  g_autoptr (GError) error = NULL;
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GAsyncQueue) finished = g_async_queue_new ();
  g_auto (GfContext) context = { .n_files = n_files };
  Batch batch = {
    .plan = plan,
    .listener = listener,
    .context = &context,
    .n_jobs = request->n_jobs > 0 ? request->n_jobs : (int) g_get_num_processors (),
    .finished = finished,
    .cancellable = cancellable,
    .n_unfinished = (int) n_files,
    .tally.n_files = n_files,
    .advice = { .listen = say_advice, .data = (gpointer) listener },
  };

  if (has_work (plan))
    gf_plan_make_folder (plan, request);
  if (has_work (plan) && !gf_context_open (&context, request, plan->folder, cancellable, &error))
    {
      say_failure (&batch, NULL, error);
      return batch.tally;
    }
  if (plan->n_raw_passed > 0)
    gf_notes_add (&batch.advice, GF_NOTE_WARNING,
                  _ ("Cameras' raw files that were passed over: %u. Develop them first"),
                  plan->n_raw_passed);
  if (context.workspace && plan->n_bytes > BYTES_WORTH_A_CARD)
    gf_backend_warm_up ();
  run_jobs (&batch, (int) request->steps->len);
  flush_folders (plan->conversions);
  gf_notes_clear (&batch.advice);
  return batch.tally;
}

char *
gf_tally_describe (const GfTally *tally)
{
  const double rate = tally->n_finished / tally->seconds;
  const guint n_over = tally->n_done + tally->n_failed;

  if (!(rate > 0 && tally->seconds > 0))
    return g_strdup_printf (_ ("Files: %u of %u"), n_over, tally->n_files);

  const int left = (int) ceil (MIN ((tally->n_files - tally->n_finished) / rate, G_MAXINT));

  return g_strdup_printf (rate < 1 ? _ ("Files: %u of %u, %.1f a minute, %d:%02d left")
                                   : _ ("Files: %u of %u, %.1f a second, %d:%02d left"),
                          n_over, tally->n_files, rate < 1 ? 60 * rate : rate, left / 60,
                          left % 60);
}

char *
gf_tally_summarize (const GfTally *tally, const GfPlan *plan)
{
  return g_strdup_printf (_ ("Done: %u. Skipped: %u. Not done: %u."), tally->n_done,
                          plan->n_skipped, tally->n_files - tally->n_done);
}
