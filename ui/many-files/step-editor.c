/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/many-files/parts.h"

#include <glib/gi18n-lib.h>

#include "batch/preview-page.h"
#include "batch/steps.h"
#include "engine/core/map.h"
#include "ui/editor.h"

struct GfStepEditor
{
  GArray *steps;
  int index;
  char *path;

  /* A map is a file here. Its row lies outside the editor, since typing in it rebuilds the editor.
   */
  GtkWidget *map_row, *map_entry;
  GtkWidget *volume, *curve; /* check buttons, likewise */

  GtkWidget *holder;
  GfEditor *editor; /* in the holder, unless there is no step */

  GfPreviewPage *page;
  GfSource *slices, map;
  GfPreviewInput input;

  GCancellable *cancellable; /* of the newest page that is being read and filtered */
  int n_preparing;
};

static GfSettings *
get_step (const GfStepEditor *self)
{
  return &g_array_index (self->steps, GfSettings, self->index);
}

/* What the controls outside the editor say. */
static void
keep_file_settings (const GfStepEditor *self)
{
  GfSettings *step = get_step (self);
  const GfParam *map = gf_filter_find_map (step->filter);

  if (map)
    gf_settings_set_text (step, map, gtk_entry_get_text (GTK_ENTRY (self->map_entry)));
  step->is_volume = gtk_toggle_button_get_active (GTK_TOGGLE_BUTTON (self->volume));
  gf_settings_name_light (step, gtk_toggle_button_get_active (GTK_TOGGLE_BUTTON (self->curve)));
}

static void
keep_settings (GfForm *form, GfStepEditor *self)
{
  *get_step (self) = *gf_form_get_settings (form);
  keep_file_settings (self);
}

static void
empty (GfStepEditor *self)
{
  if (self->editor)
    g_signal_handlers_disconnect_by_data (self->editor->panel.form, self);
  g_clear_pointer (&self->editor, gf_editor_free);
  g_clear_pointer (&self->page, gf_preview_page_free);
  g_clear_pointer (&self->slices, g_free);
  g_list_free_full (gtk_container_get_children (GTK_CONTAINER (self->holder)),
                    (GDestroyNotify) gtk_widget_destroy);
}

/* Takes over the page. */
static void
show_page (GfStepEditor *self, GfPreviewPage *page)
{
  const GfSettings settings = *get_step (self);
  const GfParam *map = gf_filter_find_map (settings.filter);

  empty (self);
  self->page = page;
  self->slices = g_new (GfSource, page->slices->len);
  for (guint i = 0; i < page->slices->len; i++)
    self->slices[i] = gf_image_source (page->slices->pdata[i]);
  self->input = (GfPreviewInput){ .sources = &self->slices[page->slices->len / 2],
                                  .n_sources = 1,
                                  .format = page->format,
                                  .comment = page->comment,
                                  .slices = { self->slices, (int) page->slices->len },
                                  .slices_per_pixel = page->slices_per_pixel };
  if (page->map)
    {
      self->map = gf_image_source (page->map);
      self->input.selection = &self->map;
    }
  self->editor = gf_editor_new (&settings, &self->input);
  if (map)
    gtk_widget_hide (gf_form_get_row (self->editor->panel.form, map->name));
  gf_pack (self->holder, self->editor->root, TRUE);

  /* The editor adapts settings to its picture, but these are meant for every file. */
  gf_form_set_settings (self->editor->panel.form, &settings);
  g_signal_connect (self->editor->panel.form, "changed", G_CALLBACK (keep_settings), self);
}

static void
add_message (GtkWidget *box, const char *text)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "wrap", TRUE, "justify",
                                   GTK_JUSTIFY_CENTER, "visible", TRUE, NULL);

  gtk_box_reorder_child (GTK_BOX (box), gf_pack (box, label, TRUE), 0);
}

/* The controls, with a sentence in place of the preview. */
static void
show_without_page (GfStepEditor *self, const char *text)
{
  show_page (self, gf_preview_page_new_blank ());
  gtk_widget_hide (self->editor->panel.views);
  add_message (gtk_widget_get_parent (self->editor->panel.views), text);
}

static void
prepare (GTask *task, G_GNUC_UNUSED gpointer source, gpointer request, GCancellable *cancellable)
{
  GError *error = NULL;
  GfPreviewPage *page = gf_preview_page_new (request, cancellable, &error);

  if (page)
    g_task_return_pointer (task, page, (GDestroyNotify) gf_preview_page_free);
  else
    g_task_return_error (task, error);
}

static void
prepared (G_GNUC_UNUSED GObject *source, GAsyncResult *result, gpointer data)
{
  GfStepEditor *self = data;
  g_autoptr (GError) error = NULL;
  GfPreviewPage *page = g_task_propagate_pointer (G_TASK (result), &error);

  self->n_preparing--;
  if (g_cancellable_is_cancelled (g_task_get_cancellable (G_TASK (result))))
    return;
  gf_finish_typing (self->holder);
  if (page)
    show_page (self, page);
  else
    show_without_page (self, error->message);
}

static void
start_preparing (GfStepEditor *self)
{
  g_auto (GfRequest) request = gf_request_new ();
  g_autoptr (GTask) task = g_task_new (NULL, self->cancellable, prepared, self);

  g_array_append_vals (request.steps, self->steps->data, self->index + 1);
  g_ptr_array_add (request.inputs, g_strdup (self->path));
  g_task_set_task_data (task, gf_request_copy (&request), (GDestroyNotify) gf_request_free);
  g_task_run_in_thread (task, prepare);
  self->n_preparing++;
}

static void
cancel_preparing (GfStepEditor *self)
{
  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
}

static void
start_afresh (GfStepEditor *self)
{
  cancel_preparing (self);
  empty (self);
  self->cancellable = g_cancellable_new ();
  if (self->index < 0)
    add_message (self->holder,
                 _ ("Add a step for each filter that the files should pass through."));
  else if (!self->path)
    show_without_page (self, _ ("For a preview, choose an input folder that holds images."));
  else
    {
      show_without_page (self, _ ("Reading the file..."));
      start_preparing (self);
    }
}

static void
file_settings_changed (GfStepEditor *self)
{
  if (self->index < 0)
    return;
  keep_file_settings (self);
  start_afresh (self);
}

static void
show_switch (GtkWidget *button, gboolean applies, gboolean is_on)
{
  gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (button), is_on);
  gtk_widget_set_visible (button, applies);
}

void
gf_step_editor_show (GfStepEditor *self, int index, const char *path)
{
  const GfSettings *step = index < 0 ? NULL : &g_array_index (self->steps, GfSettings, index);
  const GfParam *map = step ? gf_filter_find_map (step->filter) : NULL;

  self->index = -1; /* while the controls change */
  gf_entry_update (self->map_entry, map ? gf_settings_get_text (step, map) : "");
  gtk_widget_set_visible (self->map_row, map != NULL);
  show_switch (self->volume, step && step->filter->flags & GF_FILTER_TAKES_VOLUMES,
               step && step->is_volume);
  show_switch (self->curve, step && gf_param_find (step->filter, "light"),
               step && gf_settings_is_named (step, "light"));
  self->index = index;
  g_free (self->path);
  self->path = g_strdup (path);
  start_afresh (self);
}

static GtkWidget *
add_switch (GfStepEditor *self, GtkWidget *row, const char *label, const char *tooltip)
{
  GtkWidget *button = gf_pack (row, gtk_check_button_new_with_mnemonic (label), FALSE);

  gtk_widget_set_tooltip_text (button, tooltip);
  g_signal_connect_swapped (button, "toggled", G_CALLBACK (file_settings_changed), self);
  return button;
}

static void
add_map_row (GfStepEditor *self, GtkWidget *column)
{
  static const GfParam any_file = { .type = GF_PARAM_FILE };
  GtkWidget *row = gf_pack (column, gf_box_new (GTK_ORIENTATION_HORIZONTAL, 2 * GF_SPACING), FALSE);
  GtkWidget *label = gf_pack (row, gf_label_new (_ ("Map")), FALSE);

  self->map_row = row;
  self->map_entry = gtk_entry_new ();
  gf_pack (row, gf_file_entry_new (&any_file, self->map_entry), TRUE);
  gtk_label_set_mnemonic_widget (GTK_LABEL (label), self->map_entry);
  gtk_widget_set_tooltip_text (row, _ ("An image file that is white where the filter should work"));
  g_signal_connect_swapped (self->map_entry, "changed", G_CALLBACK (file_settings_changed), self);
}

GfStepEditor *
gf_step_editor_new (GtkWidget *column, GArray *steps)
{
  GfStepEditor *self = g_new0 (GfStepEditor, 1);
  GtkWidget *switches =
      gf_pack (column, gf_box_new (GTK_ORIENTATION_HORIZONTAL, GF_GROUP_SPACING), FALSE);

  self->steps = steps;
  add_map_row (self, column);
  self->volume =
      add_switch (self, switches, _ ("Take pages as a vol_ume"),
                  _ ("Take a file's pages as the slices of a volume, and reach across them"));
  self->curve = add_switch (self, switches, _ ("Give measurements a tone curve"),
                            _ ("In linear light, take files such as 16-bit gray scans for sRGB "
                               "pictures. This changes their sums"));
  self->holder = gf_pack (column, gf_box_new (GTK_ORIENTATION_VERTICAL, 0), TRUE);
  return self;
}

void
gf_step_editor_free (GfStepEditor *self)
{
  cancel_preparing (self);
  empty (self);
  while (self->n_preparing > 0)
    g_main_context_iteration (NULL, TRUE);
  g_free (self->path);
  g_free (self);
}
