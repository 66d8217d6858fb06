/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What Background Blur's dialog adds: a click to focus, and a view of what is in focus. */

#include <glib/gi18n-lib.h>

#include "engine/core/map.h"
#include "engine/filters/background-blur/background-blur.h"
#include "ui/filters/dialogs.h"

enum
{
  OPTION_SHOWS_FOCUS
};

/* A sigma in pixels that still looks sharp, and the opacity with which the rest is shown. */
#define SHARP_SIGMA     0.5
#define BLURRED_OPACITY 0.2

/* The picture as it is, faded where it will be blurred. */
static gboolean
render_focus (GfRender *render, GError **error)
{
  const GfBackgroundBlurSettings *settings =
      gf_background_blur_settings (&render->request.settings);
  const GfReduced *reduced = gf_render_get_layer (render, error);
  const Babl *format = render->scene->input->format;

  if (!reduced)
    return FALSE;

  const GfImage *layer = reduced->layer;
  const GfMap map = { settings->map.source, layer->width, layer->height, settings->invert,
                      gf_run_count_threads (&render->run) };
  const GfRect area = gf_viewport_blocks (&render->request.viewport, reduced->factor);
  const GfImage picture = gf_image_crop (layer, area);
  g_autoptr (GfImage) mask =
      gf_image_new (&(GfFormat){ GF_SAMPLE_U16, 1 }, area.width, area.height, error);

  if (!mask || !gf_map_read (&map, &area, mask->pixels, mask->stride, error))
    return FALSE;
  for (int y = 0; y < area.height; y++)
    {
      guint16 *row = gf_image_row (mask, y);

      gf_background_blur_defocus (settings, row, area.width);
      for (int x = 0; x < area.width; x++)
        row[x] =
            (guint16) (GF_MAP_WHITE
                       * (row[x] * settings->sigma > SHARP_SIGMA * GF_MAP_WHITE ? BLURRED_OPACITY
                                                                                : 1));
    }

  GfFrame frame = gf_frame_new (&picture, format, reduced->factor);

  gf_frame_mask (&frame, mask);
  gf_render_show (render, GF_FRAME_ORIGINAL, gf_frame_new (&picture, format, reduced->factor));
  gf_render_show (render, GF_FRAME_PICTURE, frame);
  return TRUE;
}

static gboolean
render_either (GfRender *render, GError **error)
{
  if (render->request.options[OPTION_SHOWS_FOCUS] != 0)
    return render_focus (render, error);
  return gf_zoomed_out_previewer.render (render, error);
}

static void
focus_on (int x, int y, gpointer data)
{
  const GfPanel *panel = data;
  const GfPreviewState *state = gf_preview_get_state (panel->preview);
  const GfBackgroundBlurSettings *planned = gf_background_blur_settings (&state->planned);
  const GfMap map = { planned->map.source, state->viewport.image_width,
                      state->viewport.image_height, planned->invert, 1 };
  GfSettings settings = *gf_form_get_settings (panel->form);
  guint16 value;

  /* Before the first render the map may not be loaded yet. */
  if (state->refused || state->n_renders == 0
      || !gf_map_read (&map, &(GfRect){ x, y, 1, 1 }, (guint8 *) &value, sizeof value, NULL))
    return;
  gf_background_blur_settings (&settings)->focus = 100.0 * value / GF_MAP_WHITE;
  gf_form_set_settings (panel->form, &settings);
}

static void
show_focus_toggled (GtkToggleButton *button, GfPreview *preview)
{
  gf_preview_set_option (preview, OPTION_SHOWS_FOCUS, gtk_toggle_button_get_active (button));
}

static void
fill_panel (GfPanel *panel)
{
  static const char *const rows[] = { "sigma", "map", "invert", "focus", "focus-depth" };
  GtkWidget *show = gtk_check_button_new_with_mnemonic (_ ("Sho_w what is in focus"));

  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    gf_pack (panel->controls, gf_form_get_row (panel->form, rows[i]), FALSE);
  gf_pack (panel->controls, show, FALSE);
  gtk_widget_set_tooltip_text (show, _ ("Fade out all that will be blurred, in the preview only"));
  g_signal_connect_object (show, "toggled", G_CALLBACK (show_focus_toggled), panel->preview, 0);
  panel->overlay.clicked = focus_on;
  panel->overlay.click_data = panel;
  gf_panel_add_split_view (panel);
}

static const GfPreviewer previewer = { .render = render_either, .starts_zoomed_out = TRUE };

const GfFilterDialog gf_background_blur_dialog = { &gf_background_blur_filter, &previewer,
                                                   fill_panel };
