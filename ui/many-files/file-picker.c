/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/many-files/parts.h"

#include <glib/gi18n-lib.h>

#include "batch/plan.h"

#define PAUSE_MILLISECONDS 300

struct GfFilePicker
{
  GfManyFiles *shared;
  GtkWidget *row, *number, *name;
  GPtrArray *paths;
  guint timer;
  GCancellable *listing;
};

static void
show_choice (GfFilePicker *picker)
{
  const guint index = gtk_spin_button_get_value_as_int (GTK_SPIN_BUTTON (picker->number)) - 1;
  const char *path = index < picker->paths->len ? picker->paths->pdata[index] : NULL;
  g_autofree char *name = path ? g_filename_display_basename (path) : NULL;

  /* TRANSLATORS: as in "Preview file 3 of 20: pier.jpg" */
  g_autofree char *text = path ? g_strdup_printf (_ ("of %u: %s"), picker->paths->len, name) : NULL;

  gf_label_update (picker->name, text ? text : "");
  gtk_widget_set_sensitive (picker->row, path != NULL);
  if (g_strcmp0 (path, picker->shared->path) == 0)
    return;
  g_free (picker->shared->path);
  picker->shared->path = g_strdup (path);
  picker->shared->choice_changed (picker->shared);
}

static void
list_files (GTask *task, G_GNUC_UNUSED gpointer source, gpointer request,
            G_GNUC_UNUSED GCancellable *cancellable)
{
  g_task_return_pointer (task, gf_request_list_files (request), (GDestroyNotify) g_ptr_array_unref);
}

static void
files_listed (G_GNUC_UNUSED GObject *source, GAsyncResult *result, gpointer data)
{
  GfFilePicker *picker = data;
  GPtrArray *paths = g_task_propagate_pointer (G_TASK (result), NULL);

  if (!paths) /* cancelled, and the picker may be gone */
    return;
  g_ptr_array_unref (picker->paths);
  picker->paths = paths;
  gtk_spin_button_set_range (GTK_SPIN_BUTTON (picker->number), 1, MAX (paths->len, 1));
  show_choice (picker);
}

static gboolean
start_listing (gpointer data)
{
  GfFilePicker *picker = data;
  g_autoptr (GTask) task = g_task_new (NULL, picker->listing, files_listed, picker);

  g_task_set_task_data (task, gf_request_copy (picker->shared->request),
                        (GDestroyNotify) gf_request_free);
  g_task_run_in_thread (task, list_files);
  picker->timer = 0;
  return G_SOURCE_REMOVE;
}

static void
stop_listing (GfFilePicker *picker)
{
  g_clear_handle_id (&picker->timer, g_source_remove);
  g_cancellable_cancel (picker->listing);
  g_clear_object (&picker->listing);
}

void
gf_file_picker_refresh (GfFilePicker *picker)
{
  stop_listing (picker);
  picker->listing = g_cancellable_new ();
  picker->timer = g_timeout_add (PAUSE_MILLISECONDS, start_listing, picker);
}

GfFilePicker *
gf_file_picker_new (GtkWidget *column, GfManyFiles *shared)
{
  GfFilePicker *picker = g_new (GfFilePicker, 1);
  GtkWidget *row = gf_pack (column, gf_box_new (GTK_ORIENTATION_HORIZONTAL, GF_SPACING), FALSE);
  GtkWidget *label = gf_pack (row, gf_label_new (_ ("Preview file")), FALSE);

  *picker = (GfFilePicker){ shared, row, .paths = g_ptr_array_new () };
  picker->number = gf_pack (row, gtk_spin_button_new_with_range (1, 1, 1), FALSE);
  picker->name = gf_pack (row, gf_label_new (NULL), TRUE);
  gtk_entry_set_width_chars (GTK_ENTRY (picker->number), 5);
  gtk_label_set_mnemonic_widget (GTK_LABEL (label), picker->number);
  gtk_label_set_ellipsize (GTK_LABEL (picker->name), PANGO_ELLIPSIZE_END);
  g_signal_connect_swapped (picker->number, "value-changed", G_CALLBACK (show_choice), picker);
  show_choice (picker);
  return picker;
}

void
gf_file_picker_free (GfFilePicker *picker)
{
  stop_listing (picker);
  g_signal_handlers_disconnect_by_data (picker->number, picker);
  g_ptr_array_unref (picker->paths);
  g_free (picker->shared->path);
  g_free (picker);
}
