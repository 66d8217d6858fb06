/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/editor.h"

#include <glib/gi18n-lib.h>

#include "ui/filters/dialogs.h"
#include "ui/own-files.h"
#include "ui/widgets/canvas.h"

/* With a title bar and a desktop's panel, these fit a screen of 1366 × 768. */
#define ONE_VIEW_WIDTH  980
#define TWO_VIEWS_WIDTH 1240
#define HEIGHT          640

static void
scroll_to_rows (GtkWidget *rows, const GtkAllocation *area, GtkWidget *expander)
{
  GtkWidget *viewport = gtk_widget_get_ancestor (rows, GTK_TYPE_VIEWPORT);
  g_autoptr (GObject) adjustment = NULL;
  GtkAllocation title;

  g_signal_handlers_disconnect_by_func (rows, scroll_to_rows, expander);
  if (!viewport)
    return;
  g_object_get (viewport, "vadjustment", &adjustment, NULL);
  gtk_widget_get_allocation (expander, &title);
  gtk_adjustment_clamp_page (GTK_ADJUSTMENT (adjustment), title.y, area->y + area->height);
}

/* They may open below the view, and have no place until the next layout. */
static void
reveal_rows (GtkWidget *rows, GtkWidget *expander)
{
  g_signal_connect_after (rows, "size-allocate", G_CALLBACK (scroll_to_rows), expander);
}

static void
add_other_rows (GfPanel *panel, const GfFilter *filter)
{
  GtkWidget *advanced = gf_box_new (GTK_ORIENTATION_VERTICAL, GF_SPACING);

  for (int i = 0; i < filter->n_params; i++)
    {
      const GfParam *param = &filter->params[i];
      GtkWidget *row = gf_form_get_row (panel->form, param->name);

      gtk_widget_set_no_show_all (row, (param->flags & GF_PARAM_DRY_RUN) != 0);
      if (!gtk_widget_get_parent (row))
        gf_pack (param->flags & GF_PARAM_ADVANCED ? advanced : panel->controls, row, FALSE);
    }

  g_autoptr (GList) rows = gtk_container_get_children (GTK_CONTAINER (advanced));
  GtkWidget *expander = gtk_expander_new_with_mnemonic (_ ("Ad_vanced Options"));

  /* The advanced rows are the expander's siblings, not its children, so that they are not indented.
   */
  gtk_widget_set_no_show_all (expander, rows == NULL);
  gtk_box_pack_start (GTK_BOX (panel->controls), expander, FALSE, FALSE, GF_SPACING);
  gtk_widget_show_all (gf_pack (panel->controls, advanced, FALSE));
  gtk_widget_set_no_show_all (advanced, TRUE);
  g_object_bind_property (expander, "expanded", advanced, "visible", G_BINDING_SYNC_CREATE);
  g_signal_connect (advanced, "show", G_CALLBACK (reveal_rows), expander);
}

static void
preview_settings (GfForm *form, GfPreview *preview)
{
  gf_preview_set_settings (preview, gf_form_get_settings (form));
}

GfEditor *
gf_editor_new (const GfSettings *settings, const GfPreviewInput *input)
{
  const GfFilterDialog *custom = gf_filter_dialog_find (settings->filter);
  GfEditor *editor = g_new (GfEditor, 1);
  GfPanel *panel = &editor->panel;

  editor->root = gf_box_new (GTK_ORIENTATION_VERTICAL, 2 * GF_SPACING);
  *panel = (GfPanel){ .input = input,
                      .form = gf_form_new (settings),
                      .preview = gf_preview_new (custom->previewer, settings, input),
                      .views = gf_box_new (GTK_ORIENTATION_VERTICAL, GF_SPACING),
                      .controls = gf_box_new (GTK_ORIENTATION_VERTICAL, GF_SPACING) };
  g_signal_connect (panel->form, "changed", G_CALLBACK (preview_settings), panel->preview);

  GtkWidget *columns = gf_box_new (GTK_ORIENTATION_HORIZONTAL, GF_GROUP_SPACING);

  gf_pack (editor->root, columns, TRUE);
  gf_pack (editor->root, gf_status_line_new (panel->preview), FALSE);
  gf_pack (columns, panel->views, TRUE);
  gf_pack (columns, gf_scroller_new (panel->controls), FALSE);

  if (settings->filter->n_presets > 0)
    gf_pack (panel->controls, gf_presets_row_new (panel->form), FALSE);
  custom->fill_panel (panel);
  add_other_rows (panel, settings->filter);
  if (input->has_live_filters)
    gf_label_update (gf_panel_add_notice (panel, GIMP_ICON_DIALOG_INFORMATION),
                     _ ("This layer has live filters. The preview shows the pixels beneath them, "
                        "so it differs from the canvas."));
  gtk_widget_show_all (editor->root);

  /* Lets the handlers just connected see the settings. */
  gf_form_set_settings (panel->form, gf_form_get_settings (panel->form));
  return editor;
}

static void
allow_ok (GfPreview *preview, GtkDialog *dialog)
{
  const GfPreviewState *state = gf_preview_get_state (preview);

  /* What is wrong with a file only shows once the preview has read it. */
  gtk_dialog_set_response_sensitive (dialog, GTK_RESPONSE_OK,
                                     !state->refused && !(state->input->storage && state->problem));
}

static void
confirm_output (GtkDialog *dialog, int response, GfForm *form)
{
  if (response == GTK_RESPONSE_OK
      && !gf_confirm_output (GTK_WINDOW (dialog), gf_form_get_settings (form)))
    g_signal_stop_emission_by_name (dialog, "response");
}

void
gf_editor_attach (GfEditor *editor, GtkDialog *dialog)
{
  gf_follow_monitor_profile (GTK_WIDGET (dialog));
  gf_pack (gtk_dialog_get_content_area (dialog), editor->root, TRUE);
  gtk_window_set_default_size (GTK_WINDOW (dialog),
                               editor->panel.is_wide ? TWO_VIEWS_WIDTH : ONE_VIEW_WIDTH, HEIGHT);
  g_signal_connect (editor->panel.preview, "changed", G_CALLBACK (allow_ok), dialog);
  allow_ok (editor->panel.preview, dialog);
  if (gf_form_get_settings (editor->panel.form)->filter->own_files)
    g_signal_connect_object (dialog, "response", G_CALLBACK (confirm_output), editor->panel.form,
                             0);
}

void
gf_editor_free (GfEditor *editor)
{
  /* In this order, no signal of a widget being destroyed reaches freed memory. */
  gtk_widget_hide (editor->root);
  g_object_unref (editor->panel.form);
  g_object_unref (editor->panel.preview);
  gtk_widget_destroy (editor->root);
  g_free (editor);
}

GfSettings
gf_editor_finish (GfEditor *editor, GtkDialog *dialog)
{
  gf_finish_typing (editor->root);

  const GfSettings settings = *gf_form_get_settings (editor->panel.form);

  /* The window does not wait for the preview's thread. */
  gtk_widget_hide (GTK_WIDGET (dialog));
  gdk_display_flush (gdk_display_get_default ());
  gf_editor_free (editor);
  gtk_widget_destroy (GTK_WIDGET (dialog));
  return settings;
}
