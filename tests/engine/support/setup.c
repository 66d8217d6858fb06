/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "tests/engine/support/setup.h"

#include <gmodule.h>
#include <stdlib.h>

#include "cpu/paths.h"
#include "engine/core/backend.h"
#include "engine/filters/trial.h"
#include "tests/engine/support/images.h"

enum
{
  EXIT_SKIPPED = 77
};

static GfBackendChoice backend = GF_BACKEND_CPU;
static char *cpu_path;
static int shared_memory;
static gboolean as_if_large;

static gboolean
parse_backend (const char *option, const char *value, G_GNUC_UNUSED gpointer data, GError **error)
{
  if (!g_str_equal (value, "cpu") && !g_str_equal (value, "gpu"))
    {
      g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "%s takes cpu or gpu", option);
      return FALSE;
    }
  backend = g_str_equal (value, "gpu") ? GF_BACKEND_GPU : GF_BACKEND_CPU;
  return TRUE;
}

/* Asks for the card's name rather than trying a job, so that a faulty kernel is never a skip. */
static void
require_card (gboolean insist)
{
  g_autoptr (GError) error = NULL;

  gf_gpu_start ();
  if (gf_gpu_name (&error))
    return;
  g_printerr ("%s: %s\n", insist ? "Failed" : "Skipped", error->message);
  exit (insist ? EXIT_FAILURE : EXIT_SKIPPED);
}

static void
require_cpu_path (void)
{
  static const char *const names[GF_CPU_N_PATHS] = { "portable", "avx2", "avx512" };
  GfCpuPath path = 0;

  while (path < GF_CPU_N_PATHS && !g_str_equal (names[path], cpu_path))
    path++;
  if (path == GF_CPU_N_PATHS)
    {
      g_printerr ("--cpu-path takes portable, avx2 or avx512\n");
      exit (EXIT_FAILURE);
    }
  if (!gf_cpu_use_path (path))
    {
      g_printerr ("Skipped: this processor cannot run %s\n", cpu_path);
      exit (EXIT_SKIPPED);
    }
}

void
gf_test_init (int *argc, char ***argv, const GOptionEntry *options)
{
  const gboolean insist = g_strcmp0 (g_getenv ("GPU_FILTERS_BACKEND"), "gpu") == 0;
  const GOptionEntry common[] = { { "backend", 0, 0, G_OPTION_ARG_CALLBACK, parse_backend,
                                    "The back end to test", "cpu|gpu" },
                                  { "cpu-path", 0, 0, G_OPTION_ARG_STRING, &cpu_path,
                                    "In place of the fastest", "portable|avx2|avx512" },
                                  { "shared-memory", 0, 0, G_OPTION_ARG_INT, &shared_memory,
                                    "Use no more for a block, as on a smaller card", "BYTES" },
                                  { "as-if-large", 0, 0, G_OPTION_ARG_NONE, &as_if_large,
                                    "Send small images the way of large ones", NULL },
                                  { NULL } };
  g_autoptr (GOptionContext) context = g_option_context_new ("[GTEST-OPTION...]");
  g_autoptr (GError) error = NULL;

  backend = insist ? GF_BACKEND_GPU : GF_BACKEND_CPU;
  g_option_context_set_ignore_unknown_options (context, TRUE);
  g_option_context_add_main_entries (context, common, NULL);
  if (options)
    g_option_context_add_main_entries (context, options, NULL);
  if (!g_option_context_parse (context, argc, argv, &error))
    {
      g_printerr ("%s\n", error->message);
      exit (EXIT_FAILURE);
    }
  g_test_init (argc, argv, NULL);
  if (backend == GF_BACKEND_GPU)
    require_card (insist);
  if (shared_memory)
    gf_gpu_limit_shared_memory (shared_memory);
  if (as_if_large)
    gf_gaussian_treat_all_as_large ();
  if (as_if_large && backend == GF_BACKEND_GPU)
    gf_gpu_limit_multiprocessors (1);
  if (cpu_path)
    require_cpu_path ();
}

GfRun
gf_test_run (void)
{
  return (GfRun){ .backend = backend };
}

char *
gf_test_command (void)
{
  return g_strconcat (g_get_prgname (), " --backend=", backend == GF_BACKEND_GPU ? "gpu" : "cpu",
                      as_if_large ? " --as-if-large" : "", cpu_path ? " --cpu-path=" : NULL,
                      cpu_path, NULL);
}

GfSettings
gf_test_settings (const GfFilter *filter, const char *arguments)
{
  GfSettings settings = gf_settings_default (filter);
  g_autoptr (GError) error = NULL;

  gf_settings_parse_all (&settings, arguments, &error);
  g_assert_no_error (error);
  return settings;
}

/* An image behind a source or a sink that checks what the engine promises to their callbacks. */
typedef struct
{
  GfRect bounds;
  GThread *thread;
  GfTransferFunc transfer;
  gpointer data;
  guint8 *touched; /* for each pixel */
} Guard;

static void
guarded_transfer (gpointer data, const GfRect *area, guint8 *pixels, gsize stride)
{
  const Guard *guard = data;
  const GfRect *bounds = &guard->bounds;

  g_assert_true (g_thread_self () == guard->thread);
  g_assert_cmpint (area->x, >=, bounds->x);
  g_assert_cmpint (area->y, >=, bounds->y);
  g_assert_cmpint (area->x + area->width, <=, bounds->x + bounds->width);
  g_assert_cmpint (area->y + area->height, <=, bounds->y + bounds->height);
  guard->transfer (guard->data, area, pixels, stride);
  for (gsize y = area->y - bounds->y, end = y + area->height; guard->touched && y < end; y++)
    memset (guard->touched + y * bounds->width + (area->x - bounds->x), TRUE, area->width);
}

static gboolean
guarded_read (gpointer guard, const GfRect *area, guint8 *pixels, gsize stride,
              G_GNUC_UNUSED GError **error)
{
  guarded_transfer (guard, area, pixels, stride);
  return TRUE;
}

static gboolean
guarded_write (gpointer guard, int page, const GfImage *part, G_GNUC_UNUSED GError **error)
{
  const GfRect area = gf_image_area (part);

  g_assert_cmpint (page, ==, 0);
  guarded_transfer (guard, &area, part->pixels, part->stride);
  return TRUE;
}

GfImage *
gf_test_blur (const GfSettings *settings, const GfImage *input, const GfRect *area, GfRun *run)
{
  const GfRect whole = { 0, 0, input->width, input->height };
  const GfRect wanted = area ? *area : whole;
  const gsize n_pixels = (gsize) wanted.width * wanted.height;
  GfImage *output = gf_test_image_new (input->format, wanted.width, wanted.height);
  g_autofree guint8 *written = g_malloc0 (n_pixels);
  g_autoptr (GError) error = NULL;
  GfRun plain_run = gf_test_run ();

  output->x = wanted.x;
  output->y = wanted.y;
  gf_test_poison (output);

  GfSource source = gf_image_source (input);
  Guard reader = { whole, g_thread_self (), gf_image_read, source.data, NULL };
  Guard writer = { wanted, g_thread_self (), gf_image_write, output, written };
  const GfSink sink = { guarded_write, &writer };

  source.read = guarded_read;
  source.data = &reader;
  run = run ? run : &plain_run;

  const gboolean done = gf_apply (settings, &source, area, &sink, run, &error);

  g_assert_no_error (error);
  g_assert_true (done);
  g_assert_cmpint (run->used_gpu, ==, run->backend == GF_BACKEND_GPU);
  g_assert_null (memchr (written, FALSE, n_pixels));
  return output;
}

GfImage *
gf_test_apply (const GfSettings *settings, const GfImage *input, GfRun *run, GError **error)
{
  if (settings->filter->flags & GF_FILTER_MAKES_IMAGE)
    return gf_trial_run (settings, input, run, error);

  const GfSource source = gf_image_source (input);
  g_autoptr (GfImage) output = gf_test_image_new (input->format, input->width, input->height);
  const GfSink sink = gf_image_sink (output);

  return gf_apply (settings, &source, NULL, &sink, run, error) ? g_steal_pointer (&output) : NULL;
}

GfImage *
gf_apply_whole (GfStep *steps, int n_steps, const GfSource *source, GfRun *run, GError **error)
{
  g_auto (GfMemorySink) memory = { 0 };
  const GfSink sink = gf_memory_sink (&memory);

  if (!gf_apply_steps (steps, n_steps, &(GfStack){ source, 1 }, NULL, &sink, run, error))
    return NULL;
  return g_ptr_array_steal_index (memory.images, 0);
}

gboolean
gf_apply (const GfSettings *settings, const GfSource *source, const GfRect *area,
          const GfSink *sink, GfRun *run, GError **error)
{
  g_auto (GfStep) step = { *settings };

  return gf_apply_steps (&step, 1, &(GfStack){ source, 1 },
                         area ? &(GfRegion){ *area, 0, 1 } : NULL, sink, run, error);
}

/* A thread that failed to load the driver frees dlerror's buffer only as it ends, which can be just
 * after LeakSanitizer has stopped following it. */
G_MODULE_EXPORT const char *__lsan_default_suppressions (void);

const char *
__lsan_default_suppressions (void)
{
  return "leak:_dlerror_run";
}
