/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/widgets/form.h"

#include <math.h>

#include <glib/gi18n-lib.h>

typedef struct
{
  GtkWidget *row;
  GObject *control; /* an adjustment, a check button, an entry or a combo box */
} Field;

struct _GfForm
{
  GObject parent_instance;

  GfSettings settings, stand_ins;
  Field *fields; /* in the order of the filter's arguments */
  GtkSizeGroup *labels;
  gboolean showing; /* the program is setting the controls, not the user */
};

G_DEFINE_TYPE (GfForm, gf_form, G_TYPE_OBJECT)

static guint adjust_signal, changed_signal;

/* A drawable's ID, or GF_MAP_SELECTION. */
static int
read_map (GimpIntComboBox *chooser)
{
  int drawable = GF_MAP_SELECTION;

  gimp_int_combo_box_get_active (chooser, &drawable);
  return drawable;
}

static void
show_map (GimpIntComboBox *chooser, int drawable)
{
  if (!gimp_int_combo_box_set_active (chooser, drawable))
    gimp_int_combo_box_set_active (chooser, GF_MAP_SELECTION);
}

static double
read_control (const GfParam *param, GObject *control)
{
  if (param->type == GF_PARAM_BOOLEAN)
    return gtk_toggle_button_get_active (GTK_TOGGLE_BUTTON (control));
  if (param->type == GF_PARAM_CHOICE)
    return gtk_combo_box_get_active (GTK_COMBO_BOX (control));
  if (param->type == GF_PARAM_MAP)
    return read_map (GIMP_INT_COMBO_BOX (control));
  if (gf_param_is_text (param))
    return gf_text_new (gtk_entry_get_text (GTK_ENTRY (control)));

  /* A dragged slider gives more digits than it shows. The result must be the one that a script
   * gets with the numbers shown. */
  const double scale = pow (10.0, param->digits);

  return round (gtk_adjustment_get_value (GTK_ADJUSTMENT (control)) * scale) / scale;
}

static void
show_value (const GfParam *param, GObject *control, double value)
{
  if (param->type == GF_PARAM_BOOLEAN)
    gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (control), value != 0.0);
  else if (param->type == GF_PARAM_CHOICE)
    gtk_combo_box_set_active (GTK_COMBO_BOX (control), (int) value);
  else if (param->type == GF_PARAM_MAP)
    show_map (GIMP_INT_COMBO_BOX (control), (int) value);
  else if (gf_param_is_text (param))
    gf_entry_update (GTK_WIDGET (control), gf_text_string ((GfText) value));
  else
    gtk_adjustment_set_value (GTK_ADJUSTMENT (control), value);
}

static guint64
bit_of (const GfForm *form, const GfParam *param)
{
  return (guint64) 1 << (param - form->settings.filter->params);
}

static double
value_to_show (const GfForm *form, const GfParam *param)
{
  const double value = gf_settings_get (&form->settings, param), scale = pow (10.0, param->digits);

  return value == 0.0 && form->stand_ins.named & ~form->settings.named & bit_of (form, param)
             ? round (gf_settings_get (&form->stand_ins, param) * scale) / scale
             : value;
}

static void
propose (GfForm *form, GfSettings settings, const GfParam *edited)
{
  g_signal_emit (form, adjust_signal, 0, &settings, edited);
  form->settings = settings;

  form->showing = TRUE;
  for (int i = 0; i < settings.filter->n_params; i++)
    {
      const GfParam *param = &settings.filter->params[i];

      if (!edited || param->offset != edited->offset)
        show_value (param, form->fields[i].control, value_to_show (form, param));
      /* Saved settings may name a drawable that is gone. */
      if (param->type == GF_PARAM_MAP)
        gf_settings_set (&form->settings, param, read_control (param, form->fields[i].control));
      gtk_widget_set_sensitive (form->fields[i].row, gf_settings_applies (&settings, param));
    }
  form->showing = FALSE;
  g_signal_emit (form, changed_signal, 0);
}

static void
control_changed (GObject *control, GfForm *form)
{
  GfSettings settings = form->settings;
  int index = 0;

  if (form->showing)
    return;
  while (form->fields[index].control != control)
    index++;

  const GfParam *param = &settings.filter->params[index];
  const double value = read_control (param, control);

  if (value == value_to_show (form, param))
    return;
  settings.named |= form->stand_ins.named & bit_of (form, param);
  gf_settings_set (&settings, param, value);
  propose (form, settings, param);
}

/* The label leads to `control`, which is `child` or lies in it. `labels` may be NULL. */
static GtkWidget *
row_new (GtkSizeGroup *labels, const char *label, GtkWidget *control, GtkWidget *child)
{
  GtkWidget *row = gf_box_new (GTK_ORIENTATION_HORIZONTAL, 2 * GF_SPACING);
  GtkWidget *caption = gf_pack (row, gf_label_new (label), FALSE);

  if (labels)
    gtk_size_group_add_widget (labels, caption);
  gf_pack (row, child, TRUE);
  gtk_label_set_mnemonic_widget (GTK_LABEL (caption), control);
  return row;
}

GtkWidget *
gf_form_label_row (GfForm *form, const char *label, GtkWidget *control)
{
  return row_new (form->labels, label, control, control);
}

static Field
text_field_new (GfForm *form, const GfParam *param)
{
  GtkWidget *entry = g_object_new (GTK_TYPE_ENTRY, "width-chars", 8, NULL);
  GtkWidget *child = param->type == GF_PARAM_FILE ? gf_file_entry_new (param, entry) : entry;
  /* The input's and output's rows stand apart, and their paths need the width. */
  GtkSizeGroup *labels = param->flags & (GF_PARAM_INPUT | GF_PARAM_OUTPUT) ? NULL : form->labels;

  return (Field){ row_new (labels, _ (param->label), entry, child), G_OBJECT (entry) };
}

/* A map is the selection, or a layer or channel of any open image. */
static Field
combo_field_new (GfForm *form, const GfParam *param)
{
  GtkWidget *combo =
      param->type == GF_PARAM_MAP ? gf_drawable_combo_box_new () : gtk_combo_box_text_new ();

  if (param->type == GF_PARAM_MAP)
    gimp_int_combo_box_prepend (GIMP_INT_COMBO_BOX (combo), GIMP_INT_STORE_VALUE, GF_MAP_SELECTION,
                                GIMP_INT_STORE_LABEL, _ ("Selection"), GIMP_INT_STORE_ICON_NAME,
                                GIMP_ICON_SELECTION, -1);
  else
    for (int i = 0; i <= (int) param->maximum; i++)
      gtk_combo_box_text_append_text (GTK_COMBO_BOX_TEXT (combo), _ (param->choices[i].label));
  return (Field){ gf_form_label_row (form, _ (param->label), combo), G_OBJECT (combo) };
}

static Field
field_new (GfForm *form, const GfParam *param)
{
  const char *signal = "changed";
  Field field;

  if (param->type == GF_PARAM_BOOLEAN)
    {
      field.row = gtk_check_button_new_with_mnemonic (_ (param->label));
      field.control = G_OBJECT (field.row);
      signal = "toggled";
    }
  else if (param->type == GF_PARAM_CHOICE || param->type == GF_PARAM_MAP)
    field = combo_field_new (form, param);
  else if (gf_param_is_text (param))
    field = text_field_new (form, param);
  else
    {
      const double step = gf_param_step (param);

      field.control = G_OBJECT (gtk_adjustment_new (param->default_value, param->minimum,
                                                    param->maximum, step, 10.0 * step, 0.0));
      field.row = gf_slider_new (param, GTK_ADJUSTMENT (field.control), form->labels);
      signal = "value-changed";
    }
  gtk_widget_set_tooltip_text (field.row, _ (param->tooltip));
  g_signal_connect_object (field.control, signal, G_CALLBACK (control_changed), form, 0);
  return field;
}

GfForm *
gf_form_new (const GfSettings *settings)
{
  GfForm *form = g_object_new (GF_TYPE_FORM, NULL);

  form->settings = *settings;
  form->fields = g_new (Field, settings->filter->n_params);
  for (int i = 0; i < settings->filter->n_params; i++)
    form->fields[i] = field_new (form, &settings->filter->params[i]);
  gf_form_set_settings (form, settings);
  return form;
}

const GfSettings *
gf_form_get_settings (GfForm *form)
{
  return &form->settings;
}

void
gf_form_set_settings (GfForm *form, const GfSettings *settings)
{
  propose (form, *settings, NULL);
}

void
gf_form_set_stand_ins (GfForm *form, const GfSettings *stand_ins)
{
  const guint64 changed = form->stand_ins.named | stand_ins->named;
  const GfParam *params = form->settings.filter->params;

  form->stand_ins = *stand_ins;
  form->showing = TRUE;
  for (int i = 0; i < form->settings.filter->n_params; i++)
    if (changed >> i & 1)
      show_value (&params[i], form->fields[i].control, value_to_show (form, &params[i]));
  form->showing = FALSE;
}

GtkWidget *
gf_form_get_row (GfForm *form, const char *name)
{
  const GfFilter *filter = form->settings.filter;

  return form->fields[gf_param_find (filter, name) - filter->params].row;
}

static void
gf_form_finalize (GObject *object)
{
  GfForm *form = GF_FORM (object);

  g_free (form->fields);
  g_object_unref (form->labels);
  G_OBJECT_CLASS (gf_form_parent_class)->finalize (object);
}

static void
gf_form_class_init (GfFormClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gf_form_finalize;
  adjust_signal = g_signal_new ("adjust", GF_TYPE_FORM, G_SIGNAL_RUN_FIRST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 2, G_TYPE_POINTER, G_TYPE_POINTER);
  changed_signal = g_signal_new ("changed", GF_TYPE_FORM, G_SIGNAL_RUN_FIRST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
}

static void
gf_form_init (GfForm *form)
{
  form->labels = gtk_size_group_new (GTK_SIZE_GROUP_HORIZONTAL);
}
