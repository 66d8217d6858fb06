/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/filters/reconstruct/panes.h"

#include <math.h>

#include <glib/gi18n-lib.h>

#include "ui/filters/reconstruct/previewer.h"
#include "ui/widgets/canvas.h"

#define PROFILE_HEIGHT 64

/* From left to right. */
enum
{
  PROJECTION,
  FIRST_VARIANT,
  SLICE,
  SECOND_VARIANT,
  N_PANES
};

typedef struct
{
  GtkWidget *column, *heading, *button;
  GfOverlay overlay;
} Pane;

typedef struct
{
  GfPanel *panel;
  Pane panes[N_PANES];
  GtkAdjustment *view, *slice, *step;
  GtkWidget *comparison, *view_box, *step_box, *profile;
  GfPainter painter;
  gboolean showing; /* the controls are being set, not used */
} Panes;

static const GfScanReport *
get_report (const Panes *self)
{
  return gf_scan_report (gf_preview_get_state (self->panel->preview)->report);
}

static GfComparison
get_comparison (const Panes *self)
{
  return gtk_combo_box_get_active (GTK_COMBO_BOX (self->comparison));
}

static void
head_slice (const Panes *self, int pane, const GfGeometrySettings *geometry)
{
  const GfViewport *viewport = &gf_preview_get_state (self->panel->preview)->viewport;
  const GfScanReport *report = get_report (self);
  g_autofree char *text = NULL;

  if (!report->is_aligned)
    text = g_strdup (_ ("Slice"));
  else if (report->n_variants == 0)
    text = g_strdup_printf (_ ("Slice %d (%d × %d px)"), report->slice, viewport->image_width,
                            viewport->image_height);
  else if (get_comparison (self) == GF_COMPARE_CENTERS)
    text = g_strdup_printf (_ ("Center offset %.2f"), geometry->center_offset);
  else
    text = g_strdup_printf (_ ("Angle range %g°"), geometry->angle_range);
  gf_label_update (self->panes[pane].heading, text);
}

static void
show_count (GtkAdjustment *adjustment, int count)
{
  if (count > 0 && gtk_adjustment_get_upper (adjustment) != count - 1)
    {
      gtk_adjustment_set_upper (adjustment, count - 1);
      gtk_adjustment_set_value (adjustment, gtk_adjustment_get_value (adjustment));
    }
}

/* From 0 at the faint line up to the greatest value, and level with the slice above. */
static void
draw_profile (G_GNUC_UNUSED GtkWidget *widget, cairo_t *cr, gpointer data)
{
  const Panes *self = data;
  const GfViewport *viewport = &gf_preview_get_state (self->panel->preview)->viewport;
  const float *profile = get_report (self)->profile;
  const double zero = 0.9 * PROFILE_HEIGHT,
               step = viewport->image_width * viewport->zoom / GF_PROFILE_POINTS;
  double left, top, most = 0.0;

  gf_viewport_origin (viewport, &left, &top);
  for (int i = 0; i < GF_PROFILE_POINTS; i++)
    most = MAX (most, profile[i]);
  cairo_set_source_rgba (cr, 0.0, 0.0, 0.0, 0.25);
  cairo_paint (cr);
  cairo_rectangle (cr, 0.0, floor (zero), viewport->width, 1.0);
  cairo_fill (cr);
  for (int i = 0; most > 0.0 && i < GF_PROFILE_POINTS; i++)
    cairo_line_to (cr, left + (i + 0.5) * step, zero - 0.8 * PROFILE_HEIGHT * profile[i] / most);
  gf_paint_guide (cr);
}

static void
update (Panes *self)
{
  const GfScanReport *report = get_report (self);
  const gboolean compares = report->n_variants > 0;

  gtk_widget_set_visible (self->panes[PROJECTION].column, !compares);
  gtk_widget_set_visible (self->panes[FIRST_VARIANT].column, compares);
  gtk_widget_set_visible (self->panes[SECOND_VARIANT].column, report->n_variants > 1);
  gtk_widget_set_visible (self->panes[SLICE].button, compares);
  gtk_widget_set_visible (self->profile, !compares);
  gtk_widget_queue_draw (self->profile);
  gtk_widget_set_visible (self->view_box, !compares);
  gtk_widget_set_visible (self->step_box, report->n_variants > 1);
  head_slice (self, FIRST_VARIANT, &report->variants[0]);
  head_slice (self, SLICE, &report->geometry);
  head_slice (self, SECOND_VARIANT, &report->variants[1]);

  self->showing = TRUE;
  show_count (self->view, report->n_views);
  if (report->height > 0 && gtk_adjustment_get_upper (self->slice) != report->height - 1)
    {
      show_count (self->slice, report->height);
      gtk_adjustment_set_value (self->slice, report->slice);
    }
  self->showing = FALSE;
}

static void
option_changed (gpointer control, Panes *self)
{
  GfPreview *preview = self->panel->preview;

  if (self->showing)
    return;
  if (control == self->comparison)
    gf_preview_set_option (preview, GF_SCAN_OPTION_COMPARISON, get_comparison (self));
  else if (control == self->slice)
    gf_preview_set_option (preview, GF_SCAN_OPTION_SLICE, gtk_adjustment_get_value (control) + 1);
  else
    gf_preview_set_option (preview,
                           control == self->view ? GF_SCAN_OPTION_VIEW : GF_SCAN_OPTION_STEP,
                           gtk_adjustment_get_value (control));
}

/* Choosing a neighbour goes on comparing, around that one. */
static void
use_clicked (GtkWidget *button, Panes *self)
{
  const GfScanReport *report = get_report (self);
  const gboolean stays = button == self->panes[SLICE].button;
  const GfGeometrySettings *chosen =
      stays ? &report->geometry : &report->variants[button == self->panes[SECOND_VARIANT].button];
  GfSettings settings = *gf_form_get_settings (self->panel->form);
  GfGeometrySettings *geometry = &gf_reconstruct_settings (&settings)->geometry;
  const gboolean of_centers = get_comparison (self) == GF_COMPARE_CENTERS;

  if (of_centers)
    {
      geometry->find_center = FALSE;
      geometry->center_offset = chosen->center_offset;
    }
  else
    {
      geometry->find_angles = FALSE;
      geometry->angle_range = chosen->angle_range;
      geometry->include_end = chosen->include_end;
    }
  gf_form_set_settings (self->panel->form, &settings);
  if (stays || !of_centers)
    gtk_combo_box_set_active (GTK_COMBO_BOX (self->comparison), GF_COMPARE_NOTHING);
}

/* Readies a widget that update () shows and hides. */
static GtkWidget *
optional (GtkWidget *widget)
{
  gtk_widget_show_all (widget);
  gtk_widget_set_no_show_all (widget, TRUE);
  return widget;
}

/* The canvases are of one size and share the viewport, so they pan and zoom together. */
static void
add_slice (Panes *self, GtkWidget *row, Pane *pane, GfFrameRole role)
{
  pane->overlay.role = role;
  pane->heading =
      gf_pair_add (row, NULL, gf_canvas_new (self->panel->preview, &pane->overlay, TRUE));
  pane->column = gtk_widget_get_parent (pane->heading);
  pane->button = gf_pack (pane->column, gtk_button_new_with_label (_ ("Use This")), FALSE);
  g_signal_connect (optional (pane->button), "clicked", G_CALLBACK (use_clicked), self);
  optional (pane->column);
}

static GtkWidget *
add_labelled (GtkWidget *bar, const char *text, GtkWidget *control, const char *tooltip)
{
  GtkWidget *box = gf_pack (bar, gf_box_new (GTK_ORIENTATION_HORIZONTAL, GF_SPACING), FALSE);
  GtkWidget *label = gf_pack (box, gf_label_new (text), FALSE);

  gtk_label_set_mnemonic_widget (GTK_LABEL (label), gf_pack (box, control, FALSE));
  gtk_widget_set_tooltip_text (box, tooltip);
  return box;
}

static GtkWidget *
spin_new (Panes *self, GtkAdjustment *adjustment, int digits)
{
  GtkWidget *spin = gtk_spin_button_new (adjustment, 1.0, digits);

  gtk_entry_set_width_chars (GTK_ENTRY (spin), 5);
  g_signal_connect (adjustment, "value-changed", G_CALLBACK (option_changed), self);
  return spin;
}

static void
add_bar (Panes *self)
{
  GtkWidget *bar = gf_box_new (GTK_ORIENTATION_HORIZONTAL, GF_GROUP_SPACING);
  const char *const comparisons[] = { [GF_COMPARE_NOTHING] = _ ("Nothing"),
                                      [GF_COMPARE_CENTERS] = _ ("Centers"),
                                      [GF_COMPARE_DIRECTIONS] = _ ("Directions") };

  self->comparison = gtk_combo_box_text_new ();
  for (gsize i = 0; i < G_N_ELEMENTS (comparisons); i++)
    gtk_combo_box_text_append_text (GTK_COMBO_BOX_TEXT (self->comparison), comparisons[i]);
  gtk_combo_box_set_active (GTK_COMBO_BOX (self->comparison), GF_COMPARE_NOTHING);
  g_signal_connect (self->comparison, "changed", G_CALLBACK (option_changed), self);

  gf_pack (self->panel->views, bar, FALSE);
  add_labelled (bar, _ ("_Preview slice"), spin_new (self, self->slice, 0),
                _ ("The detector row of the slice to preview, counted from 0"));
  add_labelled (bar, _ ("Co_mpare"), self->comparison,
                _ ("Shows the slice with other centers, or turned the other way, side by side"));
  self->view_box = optional (add_labelled (bar, _ ("Pro_jection"), spin_new (self, self->view, 0),
                                           _ ("The projection to show, counted from 0")));
  self->step_box = optional (add_labelled (bar, _ ("Step (bins)"), spin_new (self, self->step, 2),
                                           _ ("How far apart the centers lie")));
  gtk_box_pack_end (GTK_BOX (bar), gf_zoom_bar_new (self->panel->preview), FALSE, FALSE, 0);
}

void
gf_scan_panes_add (GfPanel *panel)
{
  GtkWidget *row = gf_panel_add_pair (panel);
  Panes *self = gf_attach_state (row, sizeof *self);

  self->panel = panel;
  self->view = GTK_ADJUSTMENT (gtk_adjustment_new (0, 0, 0, 1, 10, 0));
  self->slice = GTK_ADJUSTMENT (gtk_adjustment_new (0, 0, 0, 1, 10, 0));
  self->step = GTK_ADJUSTMENT (gtk_adjustment_new (2, 0.05, 100, 0.25, 2, 0));
  self->panes[PROJECTION].column = optional (gtk_widget_get_parent (
      gf_pair_add (row, _ ("Projection"), gf_projection_view_new (panel->preview, self->slice))));
  add_slice (self, row, &self->panes[FIRST_VARIANT], GF_FRAME_VARIANT);
  add_slice (self, row, &self->panes[SLICE], GF_FRAME_PICTURE);
  add_slice (self, row, &self->panes[SECOND_VARIANT], GF_FRAME_SECOND_VARIANT);
  self->profile = optional (gf_pack (self->panes[SLICE].column, gtk_drawing_area_new (), FALSE));
  self->painter = (GfPainter){ draw_profile, self };
  gtk_widget_set_size_request (self->profile, -1, PROFILE_HEIGHT);
  gtk_widget_set_tooltip_text (
      self->profile,
      _ ("The values along the slice's middle. Beam hardening makes an even material sag"));
  gf_connect_painter (self->profile, &self->painter);
  add_bar (self);
  g_signal_connect_swapped (panel->preview, "changed", G_CALLBACK (update), self);
  option_changed (self->step, self);
}
