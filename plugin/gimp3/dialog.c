/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "plugin/common/procedure.h"
#include "plugin/common/properties.h"
#include "ui/editor.h"

static void
form_changed (GfForm *form, GObject *config)
{
  const GfSettings *settings = gf_form_get_settings (form);
  const GfFilter *filter = settings->filter;

  g_object_freeze_notify (config);
  gf_settings_to_object (settings, config);
  for (const GfParam *param = filter->params; param < filter->params + filter->n_params; param++)
    if (param->type == GF_PARAM_MAP)
      g_object_set (config, param->name,
                    gf_gimp_find_drawable ((int) gf_settings_get (settings, param)), NULL);
  g_object_thaw_notify (config);
}

/* GIMP's buttons for resetting and for loading saved settings write to the config. */
static void
config_changed (GObject *config, G_GNUC_UNUSED GParamSpec *spec, GfForm *form)
{
  const GfSettings *shown = gf_form_get_settings (form);
  const GfSettings settings = gf_settings_from_object (shown->filter, config);

  if (!gf_settings_equal (&settings, shown))
    gf_form_set_settings (form, &settings);
}

gboolean
gf_dialog_run (GfSettings *settings, const GfPreviewInput *preview_input, gpointer config)
{
  const GfFilter *filter = settings->filter;

  gf_ui_init ();

  GfEditor *editor = gf_editor_new (settings, preview_input);

  /* Before the dialog notes its initial values, which the editor may have adapted. */
  form_changed (editor->panel.form, config);
  g_signal_connect (editor->panel.form, "changed", G_CALLBACK (form_changed), config);
  g_signal_connect_object (config, "notify", G_CALLBACK (config_changed), editor->panel.form, 0);

  GtkWidget *dialog = gimp_procedure_dialog_new (gimp_procedure_config_get_procedure (config),
                                                 config, _ (filter->title));

  gf_editor_attach (editor, GTK_DIALOG (dialog));

  const gboolean accepted = gimp_procedure_dialog_run (GIMP_PROCEDURE_DIALOG (dialog));

  const guint64 named = gf_editor_finish (editor, GTK_DIALOG (dialog)).named;

  *settings = gf_settings_from_object (filter, config);
  settings->named = named;
  return accepted;
}
