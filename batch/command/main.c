/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The gpu-filters command. */

#include "batch/command/command.h"
#include "batch/gimp/convert.h"
#include "gpu/jpeg.h"

#include <glib/gi18n-lib.h>
#include <libgimpbase/gimpbase.h>
#include <locale.h>
#include <stdio.h>

enum
{
  STATUS_ALL_DONE,
  STATUS_SOME_FAILED,
  STATUS_BAD_USAGE
};

/* The catalogues lie in the plug-in's folder: the user's, or else the system's. */
static void
use_translations (void)
{
  g_autofree char *own =
      g_build_filename (gimp_directory (), "plug-ins", "gpu-filters", "locale", NULL);
  g_autofree char *shared =
      g_build_filename (gimp_plug_in_directory (), "plug-ins", "gpu-filters", "locale", NULL);

  bindtextdomain (GETTEXT_PACKAGE, g_file_test (own, G_FILE_TEST_IS_DIR) ? own : shared);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
}

/* Asks GIMP, so that it also shows whether the plug-in is installed. */
static gboolean
print_info (const GfRequest *request)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GfSession) session = gf_session_new (NULL, request->verbose, cancellable);
  g_autoptr (GError) error = NULL;

  gf_backend_warm_up ();

  g_autofree char *info = gf_gimp_ask_info (session, &error);

  if (info)
    g_print ("%s\n", info);
  else if (!gf_interrupted ())
    gf_say (NULL, error->message);
  if (info && gf_backend_has_card ())
    g_print ("%s\n", gf_card_jpeg_is_available ()
                         ? _ ("nvJPEG was found, so folders of JPEGs stay on the card.")
                         : _ ("nvJPEG was not found. Folders of JPEGs are faster with libnvjpeg 12 "
                              "or later, from your distribution or NVIDIA's CUDA toolkit."));
  return info != NULL;
}

static gboolean
filter_files (const GfPlan *plan, const GfRequest *request)
{
  const GfListener listener = gf_terminal_open ();

  if (plan->n_folders_passed > 0)
    {
      g_autofree char *text = g_strdup_printf (
          request->recursive
              ? _ ("Links to folders that were passed over: %u")
              : _ ("Subfolders that were passed over: %u. --recursive filters them too"),
          plan->n_folders_passed);

      gf_say (NULL, text);
    }

  const GfTally tally = gf_batch_run (plan, request, &listener);

  gf_terminal_close ();
  if (tally.n_files > 1 || plan->n_skipped > 0)
    {
      g_autofree char *summary = gf_tally_summarize (&tally, plan);

      g_printerr ("%s\n", summary);
    }
  return tally.n_done == tally.n_files;
}

int
main (G_GNUC_UNUSED int argc, char **argv)
{
  g_auto (GfRequest) request = gf_request_new ();
  g_auto (GfPlan) plan = { NULL };
  g_autoptr (GError) error = NULL;
  const GfFilter *filter;

  /* Loading the conversions that GIMP has cached takes longer than filtering a small file. */
  g_setenv ("BABL_INHIBIT_CACHE", "1", TRUE);
  setlocale (LC_ALL, "");
  use_translations ();

  if (!gf_options_parse (argv, &request, &filter, &error)
      || (filter && !filter->own_files && !gf_plan_make (&plan, &request, &error)))
    {
      gf_say (NULL, error->message);
      g_printerr (_ ("See “gpu-filters %s%s--help”.\n"), filter ? filter->name : "",
                  filter ? " " : "");
      return STATUS_BAD_USAGE;
    }

  if (request.checks_card)
    return gf_check_card () ? STATUS_ALL_DONE : STATUS_SOME_FAILED;
  gf_interrupt_catch ();

  const gboolean done = !filter             ? print_info (&request)
                        : filter->own_files ? gf_command_run_own_files (&request)
                                            : filter_files (&plan, &request);

  gf_interrupt_deliver ();
  if (fflush (stdout) == 0 && !ferror (stdout))
    return done ? STATUS_ALL_DONE : STATUS_SOME_FAILED;
  gf_say (NULL, _ ("The results could not be printed"));
  return STATUS_SOME_FAILED;
}
