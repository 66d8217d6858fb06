/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What Reconstruct's dialog adds: the files above the pictures, and below them what was understood
 * of the scan. */

#include <glib/gi18n-lib.h>

#include "ui/filters/dialogs.h"
#include "ui/filters/reconstruct/panes.h"
#include "ui/filters/reconstruct/previewer.h"

typedef struct
{
  GfPanel *panel;
  GtkWidget *summary, *doubts;
  GfText stated_for; /* the scan whose values the form last took, or else the one it began with */
} ScanPanel;

/* Beside the scan, and named after it. */
static GfText
propose_output (GfText scan)
{
  if (!scan)
    return 0;

  g_autofree char *stem = g_canonicalize_filename (gf_text_string (scan), NULL);
  char *dot = strrchr (stem, '.');

  if (dot && g_file_test (stem, G_FILE_TEST_IS_REGULAR) && !strchr (dot, G_DIR_SEPARATOR))
    *dot = '\0';

  g_autofree char *output = g_strconcat (stem, "-volume.tif", NULL);

  return gf_text_new (output);
}

/* The output follows the scan until the user names another. */
static void
follow_scan (GfForm *form, GfSettings *proposed, const GfParam *edited)
{
  const GfReconstructSettings *before = gf_reconstruct_settings (gf_form_get_settings (form));
  GfReconstructSettings *own = gf_reconstruct_settings (proposed);

  if (edited && own->scan != before->scan
      && (!own->output || own->output == propose_output (before->scan)))
    own->output = propose_output (own->scan);
}

/* The grey controls show what was measured, so that turning a switch off starts from there. */
static void
show_measured (GfForm *form, const GfScanReport *report)
{
  GfSettings settings = *gf_form_get_settings (form);
  GfGeometrySettings *geometry = &gf_reconstruct_settings (&settings)->geometry;

  if (geometry->find_angles)
    {
      geometry->angle_range = report->geometry.angle_range;
      geometry->include_end = report->geometry.include_end;
    }
  if (geometry->find_center)
    geometry->center_offset = report->geometry.center_offset;
  if (geometry->find_tilt)
    geometry->tilt = report->geometry.tilt;
  if (!gf_settings_equal (&settings, gf_form_get_settings (form)))
    gf_form_set_settings (form, &settings);
}

/* What another scan states replaces what was typed for the one before. */
static void
show_stated (ScanPanel *self, const GfSettings *stated)
{
  GfSettings settings = *gf_form_get_settings (self->panel->form);
  const GfText scan = gf_reconstruct_settings (&settings)->scan;

  if (stated->named && gf_reconstruct_settings (stated)->scan == scan && self->stated_for != scan)
    {
      self->stated_for = scan;
      settings.named = 0;
      for (int i = 0; i < settings.filter->n_params; i++)
        if (stated->named >> i & 1)
          gf_settings_set (&settings, &settings.filter->params[i], 0.0);
      gf_form_set_settings (self->panel->form, &settings);
    }
  else
    gf_form_set_stand_ins (self->panel->form, stated);
}

/* With as many lines as there will be, so that the pictures keep their size. */
static void
show_summary (GtkWidget *label, const char *summary)
{
  g_autoptr (GString) text = g_string_new (summary);
  int missing = 2;

  for (const char *c = summary; *c; c++)
    missing -= *c == '\n';
  while (missing-- > 0)
    g_string_append_c (text, '\n');
  gf_label_update (label, text->str);
}

static void
preview_changed (GfPreview *preview, ScanPanel *self)
{
  const GfPreviewState *state = gf_preview_get_state (preview);
  const GfScanReport *report = gf_scan_report (state->report);
  const GfSettings stated = report->stated;

  show_summary (self->summary, report->summary[0]
                                   ? report->summary
                                   : _ ("A scan is a folder of projections, a TIFF of many pages, "
                                        "or an HDF5 file."));
  gf_label_update (self->doubts, report->doubts);
  gtk_widget_set_visible (gtk_widget_get_parent (self->doubts), report->doubts[0] != '\0');
  if (report->is_aligned && !state->busy && !state->refused)
    show_measured (self->panel->form, report);
  show_stated (self, &stated);
}

static void
fill_panel (GfPanel *panel)
{
  ScanPanel *self = gf_attach_state (panel->views, sizeof *self);
  GtkWidget *files = gf_box_new (GTK_ORIENTATION_HORIZONTAL, GF_GROUP_SPACING);

  gf_pack (panel->views, files, FALSE);
  gf_pack (files, gf_form_get_row (panel->form, "scan"), TRUE);
  gf_pack (files, gf_form_get_row (panel->form, "output"), TRUE);
  gf_scan_panes_add (panel);

  self->panel = panel;
  self->stated_for = gf_reconstruct_settings (gf_form_get_settings (panel->form))->scan;
  self->summary = gf_panel_add_notice (panel, GIMP_ICON_DIALOG_INFORMATION);
  self->doubts = gf_panel_add_notice (panel, GIMP_ICON_DIALOG_WARNING);
  gtk_widget_show_all (gtk_widget_get_parent (self->doubts));
  gtk_widget_set_no_show_all (gtk_widget_get_parent (self->doubts), TRUE);
  g_signal_connect (panel->form, "adjust", G_CALLBACK (follow_scan), NULL);
  g_signal_connect (panel->preview, "changed", G_CALLBACK (preview_changed), self);
}

const GfFilterDialog gf_reconstruct_dialog = { &gf_reconstruct_filter, &gf_reconstruct_previewer,
                                               fill_panel };
