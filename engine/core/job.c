/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Chooses a back end, tells which it will be, and sees a job through when that back end fails. */

#include <glib/gi18n-lib.h>

#include "engine/core/device.h"

/* About what it takes to start CUDA. A job that the CPU ends sooner is not worth the wait. */
#define GPU_START_SECONDS 0.3

/* Below this, smaller strips no longer help a job that ran out of memory. */
#define LEAST_BUDGET ((gsize) 1 << 20)

typedef struct
{
  const GfJob *job;
  GfRun *run;
  double reported;
  gboolean card_present;
} Attempts;

/* A job that starts again does not move the progress bar back. */
static gboolean
report (double fraction, gpointer data)
{
  Attempts *attempts = data;

  attempts->reported = CLAMP (fraction, attempts->reported, 1);
  return attempts->run->progress (attempts->reported, attempts->run->progress_data);
}

/* Runs the job once, within `*limit` bytes, which it lowers to the budget used. Closes the device.
 */
static gboolean
run_on_device (Attempts *attempts, GfDevice *device, gsize *limit, GError **error)
{
  const GfRun *run = attempts->run;

  device->n_threads = gf_run_count_threads (run);
  device->progress = run->progress ? report : NULL;
  device->progress_data = attempts;
  if (run->strip_budget)
    device->strip_budget = device->memory_budget = run->strip_budget;
  *limit = device->memory_budget = MIN (device->memory_budget, *limit);
  device->strip_budget = MIN (device->strip_budget, *limit);

  if (gf_device_stage (device, 0, 0))
    attempts->job->work (device, attempts->job->data);

  const gboolean succeeded = gf_device_finish (device);

  if (!succeeded)
    g_propagate_error (error, g_error_copy (device->error));
  gf_device_give_back_all (device);
  device->backend->close (device);
  return succeeded;
}

/* Tries ever smaller pieces while memory runs out. */
static gboolean
run_on_backend (Attempts *attempts, gboolean gpu, GError **error)
{
  for (gsize limit = G_MAXSIZE;; limit /= 4)
    {
      GfDevice *device = gpu ? gf_gpu_open (&attempts->card_present, error) : gf_cpu_open ();
      g_autoptr (GError) cause = NULL;

      if (!device)
        return FALSE;
      if (run_on_device (attempts, device, &limit, &cause))
        return TRUE;
      if (!g_error_matches (cause, GF_ERROR, GF_ERROR_MEMORY) || limit < LEAST_BUDGET)
        {
          g_propagate_error (error, g_steal_pointer (&cause));
          return FALSE;
        }
    }
}

/* Most machines have no card, which deserves a line on the terminal but no warning. */
static void
explain_fallback (GfRun *run, gboolean present, const GError *cause)
{
  static int explained;

  if (present)
    {
      g_utf8_strncpy (run->fallback, cause->message, (sizeof run->fallback - 1) / 4);
      gf_notes_add (run->notes, GF_NOTE_WARNING | GF_NOTE_ADVICE,
                    _ ("The GPU failed, so the CPU did the work: %s"), run->fallback);
    }
  else if (g_atomic_int_compare_and_exchange (&explained, FALSE, TRUE))
    g_message (_ ("Using the CPU: %s"), cause->message);
}

gboolean
gf_job_run (const GfJob *job, GfRun *run, GError **error)
{
  GfRun default_run = { NULL };

  if (!run)
    run = &default_run;

  Attempts attempts = { job, run };
  GfBackendChoice choice = run->backend;

  run->used_gpu = FALSE;
  run->fallback[0] = '\0';
  if (choice == GF_BACKEND_DEFAULT && !gf_backend_from_environment (&choice, error))
    return FALSE;
  if (job->cpu_only && choice == GF_BACKEND_GPU)
    return gf_refuse (error, _ ("%s runs only on the CPU, which %s forbids"), job->cpu_only,
                      GF_BACKEND_VARIABLE "=gpu");
  if (job->cpu_only)
    choice = GF_BACKEND_CPU;
  if (choice == GF_BACKEND_AUTO && !gf_gpu_has_started ()
      && job->core_seconds / gf_run_count_threads (run) < GPU_START_SECONDS)
    choice = GF_BACKEND_CPU;
  if (choice == GF_BACKEND_AUTO && run->skips_compiling && gf_gpu_is_compiling ())
    choice = GF_BACKEND_CPU;

  if (choice != GF_BACKEND_CPU)
    {
      g_autoptr (GError) cause = NULL;

      gf_gpu_start ();
      if (job->while_starting && !gf_gpu_has_started ())
        job->while_starting (job->data);
      run->used_gpu = run_on_backend (&attempts, TRUE, &cause);
      if (run->used_gpu)
        return TRUE;
      if (!g_error_matches (cause, GF_ERROR, GF_ERROR_GPU)
          && !g_error_matches (cause, GF_ERROR, GF_ERROR_MEMORY))
        {
          g_propagate_error (error, g_steal_pointer (&cause));
          return FALSE;
        }
      if (choice == GF_BACKEND_GPU)
        {
          g_set_error (error, GF_ERROR, cause->code,
                       _ ("The GPU cannot do this, and %s forbids the CPU: %s"),
                       GF_BACKEND_VARIABLE "=gpu", cause->message);
          return FALSE;
        }
      explain_fallback (run, attempts.card_present, cause);
    }
  return run_on_backend (&attempts, FALSE, error);
}

gboolean
gf_backend_from_environment (GfBackendChoice *choice, GError **error)
{
  const char *name = g_getenv (GF_BACKEND_VARIABLE);

  *choice = !g_strcmp0 (name, "gpu")   ? GF_BACKEND_GPU
            : !g_strcmp0 (name, "cpu") ? GF_BACKEND_CPU
                                       : GF_BACKEND_AUTO;
  if (*choice != GF_BACKEND_AUTO || !name || !*name || g_str_equal (name, "auto"))
    return TRUE;

  g_autofree char *shown = g_utf8_make_valid (name, -1);

  return gf_refuse (error, _ ("%s cannot be \"%s\": it takes %s"), GF_BACKEND_VARIABLE, shown,
                    "auto, gpu, cpu");
}

void
gf_backend_warm_up (void)
{
  GfBackendChoice choice;

  if (gf_backend_from_environment (&choice, NULL) && choice != GF_BACKEND_CPU)
    gf_gpu_start ();
}

GfBackendChoice
gf_backend_settle (void)
{
  static int explained;
  GfBackendChoice choice;

  if (!gf_backend_from_environment (&choice, NULL) || choice != GF_BACKEND_AUTO
      || !gf_gpu_is_compiling ())
    return GF_BACKEND_DEFAULT;
  if (g_atomic_int_compare_and_exchange (&explained, FALSE, TRUE))
    g_message (_ ("Using the CPU: %s"),
               _ ("the driver is compiling this copy's code for the card"));
  return GF_BACKEND_CPU;
}

gboolean
gf_backend_has_card (void)
{
  GfBackendChoice choice;

  if (!gf_backend_from_environment (&choice, NULL) || choice == GF_BACKEND_CPU
      || (choice == GF_BACKEND_AUTO && (!gf_gpu_has_started () || gf_gpu_is_compiling ())))
    return FALSE;
  return gf_gpu_name (NULL) != NULL;
}

char *
gf_backend_describe (void)
{
  g_autoptr (GError) error = NULL;
  GfBackendChoice choice;
  const char *card = NULL;

  if (!gf_backend_from_environment (&choice, &error))
    return g_strdup (error->message);
  if (choice != GF_BACKEND_CPU)
    card = gf_gpu_name (&error);
  if (card)
    return g_strdup_printf (_ ("GPU: %s"), card);
  if (choice == GF_BACKEND_GPU)
    return g_strdup_printf (_ ("No GPU, though %s asks for one: %s"), GF_BACKEND_VARIABLE "=gpu",
                            error->message);
  return g_strdup_printf (_ ("CPU: %s, threads: %u (%s)"), gf_cpu_path_name (),
                          g_get_num_processors (),
                          error ? error->message : GF_BACKEND_VARIABLE "=cpu");
}

int
gf_run_count_threads (const GfRun *run)
{
  return run && run->n_threads > 0 ? run->n_threads : (int) g_get_num_processors ();
}
