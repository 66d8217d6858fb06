/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What Straighten's dialog adds: a grid, the part that a crop keeps, and a slider that shows the
 * measured angle until the user moves it. */

#include <glib/gi18n-lib.h>

#include "engine/filters/straighten/rotation.h"
#include "engine/filters/straighten/straighten.h"
#include "ui/filters/dialogs.h"

static void
take_over_angle (G_GNUC_UNUSED GfForm *form, GfSettings *proposed, const GfParam *edited,
                 G_GNUC_UNUSED gpointer data)
{
  if (edited && edited->offset == offsetof (GfStraightenSettings, angle))
    gf_straighten_settings (proposed)->find_angle = FALSE;
}

static void
show_measured_angle (GfPreview *preview, GfPanel *panel)
{
  const GfPreviewState *state = gf_preview_get_state (preview);
  GfSettings settings = *gf_form_get_settings (panel->form);
  GfStraightenSettings *straighten = gf_straighten_settings (&settings);

  if (state->busy || !straighten->find_angle || straighten->angle == state->results.values[0])
    return;
  straighten->angle = state->results.values[0];
  gf_form_set_settings (panel->form, &settings);
}

static void
show_remark (GfPreview *preview, GtkWidget *label)
{
  const char *remark = gf_preview_get_state (preview)->warning;

  gf_label_update (label,
                   remark ? remark : _ ("If the lines do not follow the grid, correct the angle."));
}

static void
show_crop (GfForm *form, GfPanel *panel)
{
  const GfStraightenSettings *settings = gf_straighten_settings (gf_form_get_settings (form));
  const GfSource *source = panel->input->sources;

  panel->overlay.kept =
      settings->crop ? gf_rotation_inner_rectangle (settings->angle, source->width, source->height)
                     : (GfRect){ 0 };
}

static void
grid_toggled (GtkToggleButton *button, GfPanel *panel)
{
  panel->overlay.grid = gtk_toggle_button_get_active (button);
  gtk_widget_queue_draw (panel->views);
}

static void
fill_panel (GfPanel *panel)
{
  GtkWidget *grid = gtk_check_button_new_with_mnemonic (_ ("Show a _grid"));
  GfSettings settings = *gf_form_get_settings (panel->form);

  gf_pack (panel->controls, gf_form_get_row (panel->form, "find-angle"), FALSE);
  gf_pack (panel->controls, gf_form_get_row (panel->form, "angle"), FALSE);
  gf_pack (panel->controls, gf_form_get_row (panel->form, "crop"), FALSE);
  gf_pack (panel->controls, grid, FALSE);
  gtk_widget_set_tooltip_text (grid, _ ("Level and upright lines to compare the picture with"));

  g_signal_connect (grid, "toggled", G_CALLBACK (grid_toggled), panel);
  gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (grid), TRUE);
  gf_panel_add_split_view (panel);

  /* An angle that the user set in the last run was for another picture, so measure again. */
  gf_straighten_settings (&settings)->find_angle = TRUE;
  gf_straighten_settings (&settings)->measure_only = FALSE;
  gf_form_set_settings (panel->form, &settings);

  g_signal_connect (panel->form, "adjust", G_CALLBACK (take_over_angle), NULL);
  g_signal_connect (panel->form, "changed", G_CALLBACK (show_crop), panel);
  g_signal_connect (panel->preview, "changed", G_CALLBACK (show_measured_angle), panel);
  g_signal_connect (panel->preview, "changed", G_CALLBACK (show_remark),
                    gf_panel_add_notice (panel, GIMP_ICON_DIALOG_INFORMATION));
}

const GfFilterDialog gf_straighten_dialog = { &gf_straighten_filter, &gf_moving_previewer,
                                              fill_panel };
