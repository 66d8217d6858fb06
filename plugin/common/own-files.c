/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/own-files.h"
#include "engine/core/apply.h"
#include "files/storage.h"
#include "plugin/common/procedure.h"
#include "plugin/common/results.h"

/* A volume's first slices are mostly air, so those above the middle one are hidden. */
static void
uncover_middle_layer (GfHandle image)
{
  g_autoptr (GArray) layers = gf_gimp_list_layers (image, GF_NO_HANDLE);

  for (guint i = 0; i < layers->len / 2; i++)
    gimp_item_set_visible (g_array_index (layers, GfHandle, i), FALSE);
  gf_gimp_select_layer (image, g_array_index (layers, GfHandle, layers->len / 2));
}

static GfHandle
show_slices (GfMemorySink *slices)
{
  const GfRegion *region = &slices->shape.region;
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);

  for (int i = 0; i < region->n_pages; i++)
    g_ptr_array_add (names, g_strdup_printf (_ ("Slice %d"), region->first_page + i));

  const GfHandle image = gf_new_image (slices, names, GF_NO_HANDLE);

  gimp_image_undo_disable (image);
  uncover_middle_layer (image);
  gimp_image_undo_enable (image);

  /* The result is saved already, so closing this loses nothing. */
  gimp_image_clean_all (image);
  return image;
}

static gboolean
run_once (GfCall *call, GError **error)
{
  const gboolean interactive = call->mode == GIMP_RUN_INTERACTIVE;
  g_auto (GfStep) step = { call->settings, .storage = &gf_file_storage,
                           .overwrites = interactive || call->overwrite };
  g_auto (GfMemorySink) slices = { 0 };
  const GfSink sink = gf_memory_sink (&slices);
  GfReply *reply = &call->reply;
  GfProgress progress;

  if (!interactive)
    gf_progress_start (&progress, _ (step.settings.filter->title), 1, &reply->notes);
  if (interactive ? !gf_run_in_window (&step, &sink, &reply->notes, error)
                  : !gf_apply_steps (&step, 1, &(GfStack){ 0 }, NULL, &sink, &progress.run, error))
    {
      gf_notes_clear (&reply->notes);
      return FALSE;
    }
  reply->results = gf_step_report (&step, &reply->notes);
  reply->image = show_slices (&slices);
  gf_call_show_reply (call);
  return TRUE;
}

gboolean
gf_own_files_run (GfCall *call, GError **error)
{
  const GfPreviewInput preview_input = { .storage = &gf_file_storage };

  gf_start_gegl ();
  if (call->mode != GIMP_RUN_INTERACTIVE)
    return run_once (call, error);

  /* After a failure the dialog comes back, so that nothing has to be entered again. */
  while (gf_dialog_run (&call->settings, &preview_input, call->config))
    {
      g_autoptr (GError) failure = NULL;

      if (run_once (call, &failure))
        return TRUE;
      if (g_error_matches (failure, GF_ERROR, GF_ERROR_CANCELLED))
        break;
      gf_message_box_run (NULL, _ (call->settings.filter->title), failure->message, NULL);
    }
  return FALSE;
}
