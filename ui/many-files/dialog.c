/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The files and the steps are on the left, and the chosen step's own dialog fills the rest. The
 * left has no mnemonics, since the filters use every letter between them. */

#include "ui/many-files/dialog.h"

#include <glib/gi18n-lib.h>

#include "ui/many-files/parts.h"
#include "ui/progress-window.h"
#include "ui/widgets/canvas.h"

/* With a title bar and a desktop's panel, this fits a screen of 1366 × 768. */
#define WIDTH  1240
#define HEIGHT 660

typedef struct
{
  GfManyFiles shared; /* first, so that the callbacks can take it for this */
  GtkWidget *window;
  GfStepList *steps;
  GfFilePicker *picker;
  GfStepEditor *editor;
} Dialog;

static void
allow_ok (const Dialog *dialog)
{
  const GfRequest *request = dialog->shared.request;

  gtk_dialog_set_response_sensitive (GTK_DIALOG (dialog->window), GTK_RESPONSE_OK,
                                     request->steps->len > 0 && request->inputs->len > 0
                                         && request->output);
}

static void
show_step (GfManyFiles *shared)
{
  const Dialog *dialog = (Dialog *) shared;

  gf_step_editor_show (dialog->editor, shared->step, shared->path);
  allow_ok (dialog);
}

static void
files_changed (GfManyFiles *shared)
{
  const Dialog *dialog = (Dialog *) shared;

  gf_file_picker_refresh (dialog->picker);
  allow_ok (dialog);
}

static GtkWidget *
frame_new (const char *title, GtkWidget *child)
{
  GtkWidget *frame = gimp_frame_new (title);

  gtk_container_add (GTK_CONTAINER (frame), child);
  return frame;
}

static void
fill (Dialog *dialog)
{
  GtkWidget *content = gtk_dialog_get_content_area (GTK_DIALOG (dialog->window));
  GtkWidget *columns = gf_box_new (GTK_ORIENTATION_HORIZONTAL, GF_GROUP_SPACING);
  GtkWidget *left = gf_box_new (GTK_ORIENTATION_VERTICAL, GF_GROUP_SPACING);
  GtkWidget *steps = gf_box_new (GTK_ORIENTATION_VERTICAL, GF_SPACING);
  GtkWidget *right = gf_box_new (GTK_ORIENTATION_VERTICAL, 2 * GF_SPACING);

  gtk_container_set_border_width (GTK_CONTAINER (gf_pack (content, columns, TRUE)),
                                  GF_GROUP_SPACING);
  gf_pack (columns, left, FALSE);
  gf_pack (columns, right, TRUE);

  dialog->picker = gf_file_picker_new (right, &dialog->shared);
  dialog->editor = gf_step_editor_new (right, dialog->shared.request->steps);
  dialog->steps = gf_step_list_new (steps, &dialog->shared);
  gf_pack (left, frame_new (_ ("Files"), gf_file_form_new (&dialog->shared)), FALSE);
  gf_pack (left, frame_new (_ ("Steps"), steps), TRUE);
  gtk_widget_show_all (columns);
  show_step (&dialog->shared);
  files_changed (&dialog->shared);
}

gboolean
gf_many_files_dialog_run (void)
{
  g_auto (GfNotes) notes = { 0 };
  g_auto (GfRequest) request = gf_last_request_load (&notes);
  g_autofree char *dropped = gf_notes_join (&notes, GF_NOTE_WARNING);
  Dialog dialog = { { &request, .files_changed = files_changed, .choice_changed = show_step } };
  gboolean all_done = FALSE;

  gf_ui_init ();
  dialog.window =
      gimp_dialog_new (_ ("Filter Many Files"), "gpu-filters-many-files", NULL, 0, NULL, NULL,
                       _ ("_Cancel"), GTK_RESPONSE_CANCEL, _ ("_OK"), GTK_RESPONSE_OK, NULL);
  gtk_window_set_default_size (GTK_WINDOW (dialog.window), WIDTH, HEIGHT);
  gimp_window_set_transient (GTK_WINDOW (dialog.window));
  gf_follow_monitor_profile (dialog.window);
  fill (&dialog);
  if (dropped)
    gf_message_box_run (NULL, _ ("GPU Filters"), dropped, NULL);

  while (!all_done && gimp_dialog_run (GIMP_DIALOG (dialog.window)) == GTK_RESPONSE_OK)
    {
      gf_finish_typing (dialog.window);
      gf_last_request_save (&request);
      all_done = gf_run_window_run (GTK_WINDOW (dialog.window), &request);
    }

  gtk_widget_hide (dialog.window);
  gdk_display_flush (gdk_display_get_default ());
  gf_step_list_free (dialog.steps);
  gf_file_picker_free (dialog.picker);
  gf_step_editor_free (dialog.editor);
  gtk_widget_destroy (dialog.window);
  return all_done;
}
