/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "batch/batch.h"
#include "batch/steps.h"
#include "plugin/common/procedure.h"
#include "ui/many-files/dialog.h"

static void
say (const char *path, const GfNote *note, G_GNUC_UNUSED gpointer data)
{
  g_autofree char *line = g_strconcat (path ? path : "", path ? ": " : "", note->text, NULL);
  g_autofree char *valid = g_utf8_make_valid (line, -1);

  gimp_message (valid);
}

static gboolean
show_progress (const GfTally *tally, G_GNUC_UNUSED gpointer data)
{
  gimp_progress_update (tally->n_finished / tally->n_files);
  return TRUE;
}

gboolean
gf_batch_procedure_run (GfCall *call, GError **error)
{
  static const GfListener listener = { .say = say, .progress = show_progress };
  const char *format = call->texts[GF_BATCH_FORMAT];
  g_auto (GfRequest) request = gf_request_new ();
  g_auto (GfPlan) plan = { NULL };

  if (call->mode != GIMP_RUN_NONINTERACTIVE)
    return gf_many_files_dialog_run ();
  g_ptr_array_add (request.inputs, g_strdup (call->texts[GF_BATCH_FILES]));
  request.output = g_strdup (call->texts[GF_BATCH_FOLDER]);
  request.format = *format ? g_strdup (format) : NULL;
  request.into_folder = TRUE;
  request.overwrite = call->overwrite;
  if (!*request.output)
    return gf_refuse (error, _ ("Choose an output folder"));
  if (!gf_parse_steps (request.steps, call->texts[GF_BATCH_STEPS], error))
    return FALSE;
  if (gf_request_step (&request, 0)->filter->own_files)
    return gf_refuse (error, _ ("%s reads and writes its own files, so it runs alone"),
                      gf_request_step (&request, 0)->filter->name);
  if (!gf_request_check_steps (&request, error) || !gf_request_expand_pattern (&request, error)
      || !gf_plan_make (&plan, &request, error))
    return FALSE;

  gimp_progress_init (_ ("Filtering files"));

  const GfTally tally = gf_batch_run (&plan, &request, &listener);

  if (tally.n_done < tally.n_files)
    g_set_error (error, GF_ERROR, GF_ERROR_DATA, _ ("%u of %u files failed"),
                 tally.n_files - tally.n_done, tally.n_files);
  return tally.n_done == tally.n_files;
}
