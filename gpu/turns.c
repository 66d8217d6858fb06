/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The process's one GPU over time. It starts on a thread. Jobs take turns on it, so their memory
 * does not add up, and each finds the last one's memory ready. Left idle, it gives back first that
 * memory and then its context, so that a laptop's card can power down. A failure costs it the
 * context too, as a suspend leaves that broken, and the next job makes a new one. */

#include "gpu/gpu.h"

#define MEMORY_IDLE_TIME (3 * G_TIME_SPAN_SECOND)

/* Loading compiled kernels takes a small part of this, and compiling them many times as long. */
#define LOADING_TIME G_TIME_SPAN_SECOND

static struct
{
  GMutex lock;
  GCond changed;
  gboolean begun, started, has_kernels, in_use, watched;
  gboolean holds_memory;
  gint64 idle_since, loading_deadline;
  GTimeSpan rest_time; /* before an idle card sleeps, or one that keeps failing is tried again */

  /* Constant once started. */
  gboolean present;
  GError *start_error;

  /* These belong to whoever set in_use. */
  GfCard card;
  GfGpu gpu;
  GError *failure; /* the last turn's */
  gint64 retry_time;
} shared = { .rest_time = 30 * G_TIME_SPAN_SECOND, .gpu = { .card = &shared.card } };

static gboolean
start_thread (const char *name, GThreadFunc func)
{
  g_autoptr (GThread) thread = g_thread_try_new (name, func, NULL, NULL);

  return thread != NULL;
}

static void
announce (gboolean *fact)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&shared.lock);

  *fact = TRUE;
  g_cond_broadcast (&shared.changed);
}

static gpointer
rest_when_idle (G_GNUC_UNUSED gpointer data)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&shared.lock);

  while (shared.in_use || shared.card.context)
    {
      const gint64 deadline =
          shared.idle_since + (shared.holds_memory ? MEMORY_IDLE_TIME : shared.rest_time);

      if (shared.in_use)
        g_cond_wait (&shared.changed, &shared.lock);
      else if (g_get_monotonic_time () < deadline)
        g_cond_wait_until (&shared.changed, &shared.lock, deadline);
      else if (shared.holds_memory)
        {
          gf_gpu_release_memory (&shared.gpu);
          shared.holds_memory = FALSE;
        }
      else
        gf_card_sleep (&shared.card);
    }
  shared.watched = FALSE;
  return NULL;
}

static void
pass_on_turn (void)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&shared.lock);

  shared.in_use = FALSE;
  shared.holds_memory = TRUE;
  shared.idle_since = g_get_monotonic_time ();
  shared.watched = shared.watched || start_thread ("gpu-idle", rest_when_idle);
  g_cond_broadcast (&shared.changed);
}

/* A new context takes tenths of a second, so a card that fails twice running gets a rest. */
static void
note_failure (GError *failure)
{
  gf_gpu_release_memory (&shared.gpu);
  gf_card_sleep (&shared.card);
  if (shared.failure)
    shared.retry_time = g_get_monotonic_time () + shared.rest_time;
  g_clear_error (&shared.failure);
  shared.failure = failure;
}

static gboolean
begin_turn (GError **error)
{
  GError *failure = NULL;

  g_mutex_lock (&shared.lock);
  while (shared.in_use)
    g_cond_wait (&shared.changed, &shared.lock);
  shared.in_use = TRUE;
  g_mutex_unlock (&shared.lock);

  if (g_get_monotonic_time () >= shared.retry_time)
    {
      if (gf_card_enter (&shared.card, &failure))
        return TRUE;
      note_failure (failure);
    }
  g_propagate_error (error, g_error_copy (shared.failure));
  pass_on_turn ();
  return FALSE;
}

void
gf_gpu_end_turn (void)
{
  g_autoptr (GError) error = g_steal_pointer (&shared.gpu.device.error);

  gf_card_leave ();
  if (g_error_matches (error, GF_ERROR, GF_ERROR_GPU))
    note_failure (g_steal_pointer (&error));
  else if (!error)
    g_clear_error (&shared.failure);
  /* A preview is cancelled often, and the next one wants the same memory. */
  else if (error->code != GF_ERROR_CANCELLED)
    gf_gpu_release_memory (&shared.gpu);
  pass_on_turn ();
}

static gpointer
start (G_GNUC_UNUSED gpointer data)
{
  if (gf_card_find (&shared.card, &shared.present, &shared.start_error)
      && begin_turn (&shared.start_error))
    gf_gpu_end_turn ();
  announce (&shared.started);
  return NULL;
}

void
gf_gpu_start (void)
{
  if (g_atomic_int_compare_and_exchange (&shared.begun, FALSE, TRUE)
      && !start_thread ("gpu-start", start))
    start (NULL);
}

gboolean
gf_gpu_has_started (void)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&shared.lock);

  return shared.started;
}

static gboolean
await_start (GError **error)
{
  gf_gpu_start ();

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&shared.lock);

  while (!shared.started)
    g_cond_wait (&shared.changed, &shared.lock);
  if (shared.start_error)
    g_propagate_error (error, g_error_copy (shared.start_error));
  return !shared.start_error;
}

GfGpu *
gf_gpu_take_turn (gboolean *present, GError **error)
{
  const gboolean usable = await_start (error);

  *present = shared.present;
  return usable && begin_turn (error) ? &shared.gpu : NULL;
}

/* A module that fails here fails again in the job that needs it, which can say so. */
static gpointer
load_kernels (G_GNUC_UNUSED gpointer data)
{
  if (begin_turn (NULL))
    {
      for (GfModule module = 0; module < GF_N_MODULES; module++)
        gf_card_load_module (&shared.card, module, NULL);
      gf_gpu_end_turn ();
    }
  announce (&shared.has_kernels);
  return NULL;
}

gboolean
gf_gpu_is_compiling (void)
{
  if (!await_start (NULL))
    return FALSE;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&shared.lock);

  if (!shared.loading_deadline)
    {
      shared.loading_deadline = g_get_monotonic_time () + LOADING_TIME;
      shared.has_kernels = !start_thread ("gpu-load", load_kernels);
    }
  while (!shared.has_kernels && g_get_monotonic_time () < shared.loading_deadline)
    g_cond_wait_until (&shared.changed, &shared.lock, shared.loading_deadline);
  return !shared.has_kernels;
}

const char *
gf_gpu_name (GError **error)
{
  return await_start (error) ? shared.card.name : NULL;
}

const char *
gf_gpu_details (void)
{
  await_start (NULL);
  return shared.card.details;
}

void
gf_gpu_limit_shared_memory (int bytes)
{
  if (await_start (NULL))
    shared.card.shared_memory = CLAMP (bytes, GF_BASIC_SHARED_MEMORY, shared.card.shared_memory);
}

void
gf_gpu_limit_multiprocessors (int count)
{
  if (await_start (NULL))
    shared.card.n_multiprocessors = CLAMP (count, 1, shared.card.n_multiprocessors);
}

void
gf_gpu_shorten_rest (GTimeSpan rest_time)
{
  shared.rest_time = rest_time;
}
